"""Normals and tangents from triangles. Degenerate ones have no say, and nothing comes out as NaN."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def unit(vectors: Array, otherwise: Array | tuple[float, float, float] = (0.0, 0.0, 0.0)) -> Array:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    usable = lengths > 1e-20
    return np.where(usable, vectors / np.where(usable, lengths, 1), otherwise)


def face_normals(vertices: Array, faces: Array) -> Array:
    corners = vertices[faces].astype(np.float64)
    return unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))


def _angle_weighted(vertices: Array, faces: Array, for_faces: Array, groups: Array) -> Array:
    """For each vertex, the sum over its group's corners of the face's vector times the corner's angle."""
    corners = vertices[faces].astype(np.float64)
    edges = unit(np.roll(corners, -1, axis=1) - corners)
    angles = np.arccos(np.clip(-(edges * np.roll(edges, 1, axis=1)).sum(-1), -1, 1))
    sums = [
        np.bincount(groups[faces].ravel(), (angles * column[:, None]).ravel(), len(vertices))
        for column in for_faces.T
    ]
    return np.stack(sums, -1)[groups]


def vertex_normals(vertices: Array, faces: Array, groups: Array | None = None) -> Array:
    """Smooth over the faces that share a vertex, or that share one of a group of vertices."""
    groups = np.arange(len(vertices)) if groups is None else groups
    return unit(_angle_weighted(vertices, faces, face_normals(vertices, faces), groups), (0.0, 1.0, 0.0))


def same_rows(rows: Array) -> Array:
    """For each row, a number that it shares with just the rows that are equal to it."""
    order = np.lexsort(rows.T)
    labels = np.empty(len(rows), np.int64)
    labels[order] = np.concatenate([[0], np.cumsum((np.diff(rows[order], axis=0) != 0).any(1))])
    return labels


def welded(vertices: Array) -> Array:
    """`same_rows` for positions, forgiving the rounding along a seam."""
    extent = float(np.ptp(vertices, axis=0).max()) or 1.0
    return same_rows(np.rint((vertices.astype(np.float64) - vertices.min(0)) / extent * 2**18 + 0.237))


def projected_uvs(vertices: Array) -> Array:
    """One copy of a texture, cast on the mesh from the front, or from the side on which it is flat."""
    extent = np.ptp(vertices, axis=0)
    right, down = {0: ((0, 0, -1), (0, -1, 0)), 1: ((1, 0, 0), (0, 0, 1)), 2: ((1, 0, 0), (0, -1, 0))}[
        int(np.argmin(extent * (2, 2, 1)))
    ]
    flat = (vertices - vertices.min(0) - extent / 2) @ np.array([right, down]).T
    return np.asarray(flat / (float(np.ptp(flat, axis=0).max()) or 1) + 0.5)


def tangents(vertices: Array, faces: Array, normals: Array, uvs: Array) -> Array:
    """As in glTF: xyz is towards larger u, and w turns `cross(normal, xyz)` towards the image's top."""
    edges = vertices[faces[:, 1:]].astype(np.float64) - vertices[faces[:, :1]]
    (u1, v1), (u2, v2) = (uvs[faces[:, 1:]].astype(np.float64) - uvs[faces[:, :1]]).transpose(1, 2, 0)[
        ..., None
    ]
    sign, each = np.sign(u1 * v2 - u2 * v1), np.arange(len(vertices))
    right = _angle_weighted(vertices, faces, unit((edges[:, 0] * v2 - edges[:, 1] * v1) * sign), each)
    up = _angle_weighted(vertices, faces, unit((edges[:, 0] * u2 - edges[:, 1] * u1) * sign), each)
    any_across = unit(np.cross(np.where(abs(normals[:, 1:2]) < 0.9, (0, 1, 0), (0, 0, -1)), normals))
    right = right - normals * (right * normals).sum(-1, keepdims=True)
    right = unit(np.where(np.linalg.norm(right, axis=-1, keepdims=True) > 1e-6, right, 0), any_across)
    return np.column_stack([right, np.where((np.cross(normals, right) * up).sum(-1) < 0, -1, 1)])


def creased(vertices: Array, faces: Array, degrees: float = 40) -> tuple[Array, Array, Array]:
    """Normals that are smooth except across sharper edges, for a file that has none.

    Gives the old vertex that each new one copies, the new faces, and the normals.
    """
    places, flat = welded(vertices)[faces].ravel(), face_normals(vertices, faces)
    following = np.roll(np.arange(faces.size).reshape(-1, 3), -1, axis=1).ravel()
    count = int(places.max()) + 1
    forward, backward = places * count + places[following], places[following] * count + places
    order = np.argsort(forward)
    twin = order[np.searchsorted(forward, backward, sorter=order) % len(order)]
    facing = np.repeat(flat, 3, axis=0)
    smooth = (forward[twin] == backward) & ((facing * facing[twin]).sum(-1) > np.cos(np.radians(degrees)))
    here, there = np.flatnonzero(smooth), following[twin[smooth]]
    fans = np.arange(faces.size)
    while (fans[here] != fans[there]).any():  # each corner takes the lowest number in its smooth fan
        lowest = np.minimum(fans[here], fans[there])
        np.minimum.at(fans, np.concatenate([fans[here], fans[there]]), np.tile(lowest, 2))
        fans = fans[fans]
    _, first, renumbered = np.unique(
        fans * len(vertices) + faces.ravel(), return_index=True, return_inverse=True
    )
    copied, new_faces = faces.ravel()[first], renumbered.reshape(-1, 3)
    return (
        copied,
        new_faces,
        vertex_normals(vertices[copied], new_faces, np.unique(fans[first], return_inverse=True)[1]),
    )
