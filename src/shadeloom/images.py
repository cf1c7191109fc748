"""Saving any kind of frame."""

import numpy as np

from shadeloom.effect import Chain
from shadeloom.errors import BadTypeError
from shadeloom.formats import images
from shadeloom.formats.files import StrPath
from shadeloom.formats.pixels import Pixels
from shadeloom.params.frames import array_of, view_of


def pixels_of(frame: object, role: str) -> Pixels:
    """Any kind of frame as (height, width, channels). It may share the frame's memory."""
    view = view_of(frame, role)
    if not view.format.on_gpu:
        return array_of(frame, role)
    width, height = view.size
    channels = 3 if view.format.channels % 2 else 4
    dtype = np.uint8 if view.format.dtype == "uint8" else np.float32
    return Chain().apply(frame, out=np.empty((height, width, channels), dtype))


def save_image(image: object, path: StrPath, *, overwrite: bool = True, quality: int | None = None) -> None:
    """Write any kind of frame in the format of the path's extension.

    `quality`, from 1 to 100, is for JPEG and WebP. A failure leaves an existing file as it was.
    """
    if isinstance(image, str) or hasattr(image, "__fspath__"):
        raise BadTypeError("the image comes first: save_image(image, path)")
    images.save_image(pixels_of(image, "the image"), path, overwrite=overwrite, quality=quality)
