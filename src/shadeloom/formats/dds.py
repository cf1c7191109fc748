"""What a DDS file's header says, where Pillow does not tell."""

from shadeloom.formats.files import StrPath, accessing, as_path

_CAPS2, _CUBE_MAP = slice(112, 116), 0x200


def is_cube_map(path: StrPath) -> bool:
    with accessing(path, "read"), as_path(path).open("rb") as file:
        header = file.read(128)
    return header.startswith(b"DDS ") and bool(int.from_bytes(header[_CAPS2], "little") & _CUBE_MAP)
