"""Shader effects written once in Python, fused and compiled for the CPU and the GPU."""

from shadeloom import fx as fx
from shadeloom import lang as lang
from shadeloom.assets import *  # noqa: F403
from shadeloom.canvas import *  # noqa: F403
from shadeloom.data.gradient import Gradient as Gradient
from shadeloom.data.layer import Layer as Layer
from shadeloom.data.palette import Palette as Palette
from shadeloom.effect import EDGE as EDGE
from shadeloom.effect import FILTER as FILTER
from shadeloom.effect import Chain as Chain
from shadeloom.effect import Effect as Effect
from shadeloom.errors import Error as Error
from shadeloom.formats.images import load_image as load_image
from shadeloom.frames.gpu import Screen as Screen
from shadeloom.images import save_image as save_image
from shadeloom.jobs import *  # noqa: F403
from shadeloom.looks import parse_look as parse_look
from shadeloom.padding import pad as pad
from shadeloom.params.declare import Color as Color
from shadeloom.params.declare import Colors as Colors
from shadeloom.params.declare import Grading as Grading
from shadeloom.params.declare import Map as Map
from shadeloom.params.declare import Picture as Picture
from shadeloom.params.declare import param as param
from shadeloom.params.either import EffectOrPicture as EffectOrPicture
from shadeloom.params.feedback import Feedback as Feedback
from shadeloom.params.feedback import Previous as Previous
from shadeloom.params.palettes import Swatches as Swatches
from shadeloom.params.points import Points as Points
from shadeloom.params.records import RecordsKind as RecordsKind
