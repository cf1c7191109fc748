import numpy as np
import pygame
import pytest

import shadeloom as sl
from shadeloom import fx

from support import assert_close, noise, run_python, smooth
from support.dialects import DIALECTS, written

pytestmark = pytest.mark.gl
every_dialect = pytest.mark.parametrize("dialect", DIALECTS)
FRAME = noise(21, 34)
BLANK = np.zeros((21, 34, 4), np.float32)


@every_dialect
@pytest.mark.parametrize("frame", [FRAME, noise(5, 7, 3), noise(3, 1921), FRAME / 100.0], ids=range(4))
def test_reading_the_frame_changes_nothing(dialect, frame):
    assert_close(
        fx.Glsl(written(dialect=dialect)).apply(frame), frame / (255 if frame.dtype.kind == "u" else 1), 0.01
    )


@every_dialect
def test_each_sees_its_own_orientation(dialect):
    seen = fx.Glsl(written("result = vec4(uv, xy.y, dFdy(uv.y));", dialect=dialect)).apply(BLANK)
    y, x = np.mgrid[:21, :34] + 0.5
    y = y if dialect == "gamemaker" else 21 - y
    np.testing.assert_allclose(seen, np.dstack([x / 34, y / 21, y, y * 0 + 1 / 21]), atol=1e-5)


@every_dialect
@pytest.mark.parametrize(
    "before", [sl.Chain(), fx.Hsv(hue=40), fx.Glsl(written(dialect="gamemaker"))], ids=range(3)
)
def test_a_step_along_v_goes_the_dialects_way_anywhere_in_a_chain(dialect, before):
    shifted = fx.Glsl(
        written("result = read(frame, uv + vec2(0.0, 2.0 / 21.0));", dialect=dialect), wrap="repeat"
    )
    after, frame = fx.Vignette(), FRAME / 255
    expected = after.apply(np.roll(before.apply(frame), -2 if dialect == "gamemaker" else 2, axis=0))
    assert_close((before | shifted | after).apply(frame), expected, 0.05)


@every_dialect
def test_samplers_lie_as_the_frame_does(dialect, tmp_path):
    effect = fx.Glsl(written("result = read(other, uv);", "uniform sampler2D other;", dialect), other=FRAME)
    sl.save_image(FRAME, tmp_path / "map.png")
    for image in (FRAME, tmp_path / "map.png"):
        effect.other, effect.samplers = image, None
        assert_close(effect.apply(BLANK), FRAME / 255, 0.01)
        effect.samplers = {"other": "flip"}
        assert_close(effect.apply(BLANK), FRAME[::-1] / 255, 0.01)


def test_any_image_is_rgba_to_the_shader():
    effect = fx.Glsl(written("result = texture(iChannel1, uv);"))
    assert not effect.apply(BLANK).any()
    surface = pygame.Surface((34, 21))
    pygame.surfarray.blit_array(surface, FRAME[..., :3].swapaxes(0, 1))
    opaque = np.dstack([FRAME[..., :3], np.full((21, 34), 255)])
    for image, expected in [
        (surface, opaque),
        (FRAME[..., 0], opaque[..., [0, 0, 0, 3]]),
        (FRAME[..., :2], FRAME[..., [0, 0, 0, 1]]),
        (FRAME[..., ::-1], FRAME[..., ::-1]),
        (FRAME.astype(np.uint16) * 257, FRAME),
    ]:
        effect.iChannel1 = image
        assert_close(effect.apply(BLANK), expected / 255, 0.01)


def test_it_draws_into_any_layout():
    effect, surface = fx.Glsl(written()), pygame.Surface((34, 21))
    effect.apply(FRAME, surface)
    effect.apply(surface, surface)
    np.testing.assert_array_equal(pygame.surfarray.array3d(surface).swapaxes(0, 1), FRAME[..., :3])
    grey = effect.apply(FRAME, np.empty((21, 34), np.uint8))
    assert_close(grey, FRAME[..., :3] @ (0.299, 0.587, 0.114) / 255)


def test_a_layer_is_a_live_sampler():
    layer = sl.Layer((34, 21))
    effect = fx.Glsl(written("result = texture(iChannel1, uv);"), iChannel1=layer)
    assert not effect.apply(BLANK).any()
    layer.disc((8, 5), 4, color="red")
    drawn = effect.apply(BLANK)
    assert drawn[5, 8, 0] > 0.99 and drawn[5, 8, 3] > 0.5 and not drawn[12:].any()


def test_feedback_is_the_shaders_last_result():
    effect = fx.Glsl(
        written("result = read(frame, uv) + read(iChannel1, uv) / 2.0;"), iChannel1=sl.Feedback()
    )
    effect.warm_up(FRAME / 255)
    for gain in (1, 1.5, 1.75):
        assert_close(effect.apply(FRAME / 255), FRAME / 255 * gain, 0.01)


def test_filters():
    steps = np.array([[0, 255]], np.uint8)
    effect = fx.Glsl(
        written("result = textureLod(iChannel1, uv, lod);", "uniform float lod;"), iChannel1=steps
    )
    frame = np.zeros((1, 4, 3), np.float32)
    for filter, lod, expected in [
        ("linear", 0, [0, 0.25, 0.75, 1]),
        ("nearest", 0, [0, 0, 1, 1]),
        ("mipmap", 1, [0.5] * 4),
    ]:
        effect.filter, effect.lod = filter, lod
        np.testing.assert_allclose(effect.apply(frame)[0, :, 0], expected, atol=2 / 255)


