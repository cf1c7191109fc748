from pathlib import Path

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import Keys, fx, lang

from support import noise, opencolorio, shader

FRAME = noise(16, 16, 3)
LOOK = fx.Yiq(15, 0.6) | fx.GradientMap(["navy", "orange"], strength=0.3) | fx.Blur(3, enabled=False)


def test_a_cube_gives_the_looks_colours_in_another_program(backend):
    sl.bake(LOOK, 'né "a"\n.cube', backend=backend)
    Path('né "a"\n.cube').rename("a.cube")
    colors = (FRAME / 255).astype(np.float32)
    theirs = opencolorio.through_file(Path("a.cube"), colors, "tetrahedral")
    np.testing.assert_allclose(theirs, LOOK.apply(colors), atol=0.002)


@pytest.mark.parametrize(
    ("options", "shape"),
    [
        ({}, (512, 512)),
        ({"engine": "unity"}, (32, 1024)),
        ({"engine": "godot"}, (33, 1089)),
        ({"layout": "hald", "bits": 16}, (512, 512)),
        ({"layout": "strip", "size": 16}, (16, 256)),
    ],
)
def test_an_image_reads_back_as_the_look(options, shape):
    sl.bake(LOOK, "a.png", **options)
    assert sl.load_image("a.png").shape == (*shape, 3)
    assert np.abs(fx.Lut("a.png").apply(FRAME).astype(int) - LOOK.apply(FRAME)).max() <= 2


@pytest.mark.parametrize("look", [fx.Quantize("arcade"), fx.PaletteSwap("handheld", "ink")], ids=repr)
def test_a_palette_bakes(look):
    sl.bake(look, "a.png", size=16, layout="strip")
    points = FRAME // 17 * 17
    np.testing.assert_array_equal(fx.Lut("a.png", layout="strip").apply(points), look.apply(points))


def test_unitys_green_runs_upwards():
    sl.bake("Chain()", "a.png", engine="unity")
    corners = sl.load_image("a.png")[[-1, 0, -1, -1], [0, 0, 31, -32]]
    assert corners.tolist() == [[0, 0, 0], [0, 255, 0], [255, 0, 0], [0, 0, 255]]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("square_neutral.png", {"engine": "gamemaker"}),
        ("strip16_neutral.png", {"layout": "strip", "size": 16}),
        ("hald.4.png", {"layout": "hald", "size": 16}),
    ],
)
def test_an_identity_is_laid_out_as_other_programs_do(samples, name, options):
    sl.bake("Chain()", "a.png", **options)
    theirs = sl.load_image(samples / "luts" / name, raw=True)
    assert np.abs(sl.load_image("a.png").astype(int) - theirs).max() <= 3


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        (fx.Blur(), "Blur reads other pixels"),
        (fx.Displace(noise(2, 2)), "Displace reads other pixels"),
        (fx.Outline(), "Outline reads other pixels"),
        (fx.Vignette(), "Vignette depends on where"),
        (fx.GradientMap("fire", mask=noise(2, 2)), "GradientMap depends on where"),
        (fx.Quantize("ink", dither="bayer"), "Quantize depends on where"),
        (fx.Trails(), "Trails remembers"),
        (fx.Hsv(Keys({0: 0, 1: 9})), "Hsv changes with time"),
        (
            shader(lambda source, pixel: lang.vec4(source.here.rgb * pixel.time, 1)),
            "Shader changes with time",
        ),
        (shader(lambda source, pixel: source.here.rgbr), "Shader changes transparency"),
        (shader(lambda source, pixel: lang.vec4(1 / source.here.rgb, 1)), "infinity"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_the_effect_that_prevents_it_is_named(effect, message):
    with pytest.raises(sl.Error, match=message):
        sl.bake(fx.Yiq() | effect | fx.Yiq(), "a.cube")
    assert not list(Path().iterdir())


def test_a_moment_of_a_moving_look():
    sl.bake("Hsv(Keys({0: 0, 2: 240}))", "a.cube", time=1, size=2)
    np.testing.assert_array_equal(fx.Lut("a.cube").apply(FRAME), FRAME[..., [2, 0, 1]])


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        ("a.jpg", {}, "extension"),
        ("a.cube", {"size": 257}, "2 to 256"),
        ("a.png", {"size": 33}, "such as 16"),
        ("a.png", {"engine": "resolve"}, r"\.cube"),
        ("a.cube", {"engine": "godot"}, r"\.png"),
        ("a.tga", {"bits": 16}, "bits"),
    ],
)
def test_refusals(path, options, message):
    with pytest.raises(sl.Error, match=message):
        sl.bake("Hsv()", path, **options)
