"""Room round a sprite, for outlines, glows and shadows."""

from numbers import Integral
from typing import TypeVar

from shadeloom import lang
from shadeloom.effect import Effect
from shadeloom.errors import BadValueError
from shadeloom.params.frames import kind_of, view_of

_Frame = TypeVar("_Frame")
_MOST = 4096


class _Padded(Effect):
    by: int

    def build(self, source: lang.Image) -> lang.Image:
        return lang.image(
            lambda pixel: source.texel(pixel.index - self.by, edge="transparent"), source.size + 2 * self.by
        )


def pad(sprite: _Frame, n: int) -> _Frame:
    """A new sprite of the same kind, with alpha, and `n` transparent pixels on every side."""
    if not isinstance(n, Integral) or not 0 <= n <= _MOST:
        raise BadValueError(f"pad() adds a whole number of pixels from 0 to {_MOST}, not {n!r}")
    view = view_of(sprite, "the sprite")
    size = view.size[0] + 2 * n, view.size[1] + 2 * n
    out: _Frame = kind_of(sprite, "the sprite").new_like(sprite, view, size, 4)
    return _Padded(n).apply(sprite, out)
