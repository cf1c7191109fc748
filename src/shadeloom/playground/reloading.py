"""Bringing a look up to date with the files that it was made from."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from shadeloom.assets.watch import Watch
from shadeloom.effect import Chain, Effect
from shadeloom.looks import known_effects
from shadeloom.looks.paths import with_paths
from shadeloom.params.kinds import Kind
from shadeloom.params.shaded import Shaded
from shadeloom.params.text import same
from shadeloom.playground.problems import Problems

Readers = dict[Path, list[Callable[[], object]]]


class Watcher:
    def __init__(self) -> None:
        self._watches: dict[Path, Watch] = {}

    def poll(self, readers: Readers, problems: Problems) -> bool:
        """Call the readers of each file that has changed since it was first given. True if any had."""
        for path in self._watches.keys() - readers.keys():
            del self._watches[path]
            problems.pop(path, None)
        changed = [path for path in readers if path in self._watches and self._watches[path].changed()]
        for path in {*changed, *(readers.keys() - self._watches.keys())}:
            self._watches[path] = Watch()
            self._watches[path].note(path)
        for path in changed:
            with problems.noting(path):
                for read in readers[path]:
                    read()
        return bool(changed)


def files_in(look: Effect) -> Iterator[tuple[Path, Callable[[], object]]]:
    """Each LUT, gradient, palette and image file, and how to read it again. A shader follows its own."""
    for effect in look._nested():
        for name, parameter in effect.parameters.items():
            if parameter.kind.name not in ("GLSL", "assets"):
                for path in _paths_in(parameter.kind, value := vars(effect)[name]):
                    yield path, partial(setattr, effect, name, value)


def _paths_in(kind: Kind, value: Any) -> list[Path]:
    found = []

    def note(text: str) -> str:
        found.append(Path(text))
        return text

    with_paths(kind, value, note)
    return found


def shader_states(look: Effect) -> list[Hashable]:
    """Something that differs once a shader's files have changed. Its new uniforms become parameters."""
    states: list[Hashable] = []
    for effect in look._nested():
        if isinstance(effect, Shaded) and effect.enabled:
            if effect.reload:
                effect._shader.refresh()
            effect._follow_text()
            states.append((id(effect._shader.latest), str(effect.error)))
    return states


def renewed(effect: Effect) -> Effect:
    """With the latest version of each class. Values that were set stay; other defaults are the new ones."""
    if isinstance(effect, Chain):
        return Chain(*map(renewed, effect.effects), enabled=effect.enabled)
    for name, held in list(effect._held.items()):
        if isinstance(held.value, Effect):
            setattr(effect, name, renewed(held.value))
    cls = known_effects().get(type(effect).__name__, type(effect))
    if cls is type(effect) or cls.__module__ != type(effect).__module__:
        return effect
    kept: dict[str, Any] = {
        name: vars(effect)[name]
        for name, parameter in effect.parameters.items()
        if name in cls.parameters and not same(vars(effect)[name], parameter.default)
    }
    return cls(**kept)
