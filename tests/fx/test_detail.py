"""Sharpen, Fxaa, Pixelate and Crt."""

import itertools

import numpy as np
import pytest
from scipy import ndimage

from shadeloom import fx

from support import assert_close, noise, smooth
from support.reference import centers, rgba, with_rgb


@pytest.mark.parametrize("threshold", [0, 0.1])
def test_sharpen(backend, threshold):
    frame = noise(24, 37)
    image, kernel = rgba(frame), np.outer([1, 2, 1], [1, 2, 1])[..., None]
    sums = ndimage.convolve(with_rgb(image, image[..., :3] * image[..., 3:]), kernel, mode="nearest")
    detail = image[..., :3] - sums[..., :3] / sums[..., 3:]
    expected = image[..., :3] + 0.7 * np.sign(detail) * np.maximum(abs(detail) - threshold, 0)
    assert_close(
        fx.Sharpen(0.7, threshold=threshold).apply(frame, backend=backend), with_rgb(image, expected)
    )


def test_sharpen_with_a_sigma_is_an_unsharp_mask(backend):
    frame = noise(24, 37, 3)
    soft = ndimage.gaussian_filter(frame / 255, (3, 3, 0), mode="nearest")
    assert_close(fx.Sharpen(0.5, sigma=3).apply(frame, backend=backend), 1.5 * frame / 255 - 0.5 * soft, 1)


def half_plane(degrees, samples):
    y, x = (np.mgrid[: 64 * samples, : 64 * samples] + 0.5) / samples - 32.2
    inside = y * np.cos(np.radians(degrees)) > x * np.sin(np.radians(degrees))
    return inside.reshape(64, samples, 64, samples).mean((1, 3)).astype(np.float32)


@pytest.mark.parametrize("degrees", [6, 15, 75, 100, 168, 190, 262, 345])
def test_fxaa_nears_the_true_coverage(backend, degrees):
    jagged, true = half_plane(degrees, 1), half_plane(degrees, 8)
    smoothed = fx.Fxaa(subpixel=0).apply(jagged, backend=backend)[..., 0]
    before, after = (np.abs(each - true)[12:-12, 12:-12].sum() for each in (jagged, smoothed))
    assert after < before / 3


def test_fxaa_smooths_the_silhouette_of_a_black_sprite(backend):
    frame = np.dstack([np.zeros((64, 64, 3), np.float32), half_plane(10, 1)])
    opaque = fx.Fxaa().apply(frame[..., 3], backend=backend)[..., 0]
    assert_close(fx.Fxaa().apply(frame, backend=backend)[..., 3], opaque)


def test_fxaa_leaves_gradients_and_straight_edges(backend):
    ramp = np.repeat(np.add.outer(np.arange(40), np.arange(50) * 3).astype(np.uint8)[..., None], 3, 2)
    np.testing.assert_array_equal(fx.Fxaa().apply(ramp, backend=backend), ramp)
    ramp[:20], ramp[20:] = 0, 255
    np.testing.assert_array_equal(fx.Fxaa(subpixel=0).apply(ramp, backend=backend), ramp)


def test_fxaa_softens_a_speck_as_far_as_asked(backend):
    frame = np.pad(np.ones((1, 1), np.float32), 5)
    specks = [fx.Fxaa(subpixel=share).apply(frame, backend=backend)[5, 5, 0] for share in (0, 0.5)]
    assert specks == pytest.approx([1, 0.5], abs=1e-3)


@pytest.mark.parametrize(("size", "channels"), [(2, 4), (7, 3), (6.8, 4), (30, 4), (1000, 3)])
def test_pixelate(backend, size, channels):
    frame, block = noise(24, 37, channels), round(size)
    image, means, middles = rgba(frame), np.empty((24, 37, 4)), np.empty_like(frame)
    for y, x in itertools.product(range(0, 24, block), range(0, 37, block)):
        part = np.s_[y : y + block, x : x + block]
        pixels = image[part].reshape(-1, 4)
        means[part] = *np.average(pixels[:, :3], 0, pixels[:, 3]), pixels[:, 3].mean()
        middles[part] = frame[part][frame[part].shape[0] // 2, frame[part].shape[1] // 2]
    assert_close(fx.Pixelate(size).apply(frame, backend=backend), means[..., :channels])
    np.testing.assert_array_equal(fx.Pixelate(size, "center").apply(frame, backend=backend), middles)


def crt(frame, backend, **values):
    flat = dict.fromkeys(("curvature", "scanlines", "phosphor", "corner", "vignette"), 0)
    return fx.Crt(**flat | values).apply(frame, backend=backend)


GREY = np.full((60, 90, 3), 0.4, np.float32)


def test_a_flat_crt_changes_nothing(backend):
    frame = smooth(33, 47)
    np.testing.assert_array_equal(crt(frame, backend), frame)


def test_crt_lines_and_stripes_move_light_without_losing_it(backend):
    shown = crt(GREY, backend, scanlines=0.8, spacing=6, phosphor=0.5)
    np.testing.assert_allclose((shown**2).mean((0, 1)), 0.16, rtol=1e-3)
    np.testing.assert_array_equal(shown[0].argmax(1), np.arange(90) % 3)
    assert shown[:6, 0, 0].argmin() == 3 and shown[3].mean() < 0.6 * shown[0].mean()
    np.testing.assert_allclose(shown[6:], shown[:-6], atol=1e-3)


def test_crt_glass_bulges_evenly(backend):
    lit = crt(GREY, backend, curvature=1)[..., 0]
    assert lit[0, 0] == lit[2, 5] == 0
    np.testing.assert_allclose([lit[30], lit[:, 45].repeat(2)[:90]], 0.4, atol=0.01)
    np.testing.assert_allclose(lit, lit[::-1, ::-1], atol=1e-3)
    rows = crt(centers(GREY)[1].astype(np.float32), backend, curvature=1)[10, :, 0]
    assert rows[45] == pytest.approx(10.5, abs=0.01) and rows[10] < 8.5


def test_crt_corners_are_round_and_dim(backend):
    lost = 1 - crt(GREY, backend, corner=20)[..., 0] / 0.4
    assert lost.sum() == pytest.approx((4 - np.pi) * 20**2, rel=0.01)
    dimmed = crt(GREY, backend, vignette=0.5)[..., 0]
    assert (dimmed[30, 45], dimmed[0, 0]) == pytest.approx((0.4, 0.2), abs=0.01)
