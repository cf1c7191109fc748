"""Changing the size in the middle of a chain."""

from collections.abc import Sequence
from typing import Literal, cast

from shadeloom import lang
from shadeloom.data.points import pair
from shadeloom.effect import Effect
from shadeloom.lang import Filter, Image, Pixel, Vec2, Vec4
from shadeloom.params.declare import Color, param


class Scale(Effect):
    """Bring the picture to the size of `out`. Effects before it run small, and those after it large."""

    fit: Literal["integer", "stretch", "letterbox"] = param(
        default="integer", doc="the largest whole multiple, the whole area, or the most that keeps the shape"
    )
    filter: Filter = param(default="nearest", doc="nearest keeps pixel art sharp")
    background: Color | None = param(
        default=None, doc="of the bars; by default black, or clear if the frame has alpha"
    )
    size: tuple[int, int] | None = param(
        default=None, slider=(16, 4096), limits=(1, 2**15), doc="width and height, in place of those of out"
    )

    def build(self, source: Image) -> Image:
        def shade(pixel: Pixel) -> Vec4:
            xy = self._in_frame(pixel.xy, source.size, pixel.size)
            color = source.at(xy, filter=self.filter)
            if self.fit == "stretch":
                return color
            bars = (
                lang.vec4(0, 0, 0, not source.has_alpha)
                if self.background is None
                else cast(Vec4, self.background)
            )
            return lang.where(lang.all((xy >= 0) & (xy < source.size)), color, bars)

        return lang.image(shade, lang.OUTPUT_SIZE if self.size is None else lang.ivec2(self.size))

    def to_frame(
        self, position: Sequence[float], frame_size: Sequence[int], out_size: Sequence[int]
    ) -> tuple[float, float]:
        """The place in the frame that shows at a position, such as the mouse's. Over a bar it is outside."""
        named = {"position": position, "frame_size": frame_size, "out_size": out_size}
        x, y = self._in_frame(*(lang.vec2(pair(value, name)) for name, value in named.items())).nodes
        return x.attr, y.attr

    def _in_frame(self, xy: Vec2, frame: Vec2, out: Vec2) -> Vec2:
        if self.fit == "stretch":
            return xy * (frame / out)
        factor: lang.Float = lang.min(*(out / frame))
        if self.fit == "integer":
            factor = lang.where(factor >= 1, lang.floor(factor), factor)  # a window may be too small for 1x
        return (xy - lang.floor((out - frame * factor) / 2 + 1e-6)) * (1 / factor)
