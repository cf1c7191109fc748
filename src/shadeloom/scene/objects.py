"""A mesh at a place in a scene."""

from __future__ import annotations

import numbers
from collections.abc import Sequence
from itertools import chain

import numpy as np

from shadeloom.effect import Effect
from shadeloom.errors import BadTypeError, Error
from shadeloom.scene.camera import XYZ, Xyz
from shadeloom.scene.geometry import Array
from shadeloom.scene.material import Material
from shadeloom.scene.mesh import Mesh

_Triple = tuple[float, float, float]


def _triple(name: str, value: object) -> _Triple:
    try:
        triple: _Triple = XYZ.accept(value, name).value
    except Error as error:
        raise type(error)(f"an object's {name}: {error}") from None
    return triple


class Object:
    """What `Scene.add` returns. Assign to any attribute, and the next frame shows it.

    It is scaled, turned about x, y and z in that order, in degrees, and then moved to its position.
    """

    __slots__ = ("__weakref__", "_material", "_mesh", "_position", "_rotation", "_scale", "visible")

    def __init__(
        self, mesh: Mesh, material: Material | None, position: Xyz, rotation: Xyz, scale: Xyz | float
    ) -> None:
        self.mesh, self.material, self.visible = mesh, material, True
        self.position, self.rotation, self.scale = position, rotation, scale

    @property
    def mesh(self) -> Mesh:
        return self._mesh

    @mesh.setter
    def mesh(self, mesh: Mesh) -> None:
        if not isinstance(mesh, Mesh):
            raise BadTypeError(
                f"expected a Mesh, not {type(mesh).__name__}; read a file with Mesh.load(path)"
            )
        self._mesh = mesh

    @property
    def material(self) -> Material | None:
        """None leaves each part of the mesh its own."""
        return self._material

    @material.setter
    def material(self, material: Material | None) -> None:
        if not isinstance(material, Material | None):
            given = f"the effect {material!r}" if isinstance(material, Effect) else repr(material)
            raise BadTypeError(f"expected a material from shadeloom.scene, such as Surface(), not {given}")
        self._material = material

    @property
    def position(self) -> _Triple:
        return self._position

    @position.setter
    def position(self, value: Xyz) -> None:
        self._position = _triple("position", value)

    @property
    def rotation(self) -> _Triple:
        return self._rotation

    @rotation.setter
    def rotation(self, value: Xyz) -> None:
        self._rotation = _triple("rotation", value)

    @property
    def scale(self) -> _Triple:
        return self._scale

    @scale.setter
    def scale(self, value: Xyz | float) -> None:
        self._scale = _triple("scale", (value,) * 3 if isinstance(value, numbers.Real) else value)

    def __repr__(self) -> str:
        return f"<Object at {self.position}: {self.mesh!r}>"


class Placements:
    """The matrices and bounding spheres of many objects."""

    def __init__(self, objects: Sequence[Object]) -> None:
        rows = (each._position + each._rotation + each._scale + each._mesh.bounds for each in objects)
        table = np.fromiter(chain.from_iterable(rows), float, 13 * len(objects)).reshape(-1, 13)
        position, angles, scale, center, radius = np.split(table, (3, 6, 9, 12), axis=1)
        turn = _rotations(np.radians(angles))
        self.matrices: Array = np.concatenate([turn * scale[:, None], position[..., None]], axis=2)
        largest = abs(scale).max(1, keepdims=True)
        floor = np.maximum(largest * 1e-6, 1e-18)  # a flattened object still has normals
        self.normal_matrices: Array = turn / np.where(abs(scale) < floor, floor, scale)[:, None]
        self.mirrored: Array = (scale < 0).sum(1) % 2 == 1
        middles = position + np.einsum("nij,nj->ni", turn, center * scale)
        self.spheres: Array = np.hstack([middles, radius * largest])

    def matrix(self, index: int) -> Array:
        return np.vstack([self.matrices[index], (0, 0, 0, 1)])


def _rotations(angles: Array) -> Array:
    (cx, cy, cz), (sx, sy, sz) = np.cos(angles.T), np.sin(angles.T)
    rows = [
        (cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz),
        (cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz),
        (-sy, sx * cy, cx * cy),
    ]
    return np.array(rows).transpose(2, 0, 1)
