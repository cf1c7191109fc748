"""Small pictures for a notebook to show."""

import io

import numpy as np

from shadeloom.formats.pixels import Pixels, to_depth, to_floats, to_rgba

_WIDTH = 512
_MOST_SIDE = 1024


def on_checks(pixels: Pixels, side: int = 8) -> Pixels:
    """8-bit RGB, with a chequerboard showing through what is transparent."""
    rgba = np.clip(np.nan_to_num(to_floats(to_rgba(pixels))), 0, 1)
    rows, columns = np.indices(rgba.shape[:2]) // side
    checks = np.where((rows + columns) % 2, 0.42, 0.5)[..., None]
    return to_depth(checks + (rgba[..., :3] - checks) * rgba[..., 3:], np.uint8)


def png_bytes(pixels: Pixels) -> bytes:
    """A large picture is thinned out, so that it does not swell the notebook."""
    from PIL import Image

    step, file = -(-max(pixels.shape[:2]) // _MOST_SIDE), io.BytesIO()
    Image.fromarray(on_checks(pixels[::step, ::step])).save(file, "PNG")
    return file.getvalue()


def swatches(colors: Pixels) -> Pixels:
    """A square for each of (N, 4) colours, in rows."""
    columns = min(len(colors), max(16, int(np.ceil(np.sqrt(len(colors))))))
    grid = np.pad(colors, ((0, -len(colors) % columns), (0, 0))).reshape(-1, columns, 4)
    side = min(max(_WIDTH // columns, 1), 40)
    return grid.repeat(side, 0).repeat(side, 1)


def ramps(texels: Pixels, width: int = _WIDTH) -> Pixels:
    """A band for each row of (rows, n, 4) colours."""
    rows, length, _ = texels.shape
    place = np.linspace(0, length - 1, width)
    before = place.astype(int)
    share = (place - before)[:, None]
    texels = texels[:: -(-rows // 256)]
    bands = texels[:, before] * (1 - share) + texels[:, np.minimum(before + 1, length - 1)] * share
    return np.asarray(bands, np.float32).repeat(min(256 // len(bands), 40), 0)
