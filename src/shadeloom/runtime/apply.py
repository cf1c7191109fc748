"""One frame through a look. This runs on every frame, so it does little and allocates no pixels."""

from __future__ import annotations

import numbers as number_types
from typing import Any, Literal

from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.frames import surfaces
from shadeloom.frames.gpu import Screen
from shadeloom.frames.view import View
from shadeloom.lang.pixel import FIRST_PARAMETER
from shadeloom.params.frames import kind_of, view_of
from shadeloom.params.parameterized import Edits
from shadeloom.runtime import feedback
from shadeloom.runtime.binding import binding_of
from shadeloom.runtime.program import Program, compiling

MAX_PIXELS = 2**30


def apply(look: Any, frame: Any, out: Any = None, *, time: float = 0.0, backend: str = "auto") -> Any:
    """Run the effect on a frame, and return `out`, or else a new frame of the same kind.

    A frame is a NumPy array, a PIL image, a pygame Surface, a moderngl texture or framebuffer, or
    `Screen()`. `out` may be the frame itself or another kind. `time` is in seconds.
    """
    views: list[View] = []
    try:
        program, _, uniforms, layout, out, target = bind(look, frame, out, time, backend, views, "draw")
        if layout:
            runner = program.runners.get(target.format) or program.runner(target.format)
            runner.run(uniforms, layout, views[:-1], target)
        if deliver := kind_of(out, "out").deliver:
            deliver(out, target)
        return out
    except BaseException:
        for view in views:
            surfaces.unlock(view)  # or the traceback would keep it locked
        raise


def prepare(look: Any, frame: Any, out: Any, backend: str) -> None:
    """Do all that a first `apply` does, except draw."""
    for _ in range(1 + look.has_state):  # the second time, feedback has its size
        views: list[View] = []
        program, _, uniforms, layout, _, target = bind(look, frame, out, 0.0, backend, views, "rehearse")
        program.runner(target.format).warm_up(uniforms, layout, views[:-1], target)


def bind(
    look: Any,
    frame: Any,
    out: Any,
    time: float,
    backend: str,
    views: list[View],
    purpose: Literal["draw", "rehearse", "plan"] = "plan",
    stretch: bool = False,
    again: bool = False,
) -> tuple[Program, list[float], tuple[float, ...], tuple[int, ...], Any, View]:
    """All but the last drawing of a frame. It fills `views` with the inputs and then the target.

    It returns the program, its numbers, uniforms and layout, `out`, and the target. The layout is empty
    if nothing is left to draw.
    """
    binding = binding_of(look)
    if type(time) is not float:
        if not isinstance(time, number_types.Real):
            raise BadTypeError(f"time is a number of seconds, not {type(time).__name__}")
        time = float(time)

    in_place = out is frame and not kind_of(frame, "the frame").deliver
    source = view_of(frame, "the frame", writable=in_place)
    views.append(source)
    for store, name in binding.sourced:
        for each in store[name].sources:
            views.append(each.view(time))
    formats = [view.format for view in views]
    target = source if in_place else None if out is None else view_of(out, "out", writable=True)
    views.append(target or source)

    numbers = [time, *views[-1].size, *binding.numbers(time)]
    key = (backend, stretch, views[-1].format.on_gpu, *formats)
    program = binding.programs.get(key) if type(backend) is str else None
    if program is None or binding.edits != Edits.count:
        with compiling:
            if binding.edits != Edits.count and not again:  # another thread may have changed the look
                views.clear()
                return bind(look, frame, out, time, backend, views, purpose, stretch, again=True)
            if program is None:
                program = Program(
                    look, len(numbers) - FIRST_PARAMETER, formats, backend, views[-1].format.on_gpu, stretch
                )
                program = binding.programs.setdefault(key, program)
    for extra in program.extra_sources:
        views.insert(-1, extra.view(time))
    if program.feedbacks:
        sources = [None, *(each for store, name in binding.sourced for each in store[name].sources)]
        feedbacks = feedback.attach(program, sources, views)
    for view in views:
        numbers += view.size

    uniforms, layout = program.evaluate(numbers)
    size = layout[-3:-1]
    if target is None:
        if size[0] * size[1] > max(MAX_PIXELS, source.size[0] * source.size[1]):
            raise BadValueError(
                f"the result would be {size[0]}x{size[1]}; the limit is {MAX_PIXELS:,} pixels"
            )
        out = kind_of(frame, "the frame").new_like(frame, source, size, 4 - source.format.channels % 2)
        target = views[-1] = view_of(out, "out", writable=True)
    elif target.size != size:
        if isinstance(out, Screen):  # a window has whatever size its user gives it
            views.clear()
            return bind(look, frame, out, time, backend, views, purpose, stretch=True)
        raise BadValueError(
            f"out is {target.size[0]}x{target.size[1]}, but the result is {size[0]}x{size[1]} "
            "(width x height); give one of that size, or put fx.Scale() in the chain"
        )
    if program.feedbacks and purpose != "plan":
        feedback.draw(program, feedbacks, views, numbers, rehearse=purpose == "rehearse")
    elif program.is_idle and purpose != "plan" and (purpose == "rehearse" or program.is_idle(numbers)[0][0]):
        if not in_place:
            program.copy.draw(numbers, views[:-1], target, rehearse=purpose == "rehearse")
        if purpose == "draw":
            layout = ()
    return program, numbers, uniforms, layout, out, target
