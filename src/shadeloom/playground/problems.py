"""Errors that the window shows, in place of stopping."""

import contextlib
import traceback
from collections.abc import Hashable, Iterator
from pathlib import Path

from shadeloom.errors import Error

_PACKAGE = str(Path(__file__).parents[1])


class Problems(dict[Hashable, str]):
    """A message for each thing that failed the last time it was tried."""

    @contextlib.contextmanager
    def noting(self, cause: Hashable) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:  # users' effects may raise anything
            self[cause] = _described(error)
        else:
            self.pop(cause, None)


def _described(error: BaseException) -> str:
    if isinstance(error, Error):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [each for each in frames if not each.filename.startswith(_PACKAGE)] or frames
    return f"{theirs[-1].filename}, line {theirs[-1].lineno}: {type(error).__name__}: {error}"
