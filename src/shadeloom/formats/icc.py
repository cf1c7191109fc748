"""Converting pixels from an embedded ICC profile to sRGB."""

from __future__ import annotations

import functools
import io
import struct
from typing import TYPE_CHECKING

import numpy as np

from shadeloom.errors import BadFileError
from shadeloom.formats import srgb
from shadeloom.formats.pixels import Pixels, color_channels, to_depth, to_floats

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

_MODES = {b"GRAY": "L", b"RGB ": "RGB", b"CMYK": "CMYK"}


def mode_of(profile: bytes) -> str | None:
    """The PIL mode of the pixels that a profile describes."""
    return _MODES.get(profile[16:20])


def convert_to_srgb(pixels: Pixels, profile: bytes, name: str) -> None:
    """In place, on a (height, width, channels) array."""
    from PIL.ImageCms import PyCMSError

    colors = color_channels(pixels)
    if mode_of(profile) != ("L" if colors.shape[2] == 1 else "RGB"):
        return  # left over from before a change of mode, so viewers ignore it too
    try:
        if _is_srgb(profile):
            return
        if colors.dtype == np.uint8:
            colors[...] = _convert_bytes(colors, profile)
        else:
            converted = _convert_floats(to_floats(colors), profile)
            colors[...] = to_depth(converted, np.uint16) if colors.dtype == np.uint16 else converted
    except (PyCMSError, OSError, LookupError, ValueError, struct.error) as error:
        raise BadFileError(
            f"{name} has a colour profile that is damaged, or unusable at this bit depth; "
            "export it as sRGB, or skip the profile with load_image(path, raw=True)"
        ) from error


@functools.lru_cache(maxsize=8)
def transform_to_srgb(profile: bytes) -> ImageCmsTransform:
    from PIL import ImageCms

    return ImageCms.buildTransform(
        ImageCms.ImageCmsProfile(io.BytesIO(profile)),
        ImageCms.createProfile("sRGB"),
        mode_of(profile) or "",
        "RGB",
        ImageCms.Intent.RELATIVE_COLORIMETRIC,
        # The optimiser resamples grey curves too coarsely in the shadows.
        ImageCms.Flags.BLACKPOINTCOMPENSATION
        | (ImageCms.Flags.NOOPTIMIZE if mode_of(profile) == "L" else ImageCms.Flags.NONE),
    )


def _convert_bytes(colors: Pixels, profile: bytes) -> Pixels:
    from PIL import Image

    transform = transform_to_srgb(profile)
    if colors.shape[2] == 3:
        return np.asarray(transform.apply(Image.fromarray(colors)))
    ramp = Image.fromarray(np.arange(256, dtype=np.uint8)[None])
    return np.asarray(np.asarray(transform.apply(ramp))[0, :, 1][colors])


@functools.lru_cache(maxsize=8)
def _is_srgb(profile: bytes) -> bool:
    """By what it does: sRGB profiles go by many names, and differ in their rounding."""
    if mode_of(profile) == "L":
        probe = np.arange(256, dtype=np.uint8).reshape(1, -1, 1)
    else:
        levels = np.array([0, 8, 32, 64, 128, 192, 255], np.uint8)
        probe = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(1, -1, 3)
    # In linear light, because a rounded primary moves a channel near zero by several encoded steps.
    before, after = (srgb.decode(each / 255) for each in (probe, _convert_bytes(probe, profile)))
    return bool(np.allclose(after, before, rtol=0.02, atol=0.0015))


def _convert_floats(colors: Pixels, profile: bytes) -> Pixels:
    """Pillow converts 8 bits only, so deeper pixels go through the profile's curves and matrix here."""
    (count,) = struct.unpack_from(">I", profile, 128)
    entries = struct.iter_unpack(">4sII", profile[132 : 132 + 12 * count])
    tags = {tag: memoryview(profile)[start : start + size] for tag, start, size in entries}
    if colors.shape[2] == 1:
        return srgb.encode(_linearize(colors, tags[b"kTRC"]))
    curves = [tags[tag] for tag in (b"rTRC", b"gTRC", b"bTRC")]
    primaries = np.array([struct.unpack_from(">3i", tags[tag], 8) for tag in (b"rXYZ", b"gXYZ", b"bXYZ")])
    linear = np.dstack([_linearize(colors[..., index], curve) for index, curve in enumerate(curves)])
    return srgb.encode(linear @ (primaries / 65536 @ srgb.LINEAR_FROM_XYZ.T).astype(np.float32))


def _linearize(values: Pixels, curve: memoryview) -> Pixels:
    """A tone curve of ICC.1: a gamma, a table, or one of five parametric forms."""
    size = np.abs(values)
    if bytes(curve[:4]) == b"curv":
        (count,) = struct.unpack_from(">I", curve, 8)
        table = np.frombuffer(curve, ">u2", count, 12)
        if count > 1:
            linear = np.interp(size, np.linspace(0, 1, count), table / 65535).astype(np.float32)
        else:
            linear = size ** (int(table[0]) / 256 if count else 1)
    else:
        (form,) = struct.unpack_from(">H", curve, 8)
        given = [each / 65536 for each in struct.unpack_from(f">{(1, 3, 4, 5, 7)[form]}i", curve, 12)]
        gamma, a, b, c, d, e, f = given + [1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0][len(given) :]
        power = np.maximum(a * size + b, 0) ** gamma
        linear = power + c if form < 3 else np.where(size >= d, power + e, c * size + f)
    return np.asarray(np.copysign(linear, values))
