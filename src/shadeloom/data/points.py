"""Arguments that are one number or point, or arrays of many. One alone takes no NumPy call."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shadeloom.errors import BadTypeError, BadValueError

_PLAIN = {int, float}


def _array(value: Any, name: str) -> NDArray[np.float64]:
    try:
        if value is None or isinstance(value, str):
            raise TypeError
        return np.asarray(value, np.float64)
    except (TypeError, ValueError, OverflowError):
        raise BadTypeError(f"{name} must be numbers, not {value!r:.60}") from None


def columns(**values: Any) -> list[Any]:
    return [value if type(value) in _PLAIN else _array(value, name) for name, value in values.items()]


def points(value: Any, name: str) -> tuple[Any, Any]:
    """The x and y of one point, or of an (n, 2) array of them."""
    if type(value) is tuple and len(value) == 2 and type(value[0]) in _PLAIN and type(value[1]) in _PLAIN:
        return value
    array = _array(value, name)
    if array.shape == (2,):
        return float(array[0]), float(array[1])
    if array.size and (array.ndim != 2 or array.shape[1] != 2):
        raise BadValueError(f"{name} is (x, y) or an array of shape (n, 2), not of shape {array.shape}")
    return array.reshape(-1, 2)[:, 0], array.reshape(-1, 2)[:, 1]


def pair(value: Any, name: str) -> tuple[float, float]:
    x, y = points(value, name)
    if type(x) not in _PLAIN or not math.isfinite(x + y):
        raise BadValueError(f"{name} is two finite numbers, not {value!r:.60}")
    return float(x), float(y)


def rows_of(record: Any, title: str) -> tuple[float, ...] | NDArray[np.float64]:
    """A named tuple of plain numbers as it is; one that holds arrays, as a row for each of their values."""
    if set(map(type, record)) <= _PLAIN and math.isfinite(sum(record)):
        return record  # type: ignore[no-any-return]
    arrays = {name: _array(value, f"{title}'s {name}") for name, value in record._asdict().items()}
    for name, array in arrays.items():
        if not np.isfinite(array).all():
            raise BadValueError(f"{title}'s {name} holds NaN or infinity")
    shapes = {array.shape for array in arrays.values()} - {(), (1,)}
    if len(shapes) > 1 or any(len(shape) > 1 for shape in shapes):
        raise BadValueError(
            f"{title} takes one value, or one for each centre, but got shapes {sorted(shapes)}"
        )
    return np.stack(np.broadcast_arrays(*arrays.values()), -1).reshape(-1, len(record))
