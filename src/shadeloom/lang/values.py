"""What every traced value is, a tuple of scalar nodes, and the arithmetic that makes more of them."""

from __future__ import annotations

import numbers
from collections.abc import Iterable
from typing import Any, ClassVar, NoReturn

import numpy as np

from shadeloom.errors import TraceError
from shadeloom.ir import Node, Op, Type, const, make
from shadeloom.ir.linear import split_uniform

_CLASSES: dict[tuple[Type, int], type[Value]] = {}
_BOOL_AS_NUMBER = "a Bool is not a number; write to_float(condition) or where(condition, a, b)"


class Value:
    """A number, a truth value or a vector of them that is only known for each pixel or frame."""

    __slots__ = ("nodes",)
    __array_ufunc__ = None  # so that a NumPy scalar on the left defers to us
    type: ClassVar[Type]

    def __init_subclass__(cls, shape: tuple[Type, int] | None = None) -> None:
        if shape:
            cls.type = shape[0]
            _CLASSES[shape] = cls

    def __init__(self, *nodes: Node) -> None:
        if not all(isinstance(node, Node) for node in nodes):
            name = type(self).__name__
            maker = name.lower() if "Vec" in name else f"to_{name.lower()}"
            raise TraceError(f"{name} is a type for annotations; make one with {maker}(...)")
        self.nodes = nodes

    def __repr__(self) -> str:
        return f"<traced {type(self).__name__}>"

    def __bool__(self) -> NoReturn:
        raise TraceError(
            "a traced value has no truth value while the effect is compiled; write where(condition, a, b) "
            "or branch(...) for `if`, & | ~ for and, or and not, and import min and max from shadeloom.lang"
        )

    def __float__(self) -> NoReturn:
        raise TraceError(
            "a traced value is not a Python number; use the functions of shadeloom.lang in place of "
            "`math`, to_float() and to_int() to convert, and loop(count, ...) in place of range()"
        )

    __int__ = __index__ = __round__ = __float__


def from_nodes(nodes: Iterable[Node]) -> Any:
    nodes = tuple(nodes)
    value = object.__new__(_CLASSES[nodes[0].type, len(nodes)])
    value.nodes = nodes
    return value


def _scalar(node: Node) -> Value:
    return _CLASSES[node.type, 1](node)


def as_value(thing: object) -> Value:
    """A traced value from itself, a Python number or a tuple of up to four scalars."""
    if isinstance(thing, Value):
        return thing
    if isinstance(thing, np.ndarray | np.generic):
        thing = thing.tolist()
    if isinstance(thing, bool):
        return _scalar(const(thing))
    if isinstance(thing, numbers.Integral) and -(2**31) <= int(thing) < 2**32:
        return _scalar(const(int(thing)))
    if isinstance(thing, numbers.Real):
        return _scalar(const(float(thing)))
    if isinstance(thing, tuple | list) and 2 <= len(thing) <= 4:
        parts = unify(*thing)
        if len(parts[0]) == 1:
            return from_nodes(part[0] for part in parts)  # type: ignore[no-any-return]
    raise TraceError(f"expected a number or a vector, not {describe(thing)}")


def describe(thing: object) -> str:
    name = type(thing).__name__
    if name == "Image":
        return "an Image (read it with image.here or image(uv))"
    return "None (is a `return` missing?)" if thing is None else f"a{'n' * (name[0] in 'AEIOUaeiou')} {name}"


def convert(node: Node, to: Type) -> Node:
    if node.type is to:
        return node
    if to is Type.BOOL:
        return make(Op.NOT, make(Op.EQ, node, convert(const(0), node.type)))
    if node.type is Type.BOOL:
        return make(Op.SELECT, node, convert(const(1), to), convert(const(0), to))
    return make(Op.TO_FLOAT if to is Type.FLOAT else Op.TO_INT, node)


