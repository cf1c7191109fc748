"""Transcendental functions as polynomials, since LLVM would call libm once for each lane.

The coefficients are minimax fits, lowest power first. Each function is within about 3e-7.
"""

import math
from collections.abc import Sequence

from shadeloom import lang
from shadeloom.backends import lowering
from shadeloom.backends.lowering import Expansion
from shadeloom.ir import Op, make
from shadeloom.lang import Float, Int

_EXP2 = (1.0, 0.693146978, 0.240222419, 0.0555073282, 0.00967152639, 0.00132651715)
_LOG2 = (2.88539043, 0.961587726, 0.595802621)
_SIN = (1.0, -0.166666604, 0.00833308744, -0.000198110534, 2.60878953e-06)
_ATAN = (
    0.999999911,
    -0.333320935,
    0.199713753,
    -0.140294203,
    0.0994276017,
    -0.0599047255,
    0.0245571283,
    -0.00478045564,
)
# Over the usual range only, and within 5e-6 of the encoded value. The second is in the fourth root.
_TO_LINEAR = (
    0.000852762854,
    0.0353289498,
    0.485913472,
    0.851078868,
    -0.794171523,
    0.73787041,
    -0.420759019,
    0.103895949,
)
_TO_SRGB = (-0.0605685201, 0.152225907, 1.30464845, -0.703031608, 0.461380869, -0.188335104, 0.0336834813)
# Pi in parts so short that their multiples are exact (Cody and Waite).
_PI_PARTS = (3.140625, 0.0009675025939941406, 1.509957990978376e-07)
_SQRT_HALF_BITS = 0x3F3504F3


def polynomial(x: Float, coefficients: Sequence[float]) -> Float:
    total = lang.to_float(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


def _bits(x: Float) -> Int:
    return Int(make(Op.TO_BITS, *x.nodes))


def _from_bits(bits: Int) -> Float:
    return Float(make(Op.FROM_BITS, *bits.nodes))


def _exp2(x: Float) -> Float:
    x = lang.clamp(x, -127, 128)
    whole = lang.floor(x + 0.5)
    return polynomial(x - whole, _EXP2) * _from_bits(lang.to_int(whole) + 127 << 23)


def _log2(x: Float) -> Float:
    exponent = _bits(x) - _SQRT_HALF_BITS >> 23
    mantissa = _from_bits(_bits(x) - (exponent << 23))
    ratio = (mantissa - 1) / (mantissa + 1)
    return lang.where(x > 0, polynomial(ratio * ratio, _LOG2) * ratio + lang.to_float(exponent), -math.inf)


def _sine(x: Float, half_turns: Float, flips: Int) -> Float:
    for part in _PI_PARTS:
        x = x - half_turns * part
    x = lang.clamp(x, -1.5708, 1.5708)  # keeps the result in range when x is too large to reduce
    return _from_bits(_bits(polynomial(x * x, _SIN) * x) ^ flips << 31)


def _sin(x: Float) -> Float:
    whole = lang.floor(x * (1 / math.pi) + 0.5)
    return _sine(x, whole, lang.to_int(whole))


def _cos(x: Float) -> Float:
    whole = lang.floor(x * (1 / math.pi))
    return _sine(x, whole + 0.5, lang.to_int(whole) + 1)


def _atan(y: Float, x: Float) -> Float:
    ratio = lang.min(abs(x), abs(y)) / lang.max(abs(x), abs(y), 1e-37)
    angle = polynomial(ratio * ratio, _ATAN) * ratio
    angle = lang.where(abs(y) > abs(x), math.pi / 2 - angle, angle)
    angle = lang.where(x < 0, math.pi - angle, angle)
    return lang.where(y < 0, -angle, angle)


def _floor(x: Float) -> Float:
    toward_zero = lang.to_float(lang.to_int(x))
    return lang.where(abs(x) < 2.0**23, toward_zero - lang.to_float(toward_zero > x), x)


def _to_linear(x: Float) -> Float:
    def usual() -> Float:
        return lang.where(x <= 0.04045, x * (1 / 12.92), polynomial(x, _TO_LINEAR))

    return lang.shortcut((x >= 0) & (x <= 1.0001), usual, lambda: lowering.to_linear(x))


def _to_srgb(x: Float) -> Float:
    def usual() -> Float:
        return lang.where(x <= 0.0031308, x * 12.92, polynomial(lang.sqrt(lang.sqrt(x)), _TO_SRGB))

    return lang.shortcut((x >= 0) & (x <= 2.5), usual, lambda: lowering.to_srgb(x))


SRGB: dict[Op, Expansion] = {Op.TO_LINEAR: _to_linear, Op.TO_SRGB: _to_srgb}
POLYNOMIALS: dict[Op, Expansion] = {
    Op.EXP2: _exp2,
    Op.LOG2: _log2,
    Op.SIN: _sin,
    Op.COS: _cos,
    Op.ATAN: _atan,
}
WITHOUT_SSE4: dict[Op, Expansion] = {Op.FLOOR: _floor}
