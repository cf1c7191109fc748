"""The pictures that a notebook shows."""

import io

import numpy as np
from PIL import Image

import shadeloom as sl
from shadeloom import fx

from support import assert_close


def shown(thing):
    return np.array(Image.open(io.BytesIO(thing._repr_png_()), formats=["PNG"]))


def test_a_look_shows_before_and_after():
    look = fx.Hsv(hue=120) | fx.Exposure(-1)
    picture = shown(look)
    before, after = picture[:, :240], picture[:, -320:-80]  # the opaque part of each
    np.testing.assert_array_equal(after, look.apply(before))
    assert len(np.unique(before.reshape(-1, 3), axis=0)) > 500


def test_sprite_effects_and_other_sizes_show():
    assert (shown(fx.Outline(color="#ff00ff"))[:, -80:] == (255, 0, 255)).all(axis=2).sum() > 200
    assert shown(fx.Scale(size=(640, 400))).shape[0] == 400


def test_showing_a_look_leaves_its_state_alone():
    look = fx.Shockwaves() | fx.Trails()
    look.apply(np.zeros((4, 4, 3), np.uint8), time=7)
    shown(look)
    assert look[0].waves.drawn_at == look[1].feedback.drawn_at == 7


def test_a_look_that_cannot_draw_is_left_to_its_text():
    assert fx.Outline(show="hidden")._repr_png_() is None


def test_a_palette_shows_its_colours_in_order():
    palette = sl.Palette("arcade")
    np.testing.assert_array_equal(shown(palette)[16, 16::32], palette.colors[:, :3])
    many = np.random.default_rng(0).integers(2, 256, (1000, 3), np.uint8)
    np.testing.assert_array_equal(shown(sl.Palette(many))[::16, ::16].reshape(-1, 3)[:1000], many)


def test_a_gradient_shows_each_row():
    picture = shown(sl.Gradient([["black", "white"], ["red", "blue"]]))
    ramp = np.linspace(0, 1, picture.shape[1])
    assert_close(picture[0], np.stack([ramp] * 3, 1))
    assert_close(picture[-1], np.stack([1 - ramp, 0 * ramp, ramp], 1))


def test_a_canvas_shows_its_pixels():
    canvas = sl.PaletteCanvas((60, 40), "harbor", "white")
    canvas.circle((30, 20), 15, 2)
    np.testing.assert_array_equal(shown(canvas), canvas.render()[..., :3])
    assert max(shown(sl.PaletteCanvas((5000, 20), "ink")).shape) <= 1024
