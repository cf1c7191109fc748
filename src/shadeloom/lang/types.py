"""The language's types, with their operators and swizzles."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Protocol, Self, TypeAlias, TypeVar, overload

from shadeloom.errors import TraceError
from shadeloom.ir import Op, Type
from shadeloom.lang.values import (
    Value,
    componentwise,
    describe,
    floor_divide,
    fold,
    from_nodes,
    modulo,
    power,
)

_Result = TypeVar("_Result")
_Result_co = TypeVar("_Result_co", covariant=True)
_SWIZZLES = ("xyzw", "rgba", "stpq")


def _operator(function: Op | Callable[[object, object], Any], *, reflected: bool = False) -> Any:
    def method(self: Value, other: object) -> Any:
        if hasattr(other, "columns"):
            return NotImplemented  # a matrix knows how to multiply a vector
        pair = (other, self) if reflected else (self, other)
        return componentwise(function, *pair) if isinstance(function, Op) else function(*pair)

    return method


def _shift(op: Op) -> Callable[[object, object], Any]:
    return lambda value, count: componentwise(op, value, componentwise(Op.AND, count, 31))


class _RealOperator(Protocol[_Result]):
    def __call__(self, other: _Result | Scalar | tuple[Scalar, ...], /) -> _Result: ...


class _WholeOperator(Protocol[_Result]):
    def __call__(self, other: _Result | Int | int | tuple[int, ...], /) -> _Result: ...


class _IntOperator(Protocol):
    @overload
    def __call__(self, other: Int | int, /) -> Int: ...
    @overload
    def __call__(self, other: float, /) -> Float: ...


class _Comparison(Protocol[_Result_co]):
    def __call__(self, other: Value | float | tuple[float, ...], /) -> _Result_co: ...


class _Comparable(Value):
    __slots__ = ()

    def __eq__(self, other: object) -> Bool:  # type: ignore[override]
        """One answer even for vectors, as in GLSL; `equal` compares each component."""
        return Bool(fold(Op.AND, componentwise(Op.EQ, self, other).nodes))

    def __ne__(self, other: object) -> Bool:  # type: ignore[override]
        return ~(self == other)

    __hash__ = None  # type: ignore[assignment]


class _Number(_Comparable):
    __slots__ = ()
    __add__, __radd__ = _operator(Op.ADD), _operator(Op.ADD, reflected=True)
    __sub__, __rsub__ = _operator(Op.SUB), _operator(Op.SUB, reflected=True)
    __mul__, __rmul__ = _operator(Op.MUL), _operator(Op.MUL, reflected=True)
    __truediv__, __rtruediv__ = _operator(Op.DIV), _operator(Op.DIV, reflected=True)
    __floordiv__, __rfloordiv__ = _operator(floor_divide), _operator(floor_divide, reflected=True)
    __mod__, __rmod__ = _operator(modulo), _operator(modulo, reflected=True)
    __pow__, __rpow__ = _operator(power), _operator(power, reflected=True)
    __lt__, __gt__ = _operator(Op.LT), _operator(Op.LT, reflected=True)
    __le__, __ge__ = _operator(Op.LE), _operator(Op.LE, reflected=True)
    __and__ = __rand__ = _operator(Op.AND)
    __or__ = __ror__ = _operator(Op.OR)
    __xor__ = __rxor__ = _operator(Op.XOR)
    __lshift__, __rlshift__ = _operator(_shift(Op.SHL)), _operator(_shift(Op.SHL), reflected=True)
    __rshift__, __rrshift__ = _operator(_shift(Op.SHR)), _operator(_shift(Op.SHR), reflected=True)

    def __neg__(self) -> Self:
        return componentwise(Op.NEG, self)  # type: ignore[no-any-return]

    def __pos__(self) -> Self:
        return self

    def __abs__(self) -> Self:
        return componentwise(Op.ABS, self)  # type: ignore[no-any-return]

    def __invert__(self) -> Self:
        return componentwise(Op.XOR, self, -1)  # type: ignore[no-any-return]


class _Real(_Number):
    __slots__ = ()
    __add__: _RealOperator[Self]
    __radd__: _RealOperator[Self]
    __sub__: _RealOperator[Self]
    __rsub__: _RealOperator[Self]
    __mul__: _RealOperator[Self]
    __rmul__: _RealOperator[Self]
    __truediv__: _RealOperator[Self]
    __rtruediv__: _RealOperator[Self]
    __mod__: _RealOperator[Self]
    __pow__: _RealOperator[Self]


class _Truth(_Comparable):
    __slots__ = ()
    __and__ = __rand__ = _operator(Op.AND)
    __or__ = __ror__ = _operator(Op.OR)
    __xor__ = __rxor__ = _operator(Op.XOR)
    # These only raise, with advice.
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _operator(Op.MUL)

    def __invert__(self) -> Self:
        return componentwise(Op.NOT, self)  # type: ignore[no-any-return]


class _Vector(Value):
    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in ("nodes", "columns"):
            raise AttributeError(name)
        for letters in _SWIZZLES:
            if len(name) <= 4 and set(name) <= set(letters[: len(self.nodes)]):
                return from_nodes(self.nodes[letters.index(letter)] for letter in name)
        have = " or ".join(letters[: len(self.nodes)] for letters in _SWIZZLES[:2])
        raise TraceError(f"{describe(self)} has no .{name}; its components are {have}")

    def __setattr__(self, name: str, value: object) -> None:
        if name != "nodes":
            raise TraceError(
                f"a vector cannot be changed; make a new one, as in vec4(rgb, color.a), to set .{name}"
            )
        object.__setattr__(self, name, value)

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[Any]:
        return (from_nodes([node]) for node in self.nodes)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice) and self.nodes[index]:
            return from_nodes(self.nodes[index])
        if not isinstance(index, int) or not -len(self) <= index < len(self):
            raise TraceError(f"index {describe(self)} with a Python integer below {len(self)}, not {index!r}")
        return from_nodes([self.nodes[index]])


class Bool(_Truth, shape=(Type.BOOL, 1)):
    __slots__ = ()


class Float(_Real, shape=(Type.FLOAT, 1)):
    __slots__ = ()
    __lt__: _Comparison[Bool]
    __le__: _Comparison[Bool]
    __gt__: _Comparison[Bool]
    __ge__: _Comparison[Bool]


class Int(_Number, shape=(Type.INT, 1)):
    """32 bits, wrapping. `/` gives a Float; `//` and `%` round down, as in Python."""

    __slots__ = ()
    __add__: _IntOperator
    __radd__: _IntOperator
    __sub__: _IntOperator
    __rsub__: _IntOperator
    __mul__: _IntOperator
    __rmul__: _IntOperator
    __floordiv__: _WholeOperator[Int]
    __mod__: _WholeOperator[Int]


class Vec2(_Real, _Vector, shape=(Type.FLOAT, 2)):
    __slots__ = ()
    x: Float
    y: Float
    xy: Vec2
    yx: Vec2


class Vec3(_Real, _Vector, shape=(Type.FLOAT, 3)):
    __slots__ = ()
    x: Float
    y: Float
    z: Float
    r: Float
    g: Float
    b: Float
    xy: Vec2
    rg: Vec2
    bgr: Vec3


class Vec4(_Real, _Vector, shape=(Type.FLOAT, 4)):
    __slots__ = ()
    x: Float
    y: Float
    z: Float
    w: Float
    r: Float
    g: Float
    b: Float
    a: Float
    xy: Vec2
    zw: Vec2
    rg: Vec2
    xyz: Vec3
    rgb: Vec3
    bgr: Vec3
    bgra: Vec4


class IVec2(_Number, _Vector, shape=(Type.INT, 2)):
    __slots__ = ()
    x: Int
    y: Int


class IVec3(_Number, _Vector, shape=(Type.INT, 3)):
    __slots__ = ()
    x: Int
    y: Int
    z: Int


class IVec4(_Number, _Vector, shape=(Type.INT, 4)):
    __slots__ = ()


class BVec2(_Truth, _Vector, shape=(Type.BOOL, 2)):
    __slots__ = ()


class BVec3(_Truth, _Vector, shape=(Type.BOOL, 3)):
    __slots__ = ()


class BVec4(_Truth, _Vector, shape=(Type.BOOL, 4)):
    __slots__ = ()


Scalar: TypeAlias = Float | Int | float
