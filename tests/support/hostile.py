"""Every effect with the worst values, against guard pages. A stray access ends the process."""

import contextlib
import faulthandler
import itertools

import numpy as np

import shadeloom as sl
from shadeloom import fx

from support import noise
from support.catalogue import ON_CPU, example
from support.guarded import guarded

VALUES = [np.nan, np.inf, -np.inf, 1e30, -1e30, 3e9, -1.0, 0.0, 1e-40]
SIZES = [(1, 1), (1, 2), (3, 15), (2, 16), (5, 17), (2, 33), (3, 300)]


def poisoned(height, width, channels=4):
    rng = np.random.default_rng(width)
    return rng.choice([*VALUES, 0.3, 0.7], (height, width, channels)).astype(np.float32)


def run(effect, frame, time=0.0):
    for side in ("start", "end"):
        with contextlib.suppress(sl.Error):
            effect.apply(guarded(frame, side), guarded(frame, side), time=time)


def try_effect(cls):
    images = [name for name, each in cls.parameters.items() if each.kind.name == "image"]
    for size, side in itertools.product(SIZES, ("start", "end")):
        run(example(cls, **{name: guarded(poisoned(*size[::-1]), side) for name in images}), poisoned(*size))
    for value in VALUES:
        run(example(cls), noise(5, 37, 3), time=value)
        for name, parameter in cls.parameters.items():
            if "number" in parameter.kind.name or "integer" in parameter.kind.name:
                with contextlib.suppress(sl.Error):
                    length = getattr(parameter.kind, "length", 1)
                    run(example(cls, **{name: value if length == 1 else (value,) * length}), noise(5, 37, 3))


def try_layouts():
    for dtype, channels in [
        ("u1", 1),
        ("u1", 2),
        ("u1", 3),
        ("u1", 4),
        ("u2", 3),
        ("f2", 1),
        ("f4", 3),
        ("f8", 3),
    ]:
        for size, side in itertools.product(SIZES, ("start", "end")):
            frame, out, map = (
                guarded(noise(*s, channels).astype(dtype), side) for s in (size, size, (2, 19))
            )
            fx.Displace(map, 3.0).apply(frame, out)
    for size, side in itertools.product(SIZES, ("start", "end")):
        for part in (np.s_[..., 1:], np.s_[..., :3], np.s_[::-1, ::-1, ::-1]):
            frame, out, map = (guarded(noise(*size), side)[part] for _ in range(3))
            fx.Displace(map, 3.0).apply(frame, out)


def try_byte_tables():
    for channels, side in itertools.product((3, 4), ("start", "end")):
        frame, out = (guarded(noise(50, 101, channels), side) for _ in range(2))
        for given, drawn in itertools.product((np.s_[...], np.s_[..., -3:], np.s_[..., :3]), repeat=2):
            fx.BrightnessContrast(0.5).apply(frame[given], out[drawn])


def try_streams():
    """Frames large enough for rings, with the values that decide which rows those hold."""
    for value, side in itertools.product(VALUES, ("start", "end")):
        frame = guarded(poisoned(400, 250), side)
        for effect in (fx.ChromaticAberration, fx.ZoomBlur, fx.DistortNoise, fx.LensDistortion, fx.Blur):
            with contextlib.suppress(sl.Error):
                (fx.Yiq(9) | effect(value)).apply(frame, frame)


def main():
    faulthandler.enable()
    try_layouts()
    try_byte_tables()
    try_streams()
    for cls in ON_CPU:
        print(cls.__name__, flush=True)
        try_effect(cls)
