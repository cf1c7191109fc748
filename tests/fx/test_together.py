"""What holds across effects: any two combine, neutral values change nothing, and extremes stay sane."""

import itertools
import random

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx
from shadeloom.params.kinds import Choice, Numbers

from support import noise, smooth, steps_apart
from support.catalogue import ON_CPU, example

FRAME = (smooth(24, 37) / 255).astype(np.float32)

# Values for effects whose defaults change nothing.
_ACTIVE = {
    fx.BrightnessContrast: {"contrast": 1.2},
    fx.Hsv: {"hue": 40},
    fx.Yiq: {"hue": 40},
    fx.Exposure: {"stops": 0.5},
    fx.WhiteBalance: {"temperature": 5000},
    fx.Levels: {"black": 0.1, "gamma": 1.3},
    fx.Curves: {"points": [(0, 0), (0.4, 0.5), (1, 1)]},
}


def active(cls):
    return example(cls, **_ACTIVE.get(cls, {}))


def neighbours():
    """Round a shuffled ring, so that every effect comes once before another and once after."""
    ring = random.Random(0).sample(ON_CPU, len(ON_CPU))
    return list(itertools.pairwise([*ring, ring[0]]))


@pytest.mark.parametrize(("first", "second"), neighbours())
def test_a_pair_gives_what_its_effects_give_in_turn(backend, first, second):
    def run(look, frame):
        return look.apply(frame, time=0.4, backend=backend)

    a, b = active(first), active(second)
    if "filter" in first.parameters and "filter" in second.parameters:
        a.filter, b.filter = "nearest", "linear"  # with one filter, warps compose into a single read
    assert (steps_apart(run(a | b, FRAME), run(b, run(a, FRAME))) < 1).mean() >= 0.999


@pytest.mark.gl
def test_glsl_combines_in_either_order():
    for pair in itertools.permutations([active(fx.Glsl), fx.Sharpen()]):
        assert steps_apart(sl.Chain(pair).apply(FRAME), pair[1].apply(pair[0].apply(FRAME))).max() < 1


NEUTRAL = [
    fx.Blend(sl.Chain()),
    fx.ChromaticAberration(0),
    fx.Curves(),
    fx.Curves([(0, 0), (0.3, 0.3), (1, 1)]),
    fx.Dissolve(0, edge_width=0.2),
    fx.DistortNoise(0),
    fx.Dream(haze=0, mist=0),
    fx.Film(0, 0, 0, 0),
    fx.Exposure(),
    fx.FilmGrain(0),
    fx.LensDistortion(0),
    fx.Levels(),
    fx.Pixelate(1),
    fx.Posterize(256),
    fx.Scanlines(0),
    fx.Sharpen(0),
    fx.Tint("white"),
    fx.ToLinear() | fx.ToSrgb(),
    fx.WhiteBalance(),
    fx.ZoomBlur(0),
]


@pytest.mark.parametrize("effect", NEUTRAL, ids=repr)
def test_neutral_values_change_nothing(backend, effect):
    frame = noise(24, 37)
    frame[::3, ::2, 3] = 0
    np.testing.assert_array_equal(effect.apply(frame, time=1.5, backend=backend), frame)


def extremes(parameter):
    kind = parameter.kind
    if isinstance(kind, Choice) and len(kind.choices) <= 2:
        return kind.choices
    if not isinstance(kind, Numbers):
        return []
    values = [*parameter.slider, *filter(None, parameter.limits), 0, -1, 1e-9, 1e6, -1e6]
    return [value if kind.length == 1 else (value,) * kind.length for value in values]


# At its limit, Scale.size asks for a result of 16 GB; Lut.index means something only for an atlas.
@pytest.mark.parametrize("cls", [each for each in ON_CPU if each not in (fx.Scale, fx.Lut)])
def test_extremes_give_a_picture_or_an_error(backend, cls):
    for name, parameter in cls.parameters.items():
        for value in extremes(parameter):
            effect = active(cls)
            try:
                setattr(effect, name, value)
            except sl.Error as error:
                assert f"{cls.__name__}.{name}" in str(error)
                assert value not in parameter.slider
                continue
            for frame in (FRAME, FRAME[:1, :1]):
                result = effect.apply(frame, time=0.4, backend=backend)
                assert np.isfinite(result).all(), effect
                assert -1e-5 <= result[..., 3].min() <= result[..., 3].max() <= 1 + 1e-5, effect
