"""The body of one GLSL function."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import groupby

from shadeloom.backends.gl.glsl import GlslWriter, literal
from shadeloom.backends.gl.readable.expressions import CURVES, Expression, atom, call, operation, type_name
from shadeloom.backends.gl.readable.vectors import Lanes, Vectors, operands_of
from shadeloom.compiler.plan import READS
from shadeloom.compiler.schedule import Step, schedule
from shadeloom.ir import Node, Op, Type, semantics, walk

_LONGEST_INLINE = 64

# From a read and its coordinates to the vec4 of each texel, and the letters of their four channels.
Read = Callable[[Node, list[str]], tuple[list[str], str]]


class ReadableWriter(GlslWriter):
    """`inputs` has the text for each PARAM, and `widths` says which names are vectors."""

    def __init__(
        self, outputs: Lanes, inputs: Callable[[int], str], widths: dict[str, int], read: Read
    ) -> None:
        super().__init__([])
        self._inputs, self._widths, self._read = inputs, {"pixel": 2, **widths}, read
        self.curves: set[tuple[Op, int]] = set()  # the sRGB functions that it calls, and on what widths
        steps = schedule(outputs)
        self._vectors = Vectors(outputs, steps)
        self._inlined: dict[Lanes, Expression] = {}
        units = list(walk(map(self._leader, outputs), self._needs))
        self._order = {node: place for place, leader in enumerate(units) for node in self._vectors.of(leader)}
        self._uses = Counter[Lanes]()
        self._count(outputs, 1)
        for leader in units:
            for operand in operands_of(self._vectors.of(leader)):
                is_repeated = leader.op is Op.ATAN or (leader.op is Op.FETCH and leader.attr > 1)
                self._count(operand, 1 + is_repeated)
        self._steps(steps)
        self.line(f"return {self._value(outputs).text};")

    def _leader(self, node: Node) -> Node:
        return self._vectors.of(node)[0]

    def _needs(self, leader: Node) -> list[Node]:
        return [self._leader(node) for operand in operands_of(self._vectors.of(leader)) for node in operand]

    def _count(self, nodes: Lanes, uses: int) -> None:
        for run in self._vectors.runs(nodes):
            whole = self._vectors.of(run[0])
            self._uses[whole] += uses if run == whole else 2

    def _steps(self, steps: list[Step]) -> None:
        super()._steps(
            sorted(steps, key=lambda step: self._order[step if isinstance(step, Node) else step.node])
        )

    def leaf(self, node: Node) -> str | None:
        return (
            self._inputs(node.attr)
            if node.op is Op.PARAM
            else ""
            if node.type is Type.IMAGE
            else super().leaf(node)
        )

    def define(self, node: Node) -> None:
        lanes = self._vectors.of(node)
        if node.op in READS:
            texels, letters = self._read(node, [self._value((arg,)).text for arg in node.args[1:]])
            names = [
                each if each.isidentifier() else self._named(atom(each, Type.FLOAT, 4), "texel")
                for each in texels
            ]
            self.name_results(node, [f"{name}.{letter}" for name in names for letter in letters])
        elif not semantics.is_arithmetic(node.op):
            super().define(node)
        elif node is lanes[0]:
            self._define_lanes(lanes)

    def _define_lanes(self, lanes: Lanes) -> None:
        rule = CURVES.get(lanes[0].op) or self.expression(lanes[0], ["{0}", "{1}", "{2}"])
        value = operation(lanes[0], rule, len(lanes), [self._value(each) for each in operands_of(lanes)])
        if lanes[0].op in CURVES:
            self.curves.add((lanes[0].op, len(lanes)))
        self._inlined.pop(lanes, None)  # an earlier branch may have had its own copy
        if self._uses[lanes] == 1 and len(value.text) <= _LONGEST_INLINE:
            self._inlined[lanes], self.names[lanes[0]] = value, value.text
            return
        name = self._named(value, "v")
        letters = "rgba" if value.type is Type.FLOAT and len(lanes) > 2 else "xyzw"
        self.names |= {
            node: f"{name}.{c}" if lanes[1:] else name for node, c in zip(lanes, letters, strict=False)
        }

    def _named(self, value: Expression, prefix: str) -> str:
        name = f"{prefix}{next(self._serial)}"
        self._widths[name] = value.width
        self.line(f"{type_name(value.type, value.width)} {name} = {value.text};")
        return name

    def _value(self, nodes: Lanes) -> Expression:
        """A scalar, or a vector from as few pieces as it can be."""
        type, pieces = nodes[0].type, []
        found = [self._inlined.get(run) or atom(self.names[run[0]], type) for run in self._split(nodes)]
        for base, group in groupby(found, self._vector_read):
            if base:
                letters = "".join(each.text[-1] for each in group)
                is_whole = letters in ("xyzw"[: self._widths[base]], "rgba"[: self._widths[base]])
                pieces.append(atom(base if is_whole else f"{base}.{letters}", type, len(letters)))
            else:
                pieces += group
        return pieces[0] if len(pieces) == 1 else call(type_name(type, len(nodes)), type, len(nodes), *pieces)

    def _split(self, nodes: Lanes) -> list[Lanes]:
        runs = self._vectors.runs(nodes)
        return [
            each for run in runs for each in ([run] if run in self._inlined else [(node,) for node in run])
        ]

    def _vector_read(self, value: Expression) -> str | None:
        found = re.fullmatch(r"(\w+|textureSize\(\w+, 0\))\.[xyzwrgba]", value.text)
        return found[1] if found and found[1] in self._widths else None


def constant(values: list[float]) -> tuple[str, str]:
    """The type and the text of a number, or of a vector of them."""
    name = type_name(Type.INT if isinstance(values[0], int) else Type.FLOAT, len(values))
    texts = [atom(literal(value), Type.FLOAT).text for value in values]
    return name, f"{name}({', '.join(texts)})" if values[1:] else texts[0]
