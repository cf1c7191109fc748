"""Palette effects."""

from shadeloom.fx.palettes.quantize import Quantize
from shadeloom.fx.palettes.recolor import PaletteAdd, PaletteCycle, PaletteSwap

__all__ = ["PaletteAdd", "PaletteCycle", "PaletteSwap", "Quantize"]
