"""Decoding a video's pictures."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from shadeloom.errors import BadFileError
from shadeloom.formats.files import StrPath, quoted
from shadeloom.formats.pixels import Pixels, check_size, upright
from shadeloom.formats.video.library import DECODING, damaged, library, open_input, reading
from shadeloom.formats.video.storage import (
    BT601,
    BT709,
    FULL_RANGE,
    LIMITED_RANGE,
    LUMA_OF_RED_AND_BLUE,
    RGB,
    UNSPECIFIED,
    Storage,
    planes_of,
)

_GREY = re.compile(r"(gray|ya)\d*(le|be)?")
PQ, HLG = 16, 18
WIDE_PRIMARIES = {  # x and y of red, green, blue and white
    9: (0.708, 0.292, 0.170, 0.797, 0.131, 0.046, 0.3127, 0.329),  # BT.2020
    11: (0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.314, 0.351),  # DCI-P3
    12: (0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329),  # Display P3
}
_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # FFmpeg's own skip a WebM's alpha
# From the signs of a display matrix's first four numbers to EXIF's orientations.
_ORIENTATIONS = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}


class Tags(NamedTuple):
    """What a file says of its colours, under PyAV's names."""

    colorspace: int = BT709
    color_range: int = LIMITED_RANGE
    color_primaries: int = BT709
    color_trc: int = BT709


class Picture(NamedTuple):
    planes: list[Pixels]  # upright
    storage: Storage
    time: float
    duration: float


@dataclass(frozen=True)
class Video:
    """A file's main video stream, as it is shown."""

    path: StrPath
    storage: Storage
    tags: Tags
    stored_size: tuple[int, int]
    orientation: int
    pixel_aspect: Fraction
    tick: Fraction
    rate: Fraction
    origin: float  # the timestamp that counts as time 0
    end: float | None

    @property
    def unlike_srgb(self) -> str | None:
        """What sets its colours far apart from sRGB's, if anything does."""
        wide = "wide-gamut" if self.tags.color_primaries in WIDE_PRIMARIES else None
        return {PQ: "HDR (PQ)", HLG: "HDR (HLG)"}.get(self.tags.color_trc, wide)

    def as_bt709(self) -> Video:
        """How it is to be written once its colours have been converted."""
        matrix = RGB if self.storage.matrix == RGB else BT709
        return replace(self, tags=Tags(), storage=replace(self.storage, matrix=matrix))

    def pictures(self, start: float = 0.0) -> Generator[Picture, None, None]:
        """From the one that shows at `start`, or from some earlier one."""
        with open_input(self.path) as file, reading(self.path):
            frames = self._timed(_frames_from(file, self.path, start + self.origin if start > 0 else None))
            for current, following in itertools.pairwise(itertools.chain(frames, [None])):
                assert current is not None
                frame, time = current
                # The durations that files give their frames are often in decoding order.
                duration = following[1] - time if following else self._last_duration(frame, time)
                yield self._picture(frame, time, duration)

    def _timed(self, frames: Iterator[Any]) -> Iterator[tuple[Any, float]]:
        last, step = None, max(round(1 / self.rate / self.tick), 1)
        for frame in frames:
            if (stamp := frame.best_effort_timestamp) is None:
                stamp = 0 if last is None else last + step
            last = stamp if last is None or stamp > last else last + step
            yield frame, float(last * self.tick) - self.origin

    def _last_duration(self, frame: Any, time: float) -> float:
        own = float(frame.duration * self.tick or 1 / self.rate)
        return self.end - time if self.end and self.tick / 2 < self.end - time < own + 1 else own

    def _picture(self, frame: Any, time: float, duration: float) -> Picture:
        storage = _storage(frame, self.path)
        as_stored = Storage.named(frame.format.name)
        if as_stored is None or (frame.width, frame.height) != self.stored_size:
            if _GREY.fullmatch(frame.format.name):  # with other tags, FFmpeg would change its numbers
                frame.colorspace, frame.color_range = UNSPECIFIED, FULL_RANGE
            frame = frame.reformat(*self.stored_size, format=storage.name, interpolation="BICUBIC")
        planes = [upright(plane, self.orientation) for plane in planes_of(frame, storage)]
        return Picture(planes, _turned(storage, self.orientation), time, duration)


def open_video(path: StrPath) -> Video:
    with open_input(path) as file, reading(path):
        stream = _main_stream(file, path)
        frame = next(_decoded(file, path, threads=False), None)
        if frame is None:
            raise damaged(path, "it has no frames")
        matrix = frame.side_data.get("DISPLAYMATRIX")
        turn = np.eye(2).ravel() if matrix is None else np.frombuffer(matrix, np.int32)[[0, 1, 3, 4]]
        orientation = _ORIENTATIONS.get(tuple(np.rint(turn / max(np.abs(turn).max(), 1)).tolist()), 1)
        aspect = Fraction(stream.sample_aspect_ratio or 1)
        # A broadcast stream's clock starts anywhere.
        arbitrary = file.format.flags & library(path).format.Flags.ts_discont.value
        origin = (file.start_time or 0) / 1e6 if arbitrary else 0.0
        end = _declared_end(file, stream)
        return Video(
            path,
            _turned(_storage(frame, path), orientation),
            Tags(*(getattr(frame, name) for name in Tags._fields)),
            (frame.width, frame.height),
            orientation,
            1 / aspect if orientation > 4 else aspect,
            stream.time_base,
            stream.guessed_rate or stream.average_rate or Fraction(30),
            origin,
            end and end - origin,
        )


