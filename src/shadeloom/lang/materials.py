"""The usual nodes of a material graph, as functions. They work in effects too."""

import itertools
from typing import Literal, cast

from shadeloom.errors import TraceError
from shadeloom.lang import functions as f
from shadeloom.lang.functions import Real
from shadeloom.lang.noises import hash, whole_and_fraction
from shadeloom.lang.pixel import TIME
from shadeloom.lang.types import Float, Int, Scalar, Vec2, Vec3, Vec4
from shadeloom.lang.values import as_value, describe

Packing = Literal["rgb", "dxt5nm", "bc5"]
_JITTER = 0.38  # how far a point strays from the middle of its cell; more would need a wider search


def panner(position: Real, speed: Real | tuple[float, ...], time: Scalar = TIME) -> Real:
    """A coordinate that slides by `speed` each second."""
    return position + (position * 0 + speed) * time


def fresnel(normal: Vec3, view: Vec3, exponent: Scalar = 5, base: Scalar = 0.04) -> Float:
    """`base` where a surface faces the eye, rising to 1 at its rim (Schlick)."""
    return f.mix(base, 1, f.pow(1 - f.saturate(f.dot(normal, view)), exponent))


def blend_normals(first: Vec3, *others: Vec3) -> Vec3:
    """Tangent-space normals with their slopes added, so that a flat one changes nothing."""
    first = f.vec3(first)
    for other in map(f.vec3, others):
        first = f.vec3(first.xy * other.z + other.xy * first.z, first.z * other.z)
    return f.normalize(f.vec3(first.xy, f.max(first.z, 1e-4)))


def unpack_normal(texel: Vec4, packing: Packing = "rgb") -> Vec3:
    """A normal map's texel as a direction. DXT5nm keeps x in alpha; it and BC5 leave z out."""
    if packing == "rgb":
        return texel.rgb * 2 - 1
    across = f.vec2(texel.a if packing == "dxt5nm" else texel.r, texel.g) * 2 - 1
    return f.vec3(across, f.sqrt(f.max(1 - f.dot(across, across), 0)))


def cells(position: Vec2 | Vec3, seed: Int | int = 0) -> Vec3:
    """Worley's cellular noise, with about one point to a unit.

    Gives the distances to the nearest point and to the next, and a number from 0 to 1 for the nearest.
    """
    place = as_value(position)
    if len(place.nodes) not in (2, 3):
        raise TraceError(f"cells() takes a Vec2 or a Vec3, not {describe(place)}")
    axes = [whole_and_fraction(f.to_float(each)) for each in cast(Vec3, place)]
    nearest = second = f.to_float(9)
    label = f.to_float(0)
    for corner in itertools.product((-1, 0, 1), repeat=len(axes)):
        bits = hash(*(cell + step for (cell, _), step in zip(axes, corner, strict=True)), seed)
        offsets = tuple(
            part - (step + 0.5) + f.to_float(bits << 8 * axis) * (_JITTER * 2.0**-31)
            for axis, ((_, part), step) in enumerate(zip(axes, corner, strict=True))
        )
        squared = f.dot(offsets, offsets)
        label = f.where(squared < nearest, f.to_float(bits & 255) * (1 / 255), label)
        nearest, second = f.min(nearest, squared), f.min(second, f.max(nearest, squared))
    return f.vec3(f.sqrt(nearest), f.sqrt(second), label)
