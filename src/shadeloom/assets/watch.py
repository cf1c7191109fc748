"""Noticing that files have changed."""

import os
import time
from pathlib import Path

# A file's clock ticks coarsely, so one this fresh could be written again and keep its stamp.
_FRESH_NS = 50_000_000

_Stamp = tuple[int, ...]


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 (this runs on every frame)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class Watch:
    """The files and folders that something was made from. Note each before reading it."""

    def __init__(self) -> None:
        self._stamps: dict[str, _Stamp | None] = {}

    def note(self, path: Path) -> None:
        stamp = _stamp(str(path))
        fresh = any(abs(time.time_ns() - moment) < _FRESH_NS for moment in stamp[:2])
        self._stamps.setdefault(str(path), None if fresh else stamp)

    def include(self, other: "Watch") -> None:
        self._stamps = other._stamps | self._stamps

    def changed(self) -> bool:
        """False only if nothing has changed."""
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())
