"""Finding the scalar nodes that do the same thing side by side, and so can be written as one vector."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

from shadeloom.compiler.schedule import Branch, Loop, Step
from shadeloom.ir import Node, Op, Type, walk

Lanes = tuple[Node, ...]

_ON_NUMBERS = {
    *(Op.ADD, Op.SUB, Op.MUL, Op.NEG, Op.ABS, Op.MIN, Op.MAX, Op.LT, Op.LE, Op.TO_FLOAT, Op.TO_INT),
    *(Op.FLOOR, Op.SQRT, Op.SIN, Op.COS, Op.EXP2, Op.LOG2, Op.TO_LINEAR, Op.TO_SRGB),
    *(Op.AND, Op.OR, Op.XOR, Op.SHL, Op.SHR),
}


def _has_vector_form(node: Node) -> bool:
    if node.op in (Op.DIV, Op.SELECT):
        return node.type is Type.FLOAT
    return node.op in _ON_NUMBERS and node.args[0].type is not Type.BOOL


def _blocks(steps: list[Step]) -> Iterator[tuple[Node, int]]:
    for step in steps:
        if isinstance(step, Branch):
            yield from _blocks(step.if_true.steps)
            yield from _blocks(step.if_false.steps)
        elif isinstance(step, Loop):
            yield from _blocks(step.body.steps)
        else:
            yield step, id(steps)


class Vectors:
    """A vector's lanes are equally far from the leaves, so no two vectors can depend on each other."""

    def __init__(self, outputs: Lanes, steps: list[Step]) -> None:
        self._of: dict[Node, Lanes] = {}
        blocks = list(_blocks(steps))
        places = Counter(node for node, _ in blocks)
        block = {node: place for node, place in blocks if places[node] == 1 and _has_vector_form(node)}
        depth: dict[Node, int] = {}
        form: dict[Node, int] = {}
        forms: dict[Hashable, int] = {}
        alike: dict[int, list[Node]] = defaultdict(list)
        for node in walk(outputs):
            args = node.args if node.type is not Type.IMAGE else ()
            depth[node] = 1 + max((depth[arg] for arg in args), default=0)
            key = (node.op, node.type, block.get(node), *(form[arg] for arg in args)) if args else node.type
            form[node] = forms.setdefault(node if node.type is Type.TUPLE else key, len(forms))
            alike[form[node]].append(node)
        self._kind = {
            node: (node.op, node.args[0].type, node.type, block[node], depth[node]) for node in block
        }
        self._join(outputs)
        self._join(outputs[:3])
        for nodes in reversed(alike.values()):
            self._join(tuple(node for node in nodes if node not in self._of and not node.uniform))

    def _join(self, first: Lanes) -> None:
        pending = [first]
        while pending:
            lanes = pending.pop()
            free = all(node in self._kind and node not in self._of for node in lanes)
            if free and 2 <= len(set(lanes)) == len(lanes) <= 4 and len({self._kind[n] for n in lanes}) == 1:
                self._of |= dict.fromkeys(lanes, lanes)
                pending += operands_of(lanes)

    def of(self, node: Node) -> Lanes:
        """The vector that a node is part of, or the node alone."""
        return self._of.get(node, (node,))

    def runs(self, nodes: Sequence[Node]) -> Iterator[Lanes]:
        """The nodes in order, as whole vectors where they form them."""
        start = 0
        while start < len(nodes):
            whole = self.of(nodes[start])
            run = whole if tuple(nodes[start : start + len(whole)]) == whole else (nodes[start],)
            yield run
            start += len(run)


def operands_of(lanes: Lanes) -> list[Lanes]:
    """For each argument, its node in every lane, or its one node if all lanes share it."""
    if lanes[0].type is Type.IMAGE:
        return []
    columns = zip(*(node.args for node in lanes), strict=True)
    return [column if len(set(column)) > 1 else column[:1] for column in columns]
