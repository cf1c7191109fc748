"""The palette canvas: its size and colours, and the ways to get its pixels."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from shadeloom import backends
from shadeloom.canvas import checks
from shadeloom.canvas.coloring import Coloring, SmoothColoring
from shadeloom.canvas.drawing import Drawing, Pair
from shadeloom.canvas.outlines import outlines
from shadeloom.data.color import ColorLike
from shadeloom.data.palette import Palette, PaletteLike
from shadeloom.data.shapes import Codes
from shadeloom.errors import BackendError, BadValueError
from shadeloom.formats.files import StrPath
from shadeloom.formats.indexed import save_indexed_png
from shadeloom.formats.previews import png_bytes
from shadeloom.frames.arrays import MAX_SIDE

if TYPE_CHECKING:
    from shadeloom.backends.cpu.raster.runner import Raster

_Frame = TypeVar("_Frame")

MAX_COLORS = 2**14
MAX_SAMPLES = 2**28
MAX_SUPERSAMPLE = 16


class PaletteCanvas(Drawing):
    """A picture of palette indices, in which each shape adds its index to what lies under it.

    `size` is (width, height). `background` is the colour of bare pixels, and `ink` that of pixels
    locked without an index. A pixel is covered if its centre is inside, or on a left or top edge.
    """

    def __init__(
        self,
        size: Pair,
        palette: PaletteLike,
        background: ColorLike = "transparent",
        *,
        ink: ColorLike = "black",
    ) -> None:
        width, height = (
            checks.whole(side, "each side of a canvas") for side in checks.pair(size, "the size")
        )
        self._size, self._palette = (width, height), Palette(palette)
        self._check_size(1)
        if len(self._palette) > MAX_COLORS:
            raise BadValueError(f"a canvas takes up to {MAX_COLORS:,} colours, not {len(self._palette):,}")
        try:
            backends.load("cpu")
        except BackendError as error:
            raise BackendError(f"PaletteCanvas draws on the CPU, and {error}") from None
        super().__init__(len(self._palette))
        self.background, self.ink = background, ink
        self._rasters: dict[str, Raster] = {}
        self._colorings: dict[tuple[bool, int], Coloring] = {}
        # The extras follow the palette: the background, the ink and the outline.
        own, extras = np.arange(self._colors), self._colors + np.arange(3)
        self._entry_of_code = np.concatenate([extras[:1], own, own, extras[1:]])
        self._color_of_code = np.zeros((1, len(self._entry_of_code), 4), np.uint8)

    @property
    def size(self) -> tuple[int, int]:
        return self._size

    @property
    def palette(self) -> Palette:
        """Another of the same length may be assigned, which recolours the shapes already drawn."""
        return self._palette

    @palette.setter
    def palette(self, palette: PaletteLike) -> None:
        if len(new := Palette(palette)) != self._colors:
            raise BadValueError(
                f"this canvas adds modulo {self._colors}, and the palette has {len(new)} colours; "
                "make a new canvas for it"
            )
        self._palette = new

    @property
    def background(self) -> NDArray[np.uint8]:
        return self._background

    @background.setter
    def background(self, color: ColorLike) -> None:
        self._background = _as_bytes(color)

    @property
    def ink(self) -> NDArray[np.uint8]:
        return self._ink

    @ink.setter
    def ink(self, color: ColorLike) -> None:
        self._ink = _as_bytes(color)

    @property
    def indices(self) -> NDArray[np.int32]:
        """A new (height, width) array: each pixel's palette index, -1 where bare, and -2 for ink."""
        codes = self._codes()
        indices = np.subtract(codes, 1, dtype=np.int32)
        if codes.max() > self._colors:
            indices[codes > self._colors] -= self._colors
            indices[indices == self._colors] = -2
        return indices

    @property
    def locked(self) -> NDArray[np.bool_]:
        """A new (height, width) array: the pixels that no shape can change until `clear()`."""
        return self._codes() > self._colors

    @overload
    def render(
        self,
        out: None = None,
        *,
        cycle: int = 0,
        outline: ColorLike | None = None,
        outline_width: float = 1.0,
        supersample: int = 1,
    ) -> NDArray[np.uint8]: ...
    @overload
    def render(
        self,
        out: _Frame,
        *,
        cycle: int = 0,
        outline: ColorLike | None = None,
        outline_width: float = 1.0,
        supersample: int = 1,
    ) -> _Frame: ...
    def render(
        self,
        out: Any = None,
        *,
        cycle: int = 0,
        outline: ColorLike | None = None,
        outline_width: float = 1.0,
        supersample: int = 1,
    ) -> Any:
        """The picture, as a new (height, width, 4) array or in `out`, which may be any kind of frame.

        Index i shows colour i + `cycle`. `outline` is a colour for the edges of all shapes but lines.
        `supersample` averages that many samples each way, which gives colours outside the palette.
        """
        scale = checks.whole(supersample, "supersample")
        if not 1 <= scale <= MAX_SUPERSAMPLE:
            raise BadValueError(f"supersample must be from 1 to {MAX_SUPERSAMPLE}, not {scale}")
        self._check_size(scale)
        self._color_of_code[0] = self._entries(cycle, outline)[self._entry_of_code]
        codes = self._outlined(scale, outline, outline_width)
        if out is None:
            out = np.empty((self._size[1], self._size[0], 4), np.uint8)
        return self._coloring(scale).apply(codes, out)

    def save(
        self,
        path: StrPath,
        *,
        cycle: int = 0,
        outline: ColorLike | None = None,
        outline_width: float = 1.0,
        overwrite: bool = True,
    ) -> None:
        """Write an indexed PNG. The background, ink and outline follow the palette, if they show."""
        entries = self._entries(cycle, outline)
        pixels = self._entry_of_code[self._outlined(1, outline, outline_width)]
        kept = np.bincount(pixels.ravel(), minlength=len(entries)) > 0
        kept[: self._colors] = True
        save_indexed_png((np.cumsum(kept) - 1)[pixels], entries[kept], path, overwrite=overwrite)

    def _repr_png_(self) -> bytes:
        return png_bytes(self.render())

    def __repr__(self) -> str:
        width, height = self._size
        return f"<PaletteCanvas {width}x{height}, {self._colors} colours, {len(self._shapes)} shapes>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_shapes": copy.deepcopy(self._shapes), "_rasters": {}, "_colorings": {}}

    def _check_size(self, scale: int) -> None:
        width, height = (side * scale for side in self._size)
        if not 1 <= min(width, height) <= max(width, height) <= MAX_SIDE or width * height > MAX_SAMPLES:
            raise BadValueError(
                f"a canvas cannot be {width}x{height}{' when supersampled' * (scale > 1)}; each side must be "
                f"from 1 to {MAX_SIDE:,} pixels, and the whole at most {MAX_SAMPLES:,}"
            )

    def _entries(self, cycle: int, outline: ColorLike | None) -> NDArray[np.uint8]:
        turned = np.roll(self._palette.colors, -checks.whole(cycle, "cycle") % self._colors, axis=0)
        return np.vstack(
            [turned, self._background, self._ink, self._ink if outline is None else _as_bytes(outline)]
        )

    def _raster(self, role: str, colors: int, scale: int) -> Raster:
        from shadeloom.backends.cpu.raster.runner import Raster

        if role not in self._rasters or self._rasters[role].scale != scale:
            self._rasters[role] = Raster(self._size, colors, scale)
        return self._rasters[role]

    def _codes(self, scale: int = 1) -> Codes:
        return self._raster("pixels" if scale == 1 else "samples", self._colors, scale).codes(self._shapes)

    def _outlined(self, scale: int, outline: ColorLike | None, width: float) -> Codes:
        width, codes = checks.length(width, "outline_width"), self._codes(scale)
        if outline is None:
            return codes
        strokes = self._raster("outlines", 1, scale).codes(outlines(self._shapes, width, self._size))
        strokes *= len(self._entry_of_code) - 1  # the highest code
        return np.maximum(strokes, codes, out=strokes)

    def _coloring(self, scale: int) -> Coloring:
        # Without alpha in the table, the work of weighting by it folds away.
        opaque = bool((self._color_of_code[..., 3] == 255).all())
        if (key := (opaque, scale)) not in self._colorings:
            table = self._color_of_code[..., : 4 - opaque]
            self._colorings[key] = Coloring(table) if scale == 1 else SmoothColoring(table, scale)
        return self._colorings[key]


def _as_bytes(color: ColorLike) -> NDArray[np.uint8]:
    return np.asarray(Palette([color]).colors[0])
