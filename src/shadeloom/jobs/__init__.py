"""Running a look over files."""

from shadeloom.data.keys import Keys
from shadeloom.formats.frame import Frame
from shadeloom.jobs.baking import bake
from shadeloom.jobs.clips import Clip, read_frames
from shadeloom.jobs.cluster import map_frames
from shadeloom.jobs.folders import SomeFilesFailedError
from shadeloom.jobs.processing import process
from shadeloom.jobs.writing import save_animation, write_frames
from shadeloom.looks import load_effects, load_look, save_look

__all__ = [
    "Clip",
    "Frame",
    "Keys",
    "SomeFilesFailedError",
    "bake",
    "load_effects",
    "load_look",
    "map_frames",
    "process",
    "read_frames",
    "save_animation",
    "save_look",
    "write_frames",
]
