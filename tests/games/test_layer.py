from typing import Annotated

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shadeloom as sl
from shadeloom import fx
from shadeloom.data.waves import ring_boxes

from support import assert_close, noise, reference, shader

SIZE = (90, 50)
CLEAR = np.zeros((50, 90, 4), np.float32)
ROWS = np.array([[(255, 0, 0)] * 2, [(0, 255, 0)] * 2, [(0, 0, 255)] * 2], np.uint8)


def picture(layer, backend, frame=CLEAR):
    return fx.Overlay(layer).apply(frame, backend=backend)


def moved(effect, backend, time=0.0, size=SIZE):
    """How far an effect moves the picture at each pixel."""
    places = np.dstack([*reference.centers(np.empty(size[::-1])), np.zeros(size[::-1])])
    return (places - effect.apply(places, time=time, backend=backend))[..., :2]


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.integers(-20, 110), st.integers(-20, 70), st.integers(1, 20), st.integers(1, 20)),
        max_size=12,
    )
)
def test_stamps_are_laid_over_each_other_and_clipped(backend, stamps):
    layer, expected = sl.Layer(SIZE), np.zeros((170, 210, 4))
    for seed, (x, y, width, height) in enumerate(stamps):
        sprite = noise(height, width, seed=seed)
        layer.stamp(sprite, (x + width / 2, y + height / 2), opacity=0.8)
        alpha, under = sprite[..., 3:] / 255 * 0.8, expected[60 + y :, 60 + x :][:height, :width]
        under[...] = np.dstack([sprite[..., :3] / 255 * alpha, alpha]) + under * (1 - alpha)
    result = picture(layer, backend)
    result[..., :3] *= result[..., 3:]
    assert_close(result, expected[60:110, 60:150], 0.01)


def test_angle_is_clockwise_and_scale_grows(backend):
    sprite, layer = noise(6, 10, 3), sl.Layer(SIZE)
    layer.stamp(sprite, (20, 20), angle=90)
    layer.stamp(np.full((2, 2), 255, np.uint8), (60, 25), scale=7)
    result = picture(layer, backend)
    assert_close(result[15:25, 17:23], reference.rgba(np.rot90(sprite, -1)), 0.01)
    assert result[:, 45:, 3].sum() == pytest.approx(14 * 14, abs=0.01)


def test_arrays_of_stamps_equal_single_ones(backend):
    rng = np.random.default_rng(0)
    centers, scales, angles = (
        rng.uniform(0, 90, (1500, 2)),
        rng.uniform(0.3, 2, 1500),
        rng.uniform(0, 360, 1500),
    )
    together, singly, sprite = sl.Layer(SIZE), sl.Layer(SIZE), noise(3, 4)
    together.stamp(sprite, centers, scales, angles, 0.3)
    for center, scale, angle in zip(centers, scales, angles, strict=True):
        singly.stamp(sprite, center, scale, angle, 0.3)
    np.testing.assert_array_equal(picture(together, backend), picture(singly, backend))
    assert len(together) == 1500


def test_pushes_are_in_pixels_and_add_up(backend):
    layer = sl.Layer(SIZE)
    layer.disc((40, 25), 15, push=(3, -2))
    layer.disc((45, 25), 15, push=(1.5, 0))
    layer.ring((75, 25), 8, 6, bulge=2, softness=0.5)
    motion = moved(fx.Displace(layer), backend)
    np.testing.assert_allclose(motion[25, 42], (4.5, -2), atol=1e-3)
    np.testing.assert_allclose(motion[[25, 32], [82, 75]], [(2, 0.13), (0.13, 2)], atol=0.02)
    assert not motion[:, :20].any()
    assert not picture(layer, backend).any()


def test_a_soft_neutral_stamp_moves_nothing(backend):
    neutral, layer, frame = np.full((20, 20, 4), 128, np.uint8), sl.Layer(SIZE), noise(50, 90)
    neutral[..., 3] = noise(20, 20, 1)[..., 0]
    layer.stamp(neutral, [(30, 20), (35.3, 24.1)], scale=1.7, angle=20)
    np.testing.assert_array_equal(fx.Displace(layer, 0.2).apply(frame, backend=backend), frame)


def test_a_stamped_map_is_that_map(backend):
    map, layer, frame = noise(50, 90, seed=1), sl.Layer(SIZE), noise(50, 90, 3)
    layer.stamp(map, (45, 25))
    assert_close(
        fx.Displace(layer).apply(frame, backend=backend),
        reference.displace(reference.rgba(frame), map)[..., :3],
    )


@pytest.mark.parametrize("size", [SIZE, (45, 25)])
def test_a_soft_edge_keeps_its_row(size, backend):
    layer = sl.Layer(size)
    layer.disc(np.array(size) / 2, size[1] / 2.5, softness=1, row=2)
    result = fx.GradientMap(ROWS, layer).apply(CLEAR[..., :3], backend=backend)
    assert not result[..., :2].any()
    assert result[25, 45, 2] > 0.95
    assert 0 < result[25, 62, 2] < 0.2


