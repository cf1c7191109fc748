"""Random programs, run in the language and, with the same calls, in NumPy."""

import random
from types import SimpleNamespace

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import lang


def numpy_loop(count, state, body, until=None):
    running = True
    for index in range(int(np.max(count))):
        running = running & (index < count) & ~(until(state) if until else np.False_)
        state = tuple(np.where(running, new, old) for new, old in zip(body(index, state), state, strict=True))
    return state


NUMPY = SimpleNamespace(
    sin=np.sin, cos=np.cos, sqrt=np.sqrt, exp=np.exp, log=np.log, atan=np.arctan2, floor=np.floor,
    min=np.minimum, max=np.maximum, clamp=np.clip, where=np.where, loop=numpy_loop,
    mix=lambda a, b, share: a + (b - a) * share,
    branch=lambda test, yes, no: np.where(test, yes(), no()),
    to_int=lambda x: np.asarray(x).astype(int),
    to_float=lambda x: np.asarray(x).astype(float),
)  # fmt: skip

FORMS = [
    lambda m, a, b, c: a() + b(),
    lambda m, a, b, c: a() - b(),
    lambda m, a, b, c: a() * b(),
    lambda m, a, b, c: -a(),
    lambda m, a, b, c: a() / (abs(b()) + 0.5),
    lambda m, a, b, c: m.sin(a() * 3),
    lambda m, a, b, c: m.cos(a() + b()),
    lambda m, a, b, c: m.sqrt(abs(a()) + 0.1),
    lambda m, a, b, c: m.exp(-abs(a())),
    lambda m, a, b, c: m.log(abs(a()) + 0.5),
    lambda m, a, b, c: (abs(a()) + 0.1) ** m.clamp(b(), -1, 1),
    lambda m, a, b, c: m.atan(a(), abs(b()) + 0.1),
    lambda m, a, b, c: m.min(a(), b()),
    lambda m, a, b, c: m.max(a(), b()),
    lambda m, a, b, c: m.mix(a(), b(), c()),
    lambda m, a, b, c: m.floor(a() * 2.3 + 0.137) / 2,
    lambda m, a, b, c: m.to_float(m.to_int(a() * 4.7 + 0.113) % 3),
    lambda m, a, b, c: m.where((a() < b() + 0.0173) | (c() > 0.613), a(), c()),
    lambda m, a, b, c: m.branch(a() > 0.217, b, c),
    lambda m, a, b, c: m.branch(a() > 0.217, lambda: b() + c(), lambda: b() * 0.5),
    lambda m, a, b, c: m.loop(3, (a(), b()), lambda i, s: (s[1], m.sin(s[0] + c(s[1]) + i)))[0],
    lambda m, a, b, c: m.loop(
        m.to_int(m.clamp(a() * 3.1 + 2.07, 0, 5)),
        (b(),),
        lambda i, s: (m.cos(c(s[0])) * 0.5 + i * 0.1,),
        until=lambda s: s[0] > 0.613,
    )[0],
]


def expression(rng, depth):
    """A function of a module and a list of leaves."""
    if depth == 0 or rng.random() < 0.1:
        index = rng.randrange(100)
        return lambda m, leaves: leaves[-1 if index < 25 else index % len(leaves)]
    form, parts = rng.choice(FORMS), [expression(rng, depth - 1) for _ in range(3)]
    return lambda m, leaves: form(m, *(lambda *more, p=p: p(m, [*leaves, *more]) for p in parts))


@pytest.mark.parametrize("seed", range(30))
def test_agrees_with_numpy(seed, backend):
    rng = random.Random(seed)
    channels = [expression(rng, 4) for _ in range(4)]
    frame = np.random.default_rng(seed).uniform(-1, 1, (7, 37, 4)).astype(np.float32)
    constants = (0.0, 1.0, -0.43)

    class Random(sl.Effect):
        knob: float = 0.37

        def shade(self, source, pixel):
            leaves = [*map(lang.to_float, constants), self.knob, pixel.time, *pixel.uv, *source.here]
            return lang.vec4(*(channel(lang, leaves) for channel in channels))

    y, x = np.mgrid[:7, :37] + 0.5
    leaves = [*constants, 0.37, 0.81, x / 37, y / 7, *np.moveaxis(frame.astype(float), -1, 0)]
    leaves = [np.broadcast_to(leaf, x.shape) for leaf in leaves]
    expected = np.stack([channel(NUMPY, leaves) for channel in channels], -1)
    np.testing.assert_allclose(
        Random().apply(frame, time=0.81, backend=backend), expected, rtol=2e-4, atol=2e-4
    )
