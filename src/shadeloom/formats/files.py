"""Opening, reading and replacing files, with the system's failures turned into our errors."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from shadeloom.errors import (
    BadFileError,
    BadTypeError,
    BadValueError,
    Error,
    FileAccessError,
    MissingFileError,
)

StrPath = str | os.PathLike[str]


def as_path(path: StrPath) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise BadTypeError(f"a file name is a str or a Path, not {type(path).__name__}")
    if "\0" in str(path):
        raise BadValueError(f"{str(path)!r} is not a file name: remove the NUL character")
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        raise BadValueError(f"{str(path)!r} is not a file name: the system cannot encode it") from None
    return Path(path)


def quoted(path: StrPath) -> str:
    return repr(os.fspath(path))


def excerpt(text: str) -> str:
    """A file's own text, fit for a one-line message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def bad_line(path: StrPath, number: int, problem: str) -> BadFileError:
    return BadFileError(f"{quoted(path)}, line {number}: {problem}")


@contextlib.contextmanager
def accessing(path: StrPath, verb: str) -> Iterator[None]:
    """Turn an `OSError` into an error of ours that names the file."""
    try:
        yield
    except Error:
        raise
    except FileNotFoundError as error:
        raise MissingFileError(f"cannot {verb} {quoted(path)}: no such file; check the path") from error
    except OSError as error:
        fix = "check the path and its permissions" + (", and the free space" if verb == "write" else "")
        raise FileAccessError(f"cannot {verb} {quoted(path)}: {error.strerror or error}; {fix}") from error


def read_bytes(path: StrPath, *, limit: int) -> bytes:
    with accessing(path, "read"):
        return _within(path, limit).read_bytes()


def read_lines(path: StrPath, *, limit: int) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, stripped, with its number. Bytes that are not UTF-8 become U+FFFD."""
    with accessing(path, "read"), _within(path, limit).open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            if "\0" in line:
                raise bad_line(path, number, "this is not UTF-8 text; save the file as UTF-8")
            if line := line.strip():
                yield number, line


def lines_after(signature: str, path: StrPath, *, limit: int) -> Iterator[tuple[int, str]]:
    """As `read_lines`, for a format whose first line is its name."""
    lines = read_lines(path, limit=limit)
    number, first = next(lines, (1, ""))
    if first.lower().split() != signature.lower().split():
        raise bad_line(path, number, f"{excerpt(first)} should be {signature!r}; check the file's format")
    return lines


def counted_rows(path: StrPath, lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """The lines after the first, which says how many they are."""
    (number, count), *rows = lines
    if count.lstrip("0") != str(len(rows)).lstrip("0"):
        raise bad_line(path, number, f"the count is {excerpt(count)}, but {len(rows)} follow; correct it")
    return rows


def _within(path: StrPath, limit: int) -> Path:
    file = as_path(path)
    if file.is_char_device() or file.is_block_device():  # it has no size to check, and may never end
        raise BadFileError(f"{quoted(path)} is a device; give the name of a file")
    if (size := file.stat().st_size) > limit:
        raise BadFileError(
            f"{quoted(path)} has {size:,} bytes, and the limit for its format is {limit:,}; "
            "check that it is the right file"
        )
    return file


def check_target(path: StrPath, *, overwrite: bool) -> None:
    """Refuse a path that `replacing` could not, or may not, write."""
    target, cannot = as_path(path), f"cannot write {quoted(path)}"
    with accessing(path, "write"):
        if not target.parent.is_dir():
            raise MissingFileError(f"{cannot}: there is no folder {quoted(target.parent)}; create it first")
        if not os.access(target.parent, os.W_OK):
            raise FileAccessError(f"{cannot}: its folder is read-only; choose another folder")
        if not target.exists():
            return
        if not target.is_file():
            raise FileAccessError(f"{cannot}: it is a folder or a device; give the name of a file")
        if not overwrite:
            raise FileAccessError(f"{cannot}: it exists; replace it with --force or overwrite=True")
        if not os.access(target, os.W_OK):
            raise FileAccessError(f"{cannot}: it is read-only; choose another name")


@contextlib.contextmanager
def replacing(path: StrPath, *, overwrite: bool = True) -> Iterator[Path]:
    """A new file beside `path`, with its extension, that takes its place only if the block succeeds."""
    check_target(path, overwrite=overwrite)
    with accessing(path, "write"):
        target = Path(os.path.realpath(path))  # write through a link, not over it
        draft = target.with_name(f".shadeloom-{os.urandom(8).hex()}{Path(path).suffix}")
        try:
            draft.touch(exist_ok=False)  # unlike a tempfile, this has the usual permissions
            yield draft
            check_target(path, overwrite=overwrite)  # the file may have appeared meanwhile
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
