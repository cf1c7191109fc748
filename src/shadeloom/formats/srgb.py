"""sRGB's curve and primaries, for files that keep their colours some other way."""

from collections.abc import Sequence

import numpy as np

from shadeloom.formats.pixels import Pixels

# White is D50, as in ICC profiles and Adobe's Lab.
_XYZ_FROM_LINEAR = np.array(
    [[0.436066, 0.385147, 0.143066], [0.222488, 0.716873, 0.060608], [0.013916, 0.097076, 0.714096]]
)
LINEAR_FROM_XYZ = np.linalg.inv(_XYZ_FROM_LINEAR)
D50 = _XYZ_FROM_LINEAR.sum(axis=1)
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])
_CHROMATICITIES = (0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329)


def encode(linear: Pixels) -> Pixels:
    """Unclamped, and odd below zero."""
    size = np.abs(linear)
    with np.errstate(over="ignore"):
        curved = np.where(size <= 0.0031308, size * 12.92, 1.055 * size ** (1 / 2.4) - 0.055)
    return np.asarray(np.copysign(curved, linear))


def decode(encoded: Pixels) -> Pixels:
    size = np.abs(encoded)
    with np.errstate(over="ignore"):
        linear = np.where(size <= 0.04045, size / 12.92, ((size + 0.055) / 1.055) ** 2.4)
    return np.asarray(np.copysign(linear, encoded))


def from_primaries(linear: Pixels, chromaticities: Sequence[float]) -> Pixels:
    """Linear sRGB, from linear colours whose red, green, blue and white have these x and y."""
    if np.allclose(chromaticities, _CHROMATICITIES, atol=1e-3):
        return linear
    x, y = np.reshape(chromaticities, (4, 2)).T
    cones = _BRADFORD @ np.array([x, y, 1 - x - y])
    primaries, white = cones[:, :3], cones[:, 3]
    with np.errstate(divide="raise", invalid="raise"):
        adapted = primaries * np.linalg.solve(primaries, white) * (_BRADFORD @ D50 / white)[:, None]
    return linear @ (LINEAR_FROM_XYZ @ np.linalg.solve(_BRADFORD, adapted)).T.astype(np.float32)


def from_lab(lightness: float, a: float, b: float) -> Pixels:
    """Encoded and unclamped, from CIE Lab with a lightness of 0..100."""
    roots = (lightness + 16) / 116 + np.array([a / 500, 0, -b / 200])
    xyz = np.where(roots > 6 / 29, roots**3, 3 * (6 / 29) ** 2 * (roots - 4 / 29))
    return encode(LINEAR_FROM_XYZ @ (xyz * D50))
