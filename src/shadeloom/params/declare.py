"""Reading an effect's declarations."""

from __future__ import annotations

import inspect
import math
import sys
import types
import typing
from dataclasses import Field, dataclass, replace
from enum import EnumType
from functools import cached_property
from typing import Annotated, Any, ClassVar, Final, Literal, TypeAlias, Union, get_args, get_origin

import numpy as np

from shadeloom import lang
from shadeloom.data.color import ColorLike
from shadeloom.data.gradient import GradientLike
from shadeloom.data.keys import Keys
from shadeloom.data.lut import LutSource
from shadeloom.errors import BadTypeError, BadValueError, Error
from shadeloom.params.kinds import Choice, ColorKind, GradientKind, Held, ImageKind, Kind, LutKind, Numbers
from shadeloom.params.text import storing

REQUIRED: Any = inspect.Parameter.empty

# Annotations for parameters that are not plain numbers or choices, and what each is while tracing.
Color: TypeAlias = Annotated[ColorLike, ColorKind()]  # Vec4
Picture: TypeAlias = Annotated[object, ImageKind(data=False)]  # Image
Map: TypeAlias = Annotated[object, ImageKind(data=True)]  # Image of numbers
Colors: TypeAlias = Annotated[GradientLike, GradientKind()]  # Ramp
Grading: TypeAlias = Annotated[LutSource, LutKind()]  # Grade

_KINDS: dict[Any, Kind] = {
    float: Numbers(),
    int: Numbers(whole=True),
    bool: Choice((False, True)),
    lang.Float: Numbers(),
    lang.Int: Numbers(whole=True),
    lang.Vec2: Numbers(length=2),
    lang.IVec2: Numbers(whole=True, length=2),
    lang.Vec3: Numbers(length=3),
    lang.Vec4: Numbers(length=4),
    lang.Image: ImageKind(data=False),
}


@dataclass(frozen=True)
class Parameter:
    default: Any = REQUIRED
    slider: tuple[float, float] | None = None
    limits: tuple[float | None, float | None] = (None, None)
    doc: str = ""
    kw_only: bool = False
    name: str = ""
    role: str = ""  # "Hsv.hue"
    kind: Kind = Kind()  # noqa: RUF009
    optional: bool = False

    def accept(self, value: Any, **options: Any) -> Held:
        if value is None and self.optional:
            return Held(None)
        try:
            if isinstance(value, Keys):
                return self._keyed(value, options)
            return self.kind.accept(value, self.role, **options)
        except Error as error:
            raise type(error)(f"{self.role}: {error}") from error.__cause__

    def _keyed(self, keys: Keys, options: dict[str, Any]) -> Held:
        accepted = [self.kind.accept(value, self.role, **options) for value in keys.values]
        first = accepted[0]
        for held in accepted:
            if held.sources or held.effects or held.numbers_at or not held.numbers:
                raise BadTypeError(f"only numbers and colours take Keys; give one value ({self.kind.name})")
            if (held.variant, len(held.numbers)) != (first.variant, len(first.numbers)):
                raise BadValueError("every key must have a value of the same form")
            if not all(map(math.isfinite, held.numbers)):
                raise BadValueError(f"a key must be finite, not {held.value}")
        return first._replace(
            value=keys.with_values([held.value for held in accepted]),
            numbers_at=keys.with_values([held.numbers for held in accepted]).numbers_at,
        )

    def literal(self, value: Any) -> Any:
        if value is None:
            return None
        if isinstance(value, Keys):
            return value.with_values([self.kind.literal(each) for each in value.values])
        store = storing.get()
        return store(self, self.kind.literal(value)) if store else self.kind.literal(value)

    @cached_property
    def held_default(self) -> Held:
        return self.accept(self.default)


def param(
    default: Any = REQUIRED,
    *,
    slider: tuple[float, float] | None = None,
    limits: tuple[float | None, float | None] = (None, None),
    doc: str = "",
    kw_only: bool = False,
) -> Any:
    """Declare a parameter of an effect. The annotation says what kind it is.

    `slider` is the range worth exploring, and only guides; a value outside `limits` is refused.
    """
    return Parameter(default, slider, limits, doc, kw_only)


def declared_in(cls: type, inherited: dict[str, Parameter]) -> dict[str, Parameter]:
    """The parameters in one class's own body. As in a dataclass, an annotation alone declares one."""
    annotations = inspect.get_annotations(cls)
    bare = [name for name, value in vars(cls).items() if isinstance(value, Parameter) or name in inherited]
    found = {}
    for name in dict.fromkeys([*annotations, *bare]):
        if name.startswith("_"):
            continue
        value = vars(cls).get(name, REQUIRED)
        if isinstance(value, Field):
            raise BadTypeError(f"{cls.__name__}.{name}: write sl.param(default=...) in place of field(...)")
        parent = inherited.get(name, Parameter())
        declaration = value if isinstance(value, Parameter) else replace(parent, default=value)
        annotation = _resolved(cls, name, annotations.get(name, _type_of(declaration.default)))
        if annotation is not ClassVar and get_origin(annotation) is not ClassVar:
            kind, optional = _kind_of(_sized(annotation, declaration.default))
            if name in inherited and (name not in annotations or type(kind) is Kind):
                kind, optional = parent.kind, parent.optional  # a subclass that only sets a default
            elif isinstance(kind, Numbers):
                kind = replace(kind, limits=declaration.limits)
            optional = optional or declaration.default is None
            found[name] = replace(declaration, name=name, kind=kind, optional=optional)
    return found


def _type_of(default: object) -> Any:
    return float if type(default) is int or default is REQUIRED else type(default)


def _sized(annotation: Any, default: object) -> Any:
    """A tuple of numbers whose length only the default tells."""
    vague = annotation in (tuple, tuple[float, ...])
    if vague and isinstance(default, tuple) and all(isinstance(each, int | float) for each in default):
        return types.GenericAlias(tuple, (float,) * len(default))
    return annotation


def _resolved(cls: type, name: str, annotation: Any) -> Any:
    if not isinstance(annotation, str):
        return annotation
    try:
        return eval(annotation, vars(sys.modules.get(cls.__module__, typing)), dict(vars(cls)))
    except NameError as error:
        raise BadTypeError(f"{cls.__name__}.{name}: {error}; import it at the top of the module") from None


def _kind_of(annotation: Any) -> tuple[Kind, bool]:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin in (Union, types.UnionType):
        kinds = [_kind_of(arg)[0] for arg in args if arg is not type(None)]
        return Numbers() if float in args and int in args else kinds[0], type(None) in args
    if origin is Final:
        return _kind_of(args[0])
    if isinstance(annotation, EnumType):
        return Choice(tuple(annotation)), False
    if isinstance(annotation, type) and issubclass(annotation, np.floating):
        return Numbers(), False
    if origin is Annotated:
        return next((each for each in args if isinstance(each, Kind)), _kind_of(args[0])[0]), False
    if origin is Literal:
        return Choice(args), None in args
    if origin is tuple and 2 <= len(args) <= 4 and set(args) <= {float, int}:
        return Numbers(whole=float not in args, length=len(args)), False
    return _KINDS.get(annotation) or getattr(annotation, "_kind", None) or Kind(), False
