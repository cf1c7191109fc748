"""Reading the frames of any file: a still, an animation, a video or a numbered sequence."""

from __future__ import annotations

import contextlib
import itertools
import math
import numbers
import warnings
from collections.abc import Generator, Iterable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, get_args

from shadeloom.errors import BadValueError, MissingFileError, suggest
from shadeloom.formats.files import StrPath, as_path, quoted
from shadeloom.formats.frame import Frame
from shadeloom.formats.images import load_image
from shadeloom.formats.sequences import Sequence, sequence_of
from shadeloom.formats.video import VIDEO_EXTENSIONS, Hdr
from shadeloom.jobs.shots import Shot
from shadeloom.jobs.threads import core_count, in_order, read_ahead

if TYPE_CHECKING:
    from shadeloom.formats.animation.reading import Animation
    from shadeloom.formats.video.reading import Video

USUAL_FPS = 30
MAX_FPS = 1000
_EPSILON = 1e-6  # seconds; the same moment, reached by different sums

Shots = Generator[Shot, None, None]


def frame_rate(fps: float) -> Fraction:
    """Exact: 29.97 is taken for the 30000/1001 that it stands for."""
    if not (isinstance(fps, numbers.Real) and 1 / MAX_FPS <= fps <= MAX_FPS):
        raise BadValueError(f"fps must be a number from {1 / MAX_FPS} to {MAX_FPS}, not {fps!r}")
    broadcast = Fraction(1000 * round(fps), 1001)
    if fps > 20 and abs(broadcast - fps) < 0.005:
        return broadcast
    return Fraction(float(fps)).limit_denominator(1001)


def check_seconds(name: str, value: float | None) -> None:
    if value is not None and not (isinstance(value, numbers.Real) and 0 <= value < 1e12):
        raise BadValueError(f"{name} must be a number of seconds, 0 or more, not {value!r}")


def check_hdr(hdr: Hdr | None) -> None:
    if hdr is not None and hdr not in get_args(Hdr):
        raise BadValueError(f"hdr cannot be {hdr!r}; {suggest(str(hdr), get_args(Hdr))}")


