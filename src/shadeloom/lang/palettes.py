"""Traced palettes: finding a colour in one, and dithering to one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, cast

from shadeloom.lang import functions as f
from shadeloom.lang.color import luma
from shadeloom.lang.control import loop, shortcut
from shadeloom.lang.oklab import rgb_to_oklab
from shadeloom.lang.tables import Table
from shadeloom.lang.types import Float, Int, IVec2, Scalar, Vec3, Vec4

_A_ROUND = 4  # entries tried in each round of a search
_WEIGHTS = (0.55, 0.77, 0.34)  # the roots of luma's
_GRAIN = 0.04  # how much a mixture's graininess counts against it, beside the error of its average


def wrapped(index: Int, length: Int) -> Int:
    """`index % length`, without the division where the index is less than one turn past the end."""
    near = f.where(index < length, index, index - length)
    return cast(Int, shortcut((index >= 0) & (near < length), lambda: near, lambda: index % length))


class Match(NamedTuple):
    place: Int
    distance: Float
    """In OKLab, where black and white are 1 apart."""


@dataclass(frozen=True, eq=False)
class Thresholds:
    """A square tile of numbers between 0 and 1, repeated over the plane. Its side is a power of two."""

    table: Table
    side: int

    def __call__(self, place: IVec2) -> Float:
        return self.table[(place.y & self.side - 1) * self.side + (place.x & self.side - 1)].x


@dataclass(frozen=True, eq=False)
class ColorSet:
    """A traced palette."""

    colors: Table
    oklab: Table
    length: Int

    def __getitem__(self, index: Int | int) -> Vec4:
        """The index wraps round."""
        return self.colors[wrapped(f.to_int(index), self.length)]

    def nearest(self, color: Vec3) -> Match:
        """The entry that is nearest in OKLab, and the first of equals."""
        lab = rgb_to_oklab(color)

        def squared_distance(index: Int) -> Float:
            apart = lab - self.oklab[index].xyz
            return f.dot(apart, apart)

        index, squared = self._cheapest(squared_distance)
        return Match(index, f.sqrt(squared))

    def dithered(self, color: Vec3, threshold: Float, strength: Scalar = 1.0) -> Int:
        """One of three entries that average to the colour, as the threshold runs from 0 to 1.

        The average is of encoded values. A colour of the palette is left as it is.
        """
        color, first = f.saturate(color), self.nearest(color).place
        mixture = self.colors[first].rgb
        places, colors, shares = [first], [mixture], [f.to_float(1)]
        for _ in range(2):
            place = self._partner(mixture, color)
            partner = self.colors[place].rgb
            share, _cost = _blend(mixture, partner, color)
            mixture, share = f.mix(mixture, partner, share), share * f.saturate(strength)
            places, colors = [*places, place], [*colors, partner]
            shares = [*(each * (1 - share) for each in shares), share]
        return _picked(places, [luma(each) for each in colors], shares, threshold)

    def _partner(self, mixture: Vec3, target: Vec3) -> Int:
        return self._cheapest(lambda index: _blend(mixture, self.colors[index].rgb, target)[1])[0]

    def _cheapest(self, cost: Callable[[Int], Float]) -> tuple[Int, Float]:
        # A table repeats its last entry past its end, and a repeat never wins.
        def search(round: Int, best: tuple[Int, Float]) -> tuple[Int, Float]:
            winner, least = best
            for index in (round * _A_ROUND + step for step in range(_A_ROUND)):
                each = cost(index)
                winner, least = f.where(each < least, index, winner), f.min(each, least)
            return winner, least

        return loop((self.length + (_A_ROUND - 1)) // _A_ROUND, (f.to_int(0), f.to_float(1e30)), search)


def _blend(start: Vec3, other: Vec3, target: Vec3) -> tuple[Float, Float]:
    """How much of `other` brings `start` closest to the target, and the change in cost."""
    way = other * _WEIGHTS - start * _WEIGHTS
    span, along = f.dot(way, way), f.dot(way, (target - start) * _WEIGHTS)
    share = f.saturate(along / (span + 1e-12))
    return share, share * ((share * (1 - _GRAIN) + _GRAIN) * span - 2 * along)


def _picked(places: list[Int], lightness: list[Float], shares: list[Float], threshold: Float) -> Int:
    """Shares are laid out from light to dark, so that there is no seam where the entries change."""
    picked = places[0]
    for one in range(1, len(places)):
        start = f.to_float(0)
        for other in range(len(places)):
            before = lightness[other] >= lightness[one] if other < one else lightness[other] > lightness[one]
            start += f.where(before, shares[other], 0.0)
        picked = f.where((start <= threshold) & (threshold < start + shares[one]), places[one], picked)
    return picked
