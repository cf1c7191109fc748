"""What a look reads and draws on the way to its result."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from shadeloom import lang
from shadeloom.compiler.host import host_function
from shadeloom.compiler.plan import make_plan
from shadeloom.frames import arrays
from shadeloom.frames.view import View
from shadeloom.ir import Node, Op, const, walk
from shadeloom.lang.pixel import TIME
from shadeloom.params.feedback import Slot
from shadeloom.params.records import RecordsKind
from shadeloom.params.sources import Named, Source
from shadeloom.runtime import tracing
from shadeloom.runtime.apply import bind
from shadeloom.runtime.binding import binding_of
from shadeloom.runtime.program import Drawing, Program, compiling


class Stage(NamedTuple):
    """A map, a layer or a pass. `draw` gives its numbers as float32 RGBA."""

    name: str
    size: tuple[int, int]
    draw: Callable[[], arrays.Array]


def stages(look: Any, frame: object, *, time: float = 0.0, backend: str = "auto") -> list[Stage]:
    """The maps and layers that the look reads, and then the passes that run before its last."""
    views: list[View] = []
    program, numbers, *_ = bind(look, frame, None, time, backend, views)
    inputs = views[:-1]
    if program not in _graphs:
        with compiling:
            _graphs[program] = _Graph(look, program)
    graph = _graphs[program]
    layout = graph.evaluate(numbers)[1]

    def draw(image: Node, size: tuple[int, int]) -> arrays.Array:
        with compiling:
            if image not in graph.drawings:
                graph.drawings[image] = Drawing(program.backend, image, program.formats)
        pixels = np.empty((size[1], size[0], 4), np.float32)
        graph.drawings[image].draw(numbers, inputs, arrays.writable_view(pixels))
        return pixels

    found: list[Stage] = []
    passes = 0
    for index, part in enumerate(graph.parts):
        width, height, needed = layout[3 * index : 3 * index + 3]
        if needed:
            passes += not part.role
            name = part.role or f"Pass {passes}"
            twins = sum(each.name.partition(" (")[0] == name for each in found)
            name += f" ({twins + 1})" if twins else ""
            found.append(Stage(name, (width, height), partial(draw, part.image, (width, height))))
    return found


def changes_with_time(look: Any, program: Program) -> bool:
    """Whether another `time` might give another picture of the same frame."""
    plans = [drawing.plan for drawing in (program, *program.feedbacks.values())]
    return TIME.nodes[0] in walk(node for plan in plans for node in (*plan.uniforms, *plan.layout)) or any(
        held.numbers_at
        or any(isinstance(source, Named) for source in held.sources)
        or (isinstance(effect.parameters[name].kind, RecordsKind) and len(held.value))
        for effect in look._nested()
        if effect.enabled
        for name, held in effect._held.items()
    )


@dataclass
class _Part:
    role: str  # the parameter that it comes from; a pass has none
    image: Node
    needed: Node


class _Noting(tracing.LiveFeed):
    inputs: list[lang.Image]

    def image(self, source: Source | None, *, data: bool) -> lang.Image:
        image = super().image(source, data=data)
        if source is not None and not isinstance(source, Slot):
            self.inputs.append(image)
        return image


class _Graph:
    def __init__(self, look: Any, program: Program) -> None:
        binding = binding_of(look)
        number_count = len(binding.numbers(0.0))
        owners = {id(effect._held): type(effect).__name__ for effect in look._nested()}
        roles = ["frame"]
        roles += [
            f"{owners[id(store)]}.{name}" for store, name in binding.sourced for _ in store[name].sources
        ]
        feed = _Noting(number_count, program.formats[: len(roles)], normalized=program.backend.NORMALIZES)
        feed.inputs = []
        result = tracing.trace(look, feed)
        parts = [_Part(roles[each.node.attr], _copy(each), const(True)) for each in feed.inputs]
        for root in (*feed.kept.values(), result):
            for node, needed in _passes(root, len(feed.formats), last=root is not result):
                image = _copy(lang.Image(node, lang.IVec2(*node.args[:2]), (0, 1, 2, 3)))
                if node.op is not Op.SPLAT:
                    parts.append(_Part("", image, needed))
                elif (slot := node.args[6].attr) < len(roles):  # listed even while it is empty
                    parts.append(_Part(roles[slot], image, const(True)))
        self.parts = sorted({part.image: part for part in parts}.values(), key=lambda part: not part.role)
        self.evaluate = host_function(
            (), tuple(node for part in self.parts for node in (*part.image.args[:2], part.needed))
        )
        self.drawings: dict[Node, Drawing] = {}


_graphs: WeakKeyDictionary[Program, _Graph] = WeakKeyDictionary()


def _copy(image: lang.Image) -> Node:
    return lang.image(lambda _: image.here, image.size).node


def _passes(result: Node, inputs: int, *, last: bool) -> Iterator[tuple[Node, Node]]:
    """Each image that the planner stores, and the condition on which it is drawn."""
    plan = make_plan(result, inputs)
    yield from zip(plan.images[:-1], plan.layout[2:-3:3], strict=True)
    if last:
        yield result, const(True)
