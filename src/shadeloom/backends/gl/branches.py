"""Taking branches out of shaders. Even one that all pixels agree on makes Mesa a quarter slower."""

from shadeloom.compiler.plan import Kernel
from shadeloom.ir import Node, Op, const, remake, rewrite, walk
from shadeloom.ir.node import Fork


def without_shortcuts(result: Node) -> Node:
    def general(node: Node) -> Node | None:
        is_shortcut = node.op is Op.BRANCH and node.attr is Fork.SHORTCUT
        return remake(node, (const(False), *node.args[1:])) if is_shortcut else None

    return rewrite([result], general, lambda node: node.args)[result]


def settled_uniforms(kernel: Kernel) -> tuple[int, ...]:
    """Those that are the conditions of settled branches."""
    nodes = walk(filter(None, kernel.outputs))
    return tuple(
        {node.args[0].attr: None for node in nodes if node.op is Op.BRANCH and node.attr is Fork.SETTLED}
    )


def specialized(kernel: Kernel, values: dict[int, bool]) -> Kernel:
    def known(node: Node) -> Node | None:
        return const(values[node.attr]) if node.op is Op.PARAM and node.attr in values else None

    renewed = rewrite(filter(None, kernel.outputs), known)
    return kernel._replace(outputs=tuple(output and renewed[output] for output in kernel.outputs))
