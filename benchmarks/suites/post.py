"""Bloom beside four peers, and a game's post-processing chain, at 1080p."""

from functools import partial

import numpy as np
import pygame
from PygameShader import shader as pygame_shader

from benchmarks import inputs
from benchmarks.glsl_chain import headless_context
from benchmarks.peers import bloom as bloom_peers
from benchmarks.timing import at_most, measure, report
from shadeloom import fx


def bloom(frame):
    out, context = np.empty_like(frame), headless_context()
    surface = pygame.image.frombuffer(out, frame.shape[1::-1], "RGB")

    def in_pygame_shader():
        np.copyto(out, frame)
        pygame_shader.bloom(surface, 200, False)

    peers = {
        "OpenCV float32": (bloom_peers.opencv_float(frame, out), 2),
        "GLSL": (bloom_peers.glsl(context, frame, out), 3),
        "PygameShader": (in_pygame_shader, 5),
        "OpenCV 8-bit": (bloom_peers.opencv_8_bit(frame, out), 1),
    }
    times = measure(
        {"ours": partial(fx.Bloom().apply, frame, out)} | {name: run for name, (run, _) in peers.items()}
    )
    for name, (_, goal) in peers.items():
        report("bloom", times["ours"], {name: times[name]}, goal)
    context.release()


def game_chain():
    return fx.Bloom() | fx.Lut(inputs.film_lut()) | fx.ChromaticAberration() | fx.FilmGrain() | fx.Vignette()


def main():
    bloom(inputs.photo())
    for name, channels in (("RGB", 3), ("RGBA", 4)):
        frame = inputs.photo(channels=channels)
        (ms,) = measure({"chain": partial(game_chain().apply, frame, frame.copy())}, seconds=1).values()
        at_most(f"bloom, LUT, aberration, grain and vignette, {name}", ms, 1000 / 60, "ms")
