"""What both back ends do to a kernel before they write it out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from shadeloom import lang
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Node, Op, rewrite
from shadeloom.lang.values import from_nodes

Expansion = Callable[..., Any]


def _odd(x: lang.Float, size: lang.Float) -> lang.Float:
    return lang.where(x < 0, -size, size)


def to_linear(x: lang.Float) -> lang.Float:
    curve = lang.exp2(lang.log2(abs(x) * (1 / 1.055) + 0.055 / 1.055) * 2.4)
    return lang.where(abs(x) <= 0.04045, x * (1 / 12.92), _odd(x, curve))


def to_srgb(x: lang.Float) -> lang.Float:
    curve = lang.exp2(lang.log2(abs(x)) * (1 / 2.4)) * 1.055 - 0.055
    return lang.where(abs(x) <= 0.0031308, x * 12.92, _odd(x, curve))


SRGB: dict[Op, Expansion] = {Op.TO_LINEAR: to_linear, Op.TO_SRGB: to_srgb}


def expand(outputs: Sequence[Node | None], expansions: Mapping[Op, Expansion]) -> tuple[Node | None, ...]:
    """The outputs with some operations replaced by functions written in the language."""

    def replace(node: Node) -> Node | None:
        if node.op not in expansions:
            return None
        return expansions[node.op](*(from_nodes([arg]) for arg in node.args)).nodes[0]  # type: ignore[no-any-return]

    renewed = rewrite(filter(None, outputs), replace)
    return tuple(output and renewed[output] for output in outputs)


def channels_for(outputs: Sequence[Node | None], format: PixelFormat) -> tuple[Node, ...]:
    """The final r, g, b and a as the channels that a format has. Grey takes the luma."""
    color = lang.Vec4(*filter(None, outputs))
    kept = color.rgb.nodes if format.channels > 2 else lang.luma(color.rgb).nodes
    return kept if format.channels % 2 else (*kept, color.nodes[3])
