"""Every effect through each way in, on both back ends.

On the CPU it stands beside the peers that can take such a frame. On GL, and where there are none, it
stands beside a copy of the frame through the same way in.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
import pygame
from PIL import Image

import shadeloom as sl
from benchmarks import inputs, peers
from benchmarks.glsl_chain import headless_context
from benchmarks.peers.common import like
from benchmarks.survey import Case
from shadeloom import fx

_PICTURES = {"photograph": inputs.photograph, "pixel art": inputs.pixel_art, "noise": inputs.noise}
_SWAP = "void mainImage(out vec4 c, in vec2 xy) { c = texture(iChannel0, xy / iResolution.xy).bgra; }"


class Way(NamedTuple):
    dtype: str
    channels: int
    made_of: Callable = lambda pixels: pixels  # our frame, from the plain array that peers are given
    has_peers: bool = True


def _surface(pixels):
    surface = pygame.Surface(pixels.shape[1::-1], pygame.SRCALPHA, 32)
    surface.get_buffer().write(pixels.tobytes())
    return surface


_PLAIN = {"uint8 RGB": Way("uint8", 3), "uint8 RGBA": Way("uint8", 4)}
_OTHERS = {
    "uint8 grey": Way("uint8", 3, lambda pixels: pixels[..., 0].copy(), has_peers=False),
    "uint8 BGR view": Way("uint8", 3, lambda pixels: pixels[..., ::-1]),
    "uint8 transposed": Way("uint8", 3, lambda pixels: pixels.swapaxes(0, 1).copy().swapaxes(0, 1)),
    "uint16 RGB": Way("uint16", 3),
    "float16 RGBA": Way("float16", 4),
    "float32 RGB": Way("float32", 3),
    "float64 RGB": Way("float64", 3),
    "PIL RGB": Way("uint8", 3, Image.fromarray),
    "Surface": Way("uint8", 4, _surface),
}


def cases(size):
    for name, way in _PLAIN.items():
        for picture in _PICTURES:
            yield from in_memory(name, way, picture, size)
    for index, (name, way) in enumerate(_OTHERS.items()):  # they take the pictures in turn
        yield from in_memory(name, way, list(_PICTURES)[(index + size[1] // 7) % len(_PICTURES)], size)
    yield from on_textures(size)


def in_memory(name, way, picture, size):
    pixels = like(np.empty(0, way.dtype), _PICTURES[picture](size, way.channels))
    spare, frame = np.empty_like(pixels), way.made_of(pixels)
    out = None if isinstance(frame, Image.Image) else frame.copy() if name == "Surface" else spare
    copy = frame.copy if out is not spare else partial(np.copyto, spare, pixels)
    for title, effect, others in [*peers.jobs(pixels, spare), ("Glsl", fx.Glsl(_SWAP), None)]:
        draw = partial(effect.apply, frame, out, time=0.5)
        if others is not None:
            able = dict(usable(others if way.has_peers else {}, frame, spare))
            yield Case(title, f"{name}, {picture}, cpu", partial(draw, backend="cpu"), able, copy)
        through_gl = partial(sl.Chain().apply, frame, out, backend="gl")
        yield Case(title, f"{name}, {picture}, gl", partial(draw, backend="gl"), {}, through_gl)


def usable(others, frame, spare):
    for name, run in others.items():
        if spare.dtype != np.uint8 and not (name.startswith("Open") and works(run)):
            continue
        if isinstance(frame, Image.Image) and name != "Pillow":
            yield f"{name}, converted", lambda run=run: (np.asarray(frame), run(), Image.fromarray(spare))
        elif isinstance(frame, np.ndarray) and frame.strides[0] < frame.strides[1]:
            upright = partial(cv2.transpose, frame.swapaxes(0, 1), np.empty_like(spare))
            yield f"{name}, transposed", lambda run=run, upright=upright: (upright(), run())
        else:
            yield name, run


def works(run):
    try:
        run()
    except cv2.error:
        return False
    return True


def on_textures(size):
    context, pixels = headless_context(), inputs.photograph(size, 4)
    source, target = (context.texture(size, 4, pixels) for _ in "ab")

    def finished(effect):
        effect.apply(source, target, time=0.5)
        context.finish()

    try:
        for title, effect, _ in [*peers.jobs(pixels, pixels.copy()), ("Glsl", fx.Glsl(_SWAP), None)]:
            way = "texture, photograph, gl"
            yield Case(title, way, partial(finished, effect), {}, partial(finished, sl.Chain()))
    finally:
        context.release()
