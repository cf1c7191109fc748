"""Recolouring by brightness."""

from typing import cast

from shadeloom.effect import Effect
from shadeloom.lang import (
    Float,
    Image,
    Int,
    Pixel,
    Ramp,
    Scalar,
    Vec4,
    fract,
    luma,
    mix,
    saturate,
    shortcut,
    to_float,
    to_int,
    vec4,
    where,
)
from shadeloom.params.declare import Colors, Map, param

# Keeps a value that is exactly on a step in 8 bits from falling off it in float32.
_NUDGE = 1e-6


class GradientMap(Effect):
    """Replace each colour by the gradient's colour at its luma."""

    gradient: Colors = param(doc="a name, a list of colours, or an image with one gradient a row")
    mask: Map | None = param(
        default=None, doc="red picks the row, green cycles, alpha mixes; without alpha, white mixes"
    )
    offset: float = param(default=0.0, slider=(0, 1), doc="how far the gradient is cycled")
    strength: float = param(default=1.0, slider=(0, 1), doc="how much of the new colour shows")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color, gradient = source.here, cast(Ramp, self.gradient)
        row, cycle, cover = self._masked(gradient)
        amount = cover * self.strength

        def recolored() -> Vec4:
            position = saturate(luma(color.rgb)) + fract(cycle + self.offset + _NUDGE)
            position = where(position > 1 + 3 * _NUDGE, position - 1, position)  # white stays bright
            return vec4(mix(color.rgb, gradient(position, row).rgb, amount), color.a)

        return shortcut(amount == 0, lambda: color, recolored)

    def _masked(self, gradient: Ramp) -> tuple[Int | int, Scalar, Float]:
        if self.mask is None:
            return 0, 0.0, to_float(1)
        mask = cast(Image, self.mask)
        if mask.is_grey or not mask.has_alpha:
            return 0, 0.0, mask.coverage
        value = mask.for_rows(gradient.rows).here
        return to_int(saturate(value.r) * (gradient.rows * (1 + _NUDGE))), value.g, value.a
