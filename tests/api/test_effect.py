import copy
import inspect
import pickle
import subprocess
import sys
from typing import Literal

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx, lang
from shadeloom.backends.cpu.passes import compile_kernel

from support import noise, reference

FRAME = noise(9, 21)


class Paint(sl.Effect):
    """One parameter of each plain kind."""

    amount: float = sl.param(default=0.5, slider=(0, 1), limits=(-1, 2))
    count: int = 2
    center: tuple[float, float] = (0.25, 0.75)
    color: sl.Color = "red"
    side: Literal["left", "right"] = "left"
    flip: bool = False
    picture: sl.Picture | None = None

    def shade(self, source, pixel):
        assert isinstance(self.amount, lang.Float)
        if self.picture is not None:
            return self.picture.here
        value = lang.vec4(self.amount, self.count, self.center.y, self.color.g)
        return value.wzyx if self.flip else value


def painted(effect):
    return effect.apply(np.zeros((1, 1, 4)))[0, 0].tolist()


def test_parameters_are_live_and_numbers_never_recompile():
    paint = Paint()
    assert painted(paint) == [0.5, 2, 0.75, 0]
    compiled = compile_kernel.cache_info().misses
    paint.amount, paint.count, paint.center, paint.color = 1.5, 7, [0, 3], (0, 255, 0)
    assert painted(paint) == [1.5, 7, 3, 1]
    assert painted(Paint(0)) == [0, 2, 0.75, 0]
    assert compile_kernel.cache_info().misses == compiled
    paint.flip = True
    assert painted(paint) == [1, 3, 7, 1.5]


def test_an_array_is_read_on_every_frame_and_a_file_once(tmp_path, backend):
    picture = noise(9, 21, seed=1)
    sl.save_image(picture, tmp_path / "picture.png")
    from_file, live, original = (
        Paint(picture=tmp_path / "picture.png"),
        Paint(picture=picture),
        picture.copy(),
    )
    live.apply(FRAME, backend=backend)
    (tmp_path / "picture.png").unlink()
    picture[...] = 9
    assert (live.apply(FRAME, backend=backend) == 9).all()
    np.testing.assert_array_equal(from_file.apply(FRAME, backend=backend), original)


def test_a_new_lut_or_gradient_of_another_size_is_used_without_compiling():
    look = fx.GradientMap("fire") | fx.Lut(reference.graded_cube(3))
    look.apply(FRAME)
    compiled = compile_kernel.cache_info().misses
    look[0].gradient, look[1].source = ["blue", "blue"], 1 - reference.identity_cube(9)
    assert (look.apply(FRAME)[..., :3] == [255, 255, 0]).all()
    assert compile_kernel.cache_info().misses == compiled


@pytest.mark.parametrize(
    ("name", "value", "message", "built_in"),
    [
        ("amont", 1, "did you mean 'amount'", AttributeError),
        ("amount", "1", "Paint.amount.*not a number", TypeError),
        ("amount", None, "not a number", TypeError),
        ("amount", 3, "at most 2", ValueError),
        ("count", 1.5, "not an integer", TypeError),
        ("center", (1, 2, 3), "2 numbers", TypeError),
        ("color", (1, 0, 0), "ambiguous", ValueError),
        ("side", "lft", "did you mean 'left'", ValueError),
        ("picture", "missing.png", "Paint.picture.*missing.png", FileNotFoundError),
        ("picture", np.zeros((2, 2), int), "int64", TypeError),
    ],
)
def test_a_bad_value_is_refused_and_the_old_one_stays(name, value, message, built_in):
    paint = Paint()
    for attempt in (lambda: setattr(paint, name, value), lambda: Paint(**{name: value})):
        with pytest.raises(built_in, match=message) as caught:
            attempt()
        assert isinstance(caught.value, sl.Error)
    assert paint == Paint()


def test_arguments_are_checked():
    for make in (fx.Lut, lambda: fx.Yiq(1, 2, 3), lambda: fx.Yiq(1, hue=2), lambda: fx.Hsv() | fx.Yiq):
        with pytest.raises(sl.Error):
            make()
    assert list(inspect.signature(fx.Displace).parameters)[:3] == ["map", "strength", "filter"]


def test_a_chain_takes_only_effects():
    with pytest.raises(sl.Error, match="list of effects"):
        sl.Chain().effects = None


def test_chains_flatten_and_share():
    hsv, yiq = fx.Hsv(), fx.Yiq()
    look = (hsv | yiq) | (fx.Vignette() | yiq)
    assert len(look) == 4
    assert look[0] is look[fx.Hsv] is hsv
    assert look[-1] is look[fx.Yiq] is yiq
    assert look[:2] == hsv | yiq
    for key in (fx.Lut, sl.Effect, 4):
        with pytest.raises(LookupError):
            look[key]


