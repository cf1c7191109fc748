"""Blend and Dissolve."""

from typing import get_args

import numpy as np
import pytest
from PIL import Image

import shadeloom as sl
from shadeloom import fx
from shadeloom.lang.blending import BlendMode

from support import assert_close, noise, smooth
from support.reference import LUMA, centers, rgba, sample, stretched, with_rgb


def lum(c):
    return c @ [0.3, 0.59, 0.11]


def set_lum(c, level):
    c = c + level - lum(c)
    low, high = c.min(), c.max()
    if low < 0:
        c = level + (c - level) * level / (level - low)
    if high > 1 + 1e-12:
        c = level + (c - level) * (1 - level) / (high - level)
    return c


def set_sat(c, sat):
    return (c - c.min()) * sat / np.ptp(c) if np.ptp(c) else c * 0


def hard_light(b, s):
    return b * 2 * s if s <= 0.5 else b + (2 * s - 1) - b * (2 * s - 1)


def soft_light(b, s):
    d = ((16 * b - 12) * b + 4) * b if b <= 0.25 else b**0.5
    return b - (1 - 2 * s) * b * (1 - b) if s <= 0.5 else b + (2 * s - 1) * (d - b)


BY_CHANNEL = {
    "normal": lambda b, s: s,
    "multiply": lambda b, s: b * s,
    "screen": lambda b, s: 1 - (1 - b) * (1 - s),
    "overlay": lambda b, s: hard_light(s, b),
    "darken": min,
    "lighten": max,
    "color-dodge": lambda b, s: 0 if b == 0 else 1 if s == 1 else min(1, b / (1 - s)),
    "color-burn": lambda b, s: 1 if b == 1 else 0 if s == 0 else 1 - min(1, (1 - b) / s),
    "hard-light": hard_light,
    "soft-light": soft_light,
    "difference": lambda b, s: abs(b - s),
    "exclusion": lambda b, s: b + s - 2 * b * s,
    "add": lambda b, s: b + s,
    "subtract": lambda b, s: max(b - s, 0),
}
BY_COLOR = {
    "hue": lambda b, s: set_lum(set_sat(s, np.ptp(b)), lum(b)),
    "saturation": lambda b, s: set_lum(set_sat(b, np.ptp(s)), lum(b)),
    "color": lambda b, s: set_lum(s, lum(b)),
    "luminosity": lambda b, s: set_lum(b, lum(s)),
}


def blended(below, above, mode):
    if mode in BY_CHANNEL:
        return np.vectorize(BY_CHANNEL[mode], [float])(below[..., :3], above[..., :3])
    return np.vectorize(BY_COLOR[mode], signature="(n),(n)->(n)")(below[..., :3], above[..., :3])


def with_extremes(seed):
    frame = noise(16, 37, seed=seed)
    frame[:8] = np.random.default_rng(seed).choice([0, 128, 255], (8, 37, 4))
    return frame


FRAME, LAYER = with_extremes(1), with_extremes(2)


@pytest.mark.parametrize("mode", get_args(BlendMode))
def test_an_image_is_composited_as_the_w3c_says(backend, mode):
    below, above = rgba(FRAME), rgba(LAYER)
    ab, a = below[..., 3:], above[..., 3:] * 0.8
    color = (
        a * (1 - ab) * above[..., :3] + a * ab * blended(below, above, mode) + (1 - a) * ab * below[..., :3]
    )
    alpha = a + ab * (1 - a)
    expected = np.dstack([np.divide(color, alpha, out=below[..., :3].copy(), where=alpha > 0), alpha])
    assert_close(fx.Blend(LAYER, mode, 0.8).apply(FRAME, backend=backend), expected)


@pytest.mark.parametrize(
    "inner", [fx.Hsv(90), fx.Pixelate(3) | fx.Tint(), fx.Blend(fx.Posterize(), "overlay")]
)
def test_a_plain_blend_is_the_effect_and_none_is_the_frame(backend, inner):
    blend = fx.Blend(inner)
    assert_close(blend.apply(FRAME, backend=backend), inner.apply(rgba(FRAME), backend=backend))
    blend.opacity = 0
    np.testing.assert_array_equal(blend.apply(FRAME, backend=backend), FRAME)


@pytest.mark.parametrize("mask", [smooth(16, 37, 1)[..., 0], smooth(5, 9, 3), noise(16, 37, 4)], ids=np.shape)
def test_a_colour_effect_blends_under_a_mask_and_keeps_alpha(backend, mask):
    image = rgba(FRAME)
    data = stretched(rgba(mask), image, *centers(image))
    amount = (data[..., :3] @ LUMA * data[..., 3])[..., None] * 0.9
    rgb = image[..., :3]
    expected = with_rgb(image, rgb + (rgb * (1 - rgb) - rgb) * amount)
    inverted = fx.Levels(out_black=1, out_white=0)
    assert_close(fx.Blend(inverted, "multiply", 0.9, mask).apply(FRAME, backend=backend), expected)


