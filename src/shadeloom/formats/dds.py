"""What a DDS file's header says, where Pillow does not tell."""

import io
import struct
from typing import BinaryIO

from shadeloom.errors import BadFileError
from shadeloom.formats.files import StrPath, accessing, as_path
from shadeloom.formats.pixels import pick_frame

_CAPS2, _CUBE_MAP = slice(112, 116), 0x200


def is_cube_map(path: StrPath) -> bool:
    with accessing(path, "read"), as_path(path).open("rb") as file:
        header = file.read(128)
    return header.startswith(b"DDS ") and bool(int.from_bytes(header[_CAPS2], "little") & _CUBE_MAP)


def one_layer(file: BinaryIO, header: bytes, name: str, frame: int | None) -> BinaryIO:
    """Pillow sees only the first face of a cube map or array, so hand it the wanted one alone."""
    (caps,) = struct.unpack_from("<I", header, 112)
    if caps & 0x200000:
        raise BadFileError(f"{name} is a volume texture; export its slices as images")
    start, count = 128, (caps & 0xFC00).bit_count() or 1
    if header[84:88] == b"DX10":
        flags, layers = struct.unpack_from("<II", header, 136)
        start, count = 148, max(layers, 1) * (6 if flags & 4 else 1)
    size = (file.seek(0, io.SEEK_END) - start) // count
    height, width, pixel_flags, bits = struct.unpack_from("<II60xI4xI", header, 12)
    if pixel_flags & 0x40 and size < height * width * bits // 8:  # Pillow would fill in with black
        raise BadFileError(f"{name} is cut short; export it again")
    if not (index := pick_frame(name, frame, count)):
        return file
    file.seek(start + index * size)
    return io.BytesIO(header[:start] + file.read(size))
