"""Means of colours, in which an invisible one has no say unless all are."""

from collections.abc import Callable

from shadeloom.lang import functions as f
from shadeloom.lang.control import loop
from shadeloom.lang.images import Image
from shadeloom.lang.types import Int, Vec3, Vec4

# Gives invisible pixels the faintest say, so that where all are invisible their colours still mix.
_TRACE_OF_ALPHA = 2.0**-20


def premultiplied(source: Image, color: Vec4) -> Vec4:
    """A colour of `source` in a form whose channels can be averaged each on its own."""
    return f.vec4(color.rgb, 1) * (color.a + _TRACE_OF_ALPHA) if source.has_alpha else color


def straight(source: Image, mean: Vec4) -> Vec4:
    """Undoes `premultiplied`."""
    if not source.has_alpha:
        return f.vec4(mean.rgb, 1)
    return f.vec4(mean.rgb * (1 / mean.a), f.max(mean.a - _TRACE_OF_ALPHA, 0))


def average(count: Int, first: Vec4, later: Callable[[Int], Vec4]) -> Vec4:
    """The mean of `first` and `later(1)` to `later(count - 1)`, weighted by alpha. All are of one image."""
    share = 1 / f.to_float(count)
    if first.a.nodes == f.to_float(1).nodes:
        return f.vec4(loop(count - 1, first.rgb, lambda i, total: total + later(i + 1).rgb) * share, 1)

    def add(i: Int, sums: tuple[Vec4, Vec3]) -> tuple[Vec4, Vec3]:
        color = later(i + 1)
        return sums[0] + color, sums[1] + color.rgb * color.a

    plain, weighted = loop(count - 1, (first, first.rgb * first.a), add)
    return f.vec4(f.where(plain.a == 0, plain.rgb * share, weighted * (1 / plain.a)), plain.a * share)
