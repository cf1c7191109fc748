"""A hidden surface: a list of stamps, drawn by whichever back end reads it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shadeloom.data.atlas import Atlas
from shadeloom.data.color import ColorLike, parse_color
from shadeloom.data.points import columns, pair, points, rows_of
from shadeloom.errors import BadValueError


class Stamp(NamedTuple):
    """One record. Each field is a number, an array of them, or a traced value."""

    x: Any
    y: Any
    half_width: Any  # for a ring or a disc, from its middle line to its edge
    half_height: Any  # for a ring, its radius
    opacity: Any
    angle: Any = 0.0  # in radians
    start: Any = -1  # of its texels in the atlas; negative for a ring or a disc
    columns: Any = 1
    rows: Any = 1
    zero: Any = -1  # the value of its texels that pushes nothing; negative if none does
    softness: Any = 0.0
    red: Any = 1.0
    green: Any = 1.0
    blue: Any = 1.0
    paints: Any = 1.0  # 0 for a stamp that only pushes
    row: Any = -1  # of a gradient; negative if red picks it
    offset: Any = 0.0
    push_x: Any = 0.0
    push_y: Any = 0.0
    bulge: Any = 0.0


FIELDS = len(Stamp._fields)


class Layer:
    """Stamps in frame pixels, usable wherever a map or a mask is. Only what they cover costs time.

    Read as a displacement map their pushes add up; read as anything else, later ones cover earlier
    ones. Every number may be an array, with one value for each of many centres.
    """

    def __init__(self, size: Sequence[int], origin: Sequence[float] = (0.0, 0.0)) -> None:
        self.size, self.origin = size, origin
        self.atlas = Atlas()
        self._batches: list[NDArray[np.float64] | list[Stamp]] = []
        self._records: NDArray[np.float64] | None = None

    @property
    def size(self) -> tuple[int, int]:
        """Width and height. On a frame of another size the layer is stretched, like any map."""
        return self._size

    @size.setter
    def size(self, size: Sequence[int]) -> None:
        width, height = pair(size, "a Layer's size")
        if not (
            width.is_integer()
            and height.is_integer()
            and 1 <= min(width, height) <= max(width, height) <= 2**16
        ):
            raise BadValueError(f"a Layer's size is two whole numbers from 1 to 65,536, not {size!r}")
        self._size = int(width), int(height)

    @property
    def origin(self) -> tuple[float, float]:
        """The world position of the top left corner. Set it to the camera's, and stamp in world pixels."""
        return self._origin

    @origin.setter
    def origin(self, origin: Sequence[float]) -> None:
        self._origin = pair(origin, "a Layer's origin")

    def clear(self) -> None:
        self._batches, self._records = [], None
        self.atlas.forget_unused()

    def stamp(
        self,
        image: object,
        center: ArrayLike,
        scale: ArrayLike = 1.0,
        angle: ArrayLike = 0.0,
        opacity: ArrayLike = 1.0,
        *,
        row: ArrayLike | None = None,
        offset: ArrayLike | None = None,
        push: ArrayLike | None = None,
        bulge: ArrayLike | None = None,
    ) -> None:
        """Draw an array, Surface, PIL image or file as it is now, turned clockwise by `angle` degrees.

        With any keyword of `disc`, the image's alpha is only the shape for that.
        """
        meaning = _meaning(None, row, offset, push, bulge)
        start, width, height, zero = self.atlas.add(image)
        scale, angle = columns(scale=scale, angle=angle)
        placed = Stamp(
            *points(center, "center"),
            scale * (width / 2),
            scale * (height / 2),
            opacity,
            angle * (math.pi / 180),
        )
        self._add(
            placed._replace(start=start, columns=width, rows=height, zero=-1 if meaning else zero, **meaning)
        )

    def disc(
        self,
        center: ArrayLike,
        radius: ArrayLike,
        *,
        softness: ArrayLike = 0.5,
        opacity: ArrayLike = 1.0,
        color: ColorLike | None = None,
        row: ArrayLike | None = None,
        offset: ArrayLike | None = None,
        push: ArrayLike | None = None,
        bulge: ArrayLike | None = None,
    ) -> None:
        """Draw a disc, of whose radius the outer `softness` fades.

        For a gradient map, `row` and `offset` pick and cycle the gradient. For displacement, `push`
        moves the picture by (x, y) pixels and `bulge` by that many outwards; given only those, the disc
        does not show in a mask, so that one layer can serve as both.
        """
        meaning = _meaning(color, row, offset, push, bulge) or {"row": 0}
        self._add(Stamp(*points(center, "center"), radius, 0.0, opacity, softness=softness, **meaning))

    def ring(
        self,
        center: ArrayLike,
        radius: ArrayLike,
        width: ArrayLike,
        *,
        softness: ArrayLike = 1.0,
        opacity: ArrayLike = 1.0,
        color: ColorLike | None = None,
        row: ArrayLike | None = None,
        offset: ArrayLike | None = None,
        push: ArrayLike | None = None,
        bulge: ArrayLike | None = None,
    ) -> None:
        """Draw a band `width` pixels wide along a circle. The keywords are those of `disc`."""
        meaning = _meaning(color, row, offset, push, bulge) or {"row": 0}
        (width,) = columns(width=width)
        self._add(Stamp(*points(center, "center"), width / 2, radius, opacity, softness=softness, **meaning))

    def _add(self, stamp: Stamp) -> None:
        rows = rows_of(stamp, "a stamp")
        if not isinstance(rows, tuple):
            self._batches.append(rows)
        elif self._batches and isinstance(self._batches[-1], list):
            self._batches[-1].append(stamp)
        else:
            self._batches.append([stamp])
        self._records = None

    def records(self) -> NDArray[np.float64]:
        """For each stamp, its box and then its fields, from the origin."""
        if self._records is None:
            stamps = np.concatenate([np.empty((0, FIELDS)), *self._batches])
            self._batches = [stamps]
            self._records = _with_boxes(stamps)
        records = self._records.copy()
        records[:, :6] -= self._origin * 3
        return records

    def __len__(self) -> int:
        return sum(map(len, self._batches))

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<Layer {self._size[0]}x{self._size[1]}>"


def _meaning(
    color: ColorLike | None, row: Any, offset: Any, push: ArrayLike | None, bulge: ArrayLike | None
) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if color is not None:
        fields.update(zip(("red", "green", "blue", "paints"), parse_color(color), strict=True))
    if row is not None or offset is not None:
        fields.update(row=0 if row is None else row, offset=0.0 if offset is None else offset)
    if push is not None or bulge is not None:
        fields.setdefault("paints", float(bool(fields)))
        fields["push_x"], fields["push_y"] = (0.0, 0.0) if push is None else points(push, "push")
        fields["bulge"] = 0.0 if bulge is None else bulge
    return fields


def _with_boxes(stamps: NDArray[np.float64]) -> NDArray[np.float64]:
    stamps = stamps[(stamps[:, 2] > 0) & (stamps[:, 4] > 0)]  # what has shrunk or faded away
    each = Stamp(*stamps.T)
    cos, sin = np.abs(np.cos(each.angle)), np.abs(np.sin(each.angle))
    turned = [each.half_width * cos + each.half_height * sin, each.half_width * sin + each.half_height * cos]
    reach = np.where(each.start < 0, each.half_width + each.half_height, turned).T + 1
    return np.concatenate([stamps[:, :2] - reach, stamps[:, :2] + reach, stamps], 1)
