"""Lights, and the numbers that a material gets for each."""

import math
from typing import Any

from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.params.declare import Color, param
from shadeloom.params.parameterized import Parameterized
from shadeloom.scene.camera import Xyz

_COLOR: Any = param(default="white", doc="the colour of the light")
_INTENSITY: Any = param(default=1.0, slider=(0, 4), limits=(0, 1e12), doc="multiplies the colour")
_RADIUS: Any = param(
    default=50.0, slider=(1, 100), limits=(1e-9, None), doc="how far it reaches; it weakens on the way"
)

FALLOFF = 1.25  # the classic one is 1 / (1 + FALLOFF * distance / radius)

# A light is four groups of four numbers, and one more:
#   position, or the direction towards a directional light; 1 / radius
#   colour; intensity
#   cone: an axis and an offset, which give 0 at its outer edge and 1 at its inner one
#   beam: from the position to a tube's other end; 1 / its squared length
#   kind
DIRECTIONAL, SPOT, POINT, TUBE = range(4)
_NO_CONE, _NO_BEAM = (0.0, 0.0, 0.0, 1.0), (0.0, 0.0, 0.0, 0.0)


class Light(Parameterized):
    """The base of all lights. Their parameters are live."""

    enabled: bool = param(default=True, kw_only=True, doc="whether it shines")

    def _numbers(self) -> tuple[float, ...]:
        raise BadTypeError("a light is a DirectionalLight, a PointLight, a SpotLight or a TubeLight")

    def _shine(self) -> tuple[float, ...]:
        return *self._held["color"].numbers[:3], vars(self)["intensity"]

    def _direction(self) -> list[float]:
        direction = vars(self)["direction"]
        if not (length := math.hypot(*direction)):
            raise BadValueError(f"{type(self).__name__}.direction is zero; give the way that it shines")
        return [each / length for each in direction]


class DirectionalLight(Light):
    """Light from far away, the same everywhere."""

    direction: Xyz = param(default=(-0.4, -0.7, -0.6), doc="the way that the light travels")
    color: Color = _COLOR
    intensity: float = _INTENSITY

    def _numbers(self) -> tuple[float, ...]:
        return *(-each for each in self._direction()), 0.0, *self._shine(), *_NO_CONE, *_NO_BEAM, DIRECTIONAL


class PointLight(Light):
    """Light from one point, in all directions."""

    position: Xyz = param(doc="where it is")
    color: Color = _COLOR
    radius: float = _RADIUS
    intensity: float = _INTENSITY

    def _numbers(self) -> tuple[float, ...]:
        return *self.position, 1 / self.radius, *self._shine(), *_NO_CONE, *_NO_BEAM, POINT


class SpotLight(Light):
    """Light from one point, within a cone."""

    position: Xyz = param(doc="where it is")
    direction: Xyz = param(default=(0, -1, 0), doc="the way that it points")
    color: Color = _COLOR
    radius: float = _RADIUS
    intensity: float = _INTENSITY
    angle: float = param(default=30, slider=(1, 90), limits=(0, 180), doc="degrees from its axis to its edge")
    softness: float = param(
        default=0.25, slider=(0, 1), limits=(0, 1), doc="the share of the angle that fades"
    )

    def _numbers(self) -> tuple[float, ...]:
        outer, inner = (math.cos(math.radians(self.angle * share)) for share in (1, 1 - self.softness))
        scale = 1 / max(inner - outer, 1e-4)
        cone = *(each * scale for each in self._direction()), -outer * scale
        return *self.position, 1 / self.radius, *self._shine(), *cone, *_NO_BEAM, SPOT


class TubeLight(Light):
    """Light from a line, such as a beam weapon or a strip lamp."""

    start: Xyz = param(doc="one end")
    end: Xyz = param(doc="the other end")
    color: Color = _COLOR
    radius: float = _RADIUS
    intensity: float = _INTENSITY

    def _numbers(self) -> tuple[float, ...]:
        along = [b - a for a, b in zip(self.start, self.end, strict=True)]
        beam = *along, 1 / max(math.hypot(*along) ** 2, 1e-12)
        return *self.start, 1 / self.radius, *self._shine(), *_NO_CONE, *beam, TUBE
