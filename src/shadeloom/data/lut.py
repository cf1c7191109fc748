"""Colour look-up tables, from files, images and arrays."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, TypeAlias, Union

import numpy as np

from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.formats.cube import MAX_CUBE_SIZE, ColorTable, read_cube
from shadeloom.formats.files import StrPath, as_path, quoted
from shadeloom.formats.images import load_image
from shadeloom.formats.lut_image import cube_from_image
from shadeloom.formats.other_luts import OTHER_LUT_EXTENSIONS, read_other_lut
from shadeloom.formats.pixels import Pixels, array_from_pil, check_dtype, is_pil_image, to_floats

if TYPE_CHECKING:
    from PIL.Image import Image

LutSource: TypeAlias = Union[StrPath, Pixels, "Image", ColorTable]


def color_table(source: LutSource, *, layout: str = "auto", index: int | None = None) -> ColorTable:
    """A copy of a LUT file, a LUT image (a file, PIL image or array), or an (N, N, N, 3) array.

    `layout` overrules what an image's content suggests, and `index` picks from an atlas.
    """
    if isinstance(source, ColorTable):
        _refuse_image_options("the LUT", layout, index)
        return source
    if isinstance(source, str | os.PathLike):
        name, extension = quoted(source), as_path(source).suffix.lower()
        if extension in (".cube", *OTHER_LUT_EXTENSIONS):
            _refuse_image_options(name, layout, index)
            return read_cube(source) if extension == ".cube" else read_other_lut(source)
        array = load_image(source, raw=True)
    elif is_pil_image(source):
        name, array = "the LUT image", array_from_pil(source)
    elif isinstance(source, np.ndarray):
        name, array = "the LUT array", source
    else:
        raise BadTypeError(f"a LUT is a path, an image or an (N, N, N, 3) array, not {type(source).__name__}")

    check_dtype(array, name)
    if array.dtype.kind == "f" and not np.isfinite(to_floats(array)).all():
        raise BadValueError(f"{name} holds NaN or infinity; every entry must be finite")
    if array.ndim != 4:
        return ColorTable(cube=cube_from_image(array, name, layout=layout, index=index))
    _refuse_image_options(name, layout, index)
    size = len(array)
    if array.shape != (size, size, size, 3) or not 2 <= size <= MAX_CUBE_SIZE:
        raise BadValueError(f"{name} has shape {array.shape}; use (N, N, N, 3), N from 2 to {MAX_CUBE_SIZE}")
    return ColorTable(cube=to_floats(array))


def _refuse_image_options(name: str, layout: str, index: int | None) -> None:
    if layout != "auto" or index not in (None, 0):
        raise BadValueError(f"{name} is not an image; leave out layout= and index=")
