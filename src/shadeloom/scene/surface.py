"""A physically based material, with glTF's metallic-roughness model."""

from __future__ import annotations

import math
from typing import NamedTuple, cast

from shadeloom.errors import TraceError
from shadeloom.lang import (
    Float,
    Scalar,
    Vec3,
    Vec4,
    clamp,
    dot,
    exp2,
    max,
    min,
    mix,
    normalize,
    reflect,
    saturate,
    smoothstep,
    sqrt,
    to_float,
    to_linear,
    to_srgb,
    vec3,
    vec4,
)
from shadeloom.lang.textures import Sampler
from shadeloom.lang.values import describe
from shadeloom.params.declare import Color, param
from shadeloom.scene.material import Material
from shadeloom.scene.stages import Fragment, Incoming
from shadeloom.scene.textures import ColorTexture, DataTexture

_Light = Vec3 | tuple[float, float, float] | Scalar
_SMOOTHEST = 0.045  # below this, a light's reflection is too small for float32


class Finish(NamedTuple):
    """What a surface is like at one fragment. Colours are linear light."""

    base_color: _Light = 0.8
    roughness: Scalar = 0.5
    metallic: Scalar = 0.0
    normal: Vec3 | None = None  # in the world; None keeps the mesh's
    emissive: _Light = 0.0
    subsurface: _Light = 0.0  # the colour of light that has passed through
    density: Scalar = 0.2  # from 0 to 1: how little light passes through
    occlusion: Scalar = 1.0  # the share of ambient light that arrives
    alpha: Scalar = 1.0


class Surface(Material):
    """Give it colours and maps, or subclass it and override `surface` and `vertex`."""

    base_color: Color = param(default="#ffffff", kw_only=True, doc="the colour, times its map")
    roughness: float = param(default=0.5, slider=(0, 1), kw_only=True, doc="0 is a mirror and 1 is matt")
    metallic: float = param(default=0.0, slider=(0, 1), kw_only=True, doc="1 for bare metal")
    normal: DataTexture = param(default=None, kw_only=True, doc="a tangent-space normal map, green up")
    normal_strength: float = param(default=1.0, slider=(0, 2), kw_only=True, doc="multiplies its slopes")
    emissive: Color = param(default=None, kw_only=True, doc="light of its own, times its map")
    emissive_strength: float = param(default=1.0, slider=(0, 10), kw_only=True, doc="multiplies that light")
    subsurface: Color = param(default=None, kw_only=True, doc="the colour of light that passes through")
    base_color_map: ColorTexture = param(default=None, kw_only=True, doc="multiplies the base colour")
    metallic_roughness_map: DataTexture = param(
        default=None, kw_only=True, doc="green multiplies the roughness, and blue the metallic"
    )
    emissive_map: ColorTexture = param(default=None, kw_only=True, doc="multiplies the emissive colour")
    occlusion_map: DataTexture = param(default=None, kw_only=True, doc="red multiplies ambient light")
    occlusion_strength: float = param(default=1.0, slider=(0, 1), kw_only=True, doc="how much that counts")
    lit: bool = param(default=True, kw_only=True, doc="if not, it shows its base colour as it is")

    def surface(self, fragment: Fragment) -> Finish:
        """The surface stage. This one reads the parameters; change its result with `_replace`."""

        def read(texture: object) -> Vec4:
            sampler = cast(Sampler | None, texture)
            return sampler(fragment.uv_for(sampler)) if sampler else vec4(1)

        tint, texel, packed = (
            cast(Vec4, self.base_color),
            read(self.base_color_map),
            read(self.metallic_roughness_map),
        )
        normal = fragment.normal
        if normals := cast(Sampler | None, self.normal):
            slopes = vec3(self.normal_strength, self.normal_strength, 1)
            normal = fragment.from_tangent_space(normals.normal(fragment.uv_for(normals)) * slopes)
        glow = vec3(self.emissive_map is not None) if self.emissive is None else cast(Vec4, self.emissive).rgb
        return Finish(
            base_color=to_linear(tint.rgb) * to_linear(texel.rgb) * to_linear(fragment.color.rgb),
            roughness=packed.g * self.roughness,
            metallic=packed.b * self.metallic,
            normal=normal,
            emissive=to_linear(glow) * self.emissive_strength * to_linear(read(self.emissive_map).rgb),
            subsurface=0.0 if self.subsurface is None else to_linear(cast(Vec4, self.subsurface).rgb),
            occlusion=mix(1, read(self.occlusion_map).r, self.occlusion_strength),
            alpha=tint.a * texel.a * fragment.color.a,
        )

    def shade(self, fragment: Fragment) -> Vec4:
        finish = self.surface(fragment)
        if not isinstance(finish, Finish):
            raise TraceError(
                f"surface() gives a Finish, as in Finish(base_color=...), not {describe(finish)}"
            )
        light = _lit(finish, fragment) if self.lit else vec3(finish.base_color)
        return vec4(to_srgb(light + max(vec3(finish.emissive), 0)), finish.alpha)

    def _is_translucent(self) -> bool:
        return self._has_alpha("base_color", "base_color_map")


