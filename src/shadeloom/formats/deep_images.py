"""16-bit colour and floating-point files, through OpenImageIO."""

from pathlib import Path
from typing import Any

import numpy as np

from shadeloom.errors import BadFileError, Error
from shadeloom.formats import icc, srgb
from shadeloom.formats.pillow_reader import tiff_is_premultiplied
from shadeloom.formats.pixels import (
    Pixels,
    Still,
    check_size,
    color_channels,
    has_alpha,
    pick_frame,
    to_depth,
    to_floats,
    white,
)

_STRAIGHT_ALPHA = "oiio:UnassociatedAlpha"
_MAX_CHANNELS = 1024
_ZERO_IS_WHITE = 0


def _library() -> Any:
    import OpenImageIO

    return OpenImageIO


def _in_utf8(path: Path) -> str:
    try:
        return str(path).encode().decode()
    except UnicodeEncodeError:
        raise OSError("past 8 bits, the names of a file and its folders must be UTF-8") from None


def read_deep(path: Path, name: str, *, frame: int | None, raw: bool) -> Still:
    oiio, filename = _library(), _in_utf8(path)
    settings = oiio.ImageSpec()
    settings.attribute(_STRAIGHT_ALPHA, 1)
    try:
        reader = oiio.ImageInput.open(filename, settings)
        if reader is None:
            raise _damaged(name, oiio.geterror())
        try:
            return _read(reader, path, name, frame, raw)
        finally:
            reader.geterror()  # or the library prints it at exit
            reader.close()
    except Error:
        raise
    except Exception as error:  # the bindings raise many built-in types on damaged data
        raise _damaged(name, str(error)) from error


def _damaged(name: str, reason: str) -> BadFileError:
    return BadFileError(f"{name} is damaged or unsupported ({reason.strip()[:160]!r}); export it again")


def _read(reader: Any, path: Path, name: str, frame: int | None, raw: bool) -> Still:
    count = 1
    while reader.seek_subimage(count, 0):
        count += 1
    index = pick_frame(name, frame, count)
    spec, kind = reader.spec(index, 0), reader.format_name()
    check_size(name, spec.width, spec.height)
    check_size(name, spec.full_width, spec.full_height)
    embedded = spec.getattribute("ICCProfile")
    profile = None if embedded is None or raw else bytes(embedded)
    if feature := _unsupported_feature(spec, profile):
        raise BadFileError(f"{name} has {feature}, which we do not read; export it as 16- or 32-bit RGB")

    channels = _picture_channels(spec, kind, name)
    first, last = min(channels), max(channels)
    stored = str(spec.format)
    dtype = stored if stored in ("uint8", "uint16") else "float"
    pixels = reader.read_image(index, 0, first, last + 1, dtype)
    if pixels is None:
        raise _damaged(name, reader.geterror())
    pixels = pixels.reshape(spec.height, spec.width, -1)
    if channels != list(range(first, last + 1)):
        pixels = pixels.take([each - first for each in channels], axis=2)
    colors = color_channels(pixels)
    if spec.getattribute("tiff:PhotometricInterpretation") == _ZERO_IS_WHITE:
        colors[...] = white(pixels) - colors
    if not raw and (chromaticities := spec.getattribute("chromaticities")) and colors.shape[2] == 3:
        colors[...] = srgb.from_primaries(colors, chromaticities)
    if kind == "openexr":
        pixels = _in_display_window(pixels, spec)
    if (
        has_alpha(pixels)
        and not raw
        and (kind == "openexr" or (kind == "tiff" and tiff_is_premultiplied(path)))
    ):
        pixels = _unpremultiplied(pixels)
    return Still(pixels, profile, spec.get_int_attribute("Orientation", 1), linear=kind in ("openexr", "hdr"))


def _unsupported_feature(spec: Any, profile: bytes | None) -> str | None:
    if spec.deep or spec.depth > 1 or spec.nchannels > _MAX_CHANNELS:
        return "volume or deep data"
    if str(spec.format) == "double":  # the library returns garbage for these
        return "64-bit floats"
    if spec.get_string_attribute("tiff:ColorSpace").endswith("LAB"):
        return "Lab colour past 8 bits"
    if profile and icc.mode_of(profile) == "CMYK":
        return "a CMYK profile past 8 bits"
    return None


