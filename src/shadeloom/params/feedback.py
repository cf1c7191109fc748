"""The one thing that carries state from a frame to the next."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, NoReturn

import numpy as np

from shadeloom import lang
from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.frames.view import View, pixel_format
from shadeloom.params.kinds import Feed, Held, Kind

_PLANAR = pixel_format("float32", 4, None, 1)


@dataclass(frozen=True, eq=False, kw_only=True)
class Previous(lang.Image):
    """A traced `Feedback`: the effect's last result, or zeros if there is none."""

    exists: lang.Bool
    age: lang.Float
    """The seconds from that frame to this one."""


def in_memory(size: tuple[int, int]) -> View:
    """Planar, which the CPU reads and writes without shuffling, and of one format at any size."""
    planes = np.zeros((4, size[1], size[0]), np.float32)
    if planes.nbytes >= 2**31:
        raise BadValueError(
            f"a {size[0]}x{size[1]} frame is too large for feedback; its buffer would pass 2 GB"
        )
    pitch, plane = planes.strides[1], planes.strides[0]
    return View(_PLANAR, (planes.ctypes.data, *size, pitch, 4, plane, 0, planes.nbytes), planes)


NOTHING = in_memory((2, 2))


@dataclass
class Slot:
    """Stands for a buffer until the program that runs says where that must live."""

    feedback: Feedback

    def view(self, time: float) -> View:
        return NOTHING


class _FeedbackKind(Kind):
    name = "feedback"
    has_state = True

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        if not isinstance(value, Feedback):
            raise BadTypeError(f"takes an sl.Feedback(), not {type(value).__name__}")
        return Held(value, (0, 0.0), (Slot(value), Slot(value)), numbers_at=value.numbers_at)

    def trace(self, held: Held, feed: Feed) -> Previous:
        count, age = map(feed.number, held.numbers)
        last, _ = (feed.image(source, data=False) for source in held.sources)
        return Previous(**vars(last) | {"occupied": count > 0}, exists=count > 0, age=age)

    def literal(self, value: Any) -> Any:
        return ()  # what it holds is no part of a look's text


class Feedback:
    """As an effect's parameter, that effect's own result for the previous frame, in float."""

    _kind: ClassVar[Kind] = _FeedbackKind()

    def __init__(self) -> None:
        self.buffers: list[Any] = [None, None]  # the last result, and the one before, to draw over
        self.drawn_at: float | None = None

    def reset(self) -> None:
        """Forget the previous frame."""
        self.drawn_at = None

    def numbers_at(self, time: float) -> tuple[int, float]:
        return (0, 0.0) if self.drawn_at is None else (1, time - self.drawn_at)

    def __repr__(self) -> str:
        return "Feedback()"

    def __deepcopy__(self, memo: object) -> Feedback:
        return Feedback()

    def __reduce__(self) -> NoReturn:
        raise BadTypeError(
            "a look with a Feedback needs its frames in order, in one process, so it cannot be pickled; "
            "to give each worker a whole clip, send it repr(look), and call sl.parse_look there"
        )
