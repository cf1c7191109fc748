"""The pixel that an effect is asked about."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from shadeloom.errors import TraceError
from shadeloom.ir import Op, Type, make
from shadeloom.ir.node import intern
from shadeloom.lang.functions import floor, ivec2, vec2
from shadeloom.lang.types import Float, IVec2, Vec2

# The first numbers of every frame. Those of the parameters follow.
TIME = Float(intern(Op.PARAM, Type.FLOAT, (), 0))
OUTPUT_SIZE = IVec2(*(intern(Op.PARAM, Type.INT, (), index) for index in (1, 2)))
FIRST_PARAMETER = 3

GRID = IVec2(make(Op.X), make(Op.Y))
CENTER = vec2(GRID) + 0.5


@dataclass(frozen=True, eq=False)
class Pixel:
    """The origin is at the top left, y points down, and centres are at +0.5."""

    xy: Vec2
    """The position in pixels."""
    size: Vec2
    """The size in pixels of the image being drawn."""

    @property
    def uv(self) -> Vec2:
        """The position from 0 to 1 along each axis."""
        return self.xy * (1 / self.size)

    @property
    def index(self) -> IVec2:
        """The column and row."""
        return GRID if self.on_grid else ivec2(floor(self.xy))

    @property
    def time(self) -> Float:
        """The seconds given to `apply`."""
        return TIME

    @property
    def on_grid(self) -> bool:
        """False only in a warp that a later warp has moved."""
        return self.xy.nodes == CENTER.nodes


_current: ContextVar[Pixel | None] = ContextVar("pixel", default=None)


@contextmanager
def standing_at(pixel: Pixel) -> Iterator[Pixel]:
    token = _current.set(pixel)
    try:
        yield pixel
    finally:
        _current.reset(token)


def current_pixel() -> Pixel:
    if (pixel := _current.get()) is None:
        raise TraceError(
            "an image can be read only for a pixel; in build(), write image(lambda pixel: ..., size)"
        )
    return pixel
