"""Something for the host examples to draw, with pixels that run from the top down."""

import numpy as np


def tiles(width, height):
    y, x = np.mgrid[:height, :width]
    checks = ((x // 40 + y // 40) % 2)[..., None]
    sky = np.dstack([60 + 140 * x / width, 70 + 110 * y / height, 220 - 100 * x / width])
    return np.dstack([sky * (0.55 + 0.45 * checks), np.full_like(x, 255)]).astype(np.uint8)
