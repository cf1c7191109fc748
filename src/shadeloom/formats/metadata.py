"""What a photograph says about itself: who took it, when, where and with what."""

import os
from typing import Any, BinaryIO

from shadeloom.formats.files import StrPath, accessing, as_path, quoted
from shadeloom.formats.pillow_reader import decoding, open_with_pillow

# Description, make, model, date, artist and copyright. Orientation is in the pixels by now.
_KEPT = (270, 271, 272, 306, 315, 33432)
_CAMERA, _PLACE = 0x8769, 0x8825
# The maker's note and the interoperability block hold offsets, and the rest describe the old pixels.
_STALE = (0x927C, 0xA005, 0xA001, 0xA002, 0xA003)


def read_metadata(path: StrPath) -> dict[str, Any]:
    """As Pillow's options for saving."""
    from PIL import Image

    with accessing(path, "read"), as_path(path).open("rb") as file, decoding(quoted(path)):
        if (image := open_with_pillow(file)) is None:
            return {}
        dpi = tuple(map(float, image.info.get("dpi", ())))
        options: dict[str, Any] = {"dpi": dpi} if dpi and all(1 < each < 65536 for each in dpi) else {}
        if image.format == "PNG" and "exif" not in image.info and _ends_with_exif(file):
            image.load()
        if "exif" not in image.info and image.format != "TIFF":
            return options
        old, new = image.getexif(), Image.Exif()
        new.update({tag: old[tag] for tag in _KEPT if tag in old})
        for block in (_CAMERA, _PLACE):
            if tags := {tag: value for tag, value in old.get_ifd(block).items() if tag not in _STALE}:
                new[block] = tags
        return options | ({"exif": new.tobytes()} if new else {})


def _ends_with_exif(png: BinaryIO) -> bool:
    """It may follow the pixels, where Pillow finds it only by decoding them all."""
    png.seek(max(png.seek(0, os.SEEK_END) - 2**17, 0))
    return b"eXIf" in png.read()
