"""The kinds of parameter. Each checks a value, says what a frame is fed for it, and traces it."""

from __future__ import annotations

import copy
import numbers
import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from shadeloom import lang
from shadeloom.data.color import color_literal, parse_color
from shadeloom.data.gradient import Gradient
from shadeloom.data.layer import FIELDS, Layer
from shadeloom.data.lut import color_table
from shadeloom.errors import BadTypeError, BadValueError, suggest
from shadeloom.formats.images import load_image
from shadeloom.formats.pixels import array_from_pil, is_pil_image
from shadeloom.frames.surfaces import is_surface
from shadeloom.frames.view import DTYPES
from shadeloom.lang.tables import Stage
from shadeloom.lang.values import as_value
from shadeloom.params.frames import array_of, view_of
from shadeloom.params.layers import LayerAtlas, LayerRecords, LayerSize, stamped
from shadeloom.params.sources import Converted, Fixed, FixedTable, Live, Named, Source


class Held(NamedTuple):
    """A parameter's value, ready to be fed to a frame."""

    value: Any
    numbers: tuple[float, ...] = ()
    sources: tuple[Source, ...] = ()
    variant: Hashable = None  # with the counts of the other two, all that the traced graph depends on
    effects: tuple[Any, ...] = ()
    numbers_at: Callable[[float], tuple[float, ...]] | None = None  # for numbers that change by themselves

    def at(self, time: float) -> tuple[float, ...]:
        return self.numbers_at(time) if self.numbers_at else self.numbers


class Feed(Protocol):
    """Gives the traced counterparts of a `Held`'s parts. Ask for each once, in order."""

    is_constant: bool

    def number(self, value: float) -> Any: ...
    def image(self, source: Source, *, data: bool) -> lang.Image: ...
    def table(self, source: Source) -> lang.Table: ...
    def effect(self, effect: Any) -> Any: ...


class Kind:
    name = "anything"  # for help text
    takes_paths = False
    has_state = False  # if so, each object gets its own copy of the default
    options: tuple[str, ...] = ()  # other parameters, which `accept` gets as keywords

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        """A value that no other kind claims is a constant: changing it traces the effect again."""
        if not isinstance(value, Hashable):
            raise BadTypeError(f"cannot be a {type(value).__name__}; use a tuple, or declare it as an image")
        return Held(value, variant=(type(value), value))

    def trace(self, held: Held, feed: Feed) -> Any:
        return held.value

    def adapt(self, traced: Any) -> Any:
        """A value that another effect's `build` passes, as `trace` would give it."""
        return traced

    def literal(self, value: Any) -> Any:
        """The value in the plainest form that means the same, for `repr` and `==`."""
        return os.fspath(value) if isinstance(value, os.PathLike) else value


@dataclass(frozen=True)
class Choice(Kind):
    choices: tuple[Any, ...]

    @property
    def name(self) -> str:  # type: ignore[override]
        return " | ".join(map(repr, self.choices))

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        if not isinstance(value, Hashable) or value not in self.choices:
            raise BadValueError(f"cannot be {value!r}; {suggest(str(value), map(str, self.choices))}")
        value = self.choices[self.choices.index(value)]
        return Held(value, variant=value)


@dataclass(frozen=True)
class Numbers(Kind):
    """A float, an integer, or a vector of `length` of them."""

    whole: bool = False
    length: int = 1
    limits: tuple[float | None, float | None] = (None, None)

    @property
    def name(self) -> str:  # type: ignore[override]
        noun = "integer" if self.whole else "number"
        return noun if self.length == 1 else f"{self.length} {noun}s"

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        if self.length == 1:
            number = self._checked(value)
            return Held(number, (number,))
        if np.shape(np.asarray(value, object)) != (self.length,):
            raise BadTypeError(f"takes {self.name}, not {value!r}")
        vector = tuple(map(self._checked, value))
        return Held(vector, vector)

    def _checked(self, value: Any) -> float:
        if type(value) is not float or self.whole:
            if isinstance(value, int) and value.bit_length() > 1000:
                raise BadValueError("the number is too large")
            if not isinstance(value, numbers.Real) or (self.whole and not float(value).is_integer()):
                raise BadTypeError(f"{value!r} is not {'an integer' if self.whole else 'a number'}")
            if self.whole and abs(float(value)) >= 2**31:
                raise BadValueError(f"{value} does not fit in 32 bits")
            value = int(float(value)) if self.whole else float(value)
        low, high = self.limits
        if low is not None and not value >= low:
            raise BadValueError(f"must be at least {low}, not {value}")
        if high is not None and not value <= high:
            raise BadValueError(f"must be at most {high}, not {value}")
        return value  # type: ignore[no-any-return]

    def trace(self, held: Held, feed: Feed) -> Any:
        traced = [feed.number(number) for number in held.numbers]
        return traced[0] if self.length == 1 else as_value(traced)


