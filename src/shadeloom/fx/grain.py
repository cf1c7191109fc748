"""Noise that changes with time: in the colours, or in where they are read from."""

import itertools
from typing import Any, cast

from shadeloom.effect import EDGE, FILTER, Effect
from shadeloom.lang import (
    TIME,
    Edge,
    Filter,
    Image,
    Int,
    IVec2,
    Pixel,
    Scalar,
    Vec2,
    Vec3,
    Vec4,
    abs,
    floor,
    hash,
    inversesqrt,
    ivec2,
    max,
    mix,
    mod,
    round,
    shortcut,
    smoothstep,
    sqrt,
    to_int,
    vec2,
    vec3,
    vec4,
)
from shadeloom.params.declare import param

PERIOD: Any = param(
    default=None,
    slider=(0.1, 10),
    limits=(0.001, None),
    doc="seconds after which it repeats; by default, never",
)
_SEED: Any = param(default=0, slider=(0, 100), doc="picks the noise")


def _draw(rate: Scalar, period: Scalar | None) -> Int:
    """Which pattern shows now. With a period, the rate bends so that a whole number of them fit."""
    count: Scalar = 2.0**31
    if period is not None:
        count = max(round(abs(rate * period)), 1)
        rate = count / period
    return to_int(mod(floor(TIME * rate + 1e-4), count))  # frame / fps may fall a hair short of its pattern


def _three_randoms(cell: IVec2, draw: Int, seed: Int | int) -> Vec3:
    """Independent and even from -1 to 1, from one hash."""
    bits = hash(cell, draw, seed)
    return vec3(bits, bits << 10, bits << 20) * 2.0**-31


class FilmGrain(Effect):
    """Add grain that is strongest in the midtones, and on average neither brightens nor darkens."""

    strength: float = param(default=0.3, slider=(0, 1), doc="at 1, mid-grey has a standard deviation of 0.1")
    size: float = param(default=1.0, slider=(1, 4), doc="pixels across a grain")
    chroma: float = param(
        default=0.0, slider=(0, 1), doc="0 is monochrome; at 1 each channel has its own grain"
    )
    rate: float = param(default=60.0, slider=(0, 60), doc="new patterns a second; 0 holds still")
    period: float | None = PERIOD
    seed: int = _SEED

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color, draw = source.here, _draw(self.rate, self.period)
        layers = shortcut(
            self.size <= 1,
            lambda: _three_randoms(pixel.index, draw, self.seed),
            lambda: self._coarse(vec2(pixel.index) * (1 / max(self.size, 1.0)), draw),
        )
        grain = mix(layers.r + layers.g + layers.b, layers * 3**0.5, self.chroma)  # each has a variance of 1
        midtones = 2 * sqrt(max(color.rgb * (1 - color.rgb), 0))
        return vec4(color.rgb + midtones * grain * (0.1 * self.strength), color.a)

    def _coarse(self, position: Vec2, draw: Int) -> Vec3:
        cell, total = floor(position), vec3(0)
        share = smoothstep(0, 1, position - cell)
        # Plain weights would leave less grain between the cells than on them, which shows as a grid.
        scale = inversesqrt(share * share + (1 - share) * (1 - share))
        weights = (1 - share) * scale, share * scale
        for i, j in itertools.product((0, 1), repeat=2):
            total += _three_randoms(ivec2(cell) + ivec2(i, j), draw, self.seed) * (
                weights[i].x * weights[j].y
            )
        return total


class DistortNoise(Effect):
    """Scatter the picture at random, like a bad signal."""

    strength: float = param(default=3.0, slider=(0, 32), doc="the largest move along each axis, in pixels")
    size: tuple[float, float] = param(
        default=(1.0, 1.0), slider=(1, 256), doc="pixels that move together, across and down; wide ones tear"
    )
    rate: float = param(default=60.0, slider=(0, 60), doc="new patterns a second; 0 holds still")
    period: float | None = PERIOD
    seed: int = _SEED
    filter: Filter = FILTER
    edge: Edge = EDGE

    def warp(self, pixel: Pixel) -> Vec2:
        cell = ivec2(floor((vec2(pixel.index) + 0.499) * (1 / max(cast(Vec2, self.size), 1))))
        push = _three_randoms(cell, _draw(self.rate, self.period), self.seed).xy
        return pixel.uv + push * self.strength * (1 / pixel.size)
