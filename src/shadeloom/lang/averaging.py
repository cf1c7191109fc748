"""The mean of a number of colours that is only known at run time."""

from collections.abc import Callable

from shadeloom.lang import functions as f
from shadeloom.lang.control import loop
from shadeloom.lang.types import Int, Vec3, Vec4


def average(count: Int, color_at: Callable[[Int], Vec4]) -> Vec4:
    """The mean of `color_at(0)` to `color_at(count - 1)`. An invisible one has no say unless all are."""
    opaque = False

    def add(index: Int, sums: tuple[Vec4, Vec3]) -> tuple[Vec4, Vec3]:
        nonlocal opaque
        color = color_at(index)
        opaque = color.a.nodes == f.to_float(1).nodes
        return sums[0] + color, sums[1] if opaque else sums[1] + color.rgb * color.a

    plain, weighted = loop(count, (f.vec4(0), f.vec3(0)), add)
    mean = plain * (1 / f.to_float(count))
    if opaque:
        return f.vec4(mean.rgb, 1)
    return f.vec4(f.where(plain.a == 0, mean.rgb, weighted * (1 / plain.a)), mean.a)
