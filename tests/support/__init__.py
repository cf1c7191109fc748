"""What tests of several subjects share."""

import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

import shadeloom as sl
from shadeloom import lang


def noise(height, width, channels=4, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, channels), np.uint8)


def smooth(height, width, channels=4, seed=0):
    """A picture whose neighbouring pixels are alike."""
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[:height, :width][..., None]
    waves = sum(
        np.sin(x * a + y * b + c) for a, b, c in rng.uniform(-0.2, 0.2, (3, 3, channels)) * [[1], [1], [15]]
    )
    return np.rint(127.5 + waves * 42.5).astype(np.uint8)


def steps_apart(result, expected):
    """For each channel of each pixel, the distance in 8-bit steps from a float64 reference."""
    if result.dtype.kind == "u":
        result, expected = result / np.iinfo(result.dtype).max, np.clip(expected, 0, 1)
    return np.abs(result - expected) * 255


def assert_close(result, expected, steps=0.6):
    """Rounding alone may take half a step."""
    assert result.shape == expected.shape
    assert steps_apart(result, expected).max() <= steps


def shader(shade):
    """An effect from a function of the source and the pixel."""
    return type("Shader", (sl.Effect,), {"shade": lambda self, source, pixel: shade(source, pixel)})()


def evaluate(function, values, backend, **options):
    """`function(Vec4)` for each row of a table of four floats."""
    frame = np.asarray(values, np.float32).reshape(1, -1, 4)
    return shader(lambda source, _: lang.vec4(function(source.here))).apply(
        frame, backend=backend, **options
    )[0]


def run_python(program, env=None, timeout=120):
    """Runs a program in a process of its own, where a crash or a hang fails only this test."""
    program = (
        f"import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})\n{textwrap.dedent(program)}"
    )
    result = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, env=env, timeout=timeout
    )
    assert result.returncode == 0, f"exit status {result.returncode}\n{result.stdout}{result.stderr}"
    return result.stdout
