"""A small writer of LLVM IR text. It is several times quicker than building `llvmlite.ir` objects."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from typing import NamedTuple

import numpy as np

_BITS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "half": 16, "float": 32, "double": 64, "ptr": 64}
_SUFFIXES = {"float": "f32", "double": "f64", "ptr": "p0"}


class Value(NamedTuple):
    element: str
    lanes: int  # 1 for a scalar
    text: str

    @property
    def type(self) -> str:
        return type_name(self.element, self.lanes)

    @property
    def suffix(self) -> str:
        return f"{f'v{self.lanes}' * (self.lanes > 1)}{_SUFFIXES.get(self.element, self.element)}"

    @property
    def size(self) -> int:
        """In bytes."""
        return -(-self.lanes * _BITS[self.element] // 8)

    def __str__(self) -> str:
        return f"{self.type} {self.text}"


Operand = Value | float


class Variable(NamedTuple):
    address: Value
    element: str
    lanes: int


def type_name(element: str, lanes: int) -> str:
    return element if lanes == 1 else f"<{lanes} x {element}>"


def constant(element: str, value: float, lanes: int = 1) -> Value:
    if element in ("float", "double"):
        with np.errstate(over="ignore"):
            text = "0x" + struct.pack(">d", np.float32(value) if element == "float" else value).hex()
    else:
        text = str(int(value))
    return Value(element, lanes, text if lanes == 1 else f"splat ({element} {text})")


def sequence(numbers: Iterable[int]) -> Value:
    items = [f"i32 {number}" for number in numbers]
    return Value("i32", len(items), f"<{', '.join(items)}>")


class Builder:
    """One function. Scalars and Python numbers are broadcast to match their fellow operands."""

    def __init__(self, name: str, parameters: str, returns: str = "void") -> None:
        self._name = name
        self._header = f"define {returns} @{name}({parameters}) nounwind {{"
        self._stack_slots: list[str] = []
        self._lines: list[str] = []
        self._pieces: list[list[str]] = [self._lines]
        self._serial = count()
        self._known: dict[str, Value] = {}  # results that dominate the current block
        self.declarations: dict[str, None] = {}

    def text(self, result: Value | None = None) -> str:
        body = [*self._stack_slots, *chain(*self._pieces), f"  ret {result or 'void'}", "}"]
        weights = '!0 = !{!"branch_weights", i32 1000, i32 1}'
        return "\n".join([f"; {self._name}", *self.declarations, self._header, *body, weights])

    def do(self, instruction: str) -> None:
        self._lines.append(f"  {instruction}")

    def splice(self, lines: list[str]) -> None:
        """Put these lines here, with any that are added to them later."""
        self._lines = []
        self._pieces += [lines, self._lines]

    def serial(self) -> int:
        """Above that of every value so far."""
        return next(self._serial)

    def effect(self, element: str, lanes: int, instruction: str) -> Value:
        name = f"%v{next(self._serial)}"
        self.do(f"{name} = {instruction}")
        return Value(element, lanes, name)

    def pure(self, element: str, lanes: int, instruction: str) -> Value:
        if instruction not in self._known:
            self._known[instruction] = self.effect(element, lanes, instruction)
        return self._known[instruction]

    # Arithmetic

    def spread(self, value: Value, lanes: int) -> Value:
        if value.lanes == lanes:
            return value
        if not value.text.startswith("%"):
            return Value(value.element, lanes, f"splat ({value})")
        vector = type_name(value.element, lanes)
        first = self.pure(value.element, lanes, f"insertelement {vector} poison, {value}, i32 0")
        return self.shuffle([first], [0] * lanes)

    def match(self, *operands: Operand) -> list[Value]:
        values = [each for each in operands if isinstance(each, Value)]
        lanes, element = max(each.lanes for each in values), values[0].element
        return [
            self.spread(each, lanes) if isinstance(each, Value) else constant(element, each, lanes)
            for each in operands
        ]

    def binary(self, opcode: str, a: Operand, b: Operand) -> Value:
        a, b = self.match(a, b)
        element = "i1" if "cmp" in opcode else a.element
        return self.pure(element, a.lanes, f"{opcode} {a}, {b.text}")

    def add(self, a: Operand, b: Operand) -> Value:
        return self.binary("add", a, b)

    def mul(self, a: Operand, b: Operand) -> Value:
        return self.binary("mul", a, b)

    def select(self, condition: Value, if_true: Operand, if_false: Operand) -> Value:
        yes, no = self.match(if_true, if_false)
        lanes = max(yes.lanes, condition.lanes)
        yes, no = self.spread(yes, lanes), self.spread(no, lanes)
        return self.pure(yes.element, lanes, f"select {condition}, {yes}, {no}")

    def call(self, name: str, element: str, lanes: int, *args: Value) -> Value:
        result = type_name(element, lanes)
        self.declarations[f"declare {result} @{name}({', '.join(arg.type for arg in args)})"] = None
        return self.pure(element, lanes, f"call {result} @{name}({', '.join(map(str, args))})")

    def intrinsic(self, name: str, *operands: Operand) -> Value:
        args = self.match(*operands)
        return self.call(f"llvm.{name}.{args[0].suffix}", args[0].element, args[0].lanes, *args)

    def clamp(self, value: Value, highest: Operand) -> Value:
        return self.intrinsic("smin", self.intrinsic("smax", value, 0), highest)

    def reduce(self, how: str, vector: Value) -> Value:
        if vector.lanes == 1:
            return vector
        return self.call(f"llvm.vector.reduce.{how}.{vector.suffix}", vector.element, 1, vector)

    def cast(self, opcode: str, value: Value, element: str) -> Value:
        if value.element == element:
            return value
        lanes = value.lanes * _BITS[value.element] // _BITS[element] if opcode == "bitcast" else value.lanes
        return self.pure(element, lanes, f"{opcode} {value} to {type_name(element, lanes)}")

    def lane(self, vector: Value, index: Value | int) -> Value:
        if vector.lanes == 1:
            return vector
        place = index if isinstance(index, Value) else constant("i32", index)
        return self.pure(vector.element, 1, f"extractelement {vector}, {place}")

    def shuffle(self, vectors: Sequence[Value], picks: Iterable[int]) -> Value:
        """Lanes picked from one or two vectors of one type, laid end to end."""
        mask = sequence(picks)
        second = vectors[1] if len(vectors) > 1 else f"{vectors[0].type} poison"
        return self.pure(vectors[0].element, mask.lanes, f"shufflevector {vectors[0]}, {second}, {mask}")

    def join(self, vectors: Sequence[Value]) -> Value:
        """Vectors of one type, laid end to end."""
        lanes, joined = len(vectors) * vectors[0].lanes, list(vectors)
        while len(joined) > 1:
            pairs = zip(joined[::2], [*joined[1::2], joined[-1]], strict=False)
            joined = [self.shuffle(pair, range(2 * pair[0].lanes)) for pair in pairs]
        return joined[0] if joined[0].lanes == lanes else self.shuffle(joined, range(lanes))

    # Memory

    def offset(self, base: Value, distance: Value | int) -> Value:
        by = distance if isinstance(distance, Value) else constant("i64", distance)
        return self.pure("ptr", by.lanes, f"getelementptr i8, {base}, {by}")

    def load(self, element: str, lanes: int, address: Value, *, volatile: bool = False) -> Value:
        kind = "load volatile" if volatile else "load"
        return self.effect(element, lanes, f"{kind} {type_name(element, lanes)}, {address}, align 1")

    def store(self, value: Value, address: Value) -> None:
        self.do(f"store {value}, {address}, align 1")

    def load_masked(self, address: Value, mask: Value) -> Value:
        """The bytes that a mask picks. The others are not touched."""
        nothing = constant("i8", 0, mask.lanes)
        name = f"llvm.masked.load.{nothing.suffix}.p0"
        self.declarations[f"declare {nothing.type} @{name}(ptr, i32, {mask.type}, {nothing.type})"] = None
        return self.effect(
            "i8", mask.lanes, f"call {nothing.type} @{name}({address}, i32 1, {mask}, {nothing})"
        )

    def store_masked(self, value: Value, address: Value, mask: Value) -> None:
        name = f"llvm.masked.store.{value.suffix}.p0"
        self.declarations[f"declare void @{name}({value.type}, ptr, i32, {mask.type})"] = None
        self.do(f"call void @{name}({value}, {address}, i32 1, {mask})")

    def prefetch(self, address: Value) -> None:
        """Into the second-level cache. Any address will do: it cannot fault."""
        self.declarations["declare void @llvm.prefetch.p0(ptr, i32, i32, i32)"] = None
        self.do(f"call void @llvm.prefetch.p0({address}, i32 0, i32 2, i32 1)")

    def is_new(self, key: str) -> bool:
        """Whether nothing that always runs before this point has asked the same."""
        is_new = key not in self._known
        self._known[key] = constant("i1", 1)
        return is_new

    def pinned(self, value: Value, element: str) -> Value:
        """A constant's bits, hidden from LLVM, which would otherwise build them anew at each use."""
        if (key := f"pinned {value}") not in self._known:
            slot = self.variable(value).address
            self._known[key] = self.cast("bitcast", self.load(value.element, 1, slot, volatile=True), element)
        return self._known[key]

    def scratch(self, size: int) -> Value:
        return self._stack_slot(f"[{size} x i8], align 64")

    def _stack_slot(self, type: str) -> Value:
        name = f"%s{next(self._serial)}"
        self._stack_slots.append(f"  {name} = alloca {type}")
        return Value("ptr", 1, name)

    def variable(self, first: Value, *, unset: bool = False) -> Variable:
        """With `unset`, `first` gives only the type."""
        variable = Variable(self._stack_slot(first.type), first.element, first.lanes)
        if not unset:
            self.set(variable, first)
        return variable

    def get(self, variable: Variable) -> Value:
        return self.load(variable.element, variable.lanes, variable.address)

    def set(self, variable: Variable, value: Value) -> None:
        self.store(self.spread(value, variable.lanes), variable.address)

    # Control

    def label(self) -> str:
        return f"b{next(self._serial)}"

    def enter(self, label: str) -> None:
        self._lines.append(f"{label}:")

    def jump(self, label: str) -> None:
        self.do(f"br label %{label}")

    def leave_unless(self, condition: Value, label: str, *, likely: bool = False) -> None:
        """Go on if the condition holds, and otherwise to `label`."""
        onward = self.label()
        self.do(f"br {condition}, label %{onward}, label %{label}{', !prof !0' * likely}")
        self.enter(onward)

    @contextmanager
    def block(self, then: str | None = None) -> Iterator[str]:
        """Code that may be left early for the label that this yields. Falling out of it goes to `then`."""
        known, after = dict(self._known), self.label()
        yield after
        self.jump(then or after)
        self.enter(after)
        self._known = known

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        with self.block() as after:
            self.leave_unless(condition, after)
            yield

    @contextmanager
    def forever(self) -> Iterator[str]:
        """A loop, which is left for the label that this yields."""
        top = self.label()
        self.jump(top)
        self.enter(top)
        with self.block(then=top) as after:
            yield after

    @contextmanager
    def counting(
        self, start: Value, stop: Operand, step: int = 1, *, at_least_once: bool = False
    ) -> Iterator[tuple[Value, str]]:
        counter = self.variable(start)
        with self.forever() as after:
            index = self.get(counter)
            if not at_least_once:
                self.leave_unless(self.binary("icmp slt", index, stop), after)
            yield index, after
            following = self.binary("add nsw", index, step)
            self.set(counter, following)
            if at_least_once:
                self.leave_unless(self.binary("icmp slt", following, stop), after)
