"""Saving any kind of frame."""

from shadeloom.errors import BadTypeError
from shadeloom.formats import images
from shadeloom.formats.files import StrPath
from shadeloom.params.frames import array_of


def save_image(image: object, path: StrPath, *, overwrite: bool = True, quality: int | None = None) -> None:
    """Write an array, PIL image or Surface in the format of the path's extension.

    `quality`, from 1 to 100, is for JPEG and WebP. A failure leaves an existing file as it was.
    """
    if isinstance(image, str) or hasattr(image, "__fspath__"):
        raise BadTypeError("the image comes first: save_image(image, path)")
    images.save_image(array_of(image, "the image"), path, overwrite=overwrite, quality=quality)
