"""Running a look over files."""

from shadeloom.jobs.baking import bake
from shadeloom.jobs.folders import SomeFilesFailedError
from shadeloom.jobs.processing import process
from shadeloom.jobs.writing import save_animation

__all__ = ["SomeFilesFailedError", "bake", "process", "save_animation"]
