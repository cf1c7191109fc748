"""3D LUTs laid out as images: a square of cells, a strip, a Hald CLUT, or an atlas of strips."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from shadeloom.errors import BadFileError, BadValueError, suggest
from shadeloom.formats.cube import MAX_CUBE_SIZE
from shadeloom.formats.pixels import Pixels, color_channels, to_floats, with_channels

_KINDS = ("square", "strip", "hald", "atlas")
Layout = Literal[
    "auto",
    "square",
    "strip",
    "hald",
    "atlas",
    "square-flipped",
    "strip-flipped",
    "hald-flipped",
    "atlas-flipped",
]
LAYOUTS = get_args(Layout)

_LUMA = np.array([0.299, 0.587, 0.114])
# An identity has a roughness of 1, harsh grades up to about 2, and photographs far more.
_SMOOTH, _TOO_ROUGH = 2.0, 5.0
_CLEARLY_SMOOTHER = 0.85  # of the next best reading's roughness


@dataclass(frozen=True, eq=False)
class _Reading:
    kind: str
    tables: Pixels  # indexed [table, b, g, r, channel]


def cube_from_image(
    image: Pixels, name: str, *, layout: str = "auto", index: int | None = None
) -> NDArray[np.float32]:
    """A new (N, N, N, 3) table indexed [r, g, b]. `name` stands for the image in messages."""
    if layout not in LAYOUTS:
        raise BadValueError(f"{name}: there is no layout {layout!r}; {suggest(str(layout), LAYOUTS)}")
    pixels = color_channels(with_channels(image, name))
    pixels = np.broadcast_to(pixels, (*pixels.shape[:2], 3))
    height, width = pixels.shape[:2]
    kinds = [kind for kind in _KINDS if layout in ("auto", kind, f"{kind}-flipped")]
    sizes = {kind: size for kind in kinds if (size := _size(kind, width, height))}
    if not sizes:
        raise BadFileError(
            f"{name} is {width}x{height}, which fits no {'' if layout == 'auto' else layout + ' '}LUT layout "
            f"of 2 to {MAX_CUBE_SIZE} points; use it unscaled: a square or Hald such as 512x512, "
            "a strip such as 1024x32, or an atlas of strips"
        )
    if layout == "auto":
        reading = _smoothest([_right_way_up(pixels, *each) for each in sizes.items()], name)
    else:
        reading = _read(pixels, kinds[0], sizes[kinds[0]], flipped=layout.endswith("-flipped"))

    count = len(reading.tables)
    if index is None and count > 1:
        raise BadFileError(f"{name} is an atlas of {count} LUTs; pick one with index=0 to {count - 1}")
    if index is not None and not (isinstance(index, int | np.integer) and 0 <= index < count):
        raise BadValueError(f"{name} has no LUT at index={index!r}; choose from 0 to {count - 1}")
    return to_floats(reading.tables[int(index or 0)].transpose(2, 1, 0, 3))


def image_from_cube(cube: Pixels, layout: str) -> Pixels:
    """An (N, N, N, 3) table indexed [r, g, b], laid out as a strip, a square or a Hald CLUT."""
    size, kind = len(cube), layout.removesuffix("-flipped")
    across = size if kind == "strip" else math.isqrt(size)
    if kind != "strip" and across * across != size:
        raise BadValueError(
            f"the {kind} layout needs a size such as 16, 36 or 64, not {size}; or use a strip"
        )
    cells = cube.transpose(2, 1, 0, 3)
    if kind != "hald":
        cells = cells.reshape(-1, across, size, size, 3).swapaxes(1, 2)
    image = cells.reshape(-1, across * size, 3)
    return image if kind == layout else image[::-1]


def _size(kind: str, width: int, height: int) -> int | None:
    """Points along each axis, if the image fits this layout."""
    if kind == "atlas":
        size = math.isqrt(width)
        fits = size * size == width and height % size == 0
    else:
        size = round(math.cbrt(width * height))
        fits = size**3 == width * height
        if kind == "hald":
            fits &= width == height
        else:
            fits &= width % size == 0 == height % size and (size in (width, height)) == (kind == "strip")
    return size if fits and 2 <= size <= MAX_CUBE_SIZE else None


def _read(pixels: Pixels, kind: str, size: int, *, flipped: bool) -> _Reading:
    if flipped and kind != "atlas":
        pixels = pixels[::-1]
    if kind != "hald":
        pixels = pixels.reshape(len(pixels) // size, size, -1, size, 3).swapaxes(1, 2)
    tables = pixels.reshape(-1, size, size, size, 3)
    # An atlas is counted from the top whichever way its green runs.
    return _Reading(kind, tables[:, :, ::-1] if flipped and kind == "atlas" else tables)


def _right_way_up(pixels: Pixels, kind: str, size: int) -> _Reading:
    """Black and white lie further apart in luma than magenta and green, even through a negative."""

    def span(reading: _Reading) -> float:
        black, white = (to_floats(reading.tables[:, end, end, end]) for end in (0, -1))
        return float(np.abs((white - black) @ _LUMA).mean())

    upright, flipped = (_read(pixels, kind, size, flipped=flipped) for flipped in (False, True))
    if span(flipped) > span(upright) + 0.1 and _roughness(flipped) < _SMOOTH:
        return flipped
    return upright


def _smoothest(readings: list[_Reading], name: str) -> _Reading:
    """Read in the wrong layout, a table jumps back and forth along some axis."""
    # A strip's shape also fits an atlas: of one LUT if it lies down, or of many tiny ones if it stands up.
    if len(readings) == 1 or readings[0].kind == "strip":
        return readings[0]
    scores = {reading: _roughness(reading) for reading in readings}
    best, *others = sorted(readings, key=scores.__getitem__)
    rivals = [each for each in others if scores[best] > _CLEARLY_SMOOTHER * scores[each]]
    if scores[best] < _TOO_ROUGH and all(np.array_equal(best.tables, each.tables) for each in rivals):
        return best
    choices = " or ".join(f"layout={reading.kind!r}" for reading in readings)
    raise BadFileError(f"{name} does not look like a LUT in just one layout; if it is a LUT, give {choices}")


def _roughness(reading: _Reading) -> float:
    """How far the colour travels along lines through the table, over how far it gets from end to end."""
    some = slice(None, None, reading.tables.shape[1] // 8 | 1)  # odd, to miss no column of cells
    travel = progress = 1e-6
    for axis in (1, 2, 3):
        steps = np.diff(to_floats(np.moveaxis(reading.tables, axis, 3)[:, some, some]), axis=3)
        travel += float(np.abs(steps).sum(axis=3).mean())
        progress += float(np.abs(steps.sum(axis=3)).mean())
    return travel / progress
