"""How a picture's colours are stored in planes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shadeloom.formats.pixels import Pixels

# These numbers are ITU-T H.273's, as are the tags for primaries and transfer.
RGB, BT709, UNSPECIFIED, BT601 = 0, 1, 2, 6
LUMA_OF_RED_AND_BLUE = {
    BT709: (0.2126, 0.0722),
    4: (0.30, 0.11),
    5: (0.299, 0.114),
    BT601: (0.299, 0.114),
    7: (0.212, 0.087),
    9: (0.2627, 0.0593),
}
LIMITED_RANGE, FULL_RANGE = 1, 2  # as FFmpeg numbers them

_STEPS = {"420": (2, 2), "422": (2, 1), "440": (1, 2), "444": (1, 1)}
_PLANAR = re.compile(r"(?:yuv[ja]?(420|422|440|444)|gbra?)p(?:(\d+)le)?")


@dataclass(frozen=True)
class Storage:
    """Y, Cb and Cr, or G, B and R, and perhaps alpha."""

    bits: int = 8
    steps: tuple[int, int] = (2, 2)  # pixels to a chroma sample, across and down
    alpha: bool = False
    matrix: int = BT709
    full_range: bool = False

    @staticmethod
    def named(name: str) -> Storage | None:
        """From FFmpeg's name for a pixel format, if that is planar."""
        if not (match := _PLANAR.fullmatch(name)) or int(match[2] or 8) > 16:
            return None
        rgb = name.startswith("gbr")
        steps, full = _STEPS[match[1] or "444"], rgb or name[3] == "j"
        return Storage(int(match[2] or 8), steps, name[3] == "a", RGB if rgb else BT709, full)

    @property
    def name(self) -> str:
        chroma = next(name for name, steps in _STEPS.items() if steps == self.steps)
        alpha, depth = "a" * self.alpha, f"{self.bits}le" * (self.bits > 8)
        return f"gbr{alpha}p{depth}" if self.matrix == RGB else f"yuv{alpha}{chroma}p{depth}"

    @property
    def dtype(self) -> type[np.uint8] | type[np.uint16]:
        return np.uint8 if self.bits == 8 else np.uint16

    @property
    def top(self) -> int:
        return (1 << self.bits) - 1

    def codes_from_rgb(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """A matrix and the offsets that follow it."""
        if self.matrix == RGB:
            return np.eye(3)[[1, 2, 0]] * self.top, np.zeros(3)
        red, blue = LUMA_OF_RED_AND_BLUE[self.matrix]
        luma = np.array([red, 1 - red - blue, blue])
        rows = np.array([luma, ([0, 0, 1] - luma) / (2 - 2 * blue), ([1, 0, 0] - luma) / (2 - 2 * red)])
        step = 2.0 ** (self.bits - 8)
        spans = np.full(3, self.top) if self.full_range else np.array([219, 224, 224]) * step
        return rows * spans[:, None], np.array([0 if self.full_range else 16, 128, 128]) * step


def planes_of(frame: Any, storage: Storage) -> list[Pixels]:
    """Views of a PyAV frame's memory."""
    size = np.dtype(storage.dtype).itemsize
    return [
        np.ndarray((plane.height, plane.width), storage.dtype, plane, strides=(plane.line_size, size))
        for plane in frame.planes
    ]
