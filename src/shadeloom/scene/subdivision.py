"""Cutting some of a mesh's triangles smaller, without opening cracks."""

import numpy as np

from shadeloom.scene import geometry
from shadeloom.scene.geometry import Array
from shadeloom.scene.mesh import Mesh, Part

_MOST_FACES = 600_000


def subdivided(mesh: Mesh, wanted: Array, longest: float) -> Mesh:
    """Halve edges until none of a `wanted` face is above `longest`. The shape stays as it is.

    An edge is known by the places of its ends, so every face along it is cut, even across a seam.
    """
    named = {
        "vertices": mesh.vertices,
        "normals": mesh.normals,
        "uvs": mesh.attribute("uv"),
        "uvs2": mesh.uvs2,
    }
    named |= {"colors": mesh.colors, "tangents": mesh.tangents}
    columns = {name: values for name, values in named.items() if values is not None}
    table, places = np.hstack(list(columns.values())), geometry.welded(mesh.vertices)
    faces, origins = mesh.faces.astype(np.int64), np.arange(len(mesh.faces))
    while len(faces) < _MOST_FACES:
        following = np.roll(faces, -1, axis=1)
        lengths = np.linalg.norm(table[faces, :3] - table[following, :3], axis=-1)
        # Cutting only a face's longer edges keeps thin triangles from multiplying.
        too_long = (
            (lengths > longest) & (lengths > 0.7 * lengths.max(1, keepdims=True)) & wanted[origins, None]
        )
        if not too_long.any():
            break
        welded_edges = _edge_keys(places[faces], places[following])
        cut = np.isin(welded_edges, welded_edges[too_long])
        _, first, which = np.unique(_edge_keys(faces, following)[cut], return_index=True, return_inverse=True)
        middles = np.full(faces.shape, -1)
        middles[cut] = len(table) + which
        table = np.vstack([table, (table[faces[cut][first]] + table[following[cut][first]]) / 2])
        new_places = np.unique(welded_edges[cut][first], return_inverse=True)[1]
        places = np.concatenate([places, places.max() + 1 + new_places])
        faces, parents = _cut(faces, middles)
        origins = origins[parents]
    if len(faces) == len(mesh.faces):
        return mesh

    order = np.argsort(origins, kind="stable")
    ends = np.searchsorted(origins[order], [(part.faces.start, part.faces.stop) for part in mesh.parts])
    parts = [Part(range(*each), part.material) for each, part in zip(ends.tolist(), mesh.parts, strict=True)]
    values = np.split(table, np.cumsum([each.shape[1] for each in columns.values()])[:-1], axis=1)
    return Mesh(faces=faces[order], parts=parts, **dict(zip(columns, values, strict=True)))


def _edge_keys(a: Array, b: Array) -> Array:
    return np.asarray(np.minimum(a, b) << 32 | np.maximum(a, b))


def _cut(faces: Array, middles: Array) -> tuple[Array, Array]:
    """The new faces, and the old one that each comes from. `middles[:, i]` halves the edge from corner i."""
    cut = middles >= 0
    counts = cut.sum(1)
    # Each face is turned so that its cut edges come first.
    turns = (np.argmax(cut & ~np.roll(cut, 1, axis=1), axis=1)[:, None] + np.arange(3)) % 3
    points = np.hstack([np.take_along_axis(each, turns, 1) for each in (faces, middles)])
    patterns = (
        [(0, 1, 2)],
        [(0, 3, 2), (3, 1, 2)],
        [(3, 1, 4), (0, 3, 4), (0, 4, 2)],
        [(0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5)],
    )
    rows = [np.flatnonzero(counts == count) for count in range(4)]
    made = [points[some][:, pattern].reshape(-1, 3) for some, pattern in zip(rows, patterns, strict=True)]
    return np.vstack(made), np.concatenate([np.repeat(some, count + 1) for count, some in enumerate(rows)])
