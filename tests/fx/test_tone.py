"""Levels, Curves, Tint and Posterize."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import PchipInterpolator

import shadeloom as sl
from shadeloom import fx

from support import assert_close, noise
from support.reference import rgba, with_rgb

FRAME = noise(24, 37)
IMAGE = rgba(FRAME)
RGB = IMAGE[..., :3]


def check(effect, rgb, backend):
    assert_close(effect.apply(FRAME, backend=backend), with_rgb(IMAGE, rgb))


@pytest.mark.parametrize(
    "values",
    [(0.1, 0.8, 1.0, 0.0, 1.0), (0.2, 0.7, 2.2, 0.1, 0.9), (0.9, 0.1, 0.5, 0.0, 1.0), (0, 1, 1, 1, 0)],
)
def test_levels(backend, values):
    black, white, gamma, low, high = values
    share = np.clip((RGB - black) / (white - black), 0, 1)
    check(fx.Levels(*values), low + (high - low) * share ** (1 / gamma), backend)


def test_levels_without_a_range_is_a_threshold(backend):
    check(fx.Levels(0.5, 0.5), (RGB > 0.5) * 1.0, backend)


def pchip(points, values):
    x, y = np.transpose(sorted(points))
    return PchipInterpolator(x, y)(np.clip(values, x[0], x[-1]))


def test_curves_do_each_channel_and_then_all(backend):
    every, blue = [(0, 0), (0.7, 0.85), (0.25, 0.1), (1, 1)], [(0.1, 0.9), (0.5, 0.2), (0.9, 0.6)]
    first = np.dstack([RGB[..., :2], pchip(blue, RGB[..., 2])])
    check(fx.Curves(every, blue=blue), pchip(every, first), backend)


@settings(max_examples=40)
@given(st.dictionaries(st.integers(0, 255), st.integers(0, 255), min_size=2, max_size=5))
def test_any_curve_is_pchip(backend, table):
    points = np.array(list(table.items())) / 255
    check(fx.Curves(points), pchip(points.tolist(), RGB), backend)


def test_curves_are_live_and_survive_text():
    points = [[0, 0], [0.5, 0.7], [1, 1]]
    curves = fx.Curves(points)
    before = curves.apply(FRAME)
    points[1][1] = 0.1
    np.testing.assert_array_equal(sl.parse_look(repr(curves)).apply(FRAME), before)
    curves.points = points
    check(curves, pchip(points, RGB), "cpu")


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ("film", "list of"),
        ([(0, 0)], "2 to 32"),
        ([(i / 40, 0) for i in range(40)], "2 to 32"),
        ([0, 1], "not an .input, output. point"),
        ([(0, 0), (1, "1")], "not an .input, output. point"),
        ([(0, 0), (255, 255)], "divide 8-bit"),
        ([(0, 0), (1, np.nan)], "within 0 to 1"),
        ([(0.5, 0), (0.5, 1)], "two points at input 0.5"),
    ],
)
def test_bad_points(points, message):
    with pytest.raises(sl.Error, match=f"Curves.red: .*{message}"):
        fx.Curves(red=points)


@pytest.mark.parametrize("effect", [fx.Levels(0.1, 0.9, 2), fx.Curves([(0, 0), (0.3, 0.5), (1, 1)])])
def test_light_beyond_white_passes_through(backend, effect):
    frame = np.array([[[1.0, 1.5, 8.0]]], np.float32)
    np.testing.assert_allclose(effect.apply(frame, backend=backend), frame, atol=1e-5)


@pytest.mark.parametrize("mode", ["multiply", "add", "mix"])
def test_tint(backend, mode):
    color = np.array([0.9, 0.4, 0.1])
    full = {"multiply": RGB * color, "add": RGB + color, "mix": color}[mode]
    check(fx.Tint((*color, 0.5), mode, strength=0.8), RGB + (full - RGB) * 0.4, backend)


@pytest.mark.parametrize("levels", [2, 5, 16, 256])
def test_posterize(backend, levels):
    steps = np.linspace(0, 1, levels)
    nearest = steps[np.abs(RGB[..., None] - steps).argmin(-1)]
    check(fx.Posterize(levels), nearest, backend)
    check(fx.Posterize(levels, strength=0.5), (nearest + RGB) / 2, backend)
