"""Drawing one pass of a user's full-screen shader."""

import math
import time as clock
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from shadeloom.assets.shader import Stages
from shadeloom.backends.gl import constants as GL
from shadeloom.backends.gl import places
from shadeloom.backends.gl.device import Device
from shadeloom.backends.gl.foreign.description import GlslPass
from shadeloom.backends.gl.foreign.diagnostics import Code
from shadeloom.backends.gl.foreign.fullscreen import fullscreen
from shadeloom.backends.gl.foreign.legacy import OURS
from shadeloom.backends.gl.foreign.textures import NOTHING, Binder, Drawn
from shadeloom.backends.gl.programs import Program
from shadeloom.errors import BadFileError, BadValueError
from shadeloom.formats import dialects
from shadeloom.formats.files import quoted
from shadeloom.formats.glsl import ShaderText
from shadeloom.frames.view import PixelFormat, View

FRAME_RATE = 60  # a look is a pure function of time, so frames are counted at a fixed rate
_LAST_DATE = 2**34


class Target(NamedTuple):
    place: places.Place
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
    device, (place, size, out) = binder.device, target
    if how.reload:
        how.shader.refresh()
    read, program = how.shader.built((how, out), lambda stages: _linked(device, how, stages, out))
    settings = dict(how.own_sampling)
    units: dict[int | None, int] = {}  # by image; samplers that have none share a unit
    for uniform in program.uniforms.values():
        name = uniform.name.removeprefix(OURS)
        if uniform.gl_type == GL.SAMPLER_2D:
            index = read.images.get(name)
            if index not in units:
                units[index] = len(units)
                image, channels = (
                    (NOTHING, (0, 1, 2, 3)) if index is None else (images[index], how.channels[index])
                )
                binder.bind(
                    units[index], image, channels, settings.get(name, how.sampling), read.bottom_first
                )
            uniform.set([units[index]])
        elif name in read.numbers:
            uniform.set(numbers[read.numbers[name]])
        else:
            sizes = (
                images[read.images[each]].size if each in read.images else (0, 0)
                for each in dialects.CHANNELS
            )
            uniform.set(_automatic(name, uniform.dimension, numbers[0], size, sizes))
    places.draw_on(device, place, size)
    if "discard" in read.text.words:
        device.gl.clear(GL.COLOR, 0, 0, 0, how.opaque)
    binder.draw(program)


def _linked(device: Device, how: GlslPass, stages: Stages, out: PixelFormat) -> tuple[_Reading, Program]:
    read = reading(how, stages[0], out)
    program = read.code.link(device)
    _check(how, read.text, program)
    return read, program


@lru_cache(maxsize=256)
def _check(how: GlslPass, text: ShaderText, program: Program) -> None:
    """Refuse a shader with a uniform that cannot be filled."""
    title = quoted(text.name)
    active = {name.removeprefix(OURS): each for name, each in program.uniforms.items()}
    for name, count in how.uniforms:
        if name in active:
            size, is_single = active[name].dimension, name in text.uniforms and text.uniforms[name].count == 0
            if count != size if is_single else count % size:
                raise BadValueError(
                    f"{title}: the uniform {name!r} takes {size} numbers, not {count}; assign it again"
                )
    for name, each in text.uniforms.items():
        if (
            name in active
            and "sampler" in each.type
            and (active[name].gl_type != GL.SAMPLER_2D or each.count != 0)
        ):
            raise BadFileError(f"{title}: {name!r} cannot be given an image; make it a single sampler2D")
    for name in program.blocks:
        raise BadFileError(f"{title}: the uniform block {name!r} cannot be filled; use plain uniforms")


def _automatic(
    name: str, dimension: int, time: float, size: tuple[int, int], channels: Iterable[tuple[int, int]]
) -> Sequence[float]:
    """The value of a uniform that has not been set, if it is one that engines supply."""
    match "iResolution" if name == "target_size" else dialects.automatic(name), dimension:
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
    return ()
