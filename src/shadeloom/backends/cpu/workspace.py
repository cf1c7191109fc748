"""What one frame is drawn with: its block of numbers, its buffers, and the tasks for its threads."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from shadeloom.backends.buffers import assign_buffers
from shadeloom.backends.cpu import byte_tables, streams
from shadeloom.backends.cpu.arena import arena
from shadeloom.backends.cpu.memory import APRON, GEOMETRY_WORDS, buffer_geometry
from shadeloom.backends.cpu.passes import CompiledPlan
from shadeloom.backends.cpu.row_ranges import RowRanges
from shadeloom.backends.cpu.splats import Bins
from shadeloom.backends.cpu.streams import STEP, Shape, Stream
from shadeloom.backends.cpu.threads import Job, Task, thread_count
from shadeloom.frames import arrays

_WORK_FOR_A_TASK = 1_500_000  # in operations on pixels: some 20 microseconds
_LOOK_UP_COST = 12


class LastRead(NamedTuple):
    """An input that is read while the result is drawn, and so may need a copy."""

    slot: int
    early: bool  # by a streamed pass, which may lag behind another thread
    scattered: int | None  # the uniform that says whether the last pass reads other pixels than its own


class Workspace:
    """It stays as it is until the layout changes, or a uniform moves the rows that a stream reads."""

    _job: Job
    _ranges: RowRanges

    def __init__(self, compiled: CompiledPlan) -> None:
        self._compiled, self._plan = compiled, compiled.plan
        plan = self._plan
        self._header = struct.Struct(f"={len(plan.uniforms)}d{GEOMETRY_WORDS * (plan.inputs + 1)}q")
        words = compiled.first_table + len(plan.passes)
        self._blocks = np.zeros((thread_count() if len(plan.passes) > 1 else 1, words), np.int64)
        self._bytes = self._blocks.data.cast("B")
        self._has_rings = False
        self._step_tables: list[streams.Rows] = []
        self.layout: tuple[int, ...] = ()
        self.lease: object = None
        self.bins = [Bins() for _ in plan.splats]
        self.follows_rows = False  # if so, `prepare` must see each frame
        self.read_last: list[LastRead] = []
        if compiled.look_up:
            self._set_up_table()

    def draw(self, *numbers: float) -> None:
        self._header.pack_into(self._bytes, 0, *numbers)
        if self._has_rings:
            shared = self._header.size // 8
            self._blocks[1:, :shared] = self._blocks[0, :shared]
        self._job.run()

    def prepare(self, layout: tuple[int, ...], uniforms: Sequence[float]) -> None:
        is_new = layout != self.layout or self.lease is not arena.lease
        self.layout = ()  # in case of an interrupt
        if is_new:
            self._ranges = RowRanges(self._compiled, layout)
        if self._ranges.follow(uniforms) or is_new:
            shapes = self._ranges.shapes
            every = streams.streams(shapes, self._ranges.by_source)
            self._place_buffers(layout, shapes, every)
            self._share_out(shapes, every)
            self.read_last = self._inputs_of(every[-1])
        self.layout, self.lease, self.follows_rows = layout, arena.lease, bool(self._ranges.readers)

    def _inputs_of(self, last: Stream) -> list[LastRead]:
        plan = self._plan
        early = {image for index in last.streamed for image in plan.passes[index].images}
        slots = (image for image in early.union(plan.passes[-1].images) if image < plan.inputs)
        return [LastRead(slot, slot in early, plan.scattered.get(slot)) for slot in slots]

    def _place(self, image: int, geometry: Sequence[int]) -> int:
        word = self._compiled.word_of(image)
        self._blocks[:, word : word + GEOMETRY_WORDS] = geometry
        return word

    def _place_buffers(self, layout: tuple[int, ...], shapes: dict[int, Shape], every: list[Stream]) -> None:
        hosts = {index: stream.last for stream in every for index in stream.streamed}
        buffers = assign_buffers(self._plan, layout, lambda index: None, hosts)
        whole = {
            index: buffer_geometry(*shapes.get(index, (1, 1, each.kernel.channels)))
            for index, each in enumerate(self._plan.passes[:-1])
            if index not in hosts
        }
        # Largest first, so that no room moves once it is placed. Passes that are not needed share one.
        for index, geometry in sorted(whole.items(), key=lambda item: -item[1][-1]):
            address = arena.room(buffers.get(index), geometry[-1])
            self._place(self._plan.inputs + index, (address + 4 * APRON, *geometry))
        self._has_rings = bool(hosts)
        if hosts:
            self._place_rings(shapes, every)

    def _place_rings(self, shapes: dict[int, Shape], every: list[Stream]) -> None:
        """One stream ends before the next starts, so they all use the same memory."""
        rings = [
            {index: buffer_geometry(*shapes[index], stream.spans[index].ring) for index in stream.streamed}
            for stream in every
        ]
        stride = max(sum(geometry[-1] for geometry in each.values()) for each in rings)
        starts = arena.room("rings", stride * thread_count()) + stride * np.arange(thread_count()) + 4 * APRON
        for each in rings:
            used = 0
            for index, geometry in each.items():
                word = self._place(self._plan.inputs + index, (0, *geometry))
                self._blocks[:, word] = starts + used
                used += geometry[-1]

    def _set_up_table(self) -> None:
        _, (given, *_), drawn = self._compiled.signatures[-1]
        spare = self._plan.inputs + len(self._plan.passes)
        self._texels = [
            np.arange(256, dtype=np.uint8).repeat(each.step or 1).reshape(1, 256, -1)
            for each in (given, drawn)
        ]
        ramp, table = (
            self._place(spare + i, arrays.view(each).geometry) for i, each in enumerate(self._texels)
        )
        result, source, *others = self._compiled.places[-1]
        self._table_places = (
            np.array([table, ramp, *others], np.int32),
            np.array([result, source, table], np.int32),
        )

    def _column_tables(self, shapes: dict[int, Shape]) -> list[Task]:
        """Gives each pass that has one its memory, and returns the tasks that fill them."""
        compiled = self._compiled
        sizes = {
            i: -(-shape.width // 64) * 64 * compiled.kernels[i].table_bytes for i, shape in shapes.items()
        }
        address = arena.room("columns", sum(sizes.values()))
        for index, size in sizes.items():
            self._blocks[:, compiled.first_table + index] = address
            address += size
        return [Task(*compiled.calls[index], 0, 0, 0) for index, size in sizes.items() if size]

    def _share_out(self, shapes: dict[int, Shape], every: list[Stream]) -> None:
        compiled, tasks, total = self._compiled, self._column_tables(shapes), 0
        self._step_tables = []
        for stream in every:
            width, height, _ = shapes[stream.last]
            call = compiled.calls[stream.last]
            work = sum(shapes[i].width * shapes[i].height * compiled.costs[i] for i in stream.spans)
            if compiled.look_up and stream is every[-1] and width * height >= byte_tables.FEWEST_PIXELS:
                ramp, look_up = (places.ctypes.data for places in self._table_places)
                tasks.append(Task(call[0], ramp, 0, 1, len(tasks)))
                call, work = (compiled.look_up.address, look_up), width * height * _LOOK_UP_COST
            before, total = len(tasks), total + work
            fewest = -(-_WORK_FOR_A_TASK * height // work)
            if not stream.streamed:
                tasks += [Task(*call, *band, before) for band in _bands(height, fewest)]
                continue
            shared = max(stream.spans[i].most * height // shapes[i].height for i in stream.streamed)
            for band in _bands(height, max(fewest, 4 * shared)):
                self._step_tables.append(steps := stream.steps(*band, compiled.calls))
                tasks.append(Task(streams.stepper().address, steps.ctypes.data, 0, len(steps), before))
        threads = max(1, min(thread_count(), total // (3 * _WORK_FOR_A_TASK)))
        self._job = Job(tasks, self._blocks.ctypes.data, threads, self._blocks.strides[0] * self._has_rings)


def _bands(height: int, fewest_rows: int) -> Iterator[tuple[int, int]]:
    """Tall ones first, whose neighbouring rows stay in one core's cache, then short ones to even out."""
    top, fewest_rows = 0, min(fewest_rows, -(-height // thread_count()))
    while top < height:
        rows = max((height - top) // (2 * thread_count()), fewest_rows)
        end = min(top + -(-rows // STEP) * STEP, height)
        yield top, end
        top = end
