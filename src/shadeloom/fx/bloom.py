"""Bright things spilling their light."""

from shadeloom import lang
from shadeloom.effect import Effect
from shadeloom.lang import Float, Image, Pixel, Vec3, Vec4
from shadeloom.params.declare import param

_OCTAVES = 5  # the glow is an even mix of blurs, from the radius down by this many halvings
_BRIGHTEST = 100.0  # encoded: 55,000 times white


class Bloom(Effect):
    """Add a glow round what is bright, in linear light."""

    threshold: float = param(
        default=0.6, slider=(0, 2), doc="the linear light above which things glow; white is 1"
    )
    intensity: float = param(default=1.0, slider=(0, 4), doc="how much of that light is added; 0 is free")
    radius: float = param(
        default=0.08, slider=(0.01, 0.5), doc="of the widest glow, as a fraction of the height"
    )
    knee: float = param(default=0.5, slider=(0, 1), doc="how gently the glow sets in; 0 is a hard threshold")

    def build(self, source: Image) -> Image:
        # Each pixel meets the threshold before any averaging, or a thin line would flicker as it moves.
        bright = lang.image(lambda _: lang.vec4(self._excess(source.here), 0), source.size, data=True)
        base = lang.image(lambda pixel: lang.halved(bright, pixel), source.size / 2, data=True)

        # Level n blurs by about 2^(n + 1) pixels. Weighting by that size makes any resolution look alike.
        widest = lang.clamp(lang.log2(lang.max(self.radius * source.size.y, 2)) - 1, 0, lang.MOST_LEVELS - 1)

        def share_up_to(level: int) -> Float:
            return lang.saturate((level - widest) / _OCTAVES + 1) * float(level >= 0)

        def join(level: int, own: Vec4, coarser: Vec4) -> Vec4:
            return own * ((share_up_to(level) - share_up_to(level - 1)) * self.intensity) + coarser

        glow = lang.pyramid(base, widest + 1, lang.halved, join)

        def shade(pixel: Pixel) -> Vec4:
            return lang.branch(
                self.intensity > 0, lambda: _lit(source, lang.doubled(glow, pixel).rgb), lambda: source.here
            )

        return lang.image(shade, source.size)

    def _excess(self, color: Vec4) -> Vec3:
        threshold = lang.max(self.threshold, 0)
        knee = lang.max(threshold * lang.saturate(self.knee), 1e-6)
        dim = lang.max(*color.rgb) <= lang.to_srgb(threshold - knee)
        return lang.shortcut(dim, lambda: lang.vec3(0), lambda: _above(color, threshold, knee))


def _above(color: Vec4, threshold: Float, knee: Float) -> Vec3:
    # NaN and infinity go dark.
    sane: Vec3 = lang.where(color.rgb < 1e30, lang.clamp(color.rgb, 0, _BRIGHTEST), 0)
    light = lang.to_linear(sane)
    peak: Float = lang.max(*light)
    soft = lang.clamp(peak - threshold + knee, 0, 2 * knee)
    excess = lang.max(soft * soft * (0.25 / knee), peak - threshold)
    return light * (excess / lang.max(peak, 1e-6) * lang.saturate(color.a))


def _lit(source: Image, glow: Vec3) -> Vec4:
    color = source.here
    lit = lang.to_srgb(lang.to_linear(color.rgb * color.a) + glow)
    if not source.has_alpha:
        return lang.vec4(lit, 1)
    # Over nothing, the glow is its purest colour and the least alpha that shows it: no dark halo.
    alpha = lang.mix(color.a, 1, lang.saturate(lang.to_srgb(lang.max(*glow))))
    return lang.vec4(lang.where(alpha > 0, lit * (1 / alpha), color.rgb), alpha)
