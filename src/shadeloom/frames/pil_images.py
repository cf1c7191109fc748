"""PIL images as frames. Pillow lends the memory of most through the Arrow interface."""

import ctypes
from typing import Any

import numpy as np

from shadeloom.errors import BadValueError
from shadeloom.frames import arrays
from shadeloom.frames.view import View, packed_format, pixel_format

_CHANNELS = {"L": 1, "LA": 2, "RGB": 4, "RGBA": 4}  # of a draft; Pillow keeps RGB in four bytes too
_FORMATS = {"RGB": pixel_format("uint8", 3, (0, 1, 2), 4), "RGBA": packed_format("uint8", 4)}
_BAND = 2**16  # pixels
_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _ArrowArray(ctypes.Structure):
    _fields_ = (
        ("counts", ctypes.c_int64 * 5),
        ("buffers", ctypes.POINTER(ctypes.c_void_p)),
        ("children", ctypes.POINTER(ctypes.c_void_p)),
    )


def view(image: Any) -> View | None:
    """Of its memory, or of a copy of that. None if its pixels need converting."""
    if (lent := _lent_view(image)) or not _is_plain(image):
        return lent
    width, height = image.size
    texels, rows = np.empty((height, width, 4), np.uint8), _BAND // width + 1
    for top in range(0, height, rows):  # a band is small enough to be lent, and to stay in cache
        if not (band := _lent_view(image.crop((0, top, width, min(top + rows, height))))):
            return None
        texels[top : top + rows] = band.as_array()
    return View(_FORMATS[image.mode], arrays.view(texels).geometry, texels)


def _is_plain(image: Any) -> bool:
    return image.mode in _FORMATS and "transparency" not in image.info and all(image.size)


def _lent_view(image: Any) -> View | None:
    """None also for a read-only image, and for one in pieces, such as Pillow makes past 16 MB."""
    if not _is_plain(image):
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
    geometry = texels.buffers[1], width, height, 4 * width, 4, 1, 0, 4 * width * height
    return View(_FORMATS[image.mode], geometry, capsule)


def writable_view(image: Any) -> View:
    """The image's own memory, or else a draft for `deliver`."""
    if image.mode not in _CHANNELS:
        raise BadValueError(f"is a PIL image in mode {image.mode!r}; use one of {', '.join(_CHANNELS)}")
    if lent := _lent_view(image):
        return lent
    return arrays.view(np.empty((image.height, image.width, _CHANNELS[image.mode]), np.uint8))


def deliver(image: Any, drawn: View) -> None:
    if isinstance(drawn.owner, np.ndarray):
        from PIL import Image

        mode = "RGBA" if image.mode == "RGB" else image.mode
        image.paste(Image.frombuffer(mode, image.size, drawn.owner, "raw", mode, 0, 1))


def new_like(image: Any, source: View, size: tuple[int, int], channels: int) -> Any:
    from PIL import Image

    result = Image.new("RGBA"[:channels], size, None)
    kept = ("dpi", "exif", "icc_profile") if image.mode in ("RGB", "RGBA", "P") else ("dpi", "exif")
    result.info = {key: image.info[key] for key in kept if key in image.info}
    return result
