"""From codes to colours, as an effect, so that the result may be any kind of frame."""

from typing import cast

from shadeloom.effect import Effect
from shadeloom.lang import Image, Int, IVec2, Pixel, Vec4, image, ivec2, loop, max, to_int, vec4, where
from shadeloom.params.declare import Map, param


class Coloring(Effect):
    """Look each pixel of a 16-bit frame up in a row of colours."""

    colors: Map = param(doc="the colour of each code")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        return self._color(source, pixel.index)

    def _color(self, codes: Image, place: IVec2) -> Vec4:
        return cast(Image, self.colors).texel(ivec2(to_int(codes.texel(place).r * 65535 + 0.5), 0))


class SmoothColoring(Coloring):
    """The same, averaged over squares of samples."""

    samples: int = param(doc="along each side of a pixel")

    def build(self, source: Image) -> Image:
        side = cast(Int, self.samples)

        def averaged(pixel: Pixel) -> Vec4:
            def add(place: IVec2, total: Vec4) -> Vec4:
                color = self._color(source, pixel.index * side + place)
                return total + vec4(color.rgb * color.a, color.a)

            total = loop(
                side, vec4(0), lambda y, rows: loop(side, rows, lambda x, row: add(ivec2(x, y), row))
            )
            unseen = self._color(source, pixel.index * side)
            return where(total.a > 0, vec4(total.rgb / max(total.a, 1e-9), total.a / (side * side)), unseen)

        return image(averaged, source.dimensions // side)
