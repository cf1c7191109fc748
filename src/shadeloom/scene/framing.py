"""Showing one model well, whatever its size and place."""

import math
from collections.abc import Iterable

import numpy as np

from shadeloom.scene.camera import Camera
from shadeloom.scene.geometry import Array
from shadeloom.scene.ice import Ice
from shadeloom.scene.lights import DirectionalLight
from shadeloom.scene.material import Material
from shadeloom.scene.mesh import Mesh
from shadeloom.scene.objects import Placements
from shadeloom.scene.unified import Unified
from shadeloom.scene.world import Scene

_FOV, _MARGIN = 30, 1.1


class Studio:
    """A model at the origin with a radius of 1, under a key, a fill and a rim light."""

    def __init__(self, mesh: Mesh, material: Material | None = None, *, z_up: bool = False) -> None:
        self.world, self._tilt = Scene(background="#202329"), -90 if z_up else 0
        strength = 0.7 if isinstance(material, Unified) else 1.0  # its highlights are far brighter
        self.world.add(DirectionalLight((0.5, -0.7, -0.6), "#fff6ea", 0.85 * strength))
        self.world.add(DirectionalLight((-0.8, 0.2, -0.4), "#dce8ff", 0.25 * strength))
        self.world.add(DirectionalLight((-0.6, -0.5, 0.6), "white", 0.35 * strength))
        self.model = self.world.add(mesh, material, scale=1 / mesh.bounds[3])
        self.turn(0)

    def turn(self, degrees: float) -> None:
        """About the vertical through its middle."""
        self.model.rotation, self.model.position = (self._tilt, degrees, 0), (0, 0, 0)
        self.model.position = -Placements([self.model]).spheres[0, :3]

    def camera(self, aspect: float, elevation: float = 15, turns: Iterable[float] = (0,)) -> Camera:
        """The nearest on the +z side, `elevation` degrees up, that sees the whole model at each turn."""
        sin, cos = math.sin(math.radians(elevation)), math.cos(math.radians(elevation))
        axes, points = np.array([(1, 0, 0), (0, cos, -sin), (0, sin, cos)]), []
        slope = math.tan(math.radians(_FOV / 2)) / _MARGIN
        # The outward normals of the picture's right, left, top and bottom, and the way to the eye.
        sides = (
            np.array([(1, 0, slope * aspect), (-1, 0, slope * aspect), (0, 1, slope), (0, -1, slope)]) @ axes
        )
        for degrees in turns:
            self.turn(degrees)
            points.append((self._points() @ sides.T).max(0))
        right, left, top, bottom = np.max(points, axis=0)
        distance = max((right + left) / (2 * slope * aspect), (top + bottom) / (2 * slope), 1.2)
        target = np.array([(right - left) / 2, (top - bottom) / 2, 0]) @ axes
        return Camera(target + axes[2] * distance, target, _FOV, up=axes[1])

    def _points(self) -> Array:
        matrix, material = Placements([self.model]).matrices[0], self.model.material
        points = self.model.mesh.vertices @ matrix[:, :3].T + matrix[:, 3]
        return (
            np.vstack([points, points - (0, material.icicles * 0.85, 0)])
            if isinstance(material, Ice)
            else points
        )