def _picture_channels(spec: Any, kind: str, name: str) -> list[int]:
    """A render may carry depth, normals and more beside its colours."""
    if kind == "tiff":
        return [
            *range(3 if spec.nchannels >= 3 else 1),
            *([spec.alpha_channel] if spec.alpha_channel > 0 else []),
        ]
    if kind != "openexr" or spec.nchannels == 1:
        return list(range(spec.nchannels))
    names = list(spec.channelnames)
    layers = {each.removesuffix("R") for each in names if each.endswith(".R")}
    prefix = layers.pop() if len(layers) == 1 and "R" not in names else ""
    for wanted in ("RGBA", "RGB", "YA", "Y"):
        if all(prefix + each in names for each in wanted) and "RY" not in names:
            return [names.index(prefix + each) for each in wanted]
    raise BadFileError(f"{name} has the channels {names[:12]!r}; export one layer, with R, G and B")


def _in_display_window(pixels: Pixels, spec: Any) -> Pixels:
    """An EXR may store less than its frame, or more."""
    left, top = spec.x - spec.full_x, spec.y - spec.full_y
    if (left, top, spec.width, spec.height) == (0, 0, spec.full_width, spec.full_height):
        return pixels
    window = np.zeros((spec.full_height, spec.full_width, pixels.shape[2]), pixels.dtype)
    source, target = pixels[max(-top, 0) :, max(-left, 0) :], window[max(top, 0) :, max(left, 0) :]
    height, width = np.minimum(source.shape[:2], target.shape[:2])
    target[:height, :width] = source[:height, :width]
    return window


def _unpremultiplied(pixels: Pixels) -> Pixels:
    floats = to_floats(pixels)
    colors, alpha = floats[..., :-1], floats[..., -1:]
    with np.errstate(all="ignore"):
        np.divide(colors, alpha, out=colors, where=alpha > 0)
    return floats if pixels.dtype.kind == "f" else to_depth(floats, pixels.dtype.type)


def write_deep(pixels: Pixels, path: Path, kind: str, dpi: tuple[float, float] | None) -> None:
    """Write uint16 or float32 pixels as they are. `kind` is "PNG", "TIFF" or "OpenEXR"."""
    oiio = _library()
    height, width, channels = pixels.shape
    spec = oiio.ImageSpec(width, height, channels, "uint16" if pixels.dtype == np.uint16 else "float")
    spec.channelnames = tuple(("Y", "YA", "RGB", "RGBA")[channels - 1])
    spec.alpha_channel = channels - 1 if has_alpha(pixels) else -1
    if kind != "OpenEXR":
        spec.attribute(_STRAIGHT_ALPHA, 1)
    if kind != "OpenEXR" and dpi:
        spec.attribute("ResolutionUnit", "in")
        spec.attribute("XResolution", dpi[0])
        spec.attribute("YResolution", dpi[1])
        spec.attribute("PixelAspectRatio", dpi[1] / dpi[0])  # TIFF's writer goes by this
    if kind == "PNG":
        spec.attribute("png:compressionLevel", 3)
    else:
        spec.attribute("compression", "zip")
    writer = oiio.ImageOutput.create(kind.lower())
    written = writer.open(_in_utf8(path), spec) and writer.write_image(np.ascontiguousarray(pixels))
    if not (writer.close() and written):
        raise OSError(" ".join(writer.geterror().split()))
    # The library misses a failure of its last write, as on a disk that has just filled.
    if not _is_complete(path, kind):
        raise OSError("the file was cut short")


def _is_complete(path: Path, kind: str) -> bool:
    if kind == "PNG":
        with path.open("rb") as file:
            file.seek(max(path.stat().st_size - 8, 0))
            return file.read() == b"IEND\xaeB`\x82"
    reader = _library().ImageInput.open(str(path))
    if reader is None:
        _library().geterror()
        return False
    complete = reader.read_scanline(reader.spec().height - 1, 0) is not None
    reader.geterror()
    reader.close()
    return complete
