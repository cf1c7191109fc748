"""What only a material can read: mipmapped textures, cube maps and differences across the screen."""

from dataclasses import dataclass
from typing import Literal, cast

from shadeloom.errors import TraceError
from shadeloom.ir import Node, Op, const, make, pick
from shadeloom.lang import functions as f
from shadeloom.lang.functions import Operand, Real
from shadeloom.lang.images import Image
from shadeloom.lang.materials import Packing, unpack_normal
from shadeloom.lang.types import Float, Scalar, Vec2, Vec3, Vec4
from shadeloom.lang.values import as_value, describe, from_nodes, within_period


def _filtered(image: Image, place: Operand, axes: int, level: Scalar | None) -> Vec4:
    levels = () if level is None else f.to_float(level).nodes
    read = make(Op.TEXTURE, image.node, *as_value(place).nodes, *levels, attr=axes)
    return Vec4(*(each if isinstance(each, Node) else pick(read, each) for each in image.channels))


def _check_length(place: Operand, axes: int, what: str) -> None:
    if len(as_value(place).nodes) != axes:
        raise TraceError(f"{what}, a Vec{axes}, not {describe(as_value(place))}")


@dataclass(frozen=True, eq=False)
class Sampler:
    """A texture, as a material sees it. Its top left corner is at uv (0, 0)."""

    image: Image
    periodic: bool = True
    transform: tuple[Vec3, Vec3] | None = None  # the rows of a matrix for (u, v, 1)
    uv_set: int = 0
    translucent: bool = False
    packing: Packing = "rgb"

    @property
    def size(self) -> Vec2:
        return self.image.size

    def __call__(self, uv: Vec2, *, level: Scalar | None = None) -> Vec4:
        """The stored numbers at `uv`. `level` picks a mipmap, where 0 is the finest."""
        _check_length(uv, 2, "a texture is read at a uv")
        if self.transform:
            uv = f.vec2(*(f.dot(row, f.vec3(uv, 1)) for row in self.transform))
        # Two whole turns leave even a mirrored texture as it was, and keep a panned uv small.
        return _filtered(self.image, within_period(uv, 2.0) if self.periodic else f.vec2(uv), 2, level)

    def normal(self, uv: Vec2, packing: Packing | Literal["auto"] = "auto") -> Vec3:
        """The texture as a normal map: a direction in tangent space."""
        texel = self(uv)
        if self.image.is_grey and self.image.has_alpha:  # two channels: x and y
            return unpack_normal(f.vec4(texel.r, texel.a, 0, 1), "bc5")
        return unpack_normal(texel, self.packing if packing == "auto" else packing)


@dataclass(frozen=True, eq=False)
class CubeSampler:
    """A cube map, as a material sees it."""

    image: Image

    @property
    def coarsest(self) -> Float:
        """The level at which each face is one texel."""
        return f.log2(self.image.size.x)

    def __call__(self, direction: Vec3, *, level: Scalar | None = None) -> Vec4:
        _check_length(direction, 3, "a cube map is read in a direction")
        return _filtered(self.image, f.vec3(direction), 3, level)


def _derivative(value: Real, axis: str) -> Real:
    floats = as_value(value * 1.0).nodes
    nodes = (const(0.0) if each.uniform else make(Op.DERIVATIVE, each, attr=axis) for each in floats)
    return cast(Real, from_nodes(nodes))


def ddx(value: Real) -> Real:
    """How much a value grows from this fragment to the one on its right."""
    return _derivative(value, "x")


def ddy(value: Real) -> Real:
    """How much a value grows from this fragment to the one below it."""
    return _derivative(value, "y")


def fwidth(value: Real) -> Real:
    return abs(ddx(value)) + abs(ddy(value))
