"""Palette files: GIMP, hex lists, JASC, Paint.NET, Adobe's two formats, and images."""

import re
import struct
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from shadeloom.errors import BadFileError
from shadeloom.formats.ase import read_ase
from shadeloom.formats.files import (
    StrPath,
    as_path,
    bad_line,
    counted_rows,
    excerpt,
    lines_after,
    quoted,
    read_bytes,
    read_lines,
)
from shadeloom.formats.images import load_image
from shadeloom.formats.pixels import Pixels, to_depth, to_rgba, with_channels

MAX_COLORS = 65536
MAX_IMAGE_COLORS = 4096
MAX_FILE_BYTES = 1 << 24

Color = tuple[int, ...]  # RGB or RGBA, in 0..255

_HEX_LINE = re.compile(r"(?:#\s*|0x)?([0-9a-f]{6}|[0-9a-f]{8})\s*(?:;.*)?", re.IGNORECASE)
_BYTE = re.compile(r"[0-9]{1,3}")


def read_palette(path: StrPath) -> NDArray[np.uint8]:
    """(N, 4) RGBA in the file's order. A file with any other extension is read as an image."""
    reader = _READERS.get(as_path(path).suffix.lower())
    if reader is None:
        return colors_in_image(load_image(path), quoted(path))
    colors = [(*color, 255)[:4] for color in reader(path)]
    if not 1 <= len(colors) <= MAX_COLORS:
        raise BadFileError(f"{quoted(path)} has {len(colors):,} colours; a palette needs 1 to {MAX_COLORS:,}")
    return np.array(colors, np.uint8)


def colors_in_image(image: Pixels, name: str) -> NDArray[np.uint8]:
    """The distinct colours in reading order, so that swatches may be of any size."""
    rgba = to_rgba(to_depth(with_channels(image, name), np.uint8)).reshape(-1, 4)
    numbers = rgba.view(np.uint32).ravel()
    rgba = rgba[np.flatnonzero(np.append(True, numbers[1:] != numbers[:-1]))]  # sort one pixel of each run
    rgba[rgba[:, 3] == 0] = 0  # whatever lies under it, transparent is one colour
    _, firsts = np.unique(rgba.view(np.uint32), return_index=True)
    if len(firsts) > MAX_IMAGE_COLORS:
        raise BadFileError(
            f"{name} has {len(firsts):,} colours, past the {MAX_IMAGE_COLORS:,} of a palette image; "
            "use flat swatches, saved as PNG"
        )
    return np.asarray(rgba[np.sort(firsts)])


def _decimal_color(path: StrPath, number: int, line: str, channels: int) -> Color:
    words = line.split()[:channels]
    if len(words) < channels or not all(_BYTE.fullmatch(word) and int(word) < 256 for word in words):
        raise bad_line(path, number, f"{excerpt(line)} must start with {channels} whole numbers in 0..255")
    return tuple(map(int, words))


def _read_gpl(path: StrPath) -> Iterator[Color]:
    channels = 3
    for number, line in lines_after("GIMP Palette", path, limit=MAX_FILE_BYTES):
        key, _, value = (part.strip() for part in line.lower().partition(":"))
        if key == "channels":  # Aseprite's extension
            channels = 4 if value == "rgba" else 3
        elif key not in ("name", "columns") and not line.startswith("#"):
            yield _decimal_color(path, number, line, channels)


def _read_jasc(path: StrPath) -> Iterator[Color]:
    lines = list(lines_after("JASC-PAL", path, limit=MAX_FILE_BYTES))
    if len(lines) < 2:
        raise BadFileError(f"{quoted(path)} ends before its count of colours; export it again")
    for number, line in counted_rows(path, lines[1:]):  # after the version
        words = line.split()
        yield _decimal_color(path, number, line, 4 if len(words) > 3 and words[3].isdigit() else 3)


def _hex_colors(path: StrPath, eight_digits: str) -> Iterator[Color]:
    for number, line in read_lines(path, limit=MAX_FILE_BYTES):
        if match := _HEX_LINE.fullmatch(line):
            yield tuple(bytes.fromhex(match[1]))
        elif not line.startswith((";", "//", "# ")):
            problem = f"must be one colour, as RRGGBB or {eight_digits}, or a comment after ';'"
            raise bad_line(path, number, f"{excerpt(line)} {problem}")


def _read_hex(path: StrPath) -> Iterator[Color]:
    return _hex_colors(path, "RRGGBBAA")


def _read_paint_net(path: StrPath) -> Iterator[Color]:
    return (color[-3:] + color[:-3] for color in _hex_colors(path, "AARRGGBB"))


def _read_act(path: StrPath) -> Iterator[Color]:
    data = read_bytes(path, limit=MAX_FILE_BYTES)
    if len(data) not in (768, 772):
        raise BadFileError(f"{quoted(path)} has {len(data)} bytes, not 768 or 772; export it again as .act")
    count, transparent = struct.unpack(">HH", data[768:]) if data[768:] else (256, None)
    if count > 256:
        raise BadFileError(f"{quoted(path)} claims {count} colours, and holds 256; export it again")
    # Writers that know nothing of transparency leave the field zero, so the first colour stays opaque.
    for index in range(count):
        yield (*data[3 * index : 3 * index + 3], 0 if index == transparent != 0 else 255)


_READERS: dict[str, Callable[[StrPath], Iterator[Color]]] = {
    ".gpl": _read_gpl,
    ".hex": _read_hex,
    ".pal": _read_jasc,
    ".psppalette": _read_jasc,
    ".txt": _read_paint_net,
    ".act": _read_act,
    ".ase": read_ase,
}
PALETTE_EXTENSIONS = tuple(_READERS)
