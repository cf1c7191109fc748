"""The images of a layer's stamps, end to end in one table."""

import os
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.formats.images import load_image
from shadeloom.formats.pixels import array_from_pil, is_pil_image, to_floats, to_rgba
from shadeloom.frames import arrays, surfaces

MAX_TEXELS = 2**24  # float32 holds each index exactly


class Entry(NamedTuple):
    start: int
    width: int
    height: int
    zero: float


class Atlas:
    """Images are told apart by content, so a sprite that is stamped on every frame is stored once."""

    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        self._entries: dict[tuple[Any, ...], Entry] = {}
        self._used: set[Entry] = set()
        self._parts = [np.empty((0, 4), np.float32)]
        self._length = 0

    def add(self, image: object) -> Entry:
        pixels = _pixels_of(image)
        key = pixels.shape, pixels.dtype.char, pixels.tobytes()
        if (entry := self._entries.get(key)) is None:
            height, width = pixels.shape[:2]
            if self._length + width * height > MAX_TEXELS:
                raise BadValueError(
                    f"a Layer's images may have {MAX_TEXELS:,} pixels in all; clear() it, or use smaller ones"
                )
            zero = {"B": 128 / 255, "H": 32768 / 65535}.get(pixels.dtype.char, 0.5)
            entry = self._entries[key] = Entry(self._length, width, height, zero)
            self._parts.append(to_floats(to_rgba(pixels)).reshape(-1, 4))
            self._length += width * height
        self._used.add(entry)
        return entry

    def forget_unused(self) -> None:
        """Call when no stamp is left. It starts afresh if most of it went unused since the last call."""
        used = sum(entry.width * entry.height for entry in self._used)
        if self._length > min(2 * used + 2**16, MAX_TEXELS // 4):
            self._reset()
        self._used = set()

    @property
    def texels(self) -> NDArray[np.float32]:
        """The same object until an image is added."""
        if len(self._parts) > 1:
            self._parts = [np.concatenate(self._parts)]
        return self._parts[0]


def _pixels_of(image: Any) -> arrays.Array:
    if isinstance(image, str | os.PathLike):
        image = load_image(image, raw=True)
    elif is_pil_image(image):
        image = array_from_pil(image)
    try:
        if isinstance(image, np.ndarray):
            return arrays.view(image).channels()
        if surfaces.is_surface(image):
            return surfaces.view(image).channels()
    except (BadTypeError, BadValueError) as error:
        raise type(error)(f"the stamp's image {error}") from None
    raise BadTypeError(
        f"a stamp's image is an array, a Surface, a PIL image or a path, not {type(image).__name__}"
    )
