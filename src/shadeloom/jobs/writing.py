"""Writing frames, in the format of a path's extension."""

from __future__ import annotations

import itertools
import math
import numbers
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from shadeloom.errors import BadFileError, BadTypeError, BadValueError, Error, suggest
from shadeloom.formats.animation import ANIMATION_EXTENSIONS
from shadeloom.formats.files import StrPath, as_path, check_target, quoted
from shadeloom.formats.frame import Frame
from shadeloom.formats.images import WRITTEN_EXTENSIONS, check_quality, format_of, save_image
from shadeloom.formats.metadata import read_metadata
from shadeloom.formats.pixels import Pixels, color_channels, has_alpha, white, with_channels
from shadeloom.formats.sequences import Sequence, sequence_of
from shadeloom.formats.video import CONTAINERS, Codec
from shadeloom.images import pixels_of
from shadeloom.jobs.clips import USUAL_FPS, Clip, frame_rate
from shadeloom.jobs.shots import Shot
from shadeloom.jobs.threads import core_count, for_each

TARGET_EXTENSIONS = (*WRITTEN_EXTENSIONS, *CONTAINERS)


@dataclass(frozen=True)
class Target:
    """A file to write, and how. Making one refuses what cannot work, before any frame is drawn."""

    path: StrPath
    codec: str | None = None
    quality: int | None = None
    codec_options: Mapping[str, object] | None = None
    plays: int | None = None
    dither: bool = True
    overwrite: bool = True
    metadata: bool = True  # whether the source's tags, such as where it was shot, carry over
    numbered: bool = True  # whether a name such as out_%04d.png is a pattern

    def __post_init__(self) -> None:
        known = WRITTEN_EXTENSIONS if self.sequence else TARGET_EXTENSIONS
        if self.extension not in known:
            raise BadValueError(
                f"cannot write {quoted(self.path)}: {self.extension!r} is not an extension that we write; "
                + suggest(self.extension, known)
            )
        check_quality(self.path, self.quality)
        if not isinstance(self.codec_options, Mapping | None):
            raise BadTypeError(f"codec_options is a dict, such as {{'crf': 23}}, not {self.codec_options!r}")
        if self.is_video:
            from shadeloom.formats.video.codecs import check_codec

            check_codec(self.path, self.codec)
        elif self.codec or self.codec_options:
            raise BadValueError(f"cannot write {quoted(self.path)}: only a video has a codec; leave that out")
        if not self.sequence:
            check_target(self.path, overwrite=self.overwrite)

    @property
    def extension(self) -> str:
        return as_path(self.path).suffix.lower()

    @property
    def sequence(self) -> Sequence | None:
        return sequence_of(self.path) if self.numbered else None

    @property
    def is_video(self) -> bool:
        return self.extension in CONTAINERS

    def write(self, shots: Iterable[Shot], like: Clip | None) -> None:
        """Every frame."""
        shots = iter(shots)
        if (first := next(shots, None)) is None:
            raise BadValueError(f"cannot write {quoted(self.path)}: there are no frames")
        shots = itertools.chain([first], shots)
        if self.is_video:
            from shadeloom.jobs.video import write_video

            write_video(shots, self, like)
            return
        if sequence := self.sequence:
            self._warn_of_rounding(first, like, format_of(self.path).bits)
            self._write_numbered(shots, sequence, like)
        elif self.extension in ANIMATION_EXTENSIONS:
            from shadeloom.formats.animation.writing import write_animation

            self._warn_of_rounding(first, like, 8)
            write_animation(
                self._of_one_shape(shot.drawn(np.uint8) for shot in shots),
                self.path,
                plays=self.plays if self.plays is not None else like.plays if like else 0,
                quality=self.quality,
                dither=self.dither,
                overwrite=self.overwrite,
            )
        else:
            raise BadValueError(
                f"cannot write {quoted(self.path)}: it holds one frame; pick one with --time, number the "
                "files as in out_%04d.png, or use .gif, .webp, .apng or .mp4"
            )

    def write_still(self, shot: Shot, like: Clip) -> None:
        self._warn_of_rounding(shot, like, format_of(self.path).bits)
        if self.extension == ".gif":  # which may be undithered, and rounds partial transparency
            self.write([shot.at(shot.time, 0.1)], None)
        else:
            pixels, kept = self._still(shot), self._metadata_of(like)
            save_image(pixels, self.path, quality=self.quality, overwrite=self.overwrite, metadata=kept)

    def _warn_of_rounding(self, shot: Shot, like: Clip | None, bits: int) -> None:
        if like and bits == 8 and shot.planes[0].dtype != np.uint8:
            # It names no file, so that a folder gets one warning.
            problem = f"a deeper source is rounded to 8 bits a channel in {self.extension}"
            warnings.warn(f"{problem}; stills in .png, .tif or .exr keep more", stacklevel=2)

    def _metadata_of(self, clip: Clip) -> dict[str, Any]:
        try:
            return read_metadata(clip.path) if self.metadata and not clip.moves else {}
        except BadFileError:
            warnings.warn(f"{quoted(clip.path)}: its EXIF data is damaged, so it is left out", stacklevel=2)
            return {}

    def _still(self, shot: Shot) -> Pixels:
        kind = format_of(self.path)
        # Round once: straight to what the file stores.
        pixels = shot.drawn(
            np.float32 if kind.name == "OpenEXR" else np.uint8 if kind.bits == 8 else None
        ).pixels
        pixels, source = with_channels(pixels, "the frame"), with_channels(shot.planes[0], "the frame")
        was_opaque = not (shot.storage.alpha if shot.storage else has_alpha(source))
        if was_opaque and has_alpha(pixels) and pixels[..., -1].min() >= white(pixels):
            return color_channels(pixels)
        return pixels

    def _write_numbered(self, shots: Iterator[Shot], sequence: Sequence, like: Clip | None) -> None:
        def number(index: int, shot: Shot) -> int:
            return like.numbers[0] + round(shot.time * like.rate) if like and like.numbers else index

        with sequence.replacing(overwrite=self.overwrite) as folder:

            def save(numbered: tuple[int, Pixels]) -> None:
                file = sequence.file(numbered[0])
                try:
                    save_image(numbered[1], folder / file.name, quality=self.quality)
                except Error as error:  # name the user's file, not its draft
                    raise type(error)(str(error).replace(quoted(folder / file.name), quoted(file))) from error

            drawn = ((number(index, shot), self._still(shot)) for index, shot in enumerate(shots, 1))
            for_each(save, drawn, min(core_count(), 16))

    def _of_one_shape(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        shape = None
        for index, frame in enumerate(frames):
            pixels = with_channels(frame.pixels, f"frame {index}")
            if pixels.shape != (shape := shape or pixels.shape):
                raise BadValueError(
                    f"cannot write {quoted(self.path)}: frame {index} has shape {pixels.shape}, "
                    f"but the first has {shape}; make them alike"
                )
            yield frame._replace(pixels=pixels)


def write_frames(
    frames: Iterable[Frame],
    path: StrPath,
    *,
    like: Clip | None = None,
    codec: Codec | None = None,
    quality: int | None = None,
    codec_options: Mapping[str, object] | None = None,
    plays: int | None = None,
    dither: bool = True,
    overwrite: bool = True,
) -> None:
    """Write timed frames as a video, an animation or a numbered sequence, one at a time.

    `like` is the clip that they came from, whose sound, tags, depth and looping carry over.
    """

    def shot(index: int, frame: Frame) -> Shot:
        if not isinstance(frame, Frame):
            raise BadTypeError(
                f"frame {index} is not an sl.Frame(pixels, time, duration); or use save_animation"
            )
        timed = all(isinstance(each, numbers.Real) and math.isfinite(each) for each in frame[1:])
        if not (timed and frame.duration > 0):
            raise BadValueError(f"frame {index} needs a finite time and a duration above 0, not {frame[1:]}")
        # A copy, since the caller may draw the next frame in the same memory.
        return Shot.of(frame._replace(pixels=pixels_of(frame.pixels, f"frame {index}").copy()))

    _check_iterable(frames)
    if not isinstance(like, Clip | None):
        raise BadTypeError(f"like takes what sl.read_frames(path) returns, not {type(like).__name__}")
    target = Target(path, codec, quality, codec_options, plays, dither, overwrite)
    target.write(itertools.starmap(shot, enumerate(frames)), like)


def save_animation(
    frames: Iterable[Any],
    path: StrPath,
    fps: float = USUAL_FPS,
    *,
    plays: int = 0,
    codec: Codec | None = None,
    quality: int | None = None,
    dither: bool = True,
    overwrite: bool = True,
) -> None:
    """Write frames of any kind as a GIF, WebP, animated PNG or video. `plays` is 0 for ever."""
    _check_iterable(frames)
    step = 1 / frame_rate(fps)
    timed = (Frame(frame, float(index * step), float(step)) for index, frame in enumerate(frames))
    write_frames(timed, path, codec=codec, quality=quality, plays=plays, dither=dither, overwrite=overwrite)


def _check_iterable(frames: object) -> None:
    if not isinstance(frames, Iterable) or isinstance(frames, str):
        raise BadTypeError("the frames come first, in a list or a generator, and then the path")
