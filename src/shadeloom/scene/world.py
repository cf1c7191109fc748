"""A scene, and rendering it."""

from __future__ import annotations

import numbers
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar, overload

import numpy as np

from shadeloom.backends.gl.meshes.draws import Canvas, Draw, Sampled
from shadeloom.effect import Chain, Effect
from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.frames.gpu import Screen
from shadeloom.frames.view import View
from shadeloom.lang import Image, Pixel, Vec4, vec4, where
from shadeloom.params.frames import view_of
from shadeloom.scene.camera import Camera, Xyz
from shadeloom.scene.drawing import Drawing, Shot, rasterize
from shadeloom.scene.geometry import Array
from shadeloom.scene.lights import Light
from shadeloom.scene.material import Material
from shadeloom.scene.mesh import Mesh
from shadeloom.scene.objects import Object
from shadeloom.scene.setting import Setting

if TYPE_CHECKING:
    from shadeloom.fx import Outline

_Light = TypeVar("_Light", bound=Light)
_Frame = TypeVar("_Frame")
_MOST_PIXELS, _LATEST = 2**28, 1e30


class _Straighten(Effect):
    """Blending leaves colours multiplied by their alpha."""

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color = source.here
        return vec4(where(color.a > 0, color.rgb * (1 / color.a), 0), color.a)


_COPY, _STRAIGHTEN = Chain(), _Straighten()


@dataclass
class Contents:
    objects: list[Object] = field(default_factory=list)
    lights: list[Light] = field(default_factory=list)
    shot: Shot | None = None  # of the last render, which outlines are drawn for
    hosted: bool = False


