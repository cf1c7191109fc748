"""Real windows and contexts, each in a process of its own, with the pixels read back."""

import subprocess
import sys
import textwrap
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import shadeloom as sl

from support import run_python

pytestmark = pytest.mark.gl
EXAMPLES = Path(__file__).parents[2] / "examples"
NEEDS_ARCADE = pytest.mark.skipif(not find_spec("arcade"), reason="no Arcade")

COMMON = """
import ctypes, threading
import moderngl, numpy as np, pytest
import shadeloom as sl
from shadeloom import fx
from support import noise, smooth
from support.windows import *

look = fx.Shockwaves(waves=[(20, 12, 0, 100, 20, 4)]) | fx.Hsv(40) | fx.Blur(1.5)
screen = sl.Screen()

def assert_looks(result, frame, effect=look):
    expected = effect.apply(np.ascontiguousarray(frame), time=0.1)
    assert result.shape == expected.shape, (result.shape, expected.shape)
    assert np.abs(result.astype(float) - expected).max() <= (1 if result.dtype == np.uint8 else 1e-3)
"""


def run(program, env=None):
    run_python(COMMON + textwrap.dedent(program), env)


def test_moderngl_textures_and_framebuffers():
    run("""
        context = moderngl.create_context(standalone=True, backend="egl")
        pixels = noise(33, 71)
        for dtype, frame in (("f1", pixels), ("f1", pixels[..., :3]), ("f4", np.float32(pixels / 255))):
            texture = context.texture((71, 33), frame.shape[2], frame[::-1].tobytes(), dtype=dtype)
            read = lambda t: np.frombuffer(t.read(), frame.dtype).reshape(frame.shape)[::-1]
            assert_looks(read(look.apply(texture, time=0.1)), frame)
            assert_looks(look.apply(texture, np.empty_like(frame), time=0.1), frame)
            assert_looks(fx.Displace(texture).apply(frame), frame, fx.Displace(frame))
            for target in (texture, context.framebuffer([texture])):
                for effect in (look, fx.Ripple()):
                    texture.write(frame[::-1].tobytes())
                    assert effect.apply(target, out=target, time=0.1) is target
                    assert_looks(read(texture), frame, effect)

        for samples in (0, 4):
            for make in (context.renderbuffer, context.texture):
                target = context.framebuffer([make((71, 33), 4, samples=samples)])
                target.use()
                sl.Chain().apply(pixels, out=screen)
                look.apply(screen, out=target, time=0.1)
                assert_looks(sl.Chain().apply(target, np.empty_like(pixels)), pixels)
        assert moderngl.get_context() is context and context.error == "GL_NO_ERROR"

        texture.release()
        with pytest.raises(sl.Error, match="released"):
            look.apply(texture)
        with pytest.raises(sl.Error, match="cpu back end"):
            look.apply(target, backend="cpu")
    """)


def test_feedback_stays_on_the_gpu():
    run("""
        context = moderngl.create_context(standalone=True, backend="egl")
        hosted, plain, texture = fx.Trails() | fx.Hsv(9), fx.Trails() | fx.Hsv(9), context.texture((20, 9), 4)
        moderngl.Framebuffer.read_into = None
        for step in range(4):
            frame = noise(9, 20, seed=step)
            texture.write(frame[::-1].tobytes())
            hosted.apply(texture, texture, time=step / 20)
            result = np.frombuffer(texture.read(), np.uint8).reshape(frame.shape)[::-1]
            assert np.abs(result.astype(int) - plain.apply(frame, time=step / 20)).max() <= 1
    """)


