"""What the writers share: the clock, and the part of a frame that differs from the last."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from shadeloom.formats.frame import Frame
from shadeloom.formats.pixels import Pixels

Box = tuple[slice, slice]


class Slowed(float):
    """The tenth of a second for which browsers show a GIF's or WebP's frame that asks for next to no time."""

    asked: float

    @classmethod
    def instead_of(cls, seconds: float) -> "Slowed":
        slowed = cls(0.1)
        slowed.asked = seconds
        return slowed


def in_ticks(frames: Iterable[Frame], rate: int, shortest: int, longest: int) -> Iterator[tuple[Pixels, int]]:
    """Whole durations whose rounding does not add up. Frames that come too fast are left out."""
    wanted, written = 0.0, 0
    for frame in frames:
        if shortest > 1 and isinstance(frame.duration, Slowed):  # this format slows it too, so ask the same
            yield frame.pixels, round(frame.duration.asked * rate)
            continue
        wanted += frame.duration * rate
        if written and wanted - written < shortest / 2:
            continue
        ticks = max(round(wanted) - written, shortest)
        written += ticks
        for start in range(0, ticks, longest):
            yield frame.pixels, min(ticks - start, longest)


def packed(rgba: Pixels) -> NDArray[np.uint32]:
    """Each pixel of a contiguous RGBA image as one number."""
    return rgba.view(np.uint32)[..., 0]


def box_round(marked: NDArray[np.bool_], align: int = 1) -> Box:
    """At least one pixel, as no format has an empty frame."""

    def span(axis: int) -> slice:
        found = np.flatnonzero(marked.any(axis=axis))
        return slice(int(found[0]) // align * align, int(found[-1]) + 1) if len(found) else slice(0, 1)

    return span(1), span(0)


def patches(frames: Iterable[tuple[Pixels, int]], align: int = 1) -> Iterator[tuple[Pixels, int, int, int]]:
    """The pixels to replace, their left and top, and their duration. The first patch is whole."""
    last = None
    for pixels, ticks in frames:
        changed = np.ones(pixels.shape[:2], bool) if last is None else packed(pixels) != packed(last)
        rows, columns = box_round(changed, align)
        yield pixels[rows, columns], columns.start, rows.start, ticks
        last = pixels
