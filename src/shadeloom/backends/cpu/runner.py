"""Running a plan on the CPU: its kernels, its buffers, and the block of numbers that they read."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from shadeloom.backends.buffers import assign_buffers
from shadeloom.backends.cpu import target
from shadeloom.backends.cpu.kernel import kernel_text
from shadeloom.backends.cpu.memory import APRON, GEOMETRY_WORDS
from shadeloom.backends.cpu.splats import BINS, BinnedPlan, Bins
from shadeloom.backends.cpu.threads import Job, Task, driver, thread_count
from shadeloom.compiler.plan import Kernel
from shadeloom.errors import BadValueError
from shadeloom.frames.view import Geometry, PixelFormat, View, overlap, pixel_format
from shadeloom.ir import walk

_WORK_FOR_A_TASK = 1_500_000  # in operations on pixels: some 20 microseconds
_SLACK = 2048  # bytes past a buffer that the widest load may touch


def signatures(
    plan: BinnedPlan, formats: Sequence[PixelFormat], out: PixelFormat
) -> list[tuple[Kernel, tuple[PixelFormat, ...], PixelFormat]]:
    """Each pass's kernel, with the formats of its images and of its target."""
    stored = [
        pixel_format("float32", each.kernel.channels, None, 1, padded=True) for each in plan.passes[:-1]
    ]
    every = [*formats, *[BINS] * len(plan.splats), *stored, out]
    return [
        (each.kernel, tuple(every[image] for image in each.images), every[plan.inputs + index])
        for index, each in enumerate(plan.passes)
    ]


@lru_cache(maxsize=512)
def compile_kernel(kernel: Kernel, formats: tuple[PixelFormat, ...], out: PixelFormat) -> target.Compiled:
    return target.Compiled(kernel_text(kernel, formats, out, target.host()), "kernel")


class CpuRunner:
    """The block holds the uniforms, then a geometry for each input, the target, and each buffer."""

    def __init__(self, plan: BinnedPlan, formats: Sequence[PixelFormat], out: PixelFormat) -> None:
        driver()
        self._splats = plan.splats
        self.plan = plan
        self.kernels = [compile_kernel(*signature) for signature in signatures(plan, formats, out)]
        self.costs = [20 + sum(1 for _ in walk(filter(None, each.kernel.outputs))) for each in plan.passes]
        self.header = struct.Struct(f"={len(plan.uniforms)}d{GEOMETRY_WORDS * (plan.inputs + 1)}q")
        self.places = [
            np.array([*map(self.word_of, (plan.inputs + index, *each.images)), *each.uniforms], np.int32)
            for index, each in enumerate(plan.passes)
        ]
        last = plan.passes[-1]
        self._read_last = [(slot, plan.scattered.get(slot)) for slot in last.images if slot < plan.inputs]
        self._idle: list[_Workspace] = []

    def word_of(self, image: int) -> int:
        inputs, result = self.plan.inputs, self.plan.inputs + len(self.plan.passes) - 1
        position = image if image < inputs else inputs if image == result else image + 1
        return len(self.plan.uniforms) + GEOMETRY_WORDS * position

    def run(self, uniforms: Sequence[float], layout: tuple[int, ...], inputs: list[View], out: View) -> None:
        try:
            space = self._idle.pop()
        except IndexError:  # the first frame, or another thread is drawing
            space = _Workspace(self)
        if space.layout != layout:
            space.lay_out(layout)
        if self._splats:
            bins = zip(space.bins, self._splats, strict=True)
            inputs = inputs + [each.sort(inputs[splat.records], splat, uniforms) for each, splat in bins]
        geometries = [view.geometry for view in inputs]
        drawn = out.geometry
        for slot, scattered in self._read_last:
            read = geometries[slot]
            in_step = read == drawn and inputs[slot].format is out.format
            if (scattered is not None and uniforms[scattered]) if in_step else overlap(read, drawn):
                geometries[slot] = space.snapshot(slot, inputs[slot])
        self.header.pack_into(space.block.data, 0, *uniforms, *sum(geometries, ()), *drawn)
        space.job.run()
        self._idle.append(space)

    def warm_up(
        self, uniforms: Sequence[float], layout: tuple[int, ...], inputs: list[View], out: View
    ) -> None:
        """There is nothing left to compile."""


