"""A graph as GLSL 330 core statements."""

import math
from collections.abc import Sequence

import numpy as np

from shadeloom.compiler.statements import StatementWriter
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Node, Op, Type

TABLE_BITS = 12  # a table is folded into rows of 4,096 entries

_TYPES = {Type.FLOAT: "float", Type.INT: "int", Type.BOOL: "bool", Type.TUPLE: "vec4"}
_RULES = {
    Op.ADD: "{0} + {1}",
    Op.SUB: "{0} - {1}",
    Op.MUL: "{0} * {1}",
    Op.DIV: "{0} / {1}",
    Op.NEG: "-{0}",
    Op.ABS: "abs({0})",
    Op.MIN: "min({0}, {1})",
    Op.MAX: "max({0}, {1})",
    Op.FLOOR: "floor({0})",
    Op.SQRT: "sqrt({0})",
    Op.SIN: "sin({0})",
    Op.COS: "cos({0})",
    Op.EXP2: "exp2({0})",
    Op.LOG2: "log2({0})",
    Op.AND: "{0} & {1}",
    Op.OR: "{0} | {1}",
    Op.XOR: "{0} ^ {1}",
    Op.SHL: "{0} << {1}",
    Op.SHR: "{0} >> {1}",
    Op.NOT: "!{0}",
    Op.LT: "{0} < {1}",
    Op.LE: "{0} <= {1}",
    Op.EQ: "{0} == {1}",
    Op.SELECT: "{0} ? {1} : {2}",
    Op.TO_FLOAT: "float({0})",
    Op.TO_INT: "int({0})",
    Op.TO_BITS: "floatBitsToInt({0})",
    Op.FROM_BITS: "intBitsToFloat({0})",
    # GLSL leaves the angle of the zero vector undefined.
    Op.ATAN: "{0} == 0.0 && {1} == 0.0 ? 0.0 : atan({0}, {1})",
}
_TYPED_RULES = {
    (Op.DIV, Type.INT): "int(uint({0}) / uint({1}))",
    (Op.AND, Type.BOOL): "{0} && {1}",
    (Op.OR, Type.BOOL): "{0} || {1}",
    (Op.XOR, Type.BOOL): "{0} != {1}",
}


def literal(value: float) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        text = "-2147483647 - 1" if value == -(2**31) else str(value)
    else:
        with np.errstate(over="ignore"):
            single = np.float32(value)
        text = str(single) if math.isfinite(single) else f"uintBitsToFloat({single.view(np.uint32)}u)"
    return f"({text})" if text.startswith("-") else text


class GlslWriter(StatementWriter):
    """The body of a shader. Its uniforms are packed, in order of first use, into two arrays.

    The kernel's images are `image0`, `image1`..., and `last[i]` is the index of image i's last texel.
    """

    IF, ELSE, END = "if ({0}) {{", "} else {", "}"
    FOR, BREAK_IF, ASSIGN = "for (int {0} = 0; {0} < {1}; {0}++) {{", "if ({0}) break;", "{0} = {1};"

    def __init__(self, formats: Sequence[PixelFormat]) -> None:
        super().__init__()
        self.formats = formats
        self.floats: dict[int, int] = {}  # the place in its array of each of the kernel's uniforms
        self.ints: dict[int, int] = {}

    def arrays(self) -> list[tuple[str, str, int]]:
        """The type, name and length of each array of uniforms that the body needs."""
        lengths = -(-len(self.floats) // 4), -(-len(self.ints) // 4), len(self.formats)
        every = zip(("vec4", "ivec4", "ivec2"), ("floats", "ints", "last"), lengths, strict=True)
        return [array for array in every if array[2]]

    def uniform_declarations(self) -> list[str]:
        return [
            *(f"uniform {type} {name}[{length}];" for type, name, length in self.arrays()),
            *self.samplers(),
        ]

    def samplers(self) -> list[str]:
        return [f"uniform sampler2D image{index};" for index in range(len(self.formats))]

    def declaration(self, type: Type, name: str, value: str | None) -> str:
        return f"{_TYPES[type]} {name}{'' if value is None else f' = {value}'};"

    def leaf(self, node: Node) -> str | None:
        if node.op is Op.CONST:
            return literal(node.attr)
        if node.op is Op.PARAM:
            name, places = ("floats", self.floats) if node.type is Type.FLOAT else ("ints", self.ints)
            place = places.setdefault(node.attr, len(places))
            text = f"{name}[{place // 4}].{'xyzw'[place % 4]}"
            return f"bool({text})" if node.type is Type.BOOL else text
        return {Op.X: "pixel.x", Op.Y: "pixel.y", Op.RECORD: "record", Op.INPUT: ""}.get(node.op)

    def expression(self, node: Node, args: list[str]) -> str:
        return (_TYPED_RULES.get((node.op, node.type)) or _RULES[node.op]).format(*args)

    def define(self, node: Node) -> None:
        if node.op not in (Op.HERE, Op.FETCH, Op.LOOKUP):
            return super().define(node)
        index, args = node.args[0].attr, [self.names[arg] for arg in node.args[1:]]
        last, format = f"last[{index}]", self.formats[index]
        if node.op is Op.LOOKUP:
            entry = self.variable(Type.INT, f"clamp({args[0]}, 0, {last}.x)")
            places = [(f"{entry} & {2**TABLE_BITS - 1}", f"{entry} >> {TABLE_BITS}")]
        elif node.op is Op.HERE:
            places = [("pixel.x", "pixel.y")]
        else:
            columns = [f"{args[0]} + {i}" if i else args[0] for i in range(node.attr)]
            places = [(f"clamp({x}, 0, {last}.x)", f"clamp({args[1]}, 0, {last}.y)") for x in columns]
        results = []
        for x, y in places:
            row = f"{last}.y - {y}" if format.on_gpu else y  # the host's images have their bottom row first
            texel = self.variable(Type.TUPLE, f"texelFetch(image{index}, ivec2({x}, {row}), 0)")
            results += [f"{texel}.{'rgba'[offset]}" for offset in (component_order(format) * 4)[:4]]
        return self.name_results(node, results)


def component_order(format: PixelFormat) -> tuple[int, ...]:
    """Which component of a texture holds each channel. Packed pixels are uploaded as they lie."""
    return format.offsets or tuple(range(format.channels))
