"""A model file as one mesh."""

from typing import Any

import numpy as np

from shadeloom.errors import BadFileError, BadTypeError, BadValueError
from shadeloom.formats.files import StrPath, as_path, quoted
from shadeloom.formats.gltf import read_gltf
from shadeloom.formats.models import GLTF_EXTENSIONS, MODEL_EXTENSIONS, Map, MaterialSpec, Piece
from shadeloom.formats.other_models import read_with_trimesh
from shadeloom.params.sources import Fixed
from shadeloom.scene import geometry
from shadeloom.scene.mesh import Mesh, Part
from shadeloom.scene.surface import Surface
from shadeloom.scene.textures import Texture

# What stands in where a piece lacks an attribute that another has. A mesh computes those that are zero.
_FILLERS = {
    "normals": (0, 0, 0),
    "tangents": (0, 0, 0, 0),
    "uvs": (0, 0),
    "uvs2": (0, 0),
    "colors": (1, 1, 1, 1),
}


def load_mesh(path: StrPath) -> Mesh:
    file = as_path(path)
    if file.suffix.lower() not in MODEL_EXTENSIONS:
        raise BadValueError(
            f"cannot read {quoted(path)} as a model; convert it to one of {', '.join(MODEL_EXTENSIONS)}"
        )
    read = read_gltf if file.suffix.lower() in GLTF_EXTENSIONS else read_with_trimesh
    pieces = [piece for piece in read(file) if len(piece.faces)]
    if not pieces:
        raise BadFileError(f"{quoted(path)} has no triangles; export it with faces, not only points or lines")
    try:
        if not all(np.isfinite(piece.vertices).all() for piece in pieces):
            raise BadValueError("a vertex is NaN or infinite")
        return _joined([_with_normals(piece) for piece in pieces])
    except (BadValueError, BadTypeError) as error:
        raise BadFileError(f"{quoted(path)} is damaged ({error}); export it again") from error


def _with_normals(piece: Piece) -> Piece:
    if "normals" in piece.attributes:
        return piece
    copied, faces, normals = geometry.creased(piece.vertices, piece.faces)
    attributes = {name: values[copied] for name, values in piece.attributes.items()}
    return Piece(piece.vertices[copied], faces, attributes | {"normals": normals}, piece.material)


def _joined(pieces: list[Piece]) -> Mesh:
    images: dict[int, Fixed] = {}
    materials = {spec: _material(spec, images) for spec in dict.fromkeys(piece.material for piece in pieces)}
    ranks = {spec: rank for rank, spec in enumerate(materials)}
    pieces = sorted(pieces, key=lambda piece: ranks[piece.material])
    parts: list[Part] = []
    for piece in pieces:
        material, stop = materials[piece.material], parts[-1].faces.stop if parts else 0
        # See-through pieces stay apart, to be sorted by depth.
        joins = (
            parts and parts[-1].material is material and not (material and material._alpha_mode() == "blend")
        )
        parts.append(
            Part(range(parts.pop().faces.start if joins else stop, stop + len(piece.faces)), material)
        )

    attributes: dict[str, Any] = {
        name: np.concatenate(
            [
                piece.attributes.get(name, np.full((len(piece.vertices), len(filler)), filler, float))
                for piece in pieces
            ]
        )
        for name, filler in _FILLERS.items()
        if any(name in piece.attributes for piece in pieces)
    }
    firsts = np.cumsum([0, *(len(piece.vertices) for piece in pieces[:-1])])
    faces = np.concatenate([piece.faces + first for piece, first in zip(pieces, firsts, strict=True)])
    return Mesh(np.concatenate([piece.vertices for piece in pieces]), faces, parts=parts, **attributes)


def _material(spec: MaterialSpec | None, images: dict[int, Fixed]) -> Surface | None:
    def converted(value: Any) -> Any:
        if not isinstance(value, Map):
            return value
        return Texture(images.setdefault(id(value.pixels), Fixed(value.pixels)), **value.settings)

    return (
        None if spec is None else Surface(**{name: converted(value) for name, value in spec.settings.items()})
    )
