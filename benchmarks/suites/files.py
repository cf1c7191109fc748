"""Whole processes over real files, against FFmpeg and a Pillow script with the same codec settings."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

import shadeloom as sl
from benchmarks import inputs
from benchmarks.timing import at_most, report
from shadeloom import fx

FRAMES, PHOTOS, SIGMA = 300, 200, 2
APPLY = [sys.executable, "-m", "shadeloom", "apply", "--force"]
VIDEO_LOOK = f'Lut("film.cube") | Hsv(hue=20) | Blur({SIGMA}) | Vignette()'
# The hue filter and vignette work in YUV, so after the LUT there is only one conversion back.
GRAPH = f"lut3d=film.cube,format=yuv420p,hue=h=20,gblur=sigma={SIGMA},vignette=dither=0"
GRAPHS = {"FFmpeg, planar": f"format=gbrp,{GRAPH}", "FFmpeg, packed": f"format=rgb24,{GRAPH}"}

# The same libraries as ours, with nothing between them: the time that is spent inside the codecs.
TRANSCODE = """
import sys, av
with av.open(sys.argv[1]) as source, av.open("out.mp4", "w") as target:
    stream = target.add_stream("libx264", 30, {"crf": "18", "preset": sys.argv[2]}, width=1920, height=1080)
    stream.codec_context.thread_type = source.streams.video[0].codec_context.thread_type = "AUTO"
    for frame in source.decode(video=0):
        frame.pict_type = 0
        target.mux(stream.encode(frame))
    target.mux(stream.encode())
"""
PILLOW = f"""
import os
from multiprocessing import Pool
import numpy as np
from PIL import Image, ImageFilter
lut = ImageFilter.Color3DLUT(33, np.loadtxt("film.cube", np.float32, skiprows=2))
def work(name):
    image = Image.open("photos/" + name).filter(lut).filter(ImageFilter.GaussianBlur({SIGMA}))
    image.save("results/" + name, quality=95, subsampling=0)
if __name__ == "__main__":
    with Pool() as pool:
        pool.map(work, os.listdir("photos"))
"""


def run(*command):
    """Milliseconds, and peak megabytes."""
    start = time.perf_counter()
    # As installed, with bytecode that is compiled once.
    env = os.environ | {
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(Path("bytecode").absolute()),
    }
    child = subprocess.Popen([str(each) for each in command], env=env)
    peak = 0
    while child.poll() is None:  # a child's rusage starts from its parent's peak, so watch it
        status = Path(f"/proc/{child.pid}/status")
        lines = status.read_text().splitlines() if status.exists() else []
        peak = max([peak, *(int(line.split()[1]) for line in lines if line.startswith("VmHWM"))])
        time.sleep(0.005)
    assert child.returncode == 0, command
    return (time.perf_counter() - start) * 1000, peak / 1024


def best(commands, rounds=2):
    """They take turns, so that a busy moment hits them alike."""
    times = [{name: run(*command)[0] for name, command in commands.items()} for _ in range(rounds)]
    return {name: min(each[name] for each in times) for name in commands}


def ffmpeg(source, graph, preset):
    encoding = ["-c:v", "libx264", "-crf", "18", "-preset", preset]
    return ["ffmpeg", "-v", "error", "-y", "-i", source, "-vf", graph, *encoding, "out.mp4"]


def make_clip(path, frames):
    wide = inputs.photo((1920 + 600, 1080))
    sl.save_animation(
        (wide[:, abs(2 * index % 1200 - 600) :][:, :1920] for index in range(frames)), path, quality=50
    )


def video():
    make_clip("in.mp4", FRAMES)
    for preset in ("ultrafast", "medium"):
        ours = [*APPLY, "in.mp4", "out.mp4", VIDEO_LOOK, "--codec-option", f"preset={preset}"]
        peers = {name: ffmpeg("in.mp4", graph, preset) for name, graph in GRAPHS.items()}
        times = best({"ours": ours, **peers})
        title = f"1080p, {FRAMES} frames, x264 {preset}"
        report(f"{title}, overall", times["ours"], {name: times[name] for name in peers}, 1)
        if preset == "ultrafast":  # a slower preset's time depends too much on the picture to subtract
            bare = best(
                {
                    "ours": [sys.executable, "-c", TRANSCODE, "in.mp4", preset],
                    "peer": ffmpeg("in.mp4", "null", preset),
                }
            )
            outside = {name: times[name] - bare["peer"] for name in peers}
            report(f"{title}, outside the codec", times["ours"] - bare["ours"], outside, 2)


def make_photos(folder, count):
    Path(folder).mkdir()
    for index in range(count):
        if index < 8:
            Image.fromarray(inputs.photo((1800, 1200), seed=index)).save(f"{folder}/{index}.jpg", quality=90)
        else:
            os.link(f"{folder}/{index % 8}.jpg", f"{folder}/{index}.jpg")


def photo_command(folder):
    return [*APPLY, folder, "results", f'Lut("film.cube") | Blur({SIGMA})']


def photos():
    make_photos("photos", PHOTOS)
    Path("peer.py").write_text(PILLOW)
    times = best({"ours": photo_command("photos"), "Pillow": [sys.executable, "peer.py"]})
    report(f"{PHOTOS} photos of 1800x1200", times.pop("ours"), times, 2)


def one_image():
    sl.save_image(inputs.photo((256, 256)), "small.png")
    command = [*APPLY, "small.png", "out.png", 'Hsv(hue=20) | Lut("film.cube")']
    at_most("one small image", best({"ours": command}, 5)["ours"] / 1000, 0.5, "s")


def tenfold():
    run("ffmpeg", "-v", "error", "-stream_loop", 9, "-i", "in.mp4", "-c", "copy", "long.mp4")
    make_photos("many", 10 * PHOTOS)
    fast = ["out.mp4", VIDEO_LOOK, "--codec-option", "preset=ultrafast"]
    pairs = {
        "frames": ([*APPLY, "in.mp4", *fast], [*APPLY, "long.mp4", *fast]),
        "photos": (photo_command("photos"), photo_command("many")),
    }
    for name, commands in pairs.items():
        small, large = (np.array(run(*command)) for command in commands)
        at_most(f"ten times the {name}, time", (large / small)[0], 11, "x")
        at_most(f"ten times the {name}, memory from {small[1]:.0f} MB", (large / small)[1], 1.25, "x")


def main(parts=(one_image, photos, video, tenfold)):
    if not shutil.which("ffmpeg"):
        print("skipped: the ffmpeg command is not installed")
        return
    before = Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            sl.bake(fx.Lut(inputs.film_lut()), "film.cube")
            for part in parts:
                part()
        finally:
            os.chdir(before)
