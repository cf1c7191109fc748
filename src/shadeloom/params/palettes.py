"""The kinds of parameter that palette effects take, and the annotations that declare them."""

from __future__ import annotations

import numbers
import os
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np

from shadeloom import lang
from shadeloom.data import thresholds
from shadeloom.data.palette import Palette, PaletteLike
from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.formats import srgb
from shadeloom.formats.images import load_image
from shadeloom.formats.pixels import is_pil_image
from shadeloom.frames import arrays
from shadeloom.frames.view import View
from shadeloom.lang.oklab import LIGHT_TO_CONES, ROOTS_TO_OKLAB
from shadeloom.lang.palettes import ColorSet, Thresholds
from shadeloom.params.kinds import Choice, Feed, Held, Kind, Numbers, pixels_if_surface
from shadeloom.params.sources import FixedTable


class PaletteKind(Kind):
    name = "palette"
    takes_paths = True

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        colors = Palette(pixels_if_surface(value)).colors / 255
        cones = srgb.decode(colors[:, :3]) @ np.transpose(LIGHT_TO_CONES)
        oklab = np.cbrt(cones) @ np.transpose(ROOTS_TO_OKLAB)
        return Held(
            list(value) if isinstance(value, list) else value, (), (FixedTable(colors), FixedTable(oklab))
        )

    def trace(self, held: Held, feed: Feed) -> ColorSet:
        colors, oklab = map(feed.table, held.sources)
        return ColorSet(colors, oklab, colors.length)

    def literal(self, value: Any) -> Any:
        return (
            os.fspath(value)
            if isinstance(value, str | os.PathLike)
            else Palette(pixels_if_surface(value)).source
        )


_PATTERNS = {"bayer": thresholds.bayer, "blue": thresholds.blue_noise}


@cache
def _pattern(name: str) -> FixedTable:
    return FixedTable(_PATTERNS[name]()[..., None])


@dataclass(frozen=True)
class DitherKind(Choice):
    choices: tuple[Any, ...] = ("none", *_PATTERNS)

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        name = super().accept("none" if value is None else value, role).value
        return Held(name, sources=(_pattern(name),) if name in _PATTERNS else ())

    def trace(self, held: Held, feed: Feed) -> Thresholds | None:
        return Thresholds(feed.table(held.sources[0]), thresholds.SIDE) if held.sources else None


class _LiveIndices:
    """Integers of any width, as the floats that both back ends read."""

    def __init__(self, owner: Any) -> None:
        self._owner = owner
        self._floats = np.empty(self._integers().shape, np.float32)
        arrays.view(self._floats)

    def _integers(self) -> arrays.Array:
        found = getattr(self._owner, "indices", self._owner)
        if not isinstance(found, np.ndarray) or found.dtype.kind not in "biu":
            given = f"an array of {found.dtype}" if isinstance(found, np.ndarray) else type(found).__name__
            raise BadTypeError(f"takes an integer, an array of integers or a PaletteCanvas, not {given}")
        if found.ndim != 2:
            raise BadValueError(f"takes one index a pixel, as (height, width), not shape {found.shape}")
        return found

    def view(self, time: float) -> View:
        self._floats[...] = self._integers()
        return arrays.view(self._floats)


class IndicesKind(Kind):
    name = "integer or array of integers"
    takes_paths = True

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        if isinstance(value, numbers.Real):
            return Numbers(whole=True).accept(value, role)
        found = value
        if isinstance(value, str | os.PathLike):
            found = load_image(value, raw=True)
        elif is_pil_image(value):
            found = np.array(value)  # an indexed image gives its indices
        return Held(value, sources=(_LiveIndices(found),))

    def trace(self, held: Held, feed: Feed) -> lang.Int | lang.Image:
        return (
            feed.image(held.sources[0], data=True) if held.sources else lang.to_int(feed.number(held.value))
        )


# What each is while tracing stands beside it.
Swatches: TypeAlias = Annotated[PaletteLike, PaletteKind()]  # ColorSet
Dither: TypeAlias = Annotated[Literal["none", "bayer", "blue"] | None, DitherKind()]  # Thresholds, or None
Indices: TypeAlias = Annotated[object, IndicesKind()]  # Int, or an Image of whole numbers
