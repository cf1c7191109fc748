"""Writing frames, in the format of a path's extension."""

import math
import numbers
from collections.abc import Iterable, Iterator

from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.formats.files import StrPath, as_path, quoted
from shadeloom.formats.frame import Frame
from shadeloom.images import pixels_of


def save_animation(
    frames: Iterable[object],
    path: StrPath,
    fps: float = 30,
    *,
    plays: int = 0,
    quality: int | None = None,
    dither: bool = True,
    overwrite: bool = True,
) -> None:
    """Write frames of any kind as a GIF, WebP or animated PNG that plays `plays` times, or for ever if 0."""
    from shadeloom.formats.animation.writing import ANIMATION_EXTENSIONS, write_animation

    if not isinstance(frames, Iterable) or isinstance(frames, str):
        raise BadTypeError("the frames come first, in a list or a generator: save_animation(frames, path)")
    if not (isinstance(fps, numbers.Real) and math.isfinite(fps) and fps > 0):
        raise BadValueError(f"cannot write {quoted(path)}: fps must be a number above 0, not {fps!r}")
    if as_path(path).suffix.lower() not in ANIMATION_EXTENSIONS:
        raise BadValueError(f"cannot write {quoted(path)}: use one of {', '.join(ANIMATION_EXTENSIONS)}")

    def timed() -> Iterator[Frame]:
        shape = None
        for index, frame in enumerate(frames):
            pixels = pixels_of(frame, f"frame {index}").copy()
            if pixels.shape != (shape := shape or pixels.shape):
                raise BadValueError(f"frame {index} has shape {pixels.shape}, but the first has {shape}")
            yield Frame(pixels, index / fps, 1 / fps)
        if shape is None:
            raise BadValueError(f"cannot write {quoted(path)}: there are no frames")

    write_animation(timed(), path, plays=plays, quality=quality, dither=dither, overwrite=overwrite)
