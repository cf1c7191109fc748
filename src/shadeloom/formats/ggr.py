"""GIMP's `.ggr` gradients."""

import colorsys

import numpy as np
from numpy.typing import NDArray

from shadeloom.errors import BadFileError
from shadeloom.formats.files import StrPath, bad_line, counted_rows, excerpt, lines_after, quoted

TEXELS = 1021  # 4 x 255 + 1: every 8-bit grey lands on a texel, as do a half and the quarters
MAX_FILE_BYTES = 1 << 22

Floats = NDArray[np.float64]

_TINY, _BLENDS = 1e-10, 6
_RGB, _HSV_RISING, _HSV_FALLING = range(3)


def _weights(position: Floats, middle: Floats, blend: Floats) -> Floats:
    """In the file's numbering: linear, curved, sinusoidal, spherical rising, spherical falling, step."""
    before = 0.5 * position / np.maximum(middle, _TINY)
    after = 0.5 + 0.5 * (position - middle) / np.maximum(1 - middle, _TINY)
    linear = np.where(position <= middle, before, after)
    blends = (
        linear,
        position ** (np.log(0.5) / np.log(np.clip(middle, _TINY, 1 - _TINY))),
        (1 - np.cos(np.pi * linear)) / 2,
        np.sqrt(np.maximum(1 - (1 - linear) ** 2, 0)),
        1 - np.sqrt(np.maximum(1 - linear**2, 0)),
        position >= middle,
    )
    return np.asarray(np.choose(blend.astype(int), blends))


def _through_hues(ends: Floats, weight: float, coloring: float) -> tuple[float, float, float]:
    start, end = (list(colorsys.rgb_to_hsv(*rgb)) for rgb in np.maximum(ends[:, :3], 0).tolist())
    # Equal hues go the whole way round.
    if coloring == _HSV_RISING and end[0] <= start[0]:
        end[0] += 1
    if coloring == _HSV_FALLING and end[0] >= start[0]:
        end[0] -= 1
    hue, saturation, value = (first + (last - first) * weight for first, last in zip(start, end, strict=True))
    return colorsys.hsv_to_rgb(hue % 1, saturation, value)


def _colors_at(positions: Floats, segments: Floats) -> Floats:
    """Each position has the row of its own segment."""
    left, middle, right, blend, coloring = segments[:, [0, 1, 2, 11, 12]].T
    ends, width = segments[:, 3:11].reshape(-1, 2, 4), right - left
    shares = np.clip((np.array([positions, middle]) - left) / np.maximum(width, _TINY), 0, 1)
    along, middle = np.where(width < _TINY, 0.5, shares)
    weights = _weights(along, middle, blend)
    colors: Floats = ends[:, 0] + (ends[:, 1] - ends[:, 0]) * weights[:, None]
    for index in np.flatnonzero(coloring != _RGB):
        colors[index, :3] = _through_hues(ends[index], weights[index], coloring[index])
    return colors


def read_ggr(path: StrPath) -> NDArray[np.float32]:
    """(TEXELS, 4) straight RGBA."""
    every_line = lines_after("GIMP Gradient", path, limit=MAX_FILE_BYTES)
    lines = [each for each in every_line if not each[1].lower().startswith(("name:", "#"))]
    if len(lines) < 2:
        raise BadFileError(f"{quoted(path)} has no segments; export it again")
    segments = np.array([_segment(path, *row) for row in counted_rows(path, lines)])

    # The first segment to reach a position colours it, which also settles gaps and overlaps.
    positions = np.linspace(0, 1, TEXELS)
    reach = np.maximum.accumulate(segments[:, 2])
    owners = np.minimum(np.searchsorted(reach, positions), len(segments) - 1)
    return _colors_at(positions, segments[owners]).astype(np.float32)


def _segment(path: StrPath, number: int, line: str) -> list[float]:
    """Its left, middle and right, RGBA at each end, blend type and colour type."""
    try:
        values = [float(word) for word in line.split()]
    except ValueError:
        values = []
    # The last two of 15 tie an end to the painter's current colours; the stored colours stand in for those.
    if len(values) not in (13, 15) or not all(abs(value) < 1e6 for value in values):
        raise bad_line(path, number, f"{excerpt(line)} must be 13 or 15 finite numbers")
    left, _, right = values[:3]
    if not -1e-4 <= left <= right <= 1 + 1e-4:
        raise bad_line(path, number, f"a segment must run upwards within 0..1, not from {left} to {right}")
    blend, coloring = values[11:13]
    if blend not in range(_BLENDS) or coloring not in (_RGB, _HSV_RISING, _HSV_FALLING):
        raise bad_line(path, number, "the blend type must be from 0 to 5, and the colour type from 0 to 2")
    return values[:13]
