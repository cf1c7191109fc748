import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx

from support import assert_close, noise, reference, smooth, steps_apart


@pytest.mark.parametrize("edge", ["clamp", "repeat", "mirror", "transparent"])
@pytest.mark.parametrize("filter", ["linear", "nearest"])
def test_matches_its_formula(filter, edge, backend):
    frame, map = noise(31, 47), noise(31, 47, seed=1)
    result = fx.Displace(map, 0.37, filter, edge).apply(frame, backend=backend)
    assert_close(result, reference.displace(reference.rgba(frame), map, 0.37, filter, edge))


@pytest.mark.parametrize("size", [(1, 1), (7, 5), (20, 40), (64, 300), (200, 700)])
@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
def test_a_map_of_any_size_is_stretched(size, dtype, backend):
    frame, map = noise(64, 300, 3), smooth(*size, 3)
    map = (
        map * np.uint16(257)
        if dtype == "uint16"
        else (map / 255).astype(dtype)
        if dtype == "float32"
        else map
    )
    result = fx.Displace(map).apply(frame, backend=backend)
    assert_close(result, reference.displace(reference.rgba(frame), map)[..., :3])


@pytest.mark.parametrize(("color", "lands"), [((1.0, 0.5, 0.0), (10, 8)), ((0.5, 1.0, 0.0), (8, 10))])
def test_red_moves_the_picture_left_and_green_up(color, lands, backend):
    frame = np.zeros((20, 20), np.uint8)
    frame[10, 10] = 255
    result = fx.Displace(np.array([[color]]), 0.1).apply(frame, backend=backend)
    assert np.argwhere(result[..., 0]).tolist() == [list(lands)]


def test_a_zero_warp_is_exact_on_a_very_wide_frame(backend):
    frame = noise(2, 16000)
    frame[:, ::2, 3] = 0
    still = fx.Displace(np.full((3, 3, 4), 128, np.uint8), 1.0)
    np.testing.assert_array_equal((still | still).apply(frame, backend=backend), frame)


def test_a_sprite_gets_no_fringe(backend):
    sprite = np.zeros((9, 9, 4), np.uint8)
    sprite[..., 1] = 255  # invisible green
    sprite[3:6, 3:6] = 255, 0, 0, 255
    result = fx.Displace(np.array([[[1.0, 1.0, 0.0]]]), 0.05).apply(sprite, backend=backend)
    assert (result[result[..., 3] > 0][:, :3] == [255, 0, 0]).all()
    assert 0 < result[2, 4, 3] < 255


def test_two_warps_read_once(backend):
    frame, first, second = noise(40, 60), smooth(13, 17, seed=1), smooth(40, 60, seed=2)
    image = reference.rgba(frame)
    x, y = reference.displaced_position(image, second, 0.2, *reference.centers(image))
    x, y = reference.displaced_position(image, first, 0.1, np.clip(x, 0.5, 59.5), np.clip(y, 0.5, 39.5))
    look = fx.Displace(first, 0.1) | fx.Displace(second, 0.2)
    assert_close(look.apply(frame, backend=backend), reference.sample(image, x, y))
    assert "1 pass" in look.explain(frame, backend=backend)


@pytest.mark.parametrize("edge", ["clamp", "repeat", "mirror", "transparent"])
def test_whole_pixel_warps_compose_as_they_run_in_turn(edge, backend):
    frame = noise(16, 32)
    first, second = (
        fx.Displace(np.array([[push]]), 0.25, edge=edge) for push in ((1.0, 0.0, 0.0), (0.25, 1.0, 0.0))
    )
    in_turn = second.apply(first.apply(frame, backend=backend), backend=backend)
    np.testing.assert_array_equal((first | second).apply(frame, backend=backend), in_turn)


def test_the_main_job_on_real_files(samples, backend):
    photo = sl.load_image(samples / "images/coffee.png")
    map = sl.load_image(samples / "images/scifi_1_normal.png", raw=True)
    cube = reference.graded_cube(17)
    look = (
        fx.Displace(samples / "images/scifi_1_normal.png")
        | fx.GradientMap("fire")
        | fx.Hsv(hue=20)
        | fx.Lut(cube)
    )
    expected = reference.gradient_map(
        reference.displace(reference.rgba(photo), map), sl.Gradient("fire").texels
    )
    expected = reference.lut(reference.hsv(expected, 20), cube)
    assert steps_apart(look.apply(photo, backend=backend), expected[..., :3]).max() <= 1
