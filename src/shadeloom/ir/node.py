"""The one node type. Equal nodes are the same object, so `is` compares whole graphs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum, auto
from typing import Any, Literal, NamedTuple
from weakref import WeakValueDictionary


class Type(IntEnum):
    FLOAT = auto()  # 32 bits in a kernel, 64 on the host
    INT = auto()  # 32 bits, wrapping
    BOOL = auto()
    TUPLE = auto()  # several results, taken apart by PICK
    IMAGE = auto()


class Op(IntEnum):
    CONST = auto()  # attr: the value
    PARAM = auto()  # attr: an index into the numbers that are supplied for each frame
    X = auto()  # the pixel's column
    Y = auto()  # the pixel's row

    ADD = auto()
    SUB = auto()
    MUL = auto()
    DIV = auto()  # on integers it is unsigned, and the divisor is never zero
    NEG = auto()
    ABS = auto()
    MIN = auto()  # MIN and MAX give their second argument if the first is NaN
    MAX = auto()
    FLOOR = auto()
    SQRT = auto()
    SIN = auto()
    COS = auto()
    ATAN = auto()  # (y, x)
    EXP2 = auto()
    LOG2 = auto()
    TO_LINEAR = auto()  # the sRGB curves are operations so that a pair can cancel
    TO_SRGB = auto()

    AND = auto()
    OR = auto()
    XOR = auto()
    SHL = auto()  # shift counts are in 0..31
    SHR = auto()  # keeps the sign
    NOT = auto()
    LT = auto()
    LE = auto()
    EQ = auto()
    SELECT = auto()  # (condition, if true, if false)

    TO_FLOAT = auto()
    TO_INT = auto()  # towards zero; some integer or other if there is none that fits
    TO_BITS = auto()
    FROM_BITS = auto()

    PICK = auto()  # (tuple); attr: which result
    BRANCH = auto()  # (condition, *results if true, *results if false), lazy; attr: a Fork
    LOOP = auto()  # (count, stop, *first values, *next values); attr: nesting depth
    INDEX = auto()  # attr: the depth of its loop
    CARRIED = auto()  # attr: (the depth of its loop, which value)

    INPUT = auto()  # an image or table bound at run time; attr: its slot
    IMAGE = auto()  # (width, height, r, g, b, a): a function of the pixel
    SPLAT = auto()  # (width, height, r, g, b, a, records): a function of each record; attr: a Splatting
    RECORD = auto()  # where the record being drawn starts in its table
    HERE = auto()  # (image) at this pixel: r, g, b, a. The image has the size of the pass
    FETCH = auto()  # (image, x, y), clamped; attr: how many texels along the row, each r, g, b, a
    LOOKUP = auto()  # (table, index), clamped: four numbers; attr: whether the table is often short

    FIRST_X = auto()  # the first column of the pixels that a CPU computes together

    # Only GL has these.
    GLSL = auto()  # (width, height, *uniforms and images): an image drawn by opaque text; attr: that text
    VARYING = auto()  # a number that differs for each vertex or fragment of a mesh; attr: which
    DERIVATIVE = auto()  # (value); attr: along which axis of the screen
    TEXTURE = auto()  # (image, *coordinates): r, g, b, a, filtered by the hardware; attr: how


class Fork(IntEnum):
    """What a back end may assume of a branch."""

    PLAIN = auto()
    SHORTCUT = auto()  # its second arm is right everywhere
    SETTLED = auto()  # its condition is uniform and hardly ever changes, so it may be compiled in


class Splatting(NamedTuple):
    """A record is `entries` Vec4s. The first is its box in whole pixels: left, top, right, bottom."""

    entries: int
    blend: Literal["add", "over"]  # over takes premultiplied colours


class Varies:
    """Bits that say what a node depends on, beyond constants."""

    FRAME = 1  # parameters, sizes and time: the host computes these
    MEMORY = 2
    ROW = 4
    SPAN = 8  # which run of pixels, but not which pixel in it
    COLUMN = 16
    RECORD = 32
    LOOPS = -64  # from here up, two bits for each depth of loop
    CARRIED = int("10" * 29, 2) << 6

    @staticmethod
    def loop(depth: int) -> int:
        return 3 << (6 + 2 * depth)


class Node:
    __slots__ = ("__weakref__", "args", "attr", "op", "type", "varies")

    op: Op
    type: Type
    args: tuple[Node, ...]
    attr: Any
    varies: int

    @property
    def uniform(self) -> bool:
        """Whether it is the same for a whole frame, and known without reading a pixel."""
        return self.varies <= Varies.FRAME

    def __repr__(self) -> str:
        return f"<{self.op.name} {self.type.name.lower()}{'' if self.attr is None else f' {self.attr!r}'}>"


_interned: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()

_OWN_VARIATION = {
    Op.PARAM: Varies.FRAME,
    Op.X: Varies.COLUMN,
    Op.Y: Varies.ROW,
    Op.FIRST_X: Varies.SPAN,
    Op.RECORD: Varies.RECORD,
    Op.INPUT: Varies.MEMORY,
    **dict.fromkeys((Op.HERE, Op.VARYING, Op.DERIVATIVE), Varies.COLUMN | Varies.ROW),
}


def intern(op: Op, type: Type, args: tuple[Node, ...] = (), attr: Any = None) -> Node:
    """The node with exactly these parts. Use `make` to get one that is simplified."""
    # repr keeps -0.0 apart from 0.0, and lets NaN equal itself.
    key = (op, type, repr(attr) if op is Op.CONST else attr, *map(id, args))
    node = _interned.get(key)
    if node is None:
        node = Node()
        node.op, node.type, node.args, node.attr = op, type, args, attr
        node.varies = _variation(op, args, attr)
        _interned[key] = node
    return node


def _variation(op: Op, args: tuple[Node, ...], attr: Any) -> int:
    varies = _OWN_VARIATION.get(op, 0)
    for arg in args:
        varies |= arg.varies
    if op is Op.INDEX:
        return Varies.loop(attr) & ~Varies.CARRIED
    if op is Op.CARRIED:
        return Varies.loop(attr[0]) & Varies.CARRIED
    if op is Op.LOOP:
        return varies & ~Varies.loop(attr) | Varies.FRAME
    if op in (Op.IMAGE, Op.SPLAT, Op.GLSL):
        return Varies.MEMORY
    return varies


def const(value: float) -> Node:
    """A constant, whose type follows the Python type of `value`."""
    if isinstance(value, bool):
        return intern(Op.CONST, Type.BOOL, (), value)
    if isinstance(value, int):
        return intern(Op.CONST, Type.INT, (), wrap(value))
    return intern(Op.CONST, Type.FLOAT, (), float(value))


def wrap(value: int) -> int:
    return (value + 0x8000_0000 & 0xFFFF_FFFF) - 0x8000_0000


def halves(nodes: tuple[Node, ...]) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """The two arms of a branch, or the first and next values of a loop."""
    return nodes[: len(nodes) // 2], nodes[len(nodes) // 2 :]


def operands(node: Node) -> tuple[Node, ...]:
    """What a node reads within one pass: the insides of an image belong to another."""
    return () if node.type is Type.IMAGE else node.args


def walk(roots: Iterable[Node], inputs: Callable[[Node], Iterable[Node]] = operands) -> Iterator[Node]:
    """Each node once, after its inputs. No recursion, since an unrolled sum is very deep."""
    seen: set[Node] = set()
    stack: list[tuple[Node | None, Iterator[Node]]] = [(None, iter(roots))]
    while stack:
        parent, pending = stack[-1]
        for node in pending:
            if node not in seen:
                seen.add(node)
                stack.append((node, iter(inputs(node))))
                break
        else:
            stack.pop()
            if parent is not None:
                yield parent
