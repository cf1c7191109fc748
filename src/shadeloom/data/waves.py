"""The list behind `Shockwaves`."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from shadeloom.data.points import rows_of
from shadeloom.errors import BadValueError

# Spent waves are kept up to this count, so that a short clip can be drawn in any order.
_KEPT = 512


class Wave(NamedTuple):
    x: Any
    y: Any
    time: Any = 0.0
    speed: Any = 600.0
    width: Any = 90.0
    amplitude: Any = 16.0
    duration: Any = 0.8


class Waves:
    def __init__(self, waves: Iterable[Iterable[float]] = ()) -> None:
        self._rows = np.empty((0, len(Wave._fields)))
        self.drawn_at: float | None = None
        for wave in waves:
            self.add(Wave(*wave))

    def add(self, wave: Wave) -> None:
        new = np.array(rows_of(wave, "a wave"), np.float64).reshape(-1, len(wave))
        added, rows = Wave(*new.T), self._rows
        if (added.width <= 0).any() or (added.duration <= 0).any():
            raise BadValueError("a wave's width and duration must be above 0")
        if len(rows) > _KEPT and self.drawn_at is not None and len(new):
            old = Wave(*rows.T)
            rows = rows[old.time + old.duration > min(self.drawn_at, added.time.min())]
        self._rows = np.concatenate([rows, new])

    def clear(self) -> None:
        self._rows = self._rows[:0]

    def live(self, time: float) -> Wave:
        """Arrays of those that are under way, with their ages as `time`."""
        self.drawn_at = time
        rows = self._rows
        age = time - rows[:, 2]
        running = (age >= 0) & (age < rows[:, 6])
        return Wave(*rows[running].T)._replace(time=age[running])

    def as_list(self) -> list[tuple[float, ...]]:
        return list(map(tuple, self._rows.tolist()))

    def __len__(self) -> int:
        return len(self._rows)
