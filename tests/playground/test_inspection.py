"""The layers and passes of a look."""

import re

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx
from shadeloom.playground.player import made_visible
from shadeloom.runtime.inspection import stages

from support import assert_close, smooth

FRAME = smooth(48, 64, 3)


def test_a_pass_holds_what_the_effects_before_it_give(backend):
    (first,) = stages(fx.Hsv(40) | fx.Ripple(), FRAME, backend=backend)
    assert (first.name, first.size) == ("Pass 1", (64, 48))
    assert_close(fx.Hsv(40).apply(FRAME), first.draw()[..., :3])


@pytest.mark.gl
@pytest.mark.parametrize(
    "look", [fx.Hsv(9), fx.Bloom(radius=0.1), fx.Bloom(radius=0.5), fx.Blur(2) | fx.Sharpen(), fx.Outline()]
)
def test_the_passes_are_those_that_explain_lists(look):
    listed = re.findall(r"-> buffer.*, (\d+)x(\d+):", look.explain(FRAME, backend="gl"))
    assert [each.size for each in stages(look, FRAME, backend="gl")] == [tuple(map(int, s)) for s in listed]


def test_maps_and_layers_are_named_by_their_parameters(backend):
    layer, bend = sl.Layer((64, 48)), smooth(9, 7, seed=2)
    layer.disc((20, 30), 6)
    look = fx.Displace(bend) | fx.Displace(bend[::-1]) | fx.GradientMap("fire", mask=layer)
    found = {each.name: each.draw() for each in stages(look, FRAME, backend=backend)}
    assert list(found) == ["Displace.map", "Displace.map (2)", "GradientMap.mask"]
    assert_close(bend[::-1], found["Displace.map (2)"], steps=0.01)
    assert np.argwhere(found["GradientMap.mask"][..., 3] > 0.5).mean(axis=0) == pytest.approx((29.5, 19.5))


def test_a_waves_field_points_outwards_and_shows_zero_as_grey(backend):
    look = fx.Shockwaves(waves=[(32, 24, 0, 100, 10)])
    (field,) = stages(look, FRAME, time=0.15, backend=backend)
    shown, _ = made_visible(field.draw())
    assert field.name == "Shockwaves.waves"
    assert shown[24, 17, 0] < 0.1 < 0.9 < shown[24, 47, 0]
    assert shown[0, 0].tolist() == [0.5, 0.5, 0.5, 1]


def test_looking_does_not_move_feedback_on(backend):
    looked_at, alone = (fx.Trails() | fx.Hsv(30) for _ in range(2))
    for time, frame in enumerate([FRAME, FRAME[::-1], FRAME // 2]):
        results = [each.apply(frame, time=time / 30, backend=backend) for each in (looked_at, alone)]
        np.testing.assert_array_equal(*results)
        assert [each.draw().shape for each in stages(looked_at, frame, time=9.0, backend=backend)] == [
            (48, 64, 4)
        ]
