"""Drawing a list of meshes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from ctypes import c_float
from typing import Any

import moderngl
import numpy as np
from numpy.typing import ArrayLike

from shadeloom.backends.gl import contexts, transfer
from shadeloom.backends.gl.device import Device
from shadeloom.backends.gl.meshes.draws import Canvas, Draw, Graph, Sampled, TextShading, view_of
from shadeloom.backends.gl.meshes.resources import Buffers, Mipmapped, Shared, Target, Targets
from shadeloom.backends.gl.meshes.shaders import shaders
from shadeloom.backends.gl.raw import Gl
from shadeloom.backends.gl.runner import set_uniform
from shadeloom.backends.gl.shaders import Shaders
from shadeloom.errors import BackendError
from shadeloom.frames.view import View

_DEPTH_TEST, _CULL_FACE, _SEAMLESS_CUBES = 0x0B71, 0x0B44, 0x884F
_FRONT, _BACK, _CLOCKWISE, _ANTICLOCKWISE, _DEPTH, _LESS_OR_EQUAL = 0x404, 0x405, 0x900, 0x901, 0x1801, 0x203
# Mesa's software renderer does vertices on one thread, while the others wait for a flush to start on pixels.
_PORTION = 16_000
_MOST_UNITS = 16  # all that GL 3.3 promises


def render(
    draws: Sequence[Draw], canvas: Canvas, background: Sequence[float], *, hosted: bool, keeper: object = None
) -> Any:
    """The picture: a new array, or if `hosted`, a texture that the next render for its `keeper` reuses."""

    def work(device: Device) -> Any:
        shared: Shared = device.kept(Shared, lambda: Shared(device))
        targets: Targets = device.kept(Targets if keeper is None else keeper, Targets)
        target = targets.get(device.context, canvas)
        with device.lending() as lend:
            _Frame(device, shared, lend).draw(draws, target, background)
        if hosted:
            return target.sheet.texture
        pixels = np.empty((canvas.size[1], canvas.size[0], canvas.components), canvas.dtype)
        target.sheet.framebuffer.read_into(
            pixels, components=canvas.components, dtype=target.sheet.spec.dtype
        )
        return pixels[::-1]

    return contexts.run(work, hosted=hosted, units=_MOST_UNITS)


def link(device: Device, graph: Graph) -> tuple[Shaders, moderngl.Program]:
    shared: Shared = device.kept(Shared, lambda: Shared(device))
    code = shaders(graph, varyings=shared.varyings, relay=device.is_software)
    return code, device.program(code.vertex, code.fragment).program


class _Frame:
    def __init__(self, device: Device, shared: Shared, lend: transfer.Lend) -> None:
        self.device, self.shared, self.lend = device, shared, lend
        self.portion, self.waiting = _PORTION if device.is_software else 2**31, 0
        self.textures: dict[int, int] = {}
        self.linked: dict[int, tuple[Shaders, moderngl.Program]] = {}

    def draw(self, draws: Sequence[Draw], target: Target, background: Sequence[float]) -> None:
        gl, size = self.device.gl, target.sheet.spec.size
        for draw in draws:  # first, since uploading may bind other framebuffers
            shading = draw.shading
            for image in shading.textures.values() if isinstance(shading, TextShading) else shading.images:
                self._upload(image)
        resolved = target.sheet.framebuffer.glo
        gl.BindFramebuffer(Gl.FRAMEBUFFER, target.framebuffer.glo)
        gl.Viewport(0, 0, *size)
        gl.Disable(Gl.SCISSOR_TEST)
        gl.ColorMask(1, 1, 1, 1)
        gl.DepthMask(1)
        gl.ClearBufferfv(Gl.COLOR, 0, (c_float * 4)(*background))
        gl.ClearBufferfv(_DEPTH, 0, (c_float * 1)(1))
        gl.DepthFunc(_LESS_OR_EQUAL)
        over = moderngl.ONE_MINUS_SRC_ALPHA
        gl.BlendFuncSeparate(moderngl.SRC_ALPHA, over, moderngl.ONE, over)
        gl.Enable(_DEPTH_TEST)
        gl.Enable(_SEAMLESS_CUBES)
        try:
            for draw in draws:
                self._draw(draw)
        finally:  # effects share the headless context, and expect all this to be off
            for switch in (_DEPTH_TEST, _CULL_FACE, Gl.BLEND):
                gl.Disable(switch)
            for unit in range(_MOST_UNITS):
                gl.BindSampler(unit, 0)
        if target.samples:
            gl.BindFramebuffer(Gl.DRAW_FRAMEBUFFER, resolved)
            gl.BlitFramebuffer(0, 0, *size, 0, 0, *size, Gl.COLOR_BUFFER_BIT, Gl.NEAREST)

    def _upload(self, image: Sampled | View) -> None:
        if _key(image) in self.textures:
            return
        if isinstance(image, View):
            texture = transfer.upload(self.device, image, self.lend).texture
        else:
            kept: Mipmapped = self.device.kept(image.owner, Mipmapped)
            kept.update(self.device, image.view, cube=image.cube)
            texture = kept.texture
        self.textures[_key(image)] = texture.glo

    def _bind(self, program: moderngl.Program, images: Sequence[tuple[str, Sampled | View]]) -> None:
        gl = self.device.gl
        used: list[tuple[Any, Sampled | View]] = [
            (uniform, image) for name, image in images if (uniform := program.get(name, None))
        ]
        if len(used) > _MOST_UNITS:
            raise BackendError(f"a material reads {len(used)} images; pack them into {_MOST_UNITS} or fewer")
        for unit, (uniform, image) in enumerate(used):
            uniform.value = unit
            is_table = isinstance(image, View)
            gl.ActiveTexture(Gl.TEXTURE0 + unit)
            kind = Gl.TEXTURE_CUBE_MAP if isinstance(image, Sampled) and image.cube else Gl.TEXTURE_2D
            gl.BindTexture(kind, self.textures[_key(image)])
            gl.BindSampler(unit, 0 if is_table else self.shared.sampler(image))  # type: ignore[arg-type]

    def _program(self, draw: Draw) -> moderngl.Program:
        shading = draw.shading
        if isinstance(shading, TextShading):
            program: moderngl.Program = self.device.program(shading.vertex, shading.fragment).program
            for name, value in shading.uniforms.items():
                _set_any_uniform(program, name, value)
            self._bind(program, list(shading.textures.items()))
            return program
        if id(shading.graph) not in self.linked:
            self.linked = {id(shading.graph): link(self.device, shading.graph)}
        code, program = self.linked[id(shading.graph)]
        views = map(view_of, shading.images)
        set_uniform(program, "floats", [shading.uniforms[index] for index in code.floats], np.float32)
        set_uniform(program, "ints", [shading.uniforms[index] for index in code.ints], np.int32)
        set_uniform(program, "last", [side - 1 for view in views for side in view.size], np.int32)
        self._bind(program, [(f"image{index}", image) for index, image in enumerate(shading.images)])
        return program

    def _draw(self, draw: Draw) -> None:
        device, gl = self.device, self.device.gl
        buffers: Buffers = device.kept(draw.geometry, lambda: Buffers(device.context, draw.geometry))
        program = self._program(draw)
        array = buffers.vertex_array(draw.geometry, program)
        (gl.Enable if draw.blended else gl.Disable)(Gl.BLEND)
        (gl.Disable if draw.double_sided and not draw.blended else gl.Enable)(_CULL_FACE)
        gl.DepthMask(not draw.blended)
        gl.FrontFace(_CLOCKWISE if draw.mirrored else _ANTICLOCKWISE)
        # The far side of a see-through shape goes first.
        for culled in (_FRONT, _BACK) if draw.double_sided and draw.blended else (_BACK,):
            gl.CullFace(culled)
            for instances, faces in _portions(draw, self.portion):
                set_uniform(program, "first_instance", [instances.start], np.int32)
                array.render(moderngl.TRIANGLES, 3 * len(faces), 3 * faces.start, len(instances))
                self.waiting += len(instances) * len(faces)
                if 2 * self.waiting >= self.portion:
                    gl.Flush()
                    self.waiting = 0


def _portions(draw: Draw, triangles: int) -> Iterator[tuple[range, range]]:
    """A draw's instances and faces, in order, with at most so many triangles at a time."""
    together = max(triangles // len(draw.faces), 1)
    for first in range(0, draw.instances, together):
        for start in range(0, len(draw.faces), triangles):
            yield range(draw.instances)[first:][:together], draw.faces[start:][:triangles]


def _key(image: Sampled | View) -> int:
    return id(image if isinstance(image, View) else image.owner)


def _set_any_uniform(program: moderngl.Program, name: str, value: ArrayLike) -> None:
    uniform: Any = program.get(name, None)
    if isinstance(uniform, moderngl.Uniform):
        numbers, described = np.asarray(value), vars(uniform)
        numbers = numbers.swapaxes(-1, -2) if described["matrix"] and numbers.ndim > 1 else numbers
        dtype = np.float32 if described["fmt"].endswith("f") else np.int32
        set_uniform(program, name, numbers.ravel().tolist(), dtype)
