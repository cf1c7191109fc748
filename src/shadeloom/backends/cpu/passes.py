"""A plan's passes as machine code, and where each finds its numbers in a frame's block."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shadeloom.backends.cpu import byte_tables, target
from shadeloom.backends.cpu.kernel import kernel_source
from shadeloom.backends.cpu.memory import GEOMETRY_WORDS
from shadeloom.backends.cpu.splats import BINS, BinnedPlan
from shadeloom.backends.cpu.streams import stepper
from shadeloom.backends.cpu.threads import driver
from shadeloom.compiler.plan import Kernel
from shadeloom.frames.view import PixelFormat, pixel_format
from shadeloom.ir import Varies, walk


def signatures(
    plan: BinnedPlan, formats: Sequence[PixelFormat], out: PixelFormat
) -> list[tuple[Kernel, tuple[PixelFormat, ...], PixelFormat]]:
    """Each pass's kernel, with the formats of its images and of its target."""
    stored = [
        pixel_format("float32", each.kernel.channels, None, 1, padded=True) for each in plan.passes[:-1]
    ]
    every = [*formats, *[BINS] * len(plan.splats), *stored, out]
    return [
        (each.kernel, tuple(every[image] for image in each.images), every[plan.inputs + index])
        for index, each in enumerate(plan.passes)
    ]


class CompiledKernel(NamedTuple):
    code: target.Compiled
    table_bytes: int


@lru_cache(maxsize=512)
def compile_kernel(kernel: Kernel, formats: tuple[PixelFormat, ...], out: PixelFormat) -> CompiledKernel:
    text, table_bytes = kernel_source(kernel, formats, out, target.host())
    return CompiledKernel(target.Compiled(text, "kernel"), table_bytes)


class CompiledPlan:
    """A block holds the uniforms; geometries of the inputs, the target and our own; and tables' addresses."""

    def __init__(self, plan: BinnedPlan, formats: Sequence[PixelFormat], out: PixelFormat) -> None:
        driver()
        if len(plan.passes) > 1:
            stepper()
        self.plan = plan
        self.signatures = signatures(plan, formats, out)
        self.kernels = [compile_kernel(*signature) for signature in self.signatures]
        self.costs = [_cost(each.kernel) for each in plan.passes]
        self.first_table = self.word_of(plan.inputs + len(plan.passes) + 2)  # two for a byte table
        self.places = [self._places(index) for index in range(len(plan.passes))]
        self.calls = [
            (kernel.code.address, places.ctypes.data)
            for kernel, places in zip(self.kernels, self.places, strict=True)
        ]
        alike = byte_tables.channels_alike(*self.signatures[-1], target.host())
        self.look_up = (
            None if alike is None else byte_tables.look_up_kernel(self.signatures[-1][1][0], out, alike)
        )

    def _places(self, index: int) -> NDArray[np.int32]:
        each = self.plan.passes[index]
        images = map(self.word_of, (self.plan.inputs + index, *each.images))
        return np.array([*images, self.first_table + index, *each.uniforms], np.int32)

    def word_of(self, image: int) -> int:
        inputs, result = self.plan.inputs, self.plan.inputs + len(self.plan.passes) - 1
        position = image if image < inputs else inputs if image == result else image + (image < result)
        return len(self.plan.uniforms) + GEOMETRY_WORDS * position


def _cost(kernel: Kernel) -> int:
    """Roughly the operations for each pixel. It only decides how work is shared out."""
    return 20 + sum(8 if node.varies & Varies.LOOPS else 1 for node in walk(filter(None, kernel.outputs)))
