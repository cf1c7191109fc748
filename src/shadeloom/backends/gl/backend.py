"""The GL back end, as the runtime sees it."""

from collections.abc import Sequence

from shadeloom.backends.gl import contexts, window_system
from shadeloom.backends.gl.runner import GlRunner, plan_shaders
from shadeloom.compiler.plan import Plan, make_plan
from shadeloom.frames.view import PixelFormat

NAME = "gl"
NORMALIZES = True

plan = make_plan
runner = GlRunner


def describe() -> str:
    return contexts.run(lambda device: device.name, hosted=window_system.current() is not None, units=0)


def code(plan: Plan, formats: Sequence[PixelFormat], out: PixelFormat) -> list[str]:
    return [text for each in plan_shaders(plan, formats, out) for text in (each.vertex, each.fragment)]
