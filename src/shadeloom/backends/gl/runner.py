"""Running a plan on GL."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial

from shadeloom.backends.buffers import assign_buffers
from shadeloom.backends.gl import constants as GL
from shadeloom.backends.gl import contexts, places, transfer
from shadeloom.backends.gl.branches import settled_uniforms, specialized
from shadeloom.backends.gl.device import Device, Sheet, TextureSpec
from shadeloom.backends.gl.foreign.draw import Target, draw_glsl, reading
from shadeloom.backends.gl.foreign.textures import Binder, Drawn
from shadeloom.backends.gl.shaders import Shaders, shaders
from shadeloom.compiler.plan import Kernel, Plan
from shadeloom.errors import BackendError
from shadeloom.frames.view import PixelFormat, View, packed_format, pixel_format

_STORED = packed_format("float32", 4)
_STORED_BOTTOM_FIRST = pixel_format("float32", 4, (0, 1, 2, 3), 4, on_gpu=True)
_BLENDS = {"add": (GL.ONE, GL.ONE), "over": (GL.ONE, GL.ONE_MINUS_SRC_ALPHA)}

# A texture's name, and its size as the kernel sees it: a table is one long row.
Bound = tuple[int, tuple[int, int]]
_UNDRAWN: Bound = 0, (1, 1)  # an image that is not drawn this frame is not read either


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
        self.units = max(len(each.images) + bool(each.kernel.foreign) for each in plan.passes)
        self._with_device = partial(
            contexts.run,
            hosted=out.on_gpu or any(format.on_gpu for format in formats),
            units=self.units,
            shapes=any(each.kernel.splatting for each in plan.passes),
        )
        self._buffers = lru_cache(maxsize=4)(self._assign_buffers)

    def run(self, uniforms: Sequence[float], layout: tuple[int, ...], inputs: list[View], out: View) -> None:
        self._with_device(lambda device: self._draw(device, uniforms, layout, inputs, out))

    def warm_up(
        self, uniforms: Sequence[float], layout: tuple[int, ...], inputs: list[View], out: View
    ) -> None:
        """A driver finishes compiling only when it draws, so every pass is drawn, on scraps."""

        def rehearse(device: Device, layout: tuple[int, ...]) -> None:
            self._draw(device, uniforms, layout, inputs, out, rehearsal=True)
            device.context.finish()

        for each in ((2, 2, True) * len(self.plan.passes), layout):
            self._with_device(partial(rehearse, layout=each))

    def shaders(self, index: int, uniforms: Sequence[float], *, relay: bool = False) -> Shaders:
        """For a pass, given the values of its own uniforms."""
        if how := self.plan.passes[index].kernel.foreign:
            code = reading(how, how.shader.latest[0], self.targets[index]).code
            return Shaders(code.vertex, code.fragment)
        settled = tuple((each, bool(uniforms[each])) for each in self.settled[index])
        is_buffer = self.targets[index] is _STORED and index < len(self.plan.passes) - 1
        out = None if is_buffer else self.targets[index]
        return _shaders(self.plan.passes[index].kernel, self.formats[index], out, settled, relay)

    def _assign_buffers(self, layout: tuple[int, ...]) -> dict[int, tuple[int, TextureSpec]]:
        def spec(index: int) -> TextureSpec:
            channels = self.plan.passes[index].kernel.channels
            return TextureSpec(_size(layout, index), channels if channels < 3 else 4, "f4")

        return {index: (each, spec(index)) for index, each in assign_buffers(self.plan, layout, spec).items()}

    def _draw(
        self,
        device: Device,
        uniforms: Sequence[float],
        layout: tuple[int, ...],
        inputs: list[View],
        out: View,
        *,
        rehearsal: bool = False,
    ) -> None:
        if self.units > device.units:
            raise BackendError(
                f"one pass reads {self.units} images, and this driver allows {device.units}; "
                "use backend='cpu'"
            )
        plan, buffers = self.plan, self._buffers(layout)
        result = None if out.format.on_gpu and not rehearsal else device.pool.lend(transfer.target_spec(out))
        sheets: dict[int, Sheet] = {}
        bound: dict[int, Bound] = {}
        for index, each in enumerate(plan.passes):
            if not layout[3 * index + 2]:
                continue
            sheet = result
            if index in buffers:
                number, spec = buffers[index]
                sheet = sheets[number] = sheets.get(number) or device.pool.lend(spec)
                bound[plan.inputs + index] = sheet.texture.glo, spec.size
            place = places.place_of(sheet) if sheet else out.owner
            target = Target(place, _size(layout, index), self.targets[index])
            numbers = [uniforms[place] for place in each.uniforms]
            if each.kernel.foreign:
                sources = [
                    inputs[image] if image < plan.inputs else Drawn(*bound.get(image, _UNDRAWN), format)
                    for image, format in zip(each.images, self.formats[index], strict=True)
                ]
                draw_glsl(Binder(device, out), each.kernel.foreign, numbers, sources, target)
                continue
            for image in each.images:
                if image < plan.inputs and image not in bound:
                    bound[image] = _texture(device, inputs[image], out), inputs[image].size
            images = [bound.get(image, _UNDRAWN) for image in each.images]
            self._draw_pass(device, index, numbers, images, target)
        if result and not rehearsal:
            transfer.download(result, out)

    def _draw_pass(
        self, device: Device, index: int, uniforms: list[float], images: list[Bound], target: Target
    ) -> None:
        gl, code = device.gl, self.shaders(index, uniforms, relay=device.is_software)
        program = device.program(code.vertex, code.fragment)
        code.feed(program, uniforms, [size for _, size in images])
        program.set("target", target.size)
        for unit, (texture, _) in enumerate(images):
            program.set(f"image{unit}", [unit])
            device.bind(unit, texture)
        places.draw_on(device, target.place, target.size)
        if splatting := self.plan.passes[index].kernel.splatting:
            _, (entries, _) = images[0]
            gl.clear(GL.COLOR)
            gl.switch(GL.BLEND, True)
            gl.BlendFunc(*_BLENDS[splatting.blend])
            program.draw_boxes(max(entries // splatting.entries, 1))
            gl.switch(GL.BLEND, False)
        else:
            program.draw_cover()


def _size(layout: tuple[int, ...], index: int) -> tuple[int, int]:
    return layout[3 * index], layout[3 * index + 1]


def _texture(device: Device, view: View, out: View) -> int:
    if view.format.on_gpu:
        return places.readable(device, view, out)
    return transfer.upload(device, view).texture.glo
