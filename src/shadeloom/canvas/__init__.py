"""The palette canvas."""

from shadeloom.canvas.palette_canvas import PaletteCanvas

__all__ = ["PaletteCanvas"]
