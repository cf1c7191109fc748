"""OKLab (Björn Ottosson, 2020), in which distance follows how different two colours look."""

from shadeloom.lang import functions as f
from shadeloom.lang.color import by_rows, to_linear, to_srgb
from shadeloom.lang.matrices import inverse
from shadeloom.lang.types import Vec3

LIGHT_TO_CONES = (
    (0.4122214708, 0.5363325363, 0.0514459929),
    (0.2119034982, 0.6806995451, 0.1073969566),
    (0.0883024619, 0.2817188376, 0.6299787005),
)
ROOTS_TO_OKLAB = (
    (0.2104542553, 0.7936177850, -0.0040720468),
    (1.9779984951, -2.4285922050, 0.4505937099),
    (0.0259040371, 0.7827717662, -0.8086757660),
)
_TO_CONES, _TO_OKLAB = (by_rows(*a, *b, *c) for a, b, c in (LIGHT_TO_CONES, ROOTS_TO_OKLAB))


def rgb_to_oklab(color: Vec3) -> Vec3:
    """Lightness, from 0 to 1, and two axes of colour. Negative light counts as none."""
    return _TO_OKLAB * f.pow(f.max(_TO_CONES * to_linear(color), 0), 1 / 3)


def oklab_to_rgb(lab: Vec3) -> Vec3:
    roots = inverse(_TO_OKLAB) * lab
    return to_srgb(inverse(_TO_CONES) * (roots * roots * roots))
