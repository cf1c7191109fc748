"""The GL objects that meshes need, each kept as long as what it was made from."""

from __future__ import annotations

from collections import OrderedDict
from typing import Any

import moderngl
import numpy as np

from shadeloom.backends.gl import places, transfer
from shadeloom.backends.gl.device import Device, Sheet, TextureSpec, framebuffer_of
from shadeloom.backends.gl.glsl import component_order
from shadeloom.backends.gl.meshes.draws import ATTRIBUTES, Canvas, Geometry
from shadeloom.backends.gl.meshes.snapshot import Snapshot
from shadeloom.errors import BackendError
from shadeloom.frames.view import View

_MOST_TARGETS, _MOST_ARRAYS = 4, 32


class Buffers:
    """One mesh on the GPU. An attribute is uploaded when a program first asks for it."""

    def __init__(self, context: moderngl.Context, geometry: Geometry) -> None:
        self._context = context
        self._buffers = {"faces": context.buffer(geometry.faces)}
        self._arrays: dict[int, moderngl.VertexArray] = {}

    def vertex_array(self, geometry: Geometry, program: moderngl.Program) -> moderngl.VertexArray:
        if id(program) not in self._arrays:
            used = [name for name in ATTRIBUTES if program.get(f"a_{name}", None)]
            for name in used - self._buffers.keys():
                self._buffers[name] = self._context.buffer(geometry.attribute(name))
            content = [(self._buffers[name], f"{ATTRIBUTES[name]}f", f"a_{name}") for name in used]
            if len(self._arrays) == _MOST_ARRAYS:
                self._arrays.pop(next(iter(self._arrays))).release()
            self._arrays[id(program)] = self._context.vertex_array(program, content, self._buffers["faces"])
        return self._arrays[id(program)]

    def release(self) -> None:
        for array in self._arrays.values():
            array.release()
        for buffer in self._buffers.values():
            buffer.release()


class Mipmapped:
    """One image on the GPU."""

    def __init__(self) -> None:
        self.texture: Any = None
        self._sheet: Sheet | None = None  # a cube map has none
        self._spec: tuple[TextureSpec, bool] | None = None
        self._seen = Snapshot()

    def update(self, device: Device, view: View, *, cube: bool) -> None:
        if view.fixed and self.texture:
            return
        format = view.format
        components = 4 if format.on_gpu and format.channels == 3 else format.channels  # it will be drawn on
        spec = TextureSpec(view.size, components, transfer.DTYPES[format.dtype])
        if self._spec != (spec, cube):
            self.release()
            self._sheet = None if cube else Sheet(device.context, spec)
            self.texture = self._sheet.texture if self._sheet else _cube(device.context, spec)
            self._spec = spec, cube
        if format.on_gpu and self._sheet:  # the host's images have their bottom row first
            places.redraw(device, places.readable(device, view, None), self._sheet, turn=True)
        elif view.fixed or self._seen.renew(view):
            self._upload(view, cube=cube)
        else:
            return
        self.texture.build_mipmaps()

    def _upload(self, view: View, *, cube: bool) -> None:
        pixels, order = view.as_array(), component_order(view.format)
        pixels = pixels if order == tuple(range(pixels.shape[2])) else pixels[..., order]
        pixels = np.ascontiguousarray(pixels, np.float32 if pixels.dtype == np.float64 else None)
        if cube:
            for index, face in enumerate(np.split(pixels, 6)):
                self.texture.write(index, face)
        else:
            self.texture.write(pixels)

    def release(self) -> None:
        if held := self._sheet or self.texture:
            held.release()
        self.texture = self._sheet = self._spec = None
        self._seen = Snapshot()


def _cube(context: moderngl.Context, spec: TextureSpec) -> moderngl.TextureCube:
    side, most = spec.size[0], context.info["GL_MAX_CUBE_MAP_TEXTURE_SIZE"]
    if side > most:
        raise BackendError(f"this GL driver takes cube maps of up to {most} pixels a side, not {side}")
    return context.texture_cube((side, side), spec.components, dtype=spec.dtype)


class Target:
    """Colour and depth to draw on. With several samples, `sheet` is what they are resolved into."""

    def __init__(self, context: moderngl.Context, canvas: Canvas) -> None:
        if max(canvas.size) > (most := context.info["GL_MAX_RENDERBUFFER_SIZE"]):
            raise BackendError(f"this GL driver draws up to {most} pixels a side; ask for a smaller picture")
        dtype = transfer.DTYPES[canvas.dtype]
        samples = min(canvas.samples, context.max_samples)
        self.samples = 1 << samples.bit_length() - 1 if samples > 1 else 0  # only powers of two are taken
        self.sheet = Sheet(context, TextureSpec(canvas.size, canvas.components, dtype))
        self._owned: list[Any] = [self.sheet, context.depth_renderbuffer(canvas.size, samples=self.samples)]
        color: Any = self.sheet.texture
        if self.samples:
            color = context.renderbuffer(canvas.size, canvas.components, samples=self.samples, dtype=dtype)
            self._owned.append(color)
        self.framebuffer = framebuffer_of(context, color, self._owned[1])

    def release(self) -> None:
        for each in (self.framebuffer, *self._owned):
            each.release()


class Targets:
    """The last few that were drawn on."""

    def __init__(self) -> None:
        self._targets: OrderedDict[Canvas, Target] = OrderedDict()

    def get(self, context: moderngl.Context, canvas: Canvas) -> Target:
        if canvas not in self._targets:
            self._targets[canvas] = Target(context, canvas)
            if len(self._targets) > _MOST_TARGETS:
                self._targets.popitem(last=False)[1].release()
        self._targets.move_to_end(canvas)
        return self._targets[canvas]

    def release(self) -> None:
        for target in self._targets.values():
            target.release()
