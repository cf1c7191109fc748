"""The CPU back end, as the runtime sees it."""

from collections.abc import Sequence

from shadeloom.backends.cpu import target
from shadeloom.backends.cpu.kernel import kernel_source
from shadeloom.backends.cpu.passes import signatures
from shadeloom.backends.cpu.runner import CpuRunner
from shadeloom.backends.cpu.splats import BinnedPlan, binned_plan
from shadeloom.backends.cpu.threads import thread_count
from shadeloom.frames.view import PixelFormat

NAME = "cpu"
NORMALIZES = False

plan = binned_plan
runner = CpuRunner


def describe() -> str:
    return f"{target.host().cpu}, {target.host().lanes} lanes, {thread_count()} threads"


def code(
    plan: BinnedPlan, formats: Sequence[PixelFormat], out: PixelFormat, uniforms: Sequence[float]
) -> list[str]:
    return [kernel_source(*signature, target.host()).text for signature in signatures(plan, formats, out)]
