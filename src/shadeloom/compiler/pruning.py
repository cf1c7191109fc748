"""Dropping the results of branches and loops that nothing picks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from shadeloom.ir import Node, Op, Type, Varies, const, remake, walk
from shadeloom.ir.node import halves, operands

_ZEROS = {Type.FLOAT: 0.0, Type.INT: 0, Type.BOOL: False}


def pruned(roots: Sequence[Node]) -> list[Node]:
    """The same values. Each unused result becomes a constant, so the others keep their places."""
    live: dict[Node, set[int]] = defaultdict(set)

    def needs(node: Node) -> Iterable[Node]:
        if node.op is not Op.PICK or node.args[0].op not in (Op.BRANCH, Op.LOOP):
            return operands(node)
        source = node.args[0]
        controls, pairs = _parts(source)
        indices = _carried_with(source, node.attr) if source.op is Op.LOOP else {node.attr}
        live[source] |= indices
        return (*controls, *(side[index] for side in pairs for index in indices))

    for _ in walk(roots, needs):
        pass

    def kept(node: Node) -> tuple[Node, ...]:
        if node not in live:
            return operands(node)
        controls, pairs = _parts(node)
        results = (
            each if i in live[node] else const(_ZEROS[each.type])
            for side in pairs
            for i, each in enumerate(side)
        )
        return (*controls, *results)

    renewed: dict[Node, Node] = {}
    for node in walk(roots, kept):
        renewed[node] = remake(node, tuple(renewed[arg] for arg in kept(node)))
    return [renewed[root] for root in roots]


def _parts(node: Node) -> tuple[tuple[Node, ...], tuple[tuple[Node, ...], tuple[Node, ...]]]:
    controls = 1 if node.op is Op.BRANCH else 2
    return node.args[:controls], halves(node.args[controls:])


def _carried_with(loop: Node, index: int) -> set[int]:
    """The values that a loop must carry to compute this one."""
    (_, stop), (_, following) = _parts(loop)
    indices = {index}

    def inputs(node: Node) -> Iterable[Node]:
        if node.op is Op.CARRIED and node.attr[0] == loop.attr and node.attr[1] < len(following):
            indices.add(node.attr[1])
            return (following[node.attr[1]],)
        return operands(node) if node.varies & Varies.loop(loop.attr) else ()

    for _ in walk((stop, following[index]), inputs):
        pass
    return indices
