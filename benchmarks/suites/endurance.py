"""100,000 tiny frames on the CPU, with changing parameters, sizes and chains: memory must stay flat."""

import gc
import random
import time
from pathlib import Path

import numpy as np

import shadeloom as sl
from benchmarks.timing import at_most
from shadeloom import fx
from shadeloom.backends.cpu.passes import compile_kernel

FRAMES, STAGES = 100_000, 5
MAKERS = [
    lambda amount: fx.Hsv(hue=360 * amount),
    lambda amount: fx.Vignette(strength=amount),
    lambda amount: fx.Blur(8 * amount),
    lambda amount: fx.GradientMap(["black", (amount, 0.5, 0.2)], strength=amount),
    lambda amount: fx.Bloom(intensity=amount),
]


def megabytes():
    gc.collect()
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def draw(frames, rng):
    pixels = np.random.default_rng(0).integers(0, 256, (48, 48, 4), np.uint8)
    for index in range(frames):
        if index % 20 == 0:
            tint = fx.Yiq()
            look = sl.Chain(tint, *(make(rng.random()) for make in rng.sample(MAKERS, rng.randint(1, 2))))
        if index % 7 == 0:
            tint.enabled = not tint.enabled
        tint.hue = rng.uniform(0, 360)
        look.apply(pixels[: rng.randint(1, 48), : rng.randint(1, 48)], time=index / 60, backend="cpu")


def compile_afresh(count):
    """Each look is a class of its own, as in a notebook or a program that reloads its effects."""
    for _ in range(count):
        gain = random.random()
        shade = {"shade": lambda self, source, pixel, gain=gain: source.here * gain}
        type("Gain", (sl.Effect,), shade)().apply(np.zeros((2, 2, 4), np.uint8), backend="cpu")


def main():
    if not Path("/proc/self/status").exists():
        print("memory is read from /proc, which only Linux has")
        return
    rng, used = random.Random(0), []
    for stage in range(1, STAGES + 1):
        start = time.perf_counter()
        draw(FRAMES // STAGES, rng)
        used.append(megabytes())
        kernels, seconds = compile_kernel.cache_info().currsize, time.perf_counter() - start
        print(f"{stage * FRAMES // STAGES} frames: {used[-1]:.1f} MB, {kernels} kernels, {seconds:.1f} s")
    at_most("growth after the first fifth", used[-1] - used[0], 2, "MB")

    capacity = compile_kernel.cache_info().maxsize
    compile_afresh(2 * capacity + 100)  # twice over, so that the heap has settled
    full = megabytes()
    at_most(f"a full cache of {capacity} small kernels", full - used[-1], 100, "MB")
    compile_afresh(capacity)
    at_most("growth for each new kernel, with full caches", 1024 * (megabytes() - full) / capacity, 8, "kB")