def test_enabled_switches_an_effect(backend):
    look = fx.Hsv(90) | fx.BrightnessContrast(0.5)
    both = look.apply(FRAME, backend=backend)
    look[0].enabled = False
    np.testing.assert_array_equal(look.apply(FRAME, backend=backend), look[1].apply(FRAME, backend=backend))
    look.enabled = False
    np.testing.assert_array_equal((look | fx.Yiq()).apply(FRAME, backend=backend), FRAME)
    look.enabled = look[0].enabled = True
    np.testing.assert_array_equal(look.apply(FRAME, backend=backend), both)


def test_build_may_use_other_effects(backend):
    ready_made = fx.GradientMap("ice", strength=0.5)

    class Combined(sl.Effect):
        turn: float = 10.0

        def build(self, source):
            return (fx.Hsv(hue=self.turn * 2) | ready_made | fx.Vignette(color="red")).build(source)

    effect = Combined()
    for effect.turn in (10, 50):
        expected = (fx.Hsv(effect.turn * 2) | ready_made | fx.Vignette(color="red")).apply(
            FRAME / 255, backend=backend
        )
        np.testing.assert_allclose(effect.apply(FRAME / 255, backend=backend), expected, atol=1e-5)


def test_any_warp_has_a_filter_and_an_edge(backend):
    class Slide(sl.Effect):
        by: float = 3.0

        def warp(self, pixel):
            return pixel.uv + lang.vec2(self.by, 0) / pixel.size

    result = Slide(2.6, filter="nearest", edge="repeat").apply(FRAME, backend=backend)
    np.testing.assert_array_equal(result, np.roll(FRAME, -3, 1))


def test_private_attributes_are_not_shared_between_objects():
    class Fill(sl.Effect):
        def __init__(self, value):
            self._value = value

        def shade(self, source, pixel):
            return lang.vec4(self._value)

    assert [painted(Fill(value))[0] for value in (1, 2)] == [1, 2]


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda effect: pickle.loads(pickle.dumps(effect))]
)
def test_a_copy_is_independent(clone):
    original = fx.Lut(reference.graded_cube(4))
    expected, twin = original.apply(FRAME), clone(original)
    original.strength, original.source = 0, reference.identity_cube(2)
    np.testing.assert_array_equal(twin.apply(FRAME), expected)


def test_a_users_effect_passes_strict_mypy(tmp_path):
    (tmp_path / "user.py").write_text("""
from typing import cast
import numpy as np
import shadeloom as sl
from shadeloom import fx
from shadeloom.lang import Image, Pixel, Vec2, Vec4
from shadeloom.lang import dot, length, loop, mix, sin, smoothstep, vec2, vec4, where

class Darken(sl.Effect):
    strength: float = sl.param(default=0.5, slider=(0, 1), doc="how dark the corners get")
    rim: sl.Color = sl.param(default="black")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color, offset = source.here, pixel.uv - 0.5
        color = loop(3, color, lambda i, total: total + source(pixel.uv + vec2(i, 0) * 0.01))
        tinted = mix(color, cast(Vec4, self.rim), smoothstep(0, 1, offset.x))
        color = where(length(offset) > 0.4, tinted, color)
        return vec4(color.rgb * (1 - 2 * self.strength * dot(offset, offset)), color.a)

class Wobble(sl.Effect):
    def warp(self, pixel: Pixel) -> Vec2:
        return pixel.uv + 0.01 * sin(pixel.xy.yx / 9 + pixel.time)

look = Darken(strength=0.2) | Wobble() | fx.Displace("map.png", 0.1, "nearest") | fx.Hsv(hue=20)
look[fx.Hsv].hue = 30
print(look.apply(np.zeros((4, 4, 3))).shape)
look[fx.Hsv].heu = 30  # type: ignore[attr-defined]
Darken(strength="a lot")  # type: ignore[arg-type]
""")
    command = [sys.executable, "-m", "mypy", "--strict", "user.py"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.gl
def test_a_shaders_assets_may_be_assigned_as_a_path(tmp_path):
    for name, level in (("dark", 0), ("light", 1)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "flat.glsl").write_text(
            f"void mainImage(out vec4 c, in vec2 xy) {{ c = vec4({level}); }}"
        )
    effect = fx.Glsl("flat.glsl", assets=tmp_path / "dark")
    effect.assets = tmp_path / "light"
    assert (effect.apply(noise(4, 4)) == 255).all()


@pytest.mark.gl
def test_a_notebooks_preview_leaves_a_shaders_feedback_alone():
    text = "uniform sampler2D last; void mainImage(out vec4 c, in vec2 xy) { c = texture(last, xy) + 0.1; }"
    effect = fx.Glsl(text, last=sl.Feedback())
    assert effect._repr_png_()
    assert effect.last.drawn_at is None
