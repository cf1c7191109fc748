"""How the lanes of a read lie in its image, as far as the graph shows."""

from shadeloom.ir import Node, Op, Varies

BY_LANE = Varies.COLUMN | Varies.CARRIED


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
