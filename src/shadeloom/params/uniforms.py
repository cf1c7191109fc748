"""The kinds of parameter that a user's shader brings with it."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from shadeloom.assets import Assets
from shadeloom.assets.shader import Shader, is_asset_name, is_source
from shadeloom.data.color import parse_color
from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.formats.glsl import Declaration
from shadeloom.params.feedback import Feedback
from shadeloom.params.kinds import Feed, Held, ImageKind, Kind, Numbers
from shadeloom.params.sources import Fixed

MAX_NUMBERS = 16384


class AssetsKind(Kind):
    name = "assets"
    takes_paths = True

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        return Held(value if isinstance(value, Assets) else Assets(value))

    def literal(self, value: Any) -> Any:
        return list(map(os.fspath, value.paths))


class ShaderKind(Kind):
    """Traces to the `Shader`. Each effect has its own, since it remembers the last text that worked."""

    name = "GLSL"
    takes_paths = True
    options = ("assets",)

    def stages(self, value: Any) -> tuple[Any, ...]:
        if not isinstance(value, str | os.PathLike):
            raise BadTypeError(f"takes GLSL as a str, or the name of a file, not {type(value).__name__}")
        if not is_source(value) and not os.fspath(value).strip():
            raise BadValueError("is empty; give GLSL, or the name of a file")
        return (value,)

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        return Held(value, variant=Shader(self.stages(value), options.get("assets")))

    def trace(self, held: Held, feed: Feed) -> Any:
        return held.variant


class DefinesKind(Kind):
    """Traces to pairs of a macro's name and its text."""

    name = "macros"

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        if isinstance(value, list | tuple | set | frozenset) and all(isinstance(each, str) for each in value):
            value = dict.fromkeys(sorted(value), True)
        if not isinstance(value, Mapping):
            raise BadTypeError(f"takes a dict such as {{'STEPS': 8}}, or a list of names, not {value!r}")
        pairs = [_macro(name, each) for name, each in value.items() if each is not None and each is not False]
        return Held(dict(value), variant=tuple(pairs))

    def trace(self, held: Held, feed: Feed) -> Any:
        return held.variant


def _macro(name: object, value: object) -> tuple[str, str]:
    if not isinstance(name, str) or not re.fullmatch(r"(?!GL_)[A-Za-z_]\w*", name, re.ASCII):
        raise BadValueError(f"{name!r} cannot name a macro; use letters, digits and underscores")
    if isinstance(value, list | tuple) and 2 <= len(value) <= 4:
        return name, f"vec{len(value)}({', '.join(_macro(name, each)[1] for each in value)})"
    if isinstance(value, int | np.integer):
        return name, str(int(value))
    if isinstance(value, float | np.floating) and math.isfinite(value):
        return name, repr(float(value))
    if not isinstance(value, str) or not value.isprintable() or re.search(r"/[/*]|[\\#]", value):
        raise BadValueError(
            f"{name} cannot be {value!r}; give a number, or one line of GLSL without comments"
        )
    return name, value


@dataclass(frozen=True)
class UniformKind(Kind):
    """Numbers for a uniform of any type. Traces to a list of them, or to None if it has not been set."""

    declaration: Declaration

    @property
    def length(self) -> int:
        return math.prod(self.declaration.shape or ())

    @property
    def name(self) -> str:  # type: ignore[override]
        each = self.declaration
        if each.count != 0 or each.shape is None or len(each.shape) > 1 or each.element is bool:
            return each.type + ("" if each.count == 0 else f"[{each.count or ''}]")
        return Numbers(each.element is int, self.length).name

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        each = self.declaration
        if each.type in ("vec3", "vec4") and (isinstance(value, str) or hasattr(value, "hsva")):
            value = parse_color(value)[: self.length]
        try:
            array = np.asarray(value)
        except ValueError:  # its rows differ in length
            array = np.asarray(None)
        if array.dtype.kind not in "biuf" or not self._holds(array.size):
            raise BadTypeError(f"takes {self.name}, not {value!r}")
        if each.shape is not None and each.element is int:
            low, high = (0, 2**32) if each.type[0] == "u" else (-(2**31), 2**31)
            if not all(low <= number < high and number % 1 == 0 for number in array.ravel().tolist()):
                raise BadValueError(f"takes whole numbers that fit {each.type}, not {value!r}")
        is_matrix = each.shape is not None and len(each.shape) == 2 and array.shape[-2:] == each.shape
        ordered = array.swapaxes(-1, -2) if is_matrix else array  # GL takes a column at a time
        return Held(_plain(array.tolist()), tuple(map(float, ordered.ravel().tolist())))

    def _holds(self, numbers: int) -> bool:
        each = self.declaration
        if each.shape is None or each.count is None:
            return 0 < numbers <= MAX_NUMBERS and numbers % self.length == 0
        return 0 < numbers <= min(self.length * (each.count or 1), MAX_NUMBERS) and numbers % self.length == 0

    def trace(self, held: Held, feed: Feed) -> Any:
        return [feed.number(number) for number in held.numbers] or None


def _plain(value: Any) -> Any:
    return tuple(map(_plain, value)) if isinstance(value, list) else value


@dataclass(frozen=True)
class SamplerKind(ImageKind):
    """An image, read as stored, or a `Feedback`. With assets, a name is looked up in them."""

    data: bool = True
    options = ("assets",)

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        if is_asset_name(value, options.get("assets")):
            return Held(value, sources=(Fixed(options["assets"].image(value, raw=True)),))
        if isinstance(value, Feedback):
            return value._kind.accept(value, role)._replace(variant="feedback")
        return super().accept(value, role)

    def trace(self, held: Held, feed: Feed) -> Any:
        if isinstance(held.value, Feedback):
            return Feedback._kind.trace(held, feed)
        return super().trace(held, feed)
