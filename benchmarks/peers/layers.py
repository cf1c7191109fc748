"""Effects that lay a picture or a pattern over the frame."""

from functools import partial

import cv2
import numpy as np
from PIL import Image, ImageChops

from benchmarks import inputs
from benchmarks.peers.common import as_picture, as_surface, like, multiplied, size_of
from shadeloom import fx


def jobs(frame, out):
    size, channels = size_of(frame), frame.shape[2]
    for effect in (fx.Vignette(), fx.Scanlines()):
        yield type(effect).__name__, effect, multiplied(frame, out, effect)

    grain = np.empty(frame.shape, np.int8)

    def add_grain():
        cv2.randu(grain.reshape(len(grain), -1), -13, 14)
        cv2.add(frame, grain, out, dtype=cv2.CV_8U)

    yield "FilmGrain", fx.FilmGrain(), {"OpenCV": add_grain} if frame.dtype == np.uint8 else {}

    other = like(frame, inputs.photo(size, channels, seed=7))
    pictures = as_picture(frame), as_picture(other)
    peers = {
        "OpenCV": partial(cv2.addWeighted, frame, 0.5, other, 0.5, 0, out),
        "Pillow": partial(Image.blend, *pictures, 0.5),
    }
    yield "Blend", fx.Blend(other, opacity=0.5), peers
    peers = {"Pillow": partial(ImageChops.soft_light, *pictures)}
    yield "Blend, soft light", fx.Blend(other, "soft-light"), peers

    hud = inputs.clouds(size, 4, seed=8)
    top, under = as_surface(hud), as_surface(out)

    def blit():
        np.copyto(out, frame)
        under.blit(top, (0, 0))

    peers = {
        "pygame": blit,
        "Pillow": partial(Image.alpha_composite, pictures[0].convert("RGBA"), Image.fromarray(hud)),
    }
    yield "Overlay", fx.Overlay(hud), peers

    last = frame.copy()

    def trail():
        np.copyto(out, cv2.max(cv2.addWeighted(last, 0.9, frame, 0.1, 0, last), frame, last))

    yield "Trails", fx.Trails(), {"OpenCV": trail}
    for effect in (fx.Dissolve(), fx.Lava()):
        yield type(effect).__name__, effect, {}
