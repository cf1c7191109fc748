"""Gaussian blur."""

from shadeloom import lang
from shadeloom.effect import Effect
from shadeloom.lang import Image, Vec4
from shadeloom.params.declare import param

# Gives invisible pixels the faintest say, so that where all are invisible their colours still mix.
_TRACE_OF_ALPHA = 2.0**-20


class Blur(Effect):
    """Gaussian blur, at much the same cost for any sigma."""

    sigma: float = param(
        default=4.0, slider=(0, 50), limits=(None, 2000), doc="the standard deviation, in pixels; 0 is free"
    )

    def build(self, source: Image) -> Image:
        def premultiplied(color: Vec4) -> Vec4:
            return lang.vec4(color.rgb, 1) * (color.a + _TRACE_OF_ALPHA)

        def blurred() -> Vec4:
            if not source.has_alpha:
                return lang.vec4(lang.gaussian(source, self.sigma).here.rgb, 1)
            color = lang.gaussian(source, self.sigma, premultiplied).here
            return lang.vec4(color.rgb * (1 / color.a), lang.max(color.a - _TRACE_OF_ALPHA, 0))

        return lang.image(lambda _: lang.branch(self.sigma > 0, blurred, lambda: source.here), source.size)
