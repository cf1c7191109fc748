"""Where a parameter's pixels come from on each frame."""

from abc import ABC, abstractmethod
from typing import Any, Protocol

import numpy as np

from shadeloom.frames import arrays
from shadeloom.frames.view import View, pixel_format
from shadeloom.params.frames import view_of

_TABLE = pixel_format("float32", 4, (0, 1, 2, 3), 4, padded=True)


class Source(Protocol):
    def view(self, time: float) -> View: ...


class Live:
    """An array, Surface or texture that its owner may draw on between frames."""

    def __init__(self, frame: Any, role: str) -> None:
        self.frame, self.role = frame, role

    def view(self, time: float) -> View:
        return view_of(self.frame, self.role)

    def opacity(self, time: float) -> tuple[float]:
        """What `set_alpha` gave a Surface."""
        alpha = self.frame.get_alpha()
        return (1.0 if alpha is None else alpha / 255,)


class Converted:
    """A live array of booleans or wide integers, as the floats that both back ends read."""

    def __init__(self, array: arrays.Array, role: str) -> None:
        self.array, self.role, self._floats = array, role, np.empty(array.shape, np.float32)
        view_of(self._floats, "the image")

    def view(self, time: float) -> View:
        self._floats[...] = self.array
        return view_of(self._floats, self.role)


class Named(ABC):
    """An image parameter whose frame is only known when the look is applied, such as a scene's depth."""

    @abstractmethod
    def frame(self, time: float) -> object: ...

    def view(self, time: float) -> View:
        return view_of(self.frame(time), repr(self))


class Fixed:
    """Pixels that were read once, and are ours alone."""

    def __init__(self, pixels: arrays.Array) -> None:
        self.pixels = pixels
        self._view = self._look_at(pixels)
        self._view.fixed = True

    def _look_at(self, pixels: arrays.Array) -> View:
        return arrays.view(pixels)

    def view(self, time: float) -> View:
        return self._view

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.pixels,)  # a copy lies at another address


class FixedTable(Fixed):
    """Entries of up to four numbers, along the last axis."""

    def _look_at(self, pixels: arrays.Array) -> View:
        return table_view(pixels)


def table_view(entries: arrays.Array) -> View:
    entries = entries.reshape(-1, entries.shape[-1])
    table = np.zeros((max(len(entries), 1), 4), np.float32)
    table[: len(entries), : entries.shape[1]] = entries
    return View(_TABLE, (table.ctypes.data, len(table), 1, 0, 16, 4, 0, table.nbytes), table)


def records_view(records: arrays.Array) -> View:
    """Rows of a box (left, top, right, bottom) and then fields. Boxes grow to whole pixels."""
    count, numbers = records.shape
    table = np.zeros((max(count, 1), max(-(-numbers // 4), 2) * 4), np.float32)
    with np.errstate(over="ignore"):
        table[:count, :numbers] = records
    np.floor(table[:, :2], out=table[:, :2])
    np.ceil(table[:, 2:4], out=table[:, 2:4])
    length = table.size // 4 if count else 1
    return View(_TABLE, (table.ctypes.data, length, 1, 0, 16, 4, 0, 16 * length), table)
