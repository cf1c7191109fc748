"""The look that is being edited: its effects, its history and its file."""

from pathlib import Path

from shadeloom.effect import Chain, Effect
from shadeloom.looks import save_look

_MOST_UNDONE = 200


class Document:
    """Call `touch` after changing an effect, and `settle` once a gesture is over."""

    def __init__(self, look: Effect, path: Path | None = None) -> None:
        self.revision = self._settled = 0
        self.open(look, path)

    def open(self, look: Effect, path: Path | None = None) -> None:
        """Start again, with nothing to undo."""
        self.replace(look, path)
        self._past, self._future = [self.look._twin()], list[Chain]()

    @property
    def unsaved(self) -> bool:
        return self._text != self._saved_text

    def touch(self) -> None:
        self.revision, self._text = self.revision + 1, repr(self.look)

    def set_effects(self, effects: list[Effect]) -> None:
        self.look = Chain(effects)
        self.touch()

    def add(self, effect: Effect) -> None:
        self.set_effects([*self.look, effect])

    def remove(self, index: int) -> None:
        self.set_effects([each for place, each in enumerate(self.look) if place != index])

    def move(self, index: int, to: int) -> None:
        effects = list(self.look)
        effects.insert(to, effects.pop(index))
        self.set_effects(effects)

    def replace(self, look: Effect, path: Path | None) -> None:
        self.set_effects([look])
        self.path, self._saved_text = path, self._text

    def save(self, path: Path) -> None:
        save_look(self.look, path)
        self.path, self._saved_text = path, self._text

    def settle(self) -> None:
        """What changed since the last call becomes one step to undo."""
        if self._settled != self.revision and self._text != repr(self._past[-1]):
            self._past, self._future = [*self._past[-_MOST_UNDONE:], self.look._twin()], []
        self._settled = self.revision

    def undo(self) -> None:
        self.settle()
        if len(self._past) > 1:
            self._future.append(self._past.pop())
            self.set_effects([self._past[-1]._twin()])

    def redo(self) -> None:
        self.settle()
        if self._future:
            self._past.append(self._future.pop())
            self.set_effects([self._past[-1]._twin()])