def _lit(finish: Finish, fragment: Fragment) -> Vec3:
    """GGX with Smith's correlated visibility. A white light of intensity 1 shows matt white as white."""
    normal = fragment.normal if finish.normal is None else normalize(finish.normal)
    base, metallic = max(vec3(finish.base_color), 0), saturate(to_float(finish.metallic))
    roughness = clamp(to_float(finish.roughness), _SMOOTHEST, 1)
    matt, head_on, spread = base * (1 - metallic), mix(0.04, base, metallic), roughness * roughness
    towards_eye, through = max(dot(normal, fragment.view), 1e-3), saturate(vec3(finish.subsurface))

    mirrored = _mirrored_share(head_on, roughness, towards_eye)
    total = (matt * (1 - mirrored) + through * 0.15) * _surroundings(fragment, normal, to_float(1))
    total += mirrored * _surroundings(fragment, reflect(-fragment.view, normal), roughness)
    total *= finish.occlusion
    for light in fragment.lights:
        half, facing = normalize(light.direction + fragment.view), max(dot(normal, light.direction), 0)
        aligned = saturate(dot(normal, half))
        peak = spread / ((1 - aligned * aligned) + (aligned * spread) ** 2)
        visible = 0.5 / (facing * _masking(towards_eye, spread) + towards_eye * _masking(facing, spread))
        reflected = mix(head_on, 1, (1 - saturate(dot(half, fragment.view))) ** 5)
        scattered = mix(matt, peak * peak * visible, reflected) * facing
        scattered += through * _passing(light, fragment.view, aligned, finish.density)
        total += scattered * light.linear_color * light.attenuation
    return total


def _masking(cosine: Float, spread: Float) -> Float:
    return sqrt(mix(cosine * cosine, 1, spread * spread))


def _passing(light: Incoming, view: Vec3, aligned: Float, density: Scalar) -> Float:
    """Unreal Engine 4's subsurface model: a faint wrap round the sides, and a glow against the light."""
    against = saturate(-dot(light.direction, view)) ** 12 * mix(3, 0.1, density)
    return mix(saturate(aligned * density + 1 - density) / (2 * math.pi), 1, against)


def _mirrored_share(head_on: Vec3, roughness: Float, towards_eye: Float) -> Vec3:
    """Karis's fit to the integral of the specular lobe ("Physically Based Shading on Mobile", 2014)."""
    x, y, z, w = vec4(-1, -0.0275, -0.572, 0.022) * roughness + (1, 0.0425, 1.04, -0.04)
    rim = (min(x * x, exp2(-9.28 * towards_eye)) * x + y) * 1.04
    return saturate(head_on * (z - rim) + (w + rim))  # type: ignore[no-any-return]


def _surroundings(fragment: Fragment, direction: Vec3, roughness: Float) -> Vec3:
    """With no environment, a sky that is brighter than the ground gives metal something to show."""
    if environment := fragment.environment:
        level = max(environment.coarsest - 0.5, 0) * roughness * (2 - roughness)
        return to_linear(environment(direction, level=level).rgb)
    return to_linear(fragment.ambient) * mix(0.4, 1.6, smoothstep(-roughness, roughness, direction.y))
