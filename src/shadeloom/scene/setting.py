"""What a whole scene shares."""

from typing import Annotated, Any, Literal

from shadeloom.errors import BadTypeError
from shadeloom.params.declare import Color, param
from shadeloom.params.kinds import Feed, Held, Kind
from shadeloom.params.parameterized import Parameterized
from shadeloom.scene.textures import CubeMap


class Fog(Parameterized):
    """Fog that thickens evenly with depth, measured along the camera's axis."""

    color: Color = param(default="grey", doc="the colour that things fade to")
    start: float = param(default=0.0, slider=(0, 100), doc="the depth at which it begins")
    end: float = param(default=50.0, slider=(1, 500), doc="the depth at which it reaches `amount`")
    amount: float = param(default=0.75, slider=(0, 1), doc="how thick it is at `end`; it goes on up to 1")


class _FogKind(Kind):
    name = "fog"

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        if not isinstance(value, Fog):
            raise BadTypeError(f"takes Fog(color, start, end) or None, not {value!r}")
        return Held(value, effects=(value,))

    def trace(self, held: Held, feed: Feed) -> Any:
        return held.value._traced(feed)


class Setting(Parameterized):
    background: Color = param(default="black", doc="the colour where nothing is drawn; it may be transparent")
    ambient: Color = param(default=(0.47, 0.47, 0.47), doc="the light that comes from everywhere")
    fog: Annotated[Fog | None, _FogKind()] = param(default=None, doc="what distant things fade into")
    environment: CubeMap = param(
        default=None, doc="what lights a Surface, and shows in it, in place of ambient"
    )
    max_lights: int = param(
        default=8, slider=(1, 32), limits=(0, 64), doc="how many lights each object takes"
    )
    falloff: Literal["classic", "fading"] = param(
        default="classic", doc="classic is 1 / (1 + 1.25 d / radius); fading is 1 - sqrt(d / radius)"
    )
