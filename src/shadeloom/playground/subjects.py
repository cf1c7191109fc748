"""What the look is shown on: a picture, a model or a built-in scene."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from shadeloom.demos import art, lake, sketches
from shadeloom.errors import MissingFileError, suggest
from shadeloom.formats.files import quoted
from shadeloom.formats.images import load_image
from shadeloom.formats.models import MODEL_EXTENSIONS
from shadeloom.formats.pixels import Pixels

if TYPE_CHECKING:
    from shadeloom.scene import Material, Mesh

MATERIALS = ("Own", "Surface", "Unified", "Lava", "Ice")
_MODEL_SIZE = 960, 640
_FOV, _DISTANCE = 30, 4.4  # takes in a sphere of radius 1


class Subject:
    def __init__(self, draw: Callable[[float], Pixels], *, moves: bool) -> None:
        self._draw, self.moves = draw, moves
        self._last: tuple[object, Pixels] | None = None

    def frame(self, time: float) -> Pixels:
        """The same array as last time, if nothing has changed."""
        state = time if self.moves else None, self._settings()
        if self._last is None or self._last[0] != state:
            self._last = state, self._draw(time)
        return self._last[1]

    def _settings(self) -> object:
        return None


class Model(Subject):
    def __init__(self, mesh: Mesh, material: Material | None = None) -> None:
        super().__init__(self._render, moves=False)
        self.mesh, self.yaw, self.elevation, self.distance = mesh, -20.0, 15.0, _DISTANCE
        self.dress(material, z_up=False)

    def dress(self, material: Material | None, *, z_up: bool) -> None:
        from shadeloom.scene import Lava
        from shadeloom.scene.framing import Studio

        self._studio = Studio(self.mesh, material, z_up=z_up)
        self.material, self.z_up, self.moves = material, z_up, isinstance(material, Lava)

    def take_view_of(self, other: Model) -> None:
        self.yaw, self.elevation, self.distance = other.yaw, other.elevation, other.distance
        self.dress(other.material, z_up=other.z_up)

    def orbit(self, right: float, down: float) -> None:
        self.yaw, self.elevation = self.yaw + right, min(max(self.elevation + down, -89), 89)

    def approach(self, factor: float) -> None:
        self.distance = min(max(self.distance / factor, 1.1), 40)

    def _settings(self) -> object:
        return self.yaw, self.elevation, self.distance, self.z_up, repr(self.material)

    def _render(self, time: float) -> Pixels:
        from shadeloom.scene import Camera

        up = math.radians(self.elevation)
        camera = Camera((0, self.distance * math.sin(up), self.distance * math.cos(up)), fov=_FOV)
        self._studio.turn(self.yaw)
        out = np.empty((*_MODEL_SIZE[::-1], 3), np.float32)  # so that bloom sees what is brighter than white
        return self._studio.world.render(camera, time=time, samples=4, out=out)


def material_named(name: str, **settings: Any) -> Material | None:
    from shadeloom import scene

    return None if name == "Own" else getattr(scene, name)(**settings)


def _still(pixels: Pixels) -> Subject:
    return Subject(lambda _: pixels, moves=False)


def _sketch(name: str) -> Subject:
    canvas = sketches.new_canvas((700, 700))
    return Subject(lambda time: sketches.SKETCHES[name](time * sketches.FPS, canvas), moves=True)


def _shape(shape: str, material: str, **settings: Any) -> Subject:
    from shadeloom.scene import Mesh

    model = Model(getattr(Mesh, shape)(), material_named(material, **settings))
    model.elevation = 40 if shape == "torus" else 10
    model.distance *= 1.3 if material == "Ice" else 1  # icicles hang below it
    return model


# Each scene, and the look that it starts with.
SCENES: dict[str, tuple[Callable[[], Subject], str]] = {
    "lake": (
        lambda: _still(lake.scene((1024, 576))),
        "Shockwaves('fire') | Hsv(hue=-8, saturation=1.2) | Bloom(intensity=0.7) | Vignette()",
    ),
    "arcade": (
        lambda: Subject(partial(art.city, scale=5), moves=True),
        "Shockwaves('ice') | ArcadeCrt(spacing=5)",
    ),
    "sprite": (lambda: _still(art.sprite(16)), "Outline(width=6) | Glow('#5cc4ec', radius=60)"),
    "sketch": (partial(_sketch, "eclipse"), "FilmGrain()"),
    "lava": (partial(_shape, "sphere", "Lava"), "Bloom()"),
    "ice": (partial(_shape, "sphere", "Ice"), "Bloom(intensity=0.5)"),
    "gold": (partial(_shape, "torus", "Surface", base_color="#ffd88a", metallic=1, roughness=0.3), "Bloom()"),
}


def open_subject(name: str) -> Subject:
    """A file, or else a built-in scene."""
    path = Path(name)
    if is_scene(name):
        return SCENES[name][0]()
    if not path.suffix and not path.exists():
        raise MissingFileError(f"there is no file or scene {quoted(name)}; {suggest(name, SCENES)}")
    if path.suffix.lower() in MODEL_EXTENSIONS:
        from shadeloom.scene import Mesh

        return Model(Mesh.load(path))
    return _still(load_image(path, frame=0))


def is_scene(name: str) -> bool:
    return name in SCENES and not Path(name).is_file()
