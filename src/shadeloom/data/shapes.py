"""The palette canvas's list of shapes, and what its pixels hold, as the rasteriser reads them."""

from array import array
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint16]
"""For a palette of N colours: 0 is bare, 1 + i is index i, and 1 + N + i is index i, locked."""


class Form(IntEnum):
    NONZERO = 0  # a polygon, filled wherever it winds round
    EVENODD = 1
    LINE = 2  # a polygon that gets no outline
    ELLIPSE = 3  # three points: the centre; half the middle row and half the height; (the bottom's lean, 0)


class Mode(IntEnum):
    ADD = 0
    SET = 1
    LOCK = 2


class Record(NamedTuple):
    """One shape, or a column of many."""

    form: Any
    mode: Any
    code: Any  # what is stored or, from 1 to N, what is added: never 0, so a sum also tells what is covered
    first: Any  # its first point
    corners: Any
    hole_corners: Any  # after those: one path round all the holes, which all wind the same way


FIELDS = len(Record._fields)


class Shapes:
    """Records and points in growing arrays, to which one shape is added far quicker than with NumPy."""

    def __init__(self) -> None:
        self.records, self.points = array("i"), array("d")
        self.holes: list[tuple[int, int]] = []  # each one's first point and corners, for outlines

    def __len__(self) -> int:
        return len(self.records) // FIELDS

    def add(
        self, form: int, mode: int, code: int, numbers: list[float], holes: Sequence[list[float]]
    ) -> None:
        """Points are x, y, x, y... The holes must all wind the same way."""
        points = self.points
        first, corners = len(points) // 2, len(numbers) // 2
        points.fromlist(numbers)
        for hole in holes:
            # The path goes to each hole and comes back the same way, and those two edges cancel.
            self.holes.append((len(points) // 2, len(hole) // 2))
            points.fromlist(hole + hole[:2] + numbers[:2])
        self.records.fromlist([form, mode, code, first, corners, len(points) // 2 - first - corners])

    def add_many(self, form: int, mode: int, codes: Any, points: NDArray[np.float64], corners: Any) -> None:
        """`corners` says how many of the points each shape has."""
        firsts = len(self.points) // 2 + np.cumsum(corners) - corners
        records = np.stack(np.broadcast_arrays(form, mode, codes, firsts, corners, 0), -1, dtype=np.intc)
        self.points.frombytes(points.tobytes())
        self.records.frombytes(records.tobytes())

    def as_arrays(self) -> tuple[Record, NDArray[np.float64]]:
        return Record(*np.array(self.records).reshape(-1, FIELDS).T), np.array(self.points).reshape(-1, 2)
