"""Unsharp masking."""

import itertools

from shadeloom.effect import Effect
from shadeloom.fx.blur import Blur
from shadeloom.lang import (
    Image,
    Pixel,
    Vec4,
    clamp,
    image,
    ivec2,
    max,
    shortcut,
    to_float,
    vec4,
    weighted_by_alpha,
)
from shadeloom.lang.sampling import same_alpha
from shadeloom.params.declare import param


class Sharpen(Effect):
    """Exaggerate each colour's difference from its surroundings."""

    strength: float = param(default=1.0, slider=(0, 4), doc="how many times the difference is added")
    sigma: float | None = param(
        default=None,
        slider=(0.5, 20),
        limits=(None, 2000),
        doc="of a Gaussian over the surroundings; by default, the 3x3 neighbours",
    )
    threshold: float = param(
        default=0.0, slider=(0, 0.1), doc="taken off each difference, so that faint noise is left alone"
    )

    def build(self, source: Image) -> Image:
        soft = _softened(source) if self.sigma is None else Blur(self.sigma).build(source)
        faint = max(self.threshold, 0.0)

        def sharpened() -> Vec4:
            color = source.here
            detail = color.rgb - soft.here.rgb
            return vec4(color.rgb + (detail - clamp(detail, -faint, faint)) * self.strength, color.a)

        return image(lambda _: shortcut(self.strength == 0, lambda: source.here, sharpened), source.size)


def _softened(source: Image) -> Image:
    """The 3x3 binomial blur."""
    around = list(itertools.product((-1, 0, 1), repeat=2))
    weights = [to_float((2 - abs(x)) * (2 - abs(y)) / 16) for y, x in around]

    def shade(pixel: Pixel) -> Vec4:
        nw, n, ne, w, own, e, sw, s, se = taps = [source.texel(pixel.index + ivec2(x, y)) for y, x in around]
        return shortcut(
            same_alpha(taps),
            lambda: vec4(((nw + ne + sw + se) / 16 + (n + w + e + s) / 8 + own / 4).rgb, own.a),
            lambda: weighted_by_alpha(taps, weights),
        )

    return image(shade, source.size)
