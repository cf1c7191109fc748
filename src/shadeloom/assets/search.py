"""A search path over folders and archives, in FreeSpace's order."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from shadeloom.assets.places import Archive, Entry, Folder, inside
from shadeloom.assets.watch import Watch
from shadeloom.errors import BadFileError, BadTypeError, MissingFileError
from shadeloom.formats.files import StrPath, as_path, excerpt, quoted
from shadeloom.formats.images import load_image
from shadeloom.formats.pixels import Pixels

EFFECTS = "data/effects"
_IMAGE_FOLDERS = ("", "data/maps/", f"{EFFECTS}/")
_IMAGE_FORMATS = (".dds", ".tga", ".png", ".jpg", ".pcx")


class Assets:
    """Files from a list of folders and `.vp` archives. The first to hold a name wins, whatever its case.

    In a folder, loose files come before its archives, and archives go in alphabetical order.
    """

    def __init__(self, paths: StrPath | Iterable[StrPath]) -> None:
        if not isinstance(paths, str | os.PathLike | Iterable):
            raise BadTypeError(f"Assets takes a list of folders and archives, not {type(paths).__name__}")
        self.paths = tuple(map(as_path, [paths] if isinstance(paths, str | os.PathLike) else paths))
        self._roots = [path.absolute() for path in self.paths]
        self._index: tuple[list[Folder | Archive], Watch] | None = None
        self._places(Watch())

    def read(self, name: StrPath) -> bytes:
        """The bytes of a file, such as "data/effects/main-f.sdr"."""
        return self._found(name, self.find(name)).read()

    def find(self, name: StrPath, watch: Watch | None = None) -> Entry | None:
        """The copy that wins. `watch` is told of all that could change the answer."""
        return self._first([inside(name)], watch or Watch())

    def find_image(self, name: StrPath) -> Entry | None:
        """A texture, which needs neither its extension nor "data/maps/".

        The first place with that name in any format wins, and only there does the format count.
        """
        plain = inside(name)
        names = [folder + plain + ending for folder in _IMAGE_FOLDERS for ending in ("", *_IMAGE_FORMATS)]
        return self._first(names, Watch())

    def image(self, name: StrPath, *, raw: bool = False, frame: int | None = None) -> Pixels:
        """The pixels of the texture that `find_image` finds. The options are those of `load_image`."""
        import tempfile

        entry = self._found(name, self.find_image(name))
        if entry.member is None and entry.path.name == Path(entry.name).name:
            return load_image(entry.path, raw=raw, frame=frame)
        with tempfile.TemporaryDirectory() as folder:  # the reader of deep images takes only a path
            file = Path(folder, "image").with_suffix(
                Path(entry.name).suffix if entry.name.isprintable() else ""
            )
            file.write_bytes(entry.read())
            try:
                return load_image(file, raw=raw, frame=frame)
            except BadFileError as error:
                raise BadFileError(str(error).replace(quoted(file), quoted(entry.origin))) from None

    def listing(self) -> dict[str, list[Entry]]:
        """For each name, in lower case: the copy that wins, and then those that it shadows."""
        found: dict[str, list[Entry]] = {}
        for place in self._places(Watch()):
            for entry in sorted(place.entries(), key=lambda each: each.name != each.name.lower()):
                found.setdefault(entry.name.lower(), []).append(entry)
        return dict(sorted(found.items()))

    def __contains__(self, name: StrPath) -> bool:
        return self.find(name) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.listing())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Assets) and self._roots == other._roots

    def __hash__(self) -> int:
        return hash(tuple(self._roots))

    def __repr__(self) -> str:
        return f"Assets({list(map(str, self.paths))})"

    def _found(self, name: StrPath, entry: Entry | None) -> Entry:
        if entry is None:
            raise MissingFileError(
                f"there is no {excerpt(os.fspath(name))} in {self!r}; `shadeloom assets` lists what there is"
            )
        return entry

    def _first(self, names: list[str], watch: Watch) -> Entry | None:
        found = (place.find(name, watch) for place in self._places(watch) for name in names)
        return next(filter(None, found), None)

    def _places(self, watch: Watch) -> list[Folder | Archive]:
        if self._index is None or self._index[1].changed():
            seen = Watch()
            try:
                self._index = list(self._scan(seen)), seen
            finally:
                watch.include(seen)  # so that mending a broken archive is noticed
        watch.include(self._index[1])
        return self._index[0]

    def _scan(self, watch: Watch) -> Iterator[Folder | Archive]:
        known = {each.path: each for each in (self._index or [[]])[0] if isinstance(each, Archive)}
        for root in self._roots:
            watch.note(root)
            if is_folder := root.is_dir():
                yield Folder(root)
            elif not root.is_file():
                raise MissingFileError(f"there is no folder or archive {quoted(root)}; check the path")
            for path in Folder(root).archives(watch) if is_folder else [root]:
                watch.note(path)
                yield known[path] if path in known and not known[path].watch.changed() else Archive(path)
