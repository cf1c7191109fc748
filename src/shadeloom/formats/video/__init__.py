"""Video files, through PyAV. Pictures go in and out as their stored planes."""

from typing import Literal

Codec = Literal["h264", "prores", "vp9", "lossless"]
# For HDR or wide gamut: convert it to SDR, keep its numbers and tags, or let the look's LUT convert it.
Hdr = Literal["convert", "keep", "lut"]

VIDEO_EXTENSIONS = (
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mxf", ".ogv", ".flv", ".wmv", ".3gp"),
    *(".mpg", ".mpeg", ".ts", ".mts", ".m2ts", ".y4m"),
)
# What we write, by extension: the container, and the codec that it gets by default.
CONTAINERS = {
    ".mp4": ("mp4", "h264"),
    ".m4v": ("mp4", "h264"),
    ".mov": ("mov", "h264"),
    ".mkv": ("matroska", "h264"),
    ".webm": ("webm", "vp9"),
}
