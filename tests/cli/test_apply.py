import gc
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx
from shadeloom.cli import main

from support import noise

FRAME = noise(20, 30, 3)
COMMAND = [sys.executable, "-m", "shadeloom", "apply"]
posix = pytest.mark.skipif(os.name != "posix", reason="signals, limits and terminals")


@pytest.fixture(autouse=True)
def shadeloom(tmp_path, monkeypatch, capsys):
    """The command, in this process. It returns the lines on stderr."""
    monkeypatch.chdir(tmp_path)
    sl.save_image(FRAME, "in.png")

    def run(*args, status=0):
        monkeypatch.setattr(sys, "argv", ["shadeloom", *args])
        with pytest.raises(SystemExit) as caught:
            main()
        gc.unfreeze()
        errors = capsys.readouterr().err
        assert caught.value.code == status, errors
        return errors.splitlines()

    return run


def test_a_clip_from_a_still_and_a_frame_from_the_clip(shadeloom):
    Path("turn.look").write_text("Hsv(hue=Keys({60: 0, 61: 240}))")
    timing = "--start", "1:00", "--duration", "1", "--fps", "4"
    shadeloom(
        "apply", "in.png", "a.mkv", "turn.look", *timing, "--codec", "lossless", "--codec-option", "level=3"
    )
    shadeloom("apply", "a.mkv", "b.png", "Chain()", "--time", "0.5")
    np.testing.assert_array_equal(sl.load_image("b.png"), FRAME[..., [2, 0, 1]])


def test_each_bad_file_gets_a_line_and_the_status_says_so(shadeloom):
    Path("bad\x1b[2J.png").write_text("broken")
    first, summary = shadeloom(
        "apply", "bad\x1b[2J.png", "in.png", "out", "Hsv()", "--format", "jpg", status=1
    )
    assert "bad" in first
    assert first.isprintable()
    assert summary == "shadeloom: 1 failed, and 1 written"
    assert os.listdir("out") == ["in.jpg"]  # noqa: PTH208


def test_a_warning_is_one_line(shadeloom):
    sl.save_image(noise(4, 4), "soft.png")
    (line,) = shadeloom("apply", "soft.png", "out.gif", "Hsv()")
    assert line.startswith("shadeloom: warning: 'out.gif': GIF has no partial")


def test_own_effects_and_bake(shadeloom):
    Path("mine.py").write_text(
        "import shadeloom as sl\nclass Swizzle(sl.Effect):\n  def shade(self, s, p): return s.here.gbra"
    )
    assert "--effects" in shadeloom("bake", "Swizzle()", "a.cube", status=1)[0]
    shadeloom("bake", "Swizzle()", "a.png", "--effects", "mine.py", "--for", "Godot")
    np.testing.assert_allclose(fx.Lut("a.png").apply(FRAME).astype(int), FRAME[..., [1, 2, 0]], atol=1)
    assert "--force" in shadeloom("bake", "Hsv()", "a.png", status=1)[0]
    assert "Vignette" in shadeloom("bake", "Hsv() | Vignette()", "b.cube", status=1)[0]


@posix
@pytest.mark.parametrize(
    ("source", "target", "number"),
    [
        ("in.png", "out.mp4", signal.SIGINT),
        ("in.png", "%d.png", signal.SIGTERM),
        ("*.png", "out", signal.SIGINT),
    ],
)
def test_an_interruption_leaves_no_half_file(source, target, number):
    command = [*COMMAND, source, target, "Hsv()", "--duration", "1e6"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as child:
        try:
            while child.poll() is None and not list(Path().rglob(".shadeloom-*")):
                time.sleep(0.02)
            time.sleep(0.1)
            child.send_signal(number)
            assert child.communicate(timeout=60)[1] == b""
        finally:
            child.kill()
    assert child.returncode == 128 + number
    assert [each.name for each in Path().rglob("*") if each.name != "out"] == ["in.png"]


@posix
@pytest.mark.parametrize("target", ["old.mp4", "old.mkv", "old.gif"])
def test_a_full_disk_leaves_the_old_file(target):
    import resource

    Path(target).write_text("old")
    result = subprocess.run(
        [*COMMAND, "in.png", target, "Hsv(Keys({0: 0, 1: 300}))", "--duration", "1", "--force"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert f"cannot write '{target}'" in line
    assert Path(target).read_text() == "old"
    assert len(list(Path().iterdir())) == 2


def test_a_deep_image_is_done_in_silence():
    sl.save_image(FRAME.astype(np.uint16) * 200, "deep.png")
    result = subprocess.run([*COMMAND, "deep.png", "out.exr", "Hsv()"], capture_output=True, check=True)
    assert result.stdout == result.stderr == b""


@posix
def test_a_terminal_gets_a_progress_bar():
    ours, theirs = os.openpty()
    command = [*COMMAND, "in.png", "out.webp", "Hsv()", "--duration", "0.2"]
    subprocess.run(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}, check=True, timeout=60)
    assert b"100%" in os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)


@pytest.mark.filterwarnings("always")
def test_a_folder_of_deep_pictures_gets_one_warning(shadeloom):
    for name in "abc":
        sl.save_image(FRAME * np.uint16(257), f"{name}.tif")
    (line,) = shadeloom("apply", "*.tif", "out", "Hsv()", "--format", "webp", "--jobs", "1")
    assert "8 bits" in line
