"""Lava: one formula, for a flat picture and for a mesh."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

from shadeloom.effect import Effect
from shadeloom.lang import (
    Float,
    Image,
    Pixel,
    Vec2,
    Vec3,
    Vec4,
    dot,
    exp2,
    fbm,
    max,
    mix,
    mod,
    noise,
    normalize,
    saturate,
    smoothstep,
    to_linear,
    to_srgb,
    vec3,
    vec4,
)
from shadeloom.lang.materials import cells, panner
from shadeloom.params.declare import Color, Map, Picture, param
from shadeloom.params.parameterized import Parameterized

Place = TypeVar("Place", Vec2, Vec3)
Reader = Callable[[Vec2], Vec4]


class Molten(NamedTuple):
    emissive: Vec3  # linear light
    crust: Vec3  # the linear colour of the rock
    height: Float  # of the rock, in the units of the place
    normal: Vec3 | None  # in tangent space, if there is a normal map


class LavaFormula(Parameterized):
    """Three panners: fire glows through a mask, which is a normal map's red plus a second fire's."""

    scale: float = param(default=1.0, slider=(0.2, 5), kw_only=True, doc="how often the pattern repeats")
    brightness: float = param(default=10.0, slider=(0, 40), kw_only=True, doc="multiplies the glow")
    fire_speed: tuple[float, float] = param(
        default=(0.03, -0.05), slider=(-0.2, 0.2), kw_only=True, doc="how far the fire pans in a second"
    )
    mask_speed: tuple[float, float] = param(
        default=(0.01, -0.015), slider=(-0.2, 0.2), kw_only=True, doc="how far the mask pans in a second"
    )
    normal_speed: tuple[float, float] = param(
        default=(0.01, -0.015),
        slider=(-0.2, 0.2),
        kw_only=True,
        doc="how far the normal map pans in a second",
    )
    crust: Color = param(default="#38302e", kw_only=True, doc="the colour of the cooled rock")

    def _molten(
        self,
        place: Place,
        uv: Vec2,
        fire: Reader | None,
        mask: Reader | None,
        normal: Callable[[Vec2], Vec3] | None,
    ) -> Molten:
        """Images are read at `uv`. What stands in for a missing one is made at `place`."""

        def panned(position: Any, speed: tuple[float, float]) -> Any:
            return panner(position * self.scale, (*speed, 0.0)[: len(position)])

        flames = to_linear(fire(panned(uv, self.fire_speed)).rgb) if fire else None
        if mask := mask or fire:
            opening = to_linear(mask(panned(uv, self.mask_speed)).r)
        else:
            opening = _cracks(panned(place, self.mask_speed))
        bumps = normal(panned(uv, self.normal_speed)) if normal else None
        grain = fbm(panned(place, self.normal_speed) * 22, 3, seed=11)
        glow = max((grain * 0.9 if bumps is None else bumps.x) + mix(-1, 1.8, opening), 0)
        if flames is None:
            flames = _flames(panned(place, self.fire_speed), glow)
        height = (grain * 0.012 - smoothstep(0.1, 0.7, opening) * 0.016) * (1 / max(abs(self.scale), 1e-3))
        rock = to_linear(cast(Vec4, self.crust).rgb) * ((1 + grain * 1.5) * saturate(1 - glow))
        return Molten(flames * (glow * self.brightness), rock, height, bumps)


def _cracks(place: Place) -> Float:
    """Plates of rock, with seams that widen here and there into pools."""
    bend, pools = noise(place * 6.3, seed=1), noise(place * 1.9, seed=2)
    plates = cells(place * 4.5 + bend * 0.45 + pools * 0.6, seed=3)
    width = 0.11 + 0.7 * smoothstep(-0.1, 0.45, pools) ** 2
    return 0.2 + 0.8 * exp2((plates.x - plates.y) * 2 / width) * (0.78 + pools * 0.5)


def _flames(place: Place, glow: Float) -> Vec3:
    """Dull red where it is cool, and through orange to yellow where it is hot."""
    heat = saturate(glow * 0.55 + fbm(place * 9, 2, seed=7) * 0.9)
    return vec3(0.05 + 0.15 * heat, 0.002 + 0.042 * heat * heat, 0.0002 + 0.003 * heat**4)


class Lava(LavaFormula, Effect):
    """Flowing lava in place of the frame's colours. It keeps the alpha, so it fills a sprite or text."""

    fire: Picture = param(default=None, doc="the colour of the glow; made from noise by default")
    mask: Picture = param(default=None, doc="its red lets the glow through; by default the fire, or cracks")
    normal: Map = param(default=None, doc="a normal map for the rock, whose red also opens the mask")
    size: float = param(default=400, slider=(50, 1000), doc="pixels to one repeat of an image, at scale 1")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        fire, mask, normals = (
            each and partial(_tiled, each)
            for each in cast(list[Image | None], [self.fire, self.mask, self.normal])
        )
        unpacked = (lambda uv: normals(uv).rgb * 2 - 1) if normals else None
        place = pixel.xy * (1 / self.size)
        molten = self._molten(place, place, fire, mask, unpacked)
        if molten.normal is None:  # lit from the top left, by how much higher the rock is there
            beside = place - 0.003 / self.scale
            rise = self._molten(beside, beside, fire, mask, None).height - molten.height
            light = 0.7 - rise * self.scale * 330
        else:
            light = 0.3 + dot(normalize(molten.normal), (-0.6, 0.6, 0.5))
        return vec4(to_srgb(molten.emissive + molten.crust * max(light, 0.1)), source.here.a)


def _tiled(image: Image, uv: Vec2) -> Vec4:
    return image(mod(uv, 1.0), edge="repeat")
