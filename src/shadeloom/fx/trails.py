"""Afterimages."""

from typing import Literal, cast

from shadeloom import lang
from shadeloom.effect import Effect
from shadeloom.lang import Image, Pixel, Vec4
from shadeloom.params.declare import param
from shadeloom.params.feedback import Feedback, Previous


class Trails(Effect):
    """Leave fading afterimages behind what moves. They fade by `time`, so at any frame rate alike."""

    half_life: float = param(default=0.15, slider=(0, 2), doc="seconds until a trail is half as strong")
    mode: Literal["lighten", "mix"] = param(
        default="lighten", doc="only bright things leave trails, or everything smears"
    )
    feedback: Feedback = param(default=Feedback(), doc="the last result; call its reset() on a cut")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        previous = cast(Previous, self.feedback)
        lasts = previous.exists & (previous.age >= 0) & (self.half_life > 0)
        kept = lang.where(lasts, lang.exp2(-previous.age / self.half_life), 0)
        color = source.here
        now, then = (lang.vec4(each.rgb * each.a, each.a) for each in (color, previous.here))
        # A trail ends short of the denormal numbers, which are slow; and one bad pixel does not stay.
        change = lang.where((abs(then - now) > 1e-6) & (abs(then - now) < 1e30), then - now, 0)
        both = now + (lang.max(change, 0) if self.mode == "lighten" else change) * kept
        if not source.has_alpha:
            return lang.vec4(both.rgb, 1)
        return lang.vec4(lang.where(both.a > 0, both.rgb / both.a, color.rgb), both.a)
