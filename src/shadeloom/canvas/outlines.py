"""The outlines of all of a frame's shapes, as more shapes: bars along the edges, discs at the corners."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shadeloom.canvas.geometry import Reals, circle_points, stroke
from shadeloom.data.shapes import Form, Mode, Record, Shapes

_FLATNESS = 0.01  # how far, in pixels, a chord may stray from its ellipse
_MOST_CHORDS = 4096


def outlines(shapes: Shapes, width: float, size: tuple[int, int]) -> Shapes:
    """Shapes for a palette of one colour."""
    records, points = shapes.as_arrays()
    ellipses = points[records.first[records.form == Form.ELLIPSE, None] + np.arange(3)]
    strokes = Shapes()
    with np.errstate(all="ignore"):  # what overflows is far away, and is clipped
        reach = np.abs(ellipses[:, 1:]).sum(axis=1) + width
        seen = ((ellipses[:, 0] + reach > 0) & (ellipses[:, 0] - reach < size)).all(axis=1)
        ellipses = ellipses[seen & (ellipses[:, 1] > 0).all(axis=1)]
        circular = (ellipses[:, 1, 0] == ellipses[:, 1, 1]) & (ellipses[:, 2, 0] == 0)
        _add_rings(strokes, ellipses[circular], width)
        for start, end in (_edges(records, points, shapes.holes), _chords(ellipses[~circular])):
            bars = np.stack(stroke(start[:, 0], start[:, 1], end[:, 0], end[:, 1], width), axis=-1)
            strokes.add_many(Form.LINE, Mode.ADD, 1, bars, np.full(len(bars), 4))
            strokes.add_many(
                Form.ELLIPSE, Mode.ADD, 1, circle_points(start, width / 2), np.full(len(start), 3)
            )
    return strokes


def _add_rings(strokes: Shapes, circles: Reals, width: float) -> None:
    """A disc, and straight after it a smaller one that takes its share away again."""
    radii = np.maximum(circles[:, 1, :1] + (width / 2, -width / 2), 0).ravel()
    discs = circle_points(circles[:, 0].repeat(2, axis=0), radii)
    strokes.add_many(Form.ELLIPSE, Mode.ADD, np.tile((1, -1), len(circles)), discs, np.full(len(discs), 3))


def _members(counts: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """For groups of these sizes, laid end to end: each member's group, and its place in it."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


def _edges(records: Record, points: Reals, holes: list[tuple[int, int]]) -> tuple[Reals, Reals]:
    outlined = np.isin(records.form, (Form.NONZERO, Form.EVENODD))
    outer = np.stack([records.first, records.corners], axis=-1)[outlined]
    first, corners = np.concatenate([outer, np.array(holes, int).reshape(-1, 2)]).T
    ring, place = _members(corners)
    return points[first[ring] + place], points[first[ring] + (place + 1) % corners[ring]]


def _chords(ellipses: Reals) -> tuple[Reals, Reals]:
    radius = np.abs(ellipses[:, 1:]).sum(axis=(1, 2))
    counts = np.clip(np.pi * np.sqrt(radius / (2 * _FLATNESS)), 8, _MOST_CHORDS).astype(int)
    ellipse, place = _members(counts)
    (x, y), (across, down), (lean, _) = ellipses[ellipse].transpose(1, 2, 0)

    def at(step: NDArray[Any]) -> Reals:
        angle = step * (2 * np.pi / counts[ellipse])
        return np.stack(
            [x + across * np.cos(angle) + lean * np.sin(angle), y + down * np.sin(angle)], axis=-1
        )

    return at(place), at(place + 1)
