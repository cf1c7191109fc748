"""The effects that a look's text may name."""

import functools
import importlib
import importlib.util
import sys
import traceback
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from shadeloom import fx
from shadeloom.effect import Chain, Effect
from shadeloom.errors import BadFileError
from shadeloom.formats.files import StrPath, accessing, as_path, quoted

ENTRY_POINTS = "shadeloom.effects"


def known_effects(*, installed: bool = False) -> dict[str, type[Effect]]:
    """Every effect class that this program has defined, by name. The built-in ones keep theirs.

    `installed` first imports the packages that declare a `shadeloom.effects` entry point.
    """
    if installed:
        _load_installed()
    built_in = {name: getattr(fx, name) for name in dir(fx) if name[0].isupper()}
    others = (*_users_effects(), Chain)
    return {cls.__name__: cls for cls in others if not cls.__name__.startswith("_")} | built_in


def _users_effects() -> list[type[Effect]]:
    return [cls for cls in descendants(Effect) if not cls.__module__.startswith("shadeloom.")]


def listed_effects() -> dict[str, type[Effect]]:
    """Those to offer a user, in the order of their names."""
    return {name: cls for name, cls in sorted(known_effects(installed=True).items()) if cls is not Chain}


def is_hidden(cls: type[Effect]) -> bool:
    """Whether its name, in a look's text, means a built-in effect instead."""
    return getattr(fx, cls.__name__, cls) is not cls


def descendants(cls: type[Any]) -> Iterator[type[Any]]:
    for subclass in cls.__subclasses__():
        yield subclass
        yield from descendants(subclass)


@functools.cache
def _load_installed() -> None:
    from importlib.metadata import entry_points

    for point in entry_points(group=ENTRY_POINTS):
        try:
            point.load()
        except Exception as error:
            raise BadFileError(
                f"the installed effects {point.value!r} failed to load ({error!r}); update or remove them"
            ) from error


def load_effects(source: StrPath) -> None:
    """Run a Python file, or import a module, so that looks can name the effects that it defines."""
    path, before = as_path(source), set(_users_effects())
    if path.suffix == ".py":
        with accessing(source, "read"):
            path = path.resolve(strict=True)
    try:
        if path.suffix == ".py":
            _run_file(path)
        else:
            importlib.import_module(str(source))
    except Exception as error:
        lines = [
            each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == str(path)
        ]
        where = f", line {lines[-1]}" if lines else ""
        raise BadFileError(
            f"cannot load effects from {quoted(source)}{where}: {type(error).__name__}: {error}"
        ) from error
    for cls in _users_effects():
        if cls not in before and is_hidden(cls):
            problem = f"in a look, {cls.__name__} means the built-in effect; give yours another name"
            warnings.warn(f"{quoted(source)}: {problem}", stacklevel=2)


def _run_file(path: Path) -> None:
    name = f"shadeloom_effects_{path.stem}"  # so that a file called random.py hides nothing
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    # Not from cached bytecode, which is stamped in whole seconds and so can hide a quick edit.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
