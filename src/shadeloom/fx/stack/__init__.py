"""The post-processing stack."""

from shadeloom.fx.stack.blend import Blend, Dissolve
from shadeloom.fx.stack.fxaa import Fxaa
from shadeloom.fx.stack.grain import DistortNoise, FilmGrain
from shadeloom.fx.stack.lens import ChromaticAberration, LensDistortion, ZoomBlur
from shadeloom.fx.stack.light import Exposure, ToLinear, ToSrgb, WhiteBalance
from shadeloom.fx.stack.named_looks import ArcadeCrt, Dream, Film
from shadeloom.fx.stack.retro import Crt, Pixelate, Scanlines
from shadeloom.fx.stack.sharpen import Sharpen
from shadeloom.fx.stack.tone import Curves, Levels, Posterize, Tint
from shadeloom.fx.stack.tone_map import ToneMap

__all__ = [
    "ArcadeCrt",
    "Blend",
    "ChromaticAberration",
    "Crt",
    "Curves",
    "Dissolve",
    "DistortNoise",
    "Dream",
    "Exposure",
    "Film",
    "FilmGrain",
    "Fxaa",
    "LensDistortion",
    "Levels",
    "Pixelate",
    "Posterize",
    "Scanlines",
    "Sharpen",
    "Tint",
    "ToLinear",
    "ToSrgb",
    "ToneMap",
    "WhiteBalance",
    "ZoomBlur",
]
