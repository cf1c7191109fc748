"""Running a plan on the CPU: its kernels, and the block of numbers that they read."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from shadeloom.backends.buffers import assign_buffers
from shadeloom.backends.cpu import byte_tables, target
from shadeloom.backends.cpu.arena import arena
from shadeloom.backends.cpu.kernel import kernel_text
from shadeloom.backends.cpu.memory import APRON, GEOMETRY_WORDS
from shadeloom.backends.cpu.splats import BINS, BinnedPlan, Bins
from shadeloom.backends.cpu.threads import Job, Task, driver, thread_count
from shadeloom.compiler.plan import Kernel
from shadeloom.errors import BadValueError
from shadeloom.frames import arrays
from shadeloom.frames.view import PixelFormat, View, overlap, pixel_format
from shadeloom.ir import Varies, walk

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
    """A block holds the uniforms, and then geometries: the inputs', the target's, and those of our own."""

    def __init__(self, plan: BinnedPlan, formats: Sequence[PixelFormat], out: PixelFormat) -> None:
        driver()
        self.plan, self.out = plan, out
        every = signatures(plan, formats, out)
        self.kernels = [compile_kernel(*signature) for signature in every]
        self.costs = [_cost(each.kernel) for each in plan.passes]
        self.header = struct.Struct(f"={len(plan.uniforms)}d{GEOMETRY_WORDS * (plan.inputs + 1)}q")
        self.places = [
            np.array([*map(self.word_of, (plan.inputs + index, *each.images)), *each.uniforms], np.int32)
            for index, each in enumerate(plan.passes)
        ]
        alike = byte_tables.channels_alike(*every[-1], target.host())
        self.look_up = None if alike is None else byte_tables.look_up_kernel(out, alike)
        last = plan.passes[-1]
        self._read_last = [(slot, plan.scattered.get(slot)) for slot in last.images if slot < plan.inputs]
        self._idle: list[_Workspace] = []

    def word_of(self, image: int) -> int:
        inputs, result = self.plan.inputs, self.plan.inputs + len(self.plan.passes) - 1
        position = image if image < inputs else inputs if image == result else image + (image < result)
        return len(self.plan.uniforms) + GEOMETRY_WORDS * position

    def run(self, uniforms: Sequence[float], layout: tuple[int, ...], inputs: list[View], out: View) -> None:
        try:
            space = self._idle.pop()
        except IndexError:  # the first frame, or another thread is drawing
            space = _Workspace(self)
        if space.bins:
            bins = zip(space.bins, self.plan.splats, strict=True)
            inputs = inputs + [each.sort(inputs[splat.records], splat, uniforms) for each, splat in bins]
        arena.count_frame()
        geometries = [view.geometry for view in inputs]
        drawn = out.geometry
        for slot, scattered in self._read_last:
            read = geometries[slot]
            in_step = read == drawn and inputs[slot].format is out.format
            if (scattered is not None and uniforms[scattered]) if in_step else overlap(read, drawn):
                geometries[slot] = arena.snapshot(slot, inputs[slot])
        if space.layout != layout or space.lease is not arena.lease:
            space.lay_out(layout)
        self.header.pack_into(space.bytes, 0, *uniforms, *sum(geometries, ()), *drawn)
        space.job.run()
        self._idle.append(space)

    def warm_up(
        self, uniforms: Sequence[float], layout: tuple[int, ...], inputs: list[View], out: View
    ) -> None:
        """There is nothing left to compile."""


def _cost(kernel: Kernel) -> int:
    """Roughly the operations for each pixel. It only decides how work is shared out."""
    return 20 + sum(8 if node.varies & Varies.LOOPS else 1 for node in walk(filter(None, kernel.outputs)))


class _Workspace:
    """A block, and the job that draws a frame from it."""

    job: Job

    def __init__(self, runner: CpuRunner) -> None:
        self.plan, self.runner = runner.plan, runner
        self.block = np.zeros(runner.word_of(self.plan.inputs + len(self.plan.passes) + 2), np.int64)
        self.bytes = self.block.data
        self.layout: tuple[int, ...] = ()
        self.lease: object = None
        self.bins = [Bins() for _ in self.plan.splats]
        if runner.look_up:
            self._set_up_table()

    def _place(self, image: int, geometry: Sequence[int]) -> int:
        word = self.runner.word_of(image)
        self.block[word : word + GEOMETRY_WORDS] = geometry
        return word

    def _set_up_table(self) -> None:
        step, spare = self.runner.out.step or 1, self.plan.inputs + len(self.plan.passes)
        self._texels = np.arange(512).astype(np.uint8).repeat(step).reshape(2, 1, 256, step)
        ramp, table = (
            self._place(spare + i, arrays.view(each).geometry) for i, each in enumerate(self._texels)
        )
        result, source, *others = self.runner.places[-1]
        self._table_places = (
            np.array([table, ramp, *others], np.int32),
            np.array([result, source, table], np.int32),
        )

    def lay_out(self, layout: tuple[int, ...]) -> None:
        self.layout = ()
        self._place_buffers(layout)
        runner, tasks, total = self.runner, list[Task](), 0
        for index, (kernel, places, cost) in enumerate(
            zip(runner.kernels, runner.places, runner.costs, strict=True)
        ):
            width, height, needed = layout[3 * index : 3 * index + 3]
            if not needed:
                continue
            if runner.look_up and places is runner.places[-1] and width * height >= byte_tables.FEWEST_PIXELS:
                tasks.append(Task(kernel.address, self._table_places[0].ctypes.data, 0, 1, len(tasks)))
                kernel, places, cost = runner.look_up, self._table_places[1], 12
            before, bands = len(tasks), _bands(height, -(-_WORK_FOR_A_TASK // (width * cost)))
            tasks += [Task(kernel.address, places.ctypes.data, *band, before) for band in bands]
            total += width * height * cost
        threads = max(1, min(thread_count(), total // (3 * _WORK_FOR_A_TASK)))
        self.job = Job(tasks, self.block.ctypes.data, threads)
        self.layout, self.lease = layout, arena.lease

    def _place_buffers(self, layout: tuple[int, ...]) -> None:
        passes = self.plan.passes[:-1]
        shapes = [
            _buffer_shape(layout[3 * i : 3 * i + 3], each.kernel.channels) for i, each in enumerate(passes)
        ]
        buffers = assign_buffers(self.plan, layout, lambda index: None)
        # Largest first, so that no room moves once it is placed. Passes that are not needed share one.
        for index in sorted(range(len(passes)), key=lambda index: -shapes[index][-1]):
            address = arena.room(buffers.get(index), shapes[index][-1])
            self._place(self.plan.inputs + index, (address + 4 * APRON, *shapes[index]))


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
