"""The blend modes of W3C Compositing and Blending Level 1, with add and subtract.

Each mode is a function of the backdrop and the source, as encoded colours.
"""

import functools
from collections.abc import Callable
from typing import Literal, cast

from shadeloom.errors import TraceError, suggest
from shadeloom.lang import functions as f
from shadeloom.lang.color import over
from shadeloom.lang.sampling import weighted_by_alpha
from shadeloom.lang.types import Float, Scalar, Vec3, Vec4
from shadeloom.lang.values import as_value

BlendMode = Literal[
    "normal",
    "multiply",
    "screen",
    "overlay",
    "darken",
    "lighten",
    "color-dodge",
    "color-burn",
    "hard-light",
    "soft-light",
    "difference",
    "exclusion",
    "hue",
    "saturation",
    "color",
    "luminosity",
    "add",
    "subtract",
]
Mode = Callable[[Vec3, Vec3], Vec3]

_TINY = 1e-20


def _from_black_to_white(mode: Mode) -> Mode:
    """For a formula that means nothing outside 0..1. What the backdrop has beyond that passes through."""

    @functools.wraps(mode)
    def bounded(backdrop: Vec3, source: Vec3) -> Vec3:
        inside = f.saturate(backdrop)
        return mode(inside, f.saturate(source)) + (backdrop - inside)

    return bounded


def normal(backdrop: Vec3, source: Vec3) -> Vec3:
    return source


def multiply(backdrop: Vec3, source: Vec3) -> Vec3:
    return backdrop * source


def darken(backdrop: Vec3, source: Vec3) -> Vec3:
    return f.min(backdrop, source)


def lighten(backdrop: Vec3, source: Vec3) -> Vec3:
    return f.max(backdrop, source)


def difference(backdrop: Vec3, source: Vec3) -> Vec3:
    return abs(backdrop - source)


def add(backdrop: Vec3, source: Vec3) -> Vec3:
    return backdrop + source


def subtract(backdrop: Vec3, source: Vec3) -> Vec3:
    return f.max(backdrop - source, 0)


@_from_black_to_white
def screen(backdrop: Vec3, source: Vec3) -> Vec3:
    return backdrop + source - backdrop * source


@_from_black_to_white
def exclusion(backdrop: Vec3, source: Vec3) -> Vec3:
    return backdrop + source - 2 * backdrop * source


def _lit(surface: Vec3, light: Vec3) -> Vec3:
    return f.where(light <= 0.5, 2 * surface * light, 1 - 2 * (1 - surface) * (1 - light))


@_from_black_to_white
def hard_light(backdrop: Vec3, source: Vec3) -> Vec3:
    return _lit(backdrop, source)


@_from_black_to_white
def overlay(backdrop: Vec3, source: Vec3) -> Vec3:
    return _lit(source, backdrop)


@_from_black_to_white
def soft_light(backdrop: Vec3, source: Vec3) -> Vec3:
    lifted = f.where(backdrop <= 0.25, ((16 * backdrop - 12) * backdrop + 4) * backdrop, f.sqrt(backdrop))
    return backdrop + (2 * source - 1) * f.where(source <= 0.5, backdrop * (1 - backdrop), lifted - backdrop)


def _share(part: Vec3, whole: Vec3) -> Vec3:
    """At most 1, and 0 of nothing. White may arrive a rounding error short of 1."""
    return f.where(part < 1e-6, 0.0, f.min(part / f.max(whole, _TINY), 1))


@_from_black_to_white
def color_dodge(backdrop: Vec3, source: Vec3) -> Vec3:
    return _share(backdrop, 1 - source)


@_from_black_to_white
def color_burn(backdrop: Vec3, source: Vec3) -> Vec3:
    return 1 - _share(1 - backdrop, source)


def _lum(rgb: Vec3) -> Float:
    return f.dot(rgb, (0.3, 0.59, 0.11))


def _sat(rgb: Vec3) -> Float:
    return f.max(rgb.r, rgb.g, rgb.b) - f.min(rgb.r, rgb.g, rgb.b)


def _with_lum(rgb: Vec3, lum: Float) -> Vec3:
    """Gives up as much saturation as it must to stay within 0..1."""
    chroma = rgb - _lum(rgb)
    room_below = lum / f.max(-f.min(chroma.r, chroma.g, chroma.b), _TINY)
    room_above = (1 - lum) / f.max(chroma.r, chroma.g, chroma.b, _TINY)
    return chroma * f.saturate(f.min(room_below, room_above)) + lum


def _with_sat(rgb: Vec3, sat: Float) -> Vec3:
    """Grey has no hue to keep, and rounding errors must not give it one."""
    return (rgb - f.min(rgb.r, rgb.g, rgb.b)) * f.where(_sat(rgb) > 1e-5, sat / _sat(rgb), 0)


@_from_black_to_white
def hue(backdrop: Vec3, source: Vec3) -> Vec3:
    return _with_lum(_with_sat(source, _sat(backdrop)), _lum(backdrop))


@_from_black_to_white
def saturation(backdrop: Vec3, source: Vec3) -> Vec3:
    return _with_lum(_with_sat(backdrop, _sat(source)), _lum(backdrop))


@_from_black_to_white
def color(backdrop: Vec3, source: Vec3) -> Vec3:
    return _with_lum(source, _lum(backdrop))


@_from_black_to_white
def luminosity(backdrop: Vec3, source: Vec3) -> Vec3:
    return _with_lum(backdrop, _lum(source))


MODES: dict[str, Mode] = {
    mode.__name__.replace("_", "-"): mode
    for mode in (
        *(normal, multiply, screen, overlay, darken, lighten, color_dodge, color_burn, hard_light),
        *(soft_light, difference, exclusion, hue, saturation, color, luminosity, add, subtract),
    )
}


def blend(backdrop: Vec3, source: Vec3, mode: BlendMode) -> Vec3:
    """Two opaque colours in the mode of this name."""
    if mode not in MODES:
        raise TraceError(f"there is no blend mode {mode!r}; {suggest(str(mode), MODES)}")
    return MODES[mode](cast(Vec3, as_value(backdrop)), cast(Vec3, as_value(source)))


def composite(backdrop: Vec4, source: Vec4, mode: BlendMode = "normal") -> Vec4:
    """`source` laid over `backdrop`, both with straight alpha."""
    backdrop, source = f.vec4(backdrop), f.vec4(source)
    blended = f.mix(blend(backdrop.rgb, source.rgb, mode), source.rgb, 1 - backdrop.a)
    return over(f.vec4(blended, source.a), backdrop)


def crossfade(a: Vec4, b: Vec4, share: Scalar) -> Vec4:
    """`mix` for colours with straight alpha: an invisible one lends no colour."""
    a, b = f.vec4(a), f.vec4(b)
    if a.a.nodes == b.a.nodes:
        return f.mix(a, b, share)
    return weighted_by_alpha([a, b], [1 - f.to_float(share), f.to_float(share)])
