import numpy as np
import pytest
from scipy import ndimage

from shadeloom import fx

from support import assert_close, noise, reference, smooth


def gaussian(image, sigma):
    return ndimage.gaussian_filter(image, (sigma, sigma, 0)[: image.ndim], mode="nearest", truncate=6)


def harsh(height, width):
    """Noise, hard edges, and stripes of every pitch."""
    y, x = np.mgrid[:height, :width]
    stripes = np.sin(y * y / 90) > 0
    return np.dstack([noise(height, width, 1), stripes * 255, ((x > 40) ^ (y > 31) ^ (y == 0)) * 255]).astype(
        np.uint8
    )


@pytest.mark.parametrize("sigma", [0.3, 1, 2, 2.29, 2.31, 2.5, 3, 4, 8, 32, 300])
def test_blur_is_within_two_steps_of_a_gaussian(sigma, backend):
    frame = harsh(150, 101)
    assert_close(fx.Blur(sigma).apply(frame, backend=backend), gaussian(frame / 255, sigma), 2)


@pytest.mark.parametrize("size", [(1, 1), (1, 40), (40, 1), (3, 17)])
def test_blur_of_a_tiny_frame(size, backend):
    frame = noise(*size, 3)
    assert_close(fx.Blur(5).apply(frame, backend=backend), gaussian(frame / 255, 5), 2)


def test_blur_weights_by_alpha(backend):
    image = reference.rgba(noise(40, 50))
    image[:, 25:, 3] = 0
    result, alpha = fx.Blur(3).apply(image, backend=backend), gaussian(image[..., 3:], 3)
    expected = np.dstack([gaussian(image[..., :3] * image[..., 3:], 3), alpha])
    assert_close(np.dstack([result[..., :3] * result[..., 3:], result[..., 3]]), expected, 1)
    assert_close(result[:, 40:, :3], gaussian(image[..., :3], 3)[:, 40:], 1)


def test_blur_is_free_at_zero_and_grows_smoothly():
    frame, blur = harsh(64, 64) / 255, fx.Blur(0)
    assert "1 pass," in blur.explain()
    np.testing.assert_allclose(blur.apply(frame), frame, atol=1e-7)
    for sigma in (2.3, 3.45, 4.6, 16.1):  # where the spacing of its rows changes
        before, after = fx.Blur(sigma - 1e-4).apply(frame), fx.Blur(sigma + 1e-4).apply(frame)
        assert_close(before, after, 1)


def linear(encoded):
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def lamp(height, channels=3):
    y, x = (np.mgrid[:height, :height] + 0.5) / height
    return np.repeat(((abs(x - 0.5) < 1 / 32) & (abs(y - 0.5) < 1 / 32))[..., None], channels, -1).astype(
        float
    )


def test_bloom_adds_the_light_above_the_threshold(backend):
    frame = lamp(256) * [1, 0.5, 0]
    added = linear(fx.Bloom(0.25, 2, 0.04, knee=0).apply(frame, backend=backend)) - linear(frame)
    np.testing.assert_allclose(added.sum((0, 1)), linear(frame).sum((0, 1)) * 0.75 * 2, rtol=0.01, atol=0.01)
    np.testing.assert_allclose(added, added[::-1, ::-1], atol=1e-4)


def test_bloom_leaves_a_dim_picture_alone(backend):
    for frame in (noise(30, 41) // 2, noise(30, 41, 3) // 2):
        np.testing.assert_array_equal(fx.Bloom().apply(frame, backend=backend), frame)
    assert "1 pass," in fx.Bloom(intensity=0).explain(backend=backend)


def test_bloom_looks_the_same_at_any_resolution():
    small, large = (fx.Bloom(radius=0.15).apply(lamp(height)) for height in (192, 960))
    glow = (lamp(192) == 0) & (small > 0.02)
    shrunk = large.reshape(192, 5, 192, 5, 3).mean((1, 3))
    assert glow.sum() > 2000
    assert np.abs(shrunk - small)[glow].mean() < 2 / 255
    assert np.abs(shrunk - small)[glow].max() < 0.06


def test_bloom_is_steady_on_a_moving_line(backend):
    profiles = []
    for x in range(120, 137):
        frame = np.zeros((200, 256, 3))
        frame[:, x] = 1
        profiles.append(linear(fx.Bloom().apply(frame, backend=backend))[100, x - 60 : x + 61, 0])
    totals, beside = np.sum(profiles, 1), np.array(profiles)[:, 70]
    assert np.ptp(totals) < 0.005 * totals.mean()
    assert np.abs(np.diff(beside)).max() < 0.1 * beside.mean()


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_one_bad_pixel_harms_no_other(bad, backend):
    frame = lamp(64, 4)
    expected = fx.Bloom().apply(frame, backend=backend)
    frame[5, 7] = bad
    result = fx.Bloom().apply(frame, backend=backend)
    result[5, 7] = expected[5, 7]
    assert_close(result, expected, 0.01)


def test_bloom_on_transparency_has_no_dark_halo(backend):
    sprite = lamp(128, 4) * [1, 0.8, 0.2, 1]
    result = fx.Bloom().apply(sprite, backend=backend)
    assert result[64, 72, 3] > 0.1
    assert result[result[..., 3] > 0.004][:, 0].min() > 0.99
    assert_close(result[..., :3] * result[..., 3:], fx.Bloom().apply(sprite[..., :3], backend=backend), 0.1)


def test_a_shadow_is_the_blurred_shape_moved_and_behind(backend):
    sprite = lamp(64, 4)
    shadow = np.roll(gaussian(sprite[..., 3], 2), (5, -3), (0, 1)) * 0.5
    result = fx.DropShadow((-3, 5), 2, "blue", 0.5).apply(sprite, backend=backend)
    assert_close(result[..., 3], np.maximum(sprite[..., 3], shadow), 1)
    assert (result[sprite[..., 3] == 1] > 0.999).all()
    assert_close(result[37, 28, :3], np.array([0, 0, 1.0]))


def test_a_glow_round_a_mask_spares_the_object(backend):
    frame, mask = smooth(64, 64, 3), lamp(64, 1)
    halo = np.minimum(gaussian(mask, 4) * 6, 1) * (1 - mask)
    result = fx.Glow("red", radius=10, intensity=3, mask=mask).apply(frame, backend=backend)
    assert_close(result, frame / 255 * (1 - halo) + halo * [1, 0, 0], 2)
