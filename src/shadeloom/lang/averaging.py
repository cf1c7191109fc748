"""The mean of a number of colours that is only known at run time."""

from collections.abc import Callable

from shadeloom.lang import functions as f
from shadeloom.lang.control import loop
from shadeloom.lang.types import Int, Vec3, Vec4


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
