"""Images: the frame, a map, or a function of the pixel. The planner decides which are stored."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from shadeloom.errors import TraceError
from shadeloom.ir import Node, Op, Type, Varies, const, make, pick
from shadeloom.ir.node import Fork
from shadeloom.lang import functions as f
from shadeloom.lang import sampling
from shadeloom.lang.color import luma
from shadeloom.lang.control import branch, fork, loop_depth
from shadeloom.lang.pixel import CENTER, Pixel, current_pixel, standing_at
from shadeloom.lang.sampling import Edge, Filter
from shadeloom.lang.types import Bool, Float, Int, IVec2, Vec2, Vec4
from shadeloom.lang.values import as_value, describe


@dataclass(frozen=True, eq=False)
class Image:
    """Something to read colours from. Filtering weights by alpha, unless the image is data."""

    node: Node
    dimensions: IVec2
    channels: tuple[int | Node, ...]  # for r, g, b and a: which stored channel, or the value itself
    white: float = 1.0  # what 1.0 is stored as; filtering first and scaling once is cheaper
    is_data: bool = False
    middle: float = 0.5
    """The value that means zero in a signed map: 128 in 8 bits."""
    opacity: Float | float = 1.0
    """What `set_alpha` gave a Surface. Reading leaves it out."""
    occupied: Bool | bool = True  # if not, it is all zeros, and is neither drawn nor read

    @property
    def size(self) -> Vec2:
        """Width and height in pixels."""
        return f.vec2(self.dimensions)

    @property
    def has_alpha(self) -> bool:
        return self.channels[3] is not const(1.0)

    @property
    def is_grey(self) -> bool:
        return self.channels[0] == self.channels[1] == self.channels[2]

    @property
    def here(self) -> Vec4:
        """The colour at this pixel. An image of another size is stretched to fit."""
        return self(current_pixel().uv)

    @property
    def coverage(self) -> Float:
        """As a mask, how much applies at this pixel: luma times alpha, or for a `Layer` its alpha."""
        color = self.here
        return luma(color.rgb) * color.a

    @property
    def push(self) -> Vec2:
        """As a displacement map, from -1 to 1 here: red and green about their middle, times alpha."""
        color = self.here
        return (color.rg - self.middle) * color.a * 2

    def for_rows(self, rows: Int) -> Image:
        """As the mask of a gradient with this many rows. A `Layer` then gives each stamp's row as red."""
        return self

    def __call__(self, uv: Vec2, *, filter: Filter = "linear", edge: Edge = "clamp") -> Vec4:
        """The colour at `uv`, which runs from 0 to 1 across the image."""
        uv, pixel = _position(uv, "uv"), current_pixel()
        sampling.check_choices(filter, edge)
        if not (pixel.on_grid and uv.nodes == pixel.uv.nodes):
            return self.at(sampling.in_pixels(uv, self.size), filter=filter, edge=edge)
        return fork(
            self.dimensions == f.ivec2(pixel.size),
            lambda: self._texels(make(Op.HERE, self.node), 1)[0] * (1 / self.white),
            lambda: self._stretchable().at(uv * self.size, filter=filter, edge=edge),
            Fork.SETTLED,
        )

    def _stretchable(self) -> Image:
        """A splat that fits the frame stays fused, so it is a copy that is stored for stretching."""
        if self.occupied is True:
            return self
        return replace(image(lambda _: self.here, self.size, data=self.is_data), occupied=self.occupied)

    def at(self, xy: Vec2, *, filter: Filter = "linear", edge: Edge = "clamp") -> Vec4:
        """The colour at a position in the image's own pixels."""
        sampling.check_choices(filter, edge)
        xy = _position(xy, "a position")
        stored = sampling.sample(self._fetch, self.dimensions, xy, filter, edge, weigh_alpha=not self.is_data)
        return stored * (1 / self.white)

    def texel(self, index: IVec2, *, edge: Edge = "clamp") -> Vec4:
        """One texel, by column and row."""
        sampling.check_choices("nearest", edge)
        place = as_value(index)
        if not isinstance(place, IVec2):
            raise TraceError(f"texel() takes an IVec2, such as pixel.index + (1, 0), not {describe(place)}")
        return sampling.texels(self._fetch, self.dimensions, place.x, place.y, 1, edge)[0] * (1 / self.white)

    def _fetch(self, x: Int, y: Int, count: int) -> list[Vec4]:
        place = (*x.nodes, *y.nodes)
        pixel = current_pixel()
        if (
            count == 1
            and place == pixel.index.nodes
            and pixel.on_grid
            and self.size.nodes == pixel.size.nodes
        ):
            return self._texels(make(Op.HERE, self.node), 1)
        return self._texels(make(Op.FETCH, self.node, *place, attr=count), count)

    def _texels(self, read: Node, count: int) -> list[Vec4]:
        def channel(source: int | Node, texel: int) -> Node:
            if isinstance(source, Node):
                return make(Op.MUL, source, const(self.white))
            return pick(read, 4 * texel + source)

        found = tuple(Vec4(*(channel(source, texel) for source in self.channels)) for texel in range(count))
        return list(branch(self.occupied, lambda: found, lambda: (f.vec4(0),) * count))


def _position(thing: object, name: str) -> Vec2:
    value = as_value(thing)
    if len(value.nodes) != 2 or value.type is Type.BOOL:
        raise TraceError(f"{name} is a Vec2, not {describe(value)}")
    return f.vec2(value)


def whole_size(size: Vec2 | IVec2) -> IVec2:
    """A size rounded up to whole pixels, and at least one."""
    real = _position(size, "a size")
    if not all(node.uniform for node in real.nodes):
        raise TraceError("an image's size may depend on parameters and other sizes, but not on the pixel")
    if all(node.op is Op.TO_FLOAT and node.args[0].op in (Op.PARAM, Op.MAX) for node in real.nodes):
        return f.ivec2(real)  # already some image's size: keep it recognisable
    return f.max(f.ivec2(f.ceil(real)), 1)


def traced_color(shade: Callable[[Pixel], Vec4], dimensions: IVec2, *, depth: int = 0) -> Vec4:
    with standing_at(Pixel(CENTER, f.vec2(dimensions))) as pixel, loop_depth(depth):
        color = shade(pixel)
    if not isinstance(color, Vec4):
        raise TraceError(f"a pixel's colour is a Vec4, as in vec4(rgb, alpha), not {describe(color)}")
    if any(node.varies & Varies.LOOPS for node in color.nodes):
        raise TraceError("an image cannot depend on a traced loop around it; use a Python loop there")
    return color


def image(shade: Callable[[Pixel], Vec4], size: Vec2 | IVec2, *, data: bool = False) -> Image:
    """The image of this size whose colour at each pixel is `shade(pixel)`.

    It is fused into whatever reads it only `here`, and otherwise stored in float. With `data=True`
    its alpha is a number like any other, as it must be for premultiplied colours.
    """
    dimensions = whole_size(size)
    nodes = traced_color(shade, dimensions).nodes
    channels = tuple(node if node.uniform else nodes.index(node) for node in nodes)
    return Image(make(Op.IMAGE, *dimensions.nodes, *nodes), dimensions, channels, is_data=data)
