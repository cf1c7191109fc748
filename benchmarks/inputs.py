"""Pictures, maps and LUTs for the benchmarks, made from seeded noise."""

import cv2
import numpy as np

FULL_HD = (1920, 1080)


def clouds(size, channels, seed, finest=2):
    """Noise with detail at every scale, whose neighbouring pixels differ about as a photograph's do."""
    rng = np.random.default_rng(seed)
    total = np.zeros((size[1], size[0], channels), np.float32)
    for cell in (each for each in (256, 64, 16, 4, 2) if each >= finest):
        coarse = rng.standard_normal((size[1] // cell + 2, size[0] // cell + 2, channels), np.float32)
        total += cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC).reshape(total.shape) * cell**0.5
    return np.clip(128 + total * 3, 0, 255).astype(np.uint8)


def photo(size=FULL_HD, channels=3, seed=1):
    picture = clouds(size, 4, seed)
    picture[..., 3] = 255
    return np.ascontiguousarray(picture[..., :channels])


def normal_map(size):
    return clouds(size, 3, seed=2, finest=16)


def gradient_mask(size=FULL_HD):
    return clouds(size, 4, seed=3, finest=16)


def gradient_rows():
    return clouds((256, 8), 3, seed=4, finest=64)


def film_lut(size=33):
    axis = np.linspace(0, 1, size, dtype=np.float32)
    rgb = np.stack(np.meshgrid(axis, axis, axis, indexing="ij"), -1)
    curved = rgb * rgb * (3 - 2 * rgb)
    return 0.8 * curved + 0.2 * np.roll(rgb, 1, -1) ** 1.5
