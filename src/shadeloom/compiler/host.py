"""Compiling uniform nodes to a Python function, which runs once a frame in float64."""

from collections.abc import Callable, Sequence
from typing import Any

from shadeloom.compiler.statements import StatementWriter
from shadeloom.ir import Node, Op, Type, semantics

HostFunction = Callable[[Sequence[float]], Any]


class _PythonWriter(StatementWriter):
    IF, ELSE, END = "if {0}:", "else:", ""
    FOR, BREAK_IF, ASSIGN = "for {0} in range({1}):", "if {0}: break", "{0} = {1}"

    def leaf(self, node: Node) -> str | None:
        return f"({node.attr!r})" if node.op is Op.CONST else None

    def expression(self, node: Node, args: list[str]) -> str:
        if node.op is Op.PARAM:
            return f"numbers[{node.attr}]"
        return semantics.expression(node.op, node.type).format(*args)

    def declaration(self, type: Type, name: str, value: str | None) -> str:
        return "" if value is None else f"{name} = {value}"


def host_function(*groups: Sequence[Node]) -> HostFunction:
    """A function from a frame's numbers to the values of these nodes, one tuple for each group."""
    writer = _PythonWriter()
    writer.compute(node for group in groups for node in group)
    tuples = ("(" + "".join(f"{writer.names[node]}, " for node in group) + ")" for group in groups)
    writer.line(f"return {', '.join(tuples)},")
    names = dict(semantics.NAMES)
    exec("\n".join(["def uniforms(numbers):", *writer.lines]), names)
    return names["uniforms"]  # type: ignore[no-any-return]