@pytest.mark.parametrize("core", [True, False])
def test_pygame_window_through_resizes_and_reopening(core, display):
    run(f"""
        frame = smooth(48, 64, 3)
        look.apply(frame, backend="gl")  # the headless context must not disturb the window
        for _ in range(2):
            window = open_pygame((64, 48), core={core})
            surface = pygame.image.frombytes(frame.tobytes(), (64, 48), "RGB")
            look.apply(surface, out=screen, time=0.1)
            assert_looks(read_window((64, 48)), frame)
            look.apply(frame, backend="gl")
            for size in ((128, 96), (200, 60)):
                resize_pygame(window, size)
                look.apply(surface, out=screen, time=0.1)
                assert_looks(read_window(size), frame, look | fx.Scale("stretch", "linear", size=size))
                (look | fx.Scale()).apply(surface, out=screen, time=0.1)
                assert_looks(read_window(size), frame, look | fx.Scale(size=size))

            errors = []
            def elsewhere():
                errors.append(pytest.raises(sl.Error, look.apply, surface, screen))
            thread = threading.Thread(target=elsewhere)
            thread.start(), thread.join()
            errors[0].match("on this thread")
            pygame.quit()
            with pytest.raises(sl.Error, match="while it is open"):
                look.apply(frame, out=screen)
    """, display)  # fmt: skip


@pytest.mark.parametrize("samples", [0, 4])
@pytest.mark.parametrize("host", ["pyglet", pytest.param("arcade", marks=NEEDS_ARCADE)])
def test_the_screen_in_place_and_a_hud_after(host, samples, display):
    run(f"""
        import {host}
        if {host == "pyglet"}:
            config = pyglet.gl.Config(double_buffer=True, sample_buffers={samples > 0}, samples={samples})
            window = pyglet.window.Window(96, 64, config=config)
            box = lambda *args: pyglet.shapes.Rectangle(*args).draw()
        else:
            window = arcade.Window(96, 64, antialiasing={samples > 0}, samples={samples})
            box = arcade.draw_lbwh_rectangle_filled
        assert integers(0x80A9)[0] == {samples}
        for _ in range(2):
            window.clear()
            box(5, 30, 40, 20, (255, 60, 0, 255))
            frame = read_window((96, 64))
            assert frame[20, 10].tolist() == [255, 60, 0]
            look.apply(screen, out=screen, time=0.1)
            assert_looks(read_window((96, 64)), frame)
            box(70, 0, 20, 10, (255, 255, 255, 128))
            assert np.abs(read_window((96, 64))[60, 80] - 128.0).max() <= 1
    """, display)  # fmt: skip


def test_a_texture_of_a_closed_window_is_refused(display):
    run("""
        textures = []
        for _ in range(2):
            pygame.quit()
            open_pygame((64, 48), core=True)
            textures.append(moderngl.create_context().texture((4, 4), 4))
            fx.Flash().apply(textures[-1], textures[-1])
        with pytest.raises(sl.Error, match="closed"):
            fx.Flash().apply(textures[0], textures[0])
    """, display)  # fmt: skip


def test_the_hosts_state_neither_matters_nor_changes(display):
    run("""
        open_pygame((64, 48), core=True)
        context = moderngl.create_context()
        frame, layer = smooth(48, 64, 3), sl.Layer((64, 48))
        layer.disc((30, 20), 15)
        effect = look | fx.GradientMap("fire", layer)
        upset_state(context)
        before = all_state()
        for _ in range(2):
            effect.apply(frame, out=screen, time=0.1)
            sl.Chain().apply(screen, out=screen)
            result = sl.Chain().apply(screen, out=np.empty_like(frame))
            assert {k: v for k, v in all_state().items() if v != before[k]} == {}
            assert_looks(result, frame, effect)
        assert context.error == "GL_NO_ERROR" and moderngl.get_context() is context
    """, display)  # fmt: skip


def test_nor_does_it_for_scenes_feedback_glsl_and_deep_pixels(display):
    run("""
        from shadeloom import scene as sc
        open_pygame((64, 48), core=True)
        context = moderngl.create_context()
        target, frame = context.texture((64, 48), 4, dtype="f4"), np.float32(smooth(48, 64) / 255)
        world = sc.Scene(environment=noise(8, 16))
        for depth, color in enumerate(("red", "blue", "#00ff0080")):
            world.add(sc.Mesh.sphere(), sc.Surface(base_color=color), position=(depth / 2, 0, depth % 2 * -2))
        glsl = fx.Glsl("void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0).bgra; }")
        jobs = [
            lambda: world.render(sc.Camera((0, 0, 4)), out=target, samples=4),
            lambda: fx.Trails().apply(frame, target),
            lambda: glsl.apply(frame[..., :3], target),
        ]
        def pictures():
            return [sl.Chain().apply(job(), np.empty_like(frame)) for job in jobs]
        expected = pictures()
        upset_state(context)
        before = all_state()
        assert np.array_equal(pictures(), expected)
        assert {k: v for k, v in all_state().items() if v != before[k]} == {}
    """, display)  # fmt: skip


