"""GLSL's constructors and built-in functions. Each works on scalars, vectors and Python numbers."""

import math
from collections.abc import Callable
from typing import Any, Protocol, TypeVar, cast, overload

from shadeloom.errors import TraceError
from shadeloom.ir import Op, Type
from shadeloom.lang.types import Bool, Float, Int, IVec2, IVec3, IVec4, Scalar, Vec2, Vec3, Vec4
from shadeloom.lang.values import (
    Value,
    as_value,
    componentwise,
    convert,
    describe,
    fold,
    from_nodes,
    modulo,
    power,
    select,
    unify,
    within_period,
)

Operand = Value | float | tuple[Scalar, ...]
V = TypeVar("V", Vec2, Vec3, Vec4, IVec2, IVec3, IVec4)
Real = TypeVar("Real", Float, Vec2, Vec3, Vec4)


class Componentwise(Protocol):
    """The result has as many components as the longest argument."""

    @overload
    def __call__(self, a: V, /, *others: V | Scalar | tuple[float, ...]) -> V: ...
    @overload
    def __call__(self, a: Scalar, b: V, /, *others: V | Scalar) -> V: ...
    @overload
    def __call__(self, a: Scalar, b: Scalar, c: V, /) -> V: ...
    @overload
    def __call__(self, a: Int, /, *others: Int | int) -> Any: ...
    @overload
    def __call__(self, a: Scalar, /, *others: Scalar) -> Float: ...


def _componentwise(function: Callable[..., Any]) -> Componentwise:
    return cast(Componentwise, function)


def _real(thing: object) -> Any:
    return from_nodes(unify(thing, real=True)[0])


def _vector(name: str, kind: Type, length: int, parts: tuple[Operand, ...]) -> Any:
    nodes = [convert(node, kind) for part in parts for node in as_value(part).nodes]
    if len(nodes) == 1:
        nodes *= length
    if len(nodes) < length or (len(nodes) > length and len(parts) > 1):
        given = ", ".join(describe(as_value(part)) for part in parts)
        raise TraceError(f"{name}() takes {length} components, but got {len(nodes)}: {given}")
    return from_nodes(nodes[:length])


def vec2(*parts: Operand) -> Vec2:
    return cast(Vec2, _vector("vec2", Type.FLOAT, 2, parts))


def vec3(*parts: Operand) -> Vec3:
    return cast(Vec3, _vector("vec3", Type.FLOAT, 3, parts))


def vec4(*parts: Operand) -> Vec4:
    return cast(Vec4, _vector("vec4", Type.FLOAT, 4, parts))


def ivec2(*parts: Operand) -> IVec2:
    return cast(IVec2, _vector("ivec2", Type.INT, 2, parts))


def ivec3(*parts: Operand) -> IVec3:
    return cast(IVec3, _vector("ivec3", Type.INT, 3, parts))


def ivec4(*parts: Operand) -> IVec4:
    return cast(IVec4, _vector("ivec4", Type.INT, 4, parts))


def to_float(x: Scalar | Bool) -> Float:
    return cast(Float, from_nodes(convert(node, Type.FLOAT) for node in as_value(x).nodes))


def to_int(x: Scalar | Bool) -> Int:
    """Rounds towards zero."""
    return cast(Int, from_nodes(convert(node, Type.INT) for node in as_value(x).nodes))


def to_bool(x: Scalar | Bool) -> Bool:
    return cast(Bool, from_nodes(convert(node, Type.BOOL) for node in as_value(x).nodes))


@overload
def where(condition: Value | bool, if_true: V, if_false: V | Scalar) -> V: ...
@overload
def where(condition: Value | bool, if_true: Scalar, if_false: V) -> V: ...
@overload
def where(condition: Bool | bool, if_true: Float, if_false: Scalar) -> Float: ...
@overload
def where(condition: Bool | bool, if_true: float, if_false: Float) -> Float: ...
@overload
def where(condition: Value | bool, if_true: Operand, if_false: Operand) -> Any: ...
def where(condition: Value | bool, if_true: Operand, if_false: Operand) -> Any:
    """One of two values, both of which are computed. `branch` computes only one."""
    return select(condition, if_true, if_false)


def equal(a: Operand, b: Operand) -> Any:
    return componentwise(Op.EQ, a, b)


def any(conditions: Value) -> Bool:
    return Bool(fold(Op.OR, select(conditions, True, False).nodes))


def all(conditions: Value) -> Bool:
    return Bool(fold(Op.AND, select(conditions, True, False).nodes))


def isnan(x: Operand) -> Any:
    return ~equal(x, x)


