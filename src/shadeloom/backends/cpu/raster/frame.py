"""What the rasteriser's two kernels share: their arguments, and the rule that turns positions into pixels."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from shadeloom.backends.cpu.builder import Builder, Operand, Value, constant
from shadeloom.data.shapes import FIELDS, Record

# Adding and taking away this rounds to 2**-32 of a pixel, so that 0.7 * 4 + 0.7 meets 0.7 * 5.
_SNAP = 1.5 * 2**20
# Points are kept finite, so that edges are always in order and every row that enters a shape leaves it.
_FARTHEST = 8e307


class Arguments(NamedTuple):
    """A 64-bit word each."""

    records: Any
    points: Any
    boxes: Any
    codes: Any
    shapes: Any
    colors: Any
    reciprocal: Any  # 2**32 / colors, rounded down and below 2**32
    width: Any
    height: Any
    stride: Any  # of both the codes and the differences, in elements
    scale: Any


_POINTERS = 4


class Box(NamedTuple):
    """Pixels, with `right` and `bottom` left out."""

    left: Value
    top: Value
    right: Value
    bottom: Value


BOX_WORDS = 5  # and whether every row crosses the shape at most twice


class Point(NamedTuple):
    x: Value
    y: Value


def integer(value: int, lanes: int = 1) -> Value:
    return constant("i32", value, lanes)


def double(value: float) -> Value:
    return Value("double", 1, "0x" + struct.pack(">d", value).hex())


class Kernel(Builder):
    """A function that `threads.Job` can run."""

    def __init__(self, name: str) -> None:
        super().__init__(name, "ptr %arguments, ptr %scratch, i32 %first, i32 %end")
        self.first, self.end = Value("i32", 1, "%first"), Value("i32", 1, "%end")
        words = [
            self.load(
                "ptr" if word < _POINTERS else "i64", 1, self.offset(Value("ptr", 1, "%arguments"), 8 * word)
            )
            for word in range(len(Arguments._fields))
        ]
        self.given = Arguments(*words[:_POINTERS], *(self.cast("trunc", n, "i32") for n in words[_POINTERS:]))

    def match(self, *operands: Operand) -> list[Value]:
        real = any(isinstance(each, Value) and each.element == "double" for each in operands)
        return super().match(
            *(each if isinstance(each, Value) or not real else double(each) for each in operands)
        )

    def sub(self, a: Operand, b: Operand) -> Value:
        return self.binary("sub", a, b)

    def less(self, a: Operand, b: Operand) -> Value:
        a, b = self.match(a, b)
        return self.binary("fcmp olt" if a.element == "double" else "icmp slt", a, b)

    def equal(self, a: Operand, b: Operand) -> Value:
        return self.binary("icmp eq", a, b)

    def least(self, a: Operand, b: Operand) -> Value:
        """`b` if `a` is NaN."""
        return self.select(self.less(a, b), a, b)

    def most(self, a: Operand, b: Operand) -> Value:
        """`b` if `a` is NaN."""
        return self.select(self.less(b, a), a, b)

    def real(self, value: Value) -> Value:
        return self.cast("sitofp", value, "double")

    def item(self, base: Value, index: Value, size: int) -> Value:
        return self.offset(base, self.mul(self.cast("sext", index, "i64"), size))

    def words(self, base: Value, index: Value, count: int) -> list[Value]:
        start = self.item(base, index, 4 * count)
        return [self.load("i32", 1, self.offset(start, 4 * word)) for word in range(count)]

    def record(self, index: Value) -> Record:
        return Record(*self.words(self.given.records, index, FIELDS))

    def point(self, index: Value, *, snap: bool = True) -> Point:
        pair = self.load("double", 2, self.item(self.given.points, index, 16))
        if snap:
            pair = self.binary("fsub", self.binary("fadd", pair, _SNAP), _SNAP)
        pair = self.binary("fmul", pair, self.real(self.given.scale))
        pair = self.least(self.most(pair, -_FARTHEST), _FARTHEST)
        return Point(self.lane(pair, 0), self.lane(pair, 1))

    def ellipse(self, shape: Record) -> tuple[Point, Point, Value]:
        center, half, lean = (self.point(self.add(shape.first, n), snap=n == 0) for n in range(3))
        return center, half, lean.x

    @contextmanager
    def each_edge(self, first: Value, count: Value) -> Iterator[tuple[Point, Point]]:
        end = self.add(first, count)
        with self.counting(first, end) as (index, _):
            previous = self.sub(self.select(self.equal(index, first), end, index), 1)
            yield self.point(previous), self.point(index)

    def pixel_from(self, position: Value, low: Value, high: Value) -> Value:
        """The first pixel whose centre is at or past a position, kept within limits even for NaN."""
        inside = self.least(self.most(self.binary("fsub", position, 0.5), self.real(low)), self.real(high))
        whole = self.cast("fptosi", inside, "i32")
        return self.add(whole, self.cast("zext", self.less(self.real(whole), inside), "i32"))
