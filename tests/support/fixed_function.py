"""The wiki's two shaders, unchanged, on a compatibility profile: the reference for `Unified`."""

import ctypes
from ctypes import c_float, c_int, c_void_p
from pathlib import Path

import numpy as np

from shadeloom.backends.gl.raw import RawGl

SOURCES = Path(__file__).parents[3] / "shared" / "reference"
_SAMPLERS = {
    "diffuse": ("DIFFUSE", "sBasemap"),
    "glow": ("GLOW", "sGlowmap"),
    "specular": ("SPEC", "sSpecmap"),
    "normal": ("NORMAL", "sNormalmap"),
    "environment": ("ENV", "sEnvmap"),
}
_FLOAT, _BYTE, _RGBA, _TEXTURE, _CUBE, _FRAMEBUFFER = 0x1406, 0x1401, 0x1908, 0x0DE1, 0x8513, 0x8D40
_FRONT, _LIGHT0, _RENDERBUFFER = 0x404, 0x4000, 0x8D41


def _floats(values):
    values = np.ravel(values).tolist()
    return (c_float * len(values))(*values)


def _pointer(array):
    return np.ascontiguousarray(array).ctypes.data_as(c_void_p)


def _context():
    egl = ctypes.CDLL("libEGL.so.1")
    for name in ("eglGetProcAddress", "eglGetPlatformDisplay", "eglCreateContext"):
        getattr(egl, name).restype = c_void_p
    display = c_void_p(egl.eglGetPlatformDisplay(0x31DD, None, None))  # Mesa's surfaceless platform
    assert egl.eglInitialize(display, None, None) and egl.eglBindAPI(0x30A2)
    assert egl.eglMakeCurrent(display, None, None, c_void_p(egl.eglCreateContext(display, None, None, None)))
    return RawGl(lambda name: egl.eglGetProcAddress(name.encode()))


