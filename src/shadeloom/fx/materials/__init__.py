"""Flat materials."""

from shadeloom.fx.materials.lava import Lava

__all__ = ["Lava"]
