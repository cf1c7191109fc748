"""The GL objects that we keep in one context: programs, uploaded files and a pool of textures."""

from __future__ import annotations

import weakref
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import moderngl
import numpy as np

from shadeloom.backends.gl.raw import RawGl
from shadeloom.errors import BackendError

_MOST_PROGRAMS = 256
_SPARE_TEXTURES = 8  # kept beyond what the busiest recent frame used
_SPARE_PIXELS = 2**24


class TextureSpec(NamedTuple):
    size: tuple[int, int]
    components: int
    dtype: str  # moderngl's name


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
        self.texture.filter = moderngl.NEAREST, moderngl.NEAREST
        self._framebuffer: moderngl.Framebuffer | None = None
        self._staging: np.ndarray[Any, Any] | None = None

    @property
    def framebuffer(self) -> moderngl.Framebuffer:
        self._framebuffer = self._framebuffer or self.context.framebuffer([self.texture])
        return self._framebuffer

    def staging(self, shape: tuple[int, ...], dtype: str) -> np.ndarray[Any, Any]:
        """Memory to read it into, kept for the next frame."""
        if self._staging is None or self._staging.shape != shape:
            self._staging = np.empty(shape, dtype)
        return self._staging

    def release(self) -> None:
        if self._framebuffer:
            self._framebuffer.release()
        self.texture.release()


class Device:
    def __init__(self, context: moderngl.Context, gl: RawGl) -> None:
        self.context, self.gl = context, gl
        self._programs: OrderedDict[tuple[str, str], moderngl.VertexArray] = OrderedDict()
        self._free: list[Sheet] = []  # the longest unused first
        self._kept: dict[int, tuple[weakref.ref[Any], Any]] = {}
        self._busiest = 0, 0
        self.name = str(context.info["GL_RENDERER"])
        self.is_software = self.name.startswith("llvmpipe")
        self.spare_framebuffer = gl.ask("GenFramebuffers", 1)  # for drawing on a host's bare texture

    def program(self, vertex: str, fragment: str) -> moderngl.VertexArray:
        """A linked program, with the empty vertex array that draws it."""
        key = vertex, fragment
        if key not in self._programs:
            try:
                program = self.context.program(vertex_shader=vertex, fragment_shader=fragment)
            except moderngl.Error as error:
                raise BackendError(f"{self.name} refused a shader: {error}") from None
            self._programs[key] = self.context.vertex_array(program, [])
            if len(self._programs) > _MOST_PROGRAMS:
                _, oldest = self._programs.popitem(last=False)
                oldest.program.release()
                oldest.release()
        self._programs.move_to_end(key)
        return self._programs[key]

    def kept(self, owner: object, make: Callable[[], Any]) -> Any:
        """The result of `make()`, made once and released some time after `owner` is gone."""
        entry = self._kept.get(id(owner))
        if entry is None or entry[0]() is not owner:
            for key, (reference, thing) in list(self._kept.items()):
                if reference() is None:
                    thing.release()
                    del self._kept[key]
            entry = self._kept[id(owner)] = weakref.ref(owner), make()
        return entry[1]

    @contextmanager
    def lending(self) -> Iterator[Callable[[TextureSpec], Sheet]]:
        """Lends textures, of any content, for one frame."""
        lent: list[Sheet] = []

        def lend(spec: TextureSpec) -> Sheet:
            found = next((i for i in reversed(range(len(self._free))) if self._free[i].spec == spec), None)
            lent.append(Sheet(self.context, spec) if found is None else self._free.pop(found))
            return lent[-1]

        try:
            yield lend
        finally:
            self._free += lent
            self._busiest = max(self._busiest[0], len(lent)), max(self._busiest[1], _pixels(lent))
            count, pixels = self._busiest[0] + _SPARE_TEXTURES, self._busiest[1] + _SPARE_PIXELS
            while len(self._free) > count or _pixels(self._free) > pixels:
                self._free.pop(0).release()


def _pixels(sheets: list[Sheet]) -> int:
    return sum(sheet.spec.size[0] * sheet.spec.size[1] for sheet in sheets)
