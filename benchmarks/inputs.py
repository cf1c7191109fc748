"""Pictures, maps and LUTs for the benchmarks, made from seeded noise."""

from pathlib import Path

import cv2
import numpy as np

FULL_HD = (1920, 1080)
_PHOTOGRAPH = Path(__file__).parents[2] / "shared/samples/images/Landscape_1.jpg"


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


def noise(size, channels=3, seed=1):
    return np.random.default_rng(seed).integers(0, 256, (size[1], size[0], channels), np.uint8)


def pixel_art(size, channels=3, seed=1):
    """Flat blocks of four pixels in few colours, and with alpha, holes."""
    small = clouds((-(-size[0] // 4), -(-size[1] // 4)), 4, seed) // 48 * 51
    small[..., 3] = (small[..., 3] > 51) * 255
    return np.ascontiguousarray(small.repeat(4, 0).repeat(4, 1)[: size[1], : size[0], :channels])


def photograph(size, channels=3):
    """A real one, where the public samples lie beside the project."""
    if not _PHOTOGRAPH.exists():
        return photo(size, channels, seed=21)
    picture = cv2.resize(cv2.imread(str(_PHOTOGRAPH)), size, interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(picture, cv2.COLOR_BGR2RGB if channels == 3 else cv2.COLOR_BGR2RGBA)


def blobs(size):
    """A mask of objects that cover about a fifth of the frame."""
    return np.uint8(clouds(size, 1, seed=7, finest=16)[..., 0] > 170) * 255


SEVEN = """(fx.Displace(map) | fx.GradientMap(gradient, mask=mask, strength=0.5)
    | fx.BrightnessContrast(1.05, 1.1) | fx.Hsv(20, 1.1) | fx.Yiq(10) | fx.Lut(lut) | fx.Vignette())"""


def seven_inputs(size=FULL_HD):
    return {
        "map": normal_map((512, 512)),
        "mask": gradient_mask(size),
        "gradient": gradient_rows(),
        "lut": film_lut(),
    }
