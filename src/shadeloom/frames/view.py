"""Where an image's pixels are and how they are laid out, whatever object owns them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

DTYPES = ("uint8", "uint16", "float16", "float32", "float64")


@dataclass(frozen=True, eq=False)
class PixelFormat:
    """All that generated code depends on. Make one with `pixel_format`, so that `is` compares them."""

    dtype: str
    channels: int  # grey, grey and alpha, RGB, or RGBA
    offsets: tuple[int, ...] | None  # each channel's place in a texel, in elements; None for planes
    step: int | None  # elements from one texel to the next; None if only the view knows
    clipped: bool = False  # the unused end of a texel may lie outside the buffer
    padded: bool = False  # there is room to read and write past the end of each row
    huge: bool = False  # byte offsets need more than 32 bits
    on_gpu: bool = False

    @property
    def itemsize(self) -> int:
        return np.dtype(self.dtype).itemsize

    @property
    def white(self) -> float:
        return {"uint8": 255.0, "uint16": 65535.0}.get(self.dtype, 1.0)

    @property
    def is_buffer(self) -> bool:
        """Whether it is the CPU back end's own, between two passes."""
        return self.padded and self.offsets is None

    def __str__(self) -> str:
        names = ("grey", "grey + alpha", "RGB", "RGBA")
        return f"{names[self.channels - 1]} {self.dtype}{' on the GPU' * self.on_gpu}"

    def __reduce__(self) -> tuple[Any, ...]:
        return _interned, tuple(vars(self).values())


@cache
def _interned(*fields: Any) -> PixelFormat:
    return PixelFormat(*fields)


def pixel_format(
    dtype: str,
    channels: int,
    offsets: tuple[int, ...] | None,
    step: int | None,
    *,
    clipped: bool = False,
    padded: bool = False,
    huge: bool = False,
    on_gpu: bool = False,
) -> PixelFormat:
    return _interned(dtype, channels, offsets, step, clipped, padded, huge, on_gpu)


@cache
def packed_format(dtype: str, channels: int) -> PixelFormat:
    """The format of a C-contiguous array."""
    return pixel_format(dtype, channels, tuple(range(channels)), channels)


# The address of the top left texel; width and height; bytes to the next row, texel and plane; and
# the offsets from that address to the lowest byte of the pixels and past the highest.
Geometry = tuple[int, int, int, int, int, int, int, int]


class View:
    """One look at an image. It keeps the owner of the memory alive, and a Surface locked."""

    __slots__ = ("__weakref__", "fixed", "format", "geometry", "owner", "size")

    def __init__(self, format: PixelFormat, geometry: Geometry, owner: Any) -> None:
        self.format = format
        self.geometry = geometry
        self.size = geometry[1:3]
        self.owner = owner
        self.fixed = False  # whether the pixels never change, so that a copy on the GPU stays good

    def as_array(self) -> np.ndarray[Any, Any]:
        """The same memory as (height, width, step). The channels are at the format's offsets."""
        address, width, height, pitch, step, plane, _, _ = self.geometry
        format = self.format
        if format.offsets is not None:
            plane = format.itemsize
        depth = (
            format.channels
            if format.offsets is None
            else max(format.offsets) + 1
            if format.clipped
            else format.step
        )
        interface = {
            "version": 3,
            "typestr": np.dtype(format.dtype).str,
            "shape": (height, width, depth),
            "strides": (pitch, step, plane),
            "data": (address, False),
        }
        return np.asarray(_Memory(interface, self.owner))

    def channels(self) -> np.ndarray[Any, Any]:
        """The pixels as (height, width, channels). It may or may not share their memory."""
        pixels, offsets = self.as_array(), self.format.offsets
        return pixels if offsets in (None, tuple(range(pixels.shape[2]))) else pixels[..., offsets]


@dataclass
class _Memory:
    __array_interface__: dict[str, Any]
    owner: Any


def overlap(a: Geometry, b: Geometry) -> bool:
    return a[0] + a[6] < b[0] + b[7] and b[0] + b[6] < a[0] + a[7]
