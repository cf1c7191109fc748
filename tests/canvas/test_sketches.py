"""The three sketches, and the examples."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from shadeloom.demos import sketches

EXAMPLES = Path(__file__).parents[2] / "examples"


def indices(sketch, frame):
    canvas = sketches.new_canvas()
    sketch.draw(canvas, frame)
    return canvas.indices


@pytest.mark.parametrize("frame", [0, 100])
def test_the_city_is_seamless_cells_under_four_bars(frame):
    y, x = np.mgrid[:1000, :1000] + 0.5
    row, down = y // 20, y % 20 / 20
    expected = 2 + ((x + 10 * np.where(row % 2, 1 - down, down)) // 50 + row) % 2
    for along, speed, width, index in [(x, 1, 200, 1), (x, 0.5, 300, 2), (y, 0.5, 300, 3), (y, 2, 200, 4)]:
        expected += index * ((along > speed * frame) & (along < speed * frame + width))
    np.testing.assert_array_equal(indices(sketches.city, frame), expected % 6)


def test_a_shape_turns_back_when_its_centre_reaches_the_border():
    def disc_centre(frame):
        canvas = sketches.new_canvas()
        sketches._blocks(canvas, frame, skew=-15)
        return np.argwhere(indices(sketches.eclipse, frame) != canvas.indices).mean(axis=0) + 0.5

    centres = [disc_centre(frame) for frame in (150, 350, 650, 850, 1150)]
    np.testing.assert_allclose(centres, [(at, at) for at in (300, 700, 700, 300, 300)])


def run(example, *arguments):
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy"}
    subprocess.run([sys.executable, EXAMPLES / example, *arguments], check=True, env=environment, timeout=120)


@pytest.mark.parametrize("name", sketches.SKETCHES)
def test_each_sketch_is_written_as_a_gif(name, tmp_path):
    run("palette_sketches.py", name, "--gif", tmp_path / "a.gif", "--size", "200", "--seconds", "1")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 20
        gif.seek(10)
        expected = sketches.SKETCHES[name](30, sketches.new_canvas((200, 200)))
        np.testing.assert_array_equal(gif.convert("RGBA"), expected)


def test_a_sketch_runs_in_a_window():
    run("palette_sketches.py", "--size", "100", "--seconds", "0.1")


def test_the_ripples_take_a_frame_for_each_colour(tmp_path):
    run("palette_ripples.py", tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 12
        assert len(gif.convert("RGB").getcolors()) == 8
