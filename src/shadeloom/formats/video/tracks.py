"""Carrying sound and subtitles over from a source file."""

import math
import warnings
from collections.abc import Iterator
from typing import Any

from shadeloom.formats.files import StrPath, quoted
from shadeloom.formats.video.library import reading

_PRIMING = 0.05  # seconds; only MP4 and QuickTime can hide more than this of sound before the start
# FFmpeg would put in more than these, and then few players would make a sound.
_USUAL_IN_MP4 = ("aac", "mp3", "ac3", "eac3", "opus", "flac", "alac")
_PLAYABLE = {"mp4": _USUAL_IN_MP4, "mov": (*_USUAL_IN_MP4, "pcm")}
_LAYOUTS = {1: "mono", 2: "stereo", 3: "3.0", 4: "quad", 5: "5.0", 6: "5.1", 7: "6.1", 8: "7.1"}


class Tracks:
    """Each is copied untouched if the new container takes its codec. Sound is otherwise encoded again.

    `shift` is the source's timestamp that becomes 0, and with `trim` what comes before it is left out.
    """

    def __init__(self, source: Any, path: StrPath, output: Any, *, shift: float, trim: bool) -> None:
        self.path, self.shift = path, shift
        self.start = 0.0 if trim else -math.inf if output.format.name in ("mp4", "mov") else -_PRIMING
        self.copies: dict[int, Any] = {}
        self.encoders: dict[int, Any] = {}
        for stream in (*source.streams.audio, *source.streams.subtitles):
            if copy := _copy_of(stream, output):
                self.copies[stream.index] = copy
            elif stream.type == "audio" and stream.codec_context:
                self.encoders[stream.index] = _encoder_for(stream, output)
            else:
                problem = (
                    f"the new file cannot hold its {stream.type} track {stream.index}, so that is left out"
                )
                warnings.warn(f"{quoted(path)}: {problem}; keep its extension", stacklevel=2)
        for index, stream in (self.copies | self.encoders).items():
            stream.metadata.update(own_tags(source.streams[index].metadata))
            stream.disposition = source.streams[index].disposition.value
        streams = [source.streams[index] for index in self.copies | self.encoders]
        self._packets: Iterator[Any] = source.demux(streams) if streams else iter(())
        self._next: Any = None

    def until(self, time: float) -> Iterator[Any]:
        """The packets still to be written that start before `time` in the new file."""
        with reading(self.path):
            while (packet := self._next if self._next is not None else next(self._packets, None)) is not None:
                self._next = None
                stamp = packet.pts if packet.pts is not None else packet.dts
                if stamp is None:
                    continue
                begins = float(stamp * packet.time_base) - self.shift
                if begins >= time:
                    self._next = packet
                    return
                if begins + float((packet.duration or 0) * packet.time_base) / 2 >= self.start:
                    yield from self._moved(packet)

    def rest(self) -> Iterator[Any]:
        for stream in self.encoders.values():
            yield from stream.encode(None)

    def _moved(self, packet: Any) -> Iterator[Any]:
        ticks = round(self.shift / packet.time_base)
        packet.pts, packet.dts = (each if each is None else each - ticks for each in (packet.pts, packet.dts))
        if packet.stream.index in self.copies:
            packet.stream = self.copies[packet.stream.index]
            yield packet
            return
        for frame in packet.decode():
            yield from self.encoders[packet.stream.index].encode(frame)


def own_tags(metadata: dict[str, str]) -> dict[str, str]:
    """Without those that describe the old encoding."""
    stale = ("encoder", "duration", "bps", "number_of_", "_statistics", "alpha_mode", "vendor_id")
    stale_too = ("major_brand", "minor_version", "compatible_brands", "rotate")
    return {key: value for key, value in metadata.items() if not key.lower().startswith(stale + stale_too)}


def _copy_of(stream: Any, output: Any) -> Any:
    if stream.codec_context is None:
        return None
    name = stream.codec_context.codec.canonical_name
    if stream.type == "audio" and not name.startswith(_PLAYABLE.get(output.format.name, "")):
        return None
    try:
        return output.add_stream_from_template(stream)
    except ValueError:
        return None


def _encoder_for(stream: Any, output: Any) -> Any:
    opus, channels = output.format.name == "webm", stream.codec_context.channels
    rate = 44100 if stream.codec_context.sample_rate == 44100 and not opus else 48000
    encoder = output.add_stream("libopus" if opus else "aac", rate, layout=_LAYOUTS.get(channels, "7.1"))
    encoder.codec_context.bit_rate = 96_000 * min(channels, 8)
    return encoder
