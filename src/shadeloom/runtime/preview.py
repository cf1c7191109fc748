"""A look's picture in a notebook: a test card, before and after."""

from typing import Any

import numpy as np

from shadeloom.errors import Error
from shadeloom.formats.pixels import Pixels, to_depth
from shadeloom.formats.previews import png_bytes

_SIZE = 320, 200
_GAP = 8


def preview(look: Any) -> bytes | None:
    """None for a look that cannot draw the card, which leaves the notebook to show its text."""
    before = card()
    try:
        after = look.apply(before, time=0.25)
    except Error:
        return None
    height = max(len(before), len(after))
    left, right = (
        np.pad(each, ((0, height - len(each)), (0, gap), (0, 0)))
        for each, gap in ((before, _GAP), (after, 0))
    )
    left[:, -_GAP:] = 255
    return png_bytes(np.hstack([left, right]))


def card() -> Pixels:
    """A sunset over a grid, hues and greys, and beside them a ball on nothing, for sprite effects."""
    y, x = np.mgrid[: _SIZE[1], : _SIZE[0]][..., None] + 0.5
    rgb = np.zeros((_SIZE[1], _SIZE[0], 3))

    def paint(color: Any, cover: Any) -> None:
        rgb[...] += (color - rgb) * np.clip(cover, 0, 1)

    paint((0.1, 0.12, 0.35), 1)
    paint((1.0, 0.6, 0.4), (y / 110) ** 2)
    paint((1.0, 1.0, 0.92), 20 - np.hypot(x - 165, y - 52))
    paint((0.3, 0.2, 0.42), y - 88 + 14 * np.sin(x / 23) + 6 * np.sin(x / 9))
    paint((0.05, 0.07, 0.14), y > 112)
    depth = np.maximum(y - 96, 1)
    across = abs(((x - 120) / depth * 2) % 1 - 0.5) * depth / 2
    down = abs((260 / depth) % 2 - 1) * depth**2 / 260
    paint((0.2, 0.75, 0.85), (1.1 - np.minimum(across, down)) * (y > 112))
    paint(np.clip(abs((x / 40 + (0, 4, 2)) % 6 - 3) - 1, 0, 1), y > 164)
    paint(x / 240, y > 182)
    paint((0.2, 0.5, 0.25), x > 240)
    paint((0.9, 1.0, 0.6), (1 - np.hypot(x - 272, y - 92) / 30) * (x > 240))
    alpha = np.clip(24 - np.hypot(x - 280, y - 100), 0, 1) + (x < 240)
    return to_depth(np.dstack([rgb, alpha]), np.uint8)
