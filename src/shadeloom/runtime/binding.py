"""A look's parameters in a fixed order, and the programs that looks of its structure share."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from shadeloom.params.kinds import Held
from shadeloom.params.parameterized import Edits, Parameterized

if TYPE_CHECKING:
    from shadeloom.runtime.program import Program

Cell = tuple[dict[str, Held], str]


class Binding:
    """Valid while `Edits.count` is what it was. Tracing asks for values in this same order."""

    __slots__ = ("edits", "numeric", "programs", "sourced")

    def __init__(self, look: Parameterized) -> None:
        self.edits = Edits.count
        self.numeric: list[Cell] = []
        self.sourced: list[Cell] = []
        self.programs = _programs_for(self._add(look))

    def numbers(self, time: float) -> list[float]:
        numbers: list[float] = []
        for store, name in self.numeric:
            held = store[name]
            numbers += held.numbers if held.numbers_at is None else held.numbers_at(time)
        return numbers

    def _add(self, effect: Parameterized) -> tuple[Any, ...]:
        if not vars(effect).get("enabled", True):
            return ()
        structure = [effect._structure()]
        for name in effect.parameters:
            held = effect._held[name]
            if held.numbers:
                self.numeric.append((effect._held, name))
            if held.sources:
                self.sourced.append((effect._held, name))
            structure += map(self._add, held.effects)
        return tuple(structure)


def binding_of(look: Parameterized) -> Binding:
    binding: Binding | None = look.__dict__.get("_binding")
    if binding is None or binding.edits != Edits.count:
        with Edits.lock:
            binding = look.__dict__["_binding"] = Binding(look)
    return binding


@lru_cache(maxsize=256)
def _programs_for(structure: tuple[Any, ...]) -> dict[tuple[Any, ...], Program]:
    return {}