class Original:
    """Make and use it on one thread, which it takes for itself."""

    def __init__(self, size):
        self.gl, self.size = gl, _ = _context(), size
        gl.BindFramebuffer(_FRAMEBUFFER, gl.ask("GenFramebuffers", 1))
        for storage, attachment in ((0x8058, 0x8CE0), (0x81A6, 0x8D00)):
            gl.BindRenderbuffer(_RENDERBUFFER, buffer := gl.ask("GenRenderbuffers", 1))
            gl.RenderbufferStorage(_RENDERBUFFER, storage, *size)
            gl.FramebufferRenderbuffer(_FRAMEBUFFER, attachment, _RENDERBUFFER, buffer)
        gl.Viewport(0, 0, *size)
        for switch in (0x0B71, 0x0B44, 0x884F):  # depth, culling, seamless cube maps
            gl.Enable(switch)

    def material(self, *, lit=True, fog=None, shininess=80, alpha_spec=False, **maps):
        """Maps are 8-bit RGBA. `fog` is a colour, a start and an end."""
        gl = self.gl
        flags = [f"{_SAMPLERS[name][0]}_MAP" for name in maps] + ["LIGHT"] * lit + ["FOG"] * bool(fog)
        head = "#version 120\n#define SHADER_MODEL 3\n" + "".join(f"#define FLAG_{each}\n" for each in flags)
        self.program = self._call("CreateProgram")
        for kind, name in ((0x8B31, "main-v.sdr"), (0x8B30, "main-f.sdr")):
            # The wiki has no-break spaces in one line, which Mesa refuses.
            source = (SOURCES / name).read_text("utf-8").replace("\xa0", " ")
            shader, text = gl.CreateShader(kind), (head + source).encode()
            gl.ShaderSource(shader, 1, (ctypes.c_char_p * 1)(text), None)
            gl.CompileShader(shader)
            gl.AttachShader(self.program, shader)
        gl.LinkProgram(self.program)
        gl.GetProgramInfoLog(self.program, 999, None, log := ctypes.create_string_buffer(999))
        assert gl.ask("GetProgramiv", self.program, 0x8B82), log.value
        gl.UseProgram(self.program)
        for unit, (name, pixels) in enumerate(maps.items()):
            self._texture(unit, pixels)
            gl.Uniform1i(self._uniform(_SAMPLERS[name][1]), unit)
        gl.Uniform1i(self._uniform("alpha_spec"), alpha_spec)
        gl.LightModelfv(0x0B53, _floats([0.47] * 3 + [1]))
        for name, value in ((0x1200, 0.47), (0x1201, 0.8), (0x1202, 1), (0x1600, 0.09), (0x1601, shininess)):
            gl.Materialfv(_FRONT, name, _floats([value] * 4))
        for name, value in zip((0x0B66, 0x0B63, 0x0B64), fog or (), strict=False):
            gl.Fogfv(name, _floats(value))

    def _call(self, name, *args):
        return ctypes.cast(getattr(self.gl, name), ctypes.CFUNCTYPE(c_int))(*args)

    def _uniform(self, name):
        return self._call("GetUniformLocation", self.program, name.encode())

    def _texture(self, unit, pixels):
        gl, is_cube = self.gl, pixels.ndim == 4
        target = _CUBE if is_cube else _TEXTURE
        gl.ActiveTexture(0x84C0 + unit)
        gl.BindTexture(target, gl.ask("GenTextures", 1))
        for place, face in enumerate(pixels, 0x8515) if is_cube else [(target, pixels)]:
            gl.TexImage2D(place, 0, 0x8058, *face.shape[1::-1], 0, _RGBA, _BYTE, _pointer(face))
        gl.GenerateMipmap(target)
        gl.TexParameteri(target, 0x2801, 0x2703)

    def mesh(self, mesh):
        gl, self.corners = self.gl, mesh.faces.size
        arrays = [
            (0x8074, mesh.vertices, lambda: gl.VertexPointer(3, _FLOAT, 0, None)),
            (0x8075, mesh.normals, lambda: gl.NormalPointer(_FLOAT, 0, None)),
            (0x8078, mesh.attribute("uv"), lambda: gl.TexCoordPointer(2, _FLOAT, 0, None)),
            (0x8078, mesh.tangents, lambda: gl.TexCoordPointer(4, _FLOAT, 0, None)),
            (0x8076, mesh.colors, lambda: gl.ColorPointer(4, _FLOAT, 0, None)),
        ]
        for index, (state, values, point) in enumerate(arrays):
            gl.ClientActiveTexture(0x84C0 + (index == 3))
            (gl.DisableClientState if values is None else gl.EnableClientState)(state)
            if values is not None:
                self._buffer(0x8892, values)
                point()
        gl.Color4fv(_floats([1] * 4))
        self._buffer(0x8893, mesh.faces)

    def _buffer(self, target, values):
        self.gl.BindBuffer(target, self.gl.ask("GenBuffers", 1))
        self.gl.BufferData(target, ctypes.c_ssize_t(values.nbytes), _pointer(values), 0x88E4)

    def draw(self, view, projection, models, lights):
        """Each light is a position with its w, a colour and a radius."""
        gl = self.gl
        gl.ClearColor(*map(c_float, (0, 0, 0, 1)))
        gl.Clear(0x4100)
        for mode, matrix in ((0x1701, projection), (0x1700, view)):
            gl.MatrixMode(mode)
            gl.LoadMatrixf(_floats(matrix.T))
        gl.UniformMatrix4fv(self._uniform("envMatrix"), 1, 0, _floats(np.linalg.inv(view).T))
        gl.Uniform1i(self._uniform("n_lights"), len(lights) - 1)
        for light, (position, color, radius) in enumerate(lights, _LIGHT0):
            color = [*color, 1]
            for name, value in (
                (0x1203, position),
                (0x1201, color),
                (0x1202, color),
                (0x1208, 1.25 / radius),
            ):
                gl.Lightfv(light, name, _floats(value))
        for model in models:
            gl.LoadMatrixf(_floats((view @ model).T))
            gl.DrawElements(4, self.corners, 0x1405, None)
        pixels = np.empty((self.size[1], self.size[0], 4), np.uint8)
        gl.ReadPixels(0, 0, *self.size, _RGBA, _BYTE, _pointer(pixels))
        assert not gl.GetError()
        return pixels[::-1]
