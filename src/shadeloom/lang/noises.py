"""Noise from an integer hash, so that both back ends draw the same."""

import itertools
import operator
from collections.abc import Callable
from typing import Any

from shadeloom.errors import TraceError
from shadeloom.ir import Type
from shadeloom.ir.linear import split_uniform
from shadeloom.lang import functions as f
from shadeloom.lang.functions import Operand
from shadeloom.lang.types import Float, Int, Vec2, Vec3
from shadeloom.lang.values import as_value, describe, unify

_AXIS_STRIDES = (0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D, 0x27D4EB2F)


def hash(*keys: Operand) -> Int:
    """32 well-mixed bits from up to four integers. The mixer is Chris Wellons's lowbias32."""
    parts = [Int(node) for key in keys for node in as_value(key).nodes]
    if len(parts) > 4 or any(part.nodes[0].type is not Type.INT for part in parts):
        given = ", ".join(describe(as_value(key)) for key in keys)
        raise TraceError(f"hash() and random() take up to four integers, such as pixel.index, not {given}")
    # Steady keys go first, so that they are summed once a frame or a row.
    terms = sorted(map(operator.mul, parts, _AXIS_STRIDES), key=lambda term: term.nodes[0].varies)
    bits: Any = sum(terms, 0x68E31DA4)
    bits = (bits ^ bits >> 16 & 0xFFFF) * 0x7FEB352D
    bits = (bits ^ bits >> 15 & 0x1FFFF) * 0x846CA68B
    return bits ^ bits >> 16 & 0xFFFF  # type: ignore[no-any-return]


def random(*keys: Operand) -> Float:
    """A number from 0 up to 1 that depends only on these integers."""
    return f.to_float(hash(*keys) >> 8 & 0xFFFFFF) * 2.0**-24


def whole_and_fraction(x: Float) -> tuple[Int, Float]:
    """The cell that `x` is in and how far into it, exactly even when `x` has `time.time()` in it."""
    steady, rest = map(Float, split_uniform(x.nodes[0]))
    near = rest + f.fract(steady)
    cells = f.floor(steady) - f.floor(steady * 2.0**-32 + 0.5) * 2.0**32  # a small one stays exact in 32 bits
    return f.to_int(f.floor(near)) + f.to_int(cells), near - f.floor(near)


def _lattice(position: Operand, seed: Int | int, at_corner: Callable[[Int, list[Float]], Float]) -> Float:
    axes = [whole_and_fraction(Float(node)) for node in unify(position, real=True)[0]]
    if len(axes) > 3:
        raise TraceError("noise takes a Float, a Vec2 or a Vec3")
    values = []
    for corner in itertools.product((0, 1), repeat=len(axes)):
        bits = hash(*(cell + step for (cell, _), step in zip(axes, corner, strict=True)), seed)
        values.append(at_corner(bits, [part - step for (_, part), step in zip(axes, corner, strict=True)]))
    for _, part in reversed(axes):
        eased = part * part * part * (part * (part * 6 - 15) + 10)
        values = [f.mix(a, b, eased) for a, b in zip(values[::2], values[1::2], strict=True)]
    return values[0]


def value_noise(position: Float | Vec2 | Vec3, seed: Int | int = 0) -> Float:
    """Smooth noise from 0 to 1, with features one unit across."""
    return _lattice(position, seed, lambda bits, _: f.to_float(bits & 0xFFFFFF) * 2.0**-24)


def noise(position: Float | Vec2 | Vec3, seed: Int | int = 0) -> Float:
    """Perlin's gradient noise, within -1 to 1 and zero at whole positions."""

    def slope(bits: Int, offsets: list[Float]) -> Float:
        terms = [f.to_float(bits << 10 * axis) * offset for axis, offset in enumerate(offsets)]
        return sum(terms[1:], terms[0])

    axes = len(as_value(position).nodes)
    return _lattice(position, seed, slope) * (2.0**-30 / axes)


def fbm(position: Float | Vec2 | Vec3, octaves: int = 4, seed: Int | int = 0) -> Float:
    """Layers of `noise`, each twice as fine and half as strong; within -1 to 1."""
    if not range(octaves):
        raise TraceError(f"fbm() takes at least one octave, not {octaves}")
    place: Any = as_value(position)
    layers = [
        noise(place * 2**octave + 0.37 * octave, seed + octave) * 0.5**octave for octave in range(octaves)
    ]
    return sum(layers[1:], layers[0]) * (1 / (2 - 2 * 0.5**octaves))
