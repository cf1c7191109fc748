"""Colour values, as people write them."""

import functools
import math
import re
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from shadeloom.errors import BadTypeError, BadValueError, suggest


class _PygameColor(Protocol):
    r: int
    g: int
    b: int
    a: int


ColorLike = str | Sequence[float] | NDArray[Any] | _PygameColor
Rgba = tuple[float, float, float, float]

_FORMS = "'#ff8000', 'orange', (255, 128, 0) or (1.0, 0.5, 0.0)"
_HEX = re.compile(r"#[0-9a-f]{3,4}|#?[0-9a-f]{6}|#?[0-9a-f]{8}")


def parse_color(value: ColorLike) -> Rgba:
    """Straight, sRGB-encoded RGBA in which 1.0 is white.

    A colour is a hex string, a CSS name, a `pygame.Color`, integers in 0..255, or floats (unclamped).
    """
    if isinstance(value, (tuple, list)):
        return _from_numbers(value)
    if isinstance(value, str):
        return _from_text(value)
    if isinstance(value, np.ndarray) and value.ndim == 1:
        if value.dtype.type in (np.uint8, np.uint16):  # a pixel: its dtype says what white is
            value = value / np.iinfo(value.dtype).max
        return _from_numbers(value.tolist())
    channels: list[Any] = [getattr(value, name, None) for name in "rgba"]
    if all(isinstance(channel, int) for channel in channels):
        return _from_numbers([channel / 255 for channel in channels])
    raise BadTypeError(f"{value!r} is not a colour; write one as {_FORMS}")


def _from_numbers(numbers: Sequence[Any]) -> Rgba:
    if len(numbers) == 3:
        (r, g, b), a = numbers, 1.0
    elif len(numbers) == 4:
        r, g, b, a = numbers
    else:
        raise BadValueError(f"a colour has 3 or 4 numbers, not {len(numbers)}; write one as {_FORMS}")
    if type(r) is type(g) is type(b) is type(a) is float and math.isfinite(r + g + b + a):
        return r, g, b, a

    integers = [each for each in numbers if type(each) is int or isinstance(each, np.integer)]
    if len(integers) == len(numbers):
        if min(integers) < 0 or max(integers) > 255:
            raise BadValueError(f"the integers of the colour {numbers!r} must be in 0..255; or use floats")
        if max(integers) == 1:
            raise BadValueError(
                f"the colour {numbers!r} is ambiguous; write {tuple(map(float, numbers))} if 1 is full, "
                f"or '#{bytes(map(int, numbers)).hex()}' if 255 is"
            )
        return int(r) / 255, int(g) / 255, int(b) / 255, int(a) / 255 if len(numbers) == 4 else 1.0

    floats = [each for each in numbers if isinstance(each, (float, np.floating))]
    if len(floats) + len(integers) < len(numbers):
        raise BadTypeError(f"the colour {numbers!r} must hold only numbers; write one as {_FORMS}")
    if any(each not in (0, 1) for each in integers):
        raise BadValueError(
            f"the colour {numbers!r} mixes scales; use only integers in 0..255, or floats where 1.0 is white"
        )
    if not all(map(math.isfinite, floats)):
        raise BadValueError(f"the colour {numbers!r} must be finite")
    return float(r), float(g), float(b), float(a)


@functools.lru_cache(maxsize=1024)
def _from_text(text: str) -> Rgba:
    name = text.strip().lower()
    if _HEX.fullmatch(name):
        digits = name.removeprefix("#")
        channels = tuple(bytes.fromhex(digits if len(digits) > 4 else "".join(each * 2 for each in digits)))
    elif name == "transparent":
        channels = (0, 0, 0, 0)
    elif name.startswith("#"):
        raise BadValueError(f"{text!r} is not a colour; write 3, 4, 6 or 8 hex digits after the #")
    else:
        from PIL import ImageColor

        if name not in ImageColor.colormap:
            hint = suggest(name, ImageColor.colormap)
            fix = hint if hint.endswith("?") else f"write one as {_FORMS}"  # not all 148 names
            raise BadValueError(f"{text!r} is not a colour; {fix}")
        channels = ImageColor.getrgb(name)
    return _from_numbers([channel / 255 for channel in channels])


def color_literal(value: ColorLike) -> str | tuple[float, ...]:
    """The same colour in a form whose `repr` reads back: the text given, hex if that is exact, or floats."""
    rgba = parse_color(value)
    if isinstance(value, str):
        return value
    channels = rgba[:3] if rgba[3] == 1 else rgba
    if all(0 <= each <= 1 and round(each * 255) / 255 == each for each in channels):
        return "#" + bytes(round(each * 255) for each in channels).hex()
    return channels
