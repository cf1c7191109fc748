"""Loading and saving still images as arrays of sRGB-encoded colours with straight alpha."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from shadeloom.errors import BadTypeError, BadValueError, suggest
from shadeloom.formats import icc, srgb
from shadeloom.formats.deep_images import read_deep, write_deep
from shadeloom.formats.files import StrPath, accessing, as_path, check_target, quoted, replacing
from shadeloom.formats.frame import Frame
from shadeloom.formats.pillow_reader import read_with_pillow
from shadeloom.formats.pixels import (
    Pixels,
    Still,
    array_from_pil,
    color_channels,
    has_alpha,
    is_pil_image,
    to_depth,
    to_floats,
    to_rgba,
    upright,
    with_channels,
)


@dataclass(frozen=True)
class _Format:
    name: str
    bits: int = 8
    alphas: tuple[int, ...] | None = None  # the only 8-bit alphas that it can hold
    longest_side: int = 2**31 - 1


_JPEG, _TIFF = _Format("JPEG", alphas=(255,), longest_side=65500), _Format("TIFF", bits=32)
_FORMATS = {
    ".png": _Format("PNG", bits=16),
    ".apng": _Format("PNG", bits=16),
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".webp": _Format("WebP", longest_side=16383),
    ".tif": _TIFF,
    ".tiff": _TIFF,
    ".exr": _Format("OpenEXR", bits=32),
    ".tga": _Format("TGA", longest_side=65535),
    ".dds": _Format("DDS"),
    ".bmp": _Format("BMP", alphas=(255,)),
    ".gif": _Format("GIF", alphas=(0, 255), longest_side=65535),
}


_BAND_NUMBERS = 2**16  # few enough for NumPy's temporaries to stay in the cache
_MAX_EXIF_BYTES = 65533  # of a JPEG's segment
WRITTEN_EXTENSIONS = tuple(_FORMATS)
READ_EXTENSIONS = (*_FORMATS, ".hdr", ".avif", ".ppm", ".pgm", ".pbm", ".qoi", ".ico", ".pcx", ".jfif")


def load_image(path: StrPath, *, raw: bool = False, frame: int | None = None) -> Pixels:
    """Read a still, upright and in sRGB, as (height, width) if grey, or else (height, width, 2..4).

    The dtype is uint8, uint16 or float32, as the file's depth needs. `raw` keeps the stored numbers, for
    data maps and LUT images. `frame` picks from a file that holds several, counting from 0.
    """
    file, name = as_path(path), quoted(path)
    if frame is not None and not isinstance(frame, int | np.integer):
        raise BadTypeError(f"cannot read {name}: frame must be a whole number, not {frame!r}")
    with accessing(path, "read"), file.open("rb") as stream:
        still = read_with_pillow(stream, name, frame=frame, raw=raw)
        still = still or read_deep(file, name, frame=frame, raw=raw)
    pixels = as_shown(still, name, raw=raw)
    return pixels[..., 0] if pixels.shape[2] == 1 else pixels


def as_shown(still: Still, name: str, *, raw: bool = False) -> Pixels:
    """Upright and in sRGB, as (height, width, channels)."""
    pixels = with_channels(still.pixels, name)
    if still.linear and not raw:
        for band in np.array_split(color_channels(pixels), pixels.size // _BAND_NUMBERS + 1):
            band[...] = srgb.encode(band)
    elif still.profile and not raw:
        icc.convert_to_srgb(pixels, still.profile, name)
    return np.ascontiguousarray(upright(pixels, still.orientation))


def check_writable(path: StrPath, *, overwrite: bool) -> None:
    """Refuse an unknown extension, a missing folder or an existing file, before any work is done."""
    format_of(path)
    check_target(path, overwrite=overwrite)


def format_of(path: StrPath) -> _Format:
    extension = as_path(path).suffix.lower()
    if extension not in _FORMATS:
        raise BadValueError(
            f"cannot write {quoted(path)}: {extension!r} is not an extension that we write; "
            + suggest(extension, _FORMATS)
        )
    return _FORMATS[extension]


def save_image(
    array: Pixels,
    path: StrPath,
    *,
    overwrite: bool = True,
    quality: int | None = None,
    metadata: dict[str, Any] | None = None,
) -> None:
    """Write a still in the format of its extension, as deep as the array needs and the format allows.

    `quality`, from 1 to 100, is for JPEG (95 by default) and WebP (lossless by default). A failure leaves
    no half file, and an old file intact.
    """
    kind, cannot = format_of(path), f"cannot write {quoted(path)}"
    options = encoder_options(path, quality) | (metadata or {})
    if kind.name == "TIFF" or len(options.get("exif", b"")) > _MAX_EXIF_BYTES:
        options.pop("exif", None)  # libtiff cannot write its blocks
    pixels = with_channels(array_from_pil(array) if is_pil_image(array) else array, f"{cannot}: the image")
    check_fits(pixels, path)
    pixels = _as_stored(pixels, kind)
    if has_alpha(pixels) and kind.alphas is not None:
        if not np.isin(pixels[..., -1], kind.alphas).all():
            raise BadValueError(
                f"{cannot}: {kind.name} cannot hold this image's transparency; "
                "use .png or .webp, or lay it over a colour, as --background does"
            )
        pixels = pixels if 0 in kind.alphas else color_channels(pixels)
    with replacing(path, overwrite=overwrite) as draft:
        if kind.name == "GIF":
            _write_gif(pixels, draft)
        elif pixels.dtype == np.uint8:
            _write_bytes(pixels, draft, kind.name, options)
        else:
            write_deep(pixels, draft, kind.name, options.get("dpi"))


def _as_stored(pixels: Pixels, kind: _Format) -> Pixels:
    if kind.name == "OpenEXR":  # linear and premultiplied
        floats = to_floats(pixels)
        colors = color_channels(floats)
        with np.errstate(all="ignore"):
            colors[...] = srgb.decode(colors) * (floats[..., -1:] if has_alpha(floats) else 1)
        return floats
    if kind.bits == 8 or pixels.dtype == np.uint8:
        return to_depth(pixels, np.uint8)
    if kind.bits == 32 and pixels.dtype.kind == "f":
        return to_floats(pixels)
    return to_depth(pixels, np.uint16)


def check_fits(pixels: Pixels, path: StrPath) -> None:
    kind = format_of(path)
    if max(pixels.shape[:2]) > kind.longest_side:
        raise BadValueError(
            f"cannot write {quoted(path)}: {kind.name} stops at {kind.longest_side} pixels a side; use .png"
        )


def check_quality(path: StrPath, quality: int | None) -> None:
    if quality is not None and not (isinstance(quality, int) and 1 <= quality <= 100):
        raise BadValueError(
            f"cannot write {quoted(path)}: quality must be a whole number from 1 to 100, not {quality!r}"
        )


def encoder_options(path: StrPath, quality: int | None) -> dict[str, Any]:
    check_quality(path, quality)
    options: dict[str, dict[str, Any]] = {
        "PNG": {"compress_level": 3},
        "JPEG": {"quality": quality or 95, "subsampling": 0 if (quality or 95) >= 90 else 2},
        "WebP": {"quality": quality} if quality else {"lossless": True, "exact": True, "method": 1},
        "TIFF": {"compression": "tiff_adobe_deflate"},
    }
    return options.get(format_of(path).name, {})


def _write_gif(pixels: Pixels, path: Path) -> None:
    """Pillow's own writer changes the colours of a picture with alpha, however few they are."""
    from shadeloom.formats.animation.gif import write_gif

    with path.open("wb") as file:
        write_gif(file, [Frame(to_rgba(pixels), 0.0, 0.1)], plays=1, alpha=has_alpha(pixels), dither=True)


def _write_bytes(pixels: Pixels, path: Path, kind: str, options: dict[str, Any]) -> None:
    from PIL import Image

    image = Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)
    # Given a real file, some of Pillow's encoders write to its descriptor and miss a short write.
    encoded = io.BytesIO()
    image.save(encoded, kind, **options)
    path.write_bytes(encoded.getvalue())