def unify(*things: object, real: bool = False) -> list[tuple[Node, ...]]:
    """The nodes of each, in one type and one length: integers become floats, and scalars repeat."""
    values = [as_value(thing) for thing in things]
    length = max(len(value.nodes) for value in values)
    types = {value.type for value in values} | ({Type.FLOAT} if real else set())
    if Type.BOOL in types and len(types) > 1:
        raise TraceError(_BOOL_AS_NUMBER)
    if any(len(value.nodes) not in (1, length) for value in values):
        raise TraceError(
            f"cannot combine {' with '.join(map(describe, values))}; "
            "take some components, as in color.rgb, or add some, as in vec4(rgb, 1)"
        )
    common = min(types)
    return [tuple(convert(node, common) for node in v.nodes) * (length // len(v.nodes)) for v in values]


_REAL = {Op.DIV, Op.FLOOR, Op.SQRT, Op.SIN, Op.COS, Op.ATAN, Op.EXP2, Op.LOG2, Op.TO_LINEAR, Op.TO_SRGB}
_BITWISE = {Op.AND, Op.OR, Op.XOR, Op.SHL, Op.SHR}


def componentwise(op: Op, *things: object) -> Any:
    columns = unify(*things, real=op in _REAL)
    kind = columns[0][0].type
    if kind is Type.FLOAT and op in _BITWISE:
        raise TraceError("& | ^ << >> take integers or conditions; put each comparison in brackets")
    if kind is Type.BOOL and op not in (Op.AND, Op.OR, Op.XOR, Op.NOT, Op.EQ):
        raise TraceError(_BOOL_AS_NUMBER)
    return from_nodes(make(op, *args) for args in zip(*columns, strict=True))


def select(condition: object, if_true: object, if_false: object) -> Any:
    test = as_value(condition)
    if test.type is not Type.BOOL:
        raise TraceError(f"the condition is {describe(test)}; compare it with something, as in x > 0")
    yes, no = unify(if_true, if_false)
    length = max(len(yes), len(test.nodes))
    if {len(yes), len(test.nodes)} - {1, length}:
        raise TraceError(f"{describe(test)} cannot choose between vectors of {len(yes)} components")
    columns = (nodes * (length // len(nodes)) for nodes in (test.nodes, yes, no))
    return from_nodes(make(Op.SELECT, *args) for args in zip(*columns, strict=True))


def fold(op: Op, nodes: Iterable[Node]) -> Node:
    total, *others = nodes
    for node in others:
        total = make(op, total, node)
    return total


def within_period(angle: object, period: object) -> Any:
    """`angle` less some whole periods, taken off on the host: 32 bits cannot hold `time.time()`."""

    def reduced(node: Node, length: Node) -> Node:
        if node.uniform or not length.uniform:
            return node
        steady, rest = split_uniform(node)
        if steady.op is Op.CONST:
            return node
        return make(Op.ADD, rest, modulo(_scalar(steady), _scalar(length)).nodes[0])

    return from_nodes(map(reduced, *unify(angle, period, real=True)))


def floor_divide(dividend: object, divisor: object) -> Any:
    a, b = map(from_nodes, unify(dividend, divisor))
    if a.type is not Type.INT:
        return componentwise(Op.FLOOR, a / b)
    if all(node.op is Op.CONST and node.attr > 0 and node.attr.bit_count() == 1 for node in b.nodes):
        return a >> from_nodes(const(node.attr.bit_length() - 1) for node in b.nodes)
    # The graph divides without signs, and never by zero; by zero, the result is zero.
    a, size = select(b < 0, -a, a), select(componentwise(Op.EQ, b, 0), 1, abs(b))
    sign = a >> 31
    quotient = from_nodes(make(Op.DIV, *pair) for pair in zip((a ^ sign).nodes, size.nodes, strict=True))
    return select(componentwise(Op.EQ, b, 0), 0, quotient ^ sign)


def modulo(dividend: object, divisor: object) -> Any:
    a, b = map(from_nodes, unify(dividend, divisor))
    if a.type is Type.FLOAT:
        a = within_period(a, b)
    return a - b * floor_divide(a, b)


def power(base: object, exponent: object) -> Any:
    x = as_value(base)
    if isinstance(exponent, numbers.Real) and exponent in range(-16, 17):
        result: Any = x * 0 + 1  # type: ignore[operator]
        for bit in f"{abs(int(float(exponent))):b}":
            result = result * result * x if bit == "1" else result * result
        return 1 / result if exponent < 0 else result * (1 if isinstance(exponent, numbers.Integral) else 1.0)
    y: Any = as_value(exponent)
    if isinstance(exponent, numbers.Real) and not float(exponent).is_integer():
        return componentwise(Op.EXP2, componentwise(Op.LOG2, componentwise(Op.MAX, x, 0)) * y)
    # A negative base has whole powers. Any other power of it is zero, on both back ends.
    size = componentwise(Op.EXP2, componentwise(Op.LOG2, componentwise(Op.ABS, x)) * y)
    parity = modulo(y, 2)
    sign = select(componentwise(Op.EQ, parity, 0), 1.0, select(componentwise(Op.EQ, parity, 1), -1.0, 0.0))
    return select(componentwise(Op.EQ, y, 0), 1.0, select(componentwise(Op.LT, x, 0), size * sign, size))
