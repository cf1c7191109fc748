"""The instructions for each arithmetic operation, on scalars and vectors alike."""

from collections.abc import Callable

from shadeloom.backends.cpu.builder import Builder, Value
from shadeloom.ir import Op

Rule = Callable[..., Value]


def _binary(opcode: str) -> Rule:
    return lambda b, x, y: b.binary(opcode, x, y)


def _intrinsic(name: str) -> Rule:
    return lambda b, *args: b.intrinsic(name, *args)


def _cast(opcode: str, element: str) -> Rule:
    return lambda b, x: b.cast(opcode, x, element)


def _to_int(b: Builder, x: Value) -> Value:
    return b.pure("i32", x.lanes, f"freeze {b.cast('fptosi', x, 'i32')}")  # out of range, it would be poison


# `contract` is the only float flag: with more, LLVM treats NaN and infinity as impossible.
FLOAT_RULES: dict[Op, Rule] = {
    Op.ADD: _binary("fadd contract"),
    Op.SUB: _binary("fsub contract"),
    Op.MUL: _binary("fmul contract"),
    Op.DIV: _binary("fdiv"),
    Op.NEG: lambda b, x: b.pure("float", x.lanes, f"fneg {x}"),
    Op.ABS: _intrinsic("fabs"),
    Op.MIN: lambda b, x, y: b.select(b.binary("fcmp olt", x, y), x, y),
    Op.MAX: lambda b, x, y: b.select(b.binary("fcmp ogt", x, y), x, y),
    Op.FLOOR: _intrinsic("floor"),
    Op.SQRT: _intrinsic("sqrt"),
    Op.LT: _binary("fcmp olt"),
    Op.LE: _binary("fcmp ole"),
    Op.EQ: _binary("fcmp oeq"),
    Op.TO_INT: _to_int,
    Op.TO_BITS: _cast("bitcast", "i32"),
}
INTEGER_RULES: dict[Op, Rule] = {
    Op.ADD: _binary("add"),
    Op.SUB: _binary("sub"),
    Op.MUL: _binary("mul"),
    Op.DIV: _binary("udiv"),
    Op.NEG: lambda b, x: b.binary("sub", 0, x),
    Op.ABS: lambda b, x: b.intrinsic("smax", x, b.binary("sub", 0, x)),
    Op.MIN: _intrinsic("smin"),
    Op.MAX: _intrinsic("smax"),
    Op.AND: _binary("and"),
    Op.OR: _binary("or"),
    Op.XOR: _binary("xor"),
    Op.SHL: _binary("shl"),
    Op.SHR: _binary("ashr"),
    Op.NOT: lambda b, x: b.binary("xor", x, 1),
    Op.LT: _binary("icmp slt"),
    Op.LE: _binary("icmp sle"),
    Op.EQ: _binary("icmp eq"),
    Op.SELECT: Builder.select,
    Op.TO_FLOAT: _cast("sitofp", "float"),
    Op.FROM_BITS: _cast("bitcast", "float"),
}
