"""NumPy arrays as frames, without copying."""

from functools import lru_cache
from typing import Any

import numpy as np

from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.frames.view import DTYPES, PixelFormat, View, pixel_format

Array = np.ndarray[Any, Any]
MAX_SIDE = 2**21  # float32 still tells pixel centres apart


def view(array: Array) -> View:
    format, origin, layout = _layout(array.dtype, array.shape, array.strides)
    return View(format, (array.ctypes.data + origin, *layout), array)


def writable_view(array: Array) -> View:
    if not array.flags.writeable:
        raise BadValueError("is read-only; pass a copy, as in np.array(image)")
    return view(array)


def new_like(array: Array, source: View, size: tuple[int, int], channels: int) -> Array:
    return np.empty((size[1], size[0], channels), array.dtype)


@lru_cache(maxsize=256)
def _layout(
    dtype: np.dtype[Any], shape: tuple[int, ...], strides: tuple[int, ...]
) -> tuple[PixelFormat, int, tuple[int, int, int, int, int, int, int]]:
    if dtype.name not in DTYPES or not dtype.isnative:
        raise BadTypeError(f"has dtype {dtype}; convert it with astype to one of {', '.join(DTYPES)}")
    if len(shape) not in (2, 3) or (len(shape) == 3 and not 1 <= shape[2] <= 4):
        raise BadValueError(f"has shape {shape}; an image is (height, width) or (height, width, 1..4)")
    if not 1 <= min(shape[:2]) <= max(shape[:2]) <= MAX_SIDE:
        raise BadValueError(f"has shape {shape}; each side must be from 1 to {MAX_SIDE:,} pixels")

    item = dtype.itemsize
    height, width, channels = (*shape, 1)[:3]
    pitch, step, plane = (*strides, item)[:3]
    # NumPy gives an axis of length one any stride at all.
    plane = plane if channels > 1 else item
    step = step if width > 1 else channels * item
    pitch = pitch if height > 1 else 0
    spans = ((height - 1) * pitch, (width - 1) * step, (channels - 1) * plane)
    low, high = sum(min(span, 0) for span in spans), sum(max(span, 0) for span in spans) + item
    huge = high - low >= 2**31 - 4096

    reach = abs(spans[2]) + item
    if step % item == plane % item == 0 and plane != 0 and reach <= step <= 4 * item:
        origin = min(spans[2], 0)  # a BGR view starts at its last byte
        offsets = tuple((channel * plane - origin) // item for channel in range(channels))
        format = pixel_format(dtype.name, channels, offsets, step // item, clipped=reach < step, huge=huge)
    else:
        origin = 0
        format = pixel_format(dtype.name, channels, None, 1 if step == item else None, huge=huge)
    return format, origin, (width, height, pitch, step, plane, low - origin, high - origin)
