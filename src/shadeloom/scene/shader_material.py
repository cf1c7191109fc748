"""A material from a pair of GLSL files, driven as FreeSpace 2 Open drives them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, cast

import numpy as np

from shadeloom import backends
from shadeloom.assets import Assets
from shadeloom.backends.gl.foreign.description import MAX_LIGHTS, Defines
from shadeloom.backends.gl.meshes.draws import Sampled, TextShading
from shadeloom.errors import BadValueError
from shadeloom.formats import dialects
from shadeloom.formats.files import StrPath
from shadeloom.formats.glsl import Declaration
from shadeloom.params.declare import param
from shadeloom.params.kinds import Kind
from shadeloom.params.shaded import Shaded
from shadeloom.params.sources import Fixed
from shadeloom.params.uniforms import AssetsKind, DefinesKind
from shadeloom.scene.legacy.kinds import AssetCubeKind, AssetTextureKind, ShaderPairKind
from shadeloom.scene.legacy.state import fixed_state
from shadeloom.scene.material import DrawState, GlslMaterial
from shadeloom.scene.textures import is_translucent

if TYPE_CHECKING:
    from shadeloom.backends.gl.foreign.fixed_function import Linked

# Each map's flag and sampler.
_MAPS = {
    "diffuse": ("FLAG_DIFFUSE_MAP", "sBasemap"),
    "glow": ("FLAG_GLOW_MAP", "sGlowmap"),
    "specular": ("FLAG_SPEC_MAP", "sSpecmap"),
    "normal": ("FLAG_NORMAL_MAP", "sNormalmap"),
    "height": ("FLAG_HEIGHT_MAP", "sHeightmap"),
    "environment": ("FLAG_ENV_MAP", "sEnvmap"),
}
_SUPPLIED = {"n_lights", "alpha_spec", "envMatrix", *(sampler for _, sampler in _MAPS.values())}
_FLAT, _CUBE = (Fixed(np.zeros((faces, 1, 4), np.uint8)) for faces in (1, 6))
_BLANKS = {
    "sampler2D": Sampled(_FLAT, _FLAT.view(0)),
    "samplerCube": Sampled(_CUBE, _CUBE.view(0), cube=True),
}

_Map = Annotated[object, AssetTextureKind()]


class ShaderMaterial(GlslMaterial, Shaded):
    """Draw with `NAME-v.sdr` and `NAME-f.sdr`, which may read OpenGL's fixed-function state.

    Each map that is given defines its `FLAG_`, and any other uniform is a live parameter.
    """

    shader: Annotated[StrPath | tuple[StrPath, StrPath], ShaderPairKind()] = param(
        doc='a name such as "main", or a vertex and a fragment shader, as files or text'
    )
    assets: Annotated[Assets | StrPath | Sequence[StrPath], AssetsKind()] | None = param(
        default=None, kw_only=True, doc="a search path for the shaders, their includes and the maps"
    )
    diffuse: _Map = param(default=None, kw_only=True, doc="sBasemap")
    glow: _Map = param(default=None, kw_only=True, doc="sGlowmap")
    specular: _Map = param(default=None, kw_only=True, doc="sSpecmap")
    normal: _Map = param(default=None, kw_only=True, doc="sNormalmap, which FreeSpace packs as DXT5nm")
    height: _Map = param(default=None, kw_only=True, doc="sHeightmap")
    environment: Annotated[object, AssetCubeKind()] = param(default=None, kw_only=True, doc="sEnvmap")
    lit: bool = param(default=True, kw_only=True, doc="whether FLAG_LIGHT is defined")
    alpha_spec: bool | None = param(
        default=None, kw_only=True, doc="the uniform of that name; by default, whether sSpecmap has any alpha"
    )
    shininess: float = param(
        default=80, slider=(1, 128), limits=(0, None), kw_only=True, doc="of gl_FrontMaterial"
    )
    diffuse_factor: float = param(default=0.8, slider=(0, 1), kw_only=True, doc="gl_FrontMaterial.diffuse")
    emission: float = param(default=0.09, slider=(0, 1), kw_only=True, doc="of gl_FrontMaterial")
    shader_model: int = param(default=3, slider=(2, 4), kw_only=True, doc="SHADER_MODEL")
    defines: Annotated[Mapping[str, object] | Sequence[str], DefinesKind()] | None = param(
        default=None, kw_only=True, doc="more macros, as a dict or a list of names"
    )
    reload: bool = param(default=True, kw_only=True, doc="whether edits to its files take effect")

    def __init__(self, shader: StrPath | tuple[StrPath, StrPath] = "main", **parameters: Any) -> None:
        self._start({"shader": shader, "assets": None} | parameters)

    def glsl(self, state: DrawState) -> TextShading:
        program = self._program(state)
        values = fixed_state(
            state, *(self._at(name, state.time)[0] for name in ("shininess", "diffuse_factor", "emission"))
        )
        values |= {
            "n_lights": min(len(state.lights), MAX_LIGHTS) - 1,  # the engine gives the last light's index
            "alpha_spec": is_translucent(self._held["specular"])
            if self.alpha_spec is None
            else self.alpha_spec,
            "envMatrix": np.linalg.inv(state.view),
            "alpha_cutoff": self._at("alpha_cutoff", state.time),
        }
        parameters = {sampler: name for name, (_, sampler) in _MAPS.items()}
        parameters |= {glsl: name for name, glsl in self._glsl_names().items()}
        automatic: dict[str | None, Any] = {"iTime": state.time, "iResolution": (*state.size, 1)}
        uniforms: dict[str, Any] = {}
        textures = {}
        for name, each in program.inputs.items():
            held = self._held.get(parameters.get(name, ""))
            if each.kind in _BLANKS:
                is_given = held and held.sources
                textures[each.name] = (
                    self._sampled(parameters[name], state.time) if is_given else _BLANKS[each.kind]
                )
            elif held and held.numbers:
                uniforms[each.name] = self._at(parameters[name], state.time)
            elif name in values:
                uniforms[each.name] = values[name]
            else:
                uniforms[each.name] = automatic.get(dialects.automatic(name), ())
        return TextShading(program.vertex, program.fragment, uniforms, textures)

    def _program(self, state: DrawState) -> Linked:
        backends.load("gl")
        from shadeloom.backends.gl.foreign.fixed_function import linked

        if self.reload:
            self._shader.refresh()
        if (
            self.environment is not None
            and self.specular is None
            and "sSpecmap" in self._shader.latest[1].words
        ):
            raise BadValueError(
                "ShaderMaterial.environment is scaled by the specular map; give specular= too"
            )
        flags = [flag for name, (flag, _) in _MAPS.items() if vars(self)[name] is not None]
        flags += ["FLAG_LIGHT"] * self.lit + ["FLAG_FOG"] * (state.fog is not None)
        macros = dict.fromkeys(flags, "1") | {"SHADER_MODEL": str(self._at("shader_model", state.time)[0])}
        defines = tuple((macros | dict(cast(Defines, self._held["defines"].variant or ()))).items())
        alpha_mode = self._alpha_mode()
        return self._shader.built((defines, alpha_mode), lambda stages: linked(stages, defines, alpha_mode))

    def _at(self, name: str, time: float) -> tuple[float, ...]:
        return self._held[name].at(time)

    def _uniforms(self) -> dict[str, Declaration]:
        return {name: each for name, each in super()._uniforms().items() if name not in _SUPPLIED}

    def _image_kind(self, type: str) -> Kind | None:
        return {"sampler2D": AssetTextureKind(), "samplerCube": AssetCubeKind()}.get(type)