def _primitive(op: Op) -> Componentwise:
    return _componentwise(lambda x: componentwise(op, x))


def _extreme(op: Op) -> Componentwise:
    def extreme(*values: Operand) -> Any:
        if len(values) < 2:
            name = op.name.lower()
            raise TraceError(f"{name}() takes two values or more; of one vector, write {name}(*color.rgb)")
        return from_nodes(fold(op, nodes) for nodes in zip(*unify(*values), strict=True))

    return _componentwise(extreme)


abs, floor, sqrt = _primitive(Op.ABS), _primitive(Op.FLOOR), _primitive(Op.SQRT)
exp2, log2 = _primitive(Op.EXP2), _primitive(Op.LOG2)
min, max = _extreme(Op.MIN), _extreme(Op.MAX)
mod, pow = _componentwise(modulo), _componentwise(power)

sin = _componentwise(lambda x: componentwise(Op.SIN, within_period(x, math.tau)))
cos = _componentwise(lambda x: componentwise(Op.COS, within_period(x, math.tau)))
tan = _componentwise(lambda x: sin(x) / cos(x))
atan = _componentwise(lambda y, x=1.0: componentwise(Op.ATAN, y, x))
asin = _componentwise(lambda x: atan(x, sqrt((1 - _real(x)) * (1 + _real(x)))))
acos = _componentwise(lambda x: atan(sqrt((1 - _real(x)) * (1 + _real(x))), x))
radians = _componentwise(lambda x: _real(x) * (math.pi / 180))
degrees = _componentwise(lambda x: _real(x) * (180 / math.pi))

exp = _componentwise(lambda x: exp2(_real(x) * math.log2(math.e)))
log = _componentwise(lambda x: log2(x) * math.log(2))
inversesqrt = _componentwise(lambda x: 1 / sqrt(x))
sinh = _componentwise(lambda x: (exp(x) - 1 / exp(x)) / 2)
cosh = _componentwise(lambda x: (exp(x) + 1 / exp(x)) / 2)
tanh = _componentwise(lambda x: 1 - 2 / (exp(2 * min(_real(x), 20)) + 1))

ceil = _componentwise(lambda x: -floor(-_real(x)))
round = _componentwise(lambda x: floor(_real(x) + 0.5))
trunc = _componentwise(lambda x: select(_real(x) < 0, ceil(x), floor(x)))
fract = _componentwise(lambda x: modulo(_real(x), 1.0))

clamp = _componentwise(lambda x, low, high: min(max(x, low), high))
saturate = _componentwise(lambda x: clamp(x, 0.0, 1.0))
step = _componentwise(lambda edge, x: select(_real(x) < edge, 0.0, 1.0))


@_componentwise
def sign(x: Operand) -> Any:
    value: Any = as_value(x)
    return select(value > 0, 1, select(value < 0, -1, value * 0))


@_componentwise
def mix(a: Operand, b: Operand, share: Operand) -> Any:
    if as_value(share).type is Type.BOOL:
        return select(share, b, a)
    return _real(a) + (_real(b) - a) * share


@_componentwise
def smoothstep(low: Operand, high: Operand, x: Operand) -> Any:
    share = saturate((_real(x) - low) * (1 / (_real(high) - low)))
    return share * share * (3 - 2 * share)


def dot(a: Operand, b: Operand) -> Float:
    if len(as_value(a).nodes) != len(as_value(b).nodes):
        raise TraceError(
            f"dot() takes two of a kind, not {describe(as_value(a))} and {describe(as_value(b))}"
        )
    return Float(fold(Op.ADD, (_real(a) * b).nodes))


def length(v: Operand) -> Float:
    return sqrt(dot(v, v))


def distance(a: Operand, b: Operand) -> Float:
    return length(_real(a) - b)


def normalize(v: Real) -> Real:
    """The zero vector stays zero."""
    return v * inversesqrt(max(dot(v, v), 1e-36))


def cross(a: Vec3, b: Vec3) -> Vec3:
    a, b = _real(a), _real(b)
    return cast(Vec3, a.yzx * b.zxy - a.zxy * b.yzx)


def reflect(incident: Real, normal: Real) -> Real:
    return incident - normal * (2 * dot(normal, incident))


def refract(incident: Real, normal: Real, ratio: Scalar) -> Real:
    facing = dot(normal, incident)
    left = 1 - (1 - facing * facing) * ratio * ratio
    bent = incident * ratio - normal * (facing * ratio + sqrt(max(left, 0)))
    return cast(Real, select(left < 0, 0.0, bent))
