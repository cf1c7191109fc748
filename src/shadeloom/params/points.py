"""A parameter that is the points of a tone curve."""

import itertools
import numbers
from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

import numpy as np

from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.lang.curves import Curve, Span
from shadeloom.params.kinds import Feed, Held, Kind

MAX_POINTS = 32
_CLOSEST = 1e-6  # float32 cannot tell nearer inputs apart
_EXAMPLE = "as in [(0, 0), (0.5, 0.6), (1, 1)]"

Point = tuple[float, float]


class PointsKind(Kind):
    """Moving a point never compiles; each count of points is a variant."""

    name = "points"

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        points = _checked(value)
        slopes = _slopes(points)
        fed = [points[0][1]]
        for ((x0, y0), (x1, y1)), ends in zip(*map(itertools.pairwise, (points, slopes)), strict=True):
            width, rise = x1 - x0, y1 - y0
            leave, arrive = (slope * width for slope in ends)
            fed += 1 / width, -x0 / width, leave, 3 * rise - 2 * leave - arrive, leave + arrive - 2 * rise
        return Held(points, tuple(fed))

    def trace(self, held: Held, feed: Feed) -> Curve:
        start, *rest = map(feed.number, held.numbers)
        size = len(Span._fields)
        return Curve(start, tuple(Span(*rest[at : at + size]) for at in range(0, len(rest), size)))


Points: TypeAlias = Annotated[Sequence[Sequence[float]], PointsKind()]  # Curve


def _checked(value: Any) -> tuple[Point, ...]:
    if not _is_list(value):
        raise BadTypeError(f"takes a list of (input, output) points, {_EXAMPLE}, not {type(value).__name__}")
    if not 2 <= len(value) <= MAX_POINTS:
        raise BadValueError(f"takes 2 to {MAX_POINTS} points, not {len(value)}; for a table, use fx.Lut")
    for point in value:
        if not (_is_list(point) and len(point) == 2 and all(isinstance(v, numbers.Real) for v in point)):
            raise BadTypeError(f"{point!r} is not an (input, output) point; write them {_EXAMPLE}")
        if not all(0 <= each <= 1 for each in point):
            raise BadValueError(f"{point!r} is not within 0 to 1; divide 8-bit values by 255")
    points = tuple(sorted((float(x), float(y)) for x, y in value))
    for (x0, _), (x1, _) in itertools.pairwise(points):
        if x1 - x0 < _CLOSEST:
            raise BadValueError(f"has two points at input {x0:g}; move one of them")
    return points


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _slopes(points: tuple[Point, ...]) -> list[float]:
    """Slopes at which the curve never overshoots a point: PCHIP, after Fritsch and Butland."""
    chords = [(x1 - x0, (y1 - y0) / (x1 - x0)) for (x0, y0), (x1, y1) in itertools.pairwise(points)]
    if len(chords) == 1:
        return [chords[0][1]] * 2
    inner = [
        3 * (w0 + w1) / ((w0 + 2 * w1) / s0 + (2 * w0 + w1) / s1) if s0 * s1 > 0 else 0.0
        for (w0, s0), (w1, s1) in itertools.pairwise(chords)
    ]
    return [_end_slope(*chords[0], *chords[1]), *inner, _end_slope(*chords[-1], *chords[-2])]


def _end_slope(width: float, slope: float, next_width: float, next_slope: float) -> float:
    parabola = slope + (slope - next_slope) * width / (width + next_width)
    return sorted((0.0, parabola, 3 * slope))[1]
