"""One frame of an animation or a video."""

from typing import NamedTuple

from shadeloom.formats.pixels import Pixels


class Frame(NamedTuple):
    """Pixels, when they appear and for how long, in seconds."""

    pixels: Pixels
    time: float
    duration: float
