"""Simple shapes, each as vertices, faces, normals and uvs."""

import numbers

import numpy as np

from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.scene.geometry import Array

Shape = tuple[Array, Array, Array, Array]

_MOST_SEGMENTS, _LONGEST = 2048, 1e30


def _check(segments: int = 1, fewest: int = 1, **lengths: object) -> None:
    if not isinstance(segments, int | np.integer) or not fewest <= segments <= _MOST_SEGMENTS:
        raise BadValueError(f"segments is a whole number from {fewest} to {_MOST_SEGMENTS}, not {segments!r}")
    for name, length in lengths.items():
        if not isinstance(length, numbers.Real):
            raise BadTypeError(f"{name} is one number, not {length!r}; stretch a shape with add(..., scale=)")
        if length < 0 or not length <= _LONGEST:
            raise BadValueError(f"{name} is a length from 0 to {_LONGEST:g}, not {length!r}")


def _grid(columns: int, rows: int) -> tuple[Array, Array]:
    """Uvs and faces. Seen from the front, u runs right and v runs down."""
    v, u = np.mgrid[: rows + 1, : columns + 1]
    first = (v * (columns + 1) + u)[:-1, :-1].reshape(-1, 1)
    faces = first + np.array([0, columns + 1, 1, 1, columns + 1, columns + 2])
    return np.column_stack([u.ravel() / columns, v.ravel() / rows]), faces.reshape(-1, 3)


def _circle(turns: Array) -> tuple[Array, Array]:
    """Cosine and sine, rounded so that the two sides of a seam meet exactly."""
    return np.cos(turns * 2 * np.pi).round(12), np.sin(turns * 2 * np.pi).round(12)


def sphere(radius: float, segments: int) -> Shape:
    _check(segments, 3, radius=radius)
    uvs, faces = _grid(segments, max(segments // 2, 2))
    (cos, sin), (height, girth) = _circle(uvs[:, 0]), _circle(uvs[:, 1] / 2)
    normals = np.column_stack([-sin * girth, height, -cos * girth])
    at_poles = (girth[faces] == 0).sum(1) == 2
    return normals * radius, faces[~at_poles], normals, uvs


def torus(radius: float, tube: float, segments: int) -> Shape:
    _check(segments, 3, radius=radius, tube=tube)
    uvs, faces = _grid(segments, max(segments // 2, 3))
    (cos, sin), (inward, up) = _circle(uvs[:, 0]), _circle(uvs[:, 1])
    spokes = np.column_stack([-sin, 0 * sin, -cos])
    normals = -spokes * inward[:, None] + np.outer(up, (0, 1, 0))
    return spokes * radius + normals * tube, faces, normals, uvs


def plane(size: float, segments: int) -> Shape:
    _check(segments, size=size)
    uvs, faces = _grid(segments, segments)
    return np.insert(uvs - 0.5, 1, 0, axis=1) * size, faces, np.tile((0.0, 1.0, 0.0), (len(uvs), 1)), uvs


def cube(size: float) -> Shape:
    _check(size=size)
    uvs, faces = _grid(1, 1)
    normals = np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)], float)[:, None]
    downs = np.array([(0, -1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1), (0, -1, 0), (0, -1, 0)], float)[:, None]
    corners = normals / 2 + np.cross(normals, downs) * (uvs[:, :1] - 0.5) + downs * (uvs[:, 1:] - 0.5)
    every_face = np.concatenate([faces + 4 * side for side in range(6)])
    return corners.reshape(-1, 3) * size, every_face, np.repeat(normals[:, 0], 4, 0), np.tile(uvs, (6, 1))
