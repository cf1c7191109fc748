"""FreeSpace's `.vp` archives: a header, the members' bytes, and an index that walks the folders."""

import os
import struct
from typing import NamedTuple

from shadeloom.errors import BadFileError
from shadeloom.formats.files import StrPath, accessing, as_path, excerpt, quoted

MAX_ENTRIES = 1_000_000
MAX_DEPTH = 32

_HEADER, _ENTRY = struct.Struct("<4sIII"), struct.Struct("<II32s4x")


class Member(NamedTuple):
    name: str  # with its folders, as in "data/effects/main-f.sdr"
    offset: int
    size: int


def read_index(path: StrPath) -> list[Member]:
    """The archive's files, in its own order. Only the header and the index are read."""
    with accessing(path, "read"), as_path(path).open("rb") as file:
        length, header = os.fstat(file.fileno()).st_size, file.read(_HEADER.size)
        if not header.startswith(b"VPVP"):
            raise BadFileError(f"{quoted(path)} is not a VP archive, as it does not start with 'VPVP'")
        if len(header) < _HEADER.size:
            raise _damaged(path, "its header is truncated")
        _, version, start, count = _HEADER.unpack(header)
        end = start + count * _ENTRY.size
        if version != 2:
            raise _damaged(path, f"it has version {version}, and only version 2 exists")
        if start < _HEADER.size or end > length:
            claim = f"{count:,} entries from byte {start:,}, in a file of {length:,} bytes"
            raise _damaged(path, f"its index is truncated or misplaced ({claim})")
        if count > MAX_ENTRIES:
            raise BadFileError(f"{quoted(path)} has {count:,} entries; the limit is {MAX_ENTRIES:,}")
        file.seek(start)
        index = file.read(end - start)
    if len(index) < end - start:
        raise _damaged(path, "its index is truncated")
    members = _members(path, index)
    for name, offset, size in members:
        if not (_HEADER.size <= offset <= start - size or end <= offset <= length - size):
            claim = f"{size:,} bytes from byte {offset:,}"
            raise _damaged(path, f"its index puts {excerpt(name)} outside the archive's data ({claim})")
    return members


def _members(path: StrPath, index: bytes) -> list[Member]:
    members, folders = [], [""]
    for offset, size, padded in _ENTRY.iter_unpack(index):
        name = padded.partition(b"\0")[0].decode("latin-1")
        if name == ".." and not size:
            folders = folders[:-1] or folders
        elif name in ("", ".", "..") or "/" in name or "\\" in name:
            raise _damaged(path, f"its index has the name {excerpt(name)}, which is no file's or folder's")
        elif size:
            members.append(Member(folders[-1] + name, offset, size))
        elif len(folders) > MAX_DEPTH:
            raise _damaged(path, f"its folders are nested past the limit of {MAX_DEPTH}")
        else:
            folders.append(f"{folders[-1]}{name}/")
    return members


def read_member(path: StrPath, member: Member) -> bytes:
    with accessing(path, "read"), as_path(path).open("rb") as file:
        file.seek(member.offset)
        if member.size > 16 and file.read(4) == b"LZ41":
            raise compressed(f"{excerpt(member.name)} in {quoted(path)}")
        file.seek(member.offset)
        data = file.read(member.size)
    if len(data) < member.size:
        raise _damaged(path, f"{excerpt(member.name)} is truncated")
    return data


def compressed(what: str) -> BadFileError:
    return BadFileError(f"{what} is compressed (LZ41), which is not supported; decompress it first")


def _damaged(path: StrPath, problem: str) -> BadFileError:
    return BadFileError(f"{quoted(path)} is damaged: {problem}; download or pack it again")
