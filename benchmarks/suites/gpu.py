"""The seven-effect chain at 4K, from texture to texture. It is meant for a real graphics card."""

from functools import partial

import numpy as np

from benchmarks import glsl_chain, inputs
from benchmarks.inputs import SEVEN, seven_inputs
from benchmarks.timing import measure, report
from shadeloom import fx

SIZE = 3840, 2160
GOAL = 3


def texture_of(context, pixels):
    return context.texture(pixels.shape[1::-1], pixels.shape[2], pixels[::-1].tobytes())


def main():
    context = glsl_chain.headless_context()
    renderer = context.info["GL_RENDERER"]
    # A card is timed over a run of frames, since waiting for each one would leave it idle in between.
    frames = 1 if renderer.startswith("llvmpipe") else 20

    def finished(draw):
        for _ in range(frames):
            draw()
        context.finish()

    frame, data, target = inputs.photo(SIZE, 4), seven_inputs(SIZE), context.texture(SIZE, 4)
    maps = {name: texture_of(context, data[name]) for name in ("map", "mask")}
    draw = partial(eval(SEVEN, {"fx": fx, **data, **maps}).apply, texture_of(context, frame), target)
    runs, pictures = {"Shadeloom": partial(finished, draw)}, {}
    for name, exact in (("exact", True), ("8-bit", False)):
        pictures[name] = np.empty_like(frame)
        peer = glsl_chain.chain(context, frame, pictures[name], **data, fused=False, exact=exact)
        peer()
        runs[name] = partial(finished, partial(peer, transfers=False))
    draw()
    ours = np.frombuffer(target.read(), np.uint8).reshape(frame.shape)[::-1].astype(np.int16)
    assert (np.abs(ours - pictures["exact"]) <= 2).mean() > 0.999, "the peer draws another picture"

    times = {name: each / frames for name, each in measure(runs, seconds=2).items()}
    for name in pictures:
        title = f"chain, {SIZE[0]}x{SIZE[1]} textures, on {renderer}"
        report(title, times["Shadeloom"], {f"a pass per effect, {name}": times[name]}, GOAL)
    context.release()
