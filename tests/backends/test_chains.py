"""Random chains give what their effects give one after another."""

import random

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx

from support import noise, reference, smooth, steps_apart
from support.catalogue import ON_CPU, example

MAKERS = [
    lambda r: fx.Displace(
        smooth(r.randint(1, 50), r.randint(1, 50), seed=r.randrange(99)), r.uniform(-0.1, 0.1)
    ),
    lambda r: fx.GradientMap(
        r.choice(["fire", "ice"]), r.choice([None, smooth(9, 9, 1)]), strength=r.random()
    ),
    lambda r: fx.BrightnessContrast(r.uniform(0.8, 1.2), r.uniform(0.5, 1.5)),
    lambda r: fx.Hsv(r.uniform(-180, 180), r.uniform(0, 2), r.uniform(0.5, 1.2)),
    lambda r: fx.Yiq(r.uniform(-180, 180), r.uniform(0, 1.5)),
    lambda r: fx.Lut(
        reference.graded_cube(r.randint(2, 9)), r.random(), r.choice(["tetrahedral", "trilinear"])
    ),
    lambda r: fx.Vignette(r.random()),
]


@pytest.mark.parametrize("seed", range(16))
def test_fused_equals_unfused(seed, backend):
    rng = random.Random(seed)
    effects = [rng.choice(MAKERS)(rng) for _ in range(rng.randint(2, 7))]
    frame = smooth(rng.choice([1, 2, 33]), rng.choice([1, 15, 61, 290]), rng.choice([3, 4]), seed)

    groups = []  # warps in a row are one step
    for effect in effects:
        if groups and isinstance(effect, fx.Displace) and isinstance(groups[-1][-1], fx.Displace):
            groups[-1].append(effect)
        else:
            groups.append([effect])
    expected = frame / 255
    for group in groups:
        expected = sl.Chain(*group).apply(expected, backend=backend)
    assert steps_apart(sl.Chain(*effects).apply(frame, backend=backend), expected).max() <= 0.6


def test_a_long_chain_of_passes_reuses_its_buffers(backend):
    frame, right = smooth(8, 64, 3), np.array([[[1.0, 0.5, 0.5]]])
    look = sl.Chain(
        *(each for _ in range(12) for each in (fx.Displace(right, 1 / 64, edge="repeat"), fx.Yiq()))
    )
    np.testing.assert_array_equal(look.apply(frame, backend=backend), np.roll(frame, -12, 1))
    assert "12 passes, 2 buffers" in look.explain(frame, backend=backend)


@pytest.mark.parametrize("cls", ON_CPU)
def test_integer_frames_take_shortcuts_that_change_nothing(cls):
    """Their kernels drop clamps, sum as integers and move the scaling by 255."""
    frame = noise(21, 70, 4, seed=3)
    frame[:, :40, 3] = 255
    exact = example(cls).apply(np.float32(frame / 255), time=0.5)
    apart = steps_apart(example(cls).apply(frame, time=0.5), exact)
    assert (apart <= 0.51).mean() > 0.999  # a threshold may fall the other way
