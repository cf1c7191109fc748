"""Making nodes. Each is simplified as it is made, so no graph needs a clean-up afterwards."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from shadeloom.ir import semantics
from shadeloom.ir.node import Node, Op, Type, Varies, const, halves, intern, operands, walk

_RESULT_TYPES = {
    **dict.fromkeys((Op.LT, Op.LE, Op.EQ), Type.BOOL),
    **dict.fromkeys((Op.TO_FLOAT, Op.FROM_BITS, Op.VARYING), Type.FLOAT),
    **dict.fromkeys((Op.TO_INT, Op.TO_BITS, Op.X, Op.Y, Op.FIRST_X, Op.INDEX, Op.RECORD), Type.INT),
    **dict.fromkeys((Op.BRANCH, Op.LOOP, Op.HERE, Op.FETCH, Op.LOOKUP, Op.TEXTURE), Type.TUPLE),
    **dict.fromkeys((Op.INPUT, Op.IMAGE, Op.SPLAT, Op.GLSL), Type.IMAGE),
}
_COMMUTATIVE = {Op.ADD, Op.MUL, Op.MIN, Op.MAX, Op.AND, Op.OR, Op.XOR, Op.EQ}


def make(op: Op, *args: Node, attr: Any = None) -> Node:
    """The simplest node that means `op(*args)`."""
    result = _RESULT_TYPES.get(op) or args[-1].type
    if semantics.is_arithmetic(op):
        if op is not Op.SELECT and args[0].type is not args[-1].type:
            raise AssertionError(f"{op.name} of {args}")
        if all(arg.op is Op.CONST for arg in args):
            return const(semantics.function(op, result)(*(arg.attr for arg in args)))
        if op in _COMMUTATIVE and _rank(args[0]) < _rank(args[1]):
            args = args[::-1]  # the steadier argument goes last, where the rules look for it
        if (rule := _RULES.get(op)) and (simpler := rule(*args)):
            return simpler
    return intern(op, result, args, attr)


def pick(source: Node, index: int) -> Node:
    """One result of a branch, a loop or a read."""
    result = Type.FLOAT
    if source.op is Op.BRANCH:
        condition = source.args[0]
        if_true, if_false = (arm[index] for arm in halves(source.args[1:]))
        if condition.op is Op.CONST or if_true is if_false:
            return make(Op.SELECT, condition, if_true, if_false)
        result = if_true.type
    elif source.op is Op.LOOP:
        first, following = (values[index] for values in halves(source.args[2:]))
        if following is first or (following.op is Op.CARRIED and following.attr == (source.attr, index)):
            return first
        result = first.type
    return intern(Op.PICK, result, (source,), index)


def remake(node: Node, args: tuple[Node, ...]) -> Node:
    """`node` with other arguments. Without any, it stays as it is."""
    if not args or args == node.args:
        return node
    return pick(args[0], node.attr) if node.op is Op.PICK else make(node.op, *args, attr=node.attr)


def rewrite(
    roots: Iterable[Node],
    replace: Callable[[Node], Node | None],
    inputs: Callable[[Node], Iterable[Node]] = operands,
) -> dict[Node, Node]:
    """Each node's successor, from the leaves up. `replace` sees a node with its arguments renewed."""
    renewed: dict[Node, Node] = {}
    for old in walk(roots, inputs):
        node = remake(old, tuple(renewed[arg] for arg in inputs(old)))
        renewed[old] = replace(node) or node
    return renewed


def _rank(node: Node) -> int:
    """Constant, the same for a frame, the same for a run of pixels, or different for each."""
    return 3 if node.varies & (Varies.COLUMN | Varies.CARRIED) else min(node.varies, 2)


def _is(node: Node, value: float) -> bool:
    return node.op is Op.CONST and node.attr == value


def _regroup(op: Op, a: Node, b: Node) -> Node | None:
    """`(x op u) op v` as `x op (u op v)`, which moves one operation from each pixel to the host."""
    if a.op is op and _rank(a.args[1]) < _rank(a) > _rank(b):
        return make(op, a.args[0], make(op, a.args[1], b))
    return None


def _add(a: Node, b: Node) -> Node | None:
    if a.op is b.op is Op.MUL and a.args[1] is b.args[1] and a.args[1].op is Op.CONST and not b.uniform:
        return make(Op.MUL, make(Op.ADD, a.args[0], b.args[0]), a.args[1])  # texels are scaled once, summed
    return a if _is(b, 0) else _regroup(Op.ADD, a, b)


def _subtract(a: Node, b: Node) -> Node | None:
    if a is b:
        return const(0 if a.type is Type.INT else 0.0)
    if _is(a, 0):
        return make(Op.NEG, b)
    return make(Op.ADD, a, make(Op.NEG, b)) if _rank(b) < _rank(a) else None


def _multiply(a: Node, b: Node) -> Node | None:
    if _is(b, 0):
        return b
    if _is(b, 1):
        return a
    for quotient, factor in ((a, b), (b, a)):
        if a.type is Type.FLOAT and quotient.op is Op.DIV and quotient.args[1] is factor and factor.uniform:
            return quotient.args[0]  # a distance in uv, back in pixels
    return _regroup(Op.MUL, a, b)


def _divide(a: Node, b: Node) -> Node | None:
    if a.type is Type.FLOAT and b.op is Op.CONST and abs(math.frexp(b.attr)[0]) == 0.5:
        return make(Op.MUL, a, const(1 / b.attr))  # exact only for a power of two
    return a if _is(a, 0) else None


def _select(condition: Node, if_true: Node, if_false: Node) -> Node | None:
    if condition.op is Op.CONST:
        return if_true if condition.attr else if_false
    return if_true if if_true is if_false else None


def _and(a: Node, b: Node) -> Node | None:
    if _is(b, 0):
        return b
    return a if a is b or _is(b, True if a.type is Type.BOOL else -1) else None


def _or(a: Node, b: Node) -> Node | None:
    if _is(b, True if a.type is Type.BOOL else -1):
        return b
    return a if a is b or _is(b, 0) else None


def _undoes(inverse: Op) -> Callable[[Node], Node | None]:
    return lambda a: a.args[0] if a.op is inverse else None


_RULES: dict[Op, Callable[..., Node | None]] = {
    Op.ADD: _add,
    Op.SUB: _subtract,
    Op.MUL: _multiply,
    Op.DIV: _divide,
    Op.SELECT: _select,
    Op.AND: _and,
    Op.OR: _or,
    Op.MIN: lambda a, b: a if a is b else _regroup(Op.MIN, a, b),
    Op.MAX: lambda a, b: a if a is b else _regroup(Op.MAX, a, b),
    Op.EQ: lambda a, b: const(True) if a is b and a.type is not Type.FLOAT else None,
    Op.NEG: _undoes(Op.NEG),
    Op.NOT: _undoes(Op.NOT),
    Op.TO_LINEAR: _undoes(Op.TO_SRGB),
    Op.TO_SRGB: _undoes(Op.TO_LINEAR),
    Op.FLOOR: lambda a: a if a.op in (Op.FLOOR, Op.TO_FLOAT) else None,
    Op.TO_INT: lambda a: a.args[0] if a.op is Op.TO_FLOAT and a.args[0].type is Type.INT else None,
}
