"""pygame Surfaces as frames. Those of 24 and 32 bits are used where they lie."""

import sys
from functools import cache
from typing import Any

from shadeloom.errors import BadValueError
from shadeloom.frames.view import PixelFormat, View, pixel_format

Surface = Any
_SRCALPHA = 0x10000
_RGBA_MASKS = (0xFF0000, 0xFF00, 0xFF, 0xFF000000)


def is_surface(value: object) -> bool:
    """Without importing pygame."""
    return hasattr(value, "get_masks")


@cache
def _format(depth: int, masks: tuple[int, ...], blends: int) -> PixelFormat | None:
    """Without SRCALPHA pygame shows a Surface as opaque, and its blits leave anything in the alpha byte."""
    # pygame gives the top mask as a negative number on some systems.
    places = {0xFF << 8 * byte: byte for byte in range(depth)}
    used = [mask & 0xFFFFFFFF for mask in masks[: 4 if blends else 3] if mask]
    if depth < 3 or len(used) < 3 or not all(mask in places for mask in used):
        return None
    return pixel_format("uint8", len(used), tuple(places[mask] for mask in used), depth)


def _direct_format(surface: Surface) -> PixelFormat | None:
    try:
        if surface.get_colorkey() is not None:
            return None
        return _format(surface.get_bytesize(), surface.get_masks(), surface.get_flags() & _SRCALPHA)
    except sys.modules["pygame"].error as error:
        raise BadValueError(
            f"is a Surface that pygame has closed ({error}); get the display's again"
        ) from None


def _locked(surface: Surface, format: PixelFormat) -> View:
    width, height = surface.get_size()
    if not (width and height):
        raise BadValueError(f"is an empty Surface, {width}x{height}; each side must be at least 1 pixel")
    lock = surface.get_buffer()  # also unpacks a run-length encoded Surface, until it is dropped
    pitch, step = surface.get_pitch(), surface.get_bytesize()
    end = (height - 1) * pitch + width * step
    return View(format, (surface._pixels_address, width, height, pitch, step, 1, 0, end), lock)


def view(surface: Surface) -> View:
    if format := _direct_format(surface):
        return _locked(surface, format)
    return view(_with_alpha(surface))


def writable_view(surface: Surface) -> View:
    if format := _direct_format(surface):
        return _locked(surface, format)
    kind = "has a colour key" if surface.get_colorkey() else f"has {surface.get_bitsize()} bits a pixel"
    raise BadValueError(
        f"is a Surface that {kind}, and cannot be drawn in place; leave out `out` to get a new Surface "
        "with alpha, or call convert_alpha() on it first"
    )


def _with_alpha(surface: Surface) -> Surface:
    """A palette, 16-bit or colour-keyed Surface as colour and alpha."""
    pygame = sys.modules["pygame"]
    plain = surface.copy()
    plain.set_alpha(None)  # copy the pixels, in place of blending them
    converted = pygame.Surface(surface.get_size(), _SRCALPHA, 32, _RGBA_MASKS)
    converted.blit(plain, (0, 0))
    return converted


def new_like(surface: Surface, source: View, size: tuple[int, int], channels: int) -> Surface:
    make = sys.modules["pygame"].Surface
    if _direct_format(surface) is None or channels != source.format.channels:
        result = make(size, _SRCALPHA, 32, _RGBA_MASKS)
    elif channels == 4:
        result = make(size, _SRCALPHA, 32, surface.get_masks())
    else:
        result = make(size, 0, surface.get_bitsize(), (*surface.get_masks()[:3], 0))
    if (opacity := surface.get_alpha()) not in (None, 255):
        result.set_alpha(opacity)
    return result


def unlock(view: View) -> None:
    """Let go of a view's Surface, if it has one, before the view itself is gone."""
    if type(view.owner).__name__ == "BufferProxy":
        view.owner = None
