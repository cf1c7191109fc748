"""What a kernel computes lies within the bounds that the compiler claims for it."""

import random

import numpy as np
import pytest

from shadeloom import lang
from shadeloom.compiler.bounds import Bounds, between, bounds_of
from shadeloom.ir import Op

from support import shader

HEIGHT, WIDTH = 41, 19
REALS = [
    lambda a, b, i: a() + b(),
    lambda a, b, i: a() - b(),
    lambda a, b, i: a() * b(),
    lambda a, b, i: a() ** 2,
    lambda a, b, i: a() / b(),
    lambda a, b, i: a() / (abs(b()) + 0.3),
    lambda a, b, i: -a(),
    lambda a, b, i: lang.min(a(), b()),
    lambda a, b, i: lang.max(a(), b()),
    lambda a, b, i: lang.clamp(a(), -2, 7.5),
    lambda a, b, i: lang.floor(a()),
    lambda a, b, i: lang.sqrt(a()),
    lambda a, b, i: lang.exp2(a()),
    lambda a, b, i: lang.sin(a()),
    lambda a, b, i: lang.where((a() < b()) | (i() == 3), a(), b()),
    lambda a, b, i: lang.branch((a() <= 1.5) & ~(i() > 2), a, b),
    lambda a, b, i: lang.to_float(i()),
    lambda a, b, i: lang.to_float(i()),
]
INTEGERS = [
    lambda a, b, x: a() + b(),
    lambda a, b, x: a() * b(),
    lambda a, b, x: a() * 2**27 - b(),
    lambda a, b, x: a() // b(),
    lambda a, b, x: a() // 3,
    lambda a, b, x: a() % 5,
    lambda a, b, x: a() >> 2,
    lambda a, b, x: a() & b(),
    lambda a, b, x: a() | b(),
    lambda a, b, x: abs(a()),
    lambda a, b, x: lang.to_int(lang.clamp(x(), -1e6, 1e6)),
]


def number(rng, depth, reals, integers, whole=False):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(integers if whole else reals)
    a, b, other = (
        lambda kind=kind: number(rng, depth - 1, reals, integers, kind) for kind in (whole, whole, not whole)
    )
    return rng.choice(INTEGERS if whole else REALS)(a, b, other)


def given(node):
    if node.op is Op.X:
        return between(0, WIDTH - 1)
    return Bounds((0, HEIGHT - 1), (0, HEIGHT - 1)) if node.op is Op.Y else None


@pytest.mark.parametrize("seed", range(40))
def test_random_expressions(seed):
    rng, claims = random.Random(seed), []

    def shade(source, pixel):
        reals = [*pixel.xy, pixel.xy.y * -0.37, source.here.r, lang.to_float(0.3), lang.to_float(-4)]
        integers = [*pixel.index, pixel.index.y - 9, lang.to_int(7)]
        while len(claims) < 4:
            value = number(rng, 3, reals, integers)
            bounds = bounds_of(value.nodes, given)[value.nodes[0]]
            if bounds.finite and not value.nodes[0].uniform:
                claims.append((value, bounds))
        return lang.vec4(*(value for value, _ in claims))

    frame = np.random.default_rng(seed).choice([np.nan, np.inf, -1e9, 0, 2.5], (HEIGHT, WIDTH, 4))
    result = shader(shade).apply(frame.astype(np.float32))
    for values, (_, bounds) in zip(np.moveaxis(result, -1, 0), claims, strict=True):
        low, high = (np.linspace(*line, HEIGHT)[:, None] for line in bounds)
        assert ((low <= values) & (values <= high)).all(), bounds
