"""A picture of each material, made from nothing but code."""

from collections.abc import Callable
from typing import Any

import numpy as np

from shadeloom import fx
from shadeloom import scene as sc
from shadeloom.scene.cube_maps import directions
from shadeloom.scene.geometry import Array, unit

Size = tuple[int, int]
SIZE = 1280, 720


def _shapes(world: sc.Scene, material: sc.Material, height: float = 0.0) -> list[sc.Object]:
    return [
        world.add(sc.Mesh.cube(1.45), material, position=(-2.6, height, 0), rotation=(0, 40, 0)),
        world.add(sc.Mesh.sphere(1.1), material, position=(0, height, 0)),
        world.add(sc.Mesh.torus(0.8, 0.36), material, position=(2.65, height, 0), rotation=(50, -20, 0)),
    ]


def _sky(ground: tuple[float, ...], horizon: tuple[float, ...], zenith: tuple[float, ...]) -> Array:
    """A cube map with two soft lamps in it."""
    ways = directions(64)
    up = ways[..., 1:2]
    sky = (
        horizon
        + np.where(up > 0, np.subtract(zenith, horizon), np.subtract(ground, horizon)) * abs(up) ** 0.4
    )
    lamps = sum(
        np.clip((ways @ unit(np.array(way)) - 0.94) * 40, 0, 1) for way in ((-1, 1.2, 1), (1.5, 0.5, 0.2))
    )
    return np.asarray(sky + np.asarray(lamps)[..., None] * 1.2, np.float32)


def _hull_maps(side: int = 512) -> dict[str, Any]:
    """Plating with grooves, a stripe and lit windows."""
    rng, (y, x) = np.random.default_rng(4), np.mgrid[:side, :side]
    row, shifted = y // 64, (x + y // 64 % 2 * 32) % side
    shade, lit = (
        rng.uniform(0.75, 1, (8, 8))[row, shifted // 64],
        (rng.random((8, 8)) < 0.22)[row, shifted // 64],
    )
    across, down = abs(shifted % 64 - 31.5), abs(y % 64 - 31.5)
    window = lit & (across < 20) & (down < 5) & (shifted % 8 > 1)
    height = np.clip((32 - np.maximum(across, down)) / 4, 0, 1) - window * 0.3
    slopes = [np.roll(height, 1, axis) - np.roll(height, -1, axis) for axis in (1, 0)]
    paint = np.where((row == 3)[..., None], (0.75, 0.3, 0.12), (0.46, 0.5, 0.56))
    return {
        "diffuse": paint * (shade * (0.4 + 0.6 * height))[..., None],
        "glow": window[..., None] * np.array([0.45, 0.8, 1.0]),
        "specular": shade**3 * height * 0.2,
        "normal": unit(np.dstack([slopes[0] * 1.5, -slopes[1] * 1.5, np.ones_like(height)])) / 2 + 0.5,
        "height": height * 0.5,
    }


def unified(size: Size = SIZE, time: float = 0.0) -> Array:
    world = sc.Scene(background="#05060c", ambient=(0.3, 0.3, 0.36))
    sky = _sky((0.1, 0.0, 0.2), (0.5, 0.25, 0.6), (0.0, 0.05, 0.2))
    for each in _shapes(world, sc.Unified(**_hull_maps(), environment=sky, shininess=48, parallax=0.015)):
        each.rotation = np.add(each.rotation, (0, time * 20, 0))
    world.add(sc.DirectionalLight((0.6, -0.6, -0.5), "#fff0dc", 1.1))
    world.add(sc.PointLight((4.5, 1, 1.5), "#4080ff", radius=12))
    world.add(sc.TubeLight((-5, -1.8, 1), (5, -1.8, 1), "#ff5020", radius=3, intensity=0.7))
    return world.render(sc.Camera((0, 1.2, 8), fov=36), size, look=fx.Bloom(), time=time, samples=4)


def surface(size: Size = SIZE, time: float = 0.0) -> Array:
    """Roughness rises to the right, on gold, on paint and on wax that is lit from behind."""
    sky = _sky((0.22, 0.2, 0.18), (0.85, 0.8, 0.75), (0.3, 0.45, 0.75))
    world, ball = sc.Scene(background="#1b1e25", environment=sky), sc.Mesh.sphere(0.45)
    rows: list[dict[str, Any]] = [
        {"base_color": "#ffd88a", "metallic": 1},
        {"base_color": "#c22a20"},
        {"base_color": "#3d7a50", "subsurface": "#70e090"},
    ]
    for row, settings in enumerate(rows):
        for column in range(6):
            material = sc.Surface(roughness=0.08 + column * 0.16, **settings)
            world.add(ball, material, position=(column * 1.05 - 2.625, 1.05 - row * 1.05, 0))
    world.add(sc.DirectionalLight((np.cos(time), -1.2, -1), intensity=0.6))
    world.add(sc.PointLight((0, -2.5, -3), intensity=0.8))
    return world.render(sc.Camera((0, 0, 12), fov=18), size, time=time, samples=4)


def lava(size: Size = SIZE, time: float = 0.0) -> Array:
    world = sc.Scene(background="#0b0708")
    _shapes(world, sc.Lava())[1].material = sc.Lava(brightness=22)
    world.add(sc.DirectionalLight((0.7, -0.7, -0.4), "#dfe6ff", 1.8))
    world.add(sc.PointLight((0, -3, 2), "#ff6020", intensity=2))
    return world.render(sc.Camera((0, 1.4, 8), fov=36), size, look=fx.Bloom(), time=time, samples=4)


def ice(size: Size = SIZE, time: float = 0.0) -> Array:
    world = sc.Scene(
        background="#0a1422", environment=_sky((0.1, 0.18, 0.3), (0.55, 0.65, 0.8), (0.15, 0.3, 0.55))
    )
    for each in _shapes(world, sc.Ice(), height=0.3):
        each.rotation = np.add(each.rotation, (0, time * 20, 0))
    world.add(sc.DirectionalLight((0.6, -0.7, -0.5), intensity=0.8))
    world.add(sc.PointLight((3, 2, -3), "#b0e0ff", intensity=0.6))
    return world.render(
        sc.Camera((0, 0, 8), fov=36), size, look=fx.Bloom(intensity=0.5), time=time, samples=4
    )


def outline(size: Size = SIZE, time: float = 0.0) -> Array:
    """Three shapes behind pillars: green where they show, and orange where they are hidden."""
    world = sc.Scene(background="#9fb4c8", fog=sc.Fog("#9fb4c8", 9, 30, 1))
    marked = _shapes(world, sc.Surface(base_color="#4a6fa5", roughness=0.35))
    pillar, stone = sc.Mesh.cube(), sc.Surface(base_color="#8d8880", roughness=0.9)
    world.add(sc.Mesh.plane(100), sc.Surface(base_color="#5d6166", roughness=1), position=(0, -1.2, 0))
    for x in (-1.5, 1.3):
        world.add(pillar, stone, position=(x + np.sin(time), 0.1, 2), scale=(1.3, 2.6, 0.4))
    world.add(sc.DirectionalLight((0.5, -0.8, -0.5), intensity=0.9))
    look = world.outline(marked, color="#50ff40", hidden_color="#ff9020", width=max(size[1] / 200, 1))
    return world.render(sc.Camera((0.6, 2, 9), fov=34), size, look=look, time=time, samples=4)


DEMOS: dict[str, Callable[..., Array]] = {
    each.__name__: each for each in (unified, surface, lava, ice, outline)
}
