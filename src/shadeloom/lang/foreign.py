"""Images that are drawn by text which the compiler cannot see into."""

from collections.abc import Hashable, Sequence

from shadeloom.errors import TraceError
from shadeloom.ir import Node, Op, const, make
from shadeloom.lang.images import Image, image
from shadeloom.lang.matrices import Matrix
from shadeloom.lang.types import IVec2
from shadeloom.lang.values import as_value


def numbers_in(value: object) -> list[Node]:
    """The scalars of a traced value, or of a list of them. A matrix gives a column at a time."""
    parts = value.columns if isinstance(value, Matrix) else value
    if isinstance(parts, list | tuple):
        return [node for part in parts for node in numbers_in(part)]
    return list(as_value(value).nodes)


def storable(source: Image) -> Image:
    """The same picture as an image whose channels are all stored ones, or 1."""
    plain = source.occupied is True and source.white == 1
    if plain and all(isinstance(each, int) or each is const(1.0) for each in source.channels):
        return source
    stored = image(lambda _: source.here, source.size)
    return Image(stored.node, stored.dimensions, (0, 1, 2, 3))


def foreign_image(how: Hashable, size: IVec2, numbers: Sequence[Node], images: Sequence[Image]) -> Image:
    """The GL back end draws it as `how` says, from these numbers and `storable` images."""
    if not all(node.uniform for node in numbers):
        raise TraceError("a uniform cannot differ from pixel to pixel; give the shader an image")
    node = make(Op.GLSL, *size.nodes, *numbers, *(each.node for each in images), attr=how)
    return Image(node, size, (0, 1, 2, 3))
