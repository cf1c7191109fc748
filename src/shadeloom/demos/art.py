"""Pixel art in the `arcade` palette: a ship, and a city for it to fly over."""

from functools import cache

import numpy as np

from shadeloom.data.palette import Palette
from shadeloom.formats.pixels import Pixels

SIZE = 200, 112
_SHORE = 92
_NIGHT, _INDIGO, _SLATE, _SILVER, _WHITE, _WINE, _RED, _ORANGE, _YELLOW = range(9)
_TEAL, _BLUE, _SKY = range(11, 14)
_CLEAR = 16

# Each digit is an index into the palette.
_SHIP = """
    ...66.................
    ...566................
    ....5663..............
    ....234444433cdd......
    .7.2344444443cd4dd....
    78813446644443ccdd433.
    .7.1233333333333344446
    ....122256665222222...
    .......566651.........
    ......56665...........
    .....5555.............
"""


def _ship() -> Pixels:
    return np.array([[_CLEAR if each == "." else int(each, 16) for each in row] for row in _SHIP.split()])


def _colored(indices: Pixels, scale: int) -> Pixels:
    colors = np.vstack([Palette("arcade").colors, np.zeros(4, np.uint8)])
    return np.asarray(colors[indices].repeat(scale, 0).repeat(scale, 1))


def _chance(*keys: int | Pixels) -> Pixels:
    """From 0 to 1, by a hash, so that the art never changes with NumPy's generator."""
    value = np.zeros(1, np.uint32)
    for key in keys:
        value = (value + np.asarray(key).astype(np.uint32) + 0x9E3779B9) * np.uint32(0x85EBCA6B)
        value ^= value >> 15
    return np.asarray(value * np.uint32(0xC2B2AE35) / 2**32)


def sprite(scale: int = 8) -> Pixels:
    """The ship as RGBA, with room round it: 50 by 28 of its own pixels."""
    return _colored(np.pad(_ship(), ((8, 9), (14, 14)), constant_values=_CLEAR), scale)


@cache
def _sky() -> Pixels:
    y, x = np.indices(SIZE[::-1])
    band = np.digitize(y + (x + y) % 2 * 3, [22, 48, 62, 72, 80])
    sky = np.array([_NIGHT, _INDIGO, _WINE, _RED, _ORANGE, _YELLOW])[band]
    sky[(_chance(x, y) > 0.988) & (y < 44)] = _SILVER
    sky[(np.hypot(x - 160, y - 22) < 11.5) & (np.hypot(x - 154, y - 19) > 9)] = _WHITE
    return np.asarray(sky)


def city(time: float = 0.0, scale: int = 2) -> Pixels:
    """One moment of a side-scrolling game, as RGB."""
    frame, (y, x) = _sky().copy(), np.indices(SIZE[::-1])
    for depth, (width, tallest, wall, speed) in enumerate([(11, 30, _INDIGO, 6), (19, 36, _NIGHT, 15)]):
        along = x + int(time * speed)
        house, inside = np.divmod(along, width)
        walls = (_SHORE - y < tallest * (0.15 + 0.85 * _chance(house, depth))) & (inside > 4 * depth)
        frame[walls] = wall
        under_roof = (
            walls & np.roll(walls, 2, 0) & (inside % 3 == 1) & (y % 4 < 1 + depth) & (inside < width - 1)
        )
        lit = under_roof & (inside > 5 * depth) & (_chance(along, y // 4) > 0.55)
        frame[lit] = np.where(_chance(house, 7) > 0.7, _SKY, _YELLOW)[lit] if depth else _SLATE
    swell = y + 1.3 * np.sin((x + time * 20) / 7 + y * 1.7) + _chance(x // 6, y) * 2
    water = np.array([_TEAL, _TEAL, _BLUE, _TEAL, _BLUE, _SKY, _BLUE])[swell.astype(int) % 7]
    frame[y >= _SHORE] = water[y >= _SHORE]
    frame[_SHORE] = _NIGHT

    ship, left, top = _ship(), 56 + round(26 * np.sin(time * 1.3)), 30 + round(14 * np.sin(time * 2))
    place = frame[top : top + ship.shape[0], left : left + ship.shape[1]]
    place[ship != _CLEAR] = ship[ship != _CLEAR]
    for shot in range(3):
        start = left + 26 + int(time * 150 + shot * 22) % 66
        frame[top + 6, start : start + 8] = _SKY
        frame[top + 6, start + 4 : start + 8] = _WHITE
    return np.ascontiguousarray(_colored(frame, scale)[..., :3])


def glass(side: int = 256, panes: int = 8) -> Pixels:
    """A displacement map: tiles that each bulge like a lens."""
    down, across = np.sin((np.indices((side, side)) + 0.5) * (2 * np.pi * panes / side))
    return np.asarray(np.dstack([0.5 + across / 2, 0.5 + down / 2, np.ones_like(down)]), np.float32)
