"""Three colour studies on the palette canvas, after those in github.com/cwoodall/generative-art-studio.

Each is a function of the frame number, at 60 frames a second. They are laid out on a square of 1,000 units
and stretched to the canvas's size, except that circles stay round.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shadeloom.canvas import PaletteCanvas

PALETTE = ("#314d7f", "#4e7093", "#b58d7a", "#9b6f6e", "#70526e", "#594465")
BACKGROUND = "#ffeecf"
FPS = 60
SIDE = 1000

_Pair = tuple[float, float]
_CELL = 50, 20


def _moved(start: _Pair, size: _Pair, velocity: _Pair, frame: float) -> _Pair:
    """Where a centre is that turns straight back whenever it would leave the square."""
    centre = [at + side / 2 for at, side in zip(start, size, strict=True)]
    limits = [
        sorted((-at / speed, (SIDE - at) / speed))
        for at, speed in zip(centre, velocity, strict=True)
        if speed
    ]
    earliest, latest = max(low for low, _ in limits), min(high for _, high in limits)
    span = latest - earliest
    travelled = latest - abs((frame - earliest) % (2 * span) - span)
    return start[0] + velocity[0] * travelled, start[1] + velocity[1] * travelled


def _fitted(canvas: PaletteCanvas, units: _Pair) -> _Pair:
    return units[0] * canvas.size[0] / SIDE, units[1] * canvas.size[1] / SIDE


def _bar(canvas: PaletteCanvas, frame: float, size: _Pair, velocity: _Pair, index: int) -> None:
    canvas.rect(_fitted(canvas, _moved((0, 0), size, velocity, frame)), _fitted(canvas, size), index)


def _disc(
    canvas: PaletteCanvas, frame: float, start: _Pair, radius: float, velocity: _Pair, index: int
) -> None:
    centre = _fitted(canvas, _moved(start, (0, 0), velocity, frame))
    canvas.circle(centre, radius * canvas.size[0] / SIDE, index)


def _blocks(canvas: PaletteCanvas, frame: float, skew: float) -> None:
    """Rows of cells that lean left and right in turn, which reads as stacked cubes; and four bars."""
    width, height = cell = _fitted(canvas, _CELL)
    lean = skew * width / _CELL[0]
    for row in range(SIDE // _CELL[1]):
        shift, slant = (lean, -lean) if row % 2 else (0, lean)
        for column in range(SIDE // _CELL[0] + 1):
            canvas.parallelogram((column * width + shift, row * height), cell, slant, 2 + (column + row) % 2)
    _bar(canvas, frame, (200, SIDE), (1, 0), 1)
    _bar(canvas, frame, (300, SIDE), (0.5, 0), 2)
    _bar(canvas, frame, (SIDE, 300), (0, 0.5), 3)
    _bar(canvas, frame, (SIDE, 200), (0, 2), 4)


def _draw_overlaps(canvas: PaletteCanvas, frame: float) -> None:
    _disc(canvas, frame, (0, 500), 200, (1, 0.2), 1)
    _disc(canvas, frame, (SIDE, 500), 100, (-0.5, 1), 2)
    _disc(canvas, frame, (500, 0), 100, (0.1, 1.1), 4)
    _bar(canvas, frame, (SIDE, 100), (0, 1.2), 3)
    _bar(canvas, frame, (SIDE, 200), (0, 2), 2)
    _bar(canvas, frame, (SIDE, 400), (0, 0.5), 2)


def _draw_city(canvas: PaletteCanvas, frame: float) -> None:
    _blocks(canvas, frame, skew=-10)


def _draw_eclipse(canvas: PaletteCanvas, frame: float) -> None:
    _blocks(canvas, frame, skew=-15)
    _disc(canvas, frame, (0, 0), 200, (2, 2), 4)


def new_canvas(size: tuple[int, int] = (SIDE, SIDE)) -> PaletteCanvas:
    return PaletteCanvas(size, PALETTE, BACKGROUND)


@dataclass(frozen=True)
class Sketch:
    draw: Callable[[PaletteCanvas, float], None]
    outline: str | None = None

    def __call__(
        self, frame: float, canvas: PaletteCanvas | None = None, *, supersample: int = 1
    ) -> NDArray[np.uint8]:
        """One frame as RGBA. Give a canvas from `new_canvas` to choose the size, and to reuse its memory."""
        canvas = canvas or new_canvas()
        canvas.clear()
        self.draw(canvas, frame)
        return canvas.render(outline=self.outline, supersample=supersample)


overlaps = Sketch(_draw_overlaps, outline="black")
city = Sketch(_draw_city)
eclipse = Sketch(_draw_eclipse)

SKETCHES = {"overlaps": overlaps, "city": city, "eclipse": eclipse}
