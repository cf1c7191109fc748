"""A traced tone curve."""

from dataclasses import dataclass
from typing import NamedTuple

from shadeloom.lang import functions as f
from shadeloom.lang.types import Float


class Span(NamedTuple):
    """How much a curve rises between two points: a cubic in the share of the way from one to the next."""

    scale: Float  # the share is x * scale + offset
    offset: Float
    linear: Float
    square: Float
    cube: Float


@dataclass(frozen=True, eq=False)
class Curve:
    """Flat before its first point and after its last."""

    start: Float
    spans: tuple[Span, ...]

    def __call__(self, x: Float) -> Float:
        y = self.start
        for span in self.spans:  # adding them all costs less than looking one up
            share = f.saturate(x * span.scale + span.offset)
            y += share * (span.linear + share * (span.square + share * span.cube))
        return y
