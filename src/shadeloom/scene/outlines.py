"""The ids and depths that `fx.Outline` needs, drawn when it asks for them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from shadeloom import fx
from shadeloom.backends.gl.meshes.draws import Canvas
from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.params.sources import Named
from shadeloom.scene.drawing import Drawing, Shot, rasterize
from shadeloom.scene.objects import Object
from shadeloom.scene.tracing import Output
from shadeloom.scene.world import Scene

_EMPTY = {"id": 0.0, "depth": 1e30}


class _Layer(Named):
    """Of some objects alone, or of all that hides things, as the scene's last render saw them."""

    def __init__(self, world: Scene, objects: list[Object] | None, output: Output) -> None:
        self.world, self.objects, self.output = world, objects, output
        self._drawn: tuple[Shot, object] | None = None

    def frame(self, time: float) -> object:
        contents = self.world._contents
        if contents.shot is None:
            raise BadValueError("an outline follows its scene's camera; pass it as render(..., look=outline)")
        if self._drawn is None or self._drawn[0] is not contents.shot or contents.hosted:
            present = set(contents.objects)
            objects = contents.objects if self.objects is None else [o for o in self.objects if o in present]
            drawing = Drawing(self.world, objects, [], contents.shot, self.output)
            draws, canvas = (
                drawing.draws(translucent=self.objects is not None),
                Canvas(contents.shot.size, 1, "float32", 1),
            )
            pixels = rasterize(draws, canvas, [_EMPTY[self.output]] * 4, hosted=contents.hosted, keeper=self)
            self._drawn = contents.shot, pixels
        return self._drawn[1]

    def __repr__(self) -> str:
        return (
            f"<the {self.output} of {'a scene' if self.objects is None else f'{len(self.objects)} objects'}>"
        )


def outline(world: Scene, objects: Object | Iterable[Object], settings: dict[str, Any]) -> fx.Outline:
    for name in settings.keys() & {"ids", "depth", "scene_depth"}:
        raise BadTypeError(f"outline() draws {name} itself; to give your own, use fx.Outline")
    marked: list[Any] = list(objects) if isinstance(objects, Iterable) else [objects]
    for each in marked:
        if not isinstance(each, Object):
            raise BadTypeError(f"outline() takes what add() returned for a mesh, not {type(each).__name__}")
        if each not in world._contents.objects:
            raise BadValueError(f"{each!r} is not in this scene; add it first")
    return fx.Outline(
        ids=_Layer(world, marked, "id"),
        depth=_Layer(world, marked, "depth"),
        scene_depth=_Layer(world, None, "depth"),
        **settings,
    )
