"""Drawing a list of meshes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import moderngl
import numpy as np

from shadeloom.backends.gl import constants as GL
from shadeloom.backends.gl import contexts, places, transfer
from shadeloom.backends.gl.device import Device, SamplerSpec, Sheet
from shadeloom.backends.gl.meshes.draws import Canvas, Draw, Graph, Sampled, TextShading, view_of
from shadeloom.backends.gl.meshes.resources import Buffers, Mipmapped, Target, Targets
from shadeloom.backends.gl.meshes.shaders import shaders
from shadeloom.backends.gl.programs import Program
from shadeloom.backends.gl.shaders import Shaders
from shadeloom.errors import BackendError
from shadeloom.frames.view import View

# Mesa's software renderer does vertices on one thread, while the others wait for a flush to start on pixels.
_PORTION = 16_000
_MOST_UNITS = 16  # all that GL 3.3 promises


def render(
    draws: Sequence[Draw],
    canvas: Canvas,
    background: Sequence[float],
    *,
    hosted: bool,
    keeper: object = None,
    onto: View | None = None,
) -> Any:
    """The picture: a new array, or if `hosted`, a texture that the next render for its `keeper` reuses.

    It is None if the picture went straight `onto` a frame of its size: one on the GPU, or an array that is
    just as the canvas is.
    """

    def work(device: Device) -> Any:
        target = device.kept(Targets if keeper is None else keeper, Targets).get(device.context, canvas)
        _Frame(device).draw(draws, target, background)
        if onto and _delivered(device, target.sheet, onto):
            return None
        if hosted:
            return target.sheet.texture
        pixels = np.empty((canvas.size[1], canvas.size[0], canvas.components), canvas.dtype)
        target.sheet.framebuffer.read_into(
            pixels, components=canvas.components, dtype=target.sheet.spec.dtype
        )
        return pixels[::-1]

    return contexts.run(work, hosted=hosted, units=_MOST_UNITS, shapes=True)


def _delivered(device: Device, sheet: Sheet, onto: View) -> bool:
    if not onto.format.on_gpu:
        transfer.download(sheet, onto, turn=True)
        return True
    # A window may have samples, which a blit cannot be trusted to fill.
    if is_plain := onto.format.channels > 2 and onto.owner != places.WINDOW and not onto.owner.samples:
        places.blit(device, places.place_of(sheet), onto.owner, onto.size)
    return is_plain


def link(device: Device, graph: Graph) -> tuple[Shaders, Program]:
    code = shaders(graph, varyings=device.varyings, relay=device.is_software)
    return code, device.program(code.vertex, code.fragment)


class _Frame:
    def __init__(self, device: Device) -> None:
        self.device = device
        self.portion, self.waiting = _PORTION if device.is_software else 2**31, 0
        self.textures: dict[int, int] = {}
        self.linked: dict[int, tuple[Shaders, Program]] = {}

    def draw(self, draws: Sequence[Draw], target: Target, background: Sequence[float]) -> None:
        gl, place = self.device.gl, places.Place(GL.FRAMEBUFFER, target.framebuffer.glo)
        for draw in draws:  # first, since uploading may bind other framebuffers
            for image in draw.images:
                self._upload(image)
        size = target.sheet.spec.size
        places.draw_on(self.device, place, size)
        gl.DepthMask(1)
        gl.clear(GL.COLOR, *background)
        gl.clear(GL.DEPTH, 1)
        gl.DepthFunc(GL.LEQUAL)
        gl.BlendFuncSeparate(GL.SRC_ALPHA, GL.ONE_MINUS_SRC_ALPHA, GL.ONE, GL.ONE_MINUS_SRC_ALPHA)
        gl.Enable(GL.DEPTH_TEST)
        try:
            for draw in draws:
                self._draw(draw)
        finally:  # effects share the headless context, and expect all this to be off
            for switch in (GL.DEPTH_TEST, GL.CULL_FACE, GL.BLEND):
                gl.switch(switch, False)
        if target.samples:
            places.blit(self.device, place, places.place_of(target.sheet), size)

    def _upload(self, image: Sampled | View) -> None:
        if _key(image) in self.textures:
            return
        if isinstance(image, View):
            texture = transfer.upload(self.device, image).texture
        else:
            kept = self.device.kept(image.owner, Mipmapped)
            kept.update(self.device, image.view, cube=image.cube)
            texture = kept.texture
        self.textures[_key(image)] = texture.glo

    def _bind(self, program: Program, images: Iterable[tuple[str, Sampled | View]]) -> None:
        used = [(name, image) for name, image in images if name in program.uniforms]
        if len(used) > _MOST_UNITS:
            raise BackendError(f"a material reads {len(used)} images; pack them into {_MOST_UNITS} or fewer")
        for unit, (name, image) in enumerate(used):
            program.set(name, [unit])
            if isinstance(image, View):
                self.device.bind(unit, self.textures[_key(image)])
            else:
                how = SamplerSpec(image.filter, image.mipmaps, image.wrap)
                kind = GL.TEXTURE_CUBE_MAP if image.cube else GL.TEXTURE_2D
                self.device.bind(unit, self.textures[_key(image)], how, kind)

    def _program(self, draw: Draw) -> Program:
        shading = draw.shading
        if isinstance(shading, TextShading):
            program = self.device.program(shading.vertex, shading.fragment)
            for name in shading.uniforms.keys() & program.uniforms.keys():
                uniform, numbers = program.uniforms[name], np.asarray(shading.uniforms[name])
                by_columns = numbers.swapaxes(-1, -2) if uniform.is_matrix and numbers.ndim > 1 else numbers
                uniform.set(by_columns.ravel().tolist())
            self._bind(program, shading.textures.items())
            return program
        if id(shading.graph) not in self.linked:  # only the last, since linking may release an older one
            self.linked = {id(shading.graph): link(self.device, shading.graph)}
        code, program = self.linked[id(shading.graph)]
        code.feed(program, shading.uniforms, [view_of(image).size for image in shading.images])
        self._bind(program, ((f"image{index}", image) for index, image in enumerate(shading.images)))
        return program

    def _draw(self, draw: Draw) -> None:
        device, gl = self.device, self.device.gl
        buffers = device.kept(draw.geometry, lambda: Buffers(device.context, draw.geometry))
        program = self._program(draw)
        array = buffers.vertex_array(draw.geometry, program.linked)
        gl.switch(GL.BLEND, draw.blended)
        gl.switch(GL.CULL_FACE, draw.blended or not draw.double_sided)
        gl.DepthMask(not draw.blended)
        gl.FrontFace(GL.CW if draw.mirrored else GL.CCW)
        # The far side of a see-through shape goes first.
        for culled in (GL.FRONT, GL.BACK) if draw.double_sided and draw.blended else (GL.BACK,):
            gl.CullFace(culled)
            for instances, faces in _portions(draw, self.portion):
                program.set("first_instance", [instances.start])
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
