"""The parameters of a material with its own shaders: their names, and textures that come from assets."""

import os
from dataclasses import dataclass, replace
from typing import Any

from shadeloom.assets.shader import is_asset_name
from shadeloom.errors import BadTypeError
from shadeloom.formats.pixels import to_rgba
from shadeloom.frames import arrays
from shadeloom.frames.view import View
from shadeloom.params.kinds import Held
from shadeloom.params.sources import Fixed, Source
from shadeloom.params.uniforms import ShaderKind
from shadeloom.scene.textures import CubeKind, TextureKind


class ShaderPairKind(ShaderKind):
    def stages(self, value: Any) -> tuple[Any, ...]:
        if isinstance(value, list | tuple) and len(value) == 2:
            return tuple(stage for each in value for stage in ShaderKind.stages(self, each))
        if not isinstance(value, str | os.PathLike) or "\n" in os.fspath(value):
            raise BadTypeError('takes a name such as "main", or a pair of a vertex and a fragment shader')
        return tuple(f"{os.fspath(value)}-{letter}.sdr" for letter in "vf")


@dataclass(frozen=True, eq=False)
class _Coloured:
    """A shader reads a grey texture as grey, and not as red."""

    source: Source

    def view(self, time: float) -> View:
        return arrays.view(to_rgba(self.source.view(time).as_array()))


def _with_colours(held: Held, value: Any) -> Held:
    filtered: Any = held.sources[0]
    view = filtered.view(0.0)
    if view.format.channels < 3 and not view.format.on_gpu:
        source = Fixed(to_rgba(view.as_array())) if view.fixed else _Coloured(filtered.source)
        filtered = replace(filtered, source=source)
    return held._replace(value=value, sources=(filtered,))


@dataclass(frozen=True)
class AssetTextureKind(TextureKind):
    raw: bool = True  # as the engine reads it
    options = ("assets",)

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        assets = options.get("assets")
        image = Fixed(options["assets"].image(value, raw=True)) if is_asset_name(value, assets) else value
        return _with_colours(super().accept(image, role), value)


class AssetCubeKind(CubeKind):
    options = ("assets",)

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        faces = value
        if is_asset_name(value, options.get("assets")):
            faces = [options["assets"].image(value, raw=True, frame=face) for face in range(6)]
        return _with_colours(super().accept(faces, role), value)
