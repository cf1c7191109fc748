"""What a lens does about its centre: bending, colour fringes and the streaks of a zoom."""

from typing import Any, cast

from shadeloom.effect import EDGE, FILTER, Effect
from shadeloom.lang import (
    Edge,
    Filter,
    Float,
    Image,
    Pixel,
    Vec2,
    Vec4,
    abs,
    branch,
    ceil,
    clamp,
    distance,
    dot,
    exp2,
    image,
    inversesqrt,
    length,
    log2,
    max,
    min,
    saturate,
    shortcut,
    smoothstep,
    vec3,
    vec4,
    where,
)
from shadeloom.lang.averaging import premultiplied, straight
from shadeloom.lang.blending import crossfade
from shadeloom.params.declare import param

_FEWEST_PASSES, _MOST_PASSES = 3, 5
_CENTER: Any = param(default=None, slider=(0, 1920), doc="in pixels; by default, the middle of the frame")


def _center(given: tuple[float, float] | None, size: Vec2) -> Vec2:
    return size / 2 if given is None else cast(Vec2, given)


class ChromaticAberration(Effect):
    """Pull red outwards and blue inwards, more so towards the corners."""

    strength: float = param(default=3.0, slider=(-20, 20), doc="pixels that each moves at the corners")
    shift: tuple[float, float] = param(
        default=(0.0, 0.0), slider=(-20, 20), doc="pixels that red moves everywhere; blue goes the other way"
    )
    center: tuple[float, float] | None = _CENTER

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        shift = cast(Vec2, self.shift)
        spread = (pixel.xy - _center(self.center, pixel.size)) * (2 * self.strength / length(pixel.size))
        return shortcut(
            (shift == 0) & (self.strength == 0),
            lambda: source.here,
            lambda: _split(source, pixel, spread + shift),
        )


def _split(source: Image, pixel: Pixel, move: Vec2) -> Vec4:
    red, green, blue = source.at(pixel.xy - move), source.here, source.at(pixel.xy + move)
    rgb = vec3(red.r, green.g, blue.b)
    if not source.has_alpha:
        return vec4(rgb, 1)
    # Beyond a sprite a fringe is light alone, with the least alpha that shows it.
    alpha = max(green.a, red.a * saturate(red.r), blue.a * saturate(blue.b))
    return vec4(rgb * where(alpha > 0, vec3(red.a, green.a, blue.a) * (1 / alpha), 1), alpha)


class LensDistortion(Effect):
    """Bulge the picture like a barrel, or pinch it like a pincushion."""

    strength: float = param(default=0.2, slider=(-1, 1), doc="positive bulges and negative pinches")
    zoom: float = param(default=1.0, slider=(0.5, 2), doc="above 1 enlarges the result")
    fit: bool = param(default=True, doc="whether to scale the result so that it just fills the frame")
    center: tuple[float, float] | None = _CENTER
    filter: Filter = FILTER
    edge: Edge = EDGE

    def warp(self, pixel: Pixel) -> Vec2:
        center, per_diagonal = _center(self.center, pixel.size), 4 / dot(pixel.size, pixel.size)
        offset = pixel.xy - center
        scale = self._stretch(dot(offset, offset) * per_diagonal) * (1 / max(self.zoom, 1e-3))
        if self.fit:  # a bulge reads furthest out at the furthest corner, and a pinch at the nearest side
            far, near = max(center, pixel.size - center), max(min(center, pixel.size - center), 0)
            tightest = where(self.strength > 0, dot(far, far), min(near.x, near.y) ** 2)
            scale *= 1 / self._stretch(tightest * per_diagonal)
        return pixel.uv + offset * (scale - 1) * (1 / pixel.size)

    def _stretch(self, radius_squared: Float) -> Float:
        """Brown's first radial term. A strong pinch would fold over by it, so that levels off."""
        bend = radius_squared * clamp(self.strength, -1e6, 1e6)
        return branch(self.strength >= 0, lambda: 1 + bend, lambda: inversesqrt(1 - 2 * bend))


class ZoomBlur(Effect):
    """Streak the picture away from a point, as if rushing towards it."""

    strength: float = param(
        default=0.1, slider=(0, 0.5), doc="a streak's length, as a share of its distance from the centre"
    )
    center: tuple[float, float] | None = _CENTER
    radius: float = param(
        default=0.0,
        slider=(0, 400),
        doc="pixels from the centre that stay sharp; the blur is full at twice that",
    )

    def build(self, source: Image) -> Image:
        center, strength = _center(self.center, source.size), clamp(self.strength, 0.0, 0.95)
        # Zooms multiply, so n passes give 4 ** n copies: at least one for every other pixel of a streak.
        longest = strength * length(abs(center - source.size / 2) + source.size / 2)
        passes = clamp(ceil(log2(max(longest / 2, 1)) / 2), _FEWEST_PASSES, _MOST_PASSES)
        copies = exp2(2 * passes)
        finest = where(copies >= longest, 2.0, 1.0)  # copies to spare overlap, which smooths their seams
        step = log2(1 - strength) / (copies - 4 + 3 * finest)
        rounds = [source]
        for done in range(1, _MOST_PASSES + 1):  # widest first, so that the later ones stay near their row
            stride = max(exp2(2 * (passes - done)), finest)
            rounds.append(_zoomed(rounds[-1], center, step * stride, is_first=done == 1))

        def streaked(done: int = _FEWEST_PASSES) -> Vec4:
            if done == _MOST_PASSES:
                return rounds[done].here
            return branch(passes > done, lambda: streaked(done + 1), lambda: rounds[done].here)

        def blurred(pixel: Pixel) -> Vec4:
            share = smoothstep(self.radius, 2 * self.radius, distance(pixel.xy, center))
            color = straight(source, streaked())
            return branch(self.radius > 0, lambda: crossfade(source.here, color, share), lambda: color)

        return image(
            lambda pixel: branch(strength > 0, lambda: blurred(pixel), lambda: source.here), source.size
        )


def _zoomed(source: Image, center: Vec2, stops: Float, *, is_first: bool) -> Image:
    """The premultiplied mean of four copies, each read `stops` doublings further out than the last."""

    def shade(pixel: Pixel) -> Vec4:
        zooms = (source.at(pixel.xy + (pixel.xy - center) * (exp2(stops * tap) - 1)) for tap in range(4))
        first, *others = (premultiplied(source, each) if is_first else each for each in zooms)
        return sum(others, first) / 4

    return image(shade, source.size, data=True)
