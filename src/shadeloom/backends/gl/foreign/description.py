"""All that the graph holds about a pass of users' GLSL. The text is not in it, so an edit traces nothing."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from shadeloom.assets.shader import Shader
from shadeloom.formats.dialects import Dialect
from shadeloom.lang import Edge

MAX_LIGHTS = 8  # in the fixed-function state

TextureFilter = Literal["linear", "nearest", "mipmap"]
Defines = tuple[tuple[str, str], ...]


class Sampling(NamedTuple):
    filter: TextureFilter
    wrap: Edge
    flip: bool = False  # upside down, against the dialect's own way


@dataclass(frozen=True)
class GlslPass:
    """Its numbers are the time and then the uniforms. Its images are the frame and then the samplers."""

    shader: Shader
    dialect: Dialect | None  # None to tell it from the text
    defines: Defines
    uniforms: tuple[tuple[str, int], ...]  # each name, and how many numbers it has
    samplers: tuple[str, ...]
    channels: tuple[tuple[int | None, ...], ...]  # for each image, where r, g, b and a are; None for 1
    sampling: Sampling
    own_sampling: tuple[tuple[str, Sampling], ...]
    opaque: bool
    reload: bool
    bottom_first: bool  # how the passes before it had best store their rows
