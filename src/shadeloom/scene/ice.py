"""Ice, with icicles."""

from __future__ import annotations

from typing import cast
from weakref import WeakKeyDictionary

import numpy as np

from shadeloom.lang import (
    Float,
    Vec2,
    Vec3,
    Vec4,
    fbm,
    max,
    mix,
    noise,
    normalize,
    saturate,
    smoothstep,
    to_float,
    to_linear,
    vec2,
    vec3,
)
from shadeloom.lang.materials import blend_normals, cells, fresnel
from shadeloom.lang.textures import Sampler
from shadeloom.params.declare import Color, param
from shadeloom.scene import geometry
from shadeloom.scene.geometry import Array
from shadeloom.scene.mesh import Mesh
from shadeloom.scene.stages import Fragment, Vertex
from shadeloom.scene.subdivision import subdivided
from shadeloom.scene.surface import Finish, Surface
from shadeloom.scene.textures import DataTexture

_EDGES_PER_ICICLE = 7
_KEPT_PER_MESH = 8
_refined: WeakKeyDictionary[Mesh, dict[tuple[float, ...], Mesh | None]] = WeakKeyDictionary()


class Ice(Surface):
    """Blue ice that pales at its rim and grows icicles wherever it faces down. Sizes follow the object's."""

    dark: Color = param(default="#4f7180", doc="the colour where it faces the eye")
    light: Color = param(default="#a9c7ec", doc="the colour at its rim")
    rim: float = param(default=2.5, slider=(1, 8), doc="the Fresnel exponent; higher is a thinner rim")
    scale: float = param(default=1.0, slider=(0.2, 5), doc="how often the bumps and normal maps repeat")
    detail: DataTexture = param(default=None, doc="a second normal map, such as sand over rock")
    icicles: float = param(default=0.6, slider=(0, 2), doc="their greatest length, in radii of the object")
    icicle_density: float = param(
        default=6.0, slider=(2, 16), limits=(0.01, 64), doc="how many there are along a radius of the object"
    )
    icicle_map: DataTexture = param(default=None, doc="their lengths as seen from above, in place of noise")
    roughness = 0.3
    subsurface = "#4da5b6"

    def vertex(self, vertex: Vertex) -> Vec3:
        below = (vertex.position - vertex.center) * (1 / vertex.radius)
        x, _, z = vertex.axes  # the pattern turns with the object, about the vertical
        heading = normalize(vec2(x.x + z.z + 1e-3, x.z - z.x))
        place = heading * below.x * (1, -1) + heading.yx * below.z
        downward = smoothstep(0.15, 0.9, -vertex.welded_normal.y)
        return vec3(0, -self._icicle(place) * downward * self.icicles * vertex.radius, 0)

    def _icicle(self, place: Vec2) -> Float:
        if lengths := cast(Sampler | None, self.icicle_map):
            return lengths(place * 0.5 + 0.5).r
        nearest, following, size = cells(place * self.icicle_density, seed=5)
        # Each comes to nothing where it meets a neighbour of another size.
        cone = saturate(1 - nearest * 1.9) * smoothstep(0, 0.3, following - nearest)
        return cone * (0.25 + 0.75 * cone) * (0.2 + 0.8 * size * size)  # type: ignore[no-any-return]

    def surface(self, fragment: Fragment) -> Finish:
        place = fragment.local * self.scale
        melt = fbm(place * 2.5, 3, seed=1)
        normal = self._normal(fragment, place, melt)
        rim = fresnel(normal, fragment.view, self.rim)
        dark, light = (to_linear(cast(Vec4, each).rgb) for each in (self.dark, self.light))
        frost = smoothstep(0.02, 0.3, melt)
        plain = super().surface(fragment)
        return plain._replace(
            base_color=mix(dark, light, max(rim, frost * 0.45)),
            roughness=saturate(self.roughness + melt),
            normal=normal,
            subsurface=saturate(vec3(plain.subsurface) + rim),
        )

    def _normal(self, fragment: Fragment, place: Vec3, melt: Float) -> Vec3:
        given = filter(None, cast(list[Sampler | None], [self.normal, self.detail]))
        if normals := [each.normal(fragment.uv_for(each) * self.scale) for each in given]:
            slopes = vec3(self.normal_strength, self.normal_strength, 1)
            return fragment.from_tangent_space(blend_normals(*normals) * slopes)
        rock, sand = cells(place * 3.5 + melt, seed=2).x ** 2, noise(place * 30, seed=3)
        height = (rock * 0.07 + melt * 0.05 + sand * saturate(melt * 4 + 0.2) * 0.008) * self.normal_strength
        return fragment.bumped(height * (fragment.radius / max(abs(to_float(self.scale)), 1e-3)))

    def refine(self, mesh: Mesh, model: Array) -> Mesh:
        if self.icicles == 0:
            return mesh
        # Both are rounded, so that a turning object or a moving slider seldom needs another mesh.
        down = np.rint(geometry.unit(-np.linalg.pinv(model[:3, :3])[:, 1]) * 2)
        steps = 2 ** (np.ceil(np.log2(self._held["icicle_density"].numbers[0] * _EDGES_PER_ICICLE) * 2) / 2)
        kept, key = _refined.setdefault(mesh, {}), (*down.tolist(), float(steps))
        if key not in kept:
            if len(kept) == _KEPT_PER_MESH:
                del kept[next(iter(kept))]
            wanted = geometry.face_normals(mesh.vertices, mesh.faces) @ geometry.unit(down) > -0.3
            finer = subdivided(mesh, wanted, mesh.bounds[3] / steps)
            kept[key] = None if finer is mesh else finer  # a mesh that held itself would never be freed
        return kept[key] or mesh
