"""FilmGrain, DistortNoise and Scanlines, and how they move."""

import numpy as np
import pytest

from shadeloom import fx

from support import assert_close, noise, smooth
from support.reference import centers, rgba, with_rgb

GREY = np.full((200, 240, 3), 0.5, np.float32)
NOW = 1_800_000_000.0


def correlation(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


@pytest.mark.parametrize("size", [1, 2, 2.5])
def test_grain_has_its_stated_strength_and_no_bias_or_grid(backend, size):
    grain = fx.FilmGrain(1, size).apply(GREY, backend=backend)[..., 0] - 0.5
    assert abs(grain.mean()) < 0.003
    for part in (grain, grain[::2, ::2], grain[1::2, 1::2]):
        assert part.std() == pytest.approx(0.1, rel=0.04)
    for axis in (0, 1):
        alike = correlation(grain, np.roll(grain, 1, axis))
        assert abs(alike) < 0.02 if size == 1 else alike > 0.6


def test_chroma_gives_each_channel_its_own_grain(backend):
    mono, colored = (fx.FilmGrain(1, chroma=chroma).apply(GREY, backend=backend) for chroma in (0, 1))
    assert np.ptp(mono, axis=2).max() == 0
    np.testing.assert_allclose(np.cov(colored.reshape(-1, 3).T), np.eye(3) * 0.01, atol=3e-4)


def test_grain_leaves_black_white_and_alpha(backend):
    frame = noise(20, 30)
    frame[:10, :, :3], frame[10:, :, :3] = 0, 255
    np.testing.assert_array_equal(fx.FilmGrain(1).apply(frame, backend=backend), frame)


def moves(effect, backend):
    """How far each pixel read from, away from the edges."""
    own = np.dstack([*centers(GREY), GREY[..., 0]]).astype(np.float32)
    return (effect.apply(own, backend=backend) - own)[12:-12, 12:-12, :2]


def test_distortion_is_even_within_its_strength(backend):
    pushes = moves(fx.DistortNoise(5), backend).reshape(-1, 2)
    assert np.abs(pushes).max() <= 5.001
    np.testing.assert_allclose(pushes.mean(0), 0, atol=0.06)
    np.testing.assert_allclose(np.cov(pushes.T), np.eye(2) * 25 / 3, atol=0.2)


def test_distortion_moves_blocks_together(backend):
    blocks = moves(fx.DistortNoise(5, size=(12, 4)), backend).reshape(-1, 4, 18, 12, 2)
    assert np.ptp(blocks, axis=(1, 3)).max() < 1e-3
    assert blocks[:, 0, :, 0].std() > 2.5


@pytest.mark.parametrize("cls", [fx.FilmGrain, fx.DistortNoise])
@pytest.mark.parametrize("start", [0.0, NOW])
def test_noise_is_new_at_its_rate_and_for_each_seed(backend, cls, start):
    def draw(time, **values):
        return cls(**values).apply(smooth(20, 30), time=start + time, backend=backend).tobytes()

    assert len({draw(frame / 60) for frame in range(30)}) == 30
    assert draw(0.01, rate=10) == draw(0.09, rate=10) != draw(0.11, rate=10)
    assert draw(0, rate=0) == draw(7.3, rate=0) != draw(0, rate=0, seed=1)


@pytest.mark.parametrize("cls", [fx.FilmGrain, fx.DistortNoise, fx.Scanlines])
@pytest.mark.parametrize("period", [0.7, 2.0, 1.2345])
def test_loops(backend, cls, period):
    def draw(time):
        return cls(period=period).apply(smooth(20, 30), time=time, backend=backend)

    for time in (0.0, 0.1, 0.35):
        assert (draw(time) != draw(time + period / 2)).mean() > 0.1
        for laps in (1, -3, 10**9):
            assert_close(draw(time + laps * period), draw(time) / 255, 1.001)


def test_scanlines_of_two_pixels_darken_every_other_row(backend):
    frame = noise(9, 20)
    image = rgba(frame)
    expected = image[..., :3] * np.resize([1, 0.25], 9)[:, None, None]
    assert_close(fx.Scanlines(0.75, 2).apply(frame, time=3.3, backend=backend), with_rgb(image, expected))


def test_scanlines_take_their_colour_and_roll_down(backend):
    lines = fx.Scanlines(1, 8, "red", period=2)
    first, later = (lines.apply(GREY[:32, :5], time=time, backend=backend) for time in (0, 0.5))
    np.testing.assert_allclose(first[[0, 4, 8], 0], [[0.5] * 3, [1, 0, 0], [0.5] * 3], atol=1e-3)
    np.testing.assert_allclose(later, np.roll(first, 2, 0), atol=1e-3)
