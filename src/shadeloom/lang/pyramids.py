"""Work at ever smaller sizes, and back up."""

from collections.abc import Callable

from shadeloom.lang import functions as f
from shadeloom.lang.control import branch, loop
from shadeloom.lang.images import Image, image
from shadeloom.lang.pixel import Pixel
from shadeloom.lang.types import Int, Scalar, Vec4

MOST_LEVELS = 12


def pyramid(
    base: Image,
    levels: Scalar,
    down: Callable[[Image, Pixel], Vec4],
    up: Callable[[int, Vec4, Vec4], Vec4],
) -> Image:
    """An image of the size of `base`, which is level 0, from up to 12 levels, each half the last.

    `down(finer, pixel)` draws a level. `up(level, own, coarser)` joins a level's own colour to the
    result of those past it, which is zero for the last. `levels` may be traced: those that it rules
    out cost nothing, and changing it compiles nothing.
    """
    downs = [base]
    while len(downs) < MOST_LEVELS:
        finer = downs[-1]
        downs.append(image(lambda pixel, finer=finer: down(finer, pixel), finer.size / 2, data=True))  # type: ignore[misc]

    def joined(level: int, coarser: Image | None) -> Image:
        def shade(pixel: Pixel) -> Vec4:
            rest = f.vec4(0)
            if coarser is not None:
                rest = branch(f.to_float(levels) > level + 1, lambda: doubled(coarser, pixel), lambda: rest)
            return up(level, downs[level].here, rest)

        return image(shade, downs[level].size, data=True)

    result = joined(MOST_LEVELS - 1, None)
    for level in reversed(range(MOST_LEVELS - 1)):
        result = joined(level, result)
    return result


def halved(finer: Image, pixel: Pixel) -> Vec4:
    """A pixel at half the size, from 4x4 texels, so that a thin line does not flicker as it moves."""
    corner = pixel.index * 2 - 1

    def row(i: Int, total: Vec4) -> Vec4:
        a, b, c, d = (finer.texel(corner + f.ivec2(x, i)) for x in range(4))
        return total + (a + d + (b + c) * 3) * f.where((i == 0) | (i == 3), 1 / 64, 3 / 64)  # type: ignore[no-any-return]

    return loop(4, f.vec4(0), row)


def doubled(coarser: Image, pixel: Pixel) -> Vec4:
    return coarser.at(pixel.xy / 2)
