"""Running a plan on the CPU."""

from __future__ import annotations

from collections.abc import Sequence

from shadeloom.backends.cpu.arena import arena
from shadeloom.backends.cpu.passes import CompiledPlan
from shadeloom.backends.cpu.splats import BinnedPlan
from shadeloom.backends.cpu.workspace import Workspace
from shadeloom.frames.view import PixelFormat, View, overlap


class CpuRunner:
    def __init__(self, plan: BinnedPlan, formats: Sequence[PixelFormat], out: PixelFormat) -> None:
        self.compiled = CompiledPlan(plan, formats, out)
        self._idle: list[Workspace] = []

    def run(self, uniforms: Sequence[float], layout: tuple[int, ...], inputs: list[View], out: View) -> None:
        try:
            space = self._idle.pop()
        except IndexError:  # the first frame, or another thread is drawing
            space = Workspace(self.compiled)
        if space.bins:
            bins = zip(space.bins, self.compiled.plan.splats, strict=True)
            inputs = inputs + [each.sort(inputs[splat.records], splat, uniforms) for each, splat in bins]
        arena.count_frame()
        if space.layout != layout or space.lease is not arena.lease or space.follows_rows:
            space.prepare(layout, uniforms)
        geometries = [view.geometry for view in inputs]
        drawn = out.geometry
        for slot, early, scattered in space.read_last:
            read = geometries[slot]
            in_step = read == drawn and inputs[slot].format is out.format and not early
            if (scattered is not None and uniforms[scattered]) if in_step else overlap(read, drawn):
                geometries[slot] = arena.snapshot(slot, inputs[slot])
        space.draw(*uniforms, *sum(geometries, ()), *drawn)
        self._idle.append(space)

    def warm_up(
        self, uniforms: Sequence[float], layout: tuple[int, ...], inputs: list[View], out: View
    ) -> None:
        """There is nothing left to compile."""
