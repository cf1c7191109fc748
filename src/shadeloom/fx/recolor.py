"""Effects that find each pixel's place in a palette, and give it the colour of another place."""

from typing import Any, cast

from shadeloom.effect import Effect
from shadeloom.lang import (
    Bool,
    Image,
    Int,
    Pixel,
    Vec4,
    clamp,
    floor,
    fract,
    max,
    min,
    mix,
    mod,
    to_float,
    to_int,
    vec4,
    where,
)
from shadeloom.lang.palettes import ColorSet, Match, wrapped
from shadeloom.params.declare import param
from shadeloom.params.palettes import Indices, Swatches

_PALETTE_DOC = "the picture's colours: a name, a list of colours, a palette file or an image"
_TOLERANCE: Any = param(
    default=0.02,
    slider=(0, 0.3),
    limits=(0, None),
    doc="a colour farther than this from the palette, in OKLab, is kept; None changes every colour",
)
_SLACK = 1e-4  # float32's error, so that a tolerance of 0 still matches the palette's own colours


def _is_close(match: Match, tolerance: float | None) -> Bool | bool:
    return tolerance is None or match.distance <= tolerance + _SLACK


class PaletteAdd(Effect):
    """Move each colour along the palette from its nearest entry, wrapping round at the end."""

    palette: Swatches = param(doc=_PALETTE_DOC)
    indices: Indices = param(
        default=1,
        slider=(0, 16),
        doc="how far: one integer, an array of them or a PaletteCanvas; an array's negatives change nothing",
    )
    keep_black: bool = param(default=True, doc="whether black pixels stay black")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color, palette = source.here, cast(ColorSet, self.palette)
        kept = (max(*color.rgb) < 0.5 / 255) & self.keep_black
        if isinstance(self.indices, Image):
            steps = to_int(self.indices(pixel.uv, filter="nearest").r)
            kept |= steps < 0
        else:
            steps = cast(Int, self.indices) % palette.length
        return vec4(where(kept, color.rgb, palette[palette.nearest(color.rgb).place + steps].rgb), color.a)


class PaletteSwap(Effect):
    """Replace each colour of one palette by the colour at the same place in another."""

    palette: Swatches = param(doc=_PALETTE_DOC)
    to: Swatches = param(doc="the new colours, in the same order; too few are repeated")
    tolerance: float | None = _TOLERANCE

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color = source.here
        match = cast(ColorSet, self.palette).nearest(color.rgb)
        swapped = cast(ColorSet, self.to)[match.place].rgb
        return vec4(where(_is_close(match, self.tolerance), swapped, color.rgb), color.a)


class PaletteCycle(Effect):
    """Turn a run of the palette's colours as time passes, for flowing water and flickering fire."""

    palette: Swatches = param(doc=_PALETTE_DOC)
    speed: float = param(default=8.0, slider=(-30, 30), doc="steps a second")
    offset: float = param(default=0.0, slider=(0, 16), doc="steps taken at time 0")
    first: int = param(default=0, slider=(0, 16), limits=(0, None), doc="the first index that turns")
    count: int | None = param(
        default=None, slider=(1, 16), limits=(1, None), doc="how many turn; by default all from the first on"
    )
    smooth: bool = param(default=False, doc="whether to fade between steps, which leaves the palette")
    tolerance: float | None = _TOLERANCE

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color, palette = source.here, cast(ColorSet, self.palette)
        remaining = max(palette.length - self.first, 1)
        count = remaining if self.count is None else min(remaining, self.count)
        steps = pixel.time * self.speed + self.offset + 1e-9  # so that 0.29 s at 100 a second is 29 steps
        match = palette.nearest(color.rgb)
        place = match.place - self.first
        ahead = clamp(place, 0, count - 1) + to_int(mod(floor(steps), to_float(count)))

        turned = palette.colors[self.first + wrapped(ahead, count)].rgb
        if self.smooth:
            turned = mix(turned, palette.colors[self.first + wrapped(ahead + 1, count)].rgb, fract(steps))
        turns = (place >= 0) & (place < count) & _is_close(match, self.tolerance)
        return vec4(where(turns, turned, color.rgb), color.a)
