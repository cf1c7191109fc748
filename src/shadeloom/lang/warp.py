"""Images that read another at moved positions. Warps in a row become one read."""

from collections.abc import Callable
from dataclasses import dataclass

from shadeloom.errors import TraceError
from shadeloom.ir import Op
from shadeloom.ir.certainty import certainly_zero
from shadeloom.lang import functions as f
from shadeloom.lang import sampling
from shadeloom.lang.control import shortcut
from shadeloom.lang.images import Image, image
from shadeloom.lang.pixel import CENTER, Pixel, standing_at
from shadeloom.lang.sampling import Edge, Filter
from shadeloom.lang.types import Bool, Float, Vec2, Vec4
from shadeloom.lang.values import describe, fold

Move = Callable[[Pixel], Vec2]


@dataclass(frozen=True, eq=False, kw_only=True)
class _Warped(Image):
    origin: Image
    moves: tuple[tuple[Move, Edge], ...]
    filter: Filter


def warped(source: Image, move: Move, *, filter: Filter = "linear", edge: Edge = "clamp") -> Image:
    """The image that shows `source(move(pixel))` at each pixel."""
    sampling.check_choices(filter, edge)
    moves: tuple[tuple[Move, Edge], ...] = ((move, edge),)
    if isinstance(source, _Warped) and source.filter == filter:
        moves = source.moves + moves
        source = source.origin
    drawn = image(lambda pixel: _read(source, moves, filter, pixel), source.size, data=source.is_data)
    return _Warped(**vars(drawn), origin=source, moves=moves, filter=filter)


def _read(source: Image, moves: tuple[tuple[Move, Edge], ...], filter: Filter, pixel: Pixel) -> Vec4:
    """Where the parameters alone show that nothing moves, no other pixel is read, or even stored."""
    shifts = (node for move, _ in moves for node in _shift(move, pixel).nodes)
    still = Bool(fold(Op.AND, map(certainly_zero, shifts)))
    return shortcut(still, lambda: source.here, lambda: _moved(source, moves, filter, pixel))


def _moved(source: Image, moves: tuple[tuple[Move, Edge], ...], filter: Filter, pixel: Pixel) -> Vec4:
    (first_move, first_edge), *later = moves
    coverage = f.to_float(1)
    for move, edge in reversed(later):
        shift = _shift(move, pixel)
        if edge == "transparent":
            coverage *= _coverage(CENTER + shift, pixel.size, filter)
        elif edge != "clamp":
            shift = f.vec2(*map(sampling.folded, CENTER + shift, pixel.size, (edge, edge))) - CENTER
        if edge != "repeat":
            shift = f.clamp(shift, 0.5 - CENTER, pixel.size - 0.5 - CENTER)
        pixel = Pixel(CENTER + shift, pixel.size)
    shift = _shift(first_move, pixel)
    color = shortcut(
        shift == 0,
        lambda: source.here,
        lambda: source.at(CENTER + shift, filter=filter, edge=first_edge),
    )
    return f.where(coverage > 0, f.vec4(color.rgb, color.a * coverage), 0)


def _shift(move: Move, pixel: Pixel) -> Vec2:
    """Where `move` sends `pixel`, in pixels from the centre of the one being drawn."""
    with standing_at(pixel):
        uv = move(pixel)
    if not isinstance(uv, Vec2):
        raise TraceError(f"a warp gives the uv to read from, as a Vec2, not {describe(uv)}")
    target = sampling.in_pixels(uv, pixel.size)
    shifts = (sampling.from_own_center(target[axis], axis) for axis in (0, 1))
    return f.vec2(
        *(target[axis] - CENTER[axis] if near is None else near for axis, near in enumerate(shifts))
    )


def _coverage(xy: Vec2, size: Vec2, filter: Filter) -> Float:
    if filter == "nearest":
        return f.to_float(f.all((xy >= 0) & (xy < size)))
    inside = f.saturate(f.min(xy, size - xy) + 0.5)
    return inside.x * inside.y
