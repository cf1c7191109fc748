"""PIL images as frames. Pillow lends the memory of most through the Arrow interface."""

import ctypes
from typing import Any

import numpy as np

from shadeloom.errors import BadValueError
from shadeloom.frames import arrays
from shadeloom.frames.view import View, packed_format, pixel_format

_CHANNELS = {"L": 1, "LA": 2, "RGB": 3, "RGBA": 4}
_FORMATS = {"RGB": pixel_format("uint8", 3, (0, 1, 2), 4), "RGBA": packed_format("uint8", 4)}
_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _ArrowArray(ctypes.Structure):
    _fields_ = (
        ("counts", ctypes.c_int64 * 5),
        ("buffers", ctypes.POINTER(ctypes.c_void_p)),
        ("children", ctypes.POINTER(ctypes.c_void_p)),
    )


def lent_view(image: Any) -> View | None:
    """None for an image in another mode, one that borrows its own memory, or one in several blocks."""
    format = _FORMATS.get(image.mode)
    if format is None or "transparency" in image.info or not all(image.size):
        return None
    image.load()
    if image.readonly:
        return None
    try:
        _, capsule = image.__arrow_c_array__()
    except ValueError:
        return None
    texels = _ArrowArray.from_address(_ArrowArray.from_address(_pointer(capsule, b"arrow_array")).children[0])
    width, height = image.size
    return View(format, (texels.buffers[1], width, height, 4 * width, 4, 1, 0, 4 * width * height), capsule)


def writable_view(image: Any) -> View:
    """The image's own memory, or else a draft for `deliver`."""
    if image.mode not in _CHANNELS:
        raise BadValueError(f"is a PIL image in mode {image.mode!r}; use one of {', '.join(_CHANNELS)}")
    return lent_view(image) or arrays.view(
        np.empty((image.height, image.width, _CHANNELS[image.mode]), np.uint8)
    )


def deliver(image: Any, drawn: View) -> None:
    if isinstance(drawn.owner, np.ndarray):
        image.load()
        if image.readonly:  # it shares a buffer that is not ours to write; paste() unshares it
            image.paste(0, (0, 0, 1, 1))
        image.frombytes(drawn.owner)


def new_like(image: Any, source: View, size: tuple[int, int], channels: int) -> Any:
    from PIL import Image

    result = Image.new("RGBA"[:channels], size, None)
    kept = ("dpi", "exif", "icc_profile") if image.mode in ("RGB", "RGBA", "P") else ("dpi", "exif")
    result.info = {key: image.info[key] for key in kept if key in image.info}
    return result
