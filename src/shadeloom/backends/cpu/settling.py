"""What a kernel gains from knowing its pixel formats: fewer tests and clamps, and sums of integers."""

from collections.abc import Sequence

from shadeloom.compiler.bounds import Bounds, between, bounds_of
from shadeloom.compiler.reach import texel_bounds
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Node, Op, const, make, remake, rewrite, walk
from shadeloom.ir.node import operands

_TESTS = (Op.LT, Op.LE, Op.EQ)
_CLAMPS = (Op.MIN, Op.MAX)


def settled(outputs: Sequence[Node | None], formats: Sequence[PixelFormat]) -> tuple[Node | None, ...]:
    """An 8-bit texel is never negative, NaN or brighter than white, and much follows from that."""

    def given(node: Node) -> Bounds | None:
        return between(0, 2**30) if node.op in (Op.X, Op.Y) else texel_bounds(node, formats)

    nodes = list(walk(filter(None, outputs)))
    bounds = bounds_of((node for node in nodes if node.op in _TESTS + _CLAMPS), given)
    renewed: dict[Node, Node] = {}
    for node in nodes:
        if node.op in _TESTS and bounds[node].least == bounds[node].most:
            renewed[node] = const(bool(bounds[node].least))
        elif node.op in _CLAMPS and _never_bites(node.op, *(bounds[arg] for arg in node.args)):
            renewed[node] = renewed[node.args[0]]
        else:
            renewed[node] = remake(node, tuple(renewed[arg] for arg in operands(node)))
    return tuple(output and renewed[output] for output in outputs)


def _never_bites(op: Op, value: Bounds, limit: Bounds) -> bool:
    within = value.most <= limit.least if op is Op.MIN else value.least >= limit.most
    return value.finite and limit.finite and within


def summed_as_integers(
    outputs: Sequence[Node | None], formats: Sequence[PixelFormat]
) -> tuple[Node | None, ...]:
    """Texels that are added or compared need no converting first."""
    largest: dict[Node, float] = {}  # of each float that is known to be whole

    def replace(node: Node) -> Node | None:
        if bounds := texel_bounds(node, formats):
            largest[node] = bounds.most
        elif node.op in (Op.ADD, Op.EQ) and all(arg in largest for arg in node.args):
            most = sum(largest[arg] for arg in node.args)
            whole = make(node.op, *(make(Op.TO_INT, arg) for arg in node.args))
            if node.op is Op.EQ:
                return whole
            if most < 2**24:
                largest[total := make(Op.TO_FLOAT, whole)] = most
                return total
        return None

    renewed = rewrite(filter(None, outputs), replace)
    return tuple(output and renewed[output] for output in outputs)
