"""Noticing that an image has been drawn on, which costs far less than uploading it and making mipmaps."""

import numpy as np

from shadeloom.frames.view import View


class Snapshot:
    def __init__(self) -> None:
        self._layout: object = None
        self._bytes = bytearray()  # which, unlike an array, is compared by memcmp

    def renew(self, view: View) -> bool:
        """Whether the pixels differ from those of the last call."""
        pixels, layout = np.ascontiguousarray(view.as_array()).data, (view.format, view.size)
        if layout == self._layout and self._bytes == pixels:
            return False
        self._layout, self._bytes = layout, bytearray(pixels)
        return True
