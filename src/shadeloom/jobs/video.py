"""Drawing frames straight into a video's planes, while the last ones are encoded."""

from __future__ import annotations

import itertools
import warnings
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from shadeloom.errors import BadValueError
from shadeloom.formats.files import StrPath, quoted
from shadeloom.formats.video.codecs import choose_encoding
from shadeloom.formats.video.library import library
from shadeloom.formats.video.storage import RGB, Storage, planes_of
from shadeloom.formats.video.writing import Timeline, video_writer
from shadeloom.jobs.clips import Clip, frame_rate
from shadeloom.jobs.planes import _Subsampled, _ToPlanes
from shadeloom.jobs.shots import Shot
from shadeloom.jobs.threads import for_each

if TYPE_CHECKING:
    from shadeloom.jobs.writing import Target

_FINE_TICK = Fraction(1, 120_000)  # it divides the frames of all the usual rates


def write_video(shots: Iterator[Shot], target: Target, like: Clip | None) -> None:
    first, path = next(shots), target.path
    size, alpha = first.size_and_alpha()
    source = like.video if like else None
    if like and source and source.unlike_srgb and like.hdr in ("convert", "lut"):
        source = source.as_bt709()
    deep = first.planes[0].dtype != np.uint8
    wanted = source.storage if source else Storage(16 if deep else 8, (1, 1), matrix=RGB, full_range=True)
    encoding = choose_encoding(
        path, replace(wanted, alpha=alpha), size, target.codec, target.quality, target.codec_options or {}
    )
    if source and encoding.storage.bits < source.storage.bits:
        problem = f"its codec keeps {encoding.storage.bits} of the source's {source.storage.bits} bits"
        warnings.warn(f"{quoted(path)}: {problem}; a lossless .mkv keeps them all", stacklevel=2)
    painter = Painter(path, size, encoding.storage)
    with video_writer(
        path,
        size,
        encoding,
        _timeline(first, like),
        source,
        metadata=target.metadata,
        overwrite=target.overwrite,
    ) as encode:
        drawn = ((painter.paint(shot), shot.time, shot.duration) for shot in itertools.chain([first], shots))
        for_each(lambda each: encode(*each), drawn)


def _timeline(first: Shot, like: Clip | None) -> Timeline:
    if like is None:
        return Timeline(_FINE_TICK, frame_rate(min(max(1 / first.duration, 1), 1000)), first.time)
    cut = like.start > 0
    return Timeline(like.tick, like.rate, first.time if cut else 0.0, cut, like.end is not None)


class Painter:
    def __init__(self, path: StrPath, size: tuple[int, int], storage: Storage) -> None:
        self.path, self.size, self.storage = path, size, storage
        self.whole = np.empty((4, size[1], size[0]), storage.dtype)  # every plane at full size
        self.subsampled = _Subsampled(*storage.steps)  # type: ignore[arg-type]

    def paint(self, shot: Shot) -> Any:
        """A new PyAV frame."""
        storage, cannot = self.storage, f"cannot write {quoted(self.path)}"
        size, alpha = shot.size_and_alpha()
        if size != self.size:
            raise BadValueError(
                f"{cannot}: the frame at {shot.time:.3f} seconds is {size[0]}x{size[1]}, but the first is "
                f"{self.size[0]}x{self.size[1]}; make them one size"
            )
        whole = self.whole[: 4 if alpha or storage.alpha else 3]
        stays_coarse = shot.storage is not None and shot.storage.steps == storage.steps
        look = _ToPlanes(storage, shot.look, shot.decoder(smooth=not stays_coarse))
        look.apply(shot.planes[0], whole.transpose(1, 2, 0), time=shot.time, backend=shot.backend)
        if alpha and not storage.alpha and whole[3].min() < storage.top:
            raise BadValueError(
                f"{cannot}: its codec cannot hold the transparency at {shot.time:.3f} seconds; choose a "
                "--background colour, or .webm, ProRes, or a lossless .mkv"
            )
        frame = library(self.path).VideoFrame(*size, storage.name)
        for drawn, plane in zip(whole, planes_of(frame, storage), strict=False):
            if drawn.shape == plane.shape:
                plane[...] = drawn
            else:
                self.subsampled.apply(drawn, plane, backend=shot.backend)
        return frame
