"""The GL objects that we keep in one context: programs, samplers, uploaded files and a pool of textures."""

from __future__ import annotations

import weakref
from collections import OrderedDict
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar, cast

import moderngl

from shadeloom.backends.gl import constants as GL
from shadeloom.backends.gl.programs import Program
from shadeloom.backends.gl.raw import RawGl
from shadeloom.errors import BackendError

_MOST_PROGRAMS = 256
_SPARE_TEXTURES = 8  # kept beyond what the busiest recent frame used
_SPARE_PIXELS = 2**24
_FILTERS = {  # without mipmaps, and with them
    "nearest": (GL.NEAREST, GL.NEAREST_MIPMAP_LINEAR),
    "linear": (GL.LINEAR, GL.LINEAR_MIPMAP_LINEAR),
}
_WRAPS = {
    "clamp": GL.CLAMP_TO_EDGE,
    "repeat": GL.REPEAT,
    "mirror": GL.MIRRORED_REPEAT,
    "transparent": GL.CLAMP_TO_BORDER,
}


class _Releasable(Protocol):
    def release(self) -> None: ...


_Kept = TypeVar("_Kept", bound=_Releasable)


class TextureSpec(NamedTuple):
    size: tuple[int, int]
    components: int
    dtype: str  # moderngl's name


class SamplerSpec(NamedTuple):
    filter: str = "nearest"
    mipmaps: bool = False
    wrap: tuple[str, str] = ("clamp", "clamp")


TEXELS = SamplerSpec()


class Sheet:
    """A texture, with a framebuffer for drawing on it if that is asked for."""

    def __init__(self, context: moderngl.Context, spec: TextureSpec) -> None:
        if max(spec.size) > (most := context.info["GL_MAX_TEXTURE_SIZE"]):
            size = "x".join(map(str, spec.size))
            raise BackendError(
                f"this GL driver takes images of up to {most} pixels a side, not {size}; use backend='cpu'"
            )
        self.context, self.spec = context, spec
        self.texture = context.texture(spec.size, spec.components, dtype=spec.dtype)

    @cached_property
    def framebuffer(self) -> moderngl.Framebuffer:
        return framebuffer_of(self.context, self.texture)

    def release(self) -> None:
        if "framebuffer" in vars(self):
            self.framebuffer.release()
        self.texture.release()


def framebuffer_of(
    context: moderngl.Context,
    color: moderngl.Texture | moderngl.Renderbuffer,
    depth: moderngl.Renderbuffer | None = None,
) -> moderngl.Framebuffer:
    """This is where it shows if the driver had no room for the images."""
    try:
        return context.framebuffer([color], depth)
    except moderngl.Error as error:
        width, height = color.size
        raise BackendError(
            f"the GL driver cannot draw {width}x{height} pixels ({error}), and may be out of memory; "
            "try a smaller picture"
        ) from None


class Pool:
    """Lends textures, of any content, until the end of a frame."""

    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._free: list[Sheet] = []  # the longest unused first
        self._lent: list[Sheet] = []
        self._busiest = 0, 0

    def lend(self, spec: TextureSpec) -> Sheet:
        found = next((i for i in reversed(range(len(self._free))) if self._free[i].spec == spec), None)
        self._lent.append(Sheet(self._context, spec) if found is None else self._free.pop(found))
        return self._lent[-1]

    def end_frame(self) -> None:
        if not self._lent:
            return
        lent, self._lent = self._lent, []
        self._free += lent
        self._busiest = max(self._busiest[0], len(lent)), max(self._busiest[1], _pixels(lent))
        count, pixels = self._busiest[0] + _SPARE_TEXTURES, self._busiest[1] + _SPARE_PIXELS
        while len(self._free) > count or _pixels(self._free) > pixels:
            self._free.pop(0).release()


def _pixels(sheets: list[Sheet]) -> int:
    return sum(sheet.spec.size[0] * sheet.spec.size[1] for sheet in sheets)


class Device:
    def __init__(self, context: moderngl.Context, gl: RawGl) -> None:
        self.context, self.gl, self.pool = context, gl, Pool(context)
        self._programs: OrderedDict[tuple[str, str], Program] = OrderedDict()
        self._samplers: dict[SamplerSpec, int] = {}
        self._kept: dict[int, tuple[weakref.ref[Any], _Releasable]] = {}
        self.name = str(context.info["GL_RENDERER"])
        self.is_software = self.name.startswith("llvmpipe")
        self.units = context.max_texture_units
        self.scratch_unit = context.default_texture_unit  # the last, where moderngl fills textures
        self.spare_framebuffer = gl.ask("GenFramebuffers", 1)  # for reaching a host's image
        components = map(gl.integer, (GL.MAX_VERTEX_OUTPUT_COMPONENTS, GL.MAX_FRAGMENT_INPUT_COMPONENTS))
        self.varyings = min(components) // 4 - 2  # in vec4s, less those that are built in

    def program(self, vertex: str, fragment: str) -> Program:
        key = vertex, fragment
        if key not in self._programs:
            try:
                self._programs[key] = Program(self.context, vertex, fragment)
            except moderngl.Error as error:
                raise BackendError(f"{self.name} refused a shader: {error}") from None
            if len(self._programs) > _MOST_PROGRAMS:
                self._programs.popitem(last=False)[1].release()
        self._programs.move_to_end(key)
        return self._programs[key]

    def bind(self, unit: int, texture: int, how: SamplerSpec = TEXELS, target: int = GL.TEXTURE_2D) -> None:
        """Always with a sampler, since even `texelFetch` heeds the settings that a host gave its texture."""
        gl = self.gl
        gl.ActiveTexture(GL.TEXTURE0 + unit)
        gl.BindTexture(target, texture)
        gl.BindSampler(unit, self._samplers.get(how) or self._new_sampler(how))

    def _new_sampler(self, how: SamplerSpec) -> int:
        settings = {
            GL.TEXTURE_MIN_FILTER: _FILTERS[how.filter][how.mipmaps],
            GL.TEXTURE_MAG_FILTER: _FILTERS[how.filter][0],
            GL.TEXTURE_WRAP_S: _WRAPS[how.wrap[0]],
            GL.TEXTURE_WRAP_T: _WRAPS[how.wrap[1]],
        }
        if "GL_EXT_texture_sRGB_decode" in self.context.extensions:  # effects take encoded colours
            settings[GL.TEXTURE_SRGB_DECODE] = GL.SKIP_DECODE
        sampler = self._samplers[how] = self.gl.ask("GenSamplers", 1)
        for name, value in settings.items():
            self.gl.SamplerParameteri(sampler, name, value)
        return sampler

    def kept(self, owner: object, make: Callable[[], _Kept]) -> _Kept:
        """The result of `make()`, made once and released some time after `owner` is gone."""
        entry = self._kept.get(id(owner))
        if entry is None or entry[0]() is not owner:
            for key, (reference, thing) in list(self._kept.items()):
                if reference() is None:
                    thing.release()
                    del self._kept[key]
            entry = self._kept[id(owner)] = weakref.ref(owner), make()
        return cast(_Kept, entry[1])
