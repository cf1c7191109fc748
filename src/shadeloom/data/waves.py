"""The list behind `Shockwaves`."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shadeloom.data.points import rows_of
from shadeloom.errors import BadValueError

# Spent waves are kept up to this count, so that a short clip can be drawn in any order.
_KEPT = 512

_SMALLEST_HOLE = 64  # in pixels; a smaller one is not worth leaving out
_CUTS = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 13))  # closer together where a ring runs flat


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


def ring_boxes(x: Any, y: Any, inner: Any, outer: Any) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Boxes that cover each ring and do not overlap, and whose each is. A large ring gets many small ones."""
    whole, cut = np.flatnonzero(inner < _SMALLEST_HOLE), np.flatnonzero(inner >= _SMALLEST_HOLE)
    plain = np.array([x - outer, y - outer, x + outer, y + outer]).T[whole]
    if not len(cut):  # cutting nothing would still cost a small frame half its time
        return whole, plain
    x, y, inner, outer = (each[cut, None] for each in (x, y, inner, outer + 1))
    edges = np.round(y + outer * _CUTS)
    top, bottom = edges[:, :-1], edges[:, 1:]
    nearest, furthest = np.clip(y, top, bottom) - y, np.maximum(y - top, bottom - y)
    with np.errstate(all="ignore"):  # a wave that has left every screen behind
        reach = np.sqrt(np.maximum(outer**2 - nearest**2, 0))
        hole = np.sqrt(np.maximum(inner**2 - furthest**2, 0))
        left = x - reach, top, np.minimum(np.ceil(x - hole), np.round(x)), bottom
        right = np.maximum(np.floor(x + hole), np.round(x)), top, x + reach, bottom
    pieces = np.array([left, right]).transpose(2, 0, 3, 1).reshape(-1, 4)
    return np.concatenate([whole, cut.repeat(2 * len(_CUTS) - 2)]), np.concatenate([plain, pieces])
