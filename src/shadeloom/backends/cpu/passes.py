"""A plan's passes as machine code, and where each finds its numbers in a frame's block."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from shadeloom.backends.cpu import byte_tables, target
from shadeloom.backends.cpu.kernel import kernel_text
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


@lru_cache(maxsize=512)
def compile_kernel(kernel: Kernel, formats: tuple[PixelFormat, ...], out: PixelFormat) -> target.Compiled:
    return target.Compiled(kernel_text(kernel, formats, out, target.host()), "kernel")


class CompiledPlan:
    """A block holds the uniforms, and then geometries: the inputs', the target's, and those of our own."""

    def __init__(self, plan: BinnedPlan, formats: Sequence[PixelFormat], out: PixelFormat) -> None:
        driver()
        if len(plan.passes) > 1:
            stepper()
        self.plan, self.out = plan, out
        self.signatures = signatures(plan, formats, out)
        self.kernels = [compile_kernel(*signature) for signature in self.signatures]
        self.costs = [_cost(each.kernel) for each in plan.passes]
        self.places = [
            np.array([*map(self.word_of, (plan.inputs + index, *each.images)), *each.uniforms], np.int32)
            for index, each in enumerate(plan.passes)
        ]
        self.calls = [
            (kernel.address, places.ctypes.data)
            for kernel, places in zip(self.kernels, self.places, strict=True)
        ]
        alike = byte_tables.channels_alike(*self.signatures[-1], target.host())
        self.look_up = None if alike is None else byte_tables.look_up_kernel(out, alike)

    def word_of(self, image: int) -> int:
        inputs, result = self.plan.inputs, self.plan.inputs + len(self.plan.passes) - 1
        position = image if image < inputs else inputs if image == result else image + (image < result)
        return len(self.plan.uniforms) + GEOMETRY_WORDS * position


def _cost(kernel: Kernel) -> int:
    """Roughly the operations for each pixel. It only decides how work is shared out."""
    return 20 + sum(8 if node.varies & Varies.LOOPS else 1 for node in walk(filter(None, kernel.outputs)))
