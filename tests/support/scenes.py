"""Small scenes for tests."""

import numpy as np

from shadeloom import scene as sc
from shadeloom.lang import vec4

FRONT = sc.Camera((0, 0, 4))
SIDE = 64
# A square at z = 0 that just fills a square picture from FRONT.
_HALF = 4 * np.tan(np.radians(22.5))
WALL = sc.Mesh(
    np.array([(-1, 1, 0), (-1, -1, 0), (1, -1, 0), (1, 1, 0)]) * _HALF,
    [(0, 1, 2), (0, 2, 3)],
    uvs=[(0, 0), (0, 1), (1, 1), (1, 0)],
)
BALL = sc.Mesh.sphere(segments=32)


def wall_points(side=SIDE):
    """Where on WALL each pixel looks."""
    y, x = ((np.mgrid[:side, :side] + 0.5) * 2 / side - 1) * _HALF
    return np.dstack([x, -y, 0 * x])


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def floats(world, camera=FRONT, side=SIDE, **options):
    return world.render(camera, out=np.empty((side, side, 4), np.float32), **options)


def alone(mesh, material=None, *lights, setting=None, **placement):
    world = sc.Scene(**setting or {})
    world.add(mesh, material, **placement)
    for light in lights:
        world.add(light)
    return world


def flat(color, **settings):
    return sc.Unified(color=color, lit=False, **settings)


def probe(show, **settings):
    """A material whose colour is `show(fragment)`."""
    return type("Probe", (sc.Material,), {"shade": lambda _, fragment: vec4(show(fragment), 1)})(**settings)
