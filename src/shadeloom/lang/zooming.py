"""Reading an image at about its own scale."""

from shadeloom.lang import functions as f
from shadeloom.lang.images import Image
from shadeloom.lang.sampling import sample
from shadeloom.lang.types import Int, Vec2, Vec4


def read_zoomed(source: Image, xy: Vec2) -> Vec4:
    """`source.at(xy)`, but quicker where `xy` is the pixel's own position scaled by about 1.

    A run of pixels then reads a run of texels just as long, if the left and right taps are read apart.
    """

    def fetch(x: Int, y: Int, count: int) -> list[Vec4]:
        return [source.texel(f.ivec2(x + step, y)) for step in range(count)]

    return sample(fetch, source.dimensions, xy, "linear", "clamp", weigh_alpha=not source.is_data)
