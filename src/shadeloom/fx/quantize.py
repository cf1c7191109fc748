"""Reducing a picture to a palette."""

from typing import cast

from shadeloom.effect import Effect
from shadeloom.lang import Image, Pixel, Vec4, ivec2, vec4
from shadeloom.lang.palettes import ColorSet, Thresholds
from shadeloom.params.declare import param
from shadeloom.params.palettes import Dither, Swatches


class Quantize(Effect):
    """Replace each colour by the palette's nearest in OKLab, or by a dithered mixture of its colours."""

    palette: Swatches = param(doc="a name, a list of colours, a palette file or an image")
    dither: Dither = param(
        default="none", doc="bayer is a regular cross-hatch; blue is blue noise, a fine grain"
    )
    strength: float = param(default=1.0, slider=(0, 1), doc="how much of the dither shows")
    cell: int = param(default=1, slider=(1, 8), limits=(1, None), doc="the side of a dither's dot, in pixels")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color, palette = source.here, cast(ColorSet, self.palette)
        if self.dither is None:
            index = palette.nearest(color.rgb).place
        else:
            threshold = cast(Thresholds, self.dither)(ivec2(pixel.xy / self.cell))
            index = palette.dithered(color.rgb, threshold, self.strength)
        return vec4(palette.colors[index].rgb, color.a)
