"""Images that lie inside another file, such as a model."""

import io

from shadeloom.errors import BadFileError
from shadeloom.formats.pillow_reader import read_with_pillow
from shadeloom.formats.pixels import Pixels, with_channels


def decode_image(data: bytes, name: str) -> Pixels:
    """The stored numbers of an 8-bit image, as (height, width, channels)."""
    still = read_with_pillow(io.BytesIO(data), repr(name), frame=None, raw=True)
    if still is None:
        raise BadFileError(f"cannot decode the image {name!r}; store it as an 8-bit PNG or a JPEG")
    return with_channels(still.pixels, repr(name))