def test_a_program_that_the_host_has_released_is_not_put_back():
    run("""
        context = moderngl.create_context(standalone=True, backend="egl")
        program = context.program("#version 330\\nuniform vec4 at; void main() { gl_Position = at; }")
        program["at"] = 0, 0, 0, 1  # which leaves it in use
        program.release()
        look.apply(context.texture((8, 8), 4))
        assert context.error == "GL_NO_ERROR"
    """)


def test_a_textures_own_settings_do_not_spoil_reading_it():
    run("""
        context = moderngl.create_context(standalone=True, backend="egl")
        pixels = noise(8, 8)
        lacks_mipmaps = context.texture((8, 8), 4, pixels[::-1].tobytes())
        lacks_mipmaps.filter = context.LINEAR_MIPMAP_LINEAR, context.LINEAR
        srgb = context.texture((8, 8), 4, pixels[::-1].tobytes(), internal_format=0x8C43)
        for texture in (lacks_mipmaps, srgb):
            assert_looks(look.apply(texture, np.empty_like(pixels), time=0.1), pixels)
        depths = np.float32(pixels[..., :1] / 255)
        compared = context.depth_texture((8, 8), depths[::-1].tobytes())
        for out in (np.empty_like(depths), context.framebuffer([context.renderbuffer((8, 8), dtype="f4")])):
            found = sl.Chain().apply(sl.Chain().apply(compared, out), np.empty_like(depths))
            assert np.abs(found - depths).max() < 1e-6
    """)


def test_a_material_reads_a_texture_through_its_swizzle():
    run("""
        from shadeloom import scene as sc
        from support.scenes import WALL, alone, floats
        context = moderngl.create_context(standalone=True, backend="egl")
        pixels = smooth(64, 64, 3)
        texture = context.texture((64, 64), 3, pixels[::-1, :, ::-1].tobytes())
        texture.swizzle = "BGR1"
        found, expected = (floats(alone(WALL, sc.Unified(diffuse=each))) for each in (texture, pixels))
        assert np.abs(found - expected).max() < 1 / 255
    """)


def test_a_scene_is_the_same_in_every_kind_of_texture():
    run("""
        from support.scenes import BALL, FRONT, alone, floats
        from shadeloom import scene as sc
        context = moderngl.create_context(standalone=True, backend="egl")
        world = alone(BALL, sc.Surface(base_color="teal"), sc.PointLight((1, 2, 3)), position=(0, 0.5, 0))
        expected = floats(world, samples=4)
        kinds = (4, "f1", 0), (3, "f1", 0), (4, "f2", 0), (4, "f1", 4), (1, "f1", 0)
        for channels, dtype, samples in kinds:
            out = context.texture((64, 64), channels, dtype=dtype, samples=samples)
            assert world.render(FRONT, out=out, samples=4) is out
            found, wanted = (sl.Chain().apply(each, np.empty((64, 64, channels))) for each in (out, expected))
            assert np.abs(found - wanted).max() < 1.01 / 255, (channels, dtype, samples)
        assert context.error == "GL_NO_ERROR"
    """)


def test_a_format_that_cannot_be_drawn_on_is_read_but_refused_as_out():
    run("""
        from support.dialects import written
        context = moderngl.create_context(standalone=True, backend="egl")
        pixels = np.float32(noise(8, 8, 3) / 256)
        rgb9_e5 = context.texture((8, 8), 3, pixels[::-1].tobytes(), dtype="f4", internal_format=0x8C3D)
        for effect in (sl.Chain(), fx.Glsl(written(dialect="gamemaker"), filter="nearest")):
            assert np.array_equal(effect.apply(rgb9_e5, np.empty_like(pixels)), pixels)
        with pytest.raises(sl.Error, match="cannot draw on this texture's format"):
            look.apply(pixels, rgb9_e5)
        assert context.error == "GL_NO_ERROR"
    """)


