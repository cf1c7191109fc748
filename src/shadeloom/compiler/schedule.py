"""Putting a graph in order, with each node inside the branch or loop where it belongs."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

from shadeloom.ir import Node, Op, Varies, walk
from shadeloom.ir.node import halves, operands


@dataclass(frozen=True)
class Arm:
    steps: list[Step]
    results: tuple[Node, ...]


@dataclass(frozen=True)
class Branch:
    node: Node
    condition: Node
    if_true: Arm
    if_false: Arm


@dataclass(frozen=True)
class Loop:
    """Each round runs `body.steps`, leaves if `stop` holds, and then carries `body.results` on."""

    node: Node
    count: Node
    stop: Node
    first: tuple[Node, ...]
    body: Arm


Step = Node | Branch | Loop


def schedule(roots: Iterable[Node], known: Iterable[Node] = ()) -> list[Step]:
    """The steps that compute `roots`, given that the `known` nodes are already computed."""
    roots = tuple(roots)
    return _Scheduler(roots).steps(roots, set(known))


def _inside(loop: Node) -> int:
    """The bits of what varies with this loop, or with one nested in it."""
    return -(Varies.loop(loop.attr) & ~Varies.CARRIED)


class _Scheduler:
    def __init__(self, roots: tuple[Node, ...]) -> None:
        # What each node needs whichever way its branches go.
        self._needs: dict[Node, Iterable[Node]] = {}
        for node in walk(roots):
            if node.op is Op.BRANCH:
                if_true, if_false = map(self._certain, halves(node.args[1:]))
                self._needs[node] = (node.args[0], *(if_true & if_false))
            elif node.op is Op.LOOP:
                first, following = halves(node.args[2:])
                body = self._certain((node.args[1], *following))
                steady = (each for each in body if not each.varies & _inside(node))
                self._needs[node] = (node.args[0], *first, *steady)
            else:
                self._needs[node] = operands(node)

    def _certain(self, roots: Iterable[Node], done: Container[Node] = ()) -> set[Node]:
        return set(walk(roots, lambda node: () if node in done else self._needs[node]))

    def steps(self, roots: tuple[Node, ...], known: set[Node]) -> list[Step]:
        done = set(known)
        certain = self._certain(roots, known)
        steps: list[Step] = []
        # Walking through the arms too puts whatever they share with this level above the branch.
        for node in walk(roots, lambda node: () if node in known else operands(node)):
            if node in known or node not in certain:
                continue
            if node.op is Op.BRANCH:
                if_true, if_false = (Arm(self.steps(arm, done), arm) for arm in halves(node.args[1:]))
                steps.append(Branch(node, node.args[0], if_true, if_false))
            elif node.op is Op.LOOP:
                count, stop = node.args[:2]
                first, following = halves(node.args[2:])
                # A fused image's loop may sit in another of the same depth, and shadows its variables.
                outside = {each for each in done if not each.varies & _inside(node)}
                body = Arm(self.steps((stop, *following), outside), following)
                steps.append(Loop(node, count, stop, first, body))
            else:
                steps.append(node)
            done.add(node)
        return steps


Guards = tuple[tuple[Node, bool], ...]


def guarded(steps: list[Step], guards: Guards = ()) -> Iterator[tuple[Node, Guards]]:
    """Each plain step, with the conditions above it and the way that each must go."""
    for step in steps:
        if isinstance(step, Branch):
            yield from guarded(step.if_true.steps, (*guards, (step.condition, True)))
            yield from guarded(step.if_false.steps, (*guards, (step.condition, False)))
        elif isinstance(step, Loop):
            yield from guarded(step.body.steps, guards)
        else:
            yield step, guards
