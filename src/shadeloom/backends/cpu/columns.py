"""What depends only on the column is worked out once a frame, into a table that every row reads."""

from collections.abc import Hashable, Mapping, Sequence

from shadeloom.backends.cpu import access
from shadeloom.backends.cpu.builder import Builder, Value
from shadeloom.ir import Node, Op, Type, Varies, walk
from shadeloom.ir.node import operands

_FEWEST_OPERATIONS = 5  # that cost more than loading their result


def is_by_column(node: Node) -> bool:
    return node.varies & ~Varies.FRAME == Varies.COLUMN


def worth_a_table(roots: Sequence[Node]) -> list[Node]:
    """The outermost numbers that depend on the column alone, and take some work."""

    def whole(node: Node) -> bool:
        return is_by_column(node) and node.type in (Type.FLOAT, Type.INT)

    def work(node: Node) -> int:
        return sum(each.op is not Op.X and is_by_column(each) for each in walk([node]))

    outermost = filter(whole, walk(roots, lambda node: () if whole(node) else operands(node)))
    return [node for node in outermost if work(node) >= _FEWEST_OPERATIONS and not access.is_run(node)]


class ColumnTable:
    """A record for each vector of a row."""

    def __init__(self, b: Builder, lanes: int, base: Value) -> None:
        self._b, self._lanes, self._base = b, lanes, base
        self._fields: dict[Hashable, list[tuple[Value, int]]] = {}
        self._record = 0

    @property
    def bytes_a_column(self) -> int:
        return self._record // self._lanes

    def __contains__(self, key: Hashable) -> bool:
        return key in self._fields

    def write(self, x: Value, values: Mapping[Hashable, Sequence[Value]]) -> None:
        """Call once: this also lays out the record."""
        places: dict[Value, int] = {}
        for value in sorted(
            {each: None for group in values.values() for each in group}, key=lambda v: -v.size
        ):
            places[value], self._record = self._record, self._record + value.size
        self._record = -(-self._record // 64) * 64
        self._fields = {key: [(each, places[each]) for each in group] for key, group in values.items()}
        for value, place in places.items():
            self._b.store(value, self._address(x, place))

    def read(self, x: Value, key: Hashable) -> list[Value]:
        return [
            self._b.load(like.element, like.lanes, self._address(x, at)) for like, at in self._fields[key]
        ]

    def _address(self, x: Value, place: int) -> Value:
        b = self._b
        return b.offset(b.offset(self._base, b.mul(b.cast("zext", x, "i64"), self.bytes_a_column)), place)