class Clip:
    """A file's frames. Iterating reads them one at a time, upright, and can be repeated."""

    def __init__(
        self,
        path: StrPath,
        *,
        start: float | None = None,
        end: float | None = None,
        duration: float | None = None,
        fps: float | None = None,
        hdr: Hdr | None = None,
    ) -> None:
        check_hdr(hdr)
        for name, value in (("start", start), ("end", end), ("duration", duration)):
            check_seconds(name, value)
        if end is not None and duration is not None:
            raise BadValueError("give an end or a duration, not both")
        self.path, self.start, self.hdr = path, float(start or 0), hdr
        self.end = end if duration is None else self.start + duration
        if self.end is not None and self.end <= self.start:
            raise BadValueError(f"nothing lies between {self.start:g} and {self.end:g} seconds; end later")
        self.fps = None if fps is None else frame_rate(fps)
        self.sequence = sequence_of(path)
        self.numbers = _numbers_of(self.sequence) if self.sequence else []
        self.video, self.animation = (None, None) if self.sequence else _opened(path)

    @property
    def moves(self) -> bool:
        """Whether the file itself has more than one frame."""
        return bool(self.video or self.animation or self.sequence)

    @property
    def plays(self) -> int:
        """How many times it plays; 0 is for ever."""
        return self.animation.plays if self.animation else 0

    @property
    def rate(self) -> Fraction:
        """Frames a second. It is only nominal where frames have their own durations."""
        return self.fps or (self.video.rate if self.video else Fraction(USUAL_FPS))

    @property
    def tick(self) -> Fraction:
        """The unit of which every frame's time is a multiple."""
        if self.video and not self.fps:
            return self.video.tick
        return Fraction(1, 1000) if self.animation and not self.fps else 1 / self.rate

    def share_done(self, count: int, time: float) -> float:
        """About how much of the work is done when `count` frames, reaching `time`, have been read."""
        if self.animation and self.end is None and not self.fps:
            return count / len(self.animation.indices)
        length = float((self.numbers[-1] - self.numbers[0] + 1) / self.rate) if self.numbers else None
        ends = [each for each in (self.end, length, self.video and self.video.end) if each]
        return min((time - self.start) / max(min(ends) - self.start, _EPSILON), 1.0) if ends else 0.0

    def __iter__(self) -> Iterator[Frame]:
        with contextlib.closing(self.shots()) as shots:
            for shot in shots:
                frame = shot.drawn()
                yield frame if self.moves else frame._replace(pixels=frame.pixels.copy())

    def shots(self) -> Shots:
        """The frames that start within the range, and the part within it of one that lasts long."""
        end, usual = math.inf if self.end is None else self.end, float(1 / self.rate)
        found = False
        with contextlib.closing(self.every_shot(self.start)) as every:
            steady = not self.moves or (self.fps and not self.sequence)
            for shot in _resampled(every, self.start, self.rate) if steady else every:
                if shot.time >= end - _EPSILON or (found and not self.moves and self.end is None):
                    break
                until = shot.time + shot.duration
                if shot.time < self.start - _EPSILON:
                    if until <= self.start + usual + 1e-3:
                        continue
                    shot = shot.at(self.start, until - self.start)
                found = True
                yield shot.at(shot.time, end - shot.time) if until > end + usual else shot
        if not found:
            raise BadValueError(f"{quoted(self.path)} has no frame that starts in the range; choose another")

    def shots_to(self, time: float | None, index: int | None, *, all_before: bool) -> Shots:
        """The frame that shows at `time`, or the one at `index`, after those before it if asked."""
        count, end = 0, 0.0
        with contextlib.closing(self.every_shot(0 if all_before else time or 0)) as every:
            for count, shot in enumerate(every, 1):
                end = shot.time + shot.duration
                wanted = count - 1 == index if time is None else time < end - _EPSILON
                if wanted or all_before:
                    yield shot
                if wanted:
                    return
        if time is None:
            raise BadValueError(f"{quoted(self.path)} has no frame {index}; choose from 0 to {count - 1}")
        raise BadValueError(
            f"{quoted(self.path)} ends at {end:.3f} seconds; choose an earlier time than {time:g}"
        )

    def every_shot(self, start: float) -> Shots:
        """From no later than the frame that shows at `start`. A still is one frame that lasts for ever."""
        if self.video:
            yield from self._filmed(self.video, start)
        elif self.animation:
            with contextlib.closing(self.animation.frames()) as frames:
                yield from map(Shot.of, frames)
        elif self.sequence:
            yield from self._numbered(self.sequence, start)
        else:
            yield Shot.of(Frame(load_image(self.path), 0.0, math.inf))

    def _filmed(self, video: Video, start: float) -> Shots:
        to_sdr = None
        if video.unlike_srgb and self.hdr == "convert":
            from shadeloom.jobs.hdr import _ToSdr

            to_sdr = _ToSdr(video.tags)
        elif video.unlike_srgb and self.hdr is None:
            warnings.warn(
                f"{quoted(self.path)} is {video.unlike_srgb}, and its own numbers are used, which effects "
                "take for sRGB; set --hdr or hdr= to convert (to SDR), keep, or lut (if a LUT converts it)",
                stacklevel=2,
            )
        with contextlib.closing(read_ahead(video.pictures(start))) as pictures:
            yield from (Shot(*picture, to_sdr) for picture in pictures)

    def _numbered(self, sequence: Sequence, start: float) -> Shots:
        def seconds(number: int) -> float:
            return float((number - self.numbers[0]) / self.rate)

        def load(span: tuple[int, int]) -> Shot:
            time, end = map(seconds, span)
            return Shot.of(Frame(load_image(sequence.file(span[0])), time, end - time))

        spans = itertools.pairwise([*self.numbers, self.numbers[-1] + 1])
        wanted = (span for span in spans if seconds(span[1]) > start or span[0] == self.numbers[-1])
        yield from in_order(load, wanted, min(core_count(), 8))


def _opened(path: StrPath) -> tuple[Video | None, Animation | None]:
    if as_path(path).suffix.lower() in VIDEO_EXTENSIONS:
        from shadeloom.formats.video.reading import open_video

        return open_video(path), None
    from shadeloom.formats.animation.reading import open_animation

    return None, open_animation(path)


def _numbers_of(sequence: Sequence) -> list[int]:
    if not (found := sequence.numbers()):
        raise MissingFileError(
            f"cannot read {quoted(sequence.path)}: no file is named like {quoted(sequence.file(1).name)}; "
            "check the folder and the count of digits"
        )
    if gaps := [before + 1 for before, after in itertools.pairwise(found) if after > before + 1]:
        problem = f"frames are missing, from number {gaps[0]}; the one before each gap stays on"
        warnings.warn(f"{quoted(sequence.path)}: {problem}", stacklevel=2)
    return found


def _resampled(shots: Iterable[Shot], start: float, rate: Fraction) -> Iterator[Shot]:
    count, step = 0, float(1 / rate)
    for shot in shots:
        # A timestamp may have been rounded to a millisecond.
        while (time := start + float(count / rate)) < shot.time + shot.duration - min(1e-3, step / 2):
            yield shot.at(time, step)
            count += 1


def read_frames(
    path: StrPath,
    *,
    start: float | None = None,
    end: float | None = None,
    duration: float | None = None,
    fps: float | None = None,
    hdr: Hdr | None = None,
) -> Clip:
    """The frames of a video, an animation, a numbered sequence or a still, each with its time.

    `fps` is a sequence's or a still's rate. Other files are resampled to it, and otherwise keep their timing.
    `hdr="convert"` gives an HDR or wide-gamut video's frames as sRGB, in place of its own numbers.
    """
    return Clip(path, start=start, end=end, duration=duration, fps=fps, hdr=hdr)
