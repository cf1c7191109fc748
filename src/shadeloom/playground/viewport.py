"""Where the picture lies in the window, and the pixels that show it there."""

import math
from typing import Any, cast

import numpy as np

from shadeloom import lang
from shadeloom.effect import Effect
from shadeloom.formats.pixels import Pixels
from shadeloom.lang import Image, Pixel, Vec2, Vec4
from shadeloom.params.declare import Picture, param

Pair = tuple[float, float]
_ZOOMS = 1 / 64, 64
_CORNERS = [(x, y) for x in (-0.25, 0.25) for y in (-0.25, 0.25)]


class _Shown(Effect):
    before: Picture = param(doc="what is left of the split")
    corner: tuple[float, float] = param(doc="where the picture's top left is")
    extent: tuple[float, float] = param(doc="its size in the window")
    split: float = param(doc="from the window's left")
    sharp: bool = param(doc="whether each pixel is a square of one colour")

    def build(self, source: Image) -> Image:
        def read(image: Image, place: Vec2) -> Vec4:
            if self.sharp:
                return image(place / self.extent, filter="nearest")
            first, *rest = (image((place + each) / self.extent) for each in _CORNERS)
            return sum(rest, first) / 4

        def shade(pixel: Pixel) -> Vec4:
            place = pixel.xy - self.corner
            color = lang.branch(
                pixel.xy.x < self.split,
                lambda: read(cast(Image, self.before), place),
                lambda: read(source, place),
            )
            cell = pixel.index // 10
            checks = lang.vec3(lang.where((cell.x + cell.y) % 2 == 0, 0.3, 0.24))
            uv = place / self.extent
            inside = (lang.min(uv.x, uv.y) >= 0) & (lang.max(uv.x, uv.y) < 1)
            shown = lang.mix(checks, lang.saturate(color.rgb), lang.saturate(color.a))
            return lang.vec4(lang.where(inside, shown, lang.vec3(0.07, 0.07, 0.08)), 1)

        return lang.image(shade, lang.OUTPUT_SIZE)


class Viewport:
    """Lengths are in the display's own pixels, from the viewport's top left."""

    def __init__(self) -> None:
        self.size = self.picture = 1, 1
        self.split: float | None = None  # as a fraction of the viewport's width
        self.fit()

    def fit(self) -> None:
        self._zoom: float | None = None
        self._center = 0.5, 0.5  # of the viewport, as fractions of the picture

    @property
    def zoom(self) -> float:
        """A picture that fits more than once over is enlarged by a whole number, which keeps it exact."""
        fitting = min(self.size[0] / self.picture[0], self.size[1] / self.picture[1])
        return self._zoom or (math.floor(fitting) if fitting >= 1 else fitting)

    @property
    def extent(self) -> Pair:
        return self.picture[0] * self.zoom, self.picture[1] * self.zoom

    @property
    def corner(self) -> Pair:
        left, top = (round(self.size[i] / 2 - self._center[i] * self.extent[i]) for i in (0, 1))
        return left, top

    def place(self, point: Pair) -> Pair:
        """A point of the viewport, as fractions of the picture."""
        u, v = ((point[i] - self.corner[i]) / self.extent[i] for i in (0, 1))
        return u, v

    def pan(self, step: Pair) -> None:
        u, v = (min(max(self._center[i] - step[i] / self.extent[i], 0), 1) for i in (0, 1))
        self._center = u, v

    def zoom_to(self, zoom: float, about: Pair | None = None) -> None:
        """What is at `about` stays there."""
        about = about or (self.size[0] / 2, self.size[1] / 2)
        before = self.place(about)
        self._zoom = min(max(zoom, _ZOOMS[0]), _ZOOMS[1])
        u, v = (
            (now - then) * side
            for now, then, side in zip(self.place(about), before, self.extent, strict=True)
        )
        self.pan((u, v))

    def state(self) -> tuple[Any, ...]:
        return self.size, self.corner, self.extent, self.split

    def compose(self, before: Pixels, after: Pixels) -> Pixels:
        sharp = self.zoom == 1 or self.zoom >= 2
        shown = _Shown(before, self.corner, self.extent, (self.split or 0) * self.size[0], sharp)
        return shown.apply(after, np.empty((self.size[1], self.size[0], 4), np.uint8))
