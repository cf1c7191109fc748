"""Smoothing jagged edges, by the method of Timothy Lottes's FXAA white paper (NVIDIA, 2009)."""

import itertools

from shadeloom.effect import Effect
from shadeloom.lang import (
    Bool,
    Float,
    Image,
    Int,
    IVec2,
    Pixel,
    Vec4,
    branch,
    dot,
    image,
    ivec2,
    loop,
    luma,
    max,
    min,
    mix,
    saturate,
    smoothstep,
    to_float,
    vec3,
    vec4,
    where,
)
from shadeloom.lang.blending import crossfade
from shadeloom.params.declare import param

_DARKEST_EDGE = 1 / 32
_EMPTY = -0.5  # the brightness of transparency, so that even a black sprite has an edge

Around = dict[tuple[int, ...], Float]


class Fxaa(Effect):
    """Smooth jagged edges, and leave the rest sharp."""

    threshold: float = param(
        default=0.125,
        slider=(0.03, 0.35),
        doc="the least contrast that is an edge, as a share of its bright side",
    )
    subpixel: float = param(default=0.75, slider=(0, 1), doc="how much details of one pixel are softened")
    reach: int = param(
        default=12, slider=(2, 32), limits=(1, 256), doc="pixels searched each way along an edge"
    )

    def build(self, source: Image) -> Image:
        def brightness(_: Pixel) -> Vec4:
            color = source.here
            return vec4(mix(saturate(luma(color.rgb)), _EMPTY, 1 - color.a))

        lumas = image(brightness, source.size, data=True)
        return image(lambda pixel: self._shade(source, lumas, pixel), source.size)

    def _shade(self, source: Image, lumas: Image, pixel: Pixel) -> Vec4:
        around = {at: lumas.texel(pixel.index + at).r for at in itertools.product((-1, 0, 1), repeat=2)}
        cross = [around[at] for at in ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1))]
        contrast = max(*cross) - min(*cross)
        is_edge = contrast > max(max(*cross) * self.threshold, _DARKEST_EDGE)

        def smoothed() -> Vec4:
            level = _is_level(around)
            before, after = (where(level, around[0, side], around[side, 0]) for side in (-1, 1))
            backwards = abs(before - around[0, 0]) >= abs(after - around[0, 0]) - 1e-5
            along = where(level, ivec2(1, 0), ivec2(0, 1))
            across = along.yx * where(backwards, -1, 1)
            sides = around[0, 0], where(backwards, before, after)
            stair = self._stair(lumas, pixel.index, along, across, sides, is_edge)
            share = max(stair, _speck(around, contrast) * saturate(self.subpixel))
            return crossfade(source.here, source.texel(pixel.index + across), share)

        return branch(is_edge, smoothed, lambda: source.here)

    def _stair(
        self,
        lumas: Image,
        index: IVec2,
        along: IVec2,
        across: IVec2,
        sides: tuple[Float, Float],
        is_edge: Bool,
    ) -> Float:
        """How much of this pixel the true edge gives to the other side, from where its step ends."""
        on_edge, leeway = sides[0] + sides[1], abs(sides[0] - sides[1]) * 0.499

        def search(direction: IVec2) -> tuple[Float, Float]:
            def step(count: Int, _: tuple[Float, Float]) -> tuple[Float, Float]:
                at = index + direction * (count + 1)
                return count + 0.5, lumas.texel(at).r + lumas.texel(at + across).r - on_edge

            start = to_float(0), to_float(0)
            return loop(self.reach, start, step, until=lambda found: ~is_edge | (abs(found[1]) > leeway))

        (back, back_change), (ahead, ahead_change) = search(-along), search(along)
        change = where(back < ahead, back_change, ahead_change)
        # Only at an end where the other side takes over does the true edge cut through this pixel.
        cut = (abs(change) > leeway) & ((change > 0) ^ (sides[0] > sides[1]))
        return (0.5 - min(back, ahead) / (back + ahead)) * to_float(cut)


def _is_level(around: Around) -> Bool:
    """Whether the edge is nearer horizontal than vertical."""
    down = [abs(around[x, -1] + around[x, 1] - 2 * around[x, 0]) for x in (-1, 0, 1)]
    right = [abs(around[-1, y] + around[1, y] - 2 * around[0, y]) for y in (-1, 0, 1)]
    # Ties are common in flat colours, and rounding errors must not settle them.
    return dot(vec3(*down) - vec3(*right), (1, 2, 1)) >= -1e-5


def _speck(around: Around, contrast: Float) -> Float:
    """Near 1 for a pixel that is unlike all its neighbours."""
    neighbours = sum(value * (1 if x and y else 2) for (x, y), value in around.items() if x or y)
    return smoothstep(0, 1, abs(neighbours * (1 / 12) - around[0, 0]) / contrast) ** 2
