import subprocess
import sys

import pytest
from PIL import Image

import shadeloom as sl


def demo(*args):
    subprocess.run([sys.executable, "-m", "shadeloom", "demo", *map(str, args)], check=True)


@pytest.mark.parametrize("scene", ["overlaps", pytest.param("lava", marks=pytest.mark.gl)])
def test_a_scene_is_drawn(scene, tmp_path):
    demo(tmp_path / "out.png", "--scene", scene)
    assert sl.load_image(tmp_path / "out.png")[..., :3].std() > 20


def test_a_sketch_moves(tmp_path):
    demo(tmp_path / "out.gif", "--scene", "city", "--seconds", 0.2)
    with Image.open(tmp_path / "out.gif") as animation:
        assert animation.n_frames == 5
