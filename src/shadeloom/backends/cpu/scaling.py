"""Multiplying a pass's result by 255 at no cost, by undoing the division of the texels that it came from."""

from collections.abc import Sequence

from shadeloom.backends.cpu.access import BY_LANE
from shadeloom.ir import Node, Op, Type, const, make, remake, walk
from shadeloom.ir.node import halves


def scaled(channels: Sequence[Node], factor: float) -> list[Node]:
    """Each times a positive factor, in whichever form has fewer operations for each pixel."""
    plain = [make(Op.MUL, channel, const(factor)) for channel in channels]
    sunk: dict[Node, Node] = {}
    for node in walk(channels, _carriers):
        inner = _carriers(node)
        if not inner:
            sunk[node] = make(Op.MUL, node, const(factor))
        elif node.op is Op.MUL:
            sunk[node] = make(Op.MUL, sunk[node.args[0]], node.args[1])
        else:
            sunk[node] = remake(node, (*node.args[: -len(inner)], *(sunk[each] for each in inner)))
    return min(plain, [sunk[channel] for channel in channels], key=_work)


def _carriers(node: Node) -> tuple[Node, ...]:
    """The arguments whose scaling scales the node."""
    if not node.varies & BY_LANE:
        return ()
    match node.op:
        case Op.ADD | Op.SUB | Op.NEG | Op.ABS | Op.MIN | Op.MAX:
            return node.args
        case Op.SELECT:
            return node.args[1:]
        case Op.MUL if node.args[1].op is not Op.CONST and _carriers(node.args[0]):
            return node.args[:1]
        case Op.MUL if node.args[1].varies & BY_LANE:  # any other takes the factor in for nothing
            return node.args[:1]
        case Op.PICK if node.args[0].op is Op.BRANCH:
            results = halves(node.args[0].args[1:])[0]
            return node.args if all(each.type is Type.FLOAT for each in results) else ()
        case Op.BRANCH:
            return node.args[1:]
    return ()


def _work(channels: list[Node]) -> int:
    return sum(bool(node.varies & BY_LANE) for node in walk(channels))
