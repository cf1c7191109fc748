"""Writing GIF89a. Each frame has its own palette, and holds only the pixels that changed."""

import itertools
import struct
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from shadeloom.formats.animation.changes import box_round, in_ticks, packed
from shadeloom.formats.frame import Frame
from shadeloom.formats.pixels import Pixels

_SHORTEST = 2  # browsers show anything shorter for a tenth of a second
_KEEP, _CLEAR = 1, 2  # what becomes of a frame when its time is up
_PALETTE_SAMPLES = 20_000


def write_gif(file: BinaryIO, frames: Iterable[Frame], *, plays: int, alpha: bool, dither: bool) -> None:
    """Each frame's alpha is 0 or 255."""
    timed = itertools.chain(in_ticks(frames, 100, _SHORTEST, 65535), [None])
    shown = None
    for current, following in itertools.pairwise(timed):
        assert current is not None
        pixels, ticks = current
        opaque = pixels[..., 3] > 0
        if not file.tell():
            file.write(_header(pixels, plays))
        # A frame cannot make a pixel transparent, so the one before it must clear the canvas.
        clears = following is not None and bool((opaque & (following[0][..., 3] == 0)).any())
        drawn = opaque if shown is None else opaque & (packed(pixels) != packed(shown))
        rows, columns = box_round(np.ones_like(opaque) if clears or shown is None else drawn)
        box = rows, columns
        indices, palette, hole = _indexed(pixels[box], drawn[box], opaque[box], alpha, dither)
        options = {"duration": 10 * ticks, "disposal": _CLEAR if clears else _KEEP}
        options |= {} if hole is None else {"transparency": hole}
        file.writelines(_encoded(indices, palette, (columns.start, rows.start), options))
        shown = None if clears else pixels
    file.write(b";")


def _header(pixels: Pixels, plays: int) -> bytes:
    height, width = pixels.shape[:2]
    screen = b"GIF89a" + struct.pack("<HHBBB", width, height, 0xF0, 0, 0) + bytes(6)
    repeats = struct.pack("<H", max(plays - 1, 0))
    return screen if plays == 1 else screen + b"!\xff\x0bNETSCAPE2.0\x03\x01" + repeats + b"\0"


def _indexed(
    pixels: Pixels, drawn: NDArray[np.bool_], opaque: NDArray[np.bool_], alpha: bool, dither: bool
) -> tuple[Pixels, Pixels, int | None]:
    """Indices, their palette, and the index that draws nothing."""
    numbers = packed(pixels)
    colors = np.unique(numbers[drawn])
    # With no index to spare for the unchanged pixels, draw them again if that takes no more colours.
    full = len(colors) == 256 and opaque.all() and np.isin(numbers, colors).all()
    if len(colors) < 256 or full:
        indices, palette = np.searchsorted(colors, numbers), colors.view(np.uint8).reshape(-1, 4)[:, :3]
    else:
        indices, palette = _quantized(pixels, drawn, dither)
    if full or (drawn.all() and not alpha):
        return indices.astype(np.uint8), palette, None
    hole = len(palette)
    return np.where(drawn, indices, hole).astype(np.uint8), np.pad(palette, ((0, 1), (0, 0))), hole


def _quantized(pixels: Pixels, drawn: NDArray[np.bool_], dither: bool) -> tuple[Pixels, Pixels]:
    from PIL import Image

    wanted = pixels[drawn][:, :3]
    if len(wanted) > _PALETTE_SAMPLES:
        wanted = wanted[np.random.default_rng(0).integers(len(wanted), size=_PALETTE_SAMPLES)]
    # Coverage keeps small bright details, and the rounds of k-means then favour the common colours.
    chosen = Image.fromarray(wanted[None]).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=400)
    palette = np.array(chosen.getpalette(), np.uint8).reshape(-1, 3)[:255]
    # Pixels that are not drawn must spread no error.
    image = Image.fromarray(np.where(drawn[..., None], pixels[..., :3], palette[0]))
    method = Image.Dither.FLOYDSTEINBERG if dither else Image.Dither.NONE
    return np.asarray(image.quantize(palette=chosen, dither=method)), palette


def _encoded(
    indices: Pixels, palette: Pixels, place: tuple[int, int], options: dict[str, int]
) -> list[bytes]:
    from PIL import GifImagePlugin, Image

    image = Image.fromarray(indices)
    image.putpalette(palette.tobytes())
    return GifImagePlugin.getdata(image, place, include_color_table=True, **options)
