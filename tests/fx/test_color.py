import numpy as np
import pytest

from shadeloom import fx

from support import assert_close, noise, reference, smooth

FRAME = noise(37, 53)
GREYS = np.repeat(np.arange(256, dtype=np.uint8), 3).reshape(1, 256, 3)


@pytest.mark.parametrize(
    ("effect", "formula", "values"),
    [
        (fx.BrightnessContrast, reference.brightness_contrast, (1.2, 1.7)),
        (fx.BrightnessContrast, reference.brightness_contrast, (0.6, -0.4)),
        (fx.Hsv, reference.hsv, (20, 1.0, 1.0)),
        (fx.Hsv, reference.hsv, (-700, 1.8, 0.8)),
        (fx.Hsv, reference.hsv, (1e9 + 33, 0.3, 1.4)),
        (fx.Yiq, reference.yiq, (75, 1.5)),
        (fx.Vignette, reference.vignette, ()),
        (fx.Vignette, reference.vignette, (0.9, 0.1, 0.3, (0.2, 0.4, 1.0))),
    ],
)
def test_matches_its_formula(effect, formula, values, backend):
    expected = formula(reference.rgba(FRAME), *values)
    assert_close(effect(*values).apply(FRAME, backend=backend), expected)
    assert_close(effect(*values).apply(FRAME / 255, backend=backend), expected, steps=0.01)


@pytest.mark.parametrize("effect", [fx.Hsv, fx.Yiq])
def test_positive_hue_takes_red_towards_yellow(effect):
    r, g, b = effect(hue=30).apply(np.array([[[1.0, 0.0, 0.0]]]))[0, 0]
    assert r > g > b + 0.1


def test_hsv_leaves_a_colour_outside_the_cube_as_it_is():
    vivid = np.array([[[1.4, -0.2, 0.3]]])
    np.testing.assert_allclose(fx.Hsv(saturation=2).apply(vivid), vivid, atol=1e-6)


def test_neutral_effects_change_nothing(backend):
    still = np.full((5, 7, 3), 128, np.uint8)
    for look in (
        fx.BrightnessContrast() | fx.Hsv() | fx.Yiq() | fx.Vignette(0),
        fx.Lut(reference.identity_cube(33)) | fx.Lut(reference.identity_cube(2), interpolation="trilinear"),
        fx.GradientMap("fire", strength=0),
        fx.Displace(still, 0.5) | fx.Displace(noise(9, 9), 0),
    ):
        np.testing.assert_array_equal(look.apply(FRAME, backend=backend), FRAME)


@pytest.mark.parametrize(
    "mask", [None, noise(37, 53, 4, 1), noise(37, 53, 3, 2), noise(37, 53, 2, 3), smooth(9, 11, 1)[..., 0]]
)
def test_gradient_map_matches_its_formula(mask, backend):
    rows = noise(5, 7, 3, seed=4)
    result = fx.GradientMap(rows, mask, offset=0.3137, strength=0.8).apply(FRAME, backend=backend)
    assert_close(result, reference.gradient_map(reference.rgba(FRAME), rows / 255, mask, 0.3137, 0.8))


@pytest.mark.parametrize("green", [0, 255])
def test_white_stays_at_the_bright_end(green, backend):
    mask = np.array([[[0, green, 0, 255]]], np.uint8)
    np.testing.assert_array_equal(
        fx.GradientMap(["black", "white"], mask).apply(GREYS, backend=backend), GREYS
    )


@pytest.mark.parametrize("rows", [3, 5, 15, 17, 51, 255])
def test_every_red_picks_its_row(rows, backend):
    gradients = np.repeat(np.arange(rows, dtype=np.uint8), 6).reshape(rows, 2, 3)
    mask = np.dstack([GREYS[..., 0], GREYS[..., :2] * 0, GREYS[..., 0] * 0 + 255])
    picked = fx.GradientMap(gradients, mask).apply(GREYS, backend=backend)[0, :, 0]
    np.testing.assert_array_equal(picked, np.minimum(np.arange(256) * rows // 255, rows - 1))


def test_a_gradient_of_one_colour(backend):
    assert (fx.GradientMap(["red"]).apply(GREYS, backend=backend) == [255, 0, 0]).all()