def _main_stream(file: Any, path: StrPath) -> Any:
    stream = file.streams.best("video")
    if stream is None:
        raise BadFileError(f"{quoted(path)} has no picture; check that it is the right file")
    if stream.codec_context is None:
        raise damaged(path, "its codec is unknown")
    check_size(quoted(path), stream.codec_context.width, stream.codec_context.height)
    return stream


def _declared_end(file: Any, stream: Any) -> float | None:
    if stream.duration:
        return float(((stream.start_time or 0) + stream.duration) * stream.time_base)
    if tag := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", stream.metadata.get("DURATION", "")):
        return 3600 * int(tag[1]) + 60 * int(tag[2]) + float(tag[3])
    return file.duration / 1e6 if file.duration and len(file.streams) == 1 else None


def _frames_from(file: Any, path: StrPath, stamp: float | None) -> Iterator[Any]:
    if stamp is not None:
        stream = _main_stream(file, path)
        with contextlib.suppress(library(path).FFmpegError, OverflowError):
            file.seek(int(stamp / stream.time_base), stream=stream)
            frames = _decoded(file, path)
            first = next(frames, None)
            if first is not None and first.pts is not None and first.pts * stream.time_base <= stamp:
                return itertools.chain([first], frames)
        return _from_the_top(path)  # without an index, a seek may land anywhere
    return _decoded(file, path)


def _from_the_top(path: StrPath) -> Iterator[Any]:
    with open_input(path) as file:
        yield from _decoded(file, path)


def _decoded(file: Any, path: StrPath, *, threads: bool = True) -> Iterator[Any]:
    stream = _main_stream(file, path)
    decoder = stream.codec_context
    has_alpha = any(key.lower() == "alpha_mode" and value == "1" for key, value in stream.metadata.items())
    if has_alpha and decoder.name in _ALPHA_DECODERS:
        decoder = library(path).CodecContext.create(_ALPHA_DECODERS[decoder.name], "r")
        for name in Tags._fields:
            setattr(decoder, name, getattr(stream.codec_context, name))
    decoder.options = dict(DECODING)
    decoder.thread_type = "AUTO" if threads else "SLICE"
    reached, longest = 0, 0
    for packet in file.demux(stream):
        if packet.is_corrupt:
            raise damaged(path, "a frame is cut short")
        if packet.pts is not None:
            reached = max(reached, packet.pts + (packet.duration or 0))
            longest = max(longest, packet.duration or 0)
        yield from decoder.decode(packet)
    end = _declared_end(file, stream) if file.format.name.startswith(("mov", "matroska")) else None
    if end and end > (reached + longest) * stream.time_base + 0.1:
        raise damaged(path, f"it stops at {float(reached * stream.time_base):.2f} of {end:.2f} seconds")


def _storage(frame: Any, path: StrPath) -> Storage:
    """The frame's own, or the planar one that loses nothing of it."""
    format = frame.format
    storage = Storage.named(format.name)
    if _GREY.fullmatch(format.name) and (bits := format.components[0].bits) <= 16:
        alpha = len(format.components) == 2
        if frame.color_range != LIMITED_RANGE:  # without a tag, FFmpeg takes grey for full range
            return Storage(bits, (1, 1), alpha, RGB, True)
        storage = Storage(bits, alpha=alpha)  # luma, whose chroma is neutral
    elif storage is None:
        bits = 8 if max(each.bits for each in format.components) <= 8 else 16
        alpha = format.has_palette or any(each.is_alpha for each in format.components)
        if format.is_rgb or format.has_palette or len(format.components) < 3:
            return Storage(bits, (1, 1), alpha, RGB, True)
        storage = Storage(bits, (1 if format.chroma_width(4) == 4 else 2, 1), alpha)
    if storage.matrix == RGB:
        return storage
    matrix = frame.colorspace
    if matrix in (RGB, UNSPECIFIED):
        matrix = usual_matrix(frame.width, frame.height)
    if matrix not in LUMA_OF_RED_AND_BLUE:
        raise BadFileError(
            f"{quoted(path)} has the rare colour matrix {matrix}; export it as BT.709 or BT.2020"
        )
    return replace(storage, matrix=matrix, full_range=storage.full_range or frame.color_range == FULL_RANGE)


def usual_matrix(width: int, height: int) -> int:
    """What players assume of a file that does not say."""
    return BT709 if width >= 1280 or height > 576 else BT601


def _turned(storage: Storage, orientation: int) -> Storage:
    return replace(storage, steps=storage.steps[::-1]) if orientation > 4 else storage
