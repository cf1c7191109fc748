"""Moving pixels by a map."""

from typing import cast

from shadeloom.effect import EDGE, FILTER, Effect
from shadeloom.lang import Edge, Filter, Image, Pixel, Vec2
from shadeloom.params.declare import Map, param


class Displace(Effect):
    """Bend the picture by a map, such as a normal map: red moves it in x, green in y, and alpha scales."""

    map: Map = param(
        doc="stretched over the frame; mid-grey is still; red reads from the right, green from below"
    )
    strength: float = param(
        default=0.025, slider=(-0.1, 0.1), doc="the largest move, as a fraction of each axis"
    )
    filter: Filter = FILTER
    edge: Edge = EDGE

    def warp(self, pixel: Pixel) -> Vec2:
        return pixel.uv + cast(Image, self.map).push * self.strength
