"""Moving pixels between memory and textures."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from shadeloom.backends.gl.device import Device, Sheet, TextureSpec
from shadeloom.backends.gl.glsl import TABLE_BITS, component_order
from shadeloom.frames.view import View

Array = np.ndarray[Any, Any]

DTYPES = {"uint8": "f1", "uint16": "nu2", "float16": "f2", "float32": "f4", "float64": "f4"}
_BAND_BYTES = 2**19  # pixels that GL cannot take as they lie go through a band that stays in the cache
_TRANSPOSED_COLUMNS = 256  # copied at once, since each has a line of the cache to itself


def upload(device: Device, view: View) -> Sheet:
    if view.fixed:
        return device.kept(view, lambda: filled(Sheet(device.context, spec_of(view)), view))
    return filled(device.pool.lend(spec_of(view)), view)


def spec_of(view: View) -> TextureSpec:
    """A table's size goes up in steps, so that a list that changes each frame reuses its texture."""
    format, (width, height) = view.format, view.size
    if format.padded:
        folded = min(1 << (width - 1).bit_length(), 2**TABLE_BITS)
        return TextureSpec((folded, -(-width // folded)), 4, "f4")
    return TextureSpec((width, height), _depth(view), DTYPES[format.dtype])


def _depth(view: View) -> int:
    format = view.format
    return format.channels if format.step == format.channels else int(view.as_array().shape[2])


def filled(sheet: Sheet, view: View, *, turn: bool = False) -> Sheet:
    pixels = view.as_array()[:: -1 if turn else 1]
    if view.format.padded:
        pixels = _folded(pixels[0], *sheet.spec.size)
    if _is_as_gl_has_it(pixels):
        sheet.texture.write(pixels)
        return sheet
    with np.errstate(over="ignore"):
        for rows, band, viewport in _bands(pixels):
            _copy(band, rows)
            sheet.texture.write(band, viewport=viewport)
    return sheet


def _folded(entries: Array, width: int, height: int) -> Array:
    folded = np.zeros((height * width, 4), np.float32)
    folded[: len(entries)] = entries
    return folded.reshape(height, width, 4)


def target_spec(view: View) -> TextureSpec:
    """GL need not be able to draw on three components."""
    return TextureSpec(view.size, 4, DTYPES[view.format.dtype])


def download(sheet: Sheet, view: View, *, turn: bool = False) -> None:
    pixels, order = view.as_array()[:: -1 if turn else 1], component_order(view.format)
    components, dtype = pixels.shape[2], sheet.spec.dtype
    if components == len(order) and _is_as_gl_has_it(pixels):
        sheet.framebuffer.read_into(pixels, components=components, dtype=dtype)
        return
    for rows, band, viewport in _bands(pixels):
        sheet.framebuffer.read_into(band, viewport, components=components, dtype=dtype)
        if components == len(order):
            _copy(rows, band)
        else:
            _merge(rows, band, order)


def _is_as_gl_has_it(pixels: Array) -> bool:
    return pixels.flags.c_contiguous and pixels.itemsize < 8


def _bands(pixels: Array) -> Iterator[tuple[Array, Array, tuple[int, int, int, int]]]:
    """Some rows, memory for them as GL has them, and their place in the texture."""
    height, width, components = pixels.shape
    dtype = np.dtype(np.float32) if pixels.itemsize == 8 else pixels.dtype
    count = min(max(_BAND_BYTES // (width * components * dtype.itemsize), 1), height)
    band = np.empty((count, width, components), dtype)
    for top in range(0, height, count):
        rows = pixels[top : top + count]
        yield rows, band[: len(rows)], (0, top, width, len(rows))


def _copy(target: Array, source: Array) -> None:
    """Unless whole rows are alike, NumPy would run its inner loop over the channels of one pixel."""
    if all(each[0].flags.c_contiguous for each in (target, source)):
        target[...] = source
        return
    _, width, components = target.shape
    is_transposed = any(abs(each.strides[1]) > abs(each.strides[0]) for each in (target, source))
    step = _TRANSPOSED_COLUMNS if is_transposed else width
    for left, component in product(range(0, width, step), range(components)):
        target[:, left : left + step, component] = source[:, left : left + step, component]


def _merge(target: Array, source: Array, components: tuple[int, ...]) -> None:
    """Only some components: the rest of each texel is someone else's, such as a Surface's unused byte."""
    if target.dtype == np.uint8 and target.shape[2] == 4 and target[0].flags.c_contiguous:
        ours = np.frombuffer(bytes(255 * (each in components) for each in range(4)), np.uint32)[0]
        old, new = target.view(np.uint32), source.view(np.uint32)
        new ^= old
        new &= ours
        old ^= new
    else:
        for component in components:
            target[..., component] = source[..., component]
