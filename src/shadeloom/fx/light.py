"""Exposure, white balance, and conversion to and from linear light."""

from shadeloom.effect import Effect
from shadeloom.lang import (
    Image,
    Pixel,
    Scalar,
    Vec3,
    Vec4,
    by_rows,
    clamp,
    exp2,
    inverse,
    luminance,
    mat3,
    to_float,
    to_linear,
    to_srgb,
    vec3,
    vec4,
)
from shadeloom.lang.matrices import Matrix
from shadeloom.params.declare import param

_DAYLIGHT = 6500.0
_RGB_TO_XYZ = by_rows(0.4124, 0.3576, 0.1805, 0.2126, 0.7152, 0.0722, 0.0193, 0.1192, 0.9505)
_XYZ_TO_CONES = by_rows(0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296)  # Bradford
_RGB_TO_CONES = _XYZ_TO_CONES * _RGB_TO_XYZ


def exposed(color: Vec3, stops: Scalar) -> Vec3:
    """An encoded colour as linear light, doubled for each stop."""
    return to_linear(color) * exp2(clamp(stops, -64.0, 64.0))


class Exposure(Effect):
    """Scale the light, as a camera's exposure does."""

    stops: float = param(default=0.0, slider=(-4, 4), doc="each one doubles the light")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color = source.here
        return vec4(to_srgb(exposed(color.rgb, self.stops)), color.a)


class WhiteBalance(Effect):
    """Correct for the colour of the light, keeping the brightness of greys."""

    temperature: float = param(
        default=_DAYLIGHT,
        slider=(3000, 12000),
        limits=(2000, 40000),
        doc="kelvins of the light to make white: above 6500 warms the picture, and below cools it",
    )
    tint: float = param(default=0.0, slider=(-1, 1), doc="negative is greener and positive more magenta")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color = source.here
        gain = _black_body(_DAYLIGHT) / _black_body(self.temperature)
        adapt = inverse(_RGB_TO_CONES) * _scaling(gain) * _RGB_TO_CONES
        balance = _scaling(vec3(1, exp2(clamp(self.tint, -8.0, 8.0) * -0.5), 1)) * adapt
        balance = balance * (1 / luminance(balance * vec3(1)))
        return vec4(to_srgb(balance * to_linear(color.rgb)), color.a)


def _scaling(gain: Vec3) -> Matrix[Vec3]:
    return mat3(gain.x, 0, 0, 0, gain.y, 0, 0, 0, gain.z)


def _black_body(kelvins: Scalar) -> Vec3:
    """How the cones respond to it, by Krystek's fit of the Planckian locus (1985)."""
    t = to_float(kelvins)
    u = (0.860117757 + t * (1.54118254e-4 + t * 1.28641212e-7)) / (
        1 + t * (8.42420235e-4 + t * 7.08145163e-7)
    )
    v = (0.317398726 + t * (4.22806245e-5 + t * 4.20481691e-8)) / (
        1 - t * (2.89741816e-5 - t * 1.61456053e-7)
    )
    return _XYZ_TO_CONES * vec3(1.5 * u / v, 1, (4 - u - 10 * v) / (2 * v))


class ToLinear(Effect):
    """Decode sRGB, for a result that must be linear light."""

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color = source.here
        return vec4(to_linear(color.rgb), color.a)


class ToSrgb(Effect):
    """Encode a frame of linear light, as every other effect expects."""

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color = source.here
        return vec4(to_srgb(color.rgb), color.a)
