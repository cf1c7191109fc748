"""Cutting a kernel's inner loop into stages, each of which runs over a short stretch of the row.

A gather waits for its addresses, and each operation of a long formula for the one before. In one long
loop the processor cannot see past those waits to the next vector; in several short ones it always can.
"""

from contextlib import ExitStack
from dataclasses import dataclass, field

from shadeloom.backends.cpu.builder import Builder, Value, constant

VECTORS = 16  # in a stretch: what passes between stages stays in the first-level cache


@dataclass(eq=False)
class _Stage:
    index: Value
    x: Value
    first_serial: int
    end_serial: int = 2**62
    last_lines: list[str] = field(default_factory=list)


class Stages:
    """A stage opens when code needs one. A value that a later stage uses goes through memory."""

    def __init__(self, b: Builder, lanes: int, start: Value, length: Value) -> None:
        self.b, self._lanes, self._start = b, lanes, start
        self._vectors = b.binary("udiv", b.add(length, lanes - 1), lanes)
        self._stages: list[_Stage] = []
        self._open: ExitStack | None = None
        self._arrays: dict[Value, Value] = {}

    def current(self) -> _Stage:
        if self._open is None:
            b, self._open = self.b, ExitStack()
            index, _ = self._open.enter_context(
                b.counting(constant("i32", 0), self._vectors, at_least_once=True)
            )
            serial = b.serial()
            self._stages.append(_Stage(index, b.add(self._start, b.mul(index, self._lanes)), serial))
        return self._stages[-1]

    def close(self) -> None:
        if self._open:
            self._stages[-1].end_serial = self.b.serial()
            self.b.splice(self._stages[-1].last_lines)
            self._open.close()
            self._open = None

    def array(self, size: int) -> Value:
        return self.b.scratch(size * VECTORS)

    def slot(self, array: Value, size: int) -> Value:
        """This vector's part of an array."""
        index = self.current().index
        return self.b.offset(array, self.b.mul(index, size))

    def address_of(self, value: Value) -> Value:
        """Where an earlier stage leaves a value for this vector."""
        if value not in self._arrays:
            maker = self._maker(value)
            assert maker
            array = self._arrays[value] = self.array(value.size)
            slot = f"%t{self.b.serial()}"
            maker.last_lines += [
                f"  {slot} = getelementptr [{value.size} x i8], {array}, {maker.index}",
                f"  store {value}, ptr {slot}, align 1",
            ]
        return self.slot(self._arrays[value], value.size)

    def get(self, value: Value) -> Value:
        """A value, usable in the current stage wherever it was made."""
        stage = self.current()
        if not self.holds(value) or self._maker(value) is stage:
            return value
        return self.b.load(value.element, value.lanes, self.address_of(value))

    def holds(self, value: Value) -> bool:
        """Whether there is one of it for each vector of the stretch."""
        return value in self._arrays or self._maker(value) is not None

    def shared(self, element: str) -> Value:
        """A name for a vector that more than one stage may `set`."""
        value = Value(element, self._lanes, f"%shared{self.b.serial()}")
        self._arrays[value] = self.array(value.size)
        return value

    def set(self, shared: Value, value: Value) -> None:
        self.b.store(self.b.spread(value, self._lanes), self.address_of(shared))

    def tally(self, condition: Value) -> tuple[Value, Value]:
        """Whether a condition holds somewhere in the stretch, and whether everywhere. It ends the stage."""
        b, first = self.b, self.b.binary("icmp eq", self.current().index, 0)
        totals = {how: b.variable(constant("i1", 0), unset=True) for how in ("or", "and")}
        for how, total in totals.items():
            here = b.reduce(how, condition)
            b.set(total, b.select(first, here, b.binary(how, b.get(total), here)))
        self.close()
        return b.get(totals["or"]), b.get(totals["and"])

    def _maker(self, value: Value) -> _Stage | None:
        serial = int(value.text[2:]) if value.text.startswith("%v") else -1
        return next((each for each in self._stages if each.first_serial <= serial < each.end_serial), None)
