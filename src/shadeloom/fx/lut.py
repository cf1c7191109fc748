"""Colour grading by a look-up table."""

from typing import cast

from shadeloom.effect import Effect
from shadeloom.formats.lut_image import Layout
from shadeloom.lang import Grade, Image, Interpolation, Pixel, Vec4, mix, vec4
from shadeloom.params.declare import Grading, param


class Lut(Effect):
    """Grade by a colour look-up table."""

    source: Grading = param(doc="a LUT file or image, or an (N, N, N, 3) array indexed [r, g, b]")
    strength: float = param(default=1.0, slider=(0, 1), doc="how much of the grade shows")
    interpolation: Interpolation = param(default="tetrahedral", doc="how to read between entries")
    layout: Layout = param(
        default="auto", doc="how a LUT image is laid out; by default this is told from its content"
    )
    index: int | None = param(default=None, limits=(0, None), doc="which LUT of an atlas")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color = source.here
        graded = cast(Grade, self.source)(color.rgb, self.interpolation)
        return vec4(mix(color.rgb, graded, self.strength), color.a)
