"""Images as the parameters of materials."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, cast

import numpy as np

from shadeloom import lang
from shadeloom.backends.gl.meshes.draws import Sampled
from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.formats.pixels import to_floats, to_rgba, white
from shadeloom.frames.view import View
from shadeloom.lang.materials import Packing
from shadeloom.lang.textures import CubeSampler, Sampler
from shadeloom.params.declare import param
from shadeloom.params.frames import array_of
from shadeloom.params.kinds import Feed, Held, ImageKind, Kind
from shadeloom.params.parameterized import Parameterized
from shadeloom.params.sources import Fixed, Live, Source
from shadeloom.scene import cube_maps
from shadeloom.scene.geometry import Array

Wrap = Literal["repeat", "clamp", "mirror"]


class _Traits(NamedTuple):
    translucent: bool = False
    packing: Packing = "rgb"


def _source(image: Any, role: str, *, raw: bool) -> Source:
    if isinstance(image, Fixed):
        return image
    source, *others = ImageKind(data=raw).accept(image, role).sources
    if others:
        raise BadTypeError(f"a {type(image).__name__} is not a texture; draw it into an array, and give that")
    return source


def _traits(source: Source) -> _Traits:
    """What the pixels are, which no file's header says."""
    if not isinstance(source, Fixed | Live) or source.view(0.0).format.on_gpu:
        return _Traits()
    pixels = array_of(source.pixels if isinstance(source, Fixed) else source.frame, "the image")
    translucent = pixels.shape[2] in (2, 4) and bool(pixels[..., -1].min() < white(pixels))
    few = to_floats(to_rgba(pixels[:: len(pixels) // 32 + 1, :: pixels.shape[1] // 32 + 1]))[..., :3] * 2 - 1
    is_direction = np.median(abs(np.linalg.norm(few, axis=-1) - 1)) < 0.15 and np.median(few[..., 2]) > 0.1
    if is_direction or (not translucent and few[..., 2].max() > 0.01):
        return _Traits(translucent, "rgb")
    return _Traits(translucent, "dxt5nm" if translucent else "bc5")


class _Unread(Kind):
    name = "image"

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        return Held(value)

    def literal(self, value: Any) -> Any:
        return value.pixels if isinstance(value, Fixed) else super().literal(value)


class Texture(Parameterized):
    """An image with a say in how it is read. A material takes these settings when it is given it."""

    image: Annotated[object, _Unread()] = param(doc="a file, array, PIL image, Surface or GL texture")
    wrap: Wrap = param(default="repeat", doc="what lies outside it")
    wrap_v: Wrap | None = param(default=None, doc="what lies above and below it, if that differs")
    filter: Literal["linear", "nearest"] = param(default="linear", doc="nearest keeps pixel art sharp")
    mipmaps: bool = param(default=True, doc="whether it is smoothed when seen from afar")
    offset: tuple[float, float] = param(default=(0, 0), doc="added to the uv, last")
    rotation: float = param(default=0, slider=(-180, 180), doc="degrees that the uv is turned by")
    scale: tuple[float, float] = param(default=(1, 1), doc="multiplies the uv, first")
    uv_set: Literal[0, 1] = param(default=0, doc="1 reads it at a mesh's uvs2")

    def _matrix(self) -> tuple[float, ...]:
        if (self.offset, self.rotation, self.scale) == ((0, 0), 0, (1, 1)):
            return ()
        cos, sin = math.cos(math.radians(self.rotation)), math.sin(math.radians(self.rotation))
        (x, y), (left, top) = self.scale, self.offset
        return cos * x, sin * y, left, -sin * x, cos * y, top


@dataclass(frozen=True, eq=False)
class _Filtered:
    source: Source
    settings: tuple[Any, ...]  # the fields of `Sampled` after its view

    def view(self, time: float) -> View:
        return self.source.view(time)


def sampled(source: Source, time: float = 0.0) -> Sampled:
    """A source of an image parameter, as the back end takes it."""
    settings: tuple[Any, ...] = ()
    if isinstance(source, _Filtered):
        settings, source = source.settings, source.source
    return Sampled(source.frame if isinstance(source, Live) else source, source.view(time), *settings)


@dataclass(frozen=True)
class TextureKind(_Unread):
    raw: bool  # whether a file holds numbers, which colour management must leave alone

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        texture = value if isinstance(value, Texture) else Texture(value)
        source = _source(texture.image, role, raw=self.raw)
        wrap = texture.wrap, texture.wrap_v or texture.wrap
        filtered = _Filtered(source, (wrap, texture.filter, texture.mipmaps))
        return Held(
            value, texture._matrix(), (filtered,), ("clamp" not in wrap, texture.uv_set, _traits(source))
        )

    def trace(self, held: Held, feed: Feed) -> Sampler:
        periodic, uv_set, traits = cast(tuple[bool, int, _Traits], held.variant)
        numbers = [feed.number(number) for number in held.numbers]
        transform = (lang.vec3(*numbers[:3]), lang.vec3(*numbers[3:])) if numbers else None
        return Sampler(feed.image(held.sources[0], data=True), periodic, transform, uv_set, *traits)


def is_translucent(held: Held) -> bool:
    """Whether a texture parameter had any alpha below 1 when it was assigned."""
    return held.value is not None and cast(tuple[bool, int, _Traits], held.variant)[2].translucent


class CubeKind(Kind):
    name = "cube map"

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        if isinstance(value, str | os.PathLike):
            faces = cube_maps.load_faces(value)
        elif isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 4):
            faces = [_pixels(face, role) for face in value]
        else:
            faces = cube_maps.from_panorama(_pixels(value, role))
        shapes = sorted({face.shape[:2] for face in faces})
        if len(faces) != 6 or len(shapes) > 1 or shapes[0][0] != shapes[0][1]:
            raise BadValueError(
                f"takes six square faces of one size (+x, -x, +y, -y, +z, -z), not {len(faces)} of {shapes}"
            )
        if len({(face.shape, face.dtype) for face in faces}) > 1:
            faces = [to_floats(to_rgba(face)) for face in faces]
        settings = ("clamp", "clamp"), "linear", True, True
        return Held(value, sources=(_Filtered(Fixed(np.concatenate(faces)), settings),))

    def trace(self, held: Held, feed: Feed) -> CubeSampler:
        return CubeSampler(feed.image(held.sources[0], data=True))


def _pixels(image: Any, role: str) -> Array:
    source = _source(image, role, raw=False)
    return array_of(source.pixels if isinstance(source, Fixed) else image, "a face")


# Annotations for a material's images, and what each is while tracing.
ColorTexture: TypeAlias = Annotated[object, TextureKind(raw=False)]  # Sampler
DataTexture: TypeAlias = Annotated[object, TextureKind(raw=True)]  # Sampler
CubeMap: TypeAlias = Annotated[object, CubeKind()]  # CubeSampler
