"""Levels, curves, tints and steps, on encoded colours."""

from typing import Literal, cast

from shadeloom.effect import Effect
from shadeloom.lang import (
    Image,
    Pixel,
    Vec4,
    abs,
    clamp,
    max,
    min,
    mix,
    round,
    saturate,
    shortcut,
    vec3,
    vec4,
    where,
)
from shadeloom.lang.blending import blend
from shadeloom.lang.curves import Curve
from shadeloom.params.declare import Color, param
from shadeloom.params.points import Points


class Levels(Effect):
    """Stretch one range of values to another, and bend the midtones."""

    black: float = param(default=0.0, slider=(0, 1), doc="this and all below become out_black")
    white: float = param(default=1.0, slider=(0, 1), doc="this and all above become out_white")
    gamma: float = param(default=1.0, slider=(0.2, 5), doc="above 1 brightens the midtones")
    out_black: float = param(default=0.0, slider=(0, 1), doc="the darkest result")
    out_white: float = param(default=1.0, slider=(0, 1), doc="the brightest result")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color, span = source.here, self.white - self.black
        share = saturate((color.rgb - self.black) * (1 / where(abs(span) > 1e-6, span, 1e-6)))
        bent = shortcut(self.gamma == 1, lambda: share, lambda: share ** (1 / clamp(self.gamma, 1e-3, 1e3)))
        beyond = color.rgb - clamp(color.rgb, min(self.black, self.white, 0), max(self.black, self.white, 1))
        return vec4(mix(self.out_black, self.out_white, bent) + beyond, color.a)


class Curves(Effect):
    """Remap values along smooth curves that pass through points and never overshoot them."""

    points: Points | None = param(default=None, doc="(input, output) pairs within 0 to 1, for every channel")
    red: Points | None = param(default=None, doc="a curve for red alone, applied first")
    green: Points | None = param(default=None, doc="a curve for green alone, applied first")
    blue: Points | None = param(default=None, doc="a curve for blue alone, applied first")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color = source.here
        inside = saturate(color.rgb)
        channels = list(inside)
        for curves in ((self.red, self.green, self.blue), (self.points,) * 3):
            pairs = zip(curves, channels, strict=True)
            channels = [value if curve is None else cast(Curve, curve)(value) for curve, value in pairs]
        return vec4(color.rgb + (vec3(*channels) - inside), color.a)


class Tint(Effect):
    """Multiply by a colour, add it, or mix towards it."""

    color: Color = param(default="#ffe0b8", doc="the tint; its alpha scales the strength")
    mode: Literal["multiply", "add", "mix"] = param(default="multiply", doc="a filter, a light or a wash")
    strength: float = param(default=1.0, slider=(0, 1), doc="how much of the tint shows")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color, tint = source.here, cast(Vec4, self.color)
        tinted = blend(color.rgb, tint.rgb, "normal" if self.mode == "mix" else self.mode)
        return vec4(mix(color.rgb, tinted, self.strength * tint.a), color.a)


class Posterize(Effect):
    """Round each channel to a few even steps from black to white."""

    levels: int = param(default=5, slider=(2, 16), limits=(2, None), doc="values that each channel can take")
    strength: float = param(default=1.0, slider=(0, 1), doc="how much of the rounding shows")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color, steps = source.here, self.levels - 1
        return vec4(mix(color.rgb, round(color.rgb * steps) * (1 / steps), self.strength), color.a)
