"""Each `shadeloom` command as a whole process, beside a script or FFmpeg where one does the same job."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import trimesh

import shadeloom as sl
from benchmarks import inputs
from benchmarks.survey import Case
from benchmarks.survey.readers import write_archive
from shadeloom import fx

BACKENDS = ("cpu", "gl")
LOOK, FILTERS = 'Lut("film.cube") | Blur(2)', "lut3d=film.cube,gblur=sigma=2"
SHADELOOM, FFMPEG = (sys.executable, "-m", "shadeloom"), ("ffmpeg", "-v", "error", "-y")
BARE = sys.executable, "-c", "import numpy"  # it stands in where there is no peer
PILLOW = """
import sys
from concurrent.futures import ThreadPoolExecutor
import numpy as np
from PIL import Image, ImageFilter
lut = ImageFilter.Color3DLUT(33, np.loadtxt("film.cube", np.float32, skiprows=2))
def work(name):
    image = Image.open(name).filter(lut).filter(ImageFilter.GaussianBlur(2))
    image.save("peer" + name[-5:], quality=95, subsampling=0)
list(ThreadPoolExecutor().map(work, sys.argv[1:]))
"""


def cases(size):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # As installed, with bytecode that is compiled once.
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}

        def process(*command):
            return partial(
                subprocess.run, command, cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL
            )

        sl.bake(fx.Lut(inputs.film_lut()), folder / "film.cube")
        jobs = [*sized(folder, size), *(unsized(folder) if size == (64, 64) else ())]
        for subject, arguments, backends, peers in jobs:
            peers = {peer: process(*command) for peer, command in peers.items() if shutil.which(command[0])}
            for backend in backends or [None]:
                ours = process(*SHADELOOM, *arguments, *(["--backend", backend] if backend else []))
                way = f"process, {backend}" if backend else "process"
                yield Case(f"shadeloom {subject}", way, ours, peers, process(*BARE))


def sized(folder, size):
    count = 2 if size[1] > 1080 else 4  # of photos, and of frames
    (folder / "photos").mkdir()
    photos = [f"photos/{index}.jpg" for index in range(count)]
    photo = inputs.photo(size)
    for name in photos:
        sl.save_image(photo, folder / name)
    frames = (
        sl.Frame(photo[::step], index / 25, 1 / 25) for index, step in enumerate([1, -1] * (count // 2))
    )
    sl.write_frames(frames, folder / "in.mp4", codec_options={"preset": "ultrafast"})
    trimesh.creation.icosphere(4).export(folder / "ball.glb")

    pillow, jpeg = (sys.executable, "-c", PILLOW), ("-vf", FILTERS, "-q:v", "2", "-pix_fmt", "yuvj444p")
    x264 = (
        "-vf",
        FILTERS,
        "-crf",
        "18",
        "-preset",
        "ultrafast",
        "-pix_fmt",
        "yuv444p" if size[0] % 2 else "yuv420p",
    )
    yield (
        "apply, a JPEG",
        ["apply", "-f", photos[0], "out.jpg", LOOK],
        BACKENDS,
        {"Pillow": (*pillow, photos[0]), "FFmpeg": (*FFMPEG, "-i", photos[0], *jpeg, "peer.jpg")},
    )
    yield (
        f"apply, {count} JPEGs",
        ["apply", "-f", "photos", "results", LOOK],
        BACKENDS,
        {"Pillow": (*pillow, *photos), "FFmpeg": (*FFMPEG, "-i", "photos/%d.jpg", *jpeg, "peer%d.jpg")},
    )
    yield (
        f"apply, {count} frames of H.264",
        ["apply", "-f", "in.mp4", "out.mp4", LOOK, "--codec-option", "preset=ultrafast"],
        BACKENDS,
        {"FFmpeg": (*FFMPEG, "-i", "in.mp4", *x264, "peer.mp4")},
    )
    yield "render", ["render", "-f", "ball.glb", "out.jpg", "--size", "{}x{}".format(*size)], (), {}


def unsized(folder):
    write_archive(folder / "game.vp", 1000, 1000)
    hald = "-f", "lavfi", "-i", "haldclutsrc=8", "-vf", "lut3d=film.cube", "-frames:v", "1", "peer.png"
    baking = ["bake", "-f", 'Lut("film.cube")', "out.png", "--layout", "hald"]
    yield "bake", baking, BACKENDS, {"FFmpeg": (*FFMPEG, *hald)}
    yield "explain", ["explain", LOOK], BACKENDS, {}
    yield "demo", ["demo", "-f", "out.jpg"], BACKENDS, {}
    yield "export", ["export", "-f", "Hsv(hue=20) | Vignette()", "out.glsl"], (), {}
    for arguments in (["assets", "game.vp"], ["effects"], ["doctor"], ["--help"]):
        yield arguments[0], arguments, (), {}
