"""16-bit colour and floating-point files, through OpenImageIO."""

from pathlib import Path
from typing import Any

import numpy as np

from shadeloom.errors import BadFileError
from shadeloom.formats.pixels import (
    Pixels,
    Still,
    check_size,
    has_alpha,
    pick_frame,
    to_depth,
    to_floats,
)

_STRAIGHT_ALPHA = "oiio:UnassociatedAlpha"
_MAX_CHANNELS = 1024


def _library() -> Any:
    import OpenImageIO

    return OpenImageIO


def read_deep(path: Path, name: str, *, frame: int | None, raw: bool) -> Still:
    oiio = _library()
    settings = oiio.ImageSpec()
    settings.attribute(_STRAIGHT_ALPHA, 1)
    try:
        reader = oiio.ImageInput.open(str(path), settings)
        if reader is None:
            raise _damaged(name, oiio.geterror())
        try:
            return _read(reader, name, frame, raw)
        finally:
            reader.geterror()  # or the library prints it at exit
            reader.close()
    except (RuntimeError, UnicodeError, TypeError, MemoryError) as error:
        raise _damaged(name, str(error)) from error


def _damaged(name: str, reason: str) -> BadFileError:
    return BadFileError(f"{name} is damaged or unsupported ({reason.strip()[:160]!r}); export it again")


def _read(reader: Any, name: str, frame: int | None, raw: bool) -> Still:
    count = 1
    while reader.seek_subimage(count, 0):
        count += 1
    index = pick_frame(name, frame, count)
    spec, kind = reader.spec(index, 0), reader.format_name()
    check_size(name, spec.width, spec.height)
    check_size(name, spec.full_width, spec.full_height)
    if spec.deep or spec.depth > 1 or spec.nchannels > _MAX_CHANNELS:
        raise _damaged(name, "not a flat picture")
    if spec.get_string_attribute("tiff:ColorSpace") in ("CIELAB", "ICCLAB", "ITULAB"):
        raise _damaged(name, "deep Lab colour")

    channels = _picture_channels(spec, kind, name)
    first, last = min(channels), max(channels)
    stored = str(spec.format)
    dtype = stored if stored in ("uint8", "uint16") else "float"
    pixels = reader.read_image(index, 0, first, last + 1, dtype)
    if pixels is None:
        raise _damaged(name, reader.geterror())
    pixels = pixels.reshape(spec.height, spec.width, -1)[..., [each - first for each in channels]]
    if kind == "openexr":
        pixels = _in_display_window(pixels, spec)
    if has_alpha(pixels) and not raw and kind != "png" and not spec.get_int_attribute(_STRAIGHT_ALPHA):
        pixels = _unpremultiplied(pixels)
    profile = spec.getattribute("ICCProfile")
    return Still(
        pixels,
        profile=None if profile is None else bytes(profile),
        orientation=spec.get_int_attribute("Orientation", 1),
        linear=kind in ("openexr", "hdr"),
    )


def _picture_channels(spec: Any, kind: str, name: str) -> list[int]:
    """A render may carry depth, normals and more beside its colours."""
    if kind != "openexr" or spec.nchannels == 1:
        return list(range(min(spec.nchannels, 4)))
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


def write_deep(pixels: Pixels, path: Path, kind: str) -> None:
    """Write uint16 or float32 pixels as they are. `kind` is "PNG", "TIFF" or "OpenEXR"."""
    oiio = _library()
    height, width, channels = pixels.shape
    spec = oiio.ImageSpec(width, height, channels, "uint16" if pixels.dtype == np.uint16 else "float")
    spec.channelnames = tuple(("Y", "YA", "RGB", "RGBA")[channels - 1])
    spec.alpha_channel = channels - 1 if has_alpha(pixels) else -1
    if kind != "OpenEXR":
        spec.attribute(_STRAIGHT_ALPHA, 1)
    if kind == "PNG":
        spec.attribute("png:compressionLevel", 3)
    else:
        spec.attribute("compression", "zip")
    writer = oiio.ImageOutput.create(kind.lower())
    written = writer.open(str(path), spec) and writer.write_image(np.ascontiguousarray(pixels))
    if not (writer.close() and written):
        raise OSError(" ".join(writer.geterror().split()))
    # The library misses a failure of its last write, as on a disk that has just filled.
    reader = oiio.ImageInput.open(str(path))
    intact = reader is not None and reader.read_scanlines(0, 0, height - 1, height, 0, 0, 1) is not None
    if reader is not None:
        reader.geterror()
        reader.close()
    if not intact or (kind == "PNG" and not _ends_with(path, b"IEND\xaeB`\x82")):
        oiio.geterror()
        raise OSError("the file was cut short")


def _ends_with(path: Path, ending: bytes) -> bool:
    with path.open("rb") as file:
        file.seek(-len(ending), 2)
        return file.read() == ending
