"""Warps that move by themselves."""

import math
from typing import Any, cast

from shadeloom import lang
from shadeloom.effect import EDGE, FILTER, Effect
from shadeloom.lang import Edge, Filter, Image, Pixel, Vec2
from shadeloom.params.declare import Map, param

ORIGIN: Any = param(
    default=(0.0, 0.0), slider=(-500, 500), doc="the world position of the frame's top left corner"
)


class HeatHaze(Effect):
    """Shimmer, as through rising hot air."""

    mask: Map | None = param(default=None, doc="where the air is hot: white, or a Layer's stamps")
    amplitude: float = param(default=3.0, slider=(0, 12), doc="the largest move, in pixels")
    wavelength: float = param(
        default=42.0, slider=(8, 200), limits=(0.01, None), doc="of the eddies, in pixels"
    )
    period: float = param(default=3.0, slider=(0.5, 10), limits=(1e-6, None), doc="seconds until it repeats")
    origin: tuple[float, float] = ORIGIN
    filter: Filter = FILTER
    edge: Edge = EDGE

    def warp(self, pixel: Pixel) -> Vec2:
        heat = lang.to_float(1) if self.mask is None else cast(Image, self.mask).coverage

        def shimmer() -> Vec2:
            x, y = (pixel.xy + self.origin) * (math.tau / self.wavelength)
            turn = pixel.time * (math.tau / self.period)
            # Unrelated wavelengths hide the pattern; whole numbers of turns let it loop.
            sway = lang.sin(x * 0.53 + y * 0.21 + turn) * 1.4 + lang.sin(x * 0.19 - y * 0.37 - 2 * turn) * 1.7
            return lang.vec2(lang.sin(y + sway + 5 * turn), lang.sin(y * 0.73 - sway + 4 * turn) * 0.6)

        move = lang.shortcut(heat == 0, lambda: lang.vec2(0), lambda: shimmer() * heat)
        return pixel.uv + move * self.amplitude / pixel.size


class Ripple(Effect):
    """Rings that spread without end, as on a pond."""

    center: tuple[float, float] | None = param(
        default=None, slider=(0, 2000), doc="in world pixels; by default, the middle of the frame"
    )
    amplitude: float = param(default=5.0, slider=(0, 30), doc="the largest move, in pixels")
    wavelength: float = param(
        default=60.0, slider=(8, 300), limits=(0.01, None), doc="between rings, in pixels"
    )
    period: float = param(default=1.0, slider=(0.1, 5), limits=(1e-6, None), doc="seconds between rings")
    radius: float | None = param(
        default=None, slider=(10, 2000), limits=(0.01, None), doc="where the rings have died away, in pixels"
    )
    origin: tuple[float, float] = ORIGIN
    filter: Filter = FILTER
    edge: Edge = EDGE

    def warp(self, pixel: Pixel) -> Vec2:
        away = pixel.xy - (pixel.size / 2 if self.center is None else lang.vec2(self.center) - self.origin)
        distance = lang.length(away)
        height = lang.sin(distance * (math.tau / self.wavelength) - pixel.time * (math.tau / self.period))
        if self.radius is not None:
            height *= lang.smoothstep(self.radius, 0, distance)
        outwards = away / lang.max(distance, self.wavelength / 2)  # no kink at the centre
        return pixel.uv - outwards * (height * self.amplitude) / pixel.size
