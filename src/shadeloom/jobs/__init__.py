"""Running a look over files."""

from shadeloom.jobs.writing import save_animation

__all__ = ["save_animation"]
