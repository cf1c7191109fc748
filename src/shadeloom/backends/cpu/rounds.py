"""Deciding where a kernel's inner loop is cut into stages."""

from collections.abc import Iterator

from shadeloom.backends.cpu.access import BY_LANE, gathers
from shadeloom.compiler.schedule import Branch, Step, guarded
from shadeloom.ir import Node, Op, Varies, walk

_LONGEST_CHAIN = 16  # of operations that wait on each other, within a stage
_A_BLOCK = 10  # what a branch or a loop counts for in a chain
_MOST_STEPS_TO_CUT = 600  # past this, too many values would cross the cuts


def rounds(steps: list[Step]) -> Iterator[list[Step]]:
    """The steps of each stage. A gather is in two: its addresses are in one, and its loads in the next."""
    longest = _LONGEST_CHAIN if len(steps) <= _MOST_STEPS_TO_CUT else len(steps) * _A_BLOCK
    addressed: set[Node] = set()
    while steps:
        now: list[Step] = []
        later: dict[Node, Step] = {}
        chains: dict[Node, int] = {}
        for step in steps:
            node = step if isinstance(step, Node) else step.node
            needs = node.args if node is step else list(walk([node]))
            before = max((chains.get(each, 0) for each in needs), default=0)
            own = 0 if node.op is Op.PICK or not node.varies & BY_LANE else 1 if node is step else _A_BLOCK
            if any(each in later for each in needs) or (own and before >= longest):
                later[node] = step
                continue
            now.append(step)
            chains[node] = before + own
            if gathers(node) and node not in addressed:
                addressed.add(node)
                later[node] = step
        yield now
        steps = list(later.values())


def has_stages(branch: Branch) -> bool:
    """Whether its arms are cut too. A whole stretch then takes it together."""
    inside = [node for node, _ in guarded([branch])]
    by_row = not branch.condition.varies & (BY_LANE | Varies.SPAN)
    is_long = sum(bool(node.varies & BY_LANE) for node in inside) > 4 * _LONGEST_CHAIN
    return any(map(gathers, inside)) or (by_row and is_long)


def is_cut(steps: list[Step]) -> bool:
    first, *others = rounds(steps) if steps else [[]]
    return bool(others) or any(isinstance(step, Branch) and has_stages(step) for step in first)
