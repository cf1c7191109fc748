"""Scratch memory. Each thread has one lot, which all its looks share."""

import ctypes
import threading

import numpy as np

from shadeloom.frames.view import Geometry, View

_FRAMES_BETWEEN_TRIMS = 1000


class Arena(threading.local):
    def __init__(self) -> None:
        self._rooms: dict[object, tuple[np.ndarray[tuple[int], np.dtype[np.uint8]], int]] = {}
        self._asked: dict[object, int] = {}
        self._frames = 0
        self.lease = object()  # addresses from `room` are good for as long as this stays the same

    def room(self, key: object, size: int) -> int:
        """The address of this many bytes, aligned to a cache line."""
        self._asked[key] = max(size, self._asked.get(key, 0))
        if key not in self._rooms or len(self._rooms[key][0]) < size + 64:
            self.lease = object()
            memory = np.zeros(size + 64, np.uint8)
            self._rooms[key] = memory, -(-memory.ctypes.data // 64) * 64
        return self._rooms[key][1]

    def count_frame(self) -> None:
        """Now and then, give back what has lately been far too large."""
        self._frames += 1
        if self._frames % _FRAMES_BETWEEN_TRIMS == 0:
            rooms = self._rooms.items()
            self._rooms = {
                key: room for key, room in rooms if len(room[0]) <= 4 * self._asked.get(key, 0) + 64
            }
            self._asked, self.lease = {}, object()

    def snapshot(self, slot: int, view: View) -> Geometry:
        """A copy of an input that the last pass would draw over while it reads it."""
        address, width, height, pitch, step, plane, low, high = view.geometry
        if high - low <= 64 * width * height and abs(pitch) * (height - 1) <= 2 * abs(step) * width * height:
            copy = self.room(("input", slot), high - low)
            ctypes.memmove(copy, address + low, high - low)
            return copy - low, width, height, pitch, step, plane, low, high
        # A small part of a large image: leave out what lies between its rows.
        format = view.format
        step = (format.step or 1) * format.itemsize
        plane = width * height * step
        size = plane * (1 if format.offsets else format.channels)
        geometry = self.room(("input", slot), size), width, height, width * step, step, plane, 0, size
        np.copyto(View(format, geometry, None).as_array(), view.as_array())
        return geometry


arena = Arena()
