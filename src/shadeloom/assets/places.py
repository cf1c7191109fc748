"""The places on a search path: folders and archives, whose names match without regard to case."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from shadeloom.assets.watch import Watch
from shadeloom.errors import BadFileError, BadTypeError, BadValueError
from shadeloom.formats import vp
from shadeloom.formats.files import StrPath, accessing, excerpt, quoted, read_bytes

MAX_BYTES = 2**31
_COMPRESSED = ".lz41"


class Entry(NamedTuple):
    """One copy of an asset."""

    name: str
    path: Path  # the loose file, or the archive
    member: vp.Member | None = None

    @property
    def origin(self) -> str:
        return str(self.path / self.name if self.member else self.path)

    def read(self, limit: int = MAX_BYTES) -> bytes:
        if self.member is None:
            if self.path.suffix.lower() == _COMPRESSED:
                raise vp.compressed(quoted(self.path))
            return read_bytes(self.path, limit=limit)
        if self.member.size > limit:
            raise BadFileError(
                f"{quoted(self.origin)} has {self.member.size:,} bytes; the limit is {limit:,}"
            )
        return vp.read_member(self.path, self.member)


def inside(name: StrPath, folder: str = "") -> str:
    """A name from the top of the search path, with no dots or backslashes. It may not climb out."""
    if not isinstance(name, str | os.PathLike):
        raise BadTypeError(f"an asset's name is a str, not {type(name).__name__}")
    text = os.fspath(name).replace("\\", "/")
    parts = folder.split("/") if folder else []
    outside = bool(re.match(r"/|[A-Za-z]:", text))
    for part in text.split("/"):
        if part == "..":
            outside |= not parts
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(part)
    if outside:
        raise BadValueError(
            f"{excerpt(os.fspath(name))} leads outside the search path; "
            "use a name inside it, or add the folder to the assets"
        )
    return "/".join(parts)


def _children(folder: Path, watch: Watch) -> list[os.DirEntry[str]]:
    watch.note(folder)
    with accessing(folder, "read"), os.scandir(folder) as children:
        return sorted(children, key=lambda child: child.name)


def _answers_to(file_name: str) -> str:
    return file_name[: -len(_COMPRESSED)] if file_name.lower().endswith(_COMPRESSED) else file_name


class Folder(NamedTuple):
    """The loose files in a folder and below it."""

    path: Path

    def find(self, name: str, watch: Watch) -> Entry | None:
        first, _, rest = name.partition("/")
        found = [
            each for each in _children(self.path, watch) if _answers_to(each.name).lower() == first.lower()
        ]
        for child in sorted(found, key=lambda each: each.name != first):  # the exact spelling first
            if not rest and child.is_file():
                watch.note(Path(child))
                return Entry(_answers_to(child.name), Path(child))
            if rest and child.is_dir() and (entry := Folder(Path(child)).find(rest, watch)):
                return entry._replace(name=f"{child.name}/{entry.name}")
        return None

    def entries(self) -> Iterator[Entry]:
        for path in _files_below(self.path, Watch(), set()):
            if not is_archive(path):
                yield Entry(_answers_to(path.relative_to(self.path).as_posix()), path)

    def archives(self, watch: Watch) -> list[Path]:
        """Those at the top, and then those in `data` and below, each in alphabetical order."""
        children = [Path(each) for each in _children(self.path, watch)]
        data = [each for each in children if each.name.lower() == "data" and each.is_dir()]
        below = [path for each in data for path in _files_below(each, watch, set())]
        return [
            path
            for group in (children, below)
            for path in sorted(filter(is_archive, group), key=lambda each: each.as_posix().lower())
        ]


def _files_below(folder: Path, watch: Watch, above: set[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # a link that loops
        return
    for child in _children(folder, watch):
        if child.is_dir():
            yield from _files_below(Path(child), watch, above | {real})
        elif child.is_file():
            yield Path(child)


def is_archive(path: Path) -> bool:
    return path.suffix.lower() in (".vp", ".vpc") and path.is_file()


class Archive:
    """An archive's index, as it was when this was made."""

    def __init__(self, path: Path) -> None:
        self.path, self.watch = path, Watch()
        self.watch.note(path)
        self._members = {member.name.lower(): member for member in reversed(vp.read_index(path))}

    def find(self, name: str, watch: Watch) -> Entry | None:
        member = self._members.get(name.lower())
        return member and Entry(member.name, self.path, member)

    def entries(self) -> Iterator[Entry]:
        return (Entry(member.name, self.path, member) for member in self._members.values())
