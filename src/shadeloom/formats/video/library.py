"""PyAV, and its failures as our errors."""

import contextlib
from collections.abc import Iterator
from typing import Any

from shadeloom.errors import BadFileError
from shadeloom.formats.files import StrPath, accessing, as_path, quoted
from shadeloom.formats.pixels import MAX_PIXELS

# Playlists and scripts are formats too, and would make a "video" open other files.
_DEMUXERS = "mov,matroska,avi,mxf,ogg,flv,asf,mpeg,mpegvideo,mpegts,yuv4mpegpipe"
DECODING = {"max_pixels": str(MAX_PIXELS)}


def library(path: StrPath) -> Any:
    try:
        import av
    except ImportError:
        raise BadFileError(f"{quoted(path)} is a video, which needs `pip install av`") from None
    return av


@contextlib.contextmanager
def reading(path: StrPath) -> Iterator[None]:
    av = library(path)
    try:
        yield
    except av.FFmpegError as error:
        raise damaged(path, error.strerror) from error


def damaged(path: StrPath, reason: str) -> BadFileError:
    return BadFileError(f"{quoted(path)} is damaged, or not a video that we read ({reason}); export it again")


def open_input(path: StrPath) -> Any:
    with accessing(path, "read"):
        as_path(path).open("rb").close()
    av = library(path)
    # Old files have tags that are not UTF-8. From version 19 PyAV always takes them, and has no such option.
    lenient = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
    with reading(path):
        return av.open(
            str(as_path(path).absolute()),  # so that no name is taken for a protocol
            container_options={"format_whitelist": _DEMUXERS, "protocol_whitelist": "file"},
            options=DECODING,
            **lenient,
        )