def test_offset_cycles_the_gradient(backend):
    layer = sl.Layer(SIZE)
    layer.disc((45, 25), 20, offset=0.25)
    assert fx.GradientMap(["black", "white"], layer).apply(CLEAR, backend=backend)[
        25, 45, 0
    ] == pytest.approx(0.25, abs=1e-4)


def test_origin_size_and_clear_are_live(backend):
    layer = sl.Layer(SIZE)
    overlay, far = fx.Overlay(layer), 1e9
    layer.disc((far + 30, 20), 9, color="red")
    assert not overlay.apply(CLEAR, backend=backend).any()
    layer.origin = (far, 0)
    assert overlay.apply(CLEAR, backend=backend)[20, 30].tolist() == [1, 0, 0, 1]
    layer.size = (45, 25)
    assert overlay.apply(CLEAR, backend=backend)[40, 60].tolist() == [1, 0, 0, 1]
    layer.clear()
    assert not overlay.apply(CLEAR, backend=backend).any()


def test_a_sprite_is_stamped_as_it_is_then():
    sprite, layer = pygame.Surface((4, 4), 0, 32), sl.Layer(SIZE)
    for x, color in ((10, "red"), (20, "blue")):
        sprite.fill(color)
        layer.stamp(sprite, (x, 10))
    assert picture(layer, "cpu")[10, [10, 20], :3].tolist() == [[1, 0, 0], [0, 0, 1]]
    assert not sprite.get_locked()


def test_ever_new_sprites_do_not_pile_up():
    layer = sl.Layer(SIZE)
    for seed in range(200):
        layer.clear()
        layer.stamp(noise(64, 64, seed=seed), (0, 0))
    assert len(layer.atlas.texels) < 100_000


@pytest.mark.parametrize(
    "draw",
    [
        lambda layer: layer.disc((np.nan, 0), 3),
        lambda layer: layer.disc([(0, 0), (1, 1)], [1, 2, 3]),
        lambda layer: layer.disc((1, 2, 3), 3),
        lambda layer: layer.ring((0, 0), 5, "wide"),
        lambda layer: layer.stamp(None, (0, 0)),
        lambda layer: layer.stamp(np.zeros((2, 2), int), (0, 0)),
        lambda layer: layer.stamp(noise(2, 2), (0, 0), scale=np.inf),
        lambda layer: setattr(layer, "size", (0, 5)),
    ],
)
def test_bad_input_adds_nothing(draw):
    layer = sl.Layer(SIZE)
    with pytest.raises(sl.Error):
        draw(layer)
    assert (len(layer), layer.size) == (0, SIZE)


def test_wild_stamps_stay_inside_the_frame(backend):
    layer = sl.Layer(SIZE)
    layer.disc([(1e30, 0), (-1e300, 1e300), (5, 5)], [1e29, 3, 1e-30])
    layer.stamp(noise(2, 2), (1e20, 1e20), scale=1e10)
    layer.disc(np.empty((0, 2)), 4)
    assert not picture(layer, backend)[10:].any()


def test_waves_match_their_formula_and_add_up(backend):
    size, waves, now = (300, 120), fx.Shockwaves(), 1.8e9
    started = [((150.0, 60.0), now - 0.25), ((170.5, 55.0), now - 0.125), ((140.3, 20.6), now - 0.625)]
    x, y = reference.centers(np.empty(size[::-1]))
    expected = np.zeros((120, 300, 2))
    for center, time in started:
        waves.add(center, time=time, speed=160, width=24, amplitude=5, duration=1)
        away = np.dstack([x, y]) - center
        distance, age = np.linalg.norm(away, axis=-1, keepdims=True), now - time
        expected += (
            away
            / np.maximum(distance, 12)
            * 5
            * (1 - age)
            * np.maximum(1 - ((distance - 160 * age) / 12) ** 2, 0) ** 2
        )
    np.testing.assert_allclose(moved(waves, backend, now, size), expected, atol=1e-3)
    for time in (now - 0.7, now + 0.9):
        assert not moved(waves, backend, time, size).any()


@pytest.mark.parametrize(
    "make", [lambda: fx.Shockwaves(waves=[(45, 25, 0, 30, 20, 3)]), fx.HeatHaze, lambda: fx.Ripple((45, 25))]
)
def test_a_warp_stays_put_in_the_world(make, backend):
    effect = make()
    before = moved(effect, backend, 0.4)
    effect.origin = (7, -3)
    assert np.abs(before).max() > 1
    np.testing.assert_allclose(moved(effect, backend, 0.4)[13:40, 10:70], before[10:37, 17:77], atol=2e-3)


