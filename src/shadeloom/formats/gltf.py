"""Reading the default scene of a glTF 2.0 or GLB file, with each node's transform applied."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shadeloom.errors import BadFileError, Error
from shadeloom.formats import srgb
from shadeloom.formats.files import quoted
from shadeloom.formats.gltf_data import Document
from shadeloom.formats.gltf_materials import Materials
from shadeloom.formats.models import Piece, check_triangles

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_NAMES = {
    "NORMAL": "normals",
    "TANGENT": "tangents",
    "TEXCOORD_0": "uvs",
    "TEXCOORD_1": "uvs2",
    "COLOR_0": "colors",
}
_WIDTHS = {"normals": (3,), "tangents": (4,), "uvs": (2,), "uvs2": (2,), "colors": (3, 4)}


def read_gltf(path: Path) -> list[Piece]:
    """Points, lines, skins and animations are left out."""
    try:
        with np.errstate(all="ignore"):
            return _pieces(Document(path))
    except Error:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise BadFileError(f"{quoted(path)} is not valid glTF ({cause}); export it again") from error


def _pieces(document: Document) -> list[Piece]:
    placed = [
        (primitive, matrix, node.get("weights", mesh.get("weights", ())))
        for node, matrix in _nodes(document)
        for mesh in [document.item("meshes", node["mesh"])]
        for primitive in mesh["primitives"]
        if primitive.get("mode", _TRIANGLES) >= _TRIANGLES and "POSITION" in primitive["attributes"]
    ]
    counts = (
        max(document.item("accessors", index)["count"] for index in (first, primitive.get("indices", first)))
        for primitive, _, _ in placed
        for first in [primitive["attributes"]["POSITION"]]
    )
    check_triangles(document.path, sum(counts) // 3)
    materials = Materials(document)
    return [_moved(_piece(document, materials, each, weights), matrix) for each, matrix, weights in placed]


def _nodes(document: Document) -> Iterator[tuple[dict[str, Any], NDArray[Any]]]:
    """Those that have a mesh, each with its matrix."""
    nodes = document.json.get("nodes", [])
    if not nodes:
        yield from (({"mesh": index}, np.eye(4)) for index in range(len(document.json.get("meshes", ()))))
        return
    if document.json.get("scenes"):
        roots = document.item("scenes", document.json.get("scene", 0)).get("nodes", ())
    else:
        roots = sorted(
            set(range(len(nodes))) - {child for node in nodes for child in node.get("children", ())}
        )
    pending, seen = [(index, np.eye(4)) for index in reversed(roots)], set()
    while pending:
        index, parent = pending.pop()
        if index in seen:
            raise ValueError(f"node {index} has two parents, or is its own ancestor")
        seen.add(index)
        node = document.item("nodes", index)
        matrix = parent @ _matrix(node)
        pending += [(child, matrix) for child in reversed(node.get("children", ()))]
        if "mesh" in node:
            yield node, matrix


def _matrix(node: dict[str, Any]) -> NDArray[Any]:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    crossing = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)], float)
    turn = np.eye(3) + (w * crossing + crossing @ crossing) * (2 / (x * x + y * y + z * z + w * w or 1))
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = turn * node.get("scale", (1, 1, 1)), node.get("translation", (0, 0, 0))
    return matrix


def _piece(document: Document, materials: Materials, primitive: dict[str, Any], weights: Any) -> Piece:
    def read(name: str) -> NDArray[Any]:
        values = document.accessor(primitive["attributes"][name]).astype(float)
        for weight, target in zip(weights, primitive.get("targets", ()), strict=False):
            if weight and name in target:
                values[:, :3] += weight * document.accessor(target[name])
        return values

    vertices = read("POSITION")
    attributes = {ours: read(name) for name, ours in _NAMES.items() if name in primitive["attributes"]}
    for name, values in attributes.items():
        if len(values) != len(vertices) or values.shape[1] not in _WIDTHS[name]:
            raise ValueError(f"it has {name} of shape {values.shape} for {len(vertices)} vertices")
    if (colors := attributes.get("colors")) is not None:
        alpha = colors[:, 3] if colors.shape[1] == 4 else np.ones(len(colors))
        attributes["colors"] = np.column_stack([srgb.encode(colors[:, :3]), alpha])
    indices = (
        document.accessor(primitive["indices"]).ravel()
        if "indices" in primitive
        else np.arange(len(vertices))
    )
    if len(indices) and not 0 <= indices.min() <= indices.max() < len(vertices):
        raise ValueError(f"a face has index {indices.max()}, but there are {len(vertices)} vertices")
    faces = _triangles(indices.astype(np.int64), primitive.get("mode", _TRIANGLES))
    if "normals" not in attributes:  # the format asks for flat faces then
        corners, faces = faces.ravel(), np.arange(faces.size).reshape(-1, 3)
        vertices = vertices[corners]
        attributes = {name: values[corners] for name, values in attributes.items() if name != "tangents"}
        attributes["normals"] = np.zeros_like(vertices)
    material = materials.spec(primitive["material"]) if "material" in primitive else None
    return Piece(vertices, faces, attributes, material)


def _triangles(indices: NDArray[Any], mode: int) -> NDArray[Any]:
    if mode == _TRIANGLES:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    each = np.arange(len(indices) - 2)
    corners = {_STRIP: (each, each + 1 + each % 2, each + 2 - each % 2), _FAN: (each + 1, each + 2, each * 0)}
    return indices[np.column_stack(corners[mode])]


def _moved(piece: Piece, matrix: NDArray[Any]) -> Piece:
    linear, attributes = matrix[:3, :3].T, dict(piece.attributes)
    cofactors = np.cross(np.roll(linear, -1, 0), np.roll(linear, -2, 0))
    side = -1 if linear[0] @ cofactors[0] < 0 else 1
    attributes["normals"] = attributes["normals"] @ (cofactors * (side / (abs(cofactors).max() or 1)))
    if (tangents := attributes.get("tangents")) is not None:
        attributes["tangents"] = np.column_stack([tangents[:, :3] @ linear, tangents[:, 3] * side])
    return Piece(piece.vertices @ linear + matrix[:3, 3], piece.faces[:, ::side], attributes, piece.material)
