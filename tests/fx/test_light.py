"""Exposure, white balance, tone mapping and the sRGB conversions."""

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx

from support import assert_close, noise, opencolorio
from support.reference import rgba, with_rgb

FRAME = noise(24, 37)
IMAGE = rgba(FRAME)
METHODS = ["aces", "agx", "reinhard", "neutral"]


def decode(color):
    return np.where(color <= 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4)


def encode(light):
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * np.abs(light) ** (1 / 2.4) - 0.055)


def on_light(effect, light, backend):
    return effect.apply(encode(np.atleast_2d(light))[None].astype(np.float32), backend=backend)[0]


@pytest.mark.parametrize(
    ("effect", "formula"),
    [
        (fx.ToLinear(), decode),
        (fx.ToSrgb(), encode),
        (fx.Exposure(1.5), lambda color: encode(decode(color) * 2**1.5)),
        (fx.Exposure(-3), lambda color: encode(decode(color) / 8)),
        (fx.ToneMap("reinhard", exposure=2), lambda color: encode(1 - 1 / (1 + 4 * decode(color)))),
    ],
    ids=lambda each: repr(each) if isinstance(each, sl.Effect) else "",
)
def test_formulas(backend, effect, formula):
    assert_close(effect.apply(FRAME, backend=backend), with_rgb(IMAGE, formula(IMAGE[..., :3])))


def test_exposure_loses_no_highlights(backend):
    np.testing.assert_array_equal((fx.Exposure(6) | fx.Exposure(-6)).apply(FRAME, backend=backend), FRAME)


def light_of(x, y):
    """Linear sRGB for a CIE chromaticity."""
    to_rgb = [[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.2040, 1.0570]]
    return 0.3 * (to_rgb @ np.array([x / y, 1, (1 - x - y) / y]))


@pytest.mark.parametrize(("kelvins", "xy"), [(2856, (0.4476, 0.4074)), (10000, (0.2807, 0.2884))])
def test_white_balance_makes_a_black_body_look_like_one_at_6500(backend, kelvins, xy):
    balanced = decode(on_light(fx.WhiteBalance(kelvins), light_of(*xy), backend))[0]
    daylight = light_of(0.3135, 0.3237)
    np.testing.assert_allclose(balanced / balanced.sum(), daylight / daylight.sum(), atol=0.002)


@pytest.mark.parametrize(
    ("values", "order"), [((9000, 0), [2, 1, 0]), ((4000, 0), [0, 1, 2]), ((6600, 0.5), [1, 2, 0])]
)
def test_white_balance_colours_grey_and_keeps_its_brightness(backend, values, order):
    light = decode(on_light(fx.WhiteBalance(*values), [0.18] * 3, backend))[0]
    assert light.argsort().tolist() == order
    assert light @ [0.2126, 0.7152, 0.0722] == pytest.approx(0.18, abs=1e-4)


def test_white_balance_is_in_kelvins():
    with pytest.raises(sl.Error, match="temperature: must be at least 2000"):
        fx.WhiteBalance(0.3)


LIGHT = 2.0 ** np.random.default_rng(0).uniform(-9, 5, (600, 3))
GREYS = np.repeat(2.0 ** np.linspace(-12, 12, 200)[:, None], 3, 1)


def test_neutral_follows_its_specification(backend):
    least = LIGHT.min(1, keepdims=True)
    shifted = LIGHT - np.where(least <= 0.08, least - least**2 / 0.16, 0.04)
    peak = shifted.max(1, keepdims=True)
    new_peak = 1 - 0.24**2 / (peak + 1 - 2 * 0.76)
    kept = 1 / (0.15 * (peak - new_peak) + 1)
    expected = np.where(peak <= 0.76, shifted, shifted * new_peak / peak * kept + new_peak * (1 - kept))
    assert_close(on_light(fx.ToneMap("neutral"), LIGHT, backend), encode(expected), 0.1)


def test_aces_is_near_the_real_transform(backend):
    """It is a fit, which leaves out the transform's corrections to saturated colours."""
    ocio = opencolorio.library()
    light = GREYS[:130] * np.random.default_rng(1).uniform(0.7, 1, (130, 3))
    to_aces = [[0.43963, 0.38299, 0.17738], [0.08978, 0.81344, 0.09678], [0.01754, 0.11155, 0.87091]]
    names = ["ACES-OUTPUT - ACES2065-1_to_CIE-XYZ-D65 - SDR-VIDEO_1.0", "DISPLAY - CIE-XYZ-D65_to_sRGB"]
    transform = ocio.GroupTransform(list(map(ocio.BuiltinTransform, names)))
    expected = (light @ np.transpose(to_aces)).astype(np.float32)
    ocio.Config.CreateRaw().getProcessor(transform).getDefaultCPUProcessor().applyRGB(expected)
    assert_close(on_light(fx.ToneMap("aces"), light, backend), expected.clip(0, 1), 5)


def test_agx(backend):
    inset = np.array([[0.8425, 0.0784, 0.0792], [0.0423, 0.8785, 0.0792], [0.0424, 0.0784, 0.8791]])
    x = np.clip((np.log2(LIGHT @ inset.T / 0.18) + 10) / 16.5, 0, 1) - 10 / 16.5
    power, reach = np.where(x < 0, 3, 3.25), np.where(x < 0, 10, 6.5) / 16.5
    scale = (0.5**-power - (2 * reach) ** -power) ** (-1 / power)  # slope 2 at grey; 0 and 1 at the ends
    shown = 0.5 + 2 * x / (1 + np.abs(2 * x / scale) ** power) ** (1 / power)
    expected = np.clip(shown @ np.linalg.inv(inset).T, 0, 1)
    assert_close(on_light(fx.ToneMap("agx"), LIGHT, backend), expected, 0.2)
    assert on_light(fx.ToneMap("agx"), [0.18] * 3, backend)[0] == pytest.approx([0.5] * 3, abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_greys_rise_from_black_to_white(backend, method):
    shown = on_light(fx.ToneMap(method), GREYS, backend)
    assert np.ptp(shown, axis=1).max() < 0.001
    assert np.diff(shown[:, 0]).min() > -0.001
    assert shown[0, 0] < 0.01 and shown[-1, 0] > 0.995


@pytest.mark.parametrize("method", METHODS)
def test_any_light_lands_in_range(backend, method):
    frame = np.repeat(np.array([[[0], [-3], [1e30], [np.inf]]], np.float32), 3, 2)
    assert_close(fx.ToneMap(method).apply(frame, backend=backend), (frame > 0) * 1.0)