def test_only_the_first_of_a_framebuffers_images_is_the_frame():
    run("""
        context = moderngl.create_context(standalone=True, backend="egl")
        frame, other = noise(8, 8), noise(8, 8, seed=1)
        for make in (context.texture, context.renderbuffer):
            target = context.framebuffer([make((8, 8), 4), context.texture((8, 8), 4, other)])
            target.use()
            for each in (target, screen):
                sl.Chain().apply(frame, each)
                assert target.read(components=4, attachment=1) == other.tobytes()  # it stays the read buffer
                look.apply(each, each, time=0.1)
                assert_looks(np.frombuffer(target.read(components=4), np.uint8).reshape(8, 8, 4)[::-1], frame)
    """)


def test_the_screen_may_be_a_mipmap_or_a_cubes_face_but_not_a_layer():
    run("""
        context = moderngl.create_context(standalone=True, backend="egl")
        context.simple_framebuffer((1, 1)).use()
        flat, cube, frame = context.texture((16, 16), 4), context.texture_cube((8, 8), 4), noise(8, 8)
        flat.build_mipmaps()
        for kind, texture, level, read in ((0x0DE1, flat, 1, 1), (0x8517, cube, 0, 2)):
            GL.glFramebufferTexture2D(0x8D40, 0x8CE0, kind, texture.glo, level)
            sl.Chain().apply(frame, screen)
            look.apply(screen, screen, time=0.1)
            assert_looks(np.frombuffer(texture.read(read), np.uint8).reshape(8, 8, 4)[::-1], frame)
        GL.glFramebufferTextureLayer(0x8D40, 0x8CE0, context.texture_array((8, 8, 2), 4).glo, 0, 1)
        with pytest.raises(sl.Error, match="layer of a texture"):
            look.apply(frame, screen)
        assert context.error == "GL_NO_ERROR"
    """)


def test_gl_objects_do_not_pile_up():
    run("""
        context = moderngl.create_context(standalone=True, backend="egl")
        layer, counts = sl.Layer((40, 30)), []
        effect = fx.Displace(layer) | fx.Trails() | fx.GradientMap("fire") | fx.Scale()
        for step in range(600):
            layer.clear()
            layer.stamp(noise(4, 4, seed=step % 50), np.ones((1 + step % 9, 2)))
            effect[2].gradient = ["black", (9, 9, step % 256)]
            target = context.texture((40 + step % 97, 30), 4)
            effect.apply(noise(20, 20 + step % 31), target, time=step / 60)
            target.release()
            if step % 200 == 199:
                counts.append(count_objects())
        assert counts[0] < 80 and counts[2] <= counts[0] + 4, counts
    """)


@pytest.mark.parametrize(
    "name",
    [
        *("pygame_surface", "pygame_opengl", "moderngl_texture", "pyglet_window", "shooter"),
        pytest.param("arcade_window", marks=NEEDS_ARCADE),
    ],
)
def test_examples_run_and_answer_a_click(name, display, tmp_path):
    run(f"play({str(EXAMPLES / name)!r} + '.py', {str(tmp_path)!r})", display)
    before, after = (sl.load_image(tmp_path / f"{each}.png").astype(int) for each in ("before", "after"))
    assert before.std() > 15
    assert (np.abs(after - before).max(-1) > 40).mean() > 0.01


def test_a_frozen_game_has_both_back_ends(tmp_path):
    (tmp_path / "game.py").write_text(
        "import numpy, shadeloom\n"
        "for backend in ('cpu', 'gl'):\n"
        "    print(shadeloom.fx.Hsv(120).apply(numpy.uint8([[[255, 0, 0]]]), backend=backend).tolist())\n"
    )
    unused = [
        "scipy",
        "trimesh",
        "av",
        "OpenImageIO",
        "PyOpenColorIO",
        "dask",
        "cv2",
        "pygame",
        "tkinter",
        "IPython",
        "pytest",
    ]
    command = [
        sys.executable,
        "-m",
        "PyInstaller",
        "game.py",
        *(f"--exclude-module={each}" for each in unused),
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    output = subprocess.run([tmp_path / "dist/game/game"], capture_output=True, text=True)
    assert output.stdout == "[[[0, 255, 0]]]\n" * 2, output.stderr
