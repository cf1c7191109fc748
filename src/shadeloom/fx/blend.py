"""Combining the frame with another picture, or with an effect of itself."""

from typing import cast

from shadeloom.effect import Effect
from shadeloom.lang import (
    Float,
    Image,
    Pixel,
    Vec4,
    branch,
    fbm,
    image,
    max,
    min,
    mix,
    saturate,
    shortcut,
    tanh,
    to_float,
    vec4,
    where,
)
from shadeloom.lang.blending import BlendMode, blend, composite, crossfade
from shadeloom.params.declare import Color, Map, param
from shadeloom.params.either import EffectOrPicture


def _picture(effect_or_image: object, source: Image) -> Image:
    return (
        effect_or_image if isinstance(effect_or_image, Image) else cast(Effect, effect_or_image).build(source)
    )


class Blend(Effect):
    """Blend an effect of the frame, or an image, with the frame."""

    effect_or_image: EffectOrPicture = param(doc="run on the frame, or stretched and laid over it")
    mode: BlendMode = param(default="normal", doc="how the colours combine")
    opacity: float = param(default=1.0, slider=(0, 1), doc="how much of the blend shows")
    mask: Map | None = param(default=None, doc="where the blend shows; stretched over the frame")

    def build(self, source: Image) -> Image:
        layer, opacity = _picture(self.effect_or_image, source), saturate(self.opacity)

        def blended(amount: Float) -> Vec4:
            below, above = source.here, layer.here
            if isinstance(self.effect_or_image, Image):
                return composite(below, vec4(above.rgb, above.a * amount), self.mode)
            return crossfade(below, above if self.mode == "normal" else self._merged(below, above), amount)

        def masked() -> Vec4:
            if self.mask is None:
                return blended(opacity)
            amount = saturate(cast(Image, self.mask).coverage) * opacity
            return shortcut(amount == 0, lambda: source.here, lambda: blended(amount))

        return image(lambda _: branch(opacity > 0, masked, lambda: source.here), source.size)

    def _merged(self, below: Vec4, above: Vec4) -> Vec4:
        """An effect shows the same object again, so the two overlap all they can: alpha does not add up."""
        both = blend(below.rgb, above.rgb, self.mode)
        if below.a.nodes == above.a.nodes:
            return vec4(both, below.a)
        alpha, alone = max(below.a, above.a), where(below.a > above.a, below.rgb, above.rgb)
        return vec4(mix(alone, both, where(alpha > 0, min(below.a, above.a) / alpha, 1)), alpha)


class Dissolve(Effect):
    """Eat the picture away in patches, with a burning edge if asked."""

    progress: float = param(default=0.5, slider=(0, 1), doc="0 is whole and 1 is gone")
    mask: Map | None = param(default=None, doc="the order, dark first; by default, cloudy noise")
    size: float = param(default=48.0, slider=(1, 256), doc="pixels across a patch of the noise")
    softness: float = param(default=0.02, slider=(0, 1), doc="how much of the progress a pixel takes to fade")
    edge_width: float = param(
        default=0.0, slider=(0, 0.3), doc="how much of the progress it burns before that"
    )
    edge_color: Color = param(default="#ff9020", doc="the colour of the burning edge")
    color: Color | None = param(default=None, doc="what is left; by default nothing, or black without alpha")
    into: EffectOrPicture | None = param(default=None, doc="what is left, in place of the colour")
    seed: int = param(default=0, slider=(0, 100), doc="picks the noise")

    def build(self, source: Image) -> Image:
        into = None if self.into is None else _picture(self.into, source)

        def shade(pixel: Pixel) -> Vec4:
            left = self._plain(source) if into is None else into.here
            return branch(
                self.progress > 0,
                lambda: branch(
                    self.progress < 1, lambda: self._eaten(source.here, left, pixel), lambda: left
                ),
                lambda: source.here,
            )

        return image(shade, source.size)

    def _plain(self, source: Image) -> Vec4:
        color = vec4(0) if self.color is None else cast(Vec4, self.color)
        return color if source.has_alpha else vec4(color.rgb, 1)

    def _eaten(self, color: Vec4, left: Vec4, pixel: Pixel) -> Vec4:
        fade, burn = min(max(self.softness, 1e-6), 1e3), min(max(self.edge_width, 0), 1e3)
        since = self.progress * (1 + burn + fade) - self._order(pixel)
        heat = where(burn > 0, saturate(since * (2 / max(burn, 1e-6))), 0)
        edge = cast(Vec4, self.edge_color)
        burning = vec4(mix(color.rgb, edge.rgb, heat * edge.a), color.a)
        return crossfade(burning, left, saturate((since - burn) * (1 / fade)))

    def _order(self, pixel: Pixel) -> Float:
        if self.mask is not None:
            return saturate(cast(Image, self.mask).coverage)
        # The noise is bell-shaped. Spread evenly, it goes at a steady pace.
        clouds = fbm(pixel.xy * (1 / max(to_float(self.size), 0.7)) + 0.3, octaves=3, seed=self.seed)
        return saturate(0.5 + 0.5 * tanh(clouds * 7.4))
