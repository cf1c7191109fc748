"""Rings that spread from explosions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from shadeloom import lang
from shadeloom.data.points import points
from shadeloom.data.waves import Wave, Waves, ring_boxes
from shadeloom.effect import EDGE, FILTER, Effect
from shadeloom.errors import BadTypeError
from shadeloom.fx.shimmer import ORIGIN
from shadeloom.lang import Edge, Filter, Float, Image, Pixel, Ramp, Records, Vec2, Vec4
from shadeloom.params.declare import Colors, param
from shadeloom.params.records import RecordsKind

_USUAL = Wave(0, 0)


@dataclass(frozen=True)
class _WavesKind(RecordsKind):
    name = "waves"
    options = ("origin",)
    has_state = True

    def checked(self, value: Any) -> Waves:
        if isinstance(value, Waves):
            return value
        if not isinstance(value, list | tuple) or not all(
            isinstance(v, list | tuple) and 2 <= len(v) <= 7 for v in value
        ):
            raise BadTypeError(f"takes a list of ({', '.join(Wave._fields)}), of which x and y are required")
        return Waves(value)

    def literal(self, value: Any) -> Any:
        return self.checked(value).as_list()

    def records(self, value: Waves, time: float, **options: Any) -> Any:
        waves, (left, top) = value.live(time), options.get("origin", (0, 0))
        if not len(waves.x):
            return np.empty((0, 4 + self.fields))
        x, y, radius = waves.x - left, waves.y - top, waves.speed * waves.time
        life, half_width = 1 - waves.time / waves.duration, waves.width / 2
        owners, boxes = ring_boxes(x, y, radius - half_width, radius + half_width)
        fields = np.array([x, y, radius, 1 / half_width, waves.amplitude * life, life]).T
        return np.concatenate([boxes, fields[owners]], 1)


def _ring(fields: Sequence[Float], pixel: Pixel) -> Vec4:
    """How far one wave moves the picture, in red and green, and how brightly it flashes, in blue."""
    x, y, radius, sharpness, amplitude, life = fields
    away = pixel.xy - (x, y)
    distance = lang.length(away)
    across = (distance - radius) * sharpness

    def crest() -> Vec4:
        height = lang.max(1 - across * across, 0) ** 2
        outwards = away / lang.max(distance, 1 / sharpness)  # no kink at the centre
        return lang.vec4(outwards * (height * amplitude), height * life, 0)

    return lang.shortcut(abs(across) >= 1, lambda: lang.vec4(0), crest)


class Shockwaves(Effect):
    """Round waves that push the picture outwards, fade, and expire by themselves. Start one with `add`."""

    gradient: Colors | None = param(default=None, doc="recolours each wave's crest, for a flash")
    flash: float = param(default=0.7, slider=(0, 1), doc="how much of the gradient shows on a new wave")
    origin: tuple[float, float] = ORIGIN
    waves: Annotated[Any, _WavesKind(fields=6)] = param(
        default=(), doc="a list of (x, y, time, speed, width, amplitude, duration); add() extends it"
    )
    filter: Filter = FILTER
    edge: Edge = EDGE

    def add(
        self,
        center: ArrayLike,
        time: ArrayLike | None = None,
        speed: ArrayLike = _USUAL.speed,
        width: ArrayLike = _USUAL.width,
        amplitude: ArrayLike = _USUAL.amplitude,
        duration: ArrayLike = _USUAL.duration,
    ) -> None:
        """Start a wave, or one for each of many centres, at `time` or else that of the last frame drawn.

        `speed` is in pixels a second; `width` and `amplitude`, the largest push, are in pixels.
        """
        start = (self.waves.drawn_at or 0.0) if time is None else time
        self.waves.add(Wave(*points(center, "center"), start, speed, width, amplitude, duration))

    def clear(self) -> None:
        self.waves.clear()

    def _field(self, pixel: Pixel) -> Vec4:
        return lang.splat(cast(Records, self.waves), _ring, pixel.size).here

    def warp(self, pixel: Pixel) -> Vec2:
        return pixel.uv - self._field(pixel).rg / pixel.size

    def build(self, source: Image) -> Image:
        bent = super().build(source)
        if self.gradient is None:
            return bent

        def flashed(pixel: Pixel) -> Vec4:
            color, amount = bent.here, lang.saturate(self._field(pixel).b) * self.flash

            def lit() -> Vec4:
                hot = cast(Ramp, self.gradient)(lang.mix(lang.luma(color.rgb), 1, amount))
                return lang.vec4(lang.mix(color.rgb, hot.rgb, amount), color.a)

            return lang.shortcut(amount == 0, lambda: color, lit)

        return lang.image(flashed, source.size)
