"""Effects from GLSL."""

from shadeloom.fx.foreign.glsl import Glsl

__all__ = ["Glsl"]