class ColorKind(Kind):
    name = "colour"

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        return Held(copy.copy(value), parse_color(value))

    def trace(self, held: Held, feed: Feed) -> lang.Vec4:
        return lang.vec4(*map(feed.number, held.numbers))

    def adapt(self, traced: Any) -> lang.Vec4:
        return traced if isinstance(traced, lang.Vec4) else lang.vec4(lang.vec3(traced), 1)

    def literal(self, value: Any) -> Any:
        return color_literal(value)


@dataclass(frozen=True)
class ImageKind(Kind):
    data: bool
    takes_integers: bool = False  # of any width, as the numbers that they are
    name = "image"
    takes_paths = True

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        source: Source
        if isinstance(value, Layer):
            return Held(
                value,
                value.size,
                (LayerRecords(value), LayerAtlas(value)),
                "layer",
                numbers_at=LayerSize(value),
            )
        if isinstance(value, Named):
            source = value
        elif isinstance(value, str | os.PathLike):
            source = Fixed(load_image(value, raw=self.data))
        elif is_pil_image(value):
            source = Fixed(array_from_pil(value))
        elif isinstance(value, np.ndarray) and (
            value.dtype == bool
            or (self.takes_integers and value.dtype.name not in DTYPES and value.dtype.kind in "iu")
        ):
            source = Converted(value, role)
        else:
            view_of(value, "the image")
            source = Live(value, role)
            if is_surface(value) and not self.data:
                return Held(value, (1.0,), (source,), numbers_at=source.opacity)
        return Held(value, sources=(source,))

    def trace(self, held: Held, feed: Feed) -> lang.Image:
        if isinstance(held.value, Layer):
            size = lang.ivec2(*map(feed.number, held.numbers))
            return stamped(
                lang.Records(feed.table(held.sources[0]), FIELDS), feed.table(held.sources[1]), size
            )
        image = feed.image(held.sources[0], data=self.data)
        return replace(image, opacity=feed.number(1.0)) if held.numbers else image


class GradientKind(Kind):
    name = "gradient"
    takes_paths = True

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        texels = Gradient(pixels_if_surface(value)).texels
        return Held(
            list(value) if isinstance(value, list) else value, texels.shape[:2], (FixedTable(texels),)
        )

    def trace(self, held: Held, feed: Feed) -> lang.Ramp:
        rows, length = map(feed.number, held.numbers)
        return lang.Ramp(feed.table(held.sources[0]), rows, length)

    def literal(self, value: Any) -> Any:
        if isinstance(value, str | os.PathLike):
            return os.fspath(value)
        gradient = Gradient(pixels_if_surface(value))
        return gradient.texels if gradient.source is None else gradient.source


class LutKind(Kind):
    name = "LUT"
    takes_paths = True
    options = ("layout", "index")

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        lut = color_table(pixels_if_surface(value), **options)
        stages = [(lut.shaper, lut.shaper_domain), (lut.cube, lut.cube_domain)]
        present = [(table, domain) for table, domain in stages if table is not None]
        return Held(
            value,
            tuple(number for table, domain in present for number in (len(table), *domain.ravel().tolist())),
            tuple(FixedTable(table) for table, _ in present),
            tuple(table is not None for table, _ in stages),
        )

    def trace(self, held: Held, feed: Feed) -> lang.Grade:
        traced, sources = iter([feed.number(number) for number in held.numbers]), iter(held.sources)

        def stage() -> Stage:
            size, *domain = (next(traced) for _ in range(7))
            return Stage(feed.table(next(sources)), size, lang.vec3(*domain[:3]), lang.vec3(*domain[3:]))

        return lang.Grade(*(stage() if present else None for present in held.variant))  # type: ignore[attr-defined]


def pixels_if_surface(value: Any) -> Any:
    return array_of(value, "the image") if is_surface(value) else value
