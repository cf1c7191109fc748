"""The least and the most that a value can be in a pass, by interval arithmetic that follows the row."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from shadeloom.ir import Node, Op, Type, walk
from shadeloom.ir.node import halves

Line = tuple[float, float]  # on the pass's first row and on its last; it is straight between

_LARGEST, _SMALLEST = 1e38, 1e-37  # about, in float32
_ROUNDING = 2.0**-22  # of one operation, relative to its result


class Bounds(NamedTuple):
    """A truth value counts as 0 or 1."""

    low: Line
    high: Line

    @property
    def least(self) -> float:
        return min(self.low)

    @property
    def most(self) -> float:
        return max(self.high)

    @property
    def finite(self) -> bool:
        """If so, the value is not NaN either."""
        return self.least > -_LARGEST and self.most < _LARGEST

    def is_only(self, value: float) -> bool:
        return self.least == self.most == value


def between(least: float, most: float) -> Bounds:
    return Bounds((least, least), (most, most))


ANY = between(-math.inf, math.inf)
_WIDEST = {Type.INT: between(-(2.0**31), 2.0**31 - 1), Type.BOOL: between(0, 1)}


def exactly(value: float, type: Type) -> Bounds:
    """For a number that a kernel is given."""
    if not abs(value) < _LARGEST:
        return ANY
    held = float(np.float32(value) if type is Type.FLOAT else value)
    return between(held, held)


def hull(*parts: Bounds) -> Bounds:
    lows, highs = [part.low for part in parts], [part.high for part in parts]
    return Bounds(
        (min(line[0] for line in lows), min(line[1] for line in lows)),
        (max(line[0] for line in highs), max(line[1] for line in highs)),
    )


def bounds_of(roots: Iterable[Node], given: Callable[[Node], Bounds | None]) -> dict[Node, Bounds]:
    """For the roots and all that decides them. `given` tells what is known of leaves and texels."""
    found: dict[Node, Bounds] = {}
    for node in deciding(roots):
        bounds = given(node) or _derived(node, [found[each] for each in _inputs(node)])
        widest = _WIDEST.get(node.type, ANY)  # an integer past these may have wrapped round
        found[node] = bounds if widest.least <= bounds.least and bounds.most <= widest.most else widest
    return found


def deciding(roots: Iterable[Node]) -> Iterator[Node]:
    """The nodes that the roots' bounds follow from, each after its own."""
    return walk(roots, _inputs)


def _inputs(node: Node) -> tuple[Node, ...]:
    if node.op is Op.PICK and node.args[0].op is Op.BRANCH:
        condition, *results = node.args[0].args
        return condition, *(arm[node.attr] for arm in halves(tuple(results)))
    return node.args if node.op in _RULES or node.op in (Op.MIN, Op.MAX, Op.SELECT) else ()


def _derived(node: Node, args: list[Bounds]) -> Bounds:
    if node.op is Op.CONST:
        return exactly(node.attr, node.type)
    if node.op in (Op.SIN, Op.COS):  # on the CPU, even of NaN
        return between(-1.00001, 1.00001)
    if node.op in (Op.MIN, Op.MAX) and args[1].finite:  # which then stands in for a NaN
        return _least(*args) if node.op is Op.MIN else _negated(_least(*map(_negated, args)))
    if node.op in (Op.PICK, Op.SELECT) and args:
        test, if_true, if_false = args
        return if_true if test.is_only(1) else if_false if test.is_only(0) else hull(if_true, if_false)
    if node.op not in _RULES or not all(each.finite for each in args):
        return ANY
    if node.type is Type.INT and node.op is Op.DIV:
        return _floor(_quotient(*args)) if args[0].least >= 0 < args[1].least else ANY
    bounds = _RULES[node.op](*args)
    if node.op is Op.MUL and node.args[0] is node.args[1]:
        bounds = between(0, bounds.most)
    if not bounds.finite:
        return ANY
    return _rounded(bounds) if node.type is Type.FLOAT else bounds


