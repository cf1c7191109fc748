import pickle

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx

WHITE, BLACK = np.full((5, 19, 3), 255, np.uint8), np.zeros((5, 19, 3), np.uint8)


@pytest.mark.parametrize("mode", ["lighten", "mix"])
@pytest.mark.parametrize("rate", [10, 240])
def test_trails_halve_on_time_and_fade_fully(rate, mode, backend):
    trails = fx.Trails(0.1, mode)
    assert (trails.apply(WHITE, time=1.8e9, backend=backend) == 255).all()
    values = [
        trails.apply(BLACK, time=1.8e9 + step / rate, backend=backend)[2, 3, 0] for step in range(1, rate + 1)
    ]
    assert (values[rate // 5 - 1], values[-1]) == (64, 0)


def test_what_comes_after_is_not_fed_back(backend):
    look = fx.Trails(1) | fx.BrightnessContrast(brightness=1.2)
    for step in range(5):
        assert (look.apply(BLACK, time=step / 60, backend=backend) == 51).all()


def test_reset_and_going_back_in_time_forget(backend):
    trails = fx.Trails(5)
    trails.apply(WHITE, time=1, backend=backend)
    assert not fx.Trails(5).apply(BLACK, time=1.1, backend=backend).any()
    assert not trails.apply(BLACK, time=0.5, backend=backend).any()
    trails.apply(WHITE, time=1, backend=backend)
    trails.explain(BLACK, backend=backend)
    assert trails.apply(np.zeros((9, 7, 3), np.uint8), time=1.1, backend=backend).min() > 240  # resized
    trails.feedback.reset()
    assert not trails.apply(BLACK, time=1.2, backend=backend).any()


def test_a_sprites_trail_keeps_its_colour(backend):
    trails = fx.Trails(1)
    trails.apply(np.uint8([[[255, 128, 0, 255]]]), time=0, backend=backend)
    assert trails.apply(np.uint8([[[0, 0, 0, 0]]]), time=2, backend=backend).tolist() == [[[255, 128, 0, 64]]]


class Drift(sl.Effect):
    last: sl.Feedback = sl.Feedback()

    def shade(self, source, pixel):
        return source.here + self.last.texel(pixel.index - (1, 0), edge="transparent")


def test_a_users_effect_reads_its_last_result_in_float(backend):
    drift, frame = Drift(), np.zeros((1, 6, 4))
    frame[0, 0] = 1000.125
    for _ in range(3):
        result = drift.apply(frame, backend=backend)
    assert result[0, :, 0].tolist() == [1000.125] * 3 + [0] * 3


class Change(sl.Effect):
    """It reads the last trail after the new one has been drawn."""

    last: sl.Feedback = sl.Feedback()

    def build(self, source):
        trail = fx.Trails(1, feedback=self.last).build(source)
        return sl.lang.image(lambda _: abs(trail.here - self.last.here), source.size)


def test_a_last_result_lasts_for_all_its_readers(backend):
    change = Change()
    change.apply(WHITE, time=0, backend=backend)
    assert [change.apply(BLACK, time=step, backend=backend)[0, 0, 0] for step in (2, 3)] == [191, 32]


def test_trails_keep_one_frame_of_state():
    trails = fx.Trails()
    for step in range(3):
        trails.apply(WHITE, time=step)
    assert len(set(trails.feedback.buffers)) == 1


def test_one_feedback_can_go_from_trails_to_an_effect_that_moves_it(backend):
    last, frame = sl.Feedback(), np.zeros((1, 40, 4))
    frame[0, 0] = 1
    for step in range(3):
        fx.Trails(feedback=last).apply(frame, time=step, backend=backend)
    for _ in range(20):
        result = Drift(last).apply(frame, backend=backend)
    assert result[0, :, 0].tolist() == [1] * 21 + [0] * 19


def test_state_is_not_shared_by_accident():
    trails = fx.Trails()
    assert (fx.Hsv() | trails).has_state
    assert not fx.Hsv().has_state
    with pytest.raises(sl.Error, match="in one process"):
        pickle.dumps(trails)
    assert sl.parse_look(repr(trails)).has_state  # as that message advises
    with pytest.raises(sl.Error, match="twice"):
        (trails | trails).apply(BLACK)
