"""An animated image's frames, each as it is shown."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from shadeloom.errors import BadFileError
from shadeloom.formats.animation.changes import Slowed
from shadeloom.formats.animation.webp import SHORTEST_MS
from shadeloom.formats.files import StrPath, accessing, as_path, quoted
from shadeloom.formats.frame import Frame
from shadeloom.formats.images import as_shown
from shadeloom.formats.pillow_reader import (
    HEADER_BYTES,
    decoding,
    is_deep,
    open_with_pillow,
    refuse_hdr,
    still_of,
)
from shadeloom.formats.pixels import check_size, to_rgba

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

_ANIMATED = ("GIF", "PNG", "WEBP", "AVIF")
_AT_ONCE = 0.01  # for an APNG's frame that has no duration


@dataclass(frozen=True)
class Animation:
    path: StrPath
    plays: int  # 0 for ever
    indices: range

    def frames(self) -> Generator[Frame, None, None]:
        name, elapsed = quoted(self.path), 0.0
        with accessing(self.path, "read"), as_path(self.path).open("rb") as file:
            with decoding(name):
                image = open_with_pillow(file)
                assert image is not None
                size = image.size
                if image.format == "GIF":
                    _allow_transparency(image)
            for index in self.indices:
                with decoding(name):
                    image.seek(index)
                    if image.size != size:
                        raise BadFileError(f"{name} has a frame outside its canvas; export it again")
                    pixels = as_shown(still_of(image), name)
                duration = float(image.info.get("duration", 0)) / 1000
                if image.format in ("GIF", "WEBP") and duration < SHORTEST_MS / 1000:
                    duration = Slowed.instead_of(duration)
                duration = duration or _AT_ONCE
                yield Frame(to_rgba(pixels) if image.format == "GIF" else pixels, round(elapsed, 9), duration)
                elapsed += duration


def open_animation(path: StrPath) -> Animation | None:
    """None for a still, or for a file that Pillow does not know."""
    name = quoted(path)
    with accessing(path, "read"), as_path(path).open("rb") as file, decoding(name):
        header = file.read(HEADER_BYTES)
        image = open_with_pillow(file)
        if image is None or image.format not in _ANIMATED or not getattr(image, "is_animated", False):
            return None
        check_size(name, *image.size)
        refuse_hdr(image, header, name)
        if is_deep(image, header):
            raise BadFileError(f"{name} is a 16-bit animation, which we do not read; export numbered frames")
        loop = image.info.get("loop")
        # A GIF counts its repeats, and the others their plays.
        plays = (loop or 0) if image.format != "GIF" else 1 if loop is None else loop and loop + 1
        # An APNG may start with a still for programs that do not animate.
        return Animation(
            path, plays, range(image.info.get("default_image", 0), getattr(image, "n_frames", 1))
        )


def _allow_transparency(image: ImageFile) -> None:
    """Pillow drops the alpha of every frame unless the first has a transparent index, so find it one."""
    counts = image.histogram()
    if image.mode == "P" and "transparency" not in image.info and 0 in counts:
        image.info["transparency"] = counts.index(0)
