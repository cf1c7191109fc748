"""Hit flashes, and pictures laid on top."""

from typing import cast

from shadeloom import lang
from shadeloom.effect import Effect
from shadeloom.lang import Filter, Image, Pixel, Vec4
from shadeloom.params.declare import Color, Picture, param


class Flash(Effect):
    """Fill with a colour and keep the alpha, as when a sprite is hit."""

    color: Color = param(default="white", doc="the colour of the flash")
    amount: float = param(default=1.0, slider=(0, 1), doc="0 is the picture, and 1 is all colour")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color, flash = source.here, cast(Vec4, self.color)
        amount = self.amount * flash.a
        return lang.vec4(color.rgb * (1 - amount) + flash.rgb * amount, color.a)


class Overlay(Effect):
    """Lay a picture on top, such as the HUD. Effects before this one leave it untouched."""

    image: Picture = param(doc="an array or a Surface is read afresh on every frame")
    position: tuple[float, float] | None = param(
        default=None,
        slider=(0, 2000),
        doc="of its top left corner; by default it is stretched over the frame",
    )
    opacity: float = param(default=1.0, slider=(0, 1), doc="0 hides it")
    filter: Filter = param(default="linear", doc="for stretching; nearest keeps pixel art sharp")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        image = cast(Image, self.image)
        if self.position is None:
            top = image(pixel.uv, filter=self.filter)
        else:
            top = image.texel(
                pixel.index - lang.ivec2(lang.round(lang.vec2(self.position))), edge="transparent"
            )
        return lang.over(lang.vec4(top.rgb, top.a * lang.saturate(self.opacity * image.opacity)), source.here)
