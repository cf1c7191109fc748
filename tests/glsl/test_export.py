import re
import shutil
import subprocess

import numpy as np
import pytest
from typer.testing import CliRunner

import shadeloom as sl
from shadeloom import fx, lang
from shadeloom.cli import app
from shadeloom.runtime.export import export_glsl

from support import noise, reference, shader, smooth, steps_apart
from support.catalogue import EFFECTS, example

FRAME = smooth(30, 41)
TARGETS = ("shadertoy", "330")


def loops(source, pixel):
    def step(index, state):
        total, weight = state
        return total + source.texel(pixel.index + lang.ivec2(index, 0)) * weight, weight * 0.5

    total, _ = lang.loop(5, (lang.vec4(0), 0.5), step, until=lambda state: state[0].r > 0.6)
    return lang.branch(
        pixel.uv.y > 0.4, lambda: total, lambda: lang.vec4(lang.atan(total.r, total.g - 0.5) / 4)
    )


LOOKS = {
    "nothing": sl.Chain(),
    "chain": fx.Displace(smooth(9, 11, 3), 0.1)
    | fx.GradientMap("fire", mask=noise(30, 41, 2), strength=0.5)
    | fx.Hsv(20, 1.1)
    | fx.Yiq(10)
    | fx.Hsv(hue=5, enabled=False)
    | fx.Lut(reference.graded_cube(17))
    | fx.Vignette(),
    "HDR table": fx.Lut(reference.graded_cube(9) * 1.5 - 0.2) | fx.Hsv(value=0.5) | fx.Hsv(hue=9),
    "nested": fx.Blend(fx.Hsv(hue=90) | fx.Exposure(1), opacity=0.5) | fx.FilmGrain(),
    "loops": shader(loops),
}


def assert_same_when_run(look, file):
    expected = look.apply(FRAME / 255, time=1.25)
    assert (steps_apart(fx.Glsl(file).apply(FRAME, time=1.25), expected) <= 1).mean() >= 0.999


@pytest.mark.gl
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", LOOKS)
def test_the_export_draws_what_the_look_does(name, target, tmp_path):
    export_glsl(LOOKS[name], tmp_path / "out.glsl", target=target)
    assert_same_when_run(LOOKS[name], tmp_path / "out.glsl")


@pytest.mark.gl
@pytest.mark.parametrize("cls", EFFECTS)
def test_every_effect_of_one_pass_is_exported(cls, tmp_path):
    effect = example(cls)
    try:
        export_glsl(effect, tmp_path / "out.glsl")
    except sl.Error as error:
        assert re.search("more than one pass|frame to frame|frame's size|a shader already", str(error))
        assert not list(tmp_path.iterdir())
    else:
        assert_same_when_run(effect, tmp_path / "out.glsl")


@pytest.mark.skipif(not shutil.which("glslangValidator"), reason="no glslangValidator")
@pytest.mark.parametrize("name", LOOKS)
def test_it_stands_alone_in_webgl_and_in_330(name, tmp_path):
    toy, plain = (export_glsl(LOOKS[name], tmp_path / f"{each}.frag", target=each)[0] for each in TARGETS)
    toy.write_text(
        "#version 300 es\nprecision highp float; precision highp int; uniform vec3 iResolution;\n"
        "uniform float iTime; uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3; out vec4 drawn;\n"
        f"{toy.read_text()}void main() {{ mainImage(drawn, gl_FragCoord.xy); }}"
    )
    result = subprocess.run(["glslangValidator", toy, plain], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.gl
def test_parameters_keep_their_names(tmp_path):
    (file,) = export_glsl(fx.Hsv(hue=20) | fx.Vignette(), tmp_path / "out.glsl", target="330")
    assert "uniform float hsv_hue = 20.0;" in file.read_text()
    assert "color = apply_vignette(color, pixel);" in file.read_text()
    expected = (fx.Hsv(hue=100) | fx.Vignette(color="red")).apply(FRAME / 255)
    assert steps_apart(fx.Glsl(file, hsv_hue=100, vignette_color="red").apply(FRAME), expected).max() <= 1


def test_text_stays_a_comment(tmp_path):
    class Odd(sl.Effect):
        gain: float = sl.param(default=1.0, doc="é\nvoid evil() {} \\")

        def shade(self, source, pixel):
            return source.here * self.gain

    text = export_glsl(Odd(), tmp_path / "out.glsl")[0].read_text()
    assert re.search(r"^const float odd_gain = 1.0; // .*evil.*[^\\]$", text, re.M)


@pytest.mark.parametrize(
    ("look", "message"),
    [
        (fx.Hsv() | fx.Blur(), "more than one pass from Blur"),
        (fx.Hsv(hue=sl.Keys({0: 0, 1: 90})), r"Hsv\.hue changes"),
        (sl.Chain(*[fx.Overlay(np.zeros((2, 2, 4), np.uint8))] * 4), "four images"),
    ],
)
def test_refusals(look, message, tmp_path):
    with pytest.raises(sl.Error, match=message):
        export_glsl(look, tmp_path / "out.glsl")


def test_the_command_replaces_nothing_unless_forced(tmp_path):
    command = ["export", "Hsv(hue=20)", str(out := tmp_path / "out.glsl")]
    out.write_text("mine")
    assert "exists" in str(CliRunner().invoke(app, command).exception) and out.read_text() == "mine"
    assert CliRunner().invoke(app, [*command, "--force"]).exit_code == 0 and "mainImage" in out.read_text()
