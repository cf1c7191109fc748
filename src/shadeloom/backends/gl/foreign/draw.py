"""Drawing one pass of a user's full-screen shader."""

import math
import time as clock
from collections.abc import Mapping, Sequence
from ctypes import c_float
from functools import lru_cache
from typing import NamedTuple

import moderngl

from shadeloom.assets.shader import Stages
from shadeloom.backends.gl import hosted
from shadeloom.backends.gl.device import Device
from shadeloom.backends.gl.foreign.description import GlslPass
from shadeloom.backends.gl.foreign.diagnostics import Code
from shadeloom.backends.gl.foreign.fullscreen import fullscreen
from shadeloom.backends.gl.foreign.textures import NOTHING, Binder, Drawn
from shadeloom.backends.gl.foreign.uniforms import SAMPLER_2D, Active, active_uniforms
from shadeloom.backends.gl.raw import Gl
from shadeloom.errors import BadFileError, BadValueError
from shadeloom.formats import dialects
from shadeloom.formats.files import quoted
from shadeloom.formats.glsl import ShaderText
from shadeloom.frames.view import PixelFormat, View

FRAME_RATE = 60  # a look is a pure function of time, so frames are counted at a fixed rate
_LAST_DATE = 2**34


class Target(NamedTuple):
    place: hosted.Place
    size: tuple[int, int]
    format: PixelFormat


class _Reading(NamedTuple):
    """How one text takes a pass's numbers and images."""

    text: ShaderText
    code: Code
    bottom_first: bool
    images: Mapping[str, int]  # by sampler
    numbers: Mapping[str, slice]


@lru_cache(maxsize=256)
def reading(how: GlslPass, text: ShaderText, out: PixelFormat) -> _Reading:
    dialect = how.dialect or dialects.dialect_of(text)
    images = {name: index for index, name in enumerate(how.samplers, 1)}
    if frame := dialects.frame_sampler(dialects.provided(text, dialect) | text.uniforms, images):
        images[frame] = 0
    numbers, start = {}, 1
    for name, count in how.uniforms:
        numbers[name], start = slice(start, start + count), start + count
    code = fullscreen(text, dialect, how.defines, out, how.opaque)
    return _Reading(text, code, dialects.is_bottom_first(dialect), images, numbers)


def draw_glsl(
    binder: Binder,
    how: GlslPass,
    numbers: Sequence[float],
    images: Sequence[View | Drawn],
    target: Target,
) -> None:
    device, gl, (place, size, out) = binder.device, binder.device.gl, target
    if how.reload:
        how.shader.refresh()
    read, drawable = how.shader.built((how, out), lambda stages: _linked(device, how, stages, out))
    settings = dict(how.own_sampling)
    units: dict[int | None, int] = {}  # by image; samplers that have none share a unit
    with binder:
        for name, active in active_uniforms(drawable.program).items():
            if active.gl_type == SAMPLER_2D:
                index = read.images.get(name)
                if index not in units:
                    units[index] = len(units)
                    image, channels = (
                        (NOTHING, (0, 1, 2, 3)) if index is None else (images[index], how.channels[index])
                    )
                    binder.bind(
                        units[index], image, channels, settings.get(name, how.sampling), read.bottom_first
                    )
                active.write([units[index]])
            elif name in read.numbers:
                active.write(numbers[read.numbers[name]])
            else:
                sizes = [
                    images[read.images[each]].size if each in read.images else (0, 0)
                    for each in dialects.CHANNELS
                ]
                active.write(_automatic(active, name, numbers[0], size, sizes))
        hosted.bind_framebuffer(device, Gl.FRAMEBUFFER, place)
        gl.Viewport(0, 0, *size)
        gl.Disable(Gl.SCISSOR_TEST)
        if "discard" in read.text.words:
            gl.ClearBufferfv(Gl.COLOR, 0, (c_float * 4)(0, 0, 0, how.opaque))
        drawable.render(moderngl.TRIANGLES, vertices=3)


def _linked(
    device: Device, how: GlslPass, stages: Stages, out: PixelFormat
) -> tuple[_Reading, moderngl.VertexArray]:
    read = reading(how, stages[0], out)
    drawable, title = read.code.link(device), quoted(read.text.name)
    active = active_uniforms(drawable.program)
    for name, count in how.uniforms:
        declared = read.text.uniforms.get(name)
        if name in active and not active[name].fits(count, is_array=not declared or declared.count != 0):
            size = active[name].uniform.dimension
            raise BadValueError(
                f"{title}: the uniform {name!r} takes {size} numbers, not {count}; assign it again"
            )
    for name, each in read.text.uniforms.items():
        if (
            name in active
            and "sampler" in each.type
            and (active[name].gl_type != SAMPLER_2D or each.count != 0)
        ):
            raise BadFileError(f"{title}: {name!r} cannot be given an image; make it a single sampler2D")
    for name in drawable.program:
        if isinstance(drawable.program[name], moderngl.UniformBlock):
            raise BadFileError(f"{title}: the uniform block {name!r} cannot be filled; use plain uniforms")
    return read, drawable


def _automatic(
    active: Active, name: str, time: float, size: tuple[int, int], channels: list[tuple[int, int]]
) -> Sequence[float] | None:
    """The value of a uniform that has not been set, if it is one that engines supply."""
    match "iResolution" if name == "target_size" else dialects.automatic(name), active.uniform.dimension:
        case "iResolution", 2 | 3:
            return (*size, 1)
        case "iTime" | "iChannelTime", 1:
            return (time,) * 4
        case "iTimeDelta", 1:
            return (1 / FRAME_RATE,)
        case "iFrameRate", 1:
            return (FRAME_RATE,)
        case "iFrame", 1 if math.isfinite(time):
            return (math.floor(time % 2**24 * FRAME_RATE + 1e-6),)
        case "iSampleRate", 1:
            return (44100,)
        case "iChannelResolution", 3:
            return [number for each in channels for number in (*each, each[0] > 0)]
        case "iDate", 4 if 0 <= time < _LAST_DATE:
            year, month, day, *_ = clock.gmtime(time)
            return year, month - 1, day, time % 86400
    return None
