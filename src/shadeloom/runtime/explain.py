"""What a look will do with a frame, in words."""

from typing import Any

import numpy as np

from shadeloom.backends.buffers import assign_buffers
from shadeloom.compiler.plan import READS
from shadeloom.frames.view import View
from shadeloom.ir import Op, walk
from shadeloom.runtime.apply import bind

_FREE = (Op.CONST, Op.PARAM, Op.INPUT, Op.PICK, Op.X, Op.Y)


def explain(look: Any, frame: Any, backend: str, code: bool) -> str:
    views: list[View] = []
    frame = np.empty((1080, 1920, 4), np.uint8) if frame is None else frame
    program, _, uniforms, layout, _, target = bind(look, frame, None, 0.0, backend, views)
    plan = program.plan

    def name(image: int) -> str:
        if image >= plan.inputs:
            return f"buffer {buffers[image - plan.inputs] + 1}" if image - plan.inputs in buffers else ""
        return "tiles" if image >= len(views) - 1 else f"input {image}" if image else "frame"

    lines = [
        f"look: {look!r}",
        f"back end: {program.backend.NAME} ({program.reason}), {program.backend.describe()}",
        *(
            f"{name(slot)}: {view.size[0]}x{view.size[1]} {view.format}"
            for slot, view in enumerate(views[:-1])
        ),
    ]
    needed = sum(layout[2::3])
    buffers = assign_buffers(plan, layout, lambda _: None)
    count = len(set(buffers.values()))
    lines.append(f"{needed} pass{'es' * (needed != 1)}, {count} buffer{'s' * (count != 1)}")
    for index, each in enumerate(plan.passes):
        width, height, is_needed = layout[3 * index : 3 * index + 3]
        if not is_needed:
            continue
        nodes = [node for node in walk(filter(None, each.kernel.outputs)) if node.op not in _FREE]
        reads = sum(node.op in READS for node in nodes)
        last = each is plan.passes[-1]
        result = f"result, {target.format}" if last else f"{name(plan.inputs + index)}, float32"
        sources = ", ".join(filter(None, map(name, each.images))) or "nothing"
        work = f"{len(nodes) - reads} operations, {reads} reads, {len(each.uniforms)} uniforms"
        if each.kernel.foreign:
            work = f"the GLSL of {each.kernel.foreign.shader.latest[0].name!r}"
        lines.append(f"  {sources} -> {result}, {width}x{height}: {work}")
    if code:
        for text in dict.fromkeys(program.backend.code(plan, program.formats, target.format, uniforms)):
            lines += ["", text]
    return "\n".join(lines)
