"""Splats on the CPU: records are sorted into tiles, and each pixel loops over those of its tile.

A splat is then an ordinary image, which fuses into its reader and is never stored.
"""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from shadeloom import lang
from shadeloom.backends.cpu.builder import Builder, Value, constant
from shadeloom.backends.cpu.target import Compiled
from shadeloom.compiler.plan import Plan, make_plan
from shadeloom.errors import BadValueError
from shadeloom.frames.view import View, pixel_format
from shadeloom.ir import Node, Op, make, rewrite
from shadeloom.lang.pixel import CENTER, GRID

_TILE_BITS = 4, 4  # a tile is 16 pixels wide, so that no vector spans two
_MOST_PAIRS = 2**28

# Integers, read as the bits of floats: where each tile's list starts, and then the lists.
BINS = pixel_format("float32", 1, (0,), 1, padded=True)


class Splat(NamedTuple):
    records: int  # the input's slot
    entries: int
    size: int  # where its width and height are among the uniforms


@dataclass(frozen=True)
class BinnedPlan(Plan):
    splats: tuple[Splat, ...]  # their bins are the last inputs


def binned_plan(result: Node, inputs: int) -> BinnedPlan:
    found: dict[tuple[Node, int, Node, Node], int] = {}

    def looped(node: Node) -> Node | None:
        if node.op is not Op.SPLAT:
            return None
        slot = found.setdefault(
            (node.args[6], node.attr.entries, node.args[0], node.args[1]), inputs + len(found)
        )
        return make(Op.IMAGE, *node.args[:2], *_drawn(node, make(Op.INPUT, attr=slot)).nodes)

    fused = rewrite([result], looped, lambda node: node.args)[result]
    plan = make_plan(fused, inputs + len(found))
    uniforms, splats = list(plan.uniforms), []
    for records, entries, *size in found:
        splats.append(Splat(records.attr, entries, len(uniforms)))
        uniforms += size
    if splats:
        _sorter()
    return BinnedPlan(
        plan.inputs, plan.passes, plan.images, tuple(uniforms), plan.layout, plan.scattered, tuple(splats)
    )


def _drawn(splat: Node, bins: Node) -> lang.Vec4:
    width, unknown = lang.Int(splat.args[0]), lang.to_int(0)
    records, table = lang.Table(splat.args[6], unknown), lang.Table(bins, unknown)

    def number(index: lang.Int) -> lang.Int:
        return lang.Int(make(Op.TO_BITS, table[index].nodes[0]))

    across = (width - 1 >> _TILE_BITS[0]) + 1
    tile = (GRID.y >> _TILE_BITS[1]) * across + (lang.Int(make(Op.FIRST_X)) >> _TILE_BITS[0])
    first = number(tile)

    def draw(index: lang.Int, under: lang.Vec4) -> lang.Vec4:
        start = number(first + index)
        renewed = rewrite(splat.args[2:6], lambda node: start.nodes[0] if node.op is Op.RECORD else None)
        box = records[start]
        inside = lang.all((box.xy < CENTER) & (box.zw > CENTER))
        color = lang.where(inside, lang.Vec4(*(renewed[node] for node in splat.args[2:6])), 0)
        return color + (under if splat.attr.blend == "add" else under * (1 - color.a))

    return lang.loop(number(tile + 1) - first, lang.vec4(0), draw, most=_MOST_PAIRS)