def test_an_effect_that_moves_a_sprite_blends_only_where_both_are(backend):
    frame = np.array([[[0, 1, 0, 0], [0.5, 0.5, 0.5, 1], [0.5, 0.5, 0.5, 1], [0, 1, 0, 0]]], np.float32)
    left = fx.Displace(np.array([[[1, 0.5, 0]]], np.float32), 0.25)
    result = fx.Blend(left, "multiply").apply(frame, backend=backend)[0]
    np.testing.assert_allclose(result[:3], [[0.5, 0.5, 0.5, 1], [0.25, 0.25, 0.25, 1], [0.5, 0.5, 0.5, 1]])
    half = fx.Blend(left, opacity=0.5).apply(frame, backend=backend)[0]
    np.testing.assert_allclose(half[[0, 2]], 0.5)


def test_a_layer_masks_by_its_coverage(backend):
    frame, layer = np.full((16, 37, 3), 200, np.uint8), sl.Layer((37, 16))
    layer.stamp(np.full((4, 6, 4), 255, np.uint8), (10, 8), opacity=0.5)
    expected = frame / 255
    expected[6:10, 7:13] /= 2
    assert_close(fx.Blend(fx.Hsv(value=0), mask=layer).apply(frame, backend=backend), expected)


def test_an_image_is_stretched(backend):
    small, frame = smooth(4, 6, 3), FRAME[..., :3]
    x, y = centers(frame)
    expected = sample(rgba(small), x * 6 / 37, y * 4 / 16)[..., :3]
    assert_close(fx.Blend(small).apply(frame, backend=backend), expected)


def test_what_is_blended_stays_live_and_can_be_swapped(tmp_path):
    frame, layer = FRAME[..., :3], np.zeros((16, 37, 3), np.uint8)
    look = fx.Blend(fx.Exposure() | fx.Hsv())
    look.apply(frame)
    look[fx.Hsv].value = 0
    assert not look.apply(frame).any()
    look.effect_or_image = layer
    look.apply(frame)
    layer[:] = 77
    assert (look.apply(frame) == 77).all()
    Image.new("RGB", (2, 2), (9, 9, 9)).save(tmp_path / "layer.png")
    look.effect_or_image = tmp_path / "layer.png"
    assert (sl.parse_look(repr(look)).apply(frame) == 9).all()
    look.effect_or_image = fx.Hsv(value=0, enabled=False)
    np.testing.assert_array_equal(look.apply(frame), frame)


def test_a_screen_keeps_light_beyond_white(backend):
    frame = np.full((1, 1, 3), 3, np.float32)
    np.testing.assert_allclose(fx.Blend(frame / 6, "screen").apply(frame, backend=backend), 3)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ((fx.Hsv,), "is a class; call it"),
        ((3,), "takes an effect, a chain or an image"),
        (("nowhere.png",), "nowhere.png"),
        ((fx.Hsv(), "soft_light"), "did you mean 'soft-light'"),
    ],
)
def test_mistakes(values, message):
    with pytest.raises(sl.Error, match=message):
        fx.Blend(*values)


WHITE = np.full((150, 200, 4), 255, np.uint8)


def test_dissolving_goes_at_a_steady_pace_and_never_back(backend):
    steps = np.linspace(0, 1, 11)
    alphas = np.array(
        [fx.Dissolve(step, size=8).apply(WHITE, backend=backend)[..., 3] / 255 for step in steps]
    )
    assert alphas[0].min() == 1 and alphas[-1].max() == 0
    assert np.diff(alphas, axis=0).max() <= 0
    np.testing.assert_allclose(1 - alphas.mean((1, 2)), steps, atol=0.05)
    assert (fx.Dissolve(size=8, seed=1).apply(WHITE, backend=backend)[..., 3] / 255 != alphas[5]).mean() > 0.3


def test_dissolving_follows_a_mask_and_burns_first(backend):
    order = np.linspace(0, 1, 101, dtype=np.float32)[None]
    effect = fx.Dissolve(0.505 / 1.2, order, softness=0, edge_width=0.2, edge_color="red")
    row = effect.apply(WHITE[:1, :101], backend=backend)[0]
    assert (row[:31, 3] == 0).all() and (row[31:41] == (255, 0, 0, 255)).all() and (row[51:] == 255).all()


@pytest.mark.parametrize(
    ("values", "left"),
    [
        ({}, 0),
        ({"color": "#404040"}, 64),
        ({"into": WHITE[..., :3] // 5}, 51),
        ({"into": fx.Hsv(value=0.2)}, 51),
    ],
)
def test_what_dissolving_leaves_of_an_opaque_frame(backend, values, left):
    result = fx.Dissolve(softness=0, size=8, **values).apply(WHITE[..., :3], backend=backend)
    assert (result == left).mean() == pytest.approx(0.5, abs=0.05)
    assert (result == 255).mean() == pytest.approx(0.5, abs=0.05)
