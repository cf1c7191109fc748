"""Writing animated PNG."""

import io
import itertools
import struct
import zlib
from collections.abc import Iterable
from typing import BinaryIO

from shadeloom.formats.animation.changes import in_ticks, patches
from shadeloom.formats.frame import Frame
from shadeloom.formats.pixels import Pixels

_HEADER_BYTES = 33  # the signature and IHDR


def write_apng(file: BinaryIO, frames: Iterable[Frame], *, plays: int, alpha: bool) -> None:
    sequence, count = itertools.count(), 0
    for count, (pixels, left, top, ticks) in enumerate(patches(in_ticks(frames, 1000, 1, 65535)), 1):
        header, data = _compressed(pixels if alpha else pixels[..., :3])
        if count == 1:
            file.write(header + _chunk(b"acTL", bytes(8)))
        height, width = pixels.shape[:2]
        control = struct.pack(">5I2H2B", next(sequence), width, height, left, top, ticks, 1000, 0, 0)
        file.write(_chunk(b"fcTL", control))
        file.write(
            _chunk(b"IDAT", data) if count == 1 else _chunk(b"fdAT", next(sequence).to_bytes(4) + data)
        )
    file.write(_chunk(b"IEND", b""))
    file.seek(_HEADER_BYTES)
    file.write(_chunk(b"acTL", struct.pack(">II", count, plays)))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return len(data).to_bytes(4) + kind + data + zlib.crc32(data, zlib.crc32(kind)).to_bytes(4)


def _compressed(pixels: Pixels) -> tuple[bytes, bytes]:
    """The header and the image data of a still PNG."""
    from PIL import Image

    still = io.BytesIO()
    Image.fromarray(pixels).save(still, "PNG", compress_level=3)
    still.seek(0)
    header, parts = still.read(_HEADER_BYTES), []
    while start := still.read(8):
        size, kind = struct.unpack(">I4s", start)
        data = still.read(size + 4)[:size]
        if kind == b"IDAT":
            parts.append(data)
    return header, b"".join(parts)
