"""What a model file holds, as plain arrays and numbers."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

from shadeloom.errors import BadFileError, MissingFileError
from shadeloom.formats.files import excerpt, quoted

GLTF_EXTENSIONS = (".gltf", ".glb")
MODEL_EXTENSIONS = (*GLTF_EXTENSIONS, ".obj", ".stl", ".ply")
MAX_BYTES, MAX_TRIANGLES = 2**31, 20_000_000


class Map(NamedTuple):
    pixels: NDArray[Any]
    settings: dict[str, Any]  # the parameters of a `Texture`


@dataclass(eq=False)
class MaterialSpec:
    """A material, as the parameters of a `Surface`."""

    settings: dict[str, Any] = field(default_factory=dict)


class Piece(NamedTuple):
    vertices: NDArray[Any]
    faces: NDArray[Any]
    attributes: dict[str, NDArray[Any]]  # by the names that a `Mesh` takes; colours are encoded RGBA floats
    material: MaterialSpec | None


def check_triangles(path: Path, count: int) -> None:
    if count > MAX_TRIANGLES:
        raise BadFileError(f"{quoted(path)} is past the limit of {MAX_TRIANGLES:,} triangles; simplify it")


def companion(model: Path, name: str) -> Path:
    """A file that a model names. An exporter's own absolute path is looked for beside the model."""
    written = name.replace("\\", "/")
    is_relative = not written.startswith("/") and ":" not in written
    for relative in (*[written] * is_relative, written.rpartition("/")[2]):
        if "\0" not in relative and len(relative) < 256 and (model.parent / relative).is_file():
            return model.parent / relative
    raise MissingFileError(
        f"{quoted(model)} needs {excerpt(name)}, which is missing; put it beside the model"
    )
