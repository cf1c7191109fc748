"""FreeSpace 2 Open's unified lighting, as its wiki describes it for version 3.6.13."""

from __future__ import annotations

from typing import Any, Literal, Self, cast

from shadeloom.assets import Assets
from shadeloom.formats.files import StrPath
from shadeloom.lang import Vec2, Vec3, Vec4, dot, exp2, log2, max, reflect, vec2, vec3, vec4, where
from shadeloom.lang.textures import CubeSampler, Sampler
from shadeloom.params.declare import Color, param
from shadeloom.scene.map_sets import find_maps
from shadeloom.scene.material import Material
from shadeloom.scene.stages import Fragment
from shadeloom.scene.textures import ColorTexture, CubeMap, DataTexture

_POINT_SHINE, _DIRECTIONAL_SHINE = 4.3, 1.5
_MAPPED_SHINE, _UNMAPPED_SHINE = 1.75, 0.6
_AMBIENT_FLOOR = 0.425


class Unified(Material):
    """Blinn-Phong lighting with any of six maps. Like the original, it lights encoded colours."""

    diffuse: ColorTexture = param(default=None, doc="the base colour; without it, the vertex colours")
    glow: ColorTexture = param(default=None, doc="light of its own")
    specular: ColorTexture = param(default=None, doc="the colour of highlights and reflections")
    normal: DataTexture = param(default=None, doc="a tangent-space normal map")
    height: DataTexture = param(default=None, doc="heights for parallax; bright is raised")
    environment: CubeMap = param(default=None, doc="what it reflects")
    shininess: float = param(default=80, slider=(1, 128), limits=(0, None), doc="how tight highlights are")
    lit: bool = param(default=True, doc="whether lights reach it")
    alpha_spec: bool | None = param(
        default=None, doc="whether the specular map's alpha sets the reflection; by default, if it has any"
    )
    color: Color = param(default="white", doc="multiplies the base colour")
    glow_intensity: float = param(default=1.5, slider=(0, 8), doc="multiplies the glow map")
    diffuse_factor: float = param(default=0.8, slider=(0, 1), doc="the share of light that it scatters")
    emission: float = param(default=0.09, slider=(0, 1), doc="light that it gets even in the dark")
    parallax: float = param(default=0.04, slider=(0, 0.1), doc="the height map's range, in uv")
    normal_format: Literal["auto", "rgb", "dxt5nm", "bc5"] = param(
        default="auto", doc="how the normal map is packed; auto looks at its pixels"
    )
    flip_green: bool = param(default=False, doc="for a normal map whose green points down, as in DirectX")

    @classmethod
    def find(cls, name: StrPath, *, assets: Assets | None = None, **settings: Any) -> Self:
        """A diffuse map, with its `-glow`, `-shine`, `-normal` and `-height` maps if they exist."""
        return cls(**find_maps(name, assets) | settings)

    def shade(self, fragment: Fragment) -> Vec4:
        diffuse, glow, specular = cast(list[Sampler | None], [self.diffuse, self.glow, self.specular])
        shift = self._parallax(fragment)

        def read(texture: Sampler) -> Vec4:
            return texture(fragment.uv_for(texture) + shift)

        base = (read(diffuse) if diffuse else fragment.color) * cast(Vec4, self.color)
        normal = self._normal(fragment, shift)
        light, highlight = self._light(fragment, normal) if self.lit else (fragment.color.rgb, vec3(0))
        shine = read(specular).rgb if specular else base.rgb * _UNMAPPED_SHINE
        color = base.rgb * max(light, fragment.ambient - _AMBIENT_FLOOR)
        color += highlight * shine * (_MAPPED_SHINE if specular else 1)
        if environment := cast(CubeSampler | None, self.environment):
            if specular and (specular.translucent if self.alpha_spec is None else self.alpha_spec):
                shine = vec3(read(specular).a)
            color += environment(reflect(-fragment.view, normal)).rgb * shine
        if glow:
            color += read(glow).rgb * self.glow_intensity
        return vec4(color, base.a)

    def _parallax(self, fragment: Fragment) -> Vec2:
        if not (height := cast(Sampler | None, self.height)):
            return vec2(0)
        towards_eye = vec2(dot(fragment.view, fragment.tangent), -dot(fragment.view, fragment.bitangent))
        return towards_eye * ((height(fragment.uv_for(height)).r - height.image.middle) * self.parallax)

    def _normal(self, fragment: Fragment, shift: Vec2) -> Vec3:
        if not (normals := cast(Sampler | None, self.normal)):
            return fragment.normal
        normal = normals.normal(fragment.uv_for(normals) + shift, self.normal_format)
        return fragment.from_tangent_space(normal * (1, -1 if self.flip_green else 1, 1))

    def _light(self, fragment: Fragment, normal: Vec3) -> tuple[Vec3, Vec3]:
        scattered = highlight = vec3(0)
        towards_eye = dot(normal, fragment.view)
        for light in fragment.lights:
            facing = dot(normal, light.direction)
            # The squared cosine between the normal and the half vector, which is never made.
            halfway = max(towards_eye + facing, 1e-9) ** 2 / max(
                2 + 2 * dot(fragment.view, light.direction), 1e-6
            )
            gleam = where(facing > 0, exp2(log2(halfway) * (self.shininess / 2)), 0)
            boost = _DIRECTIONAL_SHINE / _POINT_SHINE if light.directional else 1
            scattered += light.color * (max(facing, 0) * light.attenuation)
            highlight += light.color * (gleam * light.attenuation * boost)
        ambient = fragment.ambient * fragment.ambient + self.emission
        return scattered * self.diffuse_factor + ambient, highlight * _POINT_SHINE

    def _is_translucent(self) -> bool:
        return self._has_alpha("color", "diffuse")
