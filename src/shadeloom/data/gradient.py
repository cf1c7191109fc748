"""Gradients: rows of colours that luma indexes."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from numbers import Number
from typing import TYPE_CHECKING, Any, TypeAlias, Union

import numpy as np
from numpy.typing import NDArray

from shadeloom.data.color import ColorLike, color_literal, parse_color
from shadeloom.data.named import GRADIENTS, is_name, look_up
from shadeloom.data.palette import Palette
from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.formats.files import StrPath, as_path, quoted
from shadeloom.formats.ggr import read_ggr
from shadeloom.formats.images import load_image
from shadeloom.formats.palettes import PALETTE_EXTENSIONS, read_palette
from shadeloom.formats.pixels import (
    Pixels,
    array_from_pil,
    is_pil_image,
    to_floats,
    to_rgba,
    with_channels,
)
from shadeloom.formats.previews import png_bytes, ramps

if TYPE_CHECKING:
    from PIL.Image import Image

GradientLike: TypeAlias = Union[
    StrPath, Sequence[Union[ColorLike, "GradientLike"]], Pixels, "Image", Palette, "Gradient"
]
Texels = NDArray[np.float32]

_MAX_COMMON_STEPS = 2040  # a multiple of 255, so that every 8-bit grey lands on a texel


class Gradient:
    """One or more gradients, a row each. Luma 0 is a row's first texel and 1 its last, linear between.

    The source is a name, a list of colours, a list of gradients, an image with one gradient a row, a file,
    a `Palette` or a `Gradient`. It is read once, here.
    """

    def __init__(self, source: GradientLike) -> None:
        self._texels, self._source = _read(source)

    @classmethod
    def load(cls, path: StrPath) -> Gradient:
        """Read an image, a GIMP `.ggr` gradient or a palette file."""
        return cls(as_path(path))

    @property
    def texels(self) -> Texels:
        """Read-only (rows, n, 4): straight, sRGB-encoded RGBA."""
        self._texels.flags.writeable = False  # here, because pickling and copying lose the flag
        return self._texels

    @property
    def source(self) -> str | list[Any] | None:
        """The name, path or list that makes this gradient again, in plain values; None for an image."""
        return self._source

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Gradient) and np.array_equal(self._texels, other._texels)

    def __hash__(self) -> int:
        return hash((self._texels + 0.0).tobytes())  # adding zero turns -0.0 into the 0.0 that it equals

    def _repr_png_(self) -> bytes:
        return png_bytes(ramps(self._texels))

    def __repr__(self) -> str:
        if self._source is None:
            return f"Gradient(<array {'x'.join(map(str, self._texels.shape))}>)"
        return f"Gradient({self._source!r})"


def _read(source: object) -> tuple[Texels, str | list[Any] | None]:
    if isinstance(source, Gradient):
        return source.texels, source.source
    if isinstance(source, Palette):
        return to_floats(source.colors[None]), [color_literal(color) for color in source.colors]
    if isinstance(source, str) and is_name(source):
        return _from_colors(look_up(source, GRADIENTS, "gradient")), source
    if isinstance(source, str | os.PathLike):
        return _from_file(source), os.fspath(source)
    if is_pil_image(source):
        return _from_image(array_from_pil(source), "the gradient image"), None
    if isinstance(source, np.ndarray):
        if source.ndim != 2 or source.shape[1] not in (3, 4):
            return _from_image(source, "the gradient array"), None
        source = list(source)  # colours, rather than a grey image three pixels wide
    if not isinstance(source, list | tuple):
        raise BadTypeError(
            f"a gradient is a name, a list of colours, an image or a path, not {type(source).__name__}"
        )
    if not source:
        raise BadValueError("a gradient needs at least one colour")
    if isinstance(source[0], Number):
        raise BadValueError(f"a gradient is a list of colours, such as ['black', {source!r}]")
    if not any(map(_is_row, source)):
        return _from_colors(source), [color_literal(color) for color in source]
    rows = [Gradient(row) for row in source]
    sources = [row.source for row in rows]
    return _stack([row.texels for row in rows]), None if None in sources else sources


def _is_row(item: object) -> bool:
    """Whether an item of a list is a whole gradient, not one colour."""
    if isinstance(item, str):
        return item.lower() in GRADIENTS or not is_name(item)
    if isinstance(item, list | tuple):
        return not item or not isinstance(item[0], Number)
    if isinstance(item, np.ndarray):
        return item.ndim > 1
    return isinstance(item, Gradient | Palette | os.PathLike) or is_pil_image(item)


def _from_colors(colors: Sequence[ColorLike]) -> Texels:
    return _from_image(np.array([[parse_color(color) for color in colors]]), "the gradient")


def _from_file(path: StrPath) -> Texels:
    extension = as_path(path).suffix.lower()
    if extension == ".ggr":
        return read_ggr(path)[None]
    if extension in PALETTE_EXTENSIONS:
        return to_floats(read_palette(path)[None])
    return _from_image(load_image(path), quoted(path))


def _from_image(image: Pixels, name: str) -> Texels:
    texels = to_floats(to_rgba(with_channels(image, name)))
    if not np.isfinite(texels).all():
        raise BadValueError(f"{name} holds NaN or infinity; every colour must be finite")
    return texels


def _stack(gradients: list[Texels]) -> Texels:
    """Resample rows to one length: where that can be short, one that has a texel on each of theirs."""
    steps = [max(texels.shape[1] - 1, 1) for texels in gradients]
    common = min(math.lcm(*steps), max(_MAX_COMMON_STEPS, *steps))
    resampled = []
    for texels in gradients:
        last = texels.shape[1] - 1
        before, remainder = np.divmod(np.arange(common + 1) * last, common)
        weight = remainder[:, None] / common
        resampled.append(texels[:, before] * (1 - weight) + texels[:, np.minimum(before + 1, last)] * weight)
    return np.ascontiguousarray(np.concatenate(resampled), np.float32)
