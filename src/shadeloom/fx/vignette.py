"""Darkening the corners."""

from typing import cast

from shadeloom.effect import Effect
from shadeloom.lang import Image, Pixel, Vec4, length, max, mix, smoothstep, vec4
from shadeloom.params.declare import Color, param


class Vignette(Effect):
    """Fade towards a colour, in a circle round the centre."""

    strength: float = param(default=0.5, slider=(0, 1), doc="how much of the colour the corners take")
    radius: float = param(default=0.4, slider=(0, 1), doc="where the fade starts; 1 is at the corners")
    softness: float = param(default=0.6, slider=(0, 1), doc="how far past the radius the fade is complete")
    color: Color = param(default="black", doc="the colour of the corners")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color, rim = source.here, cast(Vec4, self.color)
        distance = length(pixel.xy - pixel.size / 2) * (2 / length(pixel.size))
        fade = smoothstep(self.radius, self.radius + max(self.softness, 1e-6), distance)
        return vec4(mix(color.rgb, rim.rgb, fade * (self.strength * rim.a)), color.a)
