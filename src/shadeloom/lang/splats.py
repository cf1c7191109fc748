"""Drawing many small things: each record has a box, and costs only what its box covers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from shadeloom.errors import TraceError
from shadeloom.ir import Op, make
from shadeloom.ir.node import Splatting
from shadeloom.lang.images import Image, traced_color, whole_size
from shadeloom.lang.pixel import Pixel
from shadeloom.lang.tables import Table
from shadeloom.lang.types import Float, Int, IVec2, Vec2, Vec4


@dataclass(frozen=True, eq=False)
class Records:
    """A traced list of records, each a box and `fields` numbers."""

    table: Table
    fields: int

    @property
    def entries(self) -> int:
        return 1 + max(1, -(-self.fields // 4))

    @property
    def count(self) -> Int:
        return self.table.length // self.entries


def splat(
    records: Records,
    shade: Callable[[Sequence[Float], Pixel], Vec4],
    size: Vec2 | IVec2,
    *,
    blend: Literal["add", "over"] = "add",
) -> Image:
    """An image of zeros on which each record draws `shade(fields, pixel)` inside its box.

    With `blend="over"` later records cover earlier ones, and colours are premultiplied by alpha.
    """
    if blend not in ("add", "over"):
        raise TraceError(f"a splat's blend is 'add' or 'over', not {blend!r}")
    start, dimensions = Int(make(Op.RECORD)), whole_size(size)
    fields = [number for entry in range(1, records.entries) for number in records.table[start + entry]]
    # The CPU draws the records in a loop, which takes the first depth.
    color = traced_color(lambda pixel: shade(fields[: records.fields], pixel), dimensions, depth=1)
    parts = (*dimensions.nodes, *color.nodes, records.table.node)
    node = make(Op.SPLAT, *parts, attr=Splatting(records.entries, blend))
    return Image(node, dimensions, (0, 1, 2, 3), is_data=True, occupied=records.count > 0)
