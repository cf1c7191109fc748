"""Encoding pictures, with all that their source had beside them."""

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from shadeloom.errors import BadValueError
from shadeloom.formats.files import StrPath, as_path, quoted, replacing
from shadeloom.formats.video import CONTAINERS
from shadeloom.formats.video.codecs import Encoding
from shadeloom.formats.video.library import library, open_input
from shadeloom.formats.video.reading import Tags, Video, usual_matrix
from shadeloom.formats.video.storage import FULL_RANGE, LIMITED_RANGE, UNSPECIFIED
from shadeloom.formats.video.tracks import Tracks, own_tags


@dataclass(frozen=True)
class Timeline:
    tick: Fraction
    rate: Fraction
    shift: float = 0.0  # the time that becomes 0
    cut_start: bool = False  # whether the source's sound is cut there
    cut_end: bool = False  # and where the pictures stop


Encode = Callable[[Any, float, float], None]  # a PyAV frame, its time and its duration


@contextlib.contextmanager
def video_writer(
    path: StrPath,
    size: tuple[int, int],
    encoding: Encoding,
    timeline: Timeline,
    source: Video | None,
    *,
    metadata: bool,
    overwrite: bool,
) -> Iterator[Encode]:
    av = library(path)
    with replacing(path, overwrite=overwrite) as draft, contextlib.ExitStack() as files:
        original = source and files.enter_context(open_input(source.path))
        tags = own_tags(original.metadata) if original and metadata else {}
        container = CONTAINERS[as_path(path).suffix.lower()][0]
        output = av.open(str(draft), "w", format=container, container_options=_muxing(container, tags))
        try:
            output.metadata.update(tags)
            writer = _Writer(path, output, size, encoding, timeline, source)
            if source:
                writer.carry_over(original, source)
            yield writer.encode
            writer.finish()
            output.close()
        except av.FFmpegError as error:
            if isinstance(error, OSError):
                raise
            raise BadValueError(
                f"cannot write {quoted(path)}: {encoding.encoder} or the container refused this "
                f"{size[0]}x{size[1]} video ({error.strerror}); check the codec's options, or try .mkv"
            ) from error
        finally:
            with contextlib.suppress(av.FFmpegError):
                output.close()


def _muxing(container: str, tags: dict[str, str]) -> dict[str, str]:
    if container in ("mp4", "mov"):  # a phone's tags have names such as com.apple.quicktime.model
        flags = "+faststart" + "+use_metadata_tags" * any("." in key for key in tags)
        return {"movflags": flags, "movie_timescale": "120000"}  # so that sound starts on its own sample
    return {"avoid_negative_ts": "disabled"}  # or sound that starts early would move every picture


class _Writer:
    def __init__(
        self,
        path: StrPath,
        output: Any,
        size: tuple[int, int],
        encoding: Encoding,
        timeline: Timeline,
        source: Video | None,
    ) -> None:
        self.output, self.timeline = output, timeline
        self.tags = _tags(encoding, size, source)
        self.tracks: Tracks | None = None
        self.last_stamp, self.end = -math.inf, 0.0
        self.durations: dict[int, int] = {}
        self.stream = output.add_stream(
            encoding.encoder, timeline.rate, encoding.options, time_base=timeline.tick
        )
        encoder = self.stream.codec_context
        encoder.width, encoder.height = size
        encoder.pix_fmt, encoder.thread_type = encoding.pixel_format, "AUTO"
        for name, value in self.tags._asdict().items():
            setattr(encoder, name, value)
        if source and source.pixel_aspect != 1:
            encoder.sample_aspect_ratio = source.pixel_aspect
        encoder.open()
        for name in encoder.options:
            raise BadValueError(f"cannot write {quoted(path)}: {encoding.encoder} has no option {name!r}")

    def carry_over(self, original: Any, source: Video) -> None:
        timeline = self.timeline
        self.stream.metadata.update(own_tags(original.streams.best("video").metadata))
        if not (timeline.cut_start or timeline.cut_end):
            self.output.set_chapters(original.chapters())
        shift = timeline.shift + source.origin
        self.tracks = Tracks(original, source.path, self.output, shift=shift, trim=timeline.cut_start)

    def encode(self, frame: Any, time: float, duration: float) -> None:
        tick, time = self.timeline.tick, time - self.timeline.shift
        frame.time_base = tick
        frame.pts = self.last_stamp = max(round(time / tick), self.last_stamp + 1)
        frame.duration = self.durations[frame.pts] = max(round(duration / tick), 1)
        for name, value in self.tags._asdict().items():
            setattr(frame, name, value)
        self.end = time + duration
        self._mux(self.stream.encode(frame))

    def _mux(self, packets: list[Any]) -> None:
        for packet in packets:
            packet.duration = self.durations.pop(packet.pts, packet.duration)
            reached = float(packet.dts * packet.time_base)
            self.output.mux(packet)
            if self.tracks:
                self.output.mux(self.tracks.until(reached))

    def finish(self) -> None:
        self._mux(self.stream.encode(None))
        if self.tracks:
            self.output.mux(self.tracks.until(self.end if self.timeline.cut_end else math.inf))
            self.output.mux(self.tracks.rest())


def _tags(encoding: Encoding, size: tuple[int, int], source: Video | None) -> Tags:
    """The source's own, even where they say nothing, unless players would then guess wrong."""
    storage = encoding.storage
    tags = source.tags if source else Tags()
    if storage.full_range or tags.color_range:
        tags = tags._replace(color_range=FULL_RANGE if storage.full_range else LIMITED_RANGE)
    silent = tags.colorspace == UNSPECIFIED and storage.matrix == usual_matrix(*size)
    return tags if silent else tags._replace(colorspace=storage.matrix)
