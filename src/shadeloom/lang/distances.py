"""Exact distances to the nearest seed: first down each column, and then along the row."""

from collections.abc import Callable

from shadeloom.lang import functions as f
from shadeloom.lang.control import loop, shortcut
from shadeloom.lang.images import Image, image
from shadeloom.lang.pixel import Pixel
from shadeloom.lang.types import Float, Int, IVec2, Vec2, Vec4

NO_SEED = 1e9
_BAND = 8
ByIndex = Callable[[IVec2], Float]


def squared_distances(start: ByIndex, reach: Int, size: Vec2, group: ByIndex | None = None) -> Image:
    """For each pixel, the least `start(other) + distance ** 2` within `reach` pixels along each axis.

    `start` is 0 at a seed, and `NO_SEED` elsewhere. With `group`, seeds of the pixel's own do not count.
    """
    spread = _spread(start, reach, size)

    def searched(pixel: Pixel, squared_at: Callable[[Int], Float]) -> Float:
        around = spread.texel(f.ivec2(pixel.index.x, pixel.index.y // _BAND))
        return shortcut(around.x == -around.y, lambda: around.x, lambda: _least(squared_at, reach))

    def nearest(pixel: Pixel) -> Vec4:
        return f.vec4(searched(pixel, lambda i: start(pixel.index + f.ivec2(0, i))))

    def two_nearest(pixel: Pixel) -> Vec4:
        """The nearest, its group, and the nearest of another group: one of the two is not the reader's."""

        def visit(i: Int, state: Vec4) -> Vec4:
            assert group
            index = pixel.index + f.ivec2(0, i - reach)
            squared, found = start(index) + f.to_float(i - reach) ** 2, group(index)
            second = f.where(found == state.y, state.z, f.min(state.z, f.max(state.x, squared)))
            return f.vec4(f.min(state.x, squared), f.where(squared < state.x, found, state.y), second, 0)

        return loop(2 * reach + 1, f.vec4(NO_SEED, 0, NO_SEED, 0), visit)

    columns = image(two_nearest if group else nearest, size, data=True)

    def along_row(pixel: Pixel) -> Vec4:
        def in_column(i: Int) -> Float:
            found = columns.texel(pixel.index + f.ivec2(i, 0))
            return f.where(found.y == group(pixel.index), found.z, found.x) if group else found.x

        return f.vec4(_least(in_column, reach) if group else searched(pixel, in_column))

    return image(along_row, size, data=True)


def _spread(start: ByIndex, reach: Int, size: Vec2) -> Image:
    """For each band of rows, the least and (negated) the most of `start` within reach.

    Where they are equal, as over most of a picture, there is nothing to search for.
    """
    bands = f.vec2(size.x, size.y / _BAND)

    def in_band(pixel: Pixel) -> Vec4:
        rows = [start(pixel.index * (1, _BAND) + (0, row)) for row in range(_BAND)]
        return f.vec4(f.min(*rows), -f.max(*rows), 0, 0)

    def widened(extremes: Image, step: tuple[int, int], by: Int) -> Image:
        def shade(pixel: Pixel) -> Vec4:
            def further(i: Int, least: Vec2) -> Vec2:
                ahead, behind = (
                    extremes.texel(pixel.index + f.ivec2(step) * way).xy for way in (i + 1, -1 - i)
                )
                return f.min(least, ahead, behind)

            return f.vec4(loop(by, extremes.here.xy, further), 0, 0)

        return image(shade, bands, data=True)

    return widened(
        widened(image(in_band, bands, data=True), (0, 1), (reach + _BAND - 1) // _BAND), (1, 0), reach
    )


def _least(squared_at: Callable[[Int], Float], reach: Int) -> Float:
    def further(i: Int, best: Float) -> Float:
        return f.min(best, f.min(squared_at(i + 1), squared_at(-1 - i)) + f.to_float((i + 1) * (i + 1)))

    return loop(reach, squared_at(f.to_int(0)), further)
