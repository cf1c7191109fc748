"""Square matrices. As in GLSL they are given column by column, and `*` is the matrix product."""

from __future__ import annotations

from typing import Any, Generic, Self, TypeAlias, TypeVar, overload

from shadeloom.errors import TraceError
from shadeloom.ir import Type
from shadeloom.lang.functions import Operand, cos, dot, radians, sin
from shadeloom.lang.types import Scalar, Vec2, Vec3, Vec4
from shadeloom.lang.values import Value, as_value, convert, describe, from_nodes

Column = TypeVar("Column", Vec2, Vec3, Vec4)


class Matrix(Generic[Column]):
    __array_ufunc__ = None

    def __init__(self, *columns: Column) -> None:
        self.columns: tuple[Column, ...] = columns

    def __getitem__(self, index: int) -> Column:
        return self.columns[index]

    def __add__(self, other: Self) -> Self:
        return type(self)(*(a + b for a, b in zip(self.columns, other.columns, strict=True)))

    def __sub__(self, other: Self) -> Self:
        return self + other * -1

    @overload
    def __mul__(self, other: Self | Scalar) -> Self: ...
    @overload
    def __mul__(self, other: Column) -> Column: ...
    def __mul__(self, other: Any) -> Any:
        if isinstance(other, Matrix):
            return type(self)(*(self * column for column in other.columns))
        return transpose(self).__rmul__(other) if len(as_value(other).nodes) > 1 else self.__rmul__(other)

    def __rmul__(self, other: Any) -> Any:
        size = len(as_value(other).nodes)
        if size == 1:
            return type(self)(*(column * other for column in self.columns))
        if size != len(self.columns):
            raise TraceError(f"a Mat{len(self.columns)} cannot multiply {describe(as_value(other))}")
        return as_value([dot(other, column) for column in self.columns])

    __matmul__, __rmatmul__ = __mul__, __rmul__


Mat2: TypeAlias = Matrix[Vec2]
Mat3: TypeAlias = Matrix[Vec3]
Mat4: TypeAlias = Matrix[Vec4]
AnyMatrix = TypeVar("AnyMatrix", bound=Matrix[Any])


def _matrix(size: int, parts: tuple[Operand, ...]) -> Any:
    if len(parts) == 1 and len(as_value(parts[0]).nodes) == 1:
        parts = tuple(parts[0] if row == column else 0 for column in range(size) for row in range(size))
    nodes = [convert(node, Type.FLOAT) for part in parts for node in as_value(part).nodes]
    if len(nodes) != size * size:
        raise TraceError(f"mat{size}() takes 1 or {size * size} numbers, column by column, not {len(nodes)}")
    return Matrix(*(from_nodes(nodes[start : start + size]) for start in range(0, len(nodes), size)))


def mat2(*parts: Operand) -> Matrix[Vec2]:
    return _matrix(2, parts)  # type: ignore[no-any-return]


def mat3(*parts: Operand) -> Matrix[Vec3]:
    return _matrix(3, parts)  # type: ignore[no-any-return]


def mat4(*parts: Operand) -> Matrix[Vec4]:
    return _matrix(4, parts)  # type: ignore[no-any-return]


def transpose(matrix: AnyMatrix) -> AnyMatrix:
    columns: tuple[Value, ...] = matrix.columns
    return type(matrix)(*map(from_nodes, zip(*(column.nodes for column in columns), strict=True)))


def _minor(rows: list[list[Any]], row: int, column: int) -> list[list[Any]]:
    return [each[:column] + each[column + 1 :] for each in rows[:row] + rows[row + 1 :]]


def _determinant(rows: list[list[Any]]) -> Any:
    if not rows:
        return 1
    return sum(entry * _determinant(_minor(rows, 0, i)) * (-1) ** i for i, entry in enumerate(rows[0]))


def determinant(matrix: Matrix[Any]) -> Any:
    return _determinant([list(column) for column in matrix.columns])


def inverse(matrix: AnyMatrix) -> AnyMatrix:
    entries = [list(column) for column in matrix.columns]
    places = range(len(entries))
    cofactors = ([_determinant(_minor(entries, i, j)) * (-1) ** (i + j) for i in places] for j in places)
    return type(matrix)(*map(as_value, cofactors)) * (1 / _determinant(entries))  # type: ignore[no-any-return]


def rotation(angle: Scalar) -> Matrix[Vec2]:
    """Turns x towards y by `angle` degrees: clockwise on the screen, where y points down."""
    turn = radians(angle)
    return mat2(cos(turn), sin(turn), -sin(turn), cos(turn))
