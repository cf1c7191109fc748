"""Fitting any light between black and white. Each curve takes light and gives an encoded colour."""

from typing import Literal

from shadeloom.effect import Effect
from shadeloom.fx.light import exposed
from shadeloom.lang import (
    Image,
    Pixel,
    Vec3,
    Vec4,
    by_rows,
    clamp,
    inverse,
    log2,
    max,
    min,
    mix,
    saturate,
    to_srgb,
    vec4,
    where,
)
from shadeloom.params.declare import param

_BRIGHTEST = 65504.0  # every curve is white long before, and infinity would give NaN

_ACES_IN = by_rows(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777)
_ACES_OUT = by_rows(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602)

_AGX_INSET = by_rows(0.842401, 0.078437, 0.079162, 0.042401, 0.878437, 0.079162, 0.042401, 0.078437, 0.879162)
_AGX_SLOPE = 2 / 16.5  # for each stop, at mid-grey


def _aces(light: Vec3) -> Vec3:
    """Stephen Hill's fit of the ACES 1 rendering and sRGB output transforms."""
    x = _ACES_IN * light
    fitted = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081)
    return to_srgb(saturate(_ACES_OUT * fitted))


def _agx(light: Vec3) -> Vec3:
    """Troy Sobotka's AgX: a sigmoid over the 10 stops below mid-grey and the 6.5 above."""
    stops = log2(max(_AGX_INSET * light * (1 / 0.18), 1e-10))
    line = clamp(stops, -10, 6.5) * _AGX_SLOPE
    toe = line < 0
    # Each half is as tall as it must be to end on black or white.
    below, above = ((0.5**-p - (end * _AGX_SLOPE) ** -p) ** (1 / p) for end, p in ((10, 3), (6.5, 3.25)))
    bend = (abs(line) * where(toe, below, above)) ** where(toe, 3, 3.25)
    shown: Vec3 = 0.5 + line * (1 + bend) ** where(toe, -1 / 3, -1 / 3.25)
    return saturate(inverse(_AGX_INSET) * shown)


def _reinhard(light: Vec3) -> Vec3:
    return to_srgb(light / (1 + light))


def _neutral(light: Vec3) -> Vec3:
    """Khronos PBR Neutral, which keeps colours as they are up to a knee."""
    knee = 0.76
    toe = min(light.r, light.g, light.b, 0.08)
    light = light - (toe - 6.25 * toe * toe)
    peak = max(light.r, light.g, light.b, knee)
    pressed = 1 - (1 - knee) ** 2 / (peak + (1 - 2 * knee))
    return to_srgb(mix(pressed, light * (pressed / peak), 1 / (0.15 * (peak - pressed) + 1)))


_CURVES = {"aces": _aces, "agx": _agx, "reinhard": _reinhard, "neutral": _neutral}


class ToneMap(Effect):
    """Bring light that is brighter than white into range, without clipping it."""

    method: Literal["aces", "agx", "reinhard", "neutral"] = param(
        default="aces", doc="aces has contrast, agx is gentle, reinhard is flat, neutral keeps colours true"
    )
    exposure: float = param(default=0.0, slider=(-4, 4), doc="stops added first")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color = source.here
        light = clamp(exposed(color.rgb, self.exposure), 0, _BRIGHTEST)
        return vec4(_CURVES[self.method](light), color.a)