class Scene(Setting):
    """Objects and lights. Its own parameters are live too."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    @property
    def _contents(self) -> Contents:
        # Set as an attribute, it would stop scenes from sharing shaders.
        contents: Contents = vars(self).get("contents") or vars(self).setdefault("contents", Contents())
        return contents

    @property
    def objects(self) -> tuple[Object, ...]:
        return tuple(self._contents.objects)

    @property
    def lights(self) -> tuple[Light, ...]:
        return tuple(self._contents.lights)

    @overload
    def add(self, thing: _Light, /) -> _Light: ...
    @overload
    def add(
        self,
        thing: Mesh,
        /,
        material: Material | None = None,
        *,
        position: Xyz = ...,
        rotation: Xyz = ...,
        scale: Xyz | float = ...,
    ) -> Object: ...
    def add(self, thing: Any, /, material: Material | None = None, **placement: Any) -> Any:
        """Add a light, or a mesh with a `position`, a `rotation` in degrees and a `scale`.

        With no material, the mesh keeps those of its file.
        """
        if isinstance(thing, Light):
            if material or placement:
                raise BadTypeError("a light takes its settings itself, as in add(PointLight((0, 2, 0)))")
            self._contents.lights.append(thing)
            return thing
        defaults: dict[str, Any] = {"position": (0, 0, 0), "rotation": (0, 0, 0), "scale": 1}
        for name in placement.keys() - defaults.keys():
            raise BadTypeError(f"add() takes position, rotation and scale, not {name!r}")
        self._contents.objects.append(Object(thing, material, **defaults | placement))
        return self._contents.objects[-1]

    def remove(self, thing: Object | Light) -> None:
        among: list[Any] = self._contents.lights if isinstance(thing, Light) else self._contents.objects
        for index, each in enumerate(among):
            if each is thing:
                del among[index]
                return
        raise BadValueError(f"{thing!r} is not in this scene; pass what add() returned")

    def outline(self, objects: Object | Iterable[Object], **settings: Any) -> Outline:
        """An `fx.Outline` round some objects, for this scene's `look`. It takes that effect's parameters."""
        from shadeloom.scene.outlines import outline

        return outline(self, objects, settings)

    @overload
    def render(
        self,
        camera: Camera,
        size: tuple[int, int] | None = None,
        *,
        look: Effect | None = None,
        time: float = 0.0,
        samples: int = 1,
        out: None = None,
    ) -> Array: ...
    @overload
    def render(
        self,
        camera: Camera,
        size: tuple[int, int] | None = None,
        *,
        look: Effect | None = None,
        time: float = 0.0,
        samples: int = 1,
        out: _Frame,
    ) -> _Frame: ...
    def render(
        self,
        camera: Camera,
        size: tuple[int, int] | None = None,
        *,
        look: Effect | None = None,
        time: float = 0.0,
        samples: int = 1,
        out: Any = None,
    ) -> Any:
        """Draw the scene, run `look` over it unclamped, and return `out` or a new 8-bit RGBA array.

        `size` is (width, height), or else that of `out`, which is any frame that `apply` takes.
        `samples` above 1 smooths edges, with as many of them as the driver has.
        """
        _check(camera, look, time, samples)
        target = None if out is None else view_of(out, "out", writable=True)
        size = checked_size(size, target, look is None and not isinstance(out, Screen))
        deep = target is not None and target.format.dtype != "uint8"
        if target and not target.format.on_gpu:
            target = None  # it locks a Surface
        contents = self._contents
        contents.shot = Shot.of(camera, size, float(time))
        draws = Drawing(self, contents.objects, contents.lights, contents.shot).draws()
        contents.hosted = target is not None or any(map(_reads_gpu, draws))

        *rgb, alpha = self._held["background"].at(time)
        exact = look is None and alpha == 1 and not any(draw.blended for draw in draws)
        canvas = Canvas(size, 4, "float32" if deep else "uint8" if exact else "float16", int(samples))
        if exact and out is None:
            target = view_of(out := _new_picture(size), "out")
        onto = target if exact and target and target.size == size else None
        background = (*(each * alpha for each in rgb), alpha)
        frame = rasterize(draws, canvas, background, hosted=contents.hosted, onto=onto)
        if frame is None:
            return out
        if alpha != 1:
            frame = _STRAIGHTEN.apply(frame, frame)
        if out is None and look is not None and not contents.hosted:  # a look may change the size
            frame, look = look.apply(frame, time=time), None
            size = frame.shape[1::-1]
        return (look or _COPY).apply(frame, _new_picture(size) if out is None else out, time=time)


def _new_picture(size: tuple[int, int]) -> Array:
    return np.empty((size[1], size[0], 4), np.uint8)


def _reads_gpu(draw: Draw) -> bool:
    return any(isinstance(image, Sampled) and image.view.format.on_gpu for image in draw.images)


def _check(camera: object, look: object, time: object, samples: object) -> None:
    if not isinstance(camera, Camera):
        raise BadTypeError(f"render() takes a Camera first, not {type(camera).__name__}")
    if not isinstance(look, Effect | None):
        raise BadTypeError(f"look is an effect or a chain, such as fx.Bloom(), not {look!r}")
    if not isinstance(time, numbers.Real):
        raise BadTypeError(f"time is a number of seconds, not {type(time).__name__}")
    if time < -_LATEST or not time <= _LATEST:
        raise BadValueError(f"time must be finite, and within {_LATEST:g} seconds of 0")
    if not isinstance(samples, numbers.Integral) or int(samples) < 1:
        raise BadValueError(f"samples is a whole number from 1 up, such as 4, not {samples!r}")


def checked_size(size: Any, target: View | None = None, must_fit: bool = False) -> tuple[int, int]:
    size = target.size if size is None and target else size
    sides = list(size) if np.iterable(size) else []
    if len(sides) != 2 or not all(isinstance(side, numbers.Integral) and int(side) > 0 for side in sides):
        raise BadValueError(f"size is (width, height) in whole pixels, such as (1280, 720), not {size!r}")
    width, height = map(int, sides)
    if width * height > _MOST_PIXELS:
        raise BadValueError(f"{width}x{height} is past the limit of {_MOST_PIXELS:,} pixels; ask for fewer")
    if target and must_fit and target.size != (width, height):
        raise BadValueError(f"size is {size}, but out is {target.size}; leave size out, and it follows out")
    return width, height
