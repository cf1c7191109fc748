"""Running several passes together, a few rows at a time, so that what lies between them stays in cache.

A pass whose readers stay near their own row is *streamed*: it is drawn just ahead of them, into a
ring of a few rows. Each thread has its own rings, and draws again the rows that its band shares.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shadeloom.backends.cpu.builder import Builder, Value
from shadeloom.backends.cpu.memory import buffer_pitch
from shadeloom.backends.cpu.target import Compiled
from shadeloom.backends.cpu.threads import thread_count
from shadeloom.compiler.bounds import Bounds

SMALLEST_STREAMED = 2**20  # bytes; a smaller buffer stays in cache as it is
STEP = 2  # rows of a stream's last pass that are drawn at a time

Rows = NDArray[np.int64]


class Shape(NamedTuple):
    width: int
    height: int
    channels: int

    @property
    def size(self) -> int:
        return buffer_pitch(self.width, self.channels) * self.height


class RowRange(NamedTuple):
    """The rows that a pass reads: the least and the most for its first row, and for its last."""

    lows: tuple[int, int]
    highs: tuple[int, int]

    @staticmethod
    def of(rows: Bounds) -> RowRange | None:
        """None unless they move steadily down."""
        lows = math.floor(rows.low[0]), math.floor(rows.low[1])
        highs = math.ceil(rows.high[0]), math.ceil(rows.high[1])
        return RowRange(lows, highs) if lows[0] <= lows[1] and highs[0] <= highs[1] else None

    def widened(self, rows: int) -> RowRange:
        (low, last_low), (high, last_high) = self
        return RowRange((low - rows, last_low - rows), (high + rows, last_high + rows))

    def holds(self, other: RowRange) -> bool:
        return all(map(operator.le, (*self.lows, *other.highs), (*other.lows, *self.highs)))


class Span(NamedTuple):
    """For each step, the rows of a pass that it depends on."""

    first: Rows
    end: Rows

    @property
    def most(self) -> int:
        return int((self.end - self.first).max())

    @property
    def ring(self) -> int:
        return 1 << (self.most - 1).bit_length()

    def through(self, read: RowRange, height: int, source_height: int) -> Span:
        """The rows that these read. Being whole, they lie between the lines rounded inwards."""
        (low, last_low), (high, last_high), last = *read, max(height - 1, 1)
        first = low - (low - last_low) * self.first // last
        final = high + (last_high - high) * (self.end - 1) // last
        return Span(np.clip(first, 0, source_height - 1), np.clip(final, 0, source_height - 1) + 1)


@dataclass
class Stream:
    """A pass that is stored whole, and those that are streamed into it."""

    last: int
    height: int
    spans: dict[int, Span] = field(default_factory=dict)  # by pass, last first

    def __post_init__(self) -> None:
        tops = np.arange(0, self.height, STEP)
        self.spans[self.last] = Span(tops, np.minimum(tops + STEP, self.height))

    @property
    def streamed(self) -> list[int]:
        return list(self.spans)[1:]

    def steps(self, top: int, end: int, calls: Sequence[tuple[int, int]]) -> Rows:
        """For a band: a row of kernel, places, first row and end row for each call, in order."""
        band = slice(top // STEP, -(-end // STEP))
        table = np.empty((band.stop - band.start, len(self.spans), 4), np.int64)
        for column, (index, span) in enumerate(reversed(self.spans.items())):
            first, ends = span.first[band].copy(), span.end[band]
            np.maximum(first[1:], ends[:-1], out=first[1:])  # the ring has the rest
            table[:, column, :2], table[:, column, 2], table[:, column, 3] = calls[index], first, ends
        return table[table[..., 2] < table[..., 3]]


def streams(shapes: Mapping[int, Shape], ranges: Mapping[int, Mapping[int, RowRange | None]]) -> list[Stream]:
    """In the order in which they run. `ranges` gives, for each large pass, how each reader reads it."""
    found: list[Stream] = []
    for index in sorted(shapes, reverse=True):
        readers = ranges.get(index, {})
        host = next((each for each in found if readers and readers.keys() <= each.spans.keys()), None)
        if host and (span := _span_in(host, readers, shapes, index)):
            host.spans[index] = span
        else:
            found.append(Stream(index, shapes[index].height))
    return found[::-1]


def _span_in(
    host: Stream, readers: Mapping[int, RowRange | None], shapes: Mapping[int, Shape], index: int
) -> Span | None:
    """None if the rows are so many that the threads would draw too many of them twice."""
    shape, spans = shapes[index], []
    for reader, read in readers.items():
        if read is None:
            return None
        spans.append(host.spans[reader].through(read, shapes[reader].height, shape.height))
    span = Span(np.min([each.first for each in spans], 0), np.max([each.end for each in spans], 0))
    return span if 0 < span.most * thread_count() * 4 <= shape.height else None


@cache
def stepper() -> Compiled:
    """A kernel whose places are a table of steps, and whose rows are those of that table."""
    b = Builder("kernel", "ptr %block, ptr %steps, i32 %first, i32 %end")
    with b.counting(Value("i32", 1, "%first"), Value("i32", 1, "%end")) as (index, _):
        step = b.offset(Value("ptr", 1, "%steps"), b.mul(index, 32))
        kernel, *arguments = (
            b.load(element, 1, b.offset(step, 8 * word))
            for word, element in enumerate(("ptr", "ptr", "i32", "i32"))
        )
        b.do(f"call void {kernel.text}(ptr %block, {', '.join(map(str, arguments))})")
    return Compiled(b.text(), "kernel")
