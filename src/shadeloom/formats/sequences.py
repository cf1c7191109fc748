"""Numbered files, named by a pattern such as `frame_%04d.png` or `frame_####.png`."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from shadeloom.formats.files import StrPath, accessing, as_path, check_target, quoted

_PATTERN = re.compile(r"(.*?)(?:%(0\d{1,2}|)d|(#{2,}))([^#%]*)", re.DOTALL)


@dataclass(frozen=True)
class Sequence:
    path: Path
    prefix: str
    digits: int
    suffix: str

    def file(self, number: int) -> Path:
        return self.path.with_name(f"{self.prefix}{number:0{self.digits}d}{self.suffix}")

    def numbers(self) -> list[int]:
        """Of the files that exist, in order."""
        if not self.path.parent.is_dir():
            return []
        with accessing(self.path.parent, "read"):
            names = [each.name for each in self.path.parent.iterdir()]
        middles = {name: name.removeprefix(self.prefix).removesuffix(self.suffix) for name in names}
        return sorted(
            int(m) for name, m in middles.items() if m.isdecimal() and self.file(int(m)).name == name
        )

    @contextlib.contextmanager
    def replacing(self, *, overwrite: bool) -> Iterator[Path]:
        """A hidden folder, whose files all move to their places if the block succeeds."""
        folder, before = self.path.parent, self.numbers()
        if before and not overwrite:
            check_target(self.file(before[0]), overwrite=False)
        drafts = folder / f".shadeloom-{os.urandom(8).hex()}"
        with accessing(self.path, "write"):
            try:
                drafts.mkdir(parents=True)
                yield drafts
                names = {each.name for each in drafts.iterdir()}
                for name in names:
                    check_target(folder / name, overwrite=overwrite)
                for name in names:
                    (drafts / name).replace(folder / name)
            finally:
                shutil.rmtree(drafts, ignore_errors=True)
        if stale := [number for number in before if self.file(number).name not in names]:
            problem = (
                f"{len(stale)} older frames, from number {stale[0]}, are still there beside the new ones"
            )
            warnings.warn(f"{quoted(self.path)}: {problem}", stacklevel=2)


def sequence_of(path: StrPath) -> Sequence | None:
    """None for a plain name, and for a file that really is called so."""
    file = as_path(path)
    if not (match := _PATTERN.fullmatch(file.name)) or os.path.lexists(file):
        return None
    return Sequence(file, match[1], len(match[3]) if match[3] else int(match[2] or 0), match[4])
