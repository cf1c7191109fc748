"""OKLab (Björn Ottosson, 2020), in which distance follows how different two colours look.

Its cube roots would cost as much as searching a palette, so they are a fit, good to about 1e-6.
"""

from collections.abc import Sequence

from shadeloom.ir import Op, make
from shadeloom.lang import functions as f
from shadeloom.lang.color import by_rows, to_linear
from shadeloom.lang.types import Float, Int, Scalar, Vec3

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

# (1 + x) ** (-2 / 3) from -0.1 to 0.1.
_CORRECTION = (0.999999967, -0.666652124, 0.555579632, -0.499384067, 0.453119932)


def rgb_to_oklab(color: Vec3) -> Vec3:
    """Lightness, from 0 to 1, and two axes of colour. The colour is first clamped to 0..1."""
    cones = _TO_CONES * to_linear(f.saturate(color))
    return _TO_OKLAB * f.vec3(*map(_cube_root, cones))


def _cube_root(x: Float) -> Float:
    """A float's bits are nearly its logarithm, so a third of them gives x ** (-1 / 3) within 4%."""
    bits = f.to_int(f.to_float(Int(make(Op.TO_BITS, *x.nodes))) * (-1 / 3) + float(0x54A21D2A))
    inverse = Float(make(Op.FROM_BITS, *bits.nodes))
    rough = x * inverse * inverse
    return rough * _in_pairs(rough * inverse - 1, _CORRECTION)


def _in_pairs(x: Float, terms: Sequence[Scalar]) -> Float:
    """A polynomial by Estrin's scheme, whose steps wait on each other less than Horner's."""
    if len(terms) == 1:
        return f.to_float(terms[0])
    pairs = [x * high + low for low, high in zip(terms[::2], terms[1::2], strict=False)]
    return _in_pairs(x * x, [*pairs, *terms[2 * len(pairs) :]])
