"""Binding images for a shader that samples them in hardware: the right way up, as RGBA, filtered as asked."""

from collections.abc import Callable, Hashable
from contextlib import ExitStack
from ctypes import c_int
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from shadeloom.backends.gl import hosted, transfer
from shadeloom.backends.gl.device import Device, Sheet, TextureSpec
from shadeloom.backends.gl.foreign.description import Sampling
from shadeloom.backends.gl.glsl import component_order
from shadeloom.backends.gl.raw import Gl
from shadeloom.backends.gl.transfer import DTYPES, Lend
from shadeloom.frames import arrays
from shadeloom.frames.view import PixelFormat, View

_MIN_FILTER, _MAG_FILTER, _WRAP_S, _WRAP_T, _SWIZZLE, _RED, _ONE = (
    0x2801,
    0x2800,
    0x2802,
    0x2803,
    0x8E46,
    0x1903,
    1,
)
_FILTERS = {"nearest": (0x2600, 0x2600), "linear": (0x2601, 0x2601), "mipmap": (0x2703, 0x2601)}
_WRAPS = {"clamp": 0x812F, "repeat": 0x2901, "mirror": 0x8370, "transparent": 0x812D}
_BAND_BYTES = 2**18  # rows are turned over in bands that stay in the cache

NOTHING = arrays.view(np.zeros((1, 1, 4), np.uint8))
NOTHING.fixed = True


class Drawn(NamedTuple):
    """The texture of an earlier pass."""

    texture: int
    size: tuple[int, int]
    format: PixelFormat


class _Copy:
    """Stands for one way of storing a fixed image, for as long as the image lives."""


_copies: WeakKeyDictionary[View, dict[Hashable, _Copy]] = WeakKeyDictionary()
_samplers: WeakKeyDictionary[Device, dict[Hashable, int]] = WeakKeyDictionary()


class Binder(ExitStack):
    """For one pass. Leaving it puts back what it changed on textures and units."""

    def __init__(self, device: Device, lend: Lend, out: View) -> None:
        super().__init__()
        self.device, self.lend, self.out = device, lend, out

    def bind(
        self,
        unit: int,
        image: View | Drawn,
        channels: tuple[int | None, ...],
        how: Sampling,
        bottom_first: bool,
    ) -> None:
        gl, format, mipmaps = self.device.gl, image.format, how.filter == "mipmap"
        turn = (bottom_first != how.flip) != format.on_gpu
        gl.ActiveTexture(Gl.TEXTURE0 + unit)
        order = component_order(format)
        swizzle = [_ONE if each is None else _RED + order[each] for each in channels]
        if isinstance(image, View) and not format.on_gpu:
            texture = self._uploaded(image, turn, mipmaps).texture.glo
        else:
            texture = image.texture if isinstance(image, Drawn) else self._hosts(image)
            if isinstance(image, View):  # the host may have a swizzle of its own
                theirs = self._swizzle_of(texture)
                swizzle = [each if each == _ONE else theirs[each - _RED] for each in swizzle]
            if turn or mipmaps:
                texture = self._blitted(texture, image, turn)
                self._finish(texture, mipmaps)
        gl.ActiveTexture(Gl.TEXTURE0 + unit)
        if (before := self._swizzle_of(texture)) != swizzle:
            self._set_swizzle(unit, texture, swizzle)
            self.callback(self._set_swizzle, unit, texture, before)
        gl.BindSampler(unit, self._sampler(how))
        self.callback(gl.BindSampler, unit, 0)

    def _hosts(self, view: View) -> int:
        return hosted.readable(self.device, view, self.lend, self.out)

    def _swizzle_of(self, texture: int) -> list[int]:
        gl, swizzle = self.device.gl, (c_int * 4)()
        gl.BindTexture(Gl.TEXTURE_2D, texture)
        gl.GetTexParameteriv(Gl.TEXTURE_2D, _SWIZZLE, swizzle)
        return list(swizzle)

    def _set_swizzle(self, unit: int, texture: int, swizzle: list[int]) -> None:
        gl = self.device.gl
        gl.ActiveTexture(Gl.TEXTURE0 + unit)
        gl.BindTexture(Gl.TEXTURE_2D, texture)
        gl.TexParameteriv(Gl.TEXTURE_2D, _SWIZZLE, (c_int * 4)(*swizzle))

    def _sampler(self, how: Sampling) -> int:
        gl, known = self.device.gl, _samplers.setdefault(self.device, {})
        if how not in known:
            known[how] = gl.ask("GenSamplers", 1)
            values = (*_FILTERS[how.filter], _WRAPS[how.wrap], _WRAPS[how.wrap])
            for name, value in zip((_MIN_FILTER, _MAG_FILTER, _WRAP_S, _WRAP_T), values, strict=True):
                gl.SamplerParameteri(known[how], name, value)
        return known[how]

    def _uploaded(self, view: View, turn: bool, mipmaps: bool) -> Sheet:
        def fill(lend: Lend) -> Sheet:
            sheet = _turned(view, lend) if turn else transfer.upload(self.device, _loose(view), lend)
            self._finish(sheet.texture.glo, mipmaps)
            return sheet

        if not view.fixed:
            return fill(self.lend)
        copy = _copies.setdefault(view, {}).setdefault((turn, mipmaps), _Copy())
        return self.device.kept(copy, lambda: fill(lambda spec: Sheet(self.device.context, spec)))  # type: ignore[no-any-return]

    def _finish(self, texture: int, mipmaps: bool) -> None:
        if mipmaps:
            self.device.gl.BindTexture(Gl.TEXTURE_2D, texture)
            self.device.gl.GenerateMipmap(Gl.TEXTURE_2D)

    def _blitted(self, texture: int, image: View | Drawn, turn: bool) -> int:
        gl, (width, height) = self.device.gl, image.size
        sheet = self.lend(TextureSpec(image.size, 4, DTYPES[image.format.dtype]))
        copy = sheet.framebuffer.glo
        hosted.bind_framebuffer(self.device, Gl.READ_FRAMEBUFFER, hosted.Place(texture, None))
        gl.BindFramebuffer(Gl.DRAW_FRAMEBUFFER, copy)
        gl.Disable(Gl.SCISSOR_TEST)
        top, bottom = (height, 0) if turn else (0, height)
        gl.BlitFramebuffer(0, 0, width, height, 0, top, width, bottom, Gl.COLOR_BUFFER_BIT, Gl.NEAREST)
        hosted.let_go(self.device)
        return int(sheet.texture.glo)


def _loose(view: View) -> View:
    """The same pixels, no longer marked as fixed, so that they go into the texture that we choose."""
    return View(view.format, view.geometry, view.owner)


def _turned(view: View, lend: Callable[[TextureSpec], Sheet]) -> Sheet:
    pixels, dtype = view.as_array()[::-1], DTYPES[view.format.dtype]
    height, width, components = pixels.shape
    sheet = lend(TextureSpec(view.size, components, dtype))
    rows = max(1, _BAND_BYTES // pixels[0].nbytes)
    band = np.empty((min(rows, height), width, components), np.float32 if dtype == "f4" else pixels.dtype)
    with np.errstate(over="ignore"):
        for top in range(0, height, rows):
            part = band[: height - top]
            part[...] = pixels[top : top + rows]
            sheet.texture.write(part, viewport=(0, top, width, len(part)))
    return sheet
