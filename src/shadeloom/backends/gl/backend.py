"""The GL back end, as the runtime sees it."""

from collections.abc import Sequence

from shadeloom.backends.gl import contexts
from shadeloom.backends.gl.branches import without_shortcuts
from shadeloom.backends.gl.runner import GlRunner
from shadeloom.compiler.plan import Plan, make_plan
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Node

NAME = "gl"
NORMALIZES = True

runner = GlRunner


def describe() -> str:
    return contexts.run_anywhere(lambda device: device.name)


def plan(result: Node, inputs: int) -> Plan:
    return make_plan(without_shortcuts(result), inputs)


def code(
    plan: Plan, formats: Sequence[PixelFormat], out: PixelFormat, uniforms: Sequence[float]
) -> list[str]:
    compiled = GlRunner(plan, formats, out)
    found = (
        compiled.shaders(i, [uniforms[place] for place in each.uniforms])
        for i, each in enumerate(plan.passes)
    )
    return [text for each in found for text in (each.vertex, each.fragment)]