def test_alpha_discard_and_outputs():
    assert (fx.Glsl(written(), opaque=True).apply(FRAME)[..., 3] == 255).all()
    cut = fx.Glsl(written("if (xy.x < 9.0) discard; result = read(frame, uv);")).apply(FRAME)
    assert not cut[:, :9].any() and (cut[:, 9:] == FRAME[:, 9:]).all()
    for source in [
        "#version 330\nlayout(location=1) out vec4 glow; layout(location=0) out vec3 c;\n"
        "void main() { c = vec3(1, 0, 1); glow = vec4(0); }",
        "#version 300 es\nprecision highp float;\nout highp vec4 c;\nvoid main() { c = vec4(1, 0, 1, 1); }",
        "#version 110\nvoid main() { gl_FragData[0] = vec4(1.0, 0.0, 1.0, 1.0); }",
        "#define r 1.\n#define mainImage(o, p) o.xz += r\n",
        "#extension GL_OES_standard_derivatives : require\n"
        "float round(float smooth) { return 1.0; }\nuniform float flat;\n"
        "void main() { gl_FragColor = vec4(round(0.0), flat, 1.0, 1.0); }",
    ]:
        assert fx.Glsl(source).apply(FRAME)[0, 0].tolist() == [255, 0, 255, 255]


def test_what_shadertoy_has_from_webgl():
    head = "struct Pair { float a, b; };\nfloat total;\nfloat twice(float x) { return x + x; }"
    body = """vec2 sum, step = unpackHalf2x16(0x40003c00u);
        for (float i, unused; i++ < 3.;) sum += step, total += twice(i);
        result = vec4(sum, total, HW_PERFORMANCE);"""
    assert fx.Glsl(written(body, head)).apply(BLANK)[0, 0].tolist() == [3, 6, 12, 1]


def test_it_is_one_pass_and_needs_gl():
    assert "1 pass, 0 buffers" in fx.Glsl(written()).explain()
    with pytest.raises(sl.Error, match="cpu back end cannot"):
        fx.Glsl(written()).apply(FRAME, backend="cpu")


def test_on_the_hosts_textures():
    run_python("""
        import moderngl, numpy as np
        from shadeloom import fx
        from support import noise
        from support.dialects import DIALECTS, written

        context = moderngl.create_context(standalone=True, backend="egl")
        frame = noise(8, 6)
        for dialect in DIALECTS:
            texture = context.texture((6, 8), 4, frame[::-1, :, [2, 1, 0, 3]].tobytes())
            texture.swizzle, texture.filter = "BGRA", (moderngl.NEAREST,) * 2
            source = written("result = read(frame, uv + vec2(0.0, 0.125));", dialect=dialect)
            effect = fx.Glsl(source, wrap="repeat")
            expected = np.roll(frame, -1 if dialect == "gamemaker" else 1, axis=0)
            assert (effect.apply(texture, np.empty_like(frame)) == expected).all(), dialect
            assert (texture.swizzle, texture.filter) == ("BGRA", (moderngl.NEAREST,) * 2)
            texture = context.texture((6, 8), 4, frame[::-1].tobytes())
            assert effect.apply(texture, texture).read() == expected[::-1].tobytes(), dialect
        assert context.error == "GL_NO_ERROR"
    """)


def test_on_a_window(display):
    program = """
        import numpy as np
        import shadeloom as sl
        from support import noise, windows
        from support.dialects import DIALECTS, written

        windows.open_pygame((40, 30), core=True)
        frame = noise(30, 40, 3)
        for dialect in DIALECTS:
            sl.Chain().apply(frame, sl.Screen())
            source = written("result = read(frame, xy / vec2(40.0, 30.0)).gbra;", dialect=dialect)
            sl.fx.Glsl(source).apply(sl.Screen(), sl.Screen())
            assert (windows.read_window((40, 30)) == frame[..., [1, 2, 0]]).all(), dialect
    """
    run_python(program, display)


def test_otters_shader(samples, tmp_path):
    original = samples.parent / "reference" / "otter.frag"
    with pytest.raises(sl.Error, match=r"otter\.frag', line 17: .*new vec2\(gradientPos"):
        fx.Glsl(original).apply(FRAME)
    mended = original.read_text().replace("new ", "").replace("gl_TexCoord[0]", "gl_TexCoord[0].xy")
    names = ["texture", "displacementMap", "paletteMap", "gradientMap"]
    images = dict(zip(names, (smooth(60, 80, seed=seed) for seed in range(4)), strict=True))
    np.savez(tmp_path / "images", **images)
    run_python(f"""
        import moderngl, numpy as np
        context = moderngl.create_context(standalone=True, backend="egl")
        fragment = {mended!r}.replace("gl_TexCoord[0]", "place").replace("gl_Color", "vec4(1.0)")
        program = context.program(
            "#version 120\\nattribute vec2 p; varying vec2 place;"
            "void main() {{ place = p; gl_Position = vec4(p * 2.0 - 1.0, 0, 1); }}",
            "#version 120\\nvarying vec2 place;\\n" + fragment,
        )
        for unit, (name, image) in enumerate(np.load({str(tmp_path / "images.npz")!r}).items()):
            texture = context.texture((80, 60), 4, image[::-1].tobytes())
            texture.repeat_x = texture.repeat_y = False
            texture.use(unit)
            program[name] = unit
        (target := context.simple_framebuffer((80, 60))).use()
        corners = context.buffer(np.float32([0, 0, 1, 0, 0, 1, 1, 1]))
        context.vertex_array(program, corners, "p").render(moderngl.TRIANGLE_STRIP)
        drawn = np.frombuffer(target.read(components=4), "u1").reshape(60, 80, 4)
        np.save({str(tmp_path / "drawn")!r}, drawn[::-1])
    """)
    frame = images.pop("texture")
    difference = abs(fx.Glsl(mended, **images).apply(frame).astype(int) - np.load(tmp_path / "drawn.npy"))
    assert difference.max() <= 1
