"""`.look` files: a look's text, with comments, and paths that start from the file's folder."""

import ast
import contextlib
import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from shadeloom.effect import Chain, Effect
from shadeloom.errors import BadFileError, BadTypeError, BadValueError, Error
from shadeloom.formats.arrays import array_bytes
from shadeloom.formats.cube import ColorTable, cube_text
from shadeloom.formats.files import StrPath, as_path, check_target, quoted, read_bytes, replacing
from shadeloom.formats.other_luts import OTHER_LUT_EXTENSIONS
from shadeloom.formats.pixels import array_from_pil, is_pil_image
from shadeloom.looks.known import is_hidden
from shadeloom.looks.paths import with_paths
from shadeloom.looks.reader import MAX_TEXT, Reader, parse_look
from shadeloom.params.declare import Parameter
from shadeloom.params.kinds import pixels_if_surface
from shadeloom.params.text import storing

VERSION = 1
_HEADER = re.compile(r"\s*#\s*shadeloom\s+look\s+(\d{1,9})\b", re.IGNORECASE)


def look_from(look: Effect | StrPath) -> Effect:
    """An effect as it is, a `.look` file, or a look's text."""
    if isinstance(look, Effect):
        return look
    if isinstance(look, os.PathLike) or (isinstance(look, str) and look.lower().endswith(".look")):
        return load_look(look)
    if not isinstance(look, str):
        raise BadTypeError(f"a look is an effect, its text or a .look file, not {type(look).__name__}")
    if look.lower().endswith((".cube", *OTHER_LUT_EXTENSIONS)) and "(" not in look:
        raise BadValueError(f"{look!r} is a LUT, not a look; write it as Lut({look!r})")
    return parse_look(look)


def load_look(path: StrPath) -> Effect:
    """Read a `.look` file. It is data: nothing in it is run."""
    text = read_bytes(path, limit=4 * MAX_TEXT).decode("utf-8-sig", "replace")
    if "\0" in text:
        raise BadFileError(f"{quoted(path)} is not UTF-8 text; save the file as UTF-8")
    if (header := _HEADER.match(text)) and int(header[1]) > VERSION:
        raise BadFileError(
            f"{quoted(path)} is a look of version {header[1]}, and this release reads up to {VERSION}; "
            "upgrade Shadeloom"
        )
    reader = None
    try:
        reader = Reader(text, _folder_of(path))
        return reader.look()
    except Error as error:
        line = f", line {reader.line}" if reader and reader.line else ""
        raise type(error)(f"{quoted(path)}{line}: {error}") from error.__cause__


def save_look(look: Effect, path: StrPath, *, overwrite: bool = True) -> None:
    """Write a `.look` file. Paths become relative to it, and pixels go into files beside it."""
    if not isinstance(look, Effect):
        raise BadTypeError("the look comes first: save_look(look, path)")
    check_target(path, overwrite=overwrite)
    for cls in filter(is_hidden, map(type, look._nested())):
        raise BadValueError(
            f"cannot write {quoted(path)}: {cls.__name__} would be read back as the built-in effect; "
            "give yours another name"
        )
    store = _Store(_folder_of(path), as_path(path).stem)
    token = storing.set(store.stored)
    try:
        parts = list(look) if isinstance(look, Chain) and look.enabled and len(look) else [look]
        lines = [repr(part) for part in parts]
    finally:
        storing.reset(token)
    for line in lines:
        try:
            ast.parse(line, mode="eval")
        except SyntaxError:
            raise BadValueError(
                f"cannot write {quoted(path)}: {line[:120]} holds something that exists only while the "
                "program runs; give it an array or a file"
            ) from None
    with contextlib.ExitStack() as drafts:
        draft = drafts.enter_context(replacing(path, overwrite=overwrite))  # it takes its place last
        draft.write_text(f"# shadeloom look {VERSION}\n" + "\n| ".join(lines) + "\n", encoding="utf-8")
        for name, data in store.files.items():
            drafts.enter_context(replacing(store.folder / name)).write_bytes(data)


def _folder_of(path: StrPath) -> Path:
    return Path(os.path.realpath(as_path(path))).parent


@dataclass
class _Array:
    name: str

    def __repr__(self) -> str:
        return f"Array({self.name!r})"


class _Store:
    def __init__(self, folder: Path, stem: str) -> None:
        self.folder, self.stem = folder, stem
        self.files: dict[str, bytes] = {}

    def stored(self, parameter: Parameter, literal: Any) -> Any:
        return self._beside(with_paths(parameter.kind, literal, self._relative))

    def _relative(self, text: str) -> str:
        path = Path(text).parent.resolve() / Path(text).name
        with contextlib.suppress(ValueError):  # on another drive
            path = Path(os.path.relpath(path, self.folder))
        return path.as_posix() if path.suffix or path.is_absolute() else f"./{path.as_posix()}"

    def _beside(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return (list if isinstance(value, list) else tuple)(self._beside(each) for each in value)
        if isinstance(value, dict):
            return {key: self._beside(each) for key, each in value.items()}
        if isinstance(value, ColorTable):
            return self._file(cube_text(value, "Shadeloom").encode(), ".cube")
        value = array_from_pil(value) if is_pil_image(value) else pixels_if_surface(value)
        return _Array(self._file(array_bytes(value), ".npy")) if isinstance(value, np.ndarray) else value

    def _file(self, data: bytes, extension: str) -> str:
        """Named by its content, so that it never replaces a file that another look needs."""
        name = f"{self.stem}-{hashlib.sha256(data).hexdigest()[:12]}{extension}"
        self.files[name] = data
        return name
