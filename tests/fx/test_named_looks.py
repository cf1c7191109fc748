"""The looks that are made of other effects."""

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx

from support import smooth

FRAME = smooth(60, 80, 3)


@pytest.mark.parametrize("cls", [fx.ArcadeCrt, fx.Film, fx.Dream])
def test_every_knob_is_live(backend, cls):
    look = sl.parse_look(f"{cls.__name__}()")
    for name in cls.parameters.keys() - {"period", "enabled"}:
        default, before = getattr(look, name), look.apply(FRAME, backend=backend)
        setattr(look, name, "blue" if name == "color" else default / 2)
        assert (look.apply(FRAME, backend=backend) != before).mean() > 0.02, name
        setattr(look, name, default)


def test_an_arcade_monitor_has_lines_and_black_corners(backend):
    shown = fx.ArcadeCrt(spacing=6).apply(np.full((120, 90, 3), 100, np.uint8), backend=backend)
    assert shown[0, 0].max() < 30
    rows = shown[:, 42:48].mean((1, 2))
    assert np.abs(np.fft.rfft(rows - rows.mean())).argmax() == 120 / 6


def test_film_has_cool_shadows_warm_highlights_and_grain_that_loops(backend):
    ramp = np.arange(256, dtype=np.uint8)[None]
    graded = fx.Film(halation=0, grain=0, vignette=0).apply(ramp, backend=backend)[0].astype(int)
    assert 0 < graded[0, 0] < graded[0, 2] and graded[-1, 2] < graded[-1, 0] < 255
    assert np.diff(graded, axis=0).min() >= 0
    first, other, again = (fx.Film(period=2).apply(FRAME, time=time, backend=backend) for time in (0, 1, 2))
    assert (first == again).all() and (first != other).mean() > 0.5


def test_a_dream_spreads_light_and_keeps_edges(backend):
    frame = np.zeros((100, 40, 3), np.uint8)
    frame[:, :20] = 255
    row = fx.Dream(radius=0.03, mist=0).apply(frame, backend=backend)[50, :, 0]
    assert row[19] == 255 and 100 > row[20] > row[24] > row[39] == 0
