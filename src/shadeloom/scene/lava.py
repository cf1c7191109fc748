"""Lava on a mesh."""

from typing import cast

from shadeloom.fx.lava import LavaFormula
from shadeloom.lang.textures import Sampler
from shadeloom.params.declare import param
from shadeloom.scene.stages import Fragment
from shadeloom.scene.surface import Finish, Surface
from shadeloom.scene.textures import ColorTexture

_REPEATS = 0.55  # of the pattern, in an object's radius


class Lava(LavaFormula, Surface):
    """Fire that glows through drifting rock. With no images it needs no uvs, and has no seams."""

    fire: ColorTexture = param(default=None, doc="the colour of the glow; made from noise by default")
    mask: ColorTexture = param(
        default=None, doc="its red lets the glow through; by default the fire, or cracks"
    )
    roughness = 0.75

    def surface(self, fragment: Fragment) -> Finish:
        fire, mask, normals = cast(list[Sampler | None], [self.fire, self.mask, self.normal])
        place, uv = fragment.local * _REPEATS, fragment.uv
        molten = self._molten(place, uv, fire, mask, normals.normal if normals else None)
        if molten.normal is None:
            normal = fragment.bumped(molten.height * (fragment.radius / _REPEATS))
        else:
            normal = fragment.from_tangent_space(molten.normal)
        return (
            super()
            .surface(fragment)
            ._replace(base_color=molten.crust, normal=normal, emissive=molten.emissive)
        )
