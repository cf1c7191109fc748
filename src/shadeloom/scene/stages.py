"""What a material is told about a vertex and about a fragment. All of it is traced, and in world space."""

from dataclasses import dataclass

from shadeloom.lang import TIME, Float, Vec2, Vec3, Vec4, cross, dot, normalize, sign, where
from shadeloom.lang.textures import CubeSampler, Sampler, ddx, ddy


@dataclass(frozen=True, eq=False)
class Point:
    position: Vec3
    local: Vec3
    """The position on the mesh itself, scaled to lie within 1 of (0, 0, 0). It moves with the object."""
    normal: Vec3
    uv: Vec2
    uv2: Vec2
    color: Vec4
    """The vertex colour, sRGB-encoded; white if the mesh has none."""
    center: Vec3
    """The middle of the object."""
    radius: Float
    """The size of the object."""
    axes: tuple[Vec3, Vec3, Vec3]
    """The ways that the object's own x, y and z point."""

    @property
    def time(self) -> Float:
        return TIME

    def uv_for(self, texture: Sampler) -> Vec2:
        return self.uv2 if texture.uv_set else self.uv


@dataclass(frozen=True, eq=False)
class Vertex(Point):
    welded_normal: Vec3
    """The same for all vertices at one place, so that an offset made from it opens no crack."""


@dataclass(frozen=True, eq=False)
class Incoming:
    """One light, as it arrives at a fragment."""

    direction: Vec3
    """Towards the light."""
    attenuation: Float
    color: Vec3
    """Encoded, times the intensity."""
    linear_color: Vec3
    directional: bool


@dataclass(frozen=True, eq=False)
class Fragment(Point):
    tangent: Vec3
    """Towards the right of a texture."""
    bitangent: Vec3
    """Towards the top of a texture."""
    view: Vec3
    """Towards the eye."""
    depth: Float
    """The distance from the eye along the camera's axis."""
    lights: tuple[Incoming, ...]
    ambient: Vec3
    environment: CubeSampler | None

    def from_tangent_space(self, normal: Vec3) -> Vec3:
        """A normal map's direction in the world."""
        return normalize(self.tangent * normal.x + self.bitangent * normal.y + self.normal * normal.z)

    def bumped(self, height: Float) -> Vec3:
        """The normal if the surface were raised by `height`. It needs no uvs (Mikkelsen, 2010)."""
        across, down = cross(ddy(self.position), self.normal), cross(self.normal, ddx(self.position))
        area = dot(ddx(self.position), across)
        slope = (across * ddx(height) + down * ddy(height)) * sign(area)
        return where(abs(area) > 0, normalize(self.normal - slope * (1 / abs(area))), self.normal)
