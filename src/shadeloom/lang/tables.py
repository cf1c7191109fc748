"""Tables of numbers, and the gradients and LUTs that are looked up in them."""

from dataclasses import dataclass, replace
from typing import Literal

from shadeloom.errors import TraceError
from shadeloom.ir import Node, Op, make, pick
from shadeloom.lang import functions as f
from shadeloom.lang.types import Float, Int, Scalar, Vec3, Vec4
from shadeloom.lang.values import as_value, describe

Interpolation = Literal["tetrahedral", "trilinear"]


@dataclass(frozen=True, eq=False)
class Table:
    """A list of Vec4s. An index past either end reads the entry at that end."""

    node: Node
    length: Int
    often_short: bool = True  # the CPU then also compiles a quicker way to read up to 32 entries

    def __getitem__(self, index: Int | int) -> Vec4:
        place = as_value(index)
        if not isinstance(place, Int):
            raise TraceError(f"a table's index is an integer, not {describe(place)}; write to_int(index)")
        entry = make(Op.LOOKUP, self.node, *place.nodes, attr=self.often_short)
        return Vec4(*(pick(entry, channel) for channel in range(4)))

    def between(self, share: Scalar, start: Int | int = 0, length: Int | None = None) -> Vec4:
        """Linear from the first entry at 0 to the last at 1, of `length` entries from `start`."""
        last = (self.length if length is None else length) - 1
        position = f.saturate(share) * last
        before = f.min(f.floor(position), f.max(last - 1, 0))
        index = f.to_int(before) + start
        return f.mix(self[index], self[index + 1], position - before)


@dataclass(frozen=True, eq=False)
class Ramp:
    """A traced gradient: one or more rows of colours."""

    table: Table
    rows: Int
    length: Int

    def __call__(self, share: Scalar, row: Int | int = 0) -> Vec4:
        return self.table.between(share, f.clamp(f.to_int(row), 0, self.rows - 1) * self.length, self.length)


@dataclass(frozen=True, eq=False)
class Stage:
    """One table of a LUT, with the colours that its first and last entries stand for."""

    table: Table
    size: Int
    low: Vec3
    high: Vec3

    def share(self, color: Vec3) -> Vec3:
        scale = 1 / (self.high - self.low)
        return color * scale - self.low * scale


@dataclass(frozen=True, eq=False)
class Grade:
    """A traced LUT: a curve for each channel, a cube, or one after the other."""

    shaper: Stage | None
    cube: Stage | None

    def __call__(self, color: Vec3, interpolation: Interpolation = "tetrahedral") -> Vec3:
        if shaper := self.shaper:
            color = f.vec3(*(shaper.table.between(each)[i] for i, each in enumerate(shaper.share(color))))
        if cube := self.cube:
            last = f.to_float(cube.size - 1)
            position = f.clamp(cube.share(color) * last, 0, last)
            cell = f.min(f.floor(position), last - 1)
            # Indices are worked out in float, where a multiply and an add are one operation.
            steps = f.vec3(cube.size * cube.size, cube.size, 1)
            interpolate = _tetrahedral if interpolation == "tetrahedral" else _trilinear
            color = interpolate(
                replace(cube.table, often_short=False), f.dot(cell, steps), steps, position - cell
            )
        return color


def _tetrahedral(table: Table, corner: Float, steps: Vec3, share: Vec3) -> Vec3:
    """Walks from the cell's darkest corner to its brightest, along the largest share first."""
    r, g, b = share.r, share.g, share.b
    most, least = f.max(r, g, b), f.min(r, g, b)
    middle = f.max(f.min(r, g), f.min(f.max(r, g), b))
    first, step = f.to_int(corner), f.ivec3(steps)
    last = first + (step.x + step.y + step.z)
    # A tie gives the corner in question no weight, so either axis will do.
    second: Int = first + f.where(r == most, step.x, f.where(g == most, step.y, step.z))
    third: Int = last - f.where(b == least, step.z, f.where(g == least, step.y, step.x))
    return (
        table[first].rgb * (1 - most)
        + table[second].rgb * (most - middle)
        + table[third].rgb * (middle - least)
        + table[last].rgb * least
    )


def _trilinear(table: Table, corner: Float, steps: Vec3, share: Vec3) -> Vec3:
    def along(axis: int, index: Int) -> Vec3:
        if axis == 3:
            return table[index].rgb
        weight: Float = share[axis]
        onward: Int = index + f.to_int(steps[axis])
        return f.mix(along(axis + 1, index), along(axis + 1, onward), weight)

    return along(0, f.to_int(corner))
