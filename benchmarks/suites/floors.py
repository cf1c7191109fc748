"""The least that each kind of effect can cost on the CPU, which bounds the ratios in `effects`."""

from functools import partial

import cv2
import numpy as np

import shadeloom as sl
from benchmarks import inputs
from benchmarks.timing import measure


class Arithmetic(sl.Effect):
    """Each channel takes from another, so that it cannot become a table of bytes."""

    def shade(self, source, pixel):
        return source.here + source.here.gbra


class Warp(sl.Effect):
    def shade(self, source, pixel):
        return source(pixel.uv + pixel.uv.yx * 0.01)


class State(sl.Effect):
    last: sl.Feedback = sl.Feedback()

    def shade(self, source, pixel):
        return (source.here + self.last.here) * 0.5


def main():
    for name, channels in (("RGB", 3), ("RGBA", 4)):
        frame = inputs.photo(channels=channels)
        out = np.empty_like(frame)
        runs = {kind.__name__: partial(kind().apply, frame, out) for kind in (Arithmetic, Warp, State)}
        for title, ms in measure({"NumPy's copy": partial(np.copyto, out, frame), **runs}).items():
            print(f"{title}, {name}: {ms:.2f} ms")
    one, other = np.zeros((2, 1, 1, 3), np.uint8)
    calls = {"ours": partial(Arithmetic().apply, one, other), "OpenCV's": partial(cv2.add, one, one, other)}
    for title, ms in measure(calls).items():
        print(f"a call on one pixel, {title}: {ms * 1000:.2f} us")
