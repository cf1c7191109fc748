"""Palettes: ordered lists of 8-bit colours."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias, Union

import numpy as np
from numpy.typing import NDArray

from shadeloom.data.color import ColorLike, color_literal, parse_color
from shadeloom.data.named import PALETTES, is_name, look_up
from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.formats.files import StrPath, as_path
from shadeloom.formats.palettes import MAX_COLORS, colors_in_image, read_palette
from shadeloom.formats.pixels import Pixels, array_from_pil, is_pil_image
from shadeloom.formats.previews import png_bytes, swatches

if TYPE_CHECKING:
    from PIL.Image import Image

PaletteLike: TypeAlias = Union[StrPath, Sequence[ColorLike], Pixels, "Image", "Palette"]


class Palette:
    """Colours in order, from a list or an (N, 3 or 4) array of them, a name, a file or an image."""

    def __init__(self, colors: PaletteLike) -> None:
        self._origin: str | None = None
        if isinstance(colors, Palette):
            self._colors: NDArray[np.uint8] = colors.colors
            self._origin = colors._origin
        elif isinstance(colors, str) and is_name(colors):
            self._colors, self._origin = _from_colors(look_up(colors, PALETTES, "palette")), colors
        elif isinstance(colors, str | os.PathLike):
            self._colors, self._origin = read_palette(colors), os.fspath(colors)
        elif is_pil_image(colors):
            self._colors = colors_in_image(array_from_pil(colors), "the palette image")
        elif isinstance(colors, np.ndarray) and colors.ndim == 3:
            self._colors = colors_in_image(colors, "the palette image")
        elif isinstance(colors, list | tuple) or (isinstance(colors, np.ndarray) and colors.ndim > 0):
            self._colors = _from_colors(list(colors))
        else:
            raise BadTypeError(
                f"a palette is a list of colours, a name, an image or a path, not {type(colors).__name__}"
            )

    @classmethod
    def load(cls, path: StrPath) -> Palette:
        """Read `.gpl`, `.hex`, JASC `.pal`, Paint.NET `.txt`, `.act`, `.ase` or an image."""
        return cls(as_path(path))

    @property
    def colors(self) -> NDArray[np.uint8]:
        """Read-only (N, 4): straight, sRGB-encoded RGBA."""
        self._colors.flags.writeable = False  # here, because pickling and copying lose the flag
        return self._colors

    @property
    def source(self) -> str | list[str]:
        """The name, path or hex colours that make this palette again."""
        return self._origin or [str(color_literal(color)) for color in self._colors]

    def __len__(self) -> int:
        return len(self._colors)

    def __iter__(self) -> Iterator[NDArray[np.uint8]]:
        return iter(self.colors)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Palette) and np.array_equal(self._colors, other._colors)

    def __hash__(self) -> int:
        return hash(self._colors.tobytes())

    def _repr_png_(self) -> bytes:
        return png_bytes(swatches(self._colors))

    def __repr__(self) -> str:
        return f"Palette({self.source!r})"


def _from_colors(colors: Sequence[ColorLike]) -> NDArray[np.uint8]:
    if not 1 <= len(colors) <= MAX_COLORS:
        raise BadValueError(f"a palette needs from 1 to {MAX_COLORS:,} colours, not {len(colors):,}")
    scaled = np.rint(np.clip([parse_color(color) for color in colors], -1, 2) * 255)
    if (outside := ((scaled < 0) | (scaled > 255)).any(axis=1)).any():
        raise BadValueError(
            f"the palette colour {colors[int(outside.argmax())]!r} does not fit in 8 bits; "
            "use floats in 0.0..1.0, or integers in 0..255"
        )
    return np.asarray(scaled, np.uint8)