@pytest.mark.parametrize("cls", [fx.HeatHaze, fx.Ripple])
def test_what_moves_by_itself_loops(cls):
    start, later, looped = (moved(cls(period=2.5), "cpu", time) for time in (0.1, 0.8, 2.6 + 2.5e8))
    np.testing.assert_allclose(looped, start, atol=1e-3)
    assert np.abs(later - start).max() > 1


def test_haze_keeps_to_its_mask(backend):
    layer = sl.Layer(SIZE)
    layer.disc((20, 25), 15)
    motion = moved(fx.HeatHaze(layer), backend, 0.3)
    assert np.abs(motion[:, :35]).max() > 1
    assert not motion[:, 36:].any()


@given(st.floats(-50, 50), st.floats(-50, 50), st.floats(-20, 150), st.floats(0.1, 60))
def test_a_rings_boxes_cover_it_once(x, y, inner, width):
    covered = np.zeros((600, 600), int)
    for left, top, right, bottom in (
        ring_boxes(*np.array([[x], [y], [inner], [max(inner, 0) + width]]))[1] + 300
    ):
        covered[int(top) : int(np.ceil(bottom)), int(left) : int(np.ceil(right))] += 1
    distance = np.hypot(*(np.array(reference.centers(covered)) - 300 - [[[x]], [[y]]]))
    assert covered.max() == 1
    assert covered[(distance > inner) & (distance < max(inner, 0) + width)].all()


def test_the_flash_lights_only_the_crest(backend):
    waves = fx.Shockwaves(["red", "red"], flash=1, waves=[(45, 25, 0, 100, 10, 0, 100)])
    result = waves.apply(CLEAR[..., :3], time=0.2, backend=backend)
    assert result[25, 64, 0] > 0.9
    assert not result[25, 35:55].any()


def test_spent_waves_go_but_a_clip_can_be_drawn_in_any_order():
    waves, frame = fx.Shockwaves(), noise(8, 8)
    assert fx.Shockwaves().waves is not waves.waves
    for second in range(1000):
        waves.add((4, 4), time=second, speed=1)
    assert (waves.apply(frame, time=0.1) != frame).any()
    for second in range(1000, 3000):
        waves.apply(frame, time=second)
        waves.add((4, 4))
    assert len(waves.waves) < 600
    assert sl.parse_look(repr(waves)) == waves


def test_a_users_effect_can_splat(backend):
    class Boxes(sl.Effect):
        boxes: Annotated[object, sl.RecordsKind(fields=1)]

        def build(self, source):
            return sl.lang.splat(self.boxes, lambda fields, _: sl.lang.vec4(fields[0]), source.size)

    expected = CLEAR.copy()
    expected[2:20, 3:40] += 1
    expected[10:50, 0:17] += 2
    effect = Boxes(np.array([[3, 2, 40, 20, 1], [-5, 10.2, 16.5, 99, 2]]))
    np.testing.assert_array_equal(effect.apply(CLEAR, backend=backend), expected)
    shifted = effect | shader(lambda source, pixel: source.texel(pixel.index + (0, 1)))
    np.testing.assert_array_equal(shifted.apply(CLEAR, backend=backend)[:-1], expected[1:])


def test_an_idle_look_wakes_when_there_is_something_to_draw(backend):
    layer, waves, frame = sl.Layer(SIZE), fx.Shockwaves("fire"), noise(50, 90)
    look = fx.Displace(layer) | waves | fx.GradientMap("ice", layer) | fx.Blur(0)
    drawn = frame.copy()
    np.testing.assert_array_equal(look.apply(drawn, drawn, backend=backend), frame)
    assert_close(look.apply(frame, np.zeros((50, 90, 3)), backend=backend), frame[..., :3] / 255, 1e-4)
    for wake, rest in (
        (lambda: layer.disc((9, 9), 9), layer.clear),
        (lambda: waves.add((9, 9), time=-0.05), waves.clear),
        (lambda: setattr(look[3], "sigma", 1), lambda: None),
    ):
        wake()
        assert (look.apply(frame, backend=backend) != frame).any()
        rest()


def test_an_assigned_origin_means_what_a_given_one_does():
    waves, frame, camera = fx.Shockwaves(waves=[(45, 25, 0, 100, 10)]), noise(50, 90), pygame.Vector2(0, 0)
    for origin in (sl.Keys({0: (0, 0), 1: (3, 0)}), camera):
        expected = fx.Shockwaves(origin=origin, waves=waves.waves).apply(frame, time=0.15)
        waves.origin = origin
        camera.x += 20
        np.testing.assert_array_equal(waves.apply(frame, time=0.15), expected)


@pytest.mark.parametrize("method", ["warm_up", "explain"])
def test_a_wave_starts_at_the_last_frame_that_was_really_drawn(method):
    waves, frame = fx.Shockwaves(), noise(50, 90)
    look = fx.Blend(waves) | fx.Hsv()
    look.apply(frame, time=100)
    getattr(look, method)(frame)
    waves.add((45, 25))
    assert (look.apply(frame, time=100.02) != frame).any()
