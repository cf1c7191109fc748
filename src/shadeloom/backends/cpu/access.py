"""How the lanes of a read lie in its image, as far as the graph shows."""

from shadeloom.backends.cpu.target import Target
from shadeloom.ir import Node, Op, Varies, walk

BY_LANE = Varies.COLUMN | Varies.CARRIED
_MOST_NODES_WHEN_WIDE = 400  # past this, it would take too long to compile


def stride(node: Node) -> int | None:
    """What each lane adds to an integer, if that is a constant."""
    if not node.varies & BY_LANE or node.op is Op.X:
        return int(node.op is Op.X)
    if node.op in (Op.ADD, Op.SUB) or (node.op is Op.MUL and node.args[1].op is Op.CONST):
        left, right = map(stride, node.args)
        if left is not None and right is not None:
            return {Op.ADD: left + right, Op.SUB: left - right}.get(node.op, left * (node.args[1].attr or 0))
    return None


def is_run(column: Node) -> bool:
    return stride(column) in (1, 2, 3, 4)


def is_nearby(column: Node) -> bool:
    """Whether it was written as the pixel's own column plus something."""
    return column.op is Op.X or (column.op is Op.ADD and any(map(is_nearby, column.args)))


def gathers(node: Node) -> bool:
    """Whether it is a read whose lanes may be anywhere."""
    return node.op in (Op.FETCH, Op.LOOKUP) and bool(node.args[-1].varies & BY_LANE)


def lanes_for(roots: list[Node], target: Target) -> int:
    """A loop over neighbours spends more on addresses than on pixels, unless it takes several vectors."""
    nodes = list(walk(roots))
    reads = [node for node in nodes if node.op in (Op.FETCH, Op.LOOKUP)]
    if (
        not any(node.varies & Varies.LOOPS for node in reads)
        or any(gathers(node) or stride(node.args[1]) not in (0, 1, 2) for node in reads)
        or any(node.op is Op.FIRST_X for node in nodes)
        or len(nodes) > _MOST_NODES_WHEN_WIDE
    ):
        return target.lanes
    carried = sum(node.op is Op.CARRIED for node in nodes)
    room = target.lanes // max(carried, 1)  # half of the registers, so that none spills
    return target.lanes * (4 if room >= 8 else 2 if room >= 4 else 1)
