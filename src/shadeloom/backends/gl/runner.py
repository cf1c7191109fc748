"""Running a plan on GL."""

from __future__ import annotations

from collections.abc import Sequence
from ctypes import c_float
from functools import lru_cache, partial

import moderngl
import numpy as np

from shadeloom.backends.buffers import assign_buffers
from shadeloom.backends.gl import contexts, hosted, transfer
from shadeloom.backends.gl.branches import settled_uniforms, specialized
from shadeloom.backends.gl.device import Device, Sheet, TextureSpec
from shadeloom.backends.gl.foreign.draw import Target, draw_glsl, reading
from shadeloom.backends.gl.foreign.textures import Binder, Drawn
from shadeloom.backends.gl.raw import Gl
from shadeloom.backends.gl.shaders import Shaders, shaders
from shadeloom.backends.gl.transfer import Lend
from shadeloom.compiler.plan import Kernel, Plan
from shadeloom.errors import BackendError
from shadeloom.frames.view import PixelFormat, View, packed_format, pixel_format

_STORED = packed_format("float32", 4)
_STORED_BOTTOM_FIRST = pixel_format("float32", 4, (0, 1, 2, 3), 4, on_gpu=True)
_BLENDS = {"add": (moderngl.ONE, moderngl.ONE), "over": (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA)}

# A texture's name, and its size as the kernel sees it: a table is one long row.
Bound = tuple[int, tuple[int, int]]


@lru_cache(maxsize=512)
def _shaders(
    kernel: Kernel,
    formats: tuple[PixelFormat, ...],
    out: PixelFormat | None,
    settled: tuple[tuple[int, bool], ...],
    relay: bool,
) -> Shaders:
    return shaders(specialized(kernel, dict(settled)), formats, out, relay=relay)


def _stored_as(plan: Plan, index: int) -> PixelFormat:
    """A pass draws its rows in the order that a user's shader will sample them."""
    readers = (each.kernel.foreign for each in plan.passes if plan.inputs + index in each.images)
    turned = any(how and how.bottom_first for how in readers) and not plan.passes[index].kernel.splatting
    return _STORED_BOTTOM_FIRST if turned else _STORED


