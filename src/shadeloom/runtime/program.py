"""A look, traced and planned for some pixel formats and one back end."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

from shadeloom import backends
from shadeloom.compiler.host import host_function
from shadeloom.frames.view import PixelFormat, View, pixel_format
from shadeloom.ir import Node, Op, const, make, walk
from shadeloom.ir.certainty import certainly_same
from shadeloom.params.parameterized import Edits
from shadeloom.runtime import tracing

FEEDBACK_ON_GPU = pixel_format("float32", 4, (0, 1, 2, 3), 4, on_gpu=True)

# Interning nodes is not atomic, and LLVM has one global context.
compiling = Edits.lock
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=compiling.acquire, after_in_parent=compiling.release, after_in_child=compiling.release
    )


class Drawing:
    """The plan for one image, and its code for each format that it is drawn in."""

    def __init__(self, backend: backends.Backend, result: Node, formats: Sequence[PixelFormat]) -> None:
        self.backend, self.formats = backend, formats
        self.plan = backend.plan(result, len(formats))
        self.evaluate = host_function(self.plan.uniforms, self.plan.layout)
        self.runners: dict[PixelFormat, backends.Runner] = {}

    def runner(self, out: PixelFormat) -> backends.Runner:
        with compiling:
            if out not in self.runners:
                self.runners[out] = self.backend.runner(self.plan, self.formats, out)
            return self.runners[out]

    def draw(self, numbers: list[float], inputs: list[View], out: View, *, rehearse: bool = False) -> None:
        runner, (uniforms, layout) = self.runner(out.format), self.evaluate(numbers)
        (runner.warm_up if rehearse else runner.run)(uniforms, layout, inputs, out)


class Program(Drawing):
    def __init__(
        self,
        look: Any,
        number_count: int,
        formats: Sequence[PixelFormat],
        backend: str,
        out_on_gpu: bool,
        stretch: bool,
    ) -> None:
        needs_gl = self.on_gpu = out_on_gpu or any(each.on_gpu for each in formats)
        while True:
            chosen, self.reason = backends.choose(backend, needs_gl)
            feed = tracing.LiveFeed(number_count, formats, normalized=chosen.NORMALIZES)
            result = tracing.trace(look, feed, stretch=stretch)
            nodes = walk([result, *feed.kept.values()], lambda node: node.args)
            if needs_gl or not any(node.op is Op.GLSL for node in nodes):
                break
            needs_gl = True
        if self.on_gpu:
            for slot in feed.kept:
                feed.formats[slot : slot + 2] = [FEEDBACK_ON_GPU] * 2
        super().__init__(chosen, result, feed.formats)
        # When the parameters show that a frame will not change, it is only copied, or left where it is.
        idle = reduce(partial(make, Op.AND), map(certainly_same, result.args[:6], feed.copy.args))
        self.is_idle = None if idle is const(False) or feed.kept else host_function([idle])
        self.copy = Drawing(chosen, feed.copy, feed.formats) if self.is_idle else self
        self.extra_sources = feed.extra_sources
        # By the slot of each feedback's last result. The next slot is for its new one.
        self.feedbacks = {slot: Drawing(chosen, node, feed.formats) for slot, node in feed.kept.items()}
