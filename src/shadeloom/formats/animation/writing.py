"""Frames to an animated image."""

import itertools
import warnings
from collections.abc import Iterable, Iterator

import numpy as np

from shadeloom.errors import BadValueError
from shadeloom.formats.animation.apng import write_apng
from shadeloom.formats.animation.changes import packed
from shadeloom.formats.animation.gif import write_gif
from shadeloom.formats.animation.webp import write_webp
from shadeloom.formats.files import StrPath, quoted, replacing
from shadeloom.formats.frame import Frame
from shadeloom.formats.images import check_fits, encoder_options, format_of
from shadeloom.formats.pixels import has_alpha, to_depth, to_rgba

MAX_PLAYS = 65535


def write_animation(
    frames: Iterable[Frame],
    path: StrPath,
    *,
    plays: int = 0,
    quality: int | None = None,
    dither: bool = True,
    overwrite: bool = True,
) -> None:
    """There is at least one frame, and all are of one shape. `plays` is 0 for ever."""
    kind = format_of(path)
    options = encoder_options(path, quality)
    if not (isinstance(plays, int) and 0 <= plays <= MAX_PLAYS):
        raise BadValueError(
            f"cannot write {quoted(path)}: plays is 0 (for ever) to {MAX_PLAYS}, not {plays!r}"
        )
    with replacing(path, overwrite=overwrite) as draft, draft.open("wb") as file:
        frames = iter(frames)
        first = next(frames)
        check_fits(first.pixels, path)
        alpha = has_alpha(first.pixels)
        frames = (
            each._replace(pixels=to_rgba(to_depth(each.pixels, np.uint8)))
            for each in itertools.chain([first], frames)
        )
        if kind.name == "GIF":
            hard = _with_hard_edges(frames, path) if alpha else frames
            write_gif(file, hard, plays=plays, alpha=alpha, dither=dither)
        elif kind.name == "WebP":
            write_webp(file, frames, plays=plays, alpha=alpha, options=options)
        else:
            write_apng(file, frames, plays=plays, alpha=alpha)


def _with_hard_edges(frames: Iterable[Frame], path: StrPath) -> Iterator[Frame]:
    warned = False
    for frame in frames:
        alpha = frame.pixels[..., 3]
        if not warned and ((alpha > 0) & (alpha < 255)).any():
            warned = True
            problem = (
                "GIF has no partial transparency, so it was rounded to on or off; .webp and .png keep it"
            )
            warnings.warn(f"{quoted(path)}: {problem}", stacklevel=2)
        packed(frame.pixels)[alpha < 128] = 0
        alpha[alpha >= 128] = 255
        yield frame
