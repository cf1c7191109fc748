"""Showing one model well, whatever its size and place."""

import math

import numpy as np

from shadeloom.scene.camera import Camera
from shadeloom.scene.geometry import Array
from shadeloom.scene.lights import DirectionalLight
from shadeloom.scene.material import Material
from shadeloom.scene.mesh import Mesh
from shadeloom.scene.objects import Object
from shadeloom.scene.world import Scene

_FOV, _MARGIN = 30, 1.1


def studio(mesh: Mesh, material: Material | None = None) -> tuple[Scene, Object]:
    """A scene with a key, a fill and a rim light, and the mesh in it."""
    world = Scene(background="#202329")
    world.add(DirectionalLight((0.5, -0.7, -0.6), "#fff6ea", 0.85))
    world.add(DirectionalLight((-0.8, 0.2, -0.4), "#dce8ff", 0.25))
    world.add(DirectionalLight((-0.3, -0.3, 0.9), "white", 0.45))
    return world, world.add(mesh, material)


def framing(points: Array, aspect: float, elevation: float) -> Camera:
    """The nearest camera on the +z side, `elevation` degrees up, that sees all the points."""
    sin, cos = math.sin(math.radians(elevation)), math.cos(math.radians(elevation))
    axes = np.array([(1, 0, 0), (0, cos, -sin), (0, sin, cos)])
    seen = points @ axes.T
    middle = (seen.min(0) + seen.max(0)) / 2
    x, y, z = (seen - middle).T
    reach = np.maximum(abs(x) / aspect, abs(y)) * _MARGIN / math.tan(math.radians(_FOV / 2))
    distance = float(max((z + reach).max(), z.max() * 1.5)) or 1.0
    target = middle @ axes
    return Camera(target + axes[2] * distance, target, _FOV, up=axes[1], near=distance / 100)
