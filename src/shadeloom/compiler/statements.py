"""Writing a schedule out as statements, for any language with variables, `if` and `for`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count

from shadeloom.compiler.schedule import Arm, Branch, Loop, Step, schedule
from shadeloom.ir import Node, Op, Type


class StatementWriter(ABC):
    """Subclasses give the syntax, as format strings, and the expression for each node."""

    IF: str
    ELSE: str
    FOR: str  # {0} is the index and {1} the count
    BREAK_IF: str
    END: str
    ASSIGN: str

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.names: dict[Node, str] = {}
        self._results: dict[Node, list[str]] = {}
        self._loops: dict[int, tuple[str, list[str]]] = {}
        self._serial = count()
        self._depth = 1

    @abstractmethod
    def leaf(self, node: Node) -> str | None:
        """The text for a node that needs no variable, or None."""

    @abstractmethod
    def expression(self, node: Node, args: list[str]) -> str: ...

    @abstractmethod
    def declaration(self, type: Type, name: str, value: str | None) -> str: ...

    def compute(self, roots: Iterable[Node]) -> list[str]:
        """Write the statements for `roots`, and return their names."""
        roots = tuple(roots)
        self._steps(schedule(roots))
        return [self.names[root] for root in roots]

    def line(self, text: str) -> None:
        if text:
            self.lines.append("    " * self._depth + text)

    def variable(self, type: Type, value: str | None = None) -> str:
        name = f"v{next(self._serial)}"
        self.line(self.declaration(type, name, value))
        return name

    def define(self, node: Node) -> None:
        if node.op is Op.PICK and node.args[0] in self._results:
            self.names[node] = self._results[node.args[0]][node.attr]
        elif node.op is Op.INDEX:
            self.names[node] = self._loops[node.attr][0]
        elif node.op is Op.CARRIED:
            self.names[node] = self._loops[node.attr[0]][1][node.attr[1]]
        elif (text := self.leaf(node)) is not None:
            self.names[node] = text
        else:
            args = [self.names[arg] for arg in node.args]
            self.names[node] = self.variable(node.type, self.expression(node, args))

    def name_results(self, node: Node, names: list[str]) -> None:
        self._results[node] = names

    def _steps(self, steps: list[Step]) -> None:
        for step in steps:
            if isinstance(step, Branch):
                self._branch(step)
            elif isinstance(step, Loop):
                self._loop(step)
            else:
                self.define(step)

    @contextmanager
    def _block(self, opening: str) -> Iterator[None]:
        self.line(opening)
        outer = dict(self.names), dict(self._results), dict(self._loops)
        self._depth += 1
        yield
        self._depth -= 1
        self.names, self._results, self._loops = outer

    def _assign(self, targets: list[str], values: Iterable[str]) -> None:
        for target, value in zip(targets, values, strict=True):
            self.line(self.ASSIGN.format(target, value))

    def _arm(self, opening: str, arm: Arm, targets: list[str]) -> None:
        with self._block(opening):
            self._steps(arm.steps)
            self._assign(targets, (self.names[result] for result in arm.results))

    def _branch(self, branch: Branch) -> None:
        targets = [self.variable(result.type) for result in branch.if_true.results]
        self._arm(self.IF.format(self.names[branch.condition]), branch.if_true, targets)
        self._arm(self.ELSE, branch.if_false, targets)
        self.line(self.END)
        self.name_results(branch.node, targets)

    def _loop(self, loop: Loop) -> None:
        carried = [self.variable(first.type, self.names[first]) for first in loop.first]
        index = f"i{next(self._serial)}"
        with self._block(self.FOR.format(index, self.names[loop.count])):
            self._loops[loop.node.attr] = index, carried
            self._steps(loop.body.steps)
            if loop.stop.op is not Op.CONST or loop.stop.attr:
                self.line(self.BREAK_IF.format(self.names[loop.stop]))
            # Through copies, since one carried value may be the next value of another.
            copies = [self.variable(result.type, self.names[result]) for result in loop.body.results]
            self._assign(carried, copies)
        self.line(self.END)
        self.name_results(loop.node, carried)
