"""Splitting a traced image into passes. One ends only where other pixels of a computed image are read."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

from shadeloom.compiler.pruning import pruned
from shadeloom.compiler.schedule import guarded, schedule
from shadeloom.ir import Node, Op, Type, const, make, pick, remake, walk
from shadeloom.ir.node import Splatting, intern, operands

READS = (Op.HERE, Op.FETCH, Op.LOOKUP)


class Kernel(NamedTuple):
    """A pass's code alone, with its uniforms and images numbered from 0. Equal passes share one."""

    outputs: tuple[Node | None, ...]  # r, g, b, a; None for a channel that nothing reads
    splatting: Splatting | None = None  # its records are image 0
    foreign: Any = None  # for a pass of opaque GLSL, what the GL back end needs; its outputs mean nothing

    @property
    def channels(self) -> int:
        return max(index + 1 for index, output in enumerate(self.outputs) if output)


@dataclass(frozen=True)
class Pass:
    kernel: Kernel
    images: tuple[int, ...]  # for each of the kernel's images: an input's slot, or `Plan.inputs` + a pass
    uniforms: tuple[int, ...]  # for each of the kernel's uniforms: its place in `Plan.uniforms`


@dataclass(frozen=True)
class Plan:
    inputs: int
    passes: tuple[Pass, ...]  # the last one draws the result
    images: tuple[Node, ...]  # what each pass draws
    uniforms: tuple[Node, ...]
    layout: tuple[Node, ...]  # width, height and whether it is needed, for each pass in turn
    scattered: dict[int, int]  # by input: the uniform that says if the last pass reads it at other pixels


def make_plan(result: Node, inputs: int) -> Plan:
    """The passes that draw the IMAGE node `result` from INPUT nodes in slots below `inputs`."""
    result = _without_copy(result)
    everything = list(walk([result], lambda node: node.args))
    stored = {node.args[0] for node in everything if node.op is Op.FETCH}
    stored |= {node for node in everything if node.op is Op.SPLAT}
    stored |= {arg for node in everything if node.op is Op.GLSL for arg in node.args}
    channels: dict[Node, set[int]] = defaultdict(set, {result: {0, 1, 2, 3}})
    wanted: dict[Node, list[Node]] = defaultdict(list, {result: [const(True)]})
    afar: dict[int, list[Node]] = defaultdict(list)

    # Readers come first, since they decide which of an image's channels are drawn, and when.
    drawn: dict[Node, tuple[list[Node | None], Node]] = {}
    for image in reversed(everything):
        if not channels.get(image) or image.op is Op.INPUT:
            continue
        needed = _any(wanted[image])
        if image.op is Op.GLSL:
            for source in (arg for arg in image.args if arg.type is Type.IMAGE):
                channels[source] |= {0, 1, 2, 3}
                wanted[source].append(needed)
            drawn[image] = [const(0.0)] * 4, needed
            continue
        outputs = _fuse(image, channels[image], stored)
        for node, guards in guarded(schedule(filter(None, outputs))):
            if node.op is Op.PICK and node.args[0].op in READS:
                channels[node.args[0].args[0]].add(node.attr % 4)
            elif node.op in READS:
                conditions = (test if way else make(Op.NOT, test) for test, way in guards if test.uniform)
                wanted[node.args[0]].append(reduce(lambda a, b: make(Op.AND, a, b), conditions, needed))
                if image is result and node.op is not Op.HERE and node.args[0].op is Op.INPUT:
                    afar[node.args[0].attr].append(wanted[node.args[0]][-1])
        drawn[image] = outputs, needed

    numbers = {image: inputs + index for index, image in enumerate(reversed(drawn))}
    uniforms: dict[Node, int] = {}
    passes = tuple(_close(image, drawn[image][0], numbers, uniforms) for image in numbers)
    layout = tuple(node for image in numbers for node in (*image.args[:2], drawn[image][1]))
    scattered = {slot: uniforms.setdefault(_any(tests), len(uniforms)) for slot, tests in afar.items()}
    return Plan(inputs, passes, tuple(numbers), tuple(uniforms), layout, scattered)


def _without_copy(result: Node) -> Node:
    """Opaque GLSL that comes last draws the result itself."""
    if (
        result.op is Op.IMAGE
        and result.args[2].op is Op.PICK
        and (read := result.args[2].args[0]).op is Op.HERE
    ):
        source = read.args[0]
        if result.args == (*source.args[:2], *(pick(read, channel) for channel in range(4))):
            inner = _without_copy(source)
            return inner if inner.op is Op.GLSL else result
    return result


def _any(conditions: list[Node]) -> Node:
    return reduce(lambda a, b: make(Op.OR, a, b), dict.fromkeys(conditions))


def _fuse(image: Node, channels: set[int], stored: set[Node]) -> list[Node | None]:
    """An image's channels, with the code of each image that is only read here put in place."""

    def fused(node: Node) -> Node | None:
        if node.op is Op.PICK and node.args[0].op is Op.HERE:
            source = node.args[0].args[0]
            if source.op is Op.IMAGE and source not in stored:
                return source.args[2 + node.attr]  # type: ignore[no-any-return]
        return None

    if image.op is Op.SPLAT:
        channels = channels | {3} if image.attr.blend == "over" else channels
    roots = [image.args[2 + channel] if channel in channels else None for channel in range(4)]
    renewed: dict[Node, Node] = {}
    for node in walk(
        filter(None, roots), lambda node: (inner,) if (inner := fused(node)) else operands(node)
    ):
        if inner := fused(node):
            renewed[node] = renewed[inner]
        else:
            renewed[node] = remake(node, tuple(renewed[arg] for arg in operands(node)))
    kept = iter(pruned([renewed[root] for root in roots if root]))
    return [root and next(kept) for root in roots]


def _close(
    image: Node, outputs: list[Node | None], numbers: dict[Node, int], uniforms: dict[Node, int]
) -> Pass:
    """The pass whose kernel is `outputs` with every uniform and image taken out."""
    own_uniforms: dict[Node, Node] = {}
    own_images: dict[Node, Node] = {}

    def formal(node: Node) -> Node | None:
        if node.type is Type.IMAGE:
            return own_images.setdefault(node, make(Op.INPUT, attr=len(own_images)))
        if node.uniform and node.op is not Op.CONST:
            return own_uniforms.setdefault(node, intern(Op.PARAM, node.type, (), len(own_uniforms)))
        return None

    def number(source: Node) -> int:
        return source.attr if source.op is Op.INPUT else numbers[source]

    def inputs(node: Node) -> Iterable[Node]:
        return () if node.uniform else operands(node)

    if image.op is Op.GLSL:
        return Pass(
            Kernel(tuple(outputs), foreign=image.attr),
            tuple(number(arg) for arg in image.args[2:] if arg.type is Type.IMAGE),
            tuple(uniforms.setdefault(arg, len(uniforms)) for arg in image.args[2:] if arg.uniform),
        )
    if image.op is Op.SPLAT:
        formal(image.args[6])
    closed: dict[Node, Node] = {}
    for node in walk(filter(None, outputs), inputs):
        closed[node] = formal(node) or remake(node, tuple(closed[arg] for arg in node.args))
    return Pass(
        Kernel(tuple(output and closed[output] for output in outputs), image.attr),
        tuple(map(number, own_images)),
        tuple(uniforms.setdefault(node, len(uniforms)) for node in own_uniforms),
    )
