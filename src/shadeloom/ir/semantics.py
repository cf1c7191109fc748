"""What each operation means, as Python on float64. It folds constants and computes uniforms."""

import math
import struct
from collections.abc import Callable
from functools import cache
from typing import Any

from shadeloom.ir.node import Op, Type, wrap

_EXPRESSIONS = {
    Op.ADD: "{0} + {1}",
    Op.SUB: "{0} - {1}",
    Op.MUL: "{0} * {1}",
    Op.DIV: "{0} / {1} if {1} else {0} * copysign(inf, {1})",
    Op.NEG: "-{0}",
    Op.ABS: "abs({0})",
    Op.MIN: "{0} if {0} < {1} else {1}",
    Op.MAX: "{0} if {0} > {1} else {1}",
    Op.FLOOR: "{0} // 1.0 if -inf < {0} < inf else {0}",
    Op.SQRT: "sqrt({0}) if {0} >= 0 else nan",
    Op.SIN: "sin({0}) if -inf < {0} < inf else nan",
    Op.COS: "cos({0}) if -inf < {0} < inf else nan",
    Op.ATAN: "atan2({0}, {1})",
    Op.EXP2: "inf if {0} >= 1024 else 2.0 ** {0}",
    Op.LOG2: "log2({0}) if {0} > 0 else -inf if {0} == 0 else nan",
    Op.TO_LINEAR: "to_linear({0})",
    Op.TO_SRGB: "to_srgb({0})",
    Op.AND: "{0} & {1}",
    Op.OR: "{0} | {1}",
    Op.XOR: "{0} ^ {1}",
    Op.SHR: "{0} >> {1}",
    Op.NOT: "not {0}",
    Op.LT: "{0} < {1}",
    Op.LE: "{0} <= {1}",
    Op.EQ: "{0} == {1}",
    Op.SELECT: "{1} if {0} else {2}",
    Op.TO_FLOAT: "float({0})",
    Op.TO_BITS: "unpack('i', pack('f', {0}))[0]",
    Op.FROM_BITS: "unpack('f', pack('i', {0}))[0]",
}

_INTEGER_EXPRESSIONS = {
    **{op: f"wrap({_EXPRESSIONS[op]})" for op in (Op.ADD, Op.SUB, Op.MUL, Op.NEG, Op.ABS)},
    Op.DIV: "wrap(({0} & 0xFFFFFFFF) // ({1} & 0xFFFFFFFF))",
    Op.SHL: "wrap({0} << {1})",
    Op.TO_INT: "int(min(max({0}, -2147483648), 2147483647)) if {0} == {0} else 0",
}


def _to_linear(value: float) -> float:
    size = min(abs(value), 1e100)  # a power that overflows would raise
    return math.copysign(size / 12.92 if size <= 0.04045 else ((size + 0.055) / 1.055) ** 2.4, value)


def _to_srgb(value: float) -> float:
    size = abs(value)
    return math.copysign(size * 12.92 if size <= 0.0031308 else 1.055 * size ** (1 / 2.4) - 0.055, value)


NAMES: dict[str, Any] = {
    **{
        name: getattr(math, name)
        for name in ("atan2", "copysign", "cos", "inf", "log2", "nan", "sin", "sqrt")
    },
    "pack": struct.pack,
    "unpack": struct.unpack,
    "to_linear": _to_linear,
    "to_srgb": _to_srgb,
    "wrap": wrap,
}


def expression(op: Op, result: Type) -> str:
    """A Python expression over `NAMES`, with `{0}`, `{1}`... for the arguments. It never raises."""
    if result is Type.INT and op in _INTEGER_EXPRESSIONS:
        return _INTEGER_EXPRESSIONS[op]
    return _EXPRESSIONS[op]


def is_arithmetic(op: Op) -> bool:
    return op in _EXPRESSIONS or op in _INTEGER_EXPRESSIONS


@cache
def function(op: Op, result: Type) -> Callable[..., float]:
    return eval(f"lambda a, b=0, c=0: {expression(op, result).format('a', 'b', 'c')}", dict(NAMES))  # type: ignore[no-any-return]
