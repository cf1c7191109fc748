"""Every error that Shadeloom raises: an `Error`, and the built-in type that fits."""

import difflib
from collections.abc import Iterable


class Error(Exception):
    """The base of all Shadeloom errors."""


class BadValueError(Error, ValueError):
    """An argument of the right kind that cannot be used."""


class BadTypeError(Error, TypeError):
    """An argument of the wrong kind."""


class UnknownParameterError(Error, AttributeError, TypeError):
    """A name that the effect does not declare, whether assigned or passed as a keyword."""


class NoSuchEffectError(Error, IndexError, KeyError):
    """`look[...]` did not match exactly one effect."""

    __str__ = Exception.__str__  # KeyError would put the message in quotes


class TraceError(Error, TypeError):
    """An effect's code does something that the language cannot express."""


class BadFileError(Error, ValueError):
    """A file whose content is broken, ambiguous or past a limit."""


class FileAccessError(Error, OSError):
    """A file that the system would not read or write."""


class MissingFileError(FileAccessError, FileNotFoundError):
    """A file or folder that does not exist."""


class BackendError(Error, RuntimeError):
    """A back end that is unavailable, or cannot do what was asked."""


def suggest(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the closest known one, or all of them."""
    names = list(known)
    by_lower_case = {each.lower(): each for each in names}
    if close := difflib.get_close_matches(name.lower(), by_lower_case, n=1):
        return f"did you mean {by_lower_case[close[0]]!r}?"
    return f"choose from {', '.join(names)}"
