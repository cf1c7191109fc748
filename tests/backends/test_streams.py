"""Passes that run together through rings draw what they draw one after another."""

import math
import os
import random

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx, lang
from shadeloom.backends.cpu import streams
from shadeloom.backends.cpu.arena import arena

from support import noise, run_python, shader, smooth


def mask_like(frame):
    return np.uint8(smooth(*frame.shape[:2], 1, seed=3) > 170) * 255


def reading_at(place):
    return shader(lambda source, pixel: source.at(place(pixel)))


MAKERS = [
    lambda r, frame: fx.Blur(r.choice([0.5, 2, 3.7, 9])),
    lambda r, frame: fx.Bloom(r.random(), radius=r.uniform(0.01, 0.1)),
    lambda r, frame: fx.Outline(mask_like(frame), r.randint(1, 9), side=r.choice(["outer", "inner"])),
    lambda r, frame: fx.DropShadow((r.uniform(-9, 9), r.uniform(-9, 9)), mask=mask_like(frame)),
    lambda r, frame: fx.ZoomBlur(r.uniform(0, 0.1), (r.uniform(-50, 90), r.uniform(-50, 900))),
    lambda r, frame: fx.ChromaticAberration(r.uniform(-9, 9), (r.uniform(-9, 9), r.uniform(-9, 9))),
    lambda r, frame: fx.LensDistortion(r.uniform(-0.05, 0.05), edge=r.choice(["clamp", "mirror"])),
    lambda r, frame: fx.HeatHaze(amplitude=r.uniform(0, 9)),
    lambda r, frame: fx.DistortNoise(r.uniform(0, 9), filter=r.choice(["linear", "nearest"])),
    lambda r, frame: fx.Displace(noise(*frame.shape[:2]), r.uniform(-0.02, 0.02)),
    lambda r, frame: fx.Pixelate(r.randint(2, 9)),
    lambda r, frame: fx.Sharpen(),
    lambda r, frame: fx.Fxaa(),
    lambda r, frame: fx.Crt(r.uniform(0, 0.1)),
    lambda r, frame: reading_at(lambda pixel: lang.vec2(pixel.xy.x, pixel.size.y - pixel.xy.y)),
    lambda r, frame: reading_at(lambda pixel: pixel.xy * (1, 0.37)),
    lambda r, frame: reading_at(lambda pixel: pixel.xy * (1, 5.5)),
]


def drawn(look, frame, smallest, *, in_place=False):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streams, "SMALLEST_STREAMED", smallest)
        arena.lease = object()  # lay out again
        frame = frame.copy("K")
        return look.apply(frame, frame if in_place else None, time=0.3)


def check_random_chain(seed):
    rng = random.Random(seed)
    frame = noise(rng.choice([333, 801]), rng.choice([5, 70]), rng.choice([3, 4]), seed)
    look = fx.Yiq(30) | sl.Chain([rng.choice(MAKERS)(rng, frame) for _ in range(rng.randint(1, 3))])
    if rng.random() < 0.5:
        frame = np.float32(frame / 255)
    if rng.random() < 0.2:
        frame = np.asfortranarray(frame)
    whole = drawn(look, frame, math.inf)
    for in_place in (False, True):
        # Lanes past the row's end may pick the other side of a shortcut, which rounds otherwise.
        streamed = drawn(look, frame, 0, in_place=in_place)
        np.testing.assert_allclose(
            streamed, whole, atol=1 if frame.dtype == np.uint8 else 1e-4, err_msg=repr(look)
        )


@pytest.mark.parametrize("seed", range(30))
def test_random_chains(seed):
    check_random_chain(seed)


def test_with_many_threads():
    program = f"""
        import runpy
        check = runpy.run_path({__file__!r})["check_random_chain"]
        for seed in range(100, 106):
            check(seed)
    """
    run_python(program, {**os.environ, "SHADELOOM_THREADS": "7"})


def test_rings_follow_a_parameter_that_moves_the_rows():
    frame, shift = noise(900, 400, 3), fx.ChromaticAberration(0)
    look, turned = fx.Yiq(30) | shift, fx.Yiq(30).apply(frame)
    for rows in (1, 20, -7, 300, 2):
        shift.shift = (0, rows)
        red = turned[np.clip(np.arange(900) - rows, 0, 899), :, 0]
        assert np.abs(look.apply(frame)[..., 0].astype(int) - red).max() <= 1


def test_a_blur_of_a_large_frame_keeps_no_large_buffer():
    output = run_python(
        """
        import numpy as np, tracemalloc
        from shadeloom import fx
        frame = np.zeros((2160, 3840, 3), np.uint8)
        out, blur = frame.copy(), fx.Blur(2)
        blur.apply(frame[:9, :9].copy())
        tracemalloc.start()
        blur.apply(frame, out)
        print(tracemalloc.get_traced_memory()[1])
    """,
        {**os.environ, "SHADELOOM_THREADS": "2"},
    )
    assert int(output) < 4 * 2**20
