"""Blurred copies of an object's shape, behind it."""

from typing import cast

from shadeloom import lang
from shadeloom.effect import Effect
from shadeloom.lang import Image, Pixel, Scalar, Vec2, Vec4
from shadeloom.params.declare import Color, Map, param

_MASK = "the objects, in white; by default, the frame's alpha"


def _with_halo(
    source: Image, mask: Image | None, sigma: Scalar, offset: Vec2, color: Vec4, gain: Scalar
) -> Image:
    def shape(pixel: Pixel) -> Vec4:
        return lang.vec4(source.here.a if mask is None else mask.coverage)

    # A border of nothing keeps an object that touches the edge from going on for ever past it.
    shapes = lang.image(shape, source.size, data=True)
    bordered = lang.image(
        lambda p: shapes.at(p.xy - 1 - offset, edge="transparent"), source.size + 2, data=True
    )
    blurred = lang.gaussian(bordered, sigma, lambda cover: lang.vec4(cover.a))

    def shade(pixel: Pixel) -> Vec4:
        alpha = lang.saturate(blurred.texel(pixel.index + 1).a * gain) * color.a
        if mask is not None:
            return lang.over(lang.vec4(color.rgb, alpha * (1 - shapes.here.a)), source.here)
        return lang.where(alpha > 0, lang.over(source.here, lang.vec4(color.rgb, alpha)), source.here)

    return lang.image(shade, source.size)


class Glow(Effect):
    """A soft halo of one colour round a sprite. Give it room with `pad`."""

    color: Color = param(default="white", doc="of the halo")
    radius: float = param(
        default=12.0, slider=(0, 100), limits=(None, 4000), doc="how far it reaches, in pixels"
    )
    intensity: float = param(default=1.0, slider=(0, 4), doc="at 1 it is solid along a straight edge")
    mask: Map | None = param(default=None, doc=_MASK)

    def build(self, source: Image) -> Image:
        mask, color = cast("Image | None", self.mask), cast(Vec4, self.color)
        return _with_halo(source, mask, self.radius / 2.5, lang.vec2(0), color, 2 * self.intensity)


class DropShadow(Effect):
    """A shadow under a sprite. Give it room with `pad`."""

    offset: tuple[float, float] = param(default=(4.0, 4.0), slider=(-32, 32), doc="right and down, in pixels")
    sigma: float = param(
        default=2.0, slider=(0, 20), limits=(None, 2000), doc="its blur, in pixels; 0 is hard"
    )
    color: Color = param(default="black", doc="of the shadow")
    opacity: float = param(default=0.6, slider=(0, 1), doc="0 hides it")
    mask: Map | None = param(default=None, doc=_MASK)

    def build(self, source: Image) -> Image:
        mask, color = cast("Image | None", self.mask), cast(Vec4, self.color)
        return _with_halo(source, mask, self.sigma, lang.vec2(self.offset), color, self.opacity)
