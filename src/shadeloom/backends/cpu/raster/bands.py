"""The second kernel: all the shapes, in order, on one band of rows after another."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from shadeloom.backends.cpu.builder import Value, sequence
from shadeloom.backends.cpu.raster.frame import BOX_WORDS, Box, Kernel, Point, integer
from shadeloom.data.shapes import Form, Mode, Record

BAND = 64  # rows
COLUMNS = 16  # settled at once
_ROWS = 8  # crossed at once
_HOLE = 1 << 16  # what a hole's edge counts for, which keeps its winding apart from the outline's


def bands() -> str:
    k = Kernel("bands")
    with k.counting(k.first, k.end, BAND) as (top, _):
        _Band(k, top, k.least(k.add(top, BAND), k.end)).draw()
    return k.text()


class _Band:
    def __init__(self, k: Kernel, top: Value, bottom: Value) -> None:
        self.k, self.top, self.bottom = k, top, bottom
        self.sides = k.scratch(4 * BAND), k.scratch(4 * BAND)  # for each row, a column on each side
        self.nothing = Box(k.given.width, bottom, integer(0), top)
        self.unsettled = [k.variable(side) for side in self.nothing]

    def draw(self) -> None:
        k = self.k
        with k.counting(integer(0), k.given.shapes) as (index, _):
            left, top, right, bottom, spans = k.words(k.given.boxes, index, BOX_WORDS)
            box = Box(left, k.most(top, self.top), right, k.least(bottom, self.bottom))
            with k.when(k.less(box.top, box.bottom)):
                self._shape(k.record(index), box, k.equal(spans, 1))
        self._settle_sums()

    def _shape(self, shape: Record, box: Box, spans: Value) -> None:
        """Spans that are added wait to be settled together. Any other shape is settled alone."""
        k = self.k
        waits = k.binary("and", spans, k.equal(shape.mode, Mode.ADD))
        alone = k.binary("xor", waits, 1)
        with k.when(alone):
            self._settle_sums()
        with k.when(spans):
            self._spans(shape, box, k.select(waits, shape.code, 1))
        with k.when(k.binary("xor", spans, 1)):
            self._windings(shape.first, shape.corners, box, 1)
            self._windings(k.add(shape.first, shape.corners), shape.hole_corners, box, _HOLE)
        with k.when(waits):
            for side, pick, at in zip(self.unsettled, (k.least, k.least, k.most, k.most), box, strict=True):
                k.set(side, pick(k.get(side), at))
        with k.when(alone):
            self._settle(box, lambda under, winding: self._painted(shape, under, winding))

    # From edges to differences

    def _in_side(self, side: Value, row: Value) -> Value:
        return self.k.item(side, self.k.sub(row, self.top), 4)

    @contextmanager
    def _each_group(self, top: Value, bottom: Value) -> Iterator[tuple[Value, Value, Value]]:
        """The first of some rows, all of them, and their centres."""
        k = self.k
        with k.counting(k.binary("and", top, -_ROWS), bottom, _ROWS) as (row, _):
            rows = k.add(row, sequence(range(_ROWS)))
            yield row, rows, k.binary("fadd", k.real(rows), 0.5)

    def _cross(self, start: Point, end: Point, box: Box) -> tuple[Value, Value, Value, Value]:
        """Note an edge's columns in the side for its direction. Gives that, the side and the rows."""
        k = self.k
        down = k.less(start.y, end.y)
        # Always from the top, so that two shapes round the edge that they share alike.
        upper = Point(*(k.select(down, a, b) for a, b in zip(start, end, strict=True)))
        lower = Point(*(k.select(down, b, a) for a, b in zip(start, end, strict=True)))
        top, bottom = (k.pixel_from(each.y, box.top, box.bottom) for each in (upper, lower))
        side = k.select(down, *self.sides)
        with k.when(k.less(top, bottom)):
            run, drop = (k.binary("fsub", b, a) for a, b in zip(upper, lower, strict=True))
            slope = k.binary("fdiv", run, drop)
            with self._each_group(top, bottom) as (row, rows, y):
                # Dividing last is exact where an edge passes through a pixel's centre, unless it overflows.
                fallen = k.binary("fsub", y, upper.y)
                product = k.binary("fmul", fallen, run)
                finite = k.less(k.intrinsic("fabs", product), math.inf)
                moved = k.select(finite, k.binary("fdiv", product, drop), k.binary("fmul", fallen, slope))
                columns = k.pixel_from(k.binary("fadd", upper.x, moved), box.left, box.right)
                crossed = k.binary("icmp ult", k.sub(rows, top), k.sub(bottom, top))
                place = self._in_side(side, row)
                k.store(k.select(crossed, columns, k.load("i32", _ROWS, place)), place)
        return down, side, top, bottom

    def _cross_ellipse(self, shape: Record, box: Box) -> None:
        k = self.k
        center, half, lean = k.ellipse(shape)
        aspect, slope = k.binary("fdiv", half.x, half.y), k.binary("fdiv", lean, half.y)
        with self._each_group(box.top, box.bottom) as (row, _, y):
            below = k.binary("fsub", y, center.y)
            square = k.binary("fmul", k.binary("fsub", half.y, below), k.binary("fadd", half.y, below))
            reach = k.binary("fmul", k.intrinsic("sqrt", k.most(square, 0)), aspect)
            middle = k.binary("fadd", center.x, k.binary("fmul", below, slope))
            for side, way in zip(self.sides, ("fsub", "fadd"), strict=True):
                k.store(
                    k.pixel_from(k.binary(way, middle, reach), box.left, box.right), self._in_side(side, row)
                )

    def _differences(self, row: Value) -> Value:
        k = self.k
        return k.item(Value("ptr", 1, "%scratch"), k.mul(k.sub(row, self.top), k.given.stride), 4)

    def _bump(self, row: Value, column: Value, by: Value) -> None:
        k = self.k
        place = k.item(self._differences(row), column, 4)
        k.store(k.add(k.load("i32", 1, place), by), place)

    def _spans(self, shape: Record, box: Box, amount: Value) -> None:
        k = self.k
        with k.when(k.equal(shape.form, Form.ELLIPSE)):
            self._cross_ellipse(shape, box)
        with k.when(k.less(shape.form, Form.ELLIPSE)), k.each_edge(shape.first, shape.corners) as edge:
            self._cross(*edge, box)
        with k.counting(box.top, box.bottom, at_least_once=True) as (row, _):
            ends = [k.load("i32", 1, self._in_side(side, row)) for side in self.sides]
            self._bump(row, k.least(*ends), amount)
            self._bump(row, k.most(*ends), k.sub(0, amount))

    def _windings(self, first: Value, count: Value, box: Box, amount: int) -> None:
        k = self.k
        with k.each_edge(first, count) as edge:
            down, side, top, bottom = self._cross(*edge, box)
            signed = k.select(down, integer(amount), -amount)
            with k.counting(top, bottom) as (row, _):
                self._bump(row, k.load("i32", 1, self._in_side(side, row)), signed)

    # From differences to codes

    def _settle(self, box: Box, paint: Callable[[Value, Value], Value]) -> None:
        """`paint(code, sum)` for each pixel of a box that is not locked. It leaves the differences zero."""
        k, zeros = self.k, integer(0, COLUMNS)
        with k.counting(box.top, box.bottom) as (row, _):
            differences = self._differences(row)
            codes = k.offset(
                k.given.codes,
                k.mul(k.cast("sext", row, "i64"), k.cast("sext", k.mul(k.given.stride, 2), "i64")),
            )
            carry = k.variable(zeros)
            with k.counting(k.binary("and", box.left, -COLUMNS), k.add(box.right, 1), COLUMNS) as (column, _):
                source, target = k.item(differences, column, 4), k.item(codes, column, 2)
                sums = k.load("i32", COLUMNS, source)
                k.store(zeros, source)
                for shift in (1 << power for power in range(COLUMNS.bit_length() - 1)):
                    sums = k.add(sums, k.shuffle([zeros, sums], range(COLUMNS - shift, 2 * COLUMNS - shift)))
                before = k.get(carry)
                k.set(carry, k.add(before, k.shuffle([sums], [COLUMNS - 1] * COLUMNS)))
                under = k.cast("zext", k.load("i16", COLUMNS, target), "i32")
                result = k.select(k.less(k.given.colors, under), under, paint(under, k.add(before, sums)))
                k.store(k.cast("trunc", result, "i16"), target)

    def _settle_sums(self) -> None:
        k = self.k

        def paint(under: Value, total: Value) -> Value:
            whole = k.add(k.sub(k.most(under, 1), 1), total)
            wide = k.mul(k.cast("zext", whole, "i64"), k.cast("zext", k.given.reciprocal, "i64"))
            turns = k.cast("trunc", k.binary("lshr", wide, 32), "i32")  # right, or one short
            return k.select(
                k.equal(total, 0), under, k.add(self._wrapped(k.sub(whole, k.mul(turns, k.given.colors))), 1)
            )

        self._settle(Box(*map(k.get, self.unsettled)), paint)
        for side, at in zip(self.unsettled, self.nothing, strict=True):
            k.set(side, at)

    def _wrapped(self, index: Value) -> Value:
        """An index that is less than twice the palette's length."""
        return self.k.intrinsic("umin", index, self.k.sub(index, self.k.given.colors))

    def _painted(self, shape: Record, under: Value, winding: Value) -> Value:
        k = self.k
        counted = k.binary("and", winding, k.select(k.equal(shape.form, Form.EVENODD), integer(1), -1))
        clear_of_holes = k.binary("icmp ult", k.add(winding, _HOLE // 2), _HOLE)
        inside = k.binary("and", k.binary("icmp ne", counted, 0), clear_of_holes)
        added = k.add(self._wrapped(k.add(k.sub(k.most(under, 1), 1), shape.code)), 1)
        return k.select(inside, k.select(k.equal(shape.mode, Mode.ADD), added, shape.code), under)