class _Workspace:
    """The memory that one thread needs to draw frames."""

    job: Job

    def __init__(self, runner: CpuRunner) -> None:
        self.plan, self.runner = runner.plan, runner
        self.block = np.zeros(runner.header.size // 8 + GEOMETRY_WORDS * len(self.plan.passes), np.int64)
        self.layout: tuple[int, ...] = ()
        self.bins = [Bins() for _ in self.plan.splats]
        self._memory: dict[int, np.ndarray[tuple[int], np.dtype[np.uint8]]] = {}

    def _room(self, key: int, size: int) -> int:
        """The address of this many bytes, aligned to a cache line. They are kept from frame to frame."""
        held = self._memory.get(key)
        if held is None or not size + 64 <= len(held) <= 4 * size + 2**20:
            held = self._memory[key] = np.zeros(size + 64, np.uint8)
        return -(-held.ctypes.data // 64) * 64

    def snapshot(self, slot: int, view: View) -> Geometry:
        """A copy of an input that the last pass would draw over while it reads it."""
        address, width, height, pitch, step, plane, low, high = view.geometry
        if high - low <= 64 * width * height and abs(pitch) * (height - 1) <= 2 * abs(step) * width * height:
            copy = self._room(-1 - slot, high - low)
            ctypes.memmove(copy, address + low, high - low)
            return copy - low, width, height, pitch, step, plane, low, high
        # A small part of a large image: leave out what lies between its rows.
        format = view.format
        step = (format.step or 1) * format.itemsize
        plane = width * height * step
        size = plane * (1 if format.offsets else format.channels)
        geometry = self._room(-1 - slot, size), width, height, width * step, step, plane, 0, size
        np.copyto(View(format, geometry, None).as_array(), view.as_array())
        return geometry

    def lay_out(self, layout: tuple[int, ...]) -> None:
        self.layout = ()
        runner, plan = self.runner, self.plan
        shapes = [
            _buffer_shape(layout[3 * i : 3 * i + 3], p.kernel.channels) for i, p in enumerate(plan.passes)
        ]
        buffers = assign_buffers(plan, layout, lambda index: None)
        sizes: dict[int, int] = {}
        for index, buffer in buffers.items():
            sizes[buffer] = max(sizes.get(buffer, 0), shapes[index][-1])
        nowhere = self._room(len(plan.passes), 2 * _SLACK)
        for index in range(len(plan.passes) - 1):
            address = self._room(buffers[index], sizes[buffers[index]]) if index in buffers else nowhere
            word = runner.word_of(plan.inputs + index)
            self.block[word : word + GEOMETRY_WORDS] = (address + 4 * APRON, *shapes[index])

        tasks: list[Task] = []
        total = 0
        for index, (kernel, places, cost) in enumerate(
            zip(runner.kernels, runner.places, runner.costs, strict=True)
        ):
            width, height, needed = layout[3 * index : 3 * index + 3]
            if needed:
                work, before = width * height * cost, len(tasks)
                bands = _bands(height, -(-_WORK_FOR_A_TASK // (width * cost)))
                tasks += [Task(kernel.address, places.ctypes.data, *band, before) for band in bands]
                total += work
        self.job = Job(
            tasks, self.block.ctypes.data, max(1, min(thread_count(), total // (3 * _WORK_FOR_A_TASK)))
        )
        self.layout = layout


def _bands(height: int, fewest_rows: int) -> Iterator[tuple[int, int]]:
    """Tall ones first, whose neighbouring rows stay in one core's cache, then short ones to even out."""
    top = 0
    while top < height:
        end = min(top + max((height - top) // (2 * thread_count()), fewest_rows), height)
        yield top, end
        top = end


def _buffer_shape(layout: tuple[int, ...], channels: int) -> tuple[int, ...]:
    """A geometry without its address. Each row has its planes side by side."""
    width, height = layout[:2] if layout[2] else (1, 1)
    plane = -(-width // 64) * 256 + 8 * APRON | 64  # an odd count of cache lines spreads rows over the cache
    size = plane * channels * height + _SLACK
    if size >= 2**31:
        raise BadValueError(
            f"a {width}x{height} image between two passes would pass 2 GB; use a smaller frame"
        )
    return width, height, plane * channels, 4, plane, 0, size
