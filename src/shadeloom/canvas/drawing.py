"""The canvas's drawing calls. They check a shape and list it; nothing is drawn until pixels are asked for."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shadeloom.canvas import checks
from shadeloom.canvas.geometry import circle_points, clockwise, stroke, upright_ellipse
from shadeloom.data.shapes import Form, Mode, Shapes
from shadeloom.errors import BadTypeError, BadValueError

Pair: TypeAlias = Sequence[float] | NDArray[Any]
Points: TypeAlias = Iterable[Pair] | NDArray[Any]
ModeName = Literal["add", "set", "lock"]
Rule = Literal["nonzero", "evenodd"]

_MODES = {mode.name.lower(): mode for mode in Mode}
_RULES = {"nonzero": Form.NONZERO, "evenodd": Form.EVENODD}


class Drawing:
    """Shapes for a palette of some length. Each call takes a `mode`:

    - "add" adds the index to what lies under the shape, modulo the palette's length;
    - "set" replaces what lies under it;
    - "lock" replaces it for good. With an index of None, its colour is the canvas's `ink`.
    """

    def __init__(self, colors: int) -> None:
        self._colors, self._shapes = colors, Shapes()

    def clear(self) -> None:
        """Forget every shape, locked or not, and start the next frame."""
        self._shapes = Shapes()

    def polygon(
        self,
        points: Points,
        index: int | None,
        *,
        holes: Iterable[Points] = (),
        rule: Rule = "nonzero",
        mode: ModeName = "add",
    ) -> None:
        """Any polygon, wound either way. With "evenodd", what it winds round twice is left out."""
        outline = _ring(points, "a polygon's points")
        if not hasattr(holes, "__iter__"):
            raise BadTypeError(f"holes must be a list of polygons, not {type(holes).__name__}")
        rings = [clockwise(_ring(hole, "the points of each hole")) for hole in holes]
        self._add(checks.choice(rule, _RULES, "rule"), outline, index, mode, rings)

    def rect(self, corner: Pair, size: Pair, index: int | None, *, mode: ModeName = "add") -> None:
        """From its top left corner, and its width and height."""
        self.parallelogram(corner, size, 0.0, index, mode=mode)

    def parallelogram(
        self, corner: Pair, size: Pair, skew: float, index: int | None, *, mode: ModeName = "add"
    ) -> None:
        """A rectangle whose bottom edge is moved `skew` pixels to the right."""
        (x, y), (width, height) = checks.pair(corner, "the corner"), checks.pair(size, "the size")
        foot, bottom = x + checks.number(skew, "the skew"), y + height
        self._add(Form.NONZERO, [x, y, x + width, y, foot + width, bottom, foot, bottom], index, mode)

    def circle(self, center: Pair, radius: float, index: int | None, *, mode: ModeName = "add") -> None:
        radius = checks.length(radius, "the radius")
        self._add(Form.ELLIPSE, [*checks.pair(center, "the centre"), radius, radius, 0, 0], index, mode)

    def ellipse(
        self, center: Pair, radii: Pair, index: int | None, *, angle: float = 0.0, mode: ModeName = "add"
    ) -> None:
        """With a radius along x and one along y, and then turned `angle` degrees clockwise."""
        across, down = (checks.length(radius, "each radius") for radius in checks.pair(radii, "the radii"))
        upright = upright_ellipse(across, down, math.radians(checks.number(angle, "the angle") % 180))
        self._add(Form.ELLIPSE, [*checks.pair(center, "the centre"), *upright, 0], index, mode)

    def line(
        self, start: Pair, end: Pair, index: int | None, *, width: float = 1.0, mode: ModeName = "add"
    ) -> None:
        """A bar centred on a segment, cut square at its ends."""
        ends = *checks.pair(start, "a line's start"), *checks.pair(end, "a line's end")
        self._add(Form.LINE, stroke(*ends, checks.length(width, "the width")), index, mode)

    def polygons(
        self,
        points: Iterable[Points] | NDArray[Any],
        indices: ArrayLike | None,
        *,
        rule: Rule = "nonzero",
        mode: ModeName = "add",
    ) -> None:
        """Many polygons: an (N, corners, 2) array, or a list of polygons. One index may serve for all."""
        name = "each polygon's points"
        if isinstance(points, np.ndarray) and points.ndim == 3:
            corners = np.full(len(points), points.shape[1])
            joined = checks.pairs(points.reshape(corners.sum(), points.shape[2]), name)
        elif hasattr(points, "__iter__"):
            rings = [checks.flat(ring, name) for ring in points]
            corners = np.array([len(ring) // 2 for ring in rings], int)
            joined = np.array([number for ring in rings for number in ring], np.float64)
        else:
            raise BadTypeError(
                f"polygons() takes an array or a list of polygons, not {type(points).__name__}"
            )
        _check_corners(corners.min(initial=3))
        self._add_many(checks.choice(rule, _RULES, "rule"), joined, corners, indices, mode)

    def circles(
        self, centers: ArrayLike, radii: ArrayLike, indices: ArrayLike | None, *, mode: ModeName = "add"
    ) -> None:
        """Many circles, from (N, 2) centres. One radius, or one index, may serve for all."""
        middles = checks.pairs(centers, "the centres")
        sizes = checks.one_each(checks.reals(radii, "the radii"), len(middles), "the radii")
        checks.length(sizes.min(initial=0), "each radius")
        self._add_many(Form.ELLIPSE, circle_points(middles, sizes), np.full(len(middles), 3), indices, mode)

    def _add(
        self, form: Form, numbers: list[float], index: Any, mode: str, holes: Sequence[list[float]] = ()
    ) -> None:
        how = checks.choice(mode, _MODES, "mode")
        place = None if index is None else checks.whole(index, "the index") % self._colors
        self._shapes.add(form, how, self._code(place, how), numbers, holes)

    def _add_many(
        self, form: Form, points: NDArray[np.float64], corners: Any, indices: Any, mode: str
    ) -> None:
        how, places = checks.choice(mode, _MODES, "mode"), None
        if indices is not None:
            places = checks.one_each(
                checks.wrapped(indices, self._colors, "the indices"), len(corners), "the indices"
            )
        self._shapes.add_many(form, how, self._code(places, how), points, corners)

    def _code(self, index: Any, mode: Mode) -> Any:
        if mode is Mode.LOCK:
            return 1 + self._colors + (self._colors if index is None else index)
        if index is None:
            raise BadTypeError('the index must be a whole number; None, for ink, goes only with mode="lock"')
        return (index - 1) % self._colors + 1 if mode is Mode.ADD else index + 1


def _ring(points: Points, name: str) -> list[float]:
    numbers = checks.flat(points, name)
    _check_corners(len(numbers) // 2)
    return numbers


def _check_corners(count: int) -> None:
    if count < 3:
        raise BadValueError(f"a polygon needs at least 3 points, not {count}; for 2, use line()")
