"""Running a look that has feedback: each such effect's result is drawn first, into its own buffer."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING, Any

from shadeloom.errors import BadValueError
from shadeloom.frames.view import View
from shadeloom.params.feedback import NOTHING, Feedback, in_memory

if TYPE_CHECKING:
    from shadeloom.runtime.program import Program


class _Buffer:
    def __init__(self, size: tuple[int, int], context: object) -> None:
        self.size, self.context = size, context
        if context is None:
            self.view = in_memory(size)
        else:
            from shadeloom.backends.gl import hosted

            self.view = hosted.own_texture(self, size)


def _current_host() -> object:
    from shadeloom.backends.gl import contexts

    return contexts.host()


def attach(program: Program, sources: list[Any], views: list[View]) -> list[Feedback]:
    """Put each previous result among the views. One from another context is forgotten."""
    context = _current_host() if program.on_gpu else None
    feedbacks: list[Feedback] = [sources[slot].feedback for slot in program.feedbacks]
    if len(set(feedbacks)) < len(feedbacks):
        raise BadValueError("one Feedback is used twice in this look; give each effect its own")
    for slot, feedback in zip(program.feedbacks, feedbacks, strict=True):
        last = feedback.buffers[0]
        if last is None or last.context is not context:
            feedback.buffers[0] = last = _Buffer(NOTHING.size, context)  # zeros
        views[slot] = views[slot + 1] = last.view
    return feedbacks


def _can_overwrite(program: Program, slot: int, uniforms: Sequence[float], layout: Sequence[int]) -> bool:
    """Whether a last result is read only by the pass that draws the next, and only at the pixel it draws."""
    own = program.feedbacks[slot].plan
    if slot in own.scattered and uniforms[own.scattered[slot]]:
        return False
    passes = list(compress(own.passes[:-1], layout[2::3]))
    for drawing in (program, *program.feedbacks.values()):
        if drawing.plan is not own:
            passes += drawing.plan.passes
    return not any(slot in each.images for each in passes)


def draw(
    program: Program, feedbacks: list[Feedback], views: list[View], numbers: list[float], *, rehearse: bool
) -> None:
    for (slot, drawing), feedback in zip(program.feedbacks.items(), feedbacks, strict=True):
        uniforms, layout = drawing.evaluate(numbers)
        (last, spare), size = feedback.buffers, (layout[-3], layout[-2])
        if last.size == size and last.context is None and _can_overwrite(program, slot, uniforms, layout):
            spare = feedback.buffers[1] = last  # half the memory, and half the traffic
        elif spare is None or spare is last or spare.size != size or spare.context is not last.context:
            spare = feedback.buffers[1] = _Buffer(size, last.context)
        runner = drawing.runner(spare.view.format)
        (runner.warm_up if rehearse else runner.run)(uniforms, layout, views[:-1], spare.view)
        views[slot + 1] = spare.view
        if not rehearse:
            feedback.buffers.reverse()
            feedback.drawn_at = numbers[0]
        elif feedback.drawn_at is None:
            feedback.buffers[0] = _Buffer(size, last.context)