class GlRunner:
    def __init__(self, plan: Plan, formats: Sequence[PixelFormat], out: PixelFormat) -> None:
        self.plan = plan
        self.targets = [*map(partial(_stored_as, plan), range(len(plan.passes) - 1)), out]
        every = [*formats[: plan.inputs], *self.targets]
        self.formats = [tuple(every[image] for image in each.images) for each in plan.passes]
        self.settled = [settled_uniforms(each.kernel) for each in plan.passes]
        self.hosted = out.on_gpu or any(format.on_gpu for format in formats)
        self.units = max(len(each.images) + bool(each.kernel.foreign) for each in plan.passes)

    def run(self, uniforms: Sequence[float], layout: tuple[int, ...], inputs: list[View], out: View) -> None:
        contexts.run(
            lambda device: self.draw(device, uniforms, layout, inputs, out),
            hosted=self.hosted,
            units=self.units,
        )

    def warm_up(
        self, uniforms: Sequence[float], layout: tuple[int, ...], inputs: list[View], out: View
    ) -> None:
        """A driver finishes compiling only when it draws, so every pass is drawn, on scraps."""
        scraps = tuple(number for _ in self.plan.passes for number in (2, 2, True))

        def rehearse(device: Device) -> None:
            for each in (scraps, layout):
                self.draw(device, uniforms, each, inputs, out, rehearsal=True)
            device.context.finish()

        contexts.run(rehearse, hosted=self.hosted, units=self.units)

    def draw(
        self,
        device: Device,
        uniforms: Sequence[float],
        layout: tuple[int, ...],
        inputs: list[View],
        out: View,
        *,
        rehearsal: bool = False,
    ) -> None:
        plan, gl = self.plan, device.gl
        if self.units > (most := device.context.max_texture_units):
            raise BackendError(
                f"one pass reads {self.units} images, and this driver allows {most}; use backend='cpu'"
            )
        gl.ColorMask(1, 1, 1, 1)
        buffers = assign_buffers(plan, layout, lambda index: self._spec(index, layout))
        with device.lending() as lend:
            sheets: dict[int, Sheet] = {}
            bound: dict[int, Bound] = {}
            for index, each in enumerate(plan.passes):
                if not layout[3 * index + 2]:
                    continue
                for image in () if each.kernel.foreign else each.images:
                    if image < plan.inputs and image not in bound:
                        bound[image] = _texture(device, inputs[image], lend, out), inputs[image].size
                if index in buffers:
                    sheet = sheets[buffers[index]] = sheets.get(buffers[index]) or lend(
                        self._spec(index, layout)
                    )
                    bound[plan.inputs + index] = sheet.texture.glo, sheet.spec.size
                    place = hosted.Place(None, sheet.framebuffer.glo)
                elif out.format.on_gpu and not rehearsal:
                    place = out.owner
                else:
                    sheet = lend(transfer.target_spec(out))
                    place = hosted.Place(None, sheet.framebuffer.glo)
                size = layout[3 * index], layout[3 * index + 1]
                # An image that is not drawn this frame is not read either.
                images = [bound.get(image, (0, (1, 1))) for image in each.images]
                numbers = [uniforms[place] for place in each.uniforms]
                if each.kernel.foreign:
                    sources = [
                        inputs[image] if image < plan.inputs else Drawn(*texture, format)
                        for image, texture, format in zip(
                            each.images, images, self.formats[index], strict=True
                        )
                    ]
                    target = Target(place, size, self.targets[index])
                    draw_glsl(Binder(device, lend, out), each.kernel.foreign, numbers, sources, target)
                else:
                    hosted.bind_framebuffer(device, Gl.FRAMEBUFFER, place)
                    self._draw_pass(device, index, size, numbers, images)
            if self.hosted:
                hosted.let_go(device)
            if not (out.format.on_gpu or rehearsal):
                transfer.download(sheet, out)

    def shaders(self, index: int, uniforms: Sequence[float], *, relay: bool = False) -> Shaders:
        """For a pass, given the values of its own uniforms."""
        if how := self.plan.passes[index].kernel.foreign:
            code = reading(how, how.shader.latest[0], self.targets[index]).code
            return Shaders(code.vertex, code.fragment, (), ())
        settled = tuple((each, bool(uniforms[each])) for each in self.settled[index])
        is_buffer = self.targets[index] is _STORED and index < len(self.plan.passes) - 1
        out = None if is_buffer else self.targets[index]
        return _shaders(self.plan.passes[index].kernel, self.formats[index], out, settled, relay)

    def _spec(self, index: int, layout: tuple[int, ...]) -> TextureSpec:
        kernel = self.plan.passes[index].kernel
        return TextureSpec(
            (layout[3 * index], layout[3 * index + 1]), kernel.channels if kernel.channels < 3 else 4, "f4"
        )

    def _draw_pass(
        self, device: Device, index: int, size: tuple[int, int], uniforms: list[float], images: list[Bound]
    ) -> None:
        gl, code = device.gl, self.shaders(index, uniforms, relay=device.is_software)
        drawable = device.program(code.vertex, code.fragment)
        feed(device, drawable.program, code, uniforms, images)
        set_uniform(drawable.program, "target", size, np.float32)
        gl.Viewport(0, 0, *size)
        gl.Disable(Gl.SCISSOR_TEST)
        if splatting := self.plan.passes[index].kernel.splatting:
            gl.ClearBufferfv(Gl.COLOR, 0, (c_float * 4)())
            gl.Enable(Gl.BLEND)
            gl.BlendFunc(*_BLENDS[splatting.blend])
            count = images[0][1][0] // splatting.entries
            drawable.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=max(count, 1))
            gl.Disable(Gl.BLEND)
        else:
            drawable.render(moderngl.TRIANGLES, vertices=3)


def _texture(device: Device, view: View, lend: Lend, out: View) -> int:
    if view.format.on_gpu:
        return hosted.readable(device, view, lend, out)
    return int(transfer.upload(device, view, lend).texture.glo)


def feed(
    device: Device,
    program: moderngl.Program,
    code: Shaders,
    uniforms: Sequence[float],
    images: Sequence[Bound],
) -> None:
    """Give a program what `GlslWriter` declared for it."""
    set_uniform(program, "floats", [uniforms[index] for index in code.floats], np.float32)
    set_uniform(program, "ints", [uniforms[index] for index in code.ints], np.int32)
    set_uniform(program, "last", [side - 1 for _, size in images for side in size], np.int32)
    for unit, (texture, _) in enumerate(images):
        set_uniform(program, f"image{unit}", [unit], np.int32)
        device.gl.ActiveTexture(Gl.TEXTURE0 + unit)
        device.gl.BindTexture(Gl.TEXTURE_2D, texture)


def set_uniform(
    program: moderngl.Program, name: str, values: Sequence[float], dtype: type[np.generic]
) -> None:
    """The driver may have dropped a uniform, or the end of an array."""
    uniform = program.get(name, None)
    if isinstance(uniform, moderngl.Uniform):
        with np.errstate(over="ignore"):
            data = np.array(values, dtype).tobytes()
        size = uniform.array_length * uniform.dimension * 4
        uniform.write(data[:size].ljust(size, b"\0"))