def _rounded(a: Bounds) -> Bounds:
    error = max(-a.least, a.most) * _ROUNDING + _SMALLEST
    wider = _sum(a, between(-error, error))
    keeps_its_sign = a.least >= 0 > wider.least and a.low[0] == a.low[1]
    return Bounds((0, 0), wider.high) if keeps_its_sign else wider


def _sum(a: Bounds, b: Bounds) -> Bounds:
    return Bounds((a.low[0] + b.low[0], a.low[1] + b.low[1]), (a.high[0] + b.high[0], a.high[1] + b.high[1]))


def _negated(a: Bounds) -> Bounds:
    return Bounds((-a.high[0], -a.high[1]), (-a.low[0], -a.low[1]))


def _least(a: Bounds, b: Bounds) -> Bounds:
    return Bounds(hull(a, b).low, min(a.high, b.high, key=sum))


def _product(a: Bounds, b: Bounds) -> Bounds:
    """Only one factor can keep its slope: the one that owes more of its range to the row."""

    def steepness(each: Bounds) -> float:
        return abs(each.low[1] - each.low[0]) / (each.most - each.least + _SMALLEST)

    level, sloped = sorted((a, b), key=steepness)
    lines = ((line[0] * k, line[1] * k) for line in sloped for k in (level.least, level.most))
    return hull(*(Bounds(line, line) for line in lines))


def _quotient(a: Bounds, b: Bounds) -> Bounds:
    return ANY if b.least <= 0 <= b.most else _rounded(_product(a, between(1 / b.most, 1 / b.least)))


def _size(a: Bounds) -> Bounds:
    return a if a.least >= 0 else between(max(0, -a.most), max(a.most, -a.least))


def _floor(a: Bounds) -> Bounds:
    if a == between(a.least, a.most) or a.most - a.least < 1:
        return between(math.floor(a.least), math.floor(a.most))
    return _sum(a, between(-1, 0))


def _truncated(a: Bounds) -> Bounds:
    if a == between(a.least, a.most):
        return between(math.trunc(a.least), math.trunc(a.most))
    return _sum(a, between(-1, a.least < 0))


def _exp2(a: Bounds) -> Bounds:
    return ANY if a.most > 126 else between(2.0**a.least * (1 - 1e-5), 2.0**a.most * (1 + 1e-5))


def _shifted(a: Bounds, b: Bounds) -> Bounds:
    return _floor(_product(a, between(2.0**-b.most, 2.0**-b.least))) if 0 <= b.least <= b.most < 32 else ANY


def _both(a: Bounds, b: Bounds) -> Bounds:
    """Bit by bit."""
    if a.is_only(1) and b.is_only(1):
        return a
    return between(0, min((each.most for each in (a, b) if each.least >= 0), default=math.inf))


def _either(a: Bounds, b: Bounds) -> Bounds:
    if a.least < 0 or b.least < 0:
        return ANY
    return between(max(a.least, b.least), 2 ** int(max(a.most, b.most)).bit_length() - 1)


_RULES: dict[Op, Callable[..., Bounds]] = {
    Op.ADD: _sum,
    Op.SUB: lambda a, b: _sum(a, _negated(b)),
    Op.MUL: _product,
    Op.DIV: _quotient,
    Op.NEG: _negated,
    Op.ABS: _size,
    Op.SQRT: lambda a: ANY if a.least < 0 else between(a.least**0.5, a.most**0.5),
    Op.EXP2: _exp2,
    Op.FLOOR: _floor,
    Op.TO_INT: _truncated,
    Op.TO_FLOAT: lambda a: a,
    Op.SHR: _shifted,
    Op.AND: _both,
    Op.OR: _either,
    Op.XOR: lambda a, b: a if b.is_only(0) else b if a.is_only(0) else ANY,
    Op.NOT: lambda a: between(1 - a.most, 1 - a.least),
    Op.LT: lambda a, b: between(a.most < b.least, a.least < b.most),
    Op.LE: lambda a, b: between(a.most <= b.least, a.least <= b.most),
    Op.EQ: lambda a, b: between(a.is_only(b.least) and a == b, a.least <= b.most and b.least <= a.most),
}
