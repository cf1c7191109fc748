"""Deciding where a kernel's inner loop is cut into stages."""

from collections.abc import Iterator

from shadeloom.backends.cpu.access import BY_LANE, gathers
from shadeloom.compiler.schedule import Branch, Loop, Step, guarded
from shadeloom.ir import Node, Op, Varies, walk
from shadeloom.ir.node import Fork

_LONGEST_CHAIN = 16  # of operations that wait on each other, within a stage
_A_LOOP = 10  # what one counts for in a chain
_MOST_STEPS_TO_CUT = 600  # past this, too many values would cross the cuts


def rounds(steps: list[Step]) -> Iterator[list[Step]]:
    """The steps of each stage. A gather is in two: its addresses are in one, and its loads in the next."""
    cuts_chains = len(steps) <= _MOST_STEPS_TO_CUT
    addressed: set[Node] = set()
    while steps:
        now: list[Step] = []
        later: dict[Node, Step] = {}
        chains: dict[Node, int] = {}
        for step in steps:
            node, needs = _parts(step)
            before, own = max((chains.get(each, 0) for each in needs), default=0), _length(step)
            if any(each in later for each in needs) or (cuts_chains and own and before >= _LONGEST_CHAIN):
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
    if any(gathers(node) for node, _ in guarded([branch])):
        return True
    by_row = not branch.condition.varies & (BY_LANE | Varies.SPAN) and branch.node.attr is not Fork.SETTLED
    return by_row and (is_cut(branch.if_true.steps) or is_cut(branch.if_false.steps))


def is_cut(steps: list[Step]) -> bool:
    each_round = rounds(steps)
    first = next(each_round, [])
    return any(each_round) or any(isinstance(step, Branch) and has_stages(step) for step in first)


def _parts(step: Step) -> tuple[Node, tuple[Node, ...]]:
    return (step, step.args) if isinstance(step, Node) else (step.node, tuple(walk([step.node])))


def _length(step: Step) -> int:
    """What it adds to a chain. A branch is taken to go its shorter way."""
    if isinstance(step, Loop):
        return _A_LOOP
    if isinstance(step, Node):
        return int(step.op is not Op.PICK and bool(step.varies & BY_LANE))
    return min(_longest_chain(arm.steps) for arm in (step.if_true, step.if_false))


def _longest_chain(steps: list[Step]) -> int:
    chains: dict[Node, int] = {}
    for step in steps:
        node, needs = _parts(step)
        chains[node] = max((chains.get(each, 0) for each in needs), default=0) + _length(step)
    return max(chains.values(), default=0)
