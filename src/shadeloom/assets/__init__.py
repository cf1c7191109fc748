"""Game assets: a search path over folders and archives, and the shaders that are read through it."""

from shadeloom.assets.search import Assets

__all__ = ["Assets"]
