"""Colour spaces. Colours between effects are sRGB-encoded, and are not clamped."""

from typing import cast

from shadeloom.errors import TraceError
from shadeloom.ir import Op
from shadeloom.lang import functions as f
from shadeloom.lang.functions import Real
from shadeloom.lang.matrices import Matrix, inverse, mat3, transpose
from shadeloom.lang.types import Float, Scalar, Vec3, Vec4
from shadeloom.lang.values import as_value, componentwise, describe


def _three(color: Vec3) -> Vec3:
    if len((value := as_value(color)).nodes) != 3:
        raise TraceError(f"expected three channels, as in color.rgb, not {describe(value)}")
    return f.vec3(value)


def to_linear(color: Real) -> Real:
    """sRGB-encoded values as linear light. Negative values mirror positive ones."""
    return cast(Real, componentwise(Op.TO_LINEAR, color))


def to_srgb(light: Real) -> Real:
    return cast(Real, componentwise(Op.TO_SRGB, light))


def luma(color: Vec3) -> Float:
    """The brightness of an encoded colour, by the weights of Rec. 601."""
    color = _three(color)
    if color.nodes[0] is color.nodes[1] is color.nodes[2]:
        return color.r
    return f.dot(color, (0.299, 0.587, 0.114))


def luminance(light: Vec3) -> Float:
    """The brightness of linear light, by the weights of Rec. 709."""
    return f.dot(_three(light), (0.2126, 0.7152, 0.0722))


def hue(color: Vec3) -> Float:
    """The angle on the HSV hexagon in turns, from -1/6 to 5/6: red is 0, and so is grey."""
    r, g, b = _three(color)
    brightest = f.max(r, g, b)
    red, green = r == brightest, g == brightest
    lean = f.where(red, g - b, f.where(green, b - r, r - g))
    sixths = lean / f.max(brightest - f.min(r, g, b), 1e-20) + f.where(red, 0.0, f.where(green, 2.0, 4.0))
    return cast(Float, sixths * (1 / 6))


def hue_color(turns: Scalar) -> Vec3:
    """The pure colour of a hue."""
    from_cyan = f.abs(f.fract(turns) * 6 - f.vec3(3, 2, 4))
    return f.saturate(from_cyan * f.vec3(1, -1, -1) + f.vec3(-1, 2, 2))


def rgb_to_hsv(color: Vec3) -> Vec3:
    """Hue in turns, saturation and value, each from 0 to 1."""
    color = _three(color)
    value = f.max(*color)
    return f.vec3(f.fract(hue(color)), f.where(value > 0, (value - f.min(*color)) / value, 0), value)


def hsv_to_rgb(hsv: Vec3) -> Vec3:
    hsv = _three(hsv)
    return f.mix(1, hue_color(hsv.x), hsv.y) * hsv.z


def by_rows(*entries: Scalar) -> Matrix[Vec3]:
    """A 3x3 matrix written as it is printed in books."""
    return transpose(mat3(*entries))


RGB_TO_YIQ = by_rows(0.299, 0.587, 0.114, 0.596, -0.275, -0.321, 0.212, -0.523, 0.311)
YIQ_TO_RGB = inverse(RGB_TO_YIQ)  # the usual printed one is 0.0007 off


def over(top: Vec4, under: Vec4) -> Vec4:
    """One straight-alpha colour laid on another. Where nothing shows, the one under is kept."""
    top, under = f.vec4(top), f.vec4(under)
    alpha = under.a + top.a * (1 - under.a)
    return f.vec4(f.mix(under.rgb, top.rgb, top.a / f.max(alpha, 1e-30)), alpha)
