"""Filtering and edge rules, written once in terms of clamped texel reads."""

from collections.abc import Callable
from typing import Literal, get_args

from shadeloom.errors import TraceError, suggest
from shadeloom.ir import Op, const, walk
from shadeloom.ir.linear import split_multiple
from shadeloom.lang import functions as f
from shadeloom.lang.control import shortcut
from shadeloom.lang.pixel import CENTER, GRID, TIME
from shadeloom.lang.types import Bool, Float, Int, IVec2, Vec2, Vec4
from shadeloom.lang.values import fold, within_period

Filter = Literal["linear", "nearest"]
Edge = Literal["clamp", "repeat", "mirror", "transparent"]

# Reads this many texels along a row, from a column and a row that it clamps.
Fetch = Callable[[Int, Int, int], list[Vec4]]

_FAR = 2.0**22  # past any image, and small enough for float32 to keep halves


def check_choices(filter: str, edge: str) -> None:
    for name, value, known in (("filter", filter, get_args(Filter)), ("edge", edge, get_args(Edge))):
        if value not in known:
            raise TraceError(f"there is no {name}={value!r}; {suggest(str(value), known)}")


def from_own_center(position: Float, axis: int) -> Float | None:
    """How far `position` is from this pixel's centre, if it was written as the centre plus something.

    Working with that distance keeps a zero warp exact at any width, and shows the CPU back end
    which reads lie side by side.
    """
    for term, past_center in ((CENTER[axis], 0.0), (f.to_float(GRID[axis]), -0.5)):
        factor, rest = split_multiple(position.nodes[0], term.nodes[0])
        if factor.op is Op.CONST and factor.attr == 1:
            return Float(rest) + past_center
    return None


def in_pixels(uv: Vec2, size: Vec2) -> Vec2:
    """`uv * size`. A flip or a quarter turn is multiplied out on the host, and so lands on texels exactly."""
    column, row = f.vec2(GRID)

    def multiplied_out(position: Float, axis: int) -> Float:
        across, rest = split_multiple(position.nodes[0], column.nodes[0])
        down, rest = split_multiple(rest, row.nodes[0])
        if not rest.uniform or from_own_center(position, axis) is not None:
            return position
        return f.to_float(column * Float(across) + (row * Float(down) + Float(rest)))

    return f.vec2(*map(multiplied_out, uv * size, (0, 1)))


def _locate(position: Float, axis: int, filter: Filter) -> tuple[Int, Float]:
    """The texel at or before a position, and the share of the next one."""
    offset = from_own_center(position, axis)
    base, past = (0, position - 0.5) if offset is None else (GRID[axis], offset)
    past = f.clamp(past + 0.5 if filter == "nearest" else past, -_FAR, _FAR)
    return base + f.to_int(f.floor(past)), past - f.floor(past)


def folded(position: Float, length: Float, edge: Edge) -> Float:
    """A position in pixels, brought inside by repeating or mirroring the image."""
    if edge == "repeat":
        return f.mod(position, length)
    return length - f.abs(f.mod(position, 2 * length) - length)


def _wrapped(index: Int, length: Int, edge: Edge) -> Int:
    if edge in ("clamp", "transparent"):
        return index
    return f.to_int(folded(index + 0.5, f.to_float(length), edge))


def _inside(index: Int, length: Int) -> Bool:
    return (index >= 0) & (index < length)  # type: ignore[no-any-return]


def texels(fetch: Fetch, size: IVec2, x: Int, y: Int, count: int, edge: Edge) -> list[Vec4]:
    row = _wrapped(y, size.y, edge)
    if edge in ("repeat", "mirror"):
        return [fetch(_wrapped(x + i, size.x, edge), row, 1)[0] for i in range(count)]
    found = fetch(x, row, count)
    if edge == "transparent":
        return [f.where(_inside(x + i, size.x) & _inside(y, size.y), each, 0) for i, each in enumerate(found)]
    return found


def sample(fetch: Fetch, size: IVec2, xy: Vec2, filter: Filter, edge: Edge, *, weigh_alpha: bool) -> Vec4:
    if edge in ("repeat", "mirror") and TIME.nodes[0] in walk(xy.nodes):
        xy = within_period(xy, f.vec2(size) * 2)  # scrolling by the wall clock
    (x, right), (y, down) = _locate(xy.x, 0, filter), _locate(xy.y, 1, filter)
    if filter == "nearest":
        return texels(fetch, size, x, y, 1, edge)[0]
    columns, rows = (1 if _is_zero(share) else 2 for share in (right, down))
    grid = [texels(fetch, size, x, y + row, columns, edge) for row in range(rows)]
    taps = [tap for row in grid for tap in row]

    def plain() -> Vec4:
        across = [f.mix(row[0], row[-1], right) for row in grid]
        return f.mix(across[0], across[-1], down)

    def weighted() -> Vec4:
        weights = [a * b for a in (1 - down, down)[:rows] for b in (1 - right, right)[:columns]]
        return weighted_by_alpha(taps, weights)

    if not weigh_alpha:
        return plain()
    return shortcut(same_alpha(taps), lambda: f.vec4(plain().rgb, taps[0].a), weighted)


def same_alpha(colors: list[Vec4]) -> Bool:
    """If so, weighting by alpha changes nothing."""
    first = colors[0].a
    tests = ((color.a == first).nodes[0] for color in colors if color.a.nodes != first.nodes)
    return Bool(fold(Op.AND, (const(True), *tests)))


def weighted_by_alpha(colors: list[Vec4], weights: list[Float]) -> Vec4:
    """The mean of straight-alpha colours, in which an invisible one has no say unless all are."""
    shares = [weight * color.a for weight, color in zip(weights, colors, strict=True)]
    alpha = sum(shares[1:], shares[0])
    invisible = alpha == 0
    shares = [f.where(invisible, weight, share) for weight, share in zip(weights, shares, strict=True)]
    parts = [color.rgb * share for color, share in zip(colors, shares, strict=True)]
    return f.vec4(sum(parts[1:], parts[0]) * (1 / f.where(invisible, 1, alpha)), alpha)


def _is_zero(value: Float) -> bool:
    return value.nodes[0].op is Op.CONST and value.nodes[0].attr == 0
