"""Decoding the files that Pillow reads without loss."""

from __future__ import annotations

import contextlib
import re
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from shadeloom.errors import BadFileError, Error
from shadeloom.formats import dds, icc
from shadeloom.formats.pixels import MAX_PIXELS, Still, array_from_pil, check_size, pick_frame

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

_COMMON = ("PNG", "JPEG", "GIF", "BMP", "PPM")  # Pillow loads these first, and all the rest if they fail
_OTHERS = ("WEBP", "TIFF", "DDS", "AVIF", "QOI", "ICO", "PCX", "TGA")
_BITS_PER_SAMPLE, _ORIENTATION, _EXTRA_SAMPLES, _SAMPLE_FORMAT = 258, 274, 338, 339
_SIGNED = 2
# Pillow passes over these tags. The byte is the transfer, as H.273 numbers it.
_TRANSFER_TAGS = {"PNG": rb"\x00\x00\x00\x04cICP.(.)", "AVIF": rb"colrnclx...(.)"}
_HDR_NAMES = {b"\x10": "PQ", b"\x12": "HLG"}
HEADER_BYTES = 4096


def read_with_pillow(file: BinaryIO, name: str, *, frame: int | None, raw: bool) -> Still | None:
    """None for a file that needs more than Pillow has: deep colour or floats."""
    with decoding(name):
        return _read(file, name, frame, raw)


class _Quiet:
    """Hides Pillow's warnings about odd metadata, and about sizes that we allow.

    `catch_warnings` is not safe across threads, so the first to enter opens it, and the last closes it.
    """

    def __init__(self) -> None:
        self._lock, self._inside, self._filters = threading.Lock(), 0, contextlib.ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._filters.enter_context(warnings.catch_warnings())
                warnings.filterwarnings("ignore", module="PIL")
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._filters.close()


_quiet = _Quiet()


@contextlib.contextmanager
def decoding(name: str) -> Iterator[None]:
    """Turn whatever Pillow raises into an error that names the file."""
    from PIL import Image

    try:
        with _quiet:
            yield
    except Error:
        raise
    except Image.DecompressionBombError as error:
        raise BadFileError(
            f"{name} is past the limit of {MAX_PIXELS:,} pixels; scale it down or split it"
        ) from error
    except Exception as error:  # decoders raise nearly every built-in type on damaged data
        raise BadFileError(f"{name} is damaged or unsupported ({error!r}); export it again") from error


def _read(file: BinaryIO, name: str, frame: int | None, raw: bool) -> Still | None:
    header = file.read(HEADER_BYTES)
    if header.startswith(b"DDS "):
        file, frame = dds.one_layer(file, header, name, frame), None
    image = open_with_pillow(file)
    if image is None:
        if header.startswith((b"II", b"MM", b"\x76\x2f\x31\x01", b"#?")):  # TIFF, OpenEXR, Radiance
            return None
        raise BadFileError(f"{name} is not an image in a known format; export it as PNG, JPEG, TIFF or EXR")
    check_size(name, *image.size)
    # A phone's MPO is one photograph, with previews and depth maps attached.
    count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
    if index := pick_frame(name, frame, count):
        image.seek(index)
        check_size(name, *image.size)
    if not raw:
        refuse_hdr(image, header, name)
    if is_deep(image, header):
        return None
    image.load()
    if image.format == "PNG" and image.mode in ("1", "L") and "transparency" in image.info:
        brightest = 2 ** header[24] - 1
        if image.info["transparency"] <= brightest:  # Pillow scales shallow greys, but not their key
            image.info["transparency"] *= 255 // brightest
    return still_of(image, raw=raw)


def still_of(image: ImageFile, *, raw: bool = False) -> Still:
    image.load()
    profile, orientation = image.info.get("icc_profile"), image.getexif().get(_ORIENTATION, 1)
    if profile and not raw and image.mode == icc.mode_of(profile) == "CMYK":
        return Still(array_from_pil(icc.transform_to_srgb(profile).apply(image)), None, orientation)
    return Still(array_from_pil(image), profile, orientation)


def open_with_pillow(file: BinaryIO) -> ImageFile | None:
    from PIL import Image, UnidentifiedImageError

    for formats in (_COMMON, _OTHERS):
        try:
            return Image.open(file, formats=formats)
        except UnidentifiedImageError:
            continue
    return None


def is_deep(image: ImageFile, header: bytes) -> bool:
    if image.format == "PNG":
        return header[24] == 16 and image.mode != "I;16"
    if image.format == "TIFF":
        tags = getattr(image, "tag_v2", {})  # Pillow takes signed bytes for unsigned ones
        return max(tags.get(_BITS_PER_SAMPLE, (1,))) > 8 or _SIGNED in tags.get(_SAMPLE_FORMAT, ())
    if image.format == "PPM" and image.mode == "RGB":
        arguments = image.tile[0].args
        return isinstance(arguments, tuple) and arguments[-1] > 255
    return False


def refuse_hdr(image: ImageFile, header: bytes, name: str) -> None:
    """Unless a profile says how to show it, as most that are exported for the web have."""
    if image.format not in _TRANSFER_TAGS or image.info.get("icc_profile"):
        return
    tag = re.search(_TRANSFER_TAGS[image.format], header, re.DOTALL)
    if tag and tag[1] in _HDR_NAMES:
        raise BadFileError(
            f"{name} is an HDR picture ({_HDR_NAMES[tag[1]]}), which would look pale as sRGB; "
            "export it as SDR or EXR, or get its own numbers with load_image(path, raw=True)"
        )


def tiff_is_premultiplied(path: Path) -> bool:
    """OpenImageIO assumes so where the file does not say, but writers that omit the tag mean straight."""
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    with path.open("rb") as file:
        header = file.read(16)
        tags = ImageFileDirectory_v2(header if header[2] == 43 else header[:8])  # BigTIFF's is longer
        file.seek(tags.next)
        tags.load(file)
        return 1 in tags.get(_EXTRA_SAMPLES, ())
