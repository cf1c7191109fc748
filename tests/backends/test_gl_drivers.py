"""What Mesa forgives or never shows, and other drivers may not."""

import os
import re

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx, lang
from shadeloom import scene as sc
from shadeloom.formats.glsl import Line
from shadeloom.scene.drawing import Drawing, Shot

from support import noise, run_python
from support.scenes import FRONT, WALL, alone, floats

pytestmark = pytest.mark.gl

FRAGMENT = "GLSL Compiler failed\n\nfragment_shader\n===============\n"
LINKER = "GLSL Linker failed\n\nProgram\n=======\n"


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        (FRAGMENT + '0(2) : error C1503: undefined variable "x"', "'f.frag', line 2: undefined variable"),
        (FRAGMENT + "0(1) : warning C7555: old\n0(2) : fatal error C9999: lost", "'f.frag', line 2: lost"),
        (
            FRAGMENT + "ERROR: 0:2: Use of undeclared identifier 'x'\r\n",
            "'f.frag', line 2: Use of undeclared",
        ),
        (FRAGMENT + "ERROR: 0:3: error(#132) Syntax error: parse error", "line 2: the text ends too soon"),
        (
            LINKER + "Vertex info\n-----------\n0(1) : error C5145: no position",
            "'v.vert', line 1: no position",
        ),
    ],
)
def test_other_vendors_logs_name_the_users_line(log, expected):
    from shadeloom.backends.gl.foreign.diagnostics import Code

    fragment = [Line("a", "f.frag", 1, "a"), Line("b", "f.frag", 2, "b"), Line("ours")]
    assert expected in str(Code("f.frag", [Line("c", "v.vert", 1, "c")], fragment).explain(log))


@pytest.mark.parametrize(
    "source",
    [
        "void main() { gl_FragColor.g = 1.0; }",
        "void main() { gl_FragData[0].g = 1.0; }",
        "#version 330\nlayout(location = 0) out vec4 color;\nvoid main() { color.g += 1.0; }",
    ],
)
def test_a_channel_that_a_shader_never_writes_is_zero(source):
    effect, frame = fx.Glsl(source), noise(2, 2)
    assert (effect.apply(frame) == (0, 255, 0, 0)).all()
    assert re.search(r"^vec4 \w+(\[8\])? = vec4", effect.explain(frame, code=True), re.M)


def test_mipmaps_and_derivatives_are_not_taken_where_pixels_part_ways():
    from shadeloom.backends.gl.meshes.shaders import shaders

    class Patchy(sc.Material):
        map: sc.ColorTexture = sl.param(default=None)

        def shade(self, fragment):
            def patch():
                return self.map(fragment.uv * 2) * (0.5 + sc.ddx(fragment.uv.x) * 32)

            return lang.branch(fragment.uv.x < 0.5, patch, lambda: lang.vec4(0, 0, 0, 1))

    world = alone(WALL, Patchy(map=np.ones((4, 4, 3))))
    assert np.allclose(floats(world)[9, [9, 50], 0], (1, 0), atol=1e-4)
    graph = Drawing(world, world.objects, [], Shot.of(FRONT, (8, 8), 0)).draws()[0].shading.graph
    before, branch = shaders(graph, varyings=14, relay=False).fragment.split("if (")
    for call in ("texture(", "dFdx("):
        assert call in before and call not in branch


def test_nothing_newer_than_opengl_3_3_is_asked_for():
    program = """
        import moderngl, shadeloom as sl
        from shadeloom import fx, scene as sc
        from support.dialects import written
        from support.scenes import BALL, FRONT, alone
        context = moderngl.create_context(standalone=True, backend="egl")
        assert context.version_code == 330
        look = fx.Shockwaves(waves=[(9, 9, 0, 50, 9, 4)]) | fx.Glsl(written(), filter="mipmap") | fx.Trails()
        target = context.texture((32, 32), 4)
        alone(BALL, sc.Lava()).render(FRONT, out=target, look=look, samples=4, time=0.1)
        assert len(set(target.read())) > 50 and context.error == "GL_NO_ERROR"
    """
    lacking = " ".join(
        f"-GL_{each}" for each in ("ARB_clip_control", "ARB_ES3_compatibility", "EXT_texture_sRGB_decode")
    )
    older = {"GL_VERSION": "3.3", "GLSL_VERSION": "330", "EXTENSION": lacking}
    run_python(program, os.environ | {f"MESA_{name}_OVERRIDE": value for name, value in older.items()})


def test_a_card_that_cannot_be_opened_is_passed_over():
    run_python("""
        import moderngl, shadeloom.backends
        create = moderngl.create_context
        def behind_a_locked_card(device_index, **settings):
            if device_index == 0:
                raise Exception("eglInitialize failed (0x3001)")
            return create(device_index=device_index - 1, **settings)
        moderngl.create_context = behind_a_locked_card
        assert shadeloom.backends.load("gl").describe()
    """)


def test_a_materials_unsigned_uniform_has_all_32_bits():
    fragment = "#version 330\nuniform uint seed; out vec4 c;\nvoid main() { c = vec4(seed == 4000000001u); }"
    material = sc.ShaderMaterial(("void main() { gl_Position = ftransform(); }", fragment), seed=4000000001)
    assert floats(alone(WALL, material))[9, 9, 0] == 1


@pytest.mark.parametrize("layout", ["float64", "transposed", "planar", "padded texels", "bottom first"])
def test_pixels_that_take_several_bands_arrive_in_place(layout):
    pixels = noise(700, 501, 3)
    whole = np.full((700, 501, 4), 7, np.uint8)
    frame = {
        "float64": np.empty(pixels.shape),
        "transposed": np.empty((501, 700, 3), np.uint8).swapaxes(0, 1),
        "planar": np.empty((3, 700, 501), np.uint8).transpose(1, 2, 0),
        "padded texels": whole[..., 1:],
        "bottom first": np.empty_like(pixels)[::-1],
    }[layout]
    sl.Chain().apply(pixels, frame, backend="gl")
    assert np.array_equal(np.rint(frame * 255) if layout == "float64" else frame, pixels)
    assert np.array_equal(sl.Chain().apply(frame, np.empty_like(pixels), backend="gl"), pixels)
    assert (whole[..., 0] == 7).all()
