"""`process`: a look, over whatever a path holds."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from shadeloom.data.color import ColorLike
from shadeloom.effect import Backend, Effect
from shadeloom.errors import BadValueError, Error
from shadeloom.formats.files import StrPath, accessing, as_path, quoted
from shadeloom.formats.images import check_quality
from shadeloom.formats.sequences import sequence_of
from shadeloom.formats.video import CONTAINERS, Codec, Hdr
from shadeloom.jobs.clips import check_hdr, check_seconds
from shadeloom.jobs.folders import is_many, pair_up, run_all
from shadeloom.jobs.one_file import Job, Progress
from shadeloom.jobs.shots import _OnBackground
from shadeloom.jobs.threads import core_count
from shadeloom.jobs.writing import TARGET_EXTENSIONS, Target
from shadeloom.looks import look_from


def process(
    source: StrPath | Sequence[StrPath],
    target: StrPath,
    look: Effect | StrPath,
    *,
    time: float | None = None,
    frame: int | None = None,
    start: float | None = None,
    end: float | None = None,
    duration: float | None = None,
    fps: float | None = None,
    hdr: Hdr | None = None,
    codec: Codec | None = None,
    quality: int | None = None,
    codec_options: Mapping[str, object] | None = None,
    plays: int | None = None,
    dither: bool = True,
    metadata: bool = True,
    background: ColorLike | None = None,
    format: str | None = None,
    jobs: int | None = None,
    backend: Backend = "auto",
    overwrite: bool = False,
    progress: Progress = lambda share: None,
    on_failure: Callable[[Error], None] = lambda error: None,
) -> list[Path]:
    """Run a look over a still, an animation, a video, a numbered sequence, a folder, a glob or a list.

    It is `shadeloom apply`, with the same options, and returns the paths written. With many files `target`
    is a folder; each failure goes to `on_failure`, the rest go on, and `SomeFilesFailedError` is raised at
    the end. `progress` is told the share that is done, from 0 to 1.
    """
    look = look_from(look)
    if background is not None:
        look |= _OnBackground(background)
    check_seconds("time", abs(time) if isinstance(time, int | float) else time)
    if (time is not None or frame is not None) and (start, end, duration) != (None, None, None):
        raise BadValueError("--time and --frame pick one frame; leave them out to use a range")
    if jobs is not None and not (isinstance(jobs, int) and jobs > 0):
        raise BadValueError(f"jobs is how many files to work on at once, not {jobs!r}")
    check_hdr(hdr)
    check_quality(target, quality)
    job = Job(look, backend, time, frame, start, end, duration, fps, hdr)
    sources: list[Any] = list(source) if isinstance(source, list | tuple) else [source]
    if not sources:
        raise BadValueError("there are no files to process")

    is_folder = os.path.isdir(as_path(target)) or str(target).endswith(("/", os.sep))  # noqa: PTH112
    if len(sources) == 1 and not is_many(sources[0]) and not is_folder:
        if format:
            raise BadValueError(f"the extension of {quoted(target)} picks its format; leave out --format")
        if not sequence_of(sources[0]):
            with accessing(sources[0], "read"):
                as_path(sources[0]).stat()
        job.run(
            sources[0],
            Target(target, codec, quality, codec_options, plays, dither, overwrite, metadata),
            progress,
        )
        return [as_path(target)]

    folder = as_path(target)
    if not is_folder and (folder.exists() or folder.suffix.lower() in TARGET_EXTENSIONS):
        raise BadValueError(
            f"{quoted(target)} is one file, and each input needs its own; give a folder, or read numbered "
            "frames as in frame_%04d.png"
        )

    def work(file: Path, result: Path, advance: Progress) -> None:
        video = result.suffix.lower() in CONTAINERS
        encoding = (codec, quality, codec_options) if video else (None, quality, None)
        numbered = not video and sequence_of(file) is not None
        job.run(file, Target(result, *encoding, plays, dither, overwrite, metadata, numbered), advance)

    return run_all(pair_up(sources, folder, format), work, jobs or core_count(), progress, on_failure)
