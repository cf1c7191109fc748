"""GIMP's `.ggr` gradients."""

import colorsys
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shadeloom.errors import BadFileError
from shadeloom.formats.files import StrPath, bad_line, counted_rows, excerpt, lines_after, quoted

TEXELS = 1021  # 4 x 255 + 1: every 8-bit grey lands on a texel, as do a half and the quarters
MAX_FILE_BYTES = 1 << 22

_TINY = 1e-10
_RGB, _HSV_RISING, _HSV_FALLING = range(3)


def _linear(position: float, middle: float) -> float:
    if position <= middle:
        return 0.5 * position / max(middle, _TINY)
    return 0.5 + 0.5 * (position - middle) / max(1 - middle, _TINY)


def _curved(position: float, middle: float) -> float:
    return math.pow(position, math.log(0.5) / math.log(min(max(middle, _TINY), 1 - _TINY)))


# In the file's numbering: linear, curved, sinusoidal, spherical rising, spherical falling, step.
_BLENDS: tuple[Callable[[float, float], float], ...] = (
    _linear,
    _curved,
    lambda position, middle: (1 - math.cos(math.pi * _linear(position, middle))) / 2,
    lambda position, middle: math.sqrt(max(1 - (1 - _linear(position, middle)) ** 2, 0)),
    lambda position, middle: 1 - math.sqrt(max(1 - _linear(position, middle) ** 2, 0)),
    lambda position, middle: float(position >= middle),
)


@dataclass(frozen=True)
class _Segment:
    left: float
    middle: float
    right: float
    start: list[float]
    end: list[float]
    blend: int
    coloring: int

    def color_at(self, position: float) -> list[float]:
        width = self.right - self.left
        if width < _TINY:
            along = middle = 0.5
        else:
            along, middle = (min(max((each - self.left) / width, 0), 1) for each in (position, self.middle))
        weight = _BLENDS[self.blend](along, middle)
        color = _mix(self.start, self.end, weight)
        if self.coloring != _RGB:
            start, end = (
                list(colorsys.rgb_to_hsv(*(max(each, 0) for each in rgba[:3])))
                for rgba in (self.start, self.end)
            )
            # Equal hues go the whole way round.
            if self.coloring == _HSV_RISING and end[0] <= start[0]:
                end[0] += 1
            if self.coloring == _HSV_FALLING and end[0] >= start[0]:
                end[0] -= 1
            hue, saturation, value = _mix(start, end, weight)
            color[:3] = colorsys.hsv_to_rgb(hue % 1, saturation, value)
        return color


def _mix(start: list[float], end: list[float], weight: float) -> list[float]:
    return [first + (last - first) * weight for first, last in zip(start, end, strict=True)]


def read_ggr(path: StrPath) -> NDArray[np.float32]:
    """(TEXELS, 4) straight RGBA."""
    every_line = lines_after("GIMP Gradient", path, limit=MAX_FILE_BYTES)
    lines = [each for each in every_line if not each[1].lower().startswith(("name:", "#"))]
    if len(lines) < 2:
        raise BadFileError(f"{quoted(path)} has no segments; export it again")
    segments = [_segment(path, *row) for row in counted_rows(path, lines)]

    # The first segment to reach a position colours it, which also settles gaps and overlaps.
    positions = np.linspace(0, 1, TEXELS)
    reach = np.maximum.accumulate([segment.right for segment in segments])
    owners = np.minimum(np.searchsorted(reach, positions), len(segments) - 1)
    colors = [segments[owner].color_at(at) for owner, at in zip(owners, positions.tolist(), strict=True)]
    return np.array(colors, np.float32)


def _segment(path: StrPath, number: int, line: str) -> _Segment:
    try:
        values = [float(word) for word in line.split()]
    except ValueError:
        values = []
    # The last two of 15 tie an end to the painter's current colours; the stored colours stand in for those.
    if len(values) not in (13, 15) or not all(abs(value) < 1e6 for value in values):
        raise bad_line(path, number, f"{excerpt(line)} must be 13 or 15 finite numbers")
    left, middle, right = values[:3]
    if not -1e-4 <= left <= right <= 1 + 1e-4:
        raise bad_line(path, number, f"a segment must run upwards within 0..1, not from {left} to {right}")
    blend, coloring = values[11:13]
    if blend not in range(len(_BLENDS)) or coloring not in (_RGB, _HSV_RISING, _HSV_FALLING):
        raise bad_line(path, number, "the blend type must be from 0 to 5, and the colour type from 0 to 2")
    return _Segment(left, middle, right, values[3:7], values[7:11], int(blend), int(coloring))
