"""The base of all materials."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from shadeloom.backends.gl.meshes.draws import Sampled, TextShading
from shadeloom.errors import BadTypeError
from shadeloom.lang import Vec3, Vec4, vec3
from shadeloom.params.declare import param
from shadeloom.params.kinds import Held
from shadeloom.params.parameterized import Parameterized
from shadeloom.scene.geometry import Array
from shadeloom.scene.lights import Light
from shadeloom.scene.setting import Fog
from shadeloom.scene.stages import Fragment, Vertex
from shadeloom.scene.textures import is_translucent, sampled

if TYPE_CHECKING:
    from shadeloom.scene.mesh import Mesh


class Material(Parameterized):
    """Override `shade`, and `vertex` to move the mesh. For a lit material, subclass `Surface`."""

    double_sided: bool = param(default=False, kw_only=True, doc="whether the backs of faces are drawn too")
    alpha_mode: Literal["auto", "opaque", "mask", "blend"] = param(
        default="auto", kw_only=True, doc="what alpha does; auto blends if the colour or its map has any"
    )
    alpha_cutoff: float = param(default=0.5, slider=(0, 1), kw_only=True, doc="mask drops alphas below this")
    fog: bool = param(default=True, kw_only=True, doc="whether the scene's fog covers it")

    def vertex(self, vertex: Vertex) -> Vec3:
        """How far to move a vertex, in the world. Normals follow an offset that depends on position."""
        return vec3(0)

    def shade(self, fragment: Fragment) -> Vec4:
        """The colour of a fragment: sRGB-encoded, not clamped, with straight alpha."""
        raise BadTypeError(f"{type(self).__name__} has no colour; give it a shade method")

    def refine(self, mesh: Mesh, model: Array) -> Mesh:
        """The mesh to draw for an object with this 4x4 matrix. It is asked on each frame, so keep it."""
        return mesh

    def _hold(self, name: str, held: Held) -> None:
        super()._hold(name, held)
        vars(self).pop("_kin", None)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key not in ("_kin", "_packs")}

    def _is_translucent(self) -> bool:
        return False

    def _has_alpha(self, color: str, texture: str) -> bool:
        return self._held[color].numbers[3] < 1 or is_translucent(self._held[texture])

    def _alpha_mode(self) -> str:
        if self.alpha_mode == "auto":
            return "blend" if self._is_translucent() else "opaque"
        return self.alpha_mode


class DrawState(NamedTuple):
    """What one object is drawn with. Matrices are 4x4, and multiply column vectors."""

    mesh: Mesh
    model: Array
    view: Array
    projection: Array
    lights: tuple[Light, ...]  # those that it takes, in world space, directional ones first
    ambient: tuple[float, ...]  # RGBA
    fog: Fog | None
    time: float
    size: tuple[int, int]


class GlslMaterial(Material):
    """A material that brings its own shaders. Each object that has one is a draw of its own.

    The vertex shader may take `vec3 a_position`, `vec3 a_normal`, `vec2 a_uv`, `vec2 a_uv2`,
    `vec4 a_tangent` and `vec4 a_color`. Unless it is blended, it should write an alpha of 1.
    """

    def glsl(self, state: DrawState) -> TextShading:
        raise NotImplementedError

    def _sampled(self, name: str, time: float = 0.0) -> Sampled:
        """One of its own texture or cube map parameters, for `TextShading.textures`."""
        return sampled(self._held[name].sources[0], time)
