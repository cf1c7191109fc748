"""Turning what people draw into the polygons and sheared ellipses that are rasterised."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]


def stroke(x0: Any, y0: Any, x1: Any, y1: Any, width: float) -> list[Any]:
    """x and y of the four corners of a bar along a segment, or along each of arrays of them."""
    run, drop = x1 / 4 - x0 / 4, y1 / 4 - y0 / 4  # only the direction counts, and this cannot overflow
    length = abs(run + 1j * drop)  # the hypotenuse, for numbers and for arrays
    length += length == 0
    x, y = drop / length * (width / 2), -run / length * (width / 2)
    return [x0 + x, y0 + y, x1 + x, y1 + y, x1 - x, y1 - y, x0 - x, y0 - y]


def clockwise(ring: list[float]) -> list[float]:
    """x, y, x, y... in the order that has a positive area."""
    points = np.array(ring, np.float64).reshape(-1, 2)
    with np.errstate(all="ignore"):
        x, y = (points - points[0]).T
        return ring if x[:-1] @ y[1:] >= x[1:] @ y[:-1] else list(points[::-1].flat)


def upright_ellipse(across: float, down: float, angle: float) -> tuple[float, float, float]:
    """A turned ellipse as a sheared one: half its middle row, half its height, and its bottom's lean."""
    sine, cosine = math.sin(angle), math.cos(angle)
    height = math.hypot(across * sine, down * cosine)
    if height == 0:
        return 0.0, 0.0, 0.0
    return down / height * across, height, (across - down) * (sine * cosine / height * (across + down))


def circle_points(centers: Reals, radii: Reals | float) -> Reals:
    points = np.zeros((len(centers), 3, 2))
    points[:, 0], points[:, 1, 0], points[:, 1, 1] = centers, radii, radii
    return points
