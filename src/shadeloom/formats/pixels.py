"""Image arrays: their shapes, depths and alpha, and conversion from PIL images."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeGuard, TypeVar

import numpy as np
from numpy.typing import NDArray

from shadeloom.errors import BadFileError, BadTypeError, BadValueError

if TYPE_CHECKING:
    from PIL.Image import Image

Pixels = NDArray[Any]
Unsigned = TypeVar("Unsigned", np.uint8, np.uint16)

MAX_PIXELS = 175_000_000  # just under the size at which Pillow refuses a file


@dataclass(frozen=True)
class Still:
    """One decoded frame, before colour management and rotation."""

    pixels: Pixels
    profile: bytes | None = None
    orientation: int = 1  # as EXIF numbers them
    linear: bool = False


def check_size(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise BadFileError(
            f"{name} is {width}x{height}, past the limit of {MAX_PIXELS:,} pixels; scale it down or split it"
        )


def pick_frame(name: str, frame: int | None, count: int) -> int:
    if frame is None and count > 1:
        raise BadFileError(
            f"{name} holds {count} frames, and a still has one; "
            f"pick one with --frame 0 or frame=0, counting up to {count - 1}"
        )
    if frame is not None and not 0 <= frame < count:
        raise BadValueError(f"{name} has no frame {frame}; choose from 0 to {count - 1}")
    return frame or 0


def with_channels(array: Pixels, name: str) -> Pixels:
    """A checked image array, as a (height, width, channels) view."""
    if not isinstance(array, np.ndarray):
        raise BadTypeError(f"{name} must be a NumPy array, not {type(array).__name__}")
    check_dtype(array, name)
    pixels = array[..., None] if array.ndim == 2 else array
    if pixels.ndim != 3 or pixels.shape[2] > 4 or pixels.size == 0:
        raise BadValueError(
            f"{name} has shape {array.shape}; an image is (height, width) or (height, width, 1..4), not empty"
        )
    return pixels


def check_dtype(array: Pixels, name: str) -> None:
    if array.dtype.kind != "f" and array.dtype.type not in (np.uint8, np.uint16):
        raise BadTypeError(f"{name} has dtype {array.dtype}; convert it to uint8, uint16 or floats")


def white(pixels: Pixels) -> int:
    return 1 if pixels.dtype.kind == "f" else int(np.iinfo(pixels.dtype).max)


def has_alpha(pixels: Pixels) -> bool:
    return pixels.shape[2] in (2, 4)


def color_channels(pixels: Pixels) -> Pixels:
    """A view without the alpha."""
    return pixels[..., :-1] if has_alpha(pixels) else pixels


def to_floats(pixels: Pixels) -> NDArray[np.float32]:
    """A new C-contiguous array in which 1.0 is white."""
    with np.errstate(over="ignore"):
        floats = np.array(pixels, np.float32, order="C")
    if pixels.dtype.kind != "f":
        floats /= white(pixels)
    return floats


def to_depth(pixels: Pixels, dtype: type[Unsigned]) -> NDArray[Unsigned]:
    """Rounded and clamped; NaN becomes zero."""
    if pixels.dtype == dtype:
        return pixels
    unit = np.fmin(np.fmax(to_floats(pixels), 0), 1)
    return np.asarray(np.rint(unit * np.iinfo(dtype).max), dtype)


def to_rgba(pixels: Pixels) -> Pixels:
    """A new C-contiguous array."""
    if pixels.shape[2] == 4:
        return np.array(pixels, order="C")
    rgba = np.empty((*pixels.shape[:2], 4), pixels.dtype)
    for channel in range(3):  # NumPy is slow to copy runs of three
        rgba[..., channel] = pixels[..., channel if pixels.shape[2] == 3 else 0]
    rgba[..., 3] = pixels[..., -1] if has_alpha(pixels) else white(pixels)
    return rgba


def upright(pixels: Pixels, orientation: int) -> Pixels:
    """A view, turned and mirrored as an EXIF orientation asks."""
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    if orientation in (3, 4, 7, 8):
        pixels = pixels[::-1]
    return pixels


def is_pil_image(value: object) -> TypeGuard[Image]:
    """Without importing Pillow."""
    return any(kind.__module__ == "PIL.Image" and kind.__name__ == "Image" for kind in type(value).__mro__)


def array_from_pil(image: Image) -> Pixels:
    """A new array from an image of any mode, with no colour management or rotation.

    Grey is (height, width), and the rest (height, width, 2..4). The dtype is uint8, but uint16 for the
    modes "I" and "I;16", and float32 for "F".
    """
    mode = image.mode
    if mode == "F":
        return np.array(image)
    if mode.startswith("I"):
        return _deep_grey(image)
    grey = mode in ("1", "L", "LA", "La")
    wanted = ("L" if grey else "RGB") + ("A" if image.has_transparency_data else "")
    converted = image if mode == wanted else image.convert(wanted)
    return np.array(converted) if wanted == "L" else _in_bands(converted)


def _in_bands(image: Image) -> Pixels:
    """`np.array(image)` goes through two copies of the whole; those of a band stay in the cache."""
    width, height = image.size
    pixels, rows = np.empty((height, width, len(image.mode)), np.uint8), 2**16 // max(width, 1) + 1
    for top in range(0, height, rows):
        band = pixels[top : top + rows]
        band.ravel()[:] = np.frombuffer(image.crop((0, top, width, top + len(band))).tobytes(), np.uint8)
    return pixels


def _deep_grey(image: Image) -> Pixels:
    values = np.asarray(image)
    grey = values.astype(np.uint16)
    if image.mode == "I" and not np.array_equal(grey, values):
        raise BadValueError("an image of mode 'I' must stay within 0..65535; scale it, or use mode 'F'")
    if (key := image.info.get("transparency")) is None:
        return grey
    return np.dstack([grey, np.where(grey == key, 0, 65535).astype(np.uint16)])
