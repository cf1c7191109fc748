"""A look, from one source to one target."""

import contextlib
import copy
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from shadeloom import fx
from shadeloom.effect import Backend, Effect
from shadeloom.errors import BadFileError, BadValueError
from shadeloom.formats.files import StrPath, quoted
from shadeloom.formats.frame import Frame
from shadeloom.formats.images import load_image
from shadeloom.formats.video import Hdr
from shadeloom.jobs.clips import Clip
from shadeloom.jobs.shots import Shot
from shadeloom.jobs.writing import Target

Progress = Callable[[float], None]  # is told the share that is done, from 0 to 1


@dataclass(frozen=True)
class Job:
    """What to draw, of any source."""

    look: Effect
    backend: Backend
    time: float | None
    frame: int | None
    start: float | None
    end: float | None
    duration: float | None
    fps: float | None
    hdr: Hdr | None

    def run(self, source: StrPath, target: Target, progress: Progress) -> None:
        try:
            self._run(source, target, progress)
        except MemoryError:
            raise BadFileError(f"{quoted(source)} needs more memory than is free; scale it down") from None

    def _hdr_for(self, target: Target) -> Hdr | None:
        """A still cannot be tagged as HDR, so convert for one, unless a LUT may be there to do that."""
        if self.hdr or target.is_video or any(isinstance(each, fx.Lut) for each in self.look._nested()):
            return self.hdr
        return "convert"

    def _run(self, source: StrPath, target: Target, progress: Progress) -> None:
        hdr = self._hdr_for(target)
        clip = Clip(source, start=self.start, end=self.end, duration=self.duration, fps=self.fps, hdr=hdr)
        look = copy.deepcopy(self.look) if self.look.has_state else self.look  # no file sees another's frames

        def with_look(shots: Iterable[Shot]) -> Iterator[Shot]:
            for count, shot in enumerate(shots):
                progress(clip.share_done(count, shot.time))
                yield replace(shot, look=look, backend=self.backend)

        picked = self.time is not None or self.frame is not None
        if not picked and (clip.moves or clip.end is not None):
            if clip.video and target.extension == ".png" and not target.sequence:
                raise BadValueError(
                    f"{quoted(source)} is a video; pick a frame with --time, number the files as in "
                    "out_%04d.png, or write an .apng"
                )
            with contextlib.closing(clip.shots()) as shots:
                target.write(with_look(shots), clip)
        elif target.is_video or target.sequence:
            fix = "leave out --time and --frame" if picked else "say how long it lasts with --duration"
            raise BadValueError(
                f"cannot write {quoted(target.path)} from one frame of {quoted(source)}; {fix}"
            )
        elif clip.moves:
            if self.time is not None and self.frame is not None:
                raise BadValueError(f"--time and --frame each pick a frame of {quoted(source)}; give one")
            # A look with feedback needs the frames before the one that is wanted.
            with contextlib.closing(clip.shots_to(self.time, self.frame, all_before=look.has_state)) as shots:
                last = None
                for shot in with_look(shots):
                    if last:
                        last.drawn()
                    last = shot
            assert last
            target.write_still(last, clip)
        else:
            still = Shot.of(Frame(load_image(source, frame=self.frame), self.time or clip.start, 0.0))
            target.write_still(next(with_look([still])), clip)
        progress(1.0)
