"""All that the playground does, apart from its widgets."""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

from shadeloom import fx
from shadeloom.effect import Backend, Chain, Effect
from shadeloom.errors import BadFileError
from shadeloom.formats.files import quoted, read_bytes
from shadeloom.formats.images import save_image
from shadeloom.jobs import bake
from shadeloom.looks import known_effects, load_effects, load_look, look_from
from shadeloom.looks.reader import MAX_TEXT
from shadeloom.params.parameterized import Parameterized
from shadeloom.params.shaded import Shaded
from shadeloom.playground import reloading
from shadeloom.playground.document import Document
from shadeloom.playground.player import Player
from shadeloom.playground.problems import Problems
from shadeloom.playground.subjects import SCENES, Model, is_scene, open_subject
from shadeloom.playground.values import new_effect

SHADER_EXTENSIONS = (".glsl", ".frag", ".fs", ".fsh")
LOOK_EXTENSIONS = (".look", ".py", ".cube", *SHADER_EXTENSIONS)
ACTION = "action"  # the cause of a problem with the last thing that the user did


def is_look(text: str) -> bool:
    """Rather than a picture, a model or a scene."""
    return text.lower().endswith(LOOK_EXTENSIONS) or text.rstrip().endswith(")")


class Session:
    def __init__(
        self,
        subject: str | None = None,
        look: str | None = None,
        *,
        effects: tuple[str, ...] = (),
        backend: Backend = "auto",
        time: float = 0.0,
    ) -> None:
        if subject is not None and look is None and is_look(subject):
            subject, look = None, subject
        self.problems, self.player, self.document = Problems(), Player(backend, time), Document(Chain())
        self.newer_look: Effect | None = None  # from the look's file, held back by unsaved changes
        self._watcher, self._scripts = reloading.Watcher(), list[str]()
        self._look_bytes, self._reloads = b"", 0
        self.edition: object = None  # differs after any edit to the look or its files
        self._drawn: tuple[object, ...] | None = None
        self._frame: object = None
        for source in effects:
            self._run(source)
        self.open_subject(subject or "lake")
        self.open_look(look or (SCENES[self.name][1] if is_scene(self.name) else "Chain()"))

    @property
    def has_scene_look(self) -> bool:
        """Whether the look is only what its built-in scene starts with."""
        own = is_scene(self.name) and self.document.path is None
        return own and self.document.look == look_from(SCENES[self.name][1])

    def open_subject(self, name: str) -> None:
        self.subject, self.name = open_subject(name), name

    def open_look(self, text: str) -> None:
        """A look's text or file; or a LUT, a shader or a Python file, which stands for its effects."""
        path = Path(text)
        match path.suffix.lower():
            case ".look":
                self.document.open(load_look(path), path)
                self._look_bytes = self._bytes_of(path)
            case ".py":
                self.document.open(self._effects_in(text))
            case ".cube":
                self.document.open(fx.Lut(text))
            case suffix:
                self.document.open(fx.Glsl(text) if suffix in SHADER_EXTENSIONS else look_from(text))

    def assign(self, owner: Parameterized, name: str, value: Any) -> None:
        setattr(owner, name, value)
        self.document.touch()

    def travel(self, *, back: bool) -> None:
        """Undo or redo. What comes back was made from the files as they were then."""
        (self.document.undo if back else self.document.redo)()
        self._renew()
        for _, read in reloading.files_in(self.document.look):
            read()

    def save_look(self, path: Path) -> None:
        self.document.save(path)
        self._look_bytes = self._bytes_of(path)
        self.problems.pop(path, None)

    def save_picture(self, path: Path) -> None:
        save_image(self.player.result, path)

    def save_lut(self, path: Path) -> None:
        bake(self.document.look, path, time=self.player.time, backend=self.player.backend, overwrite=True)

    def take_newer_look(self) -> None:
        if self.newer_look is not None:
            self.document.replace(self.newer_look, self.document.path)
        self.newer_look = None

    def update(self, seconds: float = 0.0) -> None:
        """Move time on, follow the files, and draw if anything is different."""
        self.player.advance(seconds)
        self._reloads += self._watcher.poll(self._readers(), self.problems)
        look = self.document.look
        self.edition = self.document.revision, self._reloads, reloading.shader_states(look)
        with self.problems.noting("subject"):
            frame = self.subject.frame(self.player.time)
            state = self.edition, self.player.state()
            untimed = not (self.player.is_timed or "drawing" in self.problems)
            if state != self._drawn or frame is not self._frame or untimed:
                self._drawn, self._frame = state, frame
                with self.problems.noting("drawing"):
                    self.player.draw(look, frame)
        if "drawing" in self.problems:
            self.player.moves = False  # trying again on every frame would only fail again

    def messages(self) -> list[str]:
        shaders = [each for each in self.document.look._nested() if isinstance(each, Shaded) and each.enabled]
        return list(dict.fromkeys([*self.problems.values(), *(str(e.error) for e in shaders if e.error)]))

    def _readers(self) -> reloading.Readers:
        readers: reloading.Readers = defaultdict(list)
        for path, read in reloading.files_in(self.document.look):
            readers[path].append(read)
        for script in self._scripts:
            readers[Path(script)] = [partial(self._run, script), self._renew]
        if self.document.path:
            readers[self.document.path].append(self._reload_look)
        if not is_scene(self.name):
            readers[Path(self.name)].append(self._reload_subject)
        return readers

    def _run(self, source: str) -> None:
        load_effects(source)
        if source.endswith(".py") and source not in self._scripts:
            self._scripts.append(source)

    def _effects_in(self, script: str) -> Effect:
        before = known_effects(installed=True)
        self._run(script)
        new = [cls for name, cls in known_effects().items() if before.get(name) is not cls]
        if not new:
            raise BadFileError(
                f"{quoted(script)} defines no effect; give it a subclass of sl.Effect, with a new name"
            )
        return Chain(*map(new_effect, new))

    def _renew(self) -> None:
        self.document.set_effects([reloading.renewed(self.document.look)])

    def _reload_subject(self) -> None:
        old, self.subject = self.subject, open_subject(self.name)
        if isinstance(old, Model) and isinstance(self.subject, Model):
            self.subject.take_view_of(old)

    def _reload_look(self) -> None:
        assert self.document.path
        look, text = load_look(self.document.path), self._bytes_of(self.document.path)
        if text != self._look_bytes:
            self._look_bytes, self.newer_look = text, look
            if not self.document.unsaved:
                self.take_newer_look()

    @staticmethod
    def _bytes_of(path: Path) -> bytes:
        return read_bytes(path, limit=4 * MAX_TEXT)
