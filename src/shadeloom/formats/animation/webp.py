"""Writing animated WebP."""

import io
import struct
from collections.abc import Iterable
from typing import Any, BinaryIO

from shadeloom.formats.animation.changes import in_ticks, patches
from shadeloom.formats.frame import Frame
from shadeloom.formats.pixels import Pixels

SHORTEST_MS = 11  # browsers show anything shorter for a tenth of a second
_ANIMATED, _HAS_ALPHA, _REPLACE = 0x02, 0x10, 0x02


def write_webp(
    file: BinaryIO, frames: Iterable[Frame], *, plays: int, alpha: bool, options: dict[str, Any]
) -> None:
    """`options` are Pillow's, for each frame."""
    for pixels, left, top, ticks in patches(in_ticks(frames, 1000, SHORTEST_MS, 2**24 - 1), align=2):
        size = _numbers(pixels.shape[1] - 1, pixels.shape[0] - 1)
        if not file.tell():
            features = struct.pack("<I", _ANIMATED | _HAS_ALPHA * alpha)
            file.write(b"RIFF\0\0\0\0WEBP" + _chunk(b"VP8X", features + size))
            file.write(_chunk(b"ANIM", struct.pack("<IH", 0, plays)))
        place = _numbers(left // 2, top // 2) + size + _numbers(ticks) + bytes([_REPLACE])
        file.write(_chunk(b"ANMF", place + _compressed(pixels, options)))
    length = file.tell() - 8
    if length >= 2**32:
        raise OSError("WebP stops at 4 GiB")
    file.seek(4)
    file.write(struct.pack("<I", length))


def _numbers(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)


def _compressed(pixels: Pixels, options: dict[str, Any]) -> bytes:
    """The chunks of a still WebP that follow its header."""
    from PIL import Image

    still = io.BytesIO()
    Image.fromarray(pixels).save(still, "WebP", **options)
    chunks = still.getvalue()[12:]
    return chunks[18:] if chunks.startswith(b"VP8X") else chunks
