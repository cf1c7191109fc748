"""Square tiles of thresholds for ordered dithering. Each holds evenly spaced values between 0 and 1."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

SIDE = 64
_SPREAD = 1.5  # of the Gaussian that measures crowding, in pixels


@cache
def bayer() -> NDArray[np.float32]:
    """Bayer's 8x8 matrix, repeated."""
    ranks = np.zeros((1, 1))
    while len(ranks) < 8:
        ranks = np.block([[4 * ranks, 4 * ranks + 2], [4 * ranks + 3, 4 * ranks + 1]])
    return np.tile((ranks + 0.5) / ranks.size, (SIDE // 8, SIDE // 8)).astype(np.float32)


@cache
def blue_noise() -> NDArray[np.float32]:
    """Ulichney's void-and-cluster method, in integers, so that every machine makes the same tile."""
    dots = _Dots()
    for place in np.random.RandomState(0).permutation(SIDE * SIDE)[: SIDE * SIDE // 10]:
        dots.put(place)
    while dots.take(dots.tightest()) != dots.put(dots.emptiest()):
        pass
    ranks, start, count = np.zeros(SIDE * SIDE), dots.crowding.copy(), int(dots.present().sum())
    for rank in reversed(range(count)):
        ranks[dots.take(dots.tightest())] = rank
    dots.crowding = start
    for rank in range(count, ranks.size):
        ranks[dots.put(dots.emptiest())] = rank
    return ((ranks + 0.5) / ranks.size).reshape(SIDE, SIDE).astype(np.float32)


class _Dots:
    """Dots on a torus. A dot crowds its own place so much that any taken place outranks any free one."""

    _OWN = 2**50

    def __init__(self) -> None:
        away = np.minimum(np.arange(SIDE), SIDE - np.arange(SIDE))
        squared = away[:, None] ** 2 + away**2
        # The faint, wide skirt still spaces the dots when they are too few to feel each other's Gaussians.
        reach = np.rint(np.exp(-squared / (2 * _SPREAD**2)) * 2**30).astype(np.int64) + 2**20 // (1 + squared)
        reach[0, 0] = self._OWN
        self._reach = np.tile(reach, (2, 2))
        self.crowding = np.zeros((SIDE, SIDE), np.int64)

    def _around(self, place: int) -> NDArray[np.int64]:
        y, x = divmod(place, SIDE)
        return self._reach[SIDE - y : 2 * SIDE - y, SIDE - x : 2 * SIDE - x]

    def put(self, place: int) -> int:
        self.crowding += self._around(place)
        return place

    def take(self, place: int) -> int:
        self.crowding -= self._around(place)
        return place

    def present(self) -> NDArray[np.bool_]:
        return self.crowding >= self._OWN

    def tightest(self) -> int:
        return int(self.crowding.argmax())

    def emptiest(self) -> int:
        return int(self.crowding.argmin())
