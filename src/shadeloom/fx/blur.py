"""Gaussian blur."""

from functools import partial

from shadeloom import lang
from shadeloom.effect import Effect
from shadeloom.lang import Image, Vec4
from shadeloom.lang.averaging import premultiplied, straight
from shadeloom.params.declare import param


class Blur(Effect):
    """Gaussian blur, at much the same cost for any sigma."""

    sigma: float = param(
        default=4.0, slider=(0, 50), limits=(None, 2000), doc="the standard deviation, in pixels; 0 is free"
    )

    def build(self, source: Image) -> Image:
        def blurred() -> Vec4:
            return straight(source, lang.gaussian(source, self.sigma, partial(premultiplied, source)).here)

        return lang.image(lambda _: lang.branch(self.sigma > 0, blurred, lambda: source.here), source.size)
