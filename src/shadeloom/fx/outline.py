"""Outlines, by true round dilation."""

from collections.abc import Callable
from typing import Annotated, Literal, cast

from shadeloom import lang
from shadeloom.effect import Effect
from shadeloom.errors import BadValueError
from shadeloom.lang import Bool, Float, Image, IVec2, Pixel, Vec4
from shadeloom.params.declare import Color, Map, param
from shadeloom.params.kinds import ImageKind

_HIDDEN = 0.5  # added to a squared distance, which is otherwise whole, when the seed is hidden
_AROUND = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


class Outline(Effect):
    """Draw a line round objects: every pixel within `width` of their edge."""

    mask: Map | None = param(default=None, doc="the objects, in white; by default, the frame's alpha")
    width: float = param(default=2.0, slider=(0, 64), limits=(None, 256), doc="in pixels")
    color: Color = param(default="white", doc="of the line")
    side: Literal["outer", "inner"] = param(default="outer", doc="outside the objects, or inside them")
    ids: Annotated[object, ImageKind(data=True, takes_integers=True)] | None = param(
        default=None, doc="in place of a mask: a value or colour for each object, and 0 for none"
    )
    depth: Map | None = param(default=None, doc="the depth of the objects alone; larger is further")
    scene_depth: Map | None = param(
        default=None, doc="the depth of everything; where it is nearer, they are hidden"
    )
    hidden_color: Color | None = param(default=None, doc="a second colour, for the hidden parts")
    show: Literal["all", "hidden", "visible"] = param(default="all", doc="which parts get a line")

    def build(self, source: Image) -> Image:
        if (self.show != "all" or self.hidden_color is not None) and (
            self.depth is None or self.scene_depth is None
        ):
            raise BadValueError("Outline needs depth= and scene_depth= to tell which parts are hidden")
        reach = lang.to_int(self.width)
        identity, hidden = self._identity(source), self._hidden(source)

        def start(index: IVec2) -> Float:
            """Seeds are the objects' pixels. For an inner line they are the background's, or with ids all."""
            if self.side == "outer":
                return lang.where(identity(index) == 0, lang.NO_SEED, hidden(index))
            return lang.to_float(identity(index) != 0) * (lang.NO_SEED if self.ids is None else 0)

        squared = lang.squared_distances(start, reach, source.size, None if self.ids is None else identity)

        def lined(pixel: Pixel, found: Float, near: Bool) -> Vec4:
            color, own = source.here, identity(pixel.index)
            line = self._line(lang.fract(found) if self.side == "outer" else hidden(pixel.index))
            if self.side == "inner":
                return lang.vec4(lang.mix(color.rgb, line.rgb, lang.where(near, line.a, 0)), color.a)
            if self.mask is not None or self.ids is not None:
                return lang.over(lang.vec4(line.rgb, lang.where(near, line.a, 0)), color)

            def at_soft_edge() -> Bool:  # the line goes on under it, or there would be a seam
                return lang.min(*(identity(pixel.index + step) for step in _AROUND)) == 0

            under = lang.branch((own != 0) & (color.a < 1), at_soft_edge, lambda: own == 0)
            return lang.where(near & under & (reach > 0) & (line.a > 0), lang.over(color, line), color)

        def shade(pixel: Pixel) -> Vec4:
            found = squared.here.x
            near = lang.floor(found) <= self.width * abs(self.width)
            if self.side == "inner":
                near &= identity(pixel.index) != 0
            elif self.mask is not None or self.ids is not None:
                near &= found >= 1
            return lang.shortcut(~near, lambda: source.here, lambda: lined(pixel, found, near))

        return lang.image(shade, source.size)

    def _identity(self, source: Image) -> Callable[[IVec2], Float]:
        """Which object a pixel shows; 0 is none."""
        if self.ids is not None:
            ids = cast(Image, self.ids)

            def number(pixel: Pixel) -> Vec4:
                rgb = ids(pixel.uv, filter="nearest").rgb
                return lang.vec4(rgb.r if ids.is_grey else lang.dot(lang.round(rgb * 255), (1, 256, 65536)))

            numbers = lang.image(number, source.size, data=True)
            return lambda index: numbers.texel(index).x
        if self.mask is None:
            return lambda index: lang.step(0.5, source.texel(index).a)
        covered = lang.image(
            lambda _: lang.vec4(lang.step(0.5, cast(Image, self.mask).coverage)), source.size, data=True
        )
        return lambda index: covered.texel(index).x

    def _hidden(self, source: Image) -> Callable[[IVec2], Float]:
        if self.depth is None or self.scene_depth is None:
            return lambda index: lang.to_float(0)

        def shade(pixel: Pixel) -> Vec4:
            own, nearest = (
                cast(Image, map)(pixel.uv, filter="nearest").r for map in (self.depth, self.scene_depth)
            )
            return lang.vec4(lang.where(own > nearest + 1e-5 * abs(nearest), _HIDDEN, 0))

        hidden = lang.image(shade, source.size, data=True)
        return lambda index: hidden.texel(index).x

    def _line(self, hidden: Float) -> Vec4:
        seen = cast(Vec4, self.color)
        unseen = seen if self.hidden_color is None else cast(Vec4, self.hidden_color)
        seen, unseen = (
            lang.vec4(each.rgb, each.a * float(self.show != other))
            for each, other in ((seen, "hidden"), (unseen, "visible"))
        )
        return lang.where(hidden > 0, unseen, seen)
