"""Adobe Swatch Exchange palettes."""

import math
import struct
from collections.abc import Iterator

from shadeloom.errors import BadFileError
from shadeloom.formats import srgb
from shadeloom.formats.files import StrPath, quoted, read_bytes

MAX_FILE_BYTES = 1 << 23

_COLOR_BLOCK = 1  # the others open and close groups
_VALUE_COUNTS = {b"RGB ": 3, b"GRAY": 1, b"LAB ": 3, b"CMYK": 4}


def read_ase(path: StrPath) -> Iterator[tuple[int, ...]]:
    """Each swatch as 8-bit sRGB, with groups flattened."""
    data = read_bytes(path, limit=MAX_FILE_BYTES)
    if not data.startswith(b"ASEF"):
        raise BadFileError(
            f"{quoted(path)} is not an Adobe swatch file; from an Aseprite sprite, export the palette as .gpl"
        )
    try:
        (count,), offset = struct.unpack_from(">I", data, 8), 12
        for _ in range(count):
            kind, size = struct.unpack_from(">HI", data, offset)
            if kind == _COLOR_BLOCK:
                yield _swatch(data[offset + 6 : offset + 6 + size], path)
            offset += 6 + size
    except struct.error as error:
        raise BadFileError(f"{quoted(path)} is cut short or damaged; export it again") from error


def _swatch(block: bytes, path: StrPath) -> tuple[int, ...]:
    (name_length,) = struct.unpack_from(">H", block)
    start = 2 + 2 * name_length
    model = struct.unpack_from("4s", block, start)[0].upper()
    if model not in _VALUE_COUNTS:
        raise BadFileError(f"{quoted(path)} has a swatch in the unknown model {model!r}; export it as RGB")
    values = struct.unpack_from(f">{_VALUE_COUNTS[model]}f", block, start + 4)
    fractions = values[:1] if model == b"LAB " else values
    if not (all(map(math.isfinite, values)) and all(-0.01 <= each <= 1.01 for each in fractions)):
        raise BadFileError(f"{quoted(path)} has a swatch that is out of range, {values}; export it again")
    if model == b"LAB ":
        values = tuple(srgb.from_lab(100 * values[0], values[1], values[2]).tolist())
    elif model == b"CMYK":  # the file names no inks, so they are taken as ideal
        values = tuple((1 - ink) * (1 - values[3]) for ink in values[:3])
    elif model == b"GRAY":
        values *= 3
    return tuple(round(255 * min(max(each, 0), 1)) for each in values)
