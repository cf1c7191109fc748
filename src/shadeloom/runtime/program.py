"""A look, traced and planned for some pixel formats and one back end."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from typing import Any

from shadeloom import backends
from shadeloom.compiler.host import host_function
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Op, walk
from shadeloom.runtime import tracing

# Interning nodes is not atomic, and LLVM has one global context.
compiling = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=compiling.acquire, after_in_parent=compiling.release, after_in_child=compiling.release
    )


class Program:
    def __init__(
        self,
        look: Any,
        numbers: int,
        formats: Sequence[PixelFormat],
        backend: str,
        out_on_gpu: bool,
        stretch: bool,
    ) -> None:
        needs_gl = out_on_gpu or any(each.on_gpu for each in formats)
        while True:
            self.backend, self.reason = backends.choose(backend, needs_gl)
            feed = tracing.LiveFeed(numbers, formats, normalized=self.backend.NORMALIZES)
            result = tracing.trace(look, feed, stretch=stretch)
            if needs_gl or not any(node.op is Op.GLSL for node in walk([result], lambda node: node.args)):
                break
            needs_gl = True
        self.plan = self.backend.plan(result, len(feed.formats))
        self.formats, self.extra_sources = feed.formats, feed.extra_sources
        self.evaluate = host_function(self.plan.uniforms, self.plan.layout)
        self.runners: dict[PixelFormat, backends.Runner] = {}

    def runner(self, out: PixelFormat) -> backends.Runner:
        with compiling:
            if out not in self.runners:
                self.runners[out] = self.backend.runner(self.plan, self.formats, out)
            return self.runners[out]
