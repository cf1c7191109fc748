"""Every effect, and every way in, beside a copy of the same frame. The worst come first."""

from functools import partial

import numpy as np
import pygame
from PIL import Image

import shadeloom as sl
from benchmarks import inputs
from benchmarks.glsl_chain import headless_context
from benchmarks.timing import measure
from shadeloom import fx
from shadeloom.params.declare import REQUIRED

SIZES = [(64, 64), (320, 180), (1921, 1080), (3840, 2160)]
_REQUIRED = {
    "image": lambda: inputs.normal_map((512, 512)),
    "gradient": lambda: "fire",
    "LUT": inputs.film_lut,
    "palette": lambda: inputs.clouds((32, 1), 3, seed=5)[0],
    "colour": lambda: "orange",
    "effect": lambda: fx.Hsv(hue=40),
    "integer": lambda: 2,
    "number": lambda: 0.5,
}


def examples():
    for cls in (getattr(fx, name) for name in dir(fx) if name[0].isupper() and name != "Glsl"):
        needed = {name: each.kind.name for name, each in cls.parameters.items() if each.default is REQUIRED}
        yield cls(**{name: _REQUIRED[kind.split(" or ")[0]]() for name, kind in needed.items()})


def doors(size):
    """For each: the frame, an `out`, and how to copy such a frame."""
    rgb, rgba = inputs.photo(size, seed=11), inputs.photo(size, 4, seed=11)
    arrays = {
        "uint8 grey": rgb[..., 0].copy(),
        "uint8 RGB": rgb,
        "uint8 RGBA": rgba,
        "uint8 BGR view": rgb[..., ::-1],
        "uint8 transposed": rgb.swapaxes(0, 1),
        "uint16 RGB": rgb * np.uint16(257),
        **{f"{dtype} RGB": (rgb / 255).astype(dtype) for dtype in ("float16", "float32", "float64")},
    }
    for name, frame in arrays.items():
        out = np.empty((*frame.shape[:2], frame.shape[2] if frame.ndim == 3 else 3), frame.dtype)
        yield name, frame, out, partial(np.copyto, np.empty_like(frame), frame)
    image = Image.fromarray(rgb)
    yield "PIL RGB", image, None, image.copy
    surface = pygame.Surface(size, 0, 32)
    surface.blit(pygame.image.frombuffer(rgb, size, "RGB"), (0, 0))
    yield "Surface", surface, surface.copy(), surface.copy


def ranked(rows):
    for ratio, text in sorted(rows, reverse=True):
        print(f"{text}, {ratio:.1f} copies")


def timed(title, ours, copy):
    times = measure({"ours": ours, "copy": copy}, seconds=0.06, rounds=2)
    return times["ours"] / times["copy"], f"{title}: {times['ours']:.3f} ms"


def on_the_gpu(look, size):
    context = headless_context()
    source, target = (context.texture(size, 4, inputs.photo(size, 4)) for _ in "ab")

    def finished(effect):
        effect.apply(source, target)
        context.finish()

    row = timed("texture, gl", partial(finished, look), partial(finished, sl.Chain()))
    context.release()
    return row


def main():
    look = fx.Hsv(20) | fx.Vignette()
    for size in SIZES:
        print(f"\n{look!r} at {size[0]}x{size[1]}")
        rows = [
            timed(f"{name}, {backend}", partial(look.apply, frame, out, backend=backend), copy)
            for name, frame, out, copy in doors(size)
            for backend in ("cpu", "gl")
        ]
        ranked([*rows, on_the_gpu(look, size)])
    for size in SIZES[1:3]:
        print(f"\nEach effect with its defaults, on the CPU, on 8-bit RGBA at {size[0]}x{size[1]}")
        frame = inputs.photo(size, 4, seed=12)
        out = frame.copy()
        copy = partial(np.copyto, out, frame)
        ranked(
            [
                timed(type(each).__name__, partial(each.apply, frame, out, time=0.5), copy)
                for each in examples()
            ]
        )