class Bins:
    def __init__(self) -> None:
        self._numbers = np.zeros(1024, np.int32)

    def sort(self, records: View, splat: Splat, uniforms: Sequence[float]) -> View:
        width, height = map(int, uniforms[splat.size : splat.size + 2])
        address, length = records.geometry[:2]
        count, needed = length // splat.entries, 1
        while count:
            room = self._numbers.ctypes.data, len(self._numbers)
            needed = _sorter()[0](address, count, splat.entries, width, height, *room)
            if needed <= room[1]:
                break
            if needed > _MOST_PAIRS:
                raise BadValueError(f"{count:,} stamps or waves cover the frame too many times; draw fewer")
            self._numbers = np.empty(needed * 3 // 2, np.int32)
        return View(BINS, (self._numbers.ctypes.data, needed, 1, 0, 4, 4, 0, 4 * needed), self._numbers)


@cache
def _sorter() -> tuple[Callable[..., int], Compiled]:
    """A counting sort. It returns how many numbers the bins take, and stops early if they do not fit."""
    names = ("count", "entries", "width", "height")
    b = Builder(
        "sort", f"ptr %records, {', '.join(f'i32 %{name}' for name in names)}, ptr %bins, i32 %room", "i64"
    )
    count, entries, width, height, room = (Value("i32", 1, f"%{name}") for name in (*names, "room"))
    zero, sides = constant("i32", 0), (width, height)
    across, down = (
        b.add(b.binary("ashr", b.add(side, -1), bits), 1)
        for side, bits in zip(sides, _TILE_BITS, strict=True)
    )
    tiles = b.mul(across, down)

    def cell(index: Value) -> Value:
        return b.offset(Value("ptr", 1, "%bins"), b.mul(index, 4))

    def bump(index: Value, by: Value | int) -> Value:
        value = b.add(b.load("i32", 1, cell(index)), by)
        b.store(value, cell(index))
        return value

    def tile_range(start: Value, axis: int) -> tuple[Value, Value]:
        ends = []
        for corner in (axis, axis + 2):
            edge = b.load(
                "float", 1, b.offset(Value("ptr", 1, "%records"), b.add(b.mul(start, 16), 4 * corner))
            )
            ends.append(b.clamp(b.call("llvm.fptosi.sat.i32.f32", "i32", 1, edge), sides[axis]))
        first = b.binary("ashr", ends[0], _TILE_BITS[axis])
        end = b.add(b.binary("ashr", b.add(ends[1], -1), _TILE_BITS[axis]), 1)
        return first, b.select(b.binary("icmp slt", *ends), end, first)

    @contextmanager
    def each_record() -> Iterator[tuple[Value, tuple[Value, Value], tuple[Value, Value]]]:
        with b.counting(zero, count) as (index, _):
            start = b.mul(
                b.binary("sub", b.add(count, -1), index), entries
            )  # last first: lists fill backwards
            yield start, tile_range(start, 0), tile_range(start, 1)

    @contextmanager
    def each_pair() -> Iterator[tuple[Value, Value]]:
        with (
            each_record() as (start, columns, rows),
            b.counting(*rows) as (row, _),
            b.counting(*columns) as (column, _),
        ):
            yield start, b.add(b.mul(row, across), column)

    needed = b.variable(b.cast("sext", b.add(tiles, 1), "i64"))
    with each_record() as (_, columns, rows):
        area = b.mul(b.binary("sub", columns[1], columns[0]), b.binary("sub", rows[1], rows[0]))
        b.set(needed, b.add(b.get(needed), b.cast("sext", area, "i64")))
    with b.when(b.binary("icmp sle", b.get(needed), b.cast("sext", room, "i64"))):
        with b.counting(zero, b.add(tiles, 1)) as (tile, _):
            b.store(zero, cell(tile))
        with each_pair() as (_, tile):
            bump(tile, 1)
        end = b.variable(b.add(tiles, 1))
        with b.counting(zero, b.add(tiles, 1)) as (tile, _):
            b.set(end, bump(tile, b.get(end)))
        with each_pair() as (start, tile):
            b.store(start, cell(bump(tile, -1)))
    compiled = Compiled(b.text(b.get(needed)), "sort")
    pointer, integer = ctypes.c_void_p, ctypes.c_int32
    signature = ctypes.CFUNCTYPE(ctypes.c_int64, pointer, *[integer] * 4, pointer, integer)
    return signature(compiled.address), compiled
