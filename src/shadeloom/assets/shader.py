"""A user's shader, which follows its files as they are edited."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import TypeVar, cast

from shadeloom.assets.includes import text_of, with_includes
from shadeloom.assets.places import Entry, Folder, inside
from shadeloom.assets.search import EFFECTS, Assets
from shadeloom.assets.watch import Watch
from shadeloom.errors import Error, MissingFileError
from shadeloom.formats.files import StrPath, as_path, quoted
from shadeloom.formats.glsl import ShaderText

Stages = tuple[ShaderText, ...]
_Built = TypeVar("_Built")


def is_source(value: object) -> bool:
    """Whether this is a shader's text, and not the name of a file."""
    return isinstance(value, str) and ("\n" in value or "{" in value)


def is_asset_name(value: object, assets: Assets | None) -> bool:
    """With assets, a relative path is looked up in them, and an absolute one is a file like any other."""
    is_path = isinstance(value, str | os.PathLike) and not is_source(value)
    return assets is not None and is_path and not as_path(cast(StrPath, value)).is_absolute()


class Shader:
    """Each stage is text, a file, or with `assets` the name of one of those."""

    def __init__(self, stages: tuple[StrPath, ...], assets: Assets | None) -> None:
        self.error: Error | None = None  # why the latest edit is not in use
        self._sources, self._assets, self._folder = stages, assets, Path.cwd()
        self.latest = self._fallback = self._read()
        self._good: dict[Hashable, Stages] = {}
        self._broken: dict[Hashable, Stages] = {}
        self._unreadable = False

    def refresh(self) -> None:
        """Read the files again if they have changed."""
        if not self._watch.changed():
            return
        try:
            stages = self._read()
        except Error as error:
            self._unreadable = True
            self.report(error)
            return
        if self._unreadable or list(map(_content, stages)) != list(map(_content, self.latest)):
            self.latest, self.error, self._unreadable = stages, None, False

    def built(self, variant: Hashable, build: Callable[[Stages], _Built]) -> _Built:
        """`build` of the latest text, or if that fails, of the last that worked."""
        latest, failure = self.latest, None
        if self._broken.get(variant) is not latest:
            try:
                result = build(latest)
            except Error as error:
                failure = error
            else:
                self._good[variant] = self._fallback = latest
                self.error = self.error if self._unreadable else None
                return result
        fallback = self._good.get(variant, self._fallback)
        if failure and fallback is latest:
            raise failure
        try:
            result = build(fallback)
        except Error as error:
            raise failure or error from None
        if failure:
            self._broken[variant] = latest
            self.report(failure)
        return result

    def report(self, error: Error) -> None:
        import logging

        if str(error) != str(self.error):
            logging.getLogger("shadeloom").warning("%s\nThe last shader that worked stays in use.", error)
        self.error = type(error)(*error.args)  # a traceback would keep the frame alive

    def beside(self, name: str) -> StrPath:
        """A file that the shader's text names."""
        source = self._sources[0]
        if is_asset_name(source, self._assets):
            return inside(name, self._asset(source).name.rpartition("/")[0])
        return (self._folder if is_source(source) else (self._folder / source).parent) / inside(name)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_good": {}, "_broken": {}}  # another process has another driver

    def _read(self) -> Stages:
        self._watch = Watch()
        return tuple(map(self._stage, self._sources))

    def _asset(self, name: StrPath) -> Entry:
        assert self._assets
        found = self._assets.find(name, self._watch) or self._assets.find(inside(name, EFFECTS), self._watch)
        if found is None:
            raise MissingFileError(
                f"there is no {quoted(name)} in {self._assets!r}, at the top or in {EFFECTS}; check the name"
            )
        return found

    def _stage(self, source: StrPath) -> ShaderText:
        folder: Path | None = None
        if is_source(source):
            text, title, name = os.fspath(source), "<source>", "<source>"
            folder = None if self._assets else self._folder
        elif is_asset_name(source, self._assets):
            entry = self._asset(source)
            text, title, name = text_of(entry), entry.origin, entry.name
        else:
            path = self._folder / as_path(source)
            self._watch.note(path)
            text, title, name = text_of(Entry(path.name, path)), os.fspath(source), path.name
            folder = path.parent

        def find(name: str) -> Entry | None:
            beside = Folder(folder).find(name, self._watch) if folder else None
            return beside or (self._assets.find(name, self._watch) if self._assets else None)

        return with_includes(text, title, name, find)


def _content(text: ShaderText) -> list[tuple[str, str, int]]:
    return [(line.code, line.file, line.number) for line in text.lines]
