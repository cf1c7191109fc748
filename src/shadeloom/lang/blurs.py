"""A Gaussian whose cost does not grow with its width.

The vertical blur is computed for about one row in every sigma, which loses almost nothing, since a
blurred image has no finer detail. The horizontal blur runs on those few rows, and a cubic B-spline
fills in the rest. Each stage then reads about six texels for each pixel of the frame.
"""

from collections.abc import Callable

from shadeloom.lang import functions as f
from shadeloom.lang.control import branch, loop
from shadeloom.lang.images import Image, image
from shadeloom.lang.pixel import Pixel
from shadeloom.lang.types import Float, Int, Scalar, Vec4

_REACH = 3  # in sigmas
_SIGMA_PER_ROW = 1.15  # with rows any further apart, fine stripes alias by more than a step of 255


def gaussian(source: Image, sigma: Scalar, read: Callable[[Vec4], Vec4] = lambda color: color) -> Image:
    """The blur of `read(texel)`, with each channel on its own and the edges clamped."""
    sigma = f.max(f.to_float(sigma), 0.01)
    spacing = f.max(f.floor(sigma / _SIGMA_PER_ROW), 1)
    sparse = spacing > 1
    step, size = f.to_int(spacing), f.vec2(source.size.x, f.floor((source.size.y - 1) / spacing) + 4)
    # The spline blurs too, much as a Gaussian whose variance is a third of the spacing squared.
    down = _convolution(f.where(sparse, f.sqrt(sigma * sigma - spacing * spacing * 0.345), sigma))
    across = _convolution(sigma)

    def vertical(pixel: Pixel) -> Vec4:
        x, y = pixel.index.x, (pixel.index.y - 1) * step
        return down(lambda i: read(source.texel(f.ivec2(x, y + i))))

    columns = image(vertical, size, data=True)
    rows = image(lambda pixel: across(lambda i: columns.texel(pixel.index + f.ivec2(i, 0))), size, data=True)

    def filled(pixel: Pixel) -> Vec4:
        def spline() -> Vec4:
            row = pixel.index.y // step
            t = (pixel.index.y - row * step) / spacing
            weights = f.vec4((1 - t) ** 3, (3 * t - 6) * t * t + 4, ((3 - 3 * t) * t + 3) * t + 1, t**3) / 6
            taps = [rows.texel(f.ivec2(pixel.index.x, row + i)) * weights[i] for i in range(4)]
            return sum(taps[1:], taps[0])  # type: ignore[no-any-return]

        return branch(sparse, spline, lambda: rows.texel(pixel.index + f.ivec2(0, 1)))

    return image(filled, source.size, data=True)


def _convolution(sigma: Float) -> Callable[[Callable[[Int], Vec4]], Vec4]:
    radius = f.to_int(f.ceil(sigma * _REACH))

    def bell(distance: Int) -> Float:
        return f.exp(f.to_float(distance) ** 2 * (-0.5 / (sigma * sigma)))

    total = loop(radius, f.to_float(1), lambda i, total: total + 2 * bell(i + 1))
    weights = image(lambda pixel: f.vec4(bell(pixel.index.x + 1) / total), f.ivec2(radius, 1), data=True)

    def convolve(tap: Callable[[Int], Vec4]) -> Vec4:
        def pair(i: Int, sum: Vec4) -> Vec4:
            return sum + (tap(i + 1) + tap(-1 - i)) * weights.texel(f.ivec2(i, 0)).x

        return loop(radius, tap(f.to_int(0)) * (1 / total), pair)

    return convolve
