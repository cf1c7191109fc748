import os
import subprocess
import sys
import time

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx

from support import noise


@pytest.fixture
def shadeloom(tmp_path):
    sl.save_image(noise(20, 30, 3), tmp_path / "in.png")

    def run(*args, status=0, **env):
        command = [sys.executable, "-m", "shadeloom", *map(str, args)]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env=os.environ | env)
        assert result.returncode == status, result.stderr
        return result.stderr if status else result.stdout

    return run


def test_apply(shadeloom, tmp_path, backend):
    shadeloom("apply", "in.png", "out.png", 'Displace("in.png") | Hsv(hue=20)', "--backend", backend)
    expected = (fx.Displace(noise(20, 30, 3)) | fx.Hsv(20)).apply(noise(20, 30, 3), backend=backend)
    np.testing.assert_array_equal(sl.load_image(tmp_path / "out.png"), expected)


@pytest.mark.gl
def test_the_main_job_is_the_same_on_both_back_ends(shadeloom, tmp_path, samples):
    map, lut = str(samples / "images/scifi_1_normal.png"), str(samples / "luts/resolve_17_crlf.cube")
    look = f'Displace({map!r}) | GradientMap("fire") | Hsv(hue=20) | Lut({lut!r})'
    for backend in ("cpu", "gl"):
        shadeloom("apply", samples / "images/rocket.jpg", f"{backend}.png", look, "--backend", backend)
    on_cpu, on_gl = (sl.load_image(tmp_path / f"{name}.png").astype(int) for name in ("cpu", "gl"))
    assert on_cpu.std() > 10
    assert np.abs(on_cpu - on_gl).max() <= 1


@pytest.mark.parametrize(
    ("source", "target", "look", "message"),
    [
        ("gone.png", "out.png", "Hsv()", "gone.png"),
        ("in.png", "out.png", 'Lut("gone.cube")', "gone.cube"),
        ("in.png", "out.png", "Hsv(\x1b[2J)", "cannot read"),
        ("in.png", "out.xyz", "Hsv()", "xyz"),
        ("in.png", "in.png", "Hsv(20)", "--force"),
    ],
)
def test_a_failure_is_one_line_and_writes_nothing(shadeloom, tmp_path, source, target, look, message):
    before = (tmp_path / "in.png").read_bytes()
    error = shadeloom("apply", source, target, look, status=1)
    assert message in error
    assert error.rstrip("\n").isprintable()
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]


def test_effects(shadeloom):
    assert "GradientMap" in shadeloom("effects")
    assert "tetrahedral" in shadeloom("effects", "lut")
    assert "did you mean 'Lut'" in shadeloom("effects", "Lutt", status=1)


def test_explain(shadeloom, backend):
    text = shadeloom("explain", 'Hsv() | Displace("in.png")', "--code", "--backend", backend)
    assert "2 passes, 1 buffer" in text
    assert {"cpu": "define void @kernel", "gl": "#version 330 core"}[backend] in text


@pytest.mark.skipif(sys.platform != "linux", reason="hides the driver from libglvnd")
def test_doctor_and_demo_without_a_driver(shadeloom, tmp_path):
    no_driver = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none.json")}
    report = shadeloom("doctor", **no_driver)
    assert "cpu: works" in report
    assert "gl: does not work" in report
    assert "apt install" in report
    shadeloom("demo", **no_driver)
    assert sl.load_image(tmp_path / "demo.png").std() > 30


@pytest.mark.skipif(os.name != "posix", reason="signals")
@pytest.mark.parametrize(
    "command",
    [
        "demo out.gif --scene city --seconds 600",
        pytest.param("render a.obj out.gif --turntable --duration 600", marks=pytest.mark.gl),
    ],
)
def test_being_killed_leaves_no_draft(tmp_path, command):
    (tmp_path / "a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")
    with subprocess.Popen([sys.executable, "-m", "shadeloom", *command.split()], cwd=tmp_path) as child:
        while child.poll() is None and not any(each.stat().st_size for each in tmp_path.glob(".shadeloom-*")):
            time.sleep(0.02)
        child.terminate()
    assert child.returncode == 143
    assert [each.name for each in tmp_path.iterdir()] == ["a.obj"]
