"""Rewriting a kernel's graph for its pixel formats and the processor, ahead of writing it out."""

from collections.abc import Sequence

from shadeloom import lang
from shadeloom.backends.cpu import maths, texels
from shadeloom.backends.cpu.scaling import scaled
from shadeloom.backends.cpu.settling import settled, summed_as_integers
from shadeloom.backends.cpu.target import Target
from shadeloom.backends.lowering import channels_for, expand
from shadeloom.compiler.plan import Kernel
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Node


def lowered(
    kernel: Kernel, formats: Sequence[PixelFormat], out: PixelFormat, target: Target
) -> Sequence[Node | None]:
    """A value for each channel of `out`, made only of operations that have an instruction."""
    outputs = kernel.outputs[: out.channels] if out.padded else _encoded(kernel, out, target)
    outputs = summed_as_integers(settled(expand(outputs, maths.SRGB), formats), formats)
    outputs = expand(outputs, maths.POLYNOMIALS)
    return outputs if target.can_floor else expand(outputs, maths.WITHOUT_SSE4)


def _encoded(kernel: Kernel, out: PixelFormat, target: Target) -> Sequence[Node | None]:
    channels = channels_for(kernel.outputs, out)
    if out.white == 1:
        return channels
    whole = scaled(channels, out.white)
    if texels.saturates(out.dtype, out.step, target):
        return whole
    return [lang.clamp(lang.Float(channel), 0, out.white).nodes[0] for channel in whole]
