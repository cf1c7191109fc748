"""Shader effects written once in Python, fused and compiled for the CPU and the GPU."""

from shadeloom import fx, lang
from shadeloom.data.gradient import Gradient
from shadeloom.data.palette import Palette
from shadeloom.effect import EDGE, FILTER, Chain, Effect
from shadeloom.errors import Error
from shadeloom.formats.images import load_image
from shadeloom.frames.gpu import Screen
from shadeloom.images import save_image
from shadeloom.looks import parse_look
from shadeloom.params.declare import Color, Colors, Grading, Map, Picture, param

__all__ = [
    "EDGE",
    "FILTER",
    "Chain",
    "Color",
    "Colors",
    "Effect",
    "Error",
    "Gradient",
    "Grading",
    "Map",
    "Palette",
    "Picture",
    "Screen",
    "fx",
    "lang",
    "load_image",
    "param",
    "parse_look",
    "save_image",
]
