"""Traced palettes: finding a colour in one, and dithering to one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, cast

from shadeloom.lang import functions as f
from shadeloom.lang.color import luma
from shadeloom.lang.control import branch, loop, shortcut
from shadeloom.lang.images import Image, image
from shadeloom.lang.oklab import rgb_to_oklab
from shadeloom.lang.pixel import Pixel, current_pixel
from shadeloom.lang.tables import Table
from shadeloom.lang.types import Float, Int, IVec2, Scalar, Vec3, Vec4

# A grid of cells that holds all of sRGB in OKLab. Only a cell's few candidates need be tried.
_CELLS, _LOWEST, _CELL = 48, (-0.002, -0.236, -0.313), (0.021, 0.0108, 0.0108)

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
        lab, size = rgb_to_oklab(color), current_pixel().size

        def among_all() -> tuple[Int, Float]:
            return self._cheapest(lambda index: self._squared_distance(lab, index))

        def among_few() -> tuple[Int, Float]:
            x, y, z = f.ivec3(f.clamp((lab - _LOWEST) * (1 / f.vec3(_CELL)), 0, _CELLS - 1))
            packed = f.to_int(self._candidates().texel(f.ivec2(y * _CELLS + z, x)).x)
            first, *others = (packed >> 6 * place & 63 for place in range(4))
            best = first, self._squared_distance(lab, first)
            for index in others:
                best = _better(best, index, self._squared_distance(lab, index))

            def in_a_crowded_cell() -> tuple[Int, Float]:
                # Using `best` here too keeps its reads out of the branch, so fewer pixels take this side.
                index, squared = among_all()
                return f.where(packed >= 0, best[0], index), f.min(squared, best[1])

            return shortcut(packed >= 0, lambda: best, in_a_crowded_cell)

        worth_a_grid = (size.x * size.y > 3 * _CELLS**3) & (self.length > 12) & (self.length <= 64)
        index, squared = branch(worth_a_grid, among_few, among_all)
        return Match(index, f.sqrt(squared))

    def _squared_distance(self, lab: Vec3, index: Int) -> Float:
        apart = lab - self.oklab[index].xyz
        return f.dot(apart, apart)

    def _candidates(self) -> Image:
        """For each cell of the grid, the entries that can be nearest, in 6 bits each; -1 if over four."""

        def shade(pixel: Pixel) -> Vec4:
            cell = f.vec3(pixel.index.y, pixel.index.x // _CELLS, pixel.index.x % _CELLS)
            middle = (cell + 0.5) * _CELL + _LOWEST
            winner, least = self._cheapest(lambda index: self._squared_distance(middle, index))
            winning = self.oklab[winner].xyz

            def consider(step: Int, found: tuple[Vec4, Float]) -> tuple[Vec4, Float]:
                index = self.length - 1 - step  # backwards, so that the list ends up in order
                # Moving inside the cell changes the gap between two squared distances by at most this.
                swing = f.dot(abs(self.oklab[index].xyz - winning), _CELL) * 1.01 + 1e-6
                rival = self._squared_distance(middle, index) - least <= swing
                return f.where(rival, f.vec4(index, found[0].xyz), found[0]), found[1] + f.to_float(rival)

            entries, count = loop(self.length, (f.vec4(winner), f.to_float(0)), consider)
            return f.vec4(f.where(count > 4, -1.0, f.dot(entries, (1, 64, 64**2, 64**3))))

        return image(shade, f.vec2(_CELLS**2, _CELLS), data=True)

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
            for index in (round * _A_ROUND + step for step in range(_A_ROUND)):
                best = _better(best, index, cost(index))
            return best

        return loop((self.length + (_A_ROUND - 1)) // _A_ROUND, (f.to_int(0), f.to_float(1e30)), search)


def _better(best: tuple[Int, Float], index: Int, cost: Float) -> tuple[Int, Float]:
    return f.where(cost < best[1], index, best[0]), f.min(cost, best[1])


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
