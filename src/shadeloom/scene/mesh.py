"""Triangles, and what is known at their corners."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.formats.files import StrPath
from shadeloom.scene import geometry, shapes
from shadeloom.scene.geometry import Array

if TYPE_CHECKING:
    from shadeloom.scene.material import Material


class Part(NamedTuple):
    """A run of a mesh's faces, and the material that they have unless the object is given one."""

    faces: range
    material: Material | None


class Mesh:
    """Triangles whose front is where their corners run anticlockwise. A mesh never changes.

    `uvs` start at the top left of a texture. Missing normals, tangents and uvs are computed. `colors` are
    RGB or RGBA: integers up to 255, or floats where 1.0 is white.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        *,
        tangents: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        uvs2: ArrayLike | None = None,
        parts: Sequence[Part] = (),
    ) -> None:
        self._vertices = _table("vertices", vertices, (3,))
        count = len(self._vertices)
        self._faces = _checked_faces(faces, count)
        self.parts = tuple(parts) or (Part(range(len(self._faces)), None),)
        if not all(isinstance(part, Part) for part in self.parts):
            raise BadTypeError("Mesh: parts takes the parts of another mesh; give a material to add()")
        if any(not 0 <= part.faces.start < part.faces.stop <= len(self._faces) for part in self.parts):
            raise BadValueError(f"Mesh: each part must lie within the {len(self._faces)} faces")
        given = {
            "normal": ("normals", normals, (3,)),
            "uv": ("uvs", uvs, (2,)),
            "uv2": ("uvs2", uvs2, (2,)),
            "tangent": ("tangents", tangents, (3, 4)),
            "color": ("colors", colors, (3, 4)),
        }
        self._given = {
            key: _table(name, values, widths, count)
            for key, (name, values, widths) in given.items()
            if values is not None
        }
        self._attributes = {"position": self._vertices}
        self._middles: dict[range, Array] = {}

    @property
    def vertices(self) -> Array:
        return self._vertices

    @property
    def faces(self) -> Array:
        return self._faces

    @property
    def normals(self) -> Array:
        return self.attribute("normal")

    @property
    def tangents(self) -> Array:
        return self.attribute("tangent")

    @property
    def uvs(self) -> Array | None:
        return self._given.get("uv")

    @property
    def uvs2(self) -> Array | None:
        return self._given.get("uv2")

    @property
    def colors(self) -> Array | None:
        return self._given.get("color")

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """The centre and radius of a sphere round it."""
        center = (self.vertices.min(0).astype(np.float64) + self.vertices.max(0)) / 2
        x, y, z = center.tolist()
        return x, y, z, float(np.linalg.norm(self.vertices - center, axis=1).max()) or 1e-9

    def middle_of(self, faces: range) -> Array:
        """The centre of the box round some faces."""
        if faces not in self._middles:
            corners = self.vertices[self.faces[faces.start : faces.stop]].reshape(-1, 3)
            self._middles[faces] = (corners.min(0) + corners.max(0)) / 2
        return self._middles[faces]

    def attribute(self, name: str) -> Array:
        """What the vertex stage gets under a name, whether it was given or not."""
        if name not in self._attributes:
            self._attributes[name] = _frozen(self._computed(name), np.float32)
        return self._attributes[name]

    def _computed(self, name: str) -> Array:
        given, vertices, faces = self._given.get(name), self.vertices, self.faces
        if name == "welded_normal":
            return geometry.vertex_normals(vertices, faces, geometry.welded(vertices))
        if given is not None and (name not in ("normal", "tangent") or given[:, :3].any(1).all()):
            return geometry.unit(given.astype(np.float64)) if name == "normal" else given
        if name == "normal":
            computed = geometry.vertex_normals(vertices, faces)
        elif name == "tangent":
            computed = geometry.tangents(vertices, faces, self.normals, self.attribute("uv"))
        elif name == "uv2":
            return self.attribute("uv")
        else:
            return np.ones((len(vertices), 4)) if name == "color" else geometry.projected_uvs(vertices)
        return computed if given is None else np.where(given[:, :3].any(1, keepdims=True), given, computed)

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.vertices):,} vertices and {len(self.faces):,} triangles>"

    @staticmethod
    def load(path: StrPath) -> Mesh:
        """Read a glTF, GLB, OBJ, STL or PLY file as one mesh, with its materials and textures."""
        from shadeloom.scene.loading import load_mesh

        return load_mesh(path)

    @staticmethod
    def sphere(radius: float = 1.0, segments: int = 64) -> Mesh:
        return Mesh(*shapes.sphere(radius, segments))

    @staticmethod
    def cube(size: float = 1.0) -> Mesh:
        return Mesh(*shapes.cube(size))

    @staticmethod
    def plane(size: float = 1.0, segments: int = 1) -> Mesh:
        """A level square that faces up."""
        return Mesh(*shapes.plane(size, segments))

    @staticmethod
    def torus(radius: float = 1.0, tube: float = 0.35, segments: int = 64) -> Mesh:
        """A ring round the y axis. `tube` is the radius of its section."""
        return Mesh(*shapes.torus(radius, tube, segments))


def _frozen(values: ArrayLike, dtype: type[np.generic]) -> Array:
    with np.errstate(over="ignore"):
        array = np.array(values, dtype, order="C")
    array.flags.writeable = False
    return array


def _numbers(name: str, values: ArrayLike, widths: tuple[int, ...]) -> Array:
    shape = " or ".join(f"(n, {width})" for width in widths)
    try:
        array = np.asarray(values)
    except ValueError:
        raise BadValueError(f"Mesh: the rows of {name} differ in length; give an array of {shape}") from None
    if array.dtype.kind not in "iuf":
        raise BadTypeError(f"Mesh: {name} must be an array of numbers, of shape {shape}")
    if array.ndim != 2 or array.shape[1] not in widths or not len(array):
        raise BadValueError(f"Mesh: {name} has shape {array.shape}; it must be {shape}, and not empty")
    return array


def _table(name: str, values: ArrayLike, widths: tuple[int, ...], count: int | None = None) -> Array:
    array = _numbers(name, values, widths)
    if count is not None and len(array) != count:
        raise BadValueError(f"Mesh: there are {len(array)} {name} for {count} vertices; give one for each")
    if name == "colors" and array.dtype.kind != "f":
        array = array / (65535 if array.dtype == np.uint16 else 255)
    array = _frozen(np.pad(array, ((0, 0), (0, widths[-1] - array.shape[1])), constant_values=1), np.float32)
    if not (finite := np.isfinite(array).all(1)).all():
        raise BadValueError(f"Mesh: row {finite.argmin()} of {name} is NaN or infinite; mend or remove it")
    return array


def _checked_faces(faces: ArrayLike, count: int) -> Array:
    array = _numbers("faces", faces, (3,))
    if array.dtype.kind == "f":
        raise BadTypeError("Mesh: faces are indices of vertices; convert them with astype(int)")
    if (wrong := (array < 0) | (array >= count)).any():
        face, corner = np.argwhere(wrong)[0]
        raise BadValueError(
            f"Mesh: face {face} has index {array[face, corner]}, but there are {count} vertices; "
            f"count them from 0 to {count - 1}"
        )
    return _frozen(array, np.uint32)
