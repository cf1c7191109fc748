"""What holds for every built-in effect."""

import pickle

import numpy as np
import pytest

import shadeloom as sl

from support import run_python, smooth, steps_apart
from support.catalogue import EFFECTS, ON_CPU, example

every_effect = pytest.mark.parametrize("cls", EFFECTS)
on_cpu = pytest.mark.parametrize("cls", ON_CPU)


@every_effect
def test_is_documented(cls):
    assert cls.__doc__
    assert all(parameter.doc for parameter in cls.parameters.values())


@every_effect
def test_survives_repr_and_pickle(cls):
    effect = example(cls)
    assert effect.has_state or pickle.loads(pickle.dumps(effect)) == effect
    assert "<array" in repr(effect) or sl.parse_look(repr(effect)) == effect


@pytest.mark.gl
@on_cpu
def test_the_back_ends_agree(cls):
    frame = smooth(45, 70)
    by_cpu, by_gl = (example(cls).apply(frame, time=1.25, backend=backend) for backend in ("cpu", "gl"))
    assert (steps_apart(by_cpu, by_gl / 255) <= 1.001).mean() >= 0.999


@on_cpu
def test_in_place_is_the_same(cls):
    frame = smooth(45, 70)
    expected = example(cls).apply(frame, time=0.5)
    np.testing.assert_array_equal(example(cls).apply(frame, frame, time=0.5), expected)


def test_no_value_reaches_outside_a_buffer():
    run_python("from support.hostile import main; main()", timeout=500)
