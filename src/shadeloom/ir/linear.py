"""Taking a sum apart, so that its large terms can be handled exactly."""

from collections.abc import Callable

from shadeloom.ir.node import Node, Op, const, walk
from shadeloom.ir.simplify import make


def _terms(node: Node) -> tuple[Node, ...]:
    if node.op in (Op.ADD, Op.SUB, Op.NEG):
        return node.args
    return node.args[:1] if node.op in (Op.MUL, Op.DIV) and node.args[1].uniform else ()


def _split(total: Node, share_of: Callable[[Node], Node | None]) -> tuple[Node, Node]:
    zero = const(0.0)
    parts: dict[Node, tuple[Node, Node]] = {}
    for node in walk([total], lambda node: () if share_of(node) else _terms(node)):
        if share := share_of(node):
            parts[node] = share, zero
        elif all(parts[term][0] is zero for term in _terms(node)):
            parts[node] = zero, node
        else:
            factor = node.args[len(_terms(node)) :]
            share, rest = (
                make(node.op, *side, *factor) for side in zip(*map(parts.get, _terms(node)), strict=True)
            )
            parts[node] = share, rest
    return parts[total]


def split_uniform(total: Node) -> tuple[Node, Node]:
    """`total` as `uniform + rest`."""
    return _split(total, lambda node: node if node.uniform else None)


def split_multiple(total: Node, term: Node) -> tuple[Node, Node]:
    """`total` as `factor * term + rest`, with a uniform factor."""
    one = const(1.0)
    return _split(total, lambda node: one if node is term else None)
