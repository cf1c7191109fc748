"""Expressions with no more brackets than they need, and GLSL's own functions where one fits."""

from __future__ import annotations

import re
from typing import NamedTuple

from shadeloom.ir import Node, Op, Type

_ATOM, _UNARY, _LOOSEST = 9, 8, 0
_STRENGTH = {"*": 7, "/": 7, "+": 6, "-": 6, "<": 4, "<=": 4, "==": 4, "!=": 4, "&&": 2, "||": 1}
_BITWISE = 3  # these always get brackets, since few readers know their order
_ON_VECTORS = {Op.LT: "lessThan", Op.LE: "lessThanEqual"}
CURVES = {Op.TO_LINEAR: "to_linear", Op.TO_SRGB: "to_srgb"}


def type_name(type: Type, width: int) -> str:
    scalar, prefix = {Type.FLOAT: ("float", ""), Type.INT: ("int", "i"), Type.BOOL: ("bool", "b")}[type]
    return scalar if width == 1 else f"{prefix}vec{width}"


class Expression(NamedTuple):
    text: str
    type: Type
    width: int = 1
    strength: int = _ATOM
    op: Op | None = None
    parts: tuple[Expression, ...] = ()

    def within(self, strength: int) -> str:
        return self.text if self.strength >= strength and self.strength != _BITWISE else f"({self.text})"

    def widened(self, width: int) -> Expression:
        return self if self.width == width else call(type_name(self.type, width), self.type, width, self)


def atom(text: str, type: Type, width: int = 1) -> Expression:
    if negative := re.fullmatch(r"\(-([\w.+-]+)\)", text):
        return Expression(f"-{negative[1]}", type, width, _UNARY, Op.NEG, (atom(negative[1], type),))
    return Expression(text, type, width)


def call(name: str, type: Type, width: int, *parts: Expression, op: Op | None = None) -> Expression:
    return Expression(f"{name}({', '.join(part.text for part in parts)})", type, width, _ATOM, op, parts)


def operation(node: Node, rule: str, width: int, parts: list[Expression]) -> Expression:
    """What `node` does, on `width` lanes. `rule` is its scalar form. A part is that wide, or scalar."""
    op, type = node.op, node.type
    wide = [part.widened(width) for part in parts]
    if known := _idiom(op, type, width, parts):
        return known
    if op is Op.SELECT and parts[0].width > 1:
        return call("mix", type, width, *reversed(wide))
    if op is Op.SELECT:
        texts = [each.within(1) for each in (parts[0], *wide[1:])]
        return Expression(rule.format(*texts), type, width, _LOOSEST)
    if op in (Op.TO_FLOAT, Op.TO_INT):
        return call(type_name(type, width), type, width, *parts)
    if op in CURVES or (width > 1 and op in _ON_VECTORS):
        return call(_ON_VECTORS.get(op, rule), type, width, *wide)
    if infix := re.fullmatch(r"\{0\} (\S+) \{1\}", rule):
        return _infix(infix[1], op, type, width, wide[0] if op in (Op.SHL, Op.SHR) else parts[0], parts[1])
    if op in (Op.NEG, Op.NOT):
        return Expression(rule.format(parts[0].within(_ATOM)), type, width, _UNARY, op, tuple(parts))
    if function := re.fullmatch(r"(\w+)\(\{0\}(, \{1\})?\)", rule):
        return call(function[1], type, width, wide[0], *parts[1:], op=op)
    return Expression(rule.format(*(part.within(_ATOM) for part in parts)), type, width, _LOOSEST)


def _infix(symbol: str, op: Op, type: Type, width: int, left: Expression, right: Expression) -> Expression:
    strength = _STRENGTH.get(symbol, _BITWISE)
    needs = (_UNARY, _UNARY) if strength == _BITWISE else (strength + (strength == 4), strength + 1)
    text = f"{left.within(needs[0])} {symbol} {right.within(needs[1])}"
    return Expression(text, type, width, strength, op, (left, right))


def _idiom(op: Op, type: Type, width: int, parts: list[Expression]) -> Expression | None:
    first, last = parts[0], parts[-1]
    if op is Op.MIN and first.op is Op.MAX:
        value, low = first.parts
        if _number(low) <= _number(last):  # clamp() is undefined for bounds that cross
            return call("clamp", type, width, value.widened(width), low, last)
    if op is Op.SUB and last.op is Op.FLOOR and last.parts[0].text == first.text:
        return call("fract", type, width, first)
    if op is Op.ADD and last.op is Op.NEG:
        return _infix("-", Op.SUB, type, width, first, last.parts[0])
    if op is Op.ADD and type is Type.FLOAT:
        for start, step in ((first, last), (last, first)):
            for gap, share in (step.parts, step.parts[::-1]) if step.op is Op.MUL else ():
                if gap.op is Op.SUB and gap.parts[1].text == start.text:
                    return call("mix", type, width, start.widened(width), gap.parts[0].widened(width), share)
    return None


def _number(expression: Expression) -> float:
    try:
        return float(expression.text)
    except ValueError:
        return float("nan")
