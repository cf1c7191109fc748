"""Binding images for a shader that samples them in hardware: the right way up, as RGBA, filtered as asked."""

from collections.abc import Hashable
from ctypes import c_int
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from shadeloom.backends.gl import constants as GL
from shadeloom.backends.gl import places, transfer
from shadeloom.backends.gl.device import Device, SamplerSpec, Sheet, TextureSpec
from shadeloom.backends.gl.foreign.description import Sampling
from shadeloom.backends.gl.glsl import component_order
from shadeloom.backends.gl.programs import Program
from shadeloom.frames import arrays
from shadeloom.frames.view import PixelFormat, View

Channels = tuple[int | None, ...]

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


class Binder:
    """For one pass."""

    def __init__(self, device: Device, out: View) -> None:
        self.device, self._out = device, out
        self._swizzles: dict[int, tuple[int, Channels]] = {}  # by texture: its unit, and its components

    def bind(
        self, unit: int, image: View | Drawn, channels: Channels, how: Sampling, bottom_first: bool
    ) -> None:
        device, format, sampler = self.device, image.format, _sampler(how)
        turn = (bottom_first != how.flip) != format.on_gpu
        if isinstance(image, View) and not format.on_gpu:
            texture = self._uploaded(image, turn, sampler.mipmaps).texture.glo
        else:
            texture = image.texture if isinstance(image, Drawn) else places.readable(device, image, self._out)
            if turn or sampler.mipmaps:
                sheet = device.pool.lend(TextureSpec(image.size, 4, transfer.DTYPES[format.dtype]))
                places.redraw(device, texture, sheet, turn=turn)
                texture = _finished(sheet, sampler.mipmaps).texture.glo
        device.bind(unit, texture, sampler)
        if components := _components(format, channels):
            self._swizzles[texture] = unit, components

    def draw(self, program: Program) -> None:
        """A swizzle belongs to a texture, so ours goes on top of any that it has, and is then taken off."""
        gl, before = self.device.gl, {}
        for unit, components in self._swizzles.values():
            gl.ActiveTexture(GL.TEXTURE0 + unit)
            theirs = before[unit] = (c_int * 4)()
            gl.GetTexParameteriv(GL.TEXTURE_2D, GL.TEXTURE_SWIZZLE_RGBA, theirs)
            ours = (c_int * 4)(*(GL.ONE if each is None else theirs[each] for each in components))
            gl.TexParameteriv(GL.TEXTURE_2D, GL.TEXTURE_SWIZZLE_RGBA, ours)
        try:
            program.draw_cover()
        finally:
            for unit, theirs in before.items():
                gl.ActiveTexture(GL.TEXTURE0 + unit)
                gl.TexParameteriv(GL.TEXTURE_2D, GL.TEXTURE_SWIZZLE_RGBA, theirs)

    def _uploaded(self, view: View, turn: bool, mipmaps: bool) -> Sheet:
        def filled(sheet: Sheet) -> Sheet:
            return _finished(transfer.filled(sheet, view, turn=turn), mipmaps)

        device, spec = self.device, transfer.spec_of(view)
        if not view.fixed:
            return filled(device.pool.lend(spec))
        copy = _copies.setdefault(view, {}).setdefault((turn, mipmaps), _Copy())
        return device.kept(copy, lambda: filled(Sheet(device.context, spec)))


def _finished(sheet: Sheet, mipmaps: bool) -> Sheet:
    if mipmaps:
        sheet.texture.build_mipmaps()
    return sheet


@cache
def _sampler(how: Sampling) -> SamplerSpec:
    mipmaps = how.filter == "mipmap"
    return SamplerSpec("linear" if mipmaps else how.filter, mipmaps, (how.wrap, how.wrap))


@cache
def _components(format: PixelFormat, channels: Channels) -> Channels:
    """Which of a texture's components are r, g, b and a, or nothing if they are in order."""
    order = component_order(format)
    components = tuple(None if each is None else order[each] for each in channels)
    return () if components == (0, 1, 2, 3) else components
