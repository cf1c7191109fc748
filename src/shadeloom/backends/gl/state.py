"""Borrowing a host's context: put aside what it has set, set what we need, and then put it all back."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_float

from shadeloom.backends.gl.raw import Gl, RawGl

_SWITCHES = {
    "blend": 0x0BE2,
    "cull face": 0x0B44,
    "depth test": 0x0B71,
    "stencil test": 0x0B90,
    "scissor test": 0x0C11,
    "dither": 0x0BD0,
    "logic op": 0x0BF2,
    "polygon smooth": 0x0B41,
    "polygon offset": 0x8037,
    "rasterizer discard": 0x8C89,
    "sRGB framebuffer": 0x8DB9,
    "alpha to coverage": 0x809E,
    "sample coverage": 0x80A0,
    "primitive restart": 0x8F9D,
    "seamless cube maps": 0x884F,
    **{f"clip distance {index}": 0x3000 + index for index in range(8)},
}
_FIXED_RESTART = 0x8D69  # from GL 4.3
_ALPHA_TEST = 0x0BC0  # only in a compatibility profile

# The function that sets each, its leading arguments, the queries that give the rest, and what we need.
_SETTINGS: list[tuple[str, tuple[int, ...], tuple[int, ...], tuple[int, ...] | None]] = [
    ("UseProgram", (), (0x8B8D,), None),
    ("BindVertexArray", (), (0x85B5,), None),
    ("BindBuffer", (Gl.ARRAY_BUFFER,), (0x8894,), None),
    ("BindBuffer", (0x88EB,), (0x88ED,), (0,)),  # pixel pack
    ("BindBuffer", (0x88EC,), (0x88EF,), (0,)),  # pixel unpack
    ("BindFramebuffer", (Gl.DRAW_FRAMEBUFFER,), (Gl.DRAW_FRAMEBUFFER_BINDING,), None),
    ("BindFramebuffer", (Gl.READ_FRAMEBUFFER,), (Gl.READ_FRAMEBUFFER_BINDING,), None),
    ("BindRenderbuffer", (Gl.RENDERBUFFER,), (Gl.RENDERBUFFER_BINDING,), None),
    ("BlendFuncSeparate", (), (0x80C9, 0x80C8, 0x80CB, 0x80CA), None),
    ("BlendEquationSeparate", (), (0x8009, 0x883D), (0x8006, 0x8006)),
    ("DepthMask", (), (0x0B72,), None),
    ("DepthFunc", (), (0x0B74,), None),
    ("CullFace", (), (0x0B45,), None),
    ("FrontFace", (), (0x0B46,), None),
    ("PrimitiveRestartIndex", (), (0x8F9E,), None),
    ("ClampColor", (0x891C,), (0x891C,), None),
    ("PolygonMode", (Gl.FRONT_AND_BACK,), (0x0B40,), (0x1B02,)),
    *(("PixelStorei", (name,), (name,), None) for name in (0x0CF5, 0x0D05)),  # alignments
    *(
        ("PixelStorei", (name,), (name,), (0,)) for name in (0x0CF2, 0x0CF3, 0x0CF4, 0x0D02, 0x0D03, 0x0D04)
    ),  # rows, skips
]
_RECTANGLES = {"Viewport": Gl.VIEWPORT, "Scissor": 0x0C10, "ColorMask": 0x0C23}
_TEXTURE_BINDINGS = {
    Gl.TEXTURE_2D: Gl.TEXTURE_BINDING_2D,
    Gl.TEXTURE_CUBE_MAP: 0x8514,
    Gl.TEXTURE_2D_MULTISAMPLE: 0x9104,
}
_SAMPLER_BINDING, _CLEAR_COLOR, _TEXTURE_UNITS, _PROFILE = 0x8919, 0x0C22, 0x8872, 0x9126


class HostState:
    def __init__(self, gl: RawGl, version: tuple[int, int]) -> None:
        self.gl = gl
        self._switches = [*_SWITCHES.values(), *[_FIXED_RESTART] * (version >= (4, 3))]
        if not gl.integer(_PROFILE) & 1:
            self._switches.append(_ALPHA_TEST)
        self._upload_unit = gl.integer(_TEXTURE_UNITS) - 1  # where moderngl makes and fills textures

    @contextmanager
    def borrowed(self, units: int) -> Iterator[None]:
        """Inside, every switch is off, and the first `units` texture units are ours."""
        gl = self.gl
        undo: list[tuple[str, tuple[float, ...]]] = []
        active = gl.integer(Gl.ACTIVE_TEXTURE)
        for unit in {*range(units), self._upload_unit}:
            gl.ActiveTexture(Gl.TEXTURE0 + unit)
            undo.append(("ActiveTexture", (Gl.TEXTURE0 + unit,)))
            undo += [
                ("BindTexture", (target, gl.integer(query))) for target, query in _TEXTURE_BINDINGS.items()
            ]
            undo.append(("BindSampler", (unit, gl.integer(_SAMPLER_BINDING))))
            gl.BindSampler(unit, 0)
        undo.append(("ActiveTexture", (active,)))
        for switch in self._switches:
            undo.append(("Enable" if gl.IsEnabled(switch) else "Disable", (switch,)))
            gl.Disable(switch)
        for setter, leading, queries, needed in _SETTINGS:
            undo.append((setter, (*leading, *map(gl.integer, queries))))
            if needed:
                getattr(gl, setter)(*leading, *needed)
        undo += [(setter, tuple(gl.integers(query, 4))) for setter, query in _RECTANGLES.items()]
        clear = (c_float * 4)()
        gl.GetFloatv(_CLEAR_COLOR, clear)
        undo.append(("ClearColor", tuple(clear)))
        try:
            yield
        finally:
            for setter, args in undo:
                getattr(gl, setter)(*args)
