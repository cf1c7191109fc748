"""What there is to draw, as plain data."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from numpy.typing import ArrayLike, NDArray

from shadeloom.frames.view import PixelFormat, View
from shadeloom.ir import Node, Op, make

# The inputs of a vertex shader, and the length of each. In GLSL each name starts with `a_`.
ATTRIBUTES = {"position": 3, "normal": 3, "uv": 2, "uv2": 2, "tangent": 4, "color": 4, "welded_normal": 3}
BRIGHTEST = 65000.0  # half floats end at 65504, and an infinity would spread through a blur

INSTANCE = make(Op.VARYING, attr="instance")  # counts from 0 in each draw
FACING = make(Op.VARYING, attr="facing")  # 1 on the front of a triangle and -1 on its back


def attribute(name: str) -> list[Node]:
    return [make(Op.VARYING, attr=(name, axis)) for axis in range(ATTRIBUTES[name])]


def interpolated(node: Node) -> Node:
    """For a fragment: a value that is computed for each vertex."""
    return node if node.uniform else make(Op.VARYING, node, attr="between")


class Geometry(Protocol):
    """Triangles that never change."""

    @property
    def faces(self) -> NDArray[Any]: ...
    def attribute(self, name: str) -> NDArray[Any]: ...


class Sampled(NamedTuple):
    """An image that the hardware filters. Its copy on the GPU lasts as long as `owner`."""

    owner: object
    view: View
    wrap: tuple[str, str] = ("repeat", "repeat")
    filter: str = "linear"
    mipmaps: bool = True
    cube: bool = False  # six square faces, one below another


def view_of(image: Sampled | View) -> View:
    return image if isinstance(image, View) else image.view


class Graph(NamedTuple):
    """Both stages of a material. Each PARAM is a place in a draw's uniforms, and each INPUT in its images."""

    position: tuple[Node, ...]  # in clip space
    color: tuple[Node, ...]
    discard: Node
    formats: tuple[PixelFormat, ...]


class GraphShading(NamedTuple):
    graph: Graph
    uniforms: Sequence[float]
    images: Sequence[Sampled | View]  # a bare view is a table


class TextShading(NamedTuple):
    """Shaders as GLSL 330. Matrices are as NumPy writes them, by rows.

    Unused names are ignored, and an empty value stands for the shader's initial one.
    """

    vertex: str
    fragment: str
    uniforms: Mapping[str, ArrayLike]
    textures: Mapping[str, Sampled]


class Draw(NamedTuple):
    geometry: Geometry
    faces: range
    instances: int
    shading: GraphShading | TextShading
    blended: bool  # the shader gives straight alpha; what is drawn on holds premultiplied colours
    double_sided: bool
    mirrored: bool

    @property
    def images(self) -> Iterable[Sampled | View]:
        shading = self.shading
        return shading.textures.values() if isinstance(shading, TextShading) else shading.images


class Canvas(NamedTuple):
    size: tuple[int, int]
    components: int
    dtype: str  # NumPy's name
    samples: int
