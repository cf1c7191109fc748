"""The first kernel: each shape's box on the canvas, and whether its rows are single spans."""

import math

from shadeloom.backends.cpu.builder import Value
from shadeloom.backends.cpu.raster.frame import BOX_WORDS, Kernel, double, integer
from shadeloom.data.shapes import Form, Record


def survey() -> str:
    k = Kernel("survey")
    with k.counting(k.first, k.end) as (index, _):
        shape = k.record(index)
        extent, turns = _extent(k, shape)
        sides = (k.given.width, k.given.height) * 2
        left, top, right, bottom = (
            k.pixel_from(at, integer(0), side) for at, side in zip(extent, sides, strict=True)
        )
        visible = k.binary("and", k.less(left, right), k.less(top, bottom))
        spans = k.binary("and", k.less(turns, 4), k.equal(shape.hole_corners, 0))
        words = left, top, right, k.select(visible, bottom, 0), k.cast("zext", spans, "i32")
        for place, word in enumerate(words):
            k.store(word, k.offset(k.item(k.given.boxes, index, 4 * BOX_WORDS), 4 * place))
    return k.text()


def _extent(k: Kernel, shape: Record) -> tuple[list[Value], Value]:
    """Left, top, right and bottom; and the runs of edges up or down, which are under 4 for one each way."""
    ends = [k.variable(double(sign * math.inf)) for sign in (1, 1, -1, -1)]
    heading, turns = k.variable(integer(0)), k.variable(integer(0))

    def include(x: Value, y: Value) -> None:
        for end, pick, at in zip(ends, (k.least, k.least, k.most, k.most), (x, y, x, y), strict=True):
            k.set(end, pick(at, k.get(end)))

    with k.when(k.equal(shape.form, Form.ELLIPSE)):
        center, half, lean = k.ellipse(shape)
        reach = k.binary("fadd", half.x, k.intrinsic("fabs", lean))
        for way in ("fsub", "fadd"):
            include(k.binary(way, center.x, reach), k.binary(way, center.y, half.y))
    with k.when(k.less(shape.form, Form.ELLIPSE)), k.each_edge(shape.first, shape.corners) as (start, end):
        include(*end)
        before = k.get(heading)
        now = k.select(k.less(start.y, end.y), 1, k.select(k.less(end.y, start.y), -1, before))
        k.set(turns, k.add(k.get(turns), k.cast("zext", k.binary("icmp ne", now, before), "i32")))
        k.set(heading, now)
    return [k.get(end) for end in ends], k.get(turns)
