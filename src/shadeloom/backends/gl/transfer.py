"""Moving pixels between memory and textures."""

from collections.abc import Callable
from typing import Any

import numpy as np

from shadeloom.backends.gl.device import Device, Sheet, TextureSpec
from shadeloom.backends.gl.glsl import TABLE_BITS, component_order
from shadeloom.frames.view import PixelFormat, View

Lend = Callable[[TextureSpec], Sheet]
DTYPES = {"uint8": "f1", "uint16": "nu2", "float16": "f2", "float32": "f4", "float64": "f4"}


def _carrier(format: PixelFormat) -> str:
    return "float32" if format.dtype == "float64" else format.dtype


def upload(device: Device, view: View, lend: Lend) -> Sheet:
    if view.fixed:
        return device.kept(view, lambda: _filled(view, lambda spec: Sheet(device.context, spec)))  # type: ignore[no-any-return]
    return _filled(view, lend)


def _filled(view: View, lend: Lend) -> Sheet:
    with np.errstate(over="ignore"):
        pixels = np.ascontiguousarray(view.as_array(), _carrier(view.format))
    if view.format.padded:
        pixels = _folded(pixels[0])
    height, width, components = pixels.shape
    sheet = lend(TextureSpec((width, height), components, DTYPES[view.format.dtype]))
    sheet.texture.write(pixels)
    return sheet


def _folded(entries: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """A table in rows. Sizes go up in steps, so that a list that changes each frame reuses its texture."""
    width = min(1 << (len(entries) - 1).bit_length(), 2**TABLE_BITS)
    rows = -(-len(entries) // width)
    folded = np.zeros((rows * width, 4), np.float32)
    folded[: len(entries)] = entries
    return folded.reshape(rows, width, 4)


def target_spec(view: View) -> TextureSpec:
    """GL need not be able to draw on three components."""
    return TextureSpec(view.size, 4, DTYPES[view.format.dtype])


def download(sheet: Sheet, view: View) -> None:
    format, pixels = view.format, view.as_array()
    components, dtype = pixels.shape[2], DTYPES[format.dtype]
    if pixels.flags.c_contiguous and components == format.channels and format.dtype != "float64":
        sheet.framebuffer.read_into(pixels, components=components, dtype=dtype)
        return
    drawn = sheet.staging(pixels.shape, _carrier(format))
    sheet.framebuffer.read_into(drawn, components=components, dtype=dtype)
    if components == format.channels:
        pixels[...] = drawn
    else:
        for component in component_order(format):  # the rest of each texel is someone else's
            pixels[..., component] = drawn[..., component]
