"""Old screens: big pixels, scanlines and the cathode-ray tube."""

import math
from typing import Any, Literal, cast

from shadeloom.effect import Effect
from shadeloom.lang import (
    Float,
    Image,
    IVec2,
    Pixel,
    Scalar,
    Vec2,
    Vec3,
    Vec4,
    abs,
    branch,
    clamp,
    cos,
    equal,
    fract,
    image,
    ivec2,
    length,
    luma,
    max,
    min,
    mix,
    round,
    saturate,
    shortcut,
    sqrt,
    vec2,
    vec4,
    where,
)
from shadeloom.lang.averaging import average
from shadeloom.params.declare import Color, param

SPACING: Any = param(default=4.0, slider=(2, 16), doc="pixels from one line to the next, from 2 up")


class Pixelate(Effect):
    """Draw the picture in square blocks, counted from the top left."""

    size: float = param(default=8.0, slider=(1, 64), doc="pixels across a block, rounded to a whole number")
    sample: Literal["average", "center"] = param(
        default="average", doc="a block's colour: average is steady in motion, and center keeps a palette"
    )

    def build(self, source: Image) -> Image:
        block = ivec2(clamp(vec2(round(self.size)), 1, source.size))
        blocks = self._shrunk(self._shrunk(source, block, axis=1), block, axis=0)

        def shade(pixel: Pixel) -> Vec4:
            index = ivec2(pixel.xy * (1 / vec2(block)))
            return shortcut(block == 1, lambda: source.here, lambda: blocks.texel(index))

        return image(shade, source.size)

    def _shrunk(self, source: Image, block: IVec2, axis: int) -> Image:
        along = ivec2(1 - axis, axis)
        scale = ivec2(block.x, 1) if axis == 0 else ivec2(1, block.y)

        def shade(pixel: Pixel) -> Vec4:
            first = pixel.index * scale
            count = min(block, source.dimensions - first)[axis]  # the last block may be cut short
            if self.sample == "center":
                return source.texel(first + along * (count // 2))
            return average(count, source.texel(first), lambda step: source.texel(first + along * step))

        return image(shade, source.size / vec2(scale))


def _beam(y: Float, spacing: Scalar) -> Float:
    """1 along a line and -1 between two. The first line runs through the centres of the first row."""
    return cos((y - 0.5) * (math.tau / max(spacing, 2.0)))


class Scanlines(Effect):
    """Darken the gaps between horizontal lines."""

    strength: float = param(default=0.35, slider=(0, 1), doc="how much of the colour the gaps take")
    spacing: float = SPACING
    color: Color = param(default="black", doc="the colour of the gaps")
    period: float | None = param(
        default=None,
        slider=(0.05, 4),
        limits=(0.001, None),
        doc="seconds in which each line rolls down to the next; by default they hold still",
    )

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color, gap = source.here, cast(Vec4, self.color)
        rolled = 0.0 if self.period is None else fract(pixel.time / self.period) * max(self.spacing, 2.0)
        share = (1 - _beam(pixel.xy.y - rolled, self.spacing)) * (0.5 * self.strength * gap.a)
        return vec4(mix(color.rgb, gap.rgb, share), color.a)


class Crt(Effect):
    """Show the picture on a curved tube, with scanlines and stripes of phosphor."""

    curvature: float = param(default=0.3, slider=(0, 1), doc="how far the glass bulges")
    scanlines: float = param(default=0.6, slider=(0, 1), doc="how dark the gaps between lines are")
    spacing: float = SPACING
    phosphor: float = param(default=0.3, slider=(0, 1), doc="how much the red, green and blue stripes show")
    corner: float = param(default=16.0, slider=(0, 100), doc="the radius of the tube's corners, in pixels")
    vignette: float = param(default=0.3, slider=(0, 1), doc="how much the tube dims towards its corners")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        half = pixel.size / 2
        offset = pixel.xy - half
        squared = offset * offset * (1 / (half * half))
        xy = pixel.xy + offset * squared.yx * (0.2 * clamp(self.curvature, 0.0, 100.0))
        color = branch(self.curvature > 0, lambda: source.at(xy), lambda: source.here)
        # A bright beam is wider. Lines and stripes each average 1, so they move light and do not lose it.
        lines = 1 + _beam(xy.y, self.spacing) * saturate(self.scanlines) * (
            1 - 0.5 * saturate(luma(color.rgb))
        )
        light = self._stripes(pixel) * lines
        dimming = 1 - (squared.x + squared.y) * (0.5 * saturate(self.vignette))
        encoded = sqrt(max(light, 0)) * (dimming * self._tube(xy - half, half))  # the tube's gamma is about 2
        return vec4(color.rgb * encoded, color.a)

    def _stripes(self, pixel: Pixel) -> Vec3:
        """On the frame's own columns: bent with the glass, stripes this fine would give moiré."""
        column = round(fract(pixel.xy.x * (1 / 3)) * 3 - 0.5)
        stripes: Vec3 = 1 + saturate(self.phosphor) * where(equal(column, (0, 1, 2)), 2.0, -1.0)
        return stripes

    def _tube(self, offset: Vec2, half: Vec2) -> Float:
        """How much of a pixel lies inside the rounded rectangle."""
        radius = clamp(self.corner, 0.5, min(half.x, half.y))
        inside = radius - length(max(abs(offset) - (half - radius), 0))
        return saturate(inside + 0.5)
