"""Checking the canvas's arguments. One shape is checked in plain Python, which is quicker for so little."""

import math
import numbers
import operator
import reprlib
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from shadeloom.errors import BadTypeError, BadValueError, suggest

_Choice = TypeVar("_Choice")


def flat(points: Any, name: str) -> list[float]:
    """x, y, x, y... from pairs of finite numbers."""
    if type(points) is np.ndarray:
        points = points.tolist()
    found: list[float] = []
    try:
        for x, y in points:
            found += x, y
        finite = all(map(math.isfinite, found))
    except (TypeError, ValueError, OverflowError):
        raise BadTypeError(f"{name} must be (x, y) pairs of numbers, not {reprlib.repr(points)}") from None
    if not finite:
        raise _not_finite(name)
    return found


def pair(value: Any, name: str) -> tuple[float, float]:
    try:
        x, y = value
        if math.isfinite(x) and math.isfinite(y):
            return float(x), float(y)
    except (TypeError, ValueError, OverflowError):
        raise BadTypeError(f"{name} must be two numbers, not {reprlib.repr(value)}") from None
    raise _not_finite(name)


def number(value: Any, name: str) -> float:
    try:
        if math.isfinite(value):
            return float(value)
    except (TypeError, OverflowError):
        raise BadTypeError(f"{name} must be a number, not {reprlib.repr(value)}") from None
    raise _not_finite(name)


def length(value: Any, name: str) -> float:
    if (checked := number(value, name)) < 0:
        raise BadValueError(f"{name} must be 0 or more, not {checked:g}")
    return checked


def whole(value: Any, name: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        if isinstance(value, numbers.Real) and float(value).is_integer():
            return int(float(value))
    raise BadTypeError(f"{name} must be a whole number, not {reprlib.repr(value)}")


def choice(value: Any, known: Mapping[str, _Choice], name: str) -> _Choice:
    try:
        return known[value]
    except (KeyError, TypeError):
        raise BadValueError(f"{name} cannot be {value!r}; {suggest(str(value), known)}") from None


def _not_finite(name: str) -> BadValueError:
    return BadValueError(f"{name} must be finite, but there is a NaN or an infinity; nothing was drawn")


def _numbers(value: Any, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(value)
        if array.dtype.kind in "biuf":
            return array
    except ValueError:
        pass
    raise BadTypeError(f"{name} must be an array of numbers, not {reprlib.repr(value)}")


def reals(value: Any, name: str) -> NDArray[np.float64]:
    array = _numbers(value, name).astype(np.float64, copy=False)
    if not np.isfinite(array).all():
        raise _not_finite(name)
    return array


def pairs(value: Any, name: str) -> NDArray[np.float64]:
    array = reals(value, name)
    if array.shape != (0,) and (array.ndim != 2 or array.shape[1] != 2):
        raise BadValueError(f"{name} must be (x, y) pairs, of shape (N, 2), not {array.shape}")
    return array.reshape(-1, 2)


def wrapped(value: Any, colors: int, name: str) -> NDArray[np.int64]:
    """Whole numbers, modulo the palette's length."""
    array = _numbers(value, name)
    if array.dtype.kind == "f" and (reals(array, name) % 1).any():
        raise BadTypeError(f"{name} must be whole numbers; round them first")
    return np.asarray(array % np.uint16(colors), np.int64)


def one_each(array: NDArray[Any], count: int, name: str) -> NDArray[Any]:
    if array.shape not in ((), (count,)):
        raise BadValueError(
            f"{name} must be one number, or one for each of {count} shapes, not {array.shape}"
        )
    return np.broadcast_to(array, count)
