"""ChromaticAberration, LensDistortion and ZoomBlur."""

import cv2
import numpy as np
import pytest

from shadeloom import fx

from support import assert_close, noise, smooth
from support.reference import centers, rgba, sample

WIDTH, HEIGHT = 70, 45
HALF_DIAGONAL = np.hypot(WIDTH, HEIGHT) / 2


def sprite():
    """Red, on transparency that hides green."""
    frame = np.full((HEIGHT, WIDTH, 4), (0, 255, 0, 0), np.uint8)
    frame[8:16, 45:55] = 255, 0, 0, 255
    return frame


@pytest.mark.parametrize("values", [(4, (0, 0), None), (-2.5, (1.5, -1), (10, 30)), (0, (3, 0), None)])
def test_aberration(backend, values):
    strength, shift, center = values
    frame = noise(HEIGHT, WIDTH, 3)
    image, (x, y), (cx, cy) = rgba(frame), centers(frame), center or (WIDTH / 2, HEIGHT / 2)
    dx, dy = (x - cx) * strength / HALF_DIAGONAL + shift[0], (y - cy) * strength / HALF_DIAGONAL + shift[1]
    expected = np.dstack([sample(image, x + k * dx, y + k * dy)[..., k + 1] for k in (-1, 0, 1)])
    assert_close(fx.ChromaticAberration(*values).apply(frame, backend=backend), expected)


def test_aberration_of_a_sprite_is_that_of_the_sprite_over_black(backend):
    def over_black(image):
        return (image[..., :3] * image[..., 3:]).astype(np.float32)

    effect, image = fx.ChromaticAberration(5), rgba(noise(HEIGHT, WIDTH)).astype(np.float32)
    result = effect.apply(image, backend=backend)
    assert_close(over_black(result), effect.apply(over_black(image), backend=backend), 0.05)


def test_aberration_casts_no_dark_fringe(backend):
    result = fx.ChromaticAberration(0, shift=(3, 0)).apply(sprite(), backend=backend)[10]
    assert not result[:45, 3].any()
    assert (result[48:58] == (255, 0, 0, 255)).all()


def test_a_bulge_is_opencvs_lens_model(backend):
    frame = smooth(HEIGHT, WIDTH)
    camera = np.array([[HALF_DIAGONAL, 0, 30 - 0.5], [0, HALF_DIAGONAL, 20 - 0.5], [0, 0, 1]])
    x, y = cv2.initUndistortRectifyMap(
        camera, np.array([0.4, 0, 0, 0]), None, camera, (WIDTH, HEIGHT), cv2.CV_32F
    )
    result = fx.LensDistortion(0.4, fit=False, center=(30, 20)).apply(frame, backend=backend)
    assert_close(result, sample(rgba(frame), x + 0.5, y + 0.5))


def sources(effect, backend):
    own = np.dstack([*centers(np.empty((HEIGHT, WIDTH))), np.ones((HEIGHT, WIDTH, 2))]).astype(np.float32)
    return effect.apply(own, backend=backend)


@pytest.mark.parametrize("strength", [-5, -0.5, 0.5, 5])
def test_a_fitted_lens_just_fills_the_frame_and_never_folds(backend, strength):
    read = sources(fx.LensDistortion(strength, edge="transparent"), backend)
    assert read[..., 3].min() > 0.5
    assert read[..., 1].min() < 1.6 and read[..., 1].max() > HEIGHT - 1.6
    steps = np.diff(read[HEIGHT // 2, :, 0])
    assert steps.min() > 0
    assert (steps[WIDTH // 2] < steps[1]) == (strength > 0), "a bulge enlarges the middle most"


def test_zoom_enlarges(backend):
    read = sources(fx.LensDistortion(0, zoom=2), backend)
    np.testing.assert_allclose(read[0, :, 0], WIDTH / 4 + (np.arange(WIDTH) + 0.5) / 2, atol=1e-3)


@pytest.mark.parametrize(("strength", "center"), [(0.1, None), (0.5, (20, 10))])
def test_zoom_blur_is_near_the_mean_of_many_zooms(backend, strength, center):
    """Filtering three times softens it a little."""
    frame = smooth(HEIGHT, WIDTH, 3)
    (x, y), (cx, cy) = centers(frame), center or (WIDTH / 2, HEIGHT / 2)
    zooms = [
        sample(rgba(frame), cx + (x - cx) * k, cy + (y - cy) * k) for k in np.geomspace(1, 1 - strength, 100)
    ]
    assert_close(fx.ZoomBlur(strength, center).apply(frame, backend=backend), np.mean(zooms, 0)[..., :3], 4)


def test_a_long_streak_has_no_gaps(backend):
    frame = np.zeros((1, 1200, 3), np.float32)
    frame[0, 500] = 1
    streak = fx.ZoomBlur(0.5, (0, 0.5)).apply(frame, backend=backend)[0, :, 0]
    assert streak[:495].max() == streak[1010:].max() == 0
    assert streak[510:990].min() > 0.75 * streak.max() > 0


def test_zoom_blur_spares_its_radius(backend):
    frame = noise(HEIGHT, WIDTH, 3)
    x, y = centers(frame)
    distance = np.hypot(x - WIDTH / 2, y - HEIGHT / 2)
    spared, full = (fx.ZoomBlur(0.3, radius=radius).apply(frame, backend=backend) for radius in (10, 0))
    np.testing.assert_array_equal(spared[distance < 10], frame[distance < 10])
    assert_close(spared[distance > 20], full[distance > 20] / 255, 1.001)


@pytest.mark.parametrize(
    "effect", [fx.ZoomBlur(0.3), fx.LensDistortion(), fx.Pixelate(), fx.Fxaa(), fx.Sharpen()]
)
def test_hidden_colours_do_not_bleed(backend, effect):
    result = effect.apply(sprite(), backend=backend)
    assert (result[result[..., 3] > 0][:, :3] == (255, 0, 0)).all()
    assert result[..., 3].sum() > 255 * 60
