"""Between a video's planes and RGB. These are effects, so they fuse with the look between them."""

from typing import Any, Literal, cast

import numpy as np

from shadeloom.effect import Effect
from shadeloom.formats.video.storage import Storage
from shadeloom.lang import Image, Pixel, Vec3, Vec4, clamp, dot, image, ivec2, max, min, vec3, vec4
from shadeloom.params.declare import Map, param


def transformed(matrix: Any, vector: Vec3) -> Vec3:
    return vec3(*(dot(vec3(*row), vector) for row in matrix.tolist()))


class _FromPlanes(Effect):
    """The frame is the first plane. Nothing is clamped, so whites above white survive."""

    storage: Storage = param(doc="what the numbers mean")
    second: Map = param(doc="Cb or blue")
    third: Map = param(doc="Cr or red")
    alpha: Map | None = param(default=None, doc="the fourth plane")
    smooth: bool = param(
        default=True, doc="whether chroma is interpolated; if not, averaging it back is exact"
    )

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        storage = self.storage
        white = float(np.iinfo(storage.dtype).max)
        place = pixel.xy * (1 / storage.steps[0], 1 / storage.steps[1])

        def chroma(plane: Image) -> Any:
            if storage.steps == (1, 1):
                return plane.texel(pixel.index).r
            return (plane.at(place) if self.smooth else plane.texel(ivec2(place))).r

        stored = vec3(source.here.r, chroma(cast(Image, self.second)), chroma(cast(Image, self.third)))
        matrix, offsets = storage.codes_from_rgb()
        rgb = transformed(np.linalg.inv(matrix) * white, stored - vec3(*(offsets / white).tolist()))
        if self.alpha is None:
            return vec4(rgb, 1)
        return vec4(rgb, cast(Image, self.alpha).texel(pixel.index).r * (white / storage.top))


class _ToPlanes(Effect):
    """A look's result as the planes' numbers, with chroma still at every pixel."""

    storage: Storage = param(doc="what the numbers are to mean")
    look: Effect = param(doc="what to draw")
    decode: Effect | None = param(default=None, doc="what makes RGB of the frame")

    def build(self, source: Image) -> Image:
        original = self.decode.build(source) if self.decode else source
        result = self.look.build(original)
        matrix, offsets = self.storage.codes_from_rgb()
        white, top = float(np.iinfo(self.storage.dtype).max), self.storage.top

        def shade(pixel: Pixel) -> Vec4:
            color = result.here
            # A video's own colours often lie outside RGB. The look may keep those, but go no further.
            if self.decode and result.dimensions.nodes == original.dimensions.nodes:
                rgb = clamp(color.rgb, min(original.here.rgb, 0), max(original.here.rgb, 1))
            else:
                rgb = clamp(color.rgb, 0, 1)
            stored = transformed(matrix / white, rgb) + vec3(*(offsets / white).tolist())
            return min(vec4(stored, color.a * (top / white)), top / white)

        return image(shade, result.size, data=True)


class _Subsampled(Effect):
    """A plane, averaged over blocks of pixels."""

    across: Literal[1, 2] = param(doc="a block's width")
    down: Literal[1, 2] = param(doc="a block's height")

    def build(self, source: Image) -> Image:
        def shade(pixel: Pixel) -> Vec4:
            corner = pixel.index * (self.across, self.down)
            taps = [source.texel(corner + (x, y)) for y in range(self.down) for x in range(self.across)]
            return sum(taps[1:], taps[0]) * (1 / len(taps))

        return image(shade, source.size * (1 / self.across, 1 / self.down))
