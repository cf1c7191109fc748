import numpy as np
import pygame
import pytest
from PIL import Image

import shadeloom as sl
from shadeloom import fx
from shadeloom.backends.cpu.passes import compile_kernel

from support import assert_close, noise, reference, shader

ART = noise(18, 32, 3)


@pytest.mark.parametrize(
    ("size", "factor", "corner"), [((96, 54), 3, (0, 0)), ((111, 70), 3, (7, 8)), ((400, 127), 7, (88, 0))]
)
def test_integer_scaling_is_exact_and_centred(size, factor, corner, backend):
    expected = np.full((*size[::-1], 3), (0, 0, 255), np.uint8)
    expected[corner[1] :, corner[0] :][: 18 * factor, : 32 * factor] = ART.repeat(factor, 0).repeat(factor, 1)
    scale = fx.Scale(background="blue")
    np.testing.assert_array_equal(scale.apply(ART, np.empty_like(expected), backend=backend), expected)
    assert scale.to_frame(np.add(corner, (5 * factor, 2 * factor)), (32, 18), size) == pytest.approx((5, 2))


def test_stretch_and_letterbox(backend):
    out = np.empty((45, 100, 3), np.uint8)
    x, y = reference.centers(out)
    fx.Scale("stretch", "linear").apply(ART, out, backend=backend)
    assert_close(out, reference.sample(reference.rgba(ART), x * 0.32, y * 0.4)[..., :3])
    fx.Scale("letterbox", "linear").apply(ART, out, backend=backend)
    assert_close(out[:, 10:90], reference.sample(reference.rgba(ART), (x - 10) * 0.4, y * 0.4)[:, 10:90, :3])
    assert not out[:, :10].any()
    assert not out[:, 90:].any()


def test_effects_run_at_the_size_of_their_place(backend):
    def width_in(channel):
        return shader(lambda source, pixel: source.here + sl.lang.vec4(*np.eye(4)[channel]) * pixel.size.x)

    look = width_in(0) | fx.Scale(size=(64, 36)) | width_in(1)
    result = look.apply(np.zeros((18, 32, 3)), backend=backend)
    assert result.shape == (36, 64, 3)
    assert (result == [32, 64, 0]).all()


def test_flash_keeps_the_shape(backend):
    sprite = noise(9, 9)
    image = reference.rgba(sprite)
    expected = reference.with_rgb(image, image[..., :3] * 0.25 + [0.75, 0, 0])
    assert_close(fx.Flash("red", 0.75).apply(sprite, backend=backend), expected)


def test_pad_gives_any_kind_room_and_alpha():
    expected = np.pad(np.dstack([ART, np.full((18, 32), 255)]), ((3, 3), (3, 3), (0, 0)))
    np.testing.assert_array_equal(sl.pad(ART, 3), expected)
    np.testing.assert_array_equal(sl.pad(Image.fromarray(ART), 3), expected)
    padded = sl.pad(pygame.image.frombytes(ART.tobytes(), (32, 18), "RGB"), 3)
    assert pygame.image.tobytes(padded, "RGBA") == expected.astype(np.uint8).tobytes()
    with pytest.raises(sl.Error, match="whole number"):
        sl.pad(ART, -1)


def test_an_overlay_is_untouched_by_what_comes_before(backend):
    hud, frame = noise(18, 32, seed=1), noise(18, 32, seed=2)
    hud[:5, :, 3], hud[5:9, :, 3] = 255, 0
    under = fx.Hsv(70).apply(frame, backend=backend)
    result = (fx.Hsv(70) | fx.Overlay(hud)).apply(frame, backend=backend)
    np.testing.assert_array_equal(result[:9], np.concatenate([hud[:5], under[5:9]]))
    expected = np.asarray(Image.alpha_composite(Image.fromarray(under), Image.fromarray(hud)))
    assert np.abs(result.astype(int) - expected).max() <= 1


def test_an_overlay_at_a_position(backend):
    expected = ART.copy()
    expected[:3, 29:] = noise(5, 4, 3, seed=1)[2:, :3]
    np.testing.assert_array_equal(
        fx.Overlay(noise(5, 4, 3, seed=1), (29, -2)).apply(ART, backend=backend), expected
    )


def test_warming_up_draws_nothing_and_leaves_nothing_to_compile(backend, monkeypatch):
    layer, frame = sl.Layer((32, 18)), ART.copy()
    look = fx.Shockwaves() | fx.GradientMap("fire", layer) | fx.Blur(0) | fx.Trails() | fx.Yiq(enabled=False)
    look.warm_up(frame, frame, backend=backend)
    np.testing.assert_array_equal(frame, ART)
    assert look[fx.Trails].feedback.drawn_at is None

    compiled = compile_kernel.cache_info().misses
    if backend == "gl":
        monkeypatch.setattr("moderngl.Context.program", None)
    look[0].add((9, 9), time=0)
    layer.disc((5, 5), 4)
    look[fx.Blur].sigma = 9
    for effect in look:
        effect.enabled = not effect.enabled
        look.apply(frame, frame, time=0.01, backend=backend)
        effect.enabled = not effect.enabled
    assert compile_kernel.cache_info().misses == compiled
