"""Borrowing a host's context: put aside what it has set, set what we need, and then put it all back.

This runs on every frame, so all is read in one sweep, and what already suits us is left alone.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from ctypes import byref, c_double, c_int
from functools import partial
from typing import Any, NamedTuple

from shadeloom.backends.gl import constants as GL
from shadeloom.backends.gl.raw import RawGl

Undo = list[tuple[Callable[..., Any], Any]]  # functions, and the arguments of each


class _Setting(NamedTuple):
    setter: str
    leading: tuple[int, ...]  # its first arguments
    queries: tuple[int, ...]  # which give the rest
    needed: list[int] | None = None  # None for what the work itself changes


_OFF = [
    GL.BLEND,
    GL.COLOR_LOGIC_OP,
    GL.CULL_FACE,
    GL.DEPTH_TEST,
    GL.DITHER,
    GL.FRAMEBUFFER_SRGB,
    GL.POLYGON_SMOOTH,
    GL.PRIMITIVE_RESTART,
    GL.RASTERIZER_DISCARD,
    GL.SAMPLE_ALPHA_TO_COVERAGE,
    GL.SAMPLE_ALPHA_TO_ONE,
    GL.SAMPLE_COVERAGE,
    GL.SAMPLE_MASK,
    GL.SCISSOR_TEST,
    GL.STENCIL_TEST,
    *range(GL.CLIP_DISTANCE0, GL.CLIP_DISTANCE0 + 8),
]
_OFF_IN_COMPATIBILITY = [GL.ALPHA_TEST, GL.POLYGON_STIPPLE]
_SWITCHES_FOR_SHAPES = {
    GL.DEPTH_CLAMP: 0,
    GL.MULTISAMPLE: 1,
    GL.POLYGON_OFFSET_FILL: 0,
    GL.TEXTURE_CUBE_MAP_SEAMLESS: 1,
}

_PIXEL_LAYOUT = (
    *(GL.PACK_ROW_LENGTH, GL.PACK_SKIP_PIXELS, GL.PACK_SKIP_ROWS, GL.PACK_SWAP_BYTES),
    *(GL.UNPACK_ROW_LENGTH, GL.UNPACK_SKIP_PIXELS, GL.UNPACK_SKIP_ROWS, GL.UNPACK_SWAP_BYTES),
)
_SETTINGS = [
    _Setting("BindVertexArray", (), (GL.VERTEX_ARRAY_BINDING,)),
    _Setting("BindFramebuffer", (GL.DRAW_FRAMEBUFFER,), (GL.DRAW_FRAMEBUFFER_BINDING,)),
    _Setting("BindFramebuffer", (GL.READ_FRAMEBUFFER,), (GL.READ_FRAMEBUFFER_BINDING,)),
    _Setting("Viewport", (), (GL.VIEWPORT,)),
    _Setting("ActiveTexture", (), (GL.ACTIVE_TEXTURE,)),
    _Setting("ClampColor", (GL.CLAMP_READ_COLOR,), (GL.CLAMP_READ_COLOR,)),
    *(_Setting("PixelStorei", (name,), (name,)) for name in (GL.PACK_ALIGNMENT, GL.UNPACK_ALIGNMENT)),
    *(_Setting("PixelStorei", (name,), (name,), [0]) for name in _PIXEL_LAYOUT),
    _Setting("BindBuffer", (GL.PIXEL_PACK_BUFFER,), (GL.PIXEL_PACK_BUFFER_BINDING,), [0]),
    _Setting("BindBuffer", (GL.PIXEL_UNPACK_BUFFER,), (GL.PIXEL_UNPACK_BUFFER_BINDING,), [0]),
    _Setting("ColorMaski", (0,), (GL.COLOR_WRITEMASK,), [1, 1, 1, 1]),
    _Setting("PolygonMode", (GL.FRONT_AND_BACK,), (GL.POLYGON_MODE,), [GL.FILL]),
]
_SETTINGS_FOR_SHAPES = [
    _Setting("BindBuffer", (GL.ARRAY_BUFFER,), (GL.ARRAY_BUFFER_BINDING,)),
    _Setting("BindRenderbuffer", (GL.RENDERBUFFER,), (GL.RENDERBUFFER_BINDING,)),
    _Setting(
        "BlendFuncSeparate", (), (GL.BLEND_SRC_RGB, GL.BLEND_DST_RGB, GL.BLEND_SRC_ALPHA, GL.BLEND_DST_ALPHA)
    ),
    _Setting(
        "BlendEquationSeparate", (), (GL.BLEND_EQUATION_RGB, GL.BLEND_EQUATION_ALPHA), [GL.FUNC_ADD] * 2
    ),
    _Setting("DepthMask", (), (GL.DEPTH_WRITEMASK,)),
    _Setting("DepthFunc", (), (GL.DEPTH_FUNC,)),
    _Setting("CullFace", (), (GL.CULL_FACE_MODE,)),
    _Setting("FrontFace", (), (GL.FRONT_FACE,)),
    _Setting("PrimitiveRestartIndex", (), (GL.PRIMITIVE_RESTART_INDEX,)),
]
_CLIP_CONTROL = _Setting(
    "ClipControl", (), (GL.CLIP_ORIGIN, GL.CLIP_DEPTH_MODE), [GL.LOWER_LEFT, GL.NEGATIVE_ONE_TO_ONE]
)
_LENGTHS = {GL.VIEWPORT: 4, GL.COLOR_WRITEMASK: 4}


class HostState:
    """What one kind of work can disturb, or be disturbed by.

    With `shapes`, the work may blend, cull, test depth, and make buffers and cube maps. Otherwise it
    only covers its targets and moves pixels.
    """

    def __init__(self, gl: RawGl, version: tuple[int, int], *, shapes: bool) -> None:
        self._gl, self._shapes = gl, shapes
        self._scratch_unit = gl.integer(GL.MAX_TEXTURE_IMAGE_UNITS) - 1
        self._textures = [(GL.TEXTURE_2D, GL.TEXTURE_BINDING_2D)]
        self._switches = dict.fromkeys(_OFF, 0)
        if version >= (4, 3):
            self._switches[GL.PRIMITIVE_RESTART_FIXED_INDEX] = 0
        if not gl.integer(GL.CONTEXT_PROFILE_MASK) & GL.CONTEXT_CORE_PROFILE_BIT:
            self._switches |= dict.fromkeys(_OFF_IN_COMPATIBILITY, 0)
        settings = [*_SETTINGS, *[_CLIP_CONTROL] * (version >= (4, 5))]
        if shapes:
            self._textures.append((GL.TEXTURE_CUBE_MAP, GL.TEXTURE_BINDING_CUBE_MAP))
            self._switches |= _SWITCHES_FOR_SHAPES
            settings += _SETTINGS_FOR_SHAPES

        self._answers = (c_int * (4 * len(settings)))()
        self._queries, self._addresses, self._settings = [], [], []
        end = 0
        for setter, leading, queries, needed in settings:
            start = end
            for query in queries:
                self._queries.append(query)
                self._addresses.append(byref(self._answers, 4 * end))
                end += _LENGTHS.get(query, 1)
            self._settings.append((partial(getattr(gl, setter), *leading), slice(start, end), needed))

    def borrow(self, units: int) -> Undo:
        """Make the context as a new one is, with the first `units` texture units ours to change."""
        gl = self._gl
        deque(map(gl.GetIntegerv, self._queries, self._addresses), 0)
        answers = self._answers[:]
        undo = self._units(units)
        undo.append((self._use_program, [gl.integer(GL.CURRENT_PROGRAM)]))
        for setter, place, needed in self._settings:
            if (theirs := answers[place]) != needed:
                undo.append((setter, theirs))
                if needed:
                    setter(*needed)
        switches = self._switches
        for (name, wanted), on in zip(switches.items(), map(gl.IsEnabled, switches), strict=True):
            if on != wanted or self._shapes:
                undo.append((gl.switch, (name, on)))
                gl.switch(name, wanted)
        if self._shapes:
            gl.GetDoublev(GL.DEPTH_RANGE, depths := (c_double * 2)())
            undo.append((gl.DepthRange, [c_double(each) for each in depths]))
            gl.DepthRange(c_double(0), c_double(1))
        return undo

    def _units(self, count: int) -> Undo:
        gl = self._gl
        undo: Undo = []
        for unit in {*range(min(count, self._scratch_unit)), self._scratch_unit}:
            gl.ActiveTexture(GL.TEXTURE0 + unit)
            undo.append((gl.ActiveTexture, [GL.TEXTURE0 + unit]))
            undo.append((gl.BindSampler, (unit, gl.integer(GL.SAMPLER_BINDING))))
            for target, query in self._textures:
                undo.append((gl.BindTexture, (target, gl.integer(query))))
        return undo

    def _use_program(self, program: int) -> None:
        """One that the host deleted while it was in use lasted only until we used another."""
        self._gl.UseProgram(program if self._gl.IsProgram(program) else 0)


def restore(undo: Undo) -> None:
    for setter, arguments in undo:
        setter(*arguments)
