"""A grid of codes, and drawing shapes on it with every thread."""

from functools import cache

import numpy as np

from shadeloom.backends.cpu.raster.bands import BAND, COLUMNS, bands
from shadeloom.backends.cpu.raster.frame import BOX_WORDS, Arguments
from shadeloom.backends.cpu.raster.survey import survey
from shadeloom.backends.cpu.target import Compiled
from shadeloom.backends.cpu.threads import Job, Task, thread_count
from shadeloom.data.shapes import FIELDS, Codes, Shapes

_TASKS_A_THREAD = 3
_WORTH_SHARING = 2**18  # pixels, where a shape counts for a hundred
_MOST_AT_ONCE = 2**16  # shapes, whose codes cannot then sum to 2**31


@cache
def _kernels() -> tuple[Compiled, Compiled]:
    return Compiled(survey(), "survey"), Compiled(bands(), "bands")


class Raster:
    """Codes for a palette of `colors`, with `scale` pixels each way for one of the canvas's."""

    def __init__(self, size: tuple[int, int], colors: int, scale: int) -> None:
        self.scale, self._colors = scale, colors
        self._size = width, height = size[0] * scale, size[1] * scale
        stride = (width // COLUMNS + 1 | 1) * COLUMNS  # odd, so that a column spreads over the cache
        self._padded = np.zeros((height, stride), np.uint16)
        rows = -(-height // (BAND * _TASKS_A_THREAD * thread_count())) * BAND
        self._stripes = [(top, min(top + rows, height)) for top in range(0, height, rows)]
        self._differences = np.zeros((len(self._stripes), min(BAND, height), stride), np.int32)
        self._shapes: Shapes | None = None
        self._drawn = 0

    def codes(self, shapes: Shapes) -> Codes:
        """Draws only what was added to the list since the last call. The next call reuses the array."""
        if shapes is not self._shapes:
            self._padded.fill(0)
            self._shapes, self._drawn = shapes, 0
        while count := min(len(shapes) - self._drawn, _MOST_AT_ONCE):
            self._shapes = None  # after an interrupt, start again
            self._draw(shapes, count)
            self._drawn += count
            self._shapes = shapes
        return self._padded[:, : self._size[0]]

    def _draw(self, shapes: Shapes, count: int) -> None:
        boxes = np.empty((count, BOX_WORDS), np.int32)
        # While these views exist, another thread cannot move the arrays by adding to them.
        records, points = np.frombuffer(shapes.records, np.intc), np.frombuffer(shapes.points)
        try:
            given = Arguments(
                records[self._drawn * FIELDS :].ctypes.data,
                points.ctypes.data,
                boxes.ctypes.data,
                self._padded.ctypes.data,
                count,
                self._colors,
                (2**32 - 1) // self._colors,
                *self._size,
                self._padded.shape[1],
                self.scale,
            )
            arguments = np.array(given, np.int64)
            surveyor, painter = _kernels()
            tasks = [Task(surveyor.address, 0, 0, count, 0)]
            for scratch, stripe in zip(self._differences, self._stripes, strict=True):
                tasks.append(Task(painter.address, scratch.ctypes.data, *stripe, 1))
            shared = self._padded.size + 100 * count >= _WORTH_SHARING
            Job(tasks, arguments.ctypes.data, min(thread_count(), len(self._stripes)) if shared else 1).run()
        finally:
            del records, points  # a traceback would keep the list from growing
