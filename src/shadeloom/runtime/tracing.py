"""Running an effect's Python once, to get its graph."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import Any

from shadeloom import lang
from shadeloom.errors import Error, TraceError
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Node, Op, Type, const, make
from shadeloom.ir.node import intern
from shadeloom.lang.pixel import FIRST_PARAMETER
from shadeloom.lang.values import as_value, describe, from_nodes
from shadeloom.params.feedback import Previous, Slot
from shadeloom.params.sources import Source

_PACKAGE = str(Path(__file__).parents[1])
_CHANNELS: dict[int, tuple[int | Node, ...]] = {
    1: (0, 0, 0, const(1.0)),
    2: (0, 0, 0, 1),
    3: (0, 1, 2, const(1.0)),
    4: (0, 1, 2, 3),
}


def _parameter(index: int, type: Type) -> Node:
    return intern(Op.PARAM, type, (), index)


class LiveFeed:
    """Stands for what each frame supplies: its numbers, and then each image's width and height."""

    is_constant = False
    copy: Node  # once traced: the image that a look which did nothing would give

    def __init__(self, number_count: int, formats: Sequence[PixelFormat], *, normalized: bool) -> None:
        self.formats = list(formats)
        self.extra_sources: list[Source] = []
        self.kept: dict[int, Node] = {}  # the images that feedback keeps, by its slot
        self._normalized = normalized
        self._first_size = FIRST_PARAMETER + number_count
        self._numbers, self._slots = count(FIRST_PARAMETER), count()

    @property
    def is_strided(self) -> bool:
        """Whether the CPU must gather each texel of the frame. It then does so once, into a buffer."""
        return self.formats[0].step is None and not self._normalized

    def slot(self, source: Source | None) -> int:
        return next(self._slots)

    def number(self, value: float) -> Any:
        return from_nodes(
            [_parameter(next(self._numbers), Type.INT if isinstance(value, int) else Type.FLOAT)]
        )

    def _size(self, slot: int) -> lang.IVec2:
        return lang.IVec2(*(_parameter(self._first_size + 2 * slot + axis, Type.INT) for axis in (0, 1)))

    def image(self, source: Source | None, *, data: bool) -> lang.Image:
        slot = self.slot(source)
        format = self.formats[slot]
        white = format.white
        return lang.Image(
            make(Op.INPUT, attr=slot),
            self._size(slot),
            _CHANNELS[format.channels],
            white=1.0 if self._normalized else white,
            is_data=data,
            middle=0.5 if white == 1 else (white + 1) / 2 / white,
        )

    def table(self, source: Source) -> lang.Table:
        slot = self.slot(source)
        return lang.Table(make(Op.INPUT, attr=slot), self._size(slot).x)

    def effect(self, effect: Any) -> Any:
        return effect._traced(self) if effect.enabled else effect


class _ConstantFeed(LiveFeed):
    """For an effect that another's `build` makes or finds: its values are those it has now."""

    is_constant = True

    def __init__(self, live: LiveFeed) -> None:
        vars(self).update(vars(live))

    def slot(self, source: Source | None) -> int:
        assert source is not None
        if isinstance(source, Slot):
            raise TraceError("inside build(), pass this effect a Feedback that is one of your own parameters")
        self.extra_sources.append(source)
        self.formats.append(source.view(0.0).format)
        return len(self.formats) - 1

    def number(self, value: float) -> Any:
        return as_value(value)


_feed: ContextVar[LiveFeed] = ContextVar("feed")


def trace(look: Any, feed: LiveFeed, *, stretch: bool = False) -> Node:
    """The IMAGE node for what `look` makes of input 0, stretched to the size of `out` if asked."""
    token = _feed.set(feed)
    try:
        frame = feed.image(None, data=False)
        copy = lang.image(lambda _: frame.here, frame.size)
        feed.copy = copy.node
        result: lang.Image = feed.effect(look).build(copy if feed.is_strided else frame)
        return lang.image(lambda _: result.here, lang.OUTPUT_SIZE if stretch else result.size).node
    finally:
        _feed.reset(token)


def build(method: Callable[[Any, lang.Image], lang.Image], effect: Any, source: lang.Image) -> lang.Image:
    name = type(effect).__name__
    if not isinstance(source, lang.Image):
        raise TraceError(
            f"{name}.build() is for use in another effect's build(); to run it, call apply(frame)"
        )
    try:
        traced = effect if "_is_traced" in vars(effect) else effect._traced(_ConstantFeed(_feed.get()))
        result = _built(method, traced, source)
        if not isinstance(result, lang.Image):
            raise TraceError(f"build() gives an Image, as from image(...), not {describe(result)}")
    except TraceError as error:
        if not vars(error).get("placed"):
            error.args = (f"{name}{users_line(error)}: {error}",)
            vars(error)["placed"] = True
        raise
    for value in vars(traced).values():
        if isinstance(value, Previous):
            result = _kept(result, value)
    return result


def _built(method: Callable[[Any, lang.Image], lang.Image], traced: Any, source: lang.Image) -> lang.Image:
    try:
        return method(traced, source)
    except (TypeError, AttributeError) as error:
        if isinstance(error, Error):
            raise
        hint = "see shadeloom.lang for what traced values, images and pixels can do"
        raise TraceError(f"{error}; {hint}").with_traceback(error.__traceback__) from None


def _kept(result: lang.Image, previous: Previous) -> lang.Image:
    """A result that is drawn into a feedback's buffer, and read on from there."""
    kept, slot = _feed.get().kept, previous.node.attr
    if slot in kept:  # an effect that this one passed its feedback to
        return result
    kept[slot] = lang.image(lambda _: result.here, result.size).node
    channels = (0, 1, 2, 3 if result.has_alpha else const(1.0))
    return lang.Image(make(Op.INPUT, attr=slot + 1), result.dimensions, channels)


def users_line(error: Exception) -> str:
    outside = [
        each for each in traceback.extract_tb(error.__traceback__) if not each.filename.startswith(_PACKAGE)
    ]
    return f", at {outside[-1].filename}:{outside[-1].lineno}" if outside else ""
