"""Many files at once: finding them, naming their results, and using every core."""

import glob
import os
import threading
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from shadeloom.errors import BadValueError, Error, MissingFileError, suggest
from shadeloom.formats.files import StrPath, accessing, as_path, quoted
from shadeloom.formats.images import READ_EXTENSIONS
from shadeloom.formats.sequences import sequence_of
from shadeloom.formats.video import VIDEO_EXTENSIONS
from shadeloom.jobs.one_file import Progress
from shadeloom.jobs.writing import TARGET_EXTENSIONS

_READ = (*READ_EXTENSIONS, *VIDEO_EXTENSIONS)
_STAND_INS = {".hdr": ".exr", ".jfif": ".jpg"} | dict.fromkeys(VIDEO_EXTENSIONS, ".mp4")


class SomeFilesFailedError(Error):
    """Some files of a batch failed, and the rest were written."""

    def __init__(self, failures: dict[Path, Error], written: list[Path]) -> None:
        super().__init__(failures, written)
        self.failures, self.written = failures, written

    def __str__(self) -> str:
        count, first = len(self.failures), next(iter(self.failures.values()))
        return f"{count} of {count + len(self.written)} files failed; the first: {first}"


def is_many(source: StrPath) -> bool:
    """A folder, or a pattern that is not also a file's name."""
    path = as_path(source)
    if sequence_of(path) and not glob.has_magic(path.name):
        return False
    return os.path.isdir(path) or (glob.has_magic(str(path)) and not os.path.lexists(path))  # noqa: PTH112


def pair_up(sources: Sequence[StrPath], folder: Path, format: str | None) -> dict[Path, Path]:
    """A target for each file, at its place below the sources' common folder."""
    extension = format and "." + str(format).lower().removeprefix(".")
    if extension and extension not in TARGET_EXTENSIONS:
        raise BadValueError(
            f"{format!r} is not a format that we write; {suggest(extension, TARGET_EXTENSIONS)}"
        )
    found = [_files(source, folder) for source in sources]
    root = os.path.commonpath([_absolute(root) for root, _ in found])
    names = {_absolute(file): file for _, files in found for file in files}
    targets = {}
    for absolute, file in names.items():
        own = file.suffix.lower()
        suffix = extension or (file.suffix if own in TARGET_EXTENSIONS else _STAND_INS.get(own, ".png"))
        targets[file] = (folder / absolute.relative_to(root)).with_suffix(suffix)
    # a.jpg and a.png become a.jpg.webp and a.png.webp.
    counts = Counter(map(_identity, targets.values()))
    for file, target in targets.items():
        if counts[_identity(target)] > 1 and file.suffix != target.suffix:
            targets[file] = target.with_name(file.name + target.suffix)
    _check_apart(targets)
    return targets


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - it keeps a link's own name


def _identity(path: Path) -> str:
    """Equal for two paths that are one file on some system."""
    return os.path.realpath(path).casefold()


def _check_apart(targets: dict[Path, Path]) -> None:
    owners: dict[str, Path] = {}
    sources = {os.path.realpath(file): file for file in targets}
    for file, target in targets.items():
        if (other := owners.setdefault(_identity(target), file)) != file:
            raise BadValueError(
                f"{quoted(other)} and {quoted(file)} would both become {quoted(target)}; rename one"
            )
        if (other := sources.get(os.path.realpath(target), file)) != file:
            raise BadValueError(
                f"{quoted(file)} would replace the input {quoted(other)}; choose another folder"
            )


def _files(source: StrPath, target: Path) -> tuple[Path, list[Path]]:
    """The folder that a source's files are named from, and the files."""
    path = as_path(source)
    if not is_many(source):
        return path.parent, [path]
    if path.is_dir():
        root, found = path, _below(path)
    else:
        root = next(each for each in path.parents if not glob.has_magic(str(each)) or each.is_dir())
        names = glob.glob(str(path.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207
        found = [root / name for name in names if not (root / name).is_dir()]
    if _absolute(root) in _absolute(target).parents:  # earlier results are not inputs
        found = [file for file in found if _absolute(target) not in _absolute(file).parents]
    files = sorted(file for file in found if file.suffix.lower() in _READ)
    if not files:
        raise MissingFileError(f"{quoted(source)} has no images or videos; check the path")
    if others := sorted(set(found) - set(files)):
        problem = f"left out {len(others)} that are not images or videos, such as {quoted(others[0].name)}"
        warnings.warn(f"{quoted(source)}: {problem}", stacklevel=2)
    return root, files


def _below(folder: Path) -> list[Path]:
    """Hidden files and folders are left out."""

    def refuse(error: OSError) -> None:
        with accessing(error.filename, "read"):
            raise error

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return found


def run_all(
    targets: dict[Path, Path],
    work: Callable[[Path, Path, Progress], None],
    workers: int,
    progress: Progress,
    on_failure: Callable[[Error], None],
) -> list[Path]:
    """Returns what was written, or raises `SomeFilesFailedError` once every file has been tried."""
    from concurrent.futures import CancelledError, ThreadPoolExecutor

    failures: dict[Path, Error] = {}
    stop, lock = threading.Event(), threading.Lock()
    total = 0.0

    def attempt(file: Path) -> None:
        done = 0.0

        def advance(share: float) -> None:
            nonlocal done, total
            if stop.is_set():
                raise CancelledError
            with lock:
                total, done = total + share - done, share
                progress(min(total / len(targets), 1.0))

        try:
            with accessing(targets[file].parent, "write"):
                targets[file].parent.mkdir(parents=True, exist_ok=True)
            work(file, targets[file], advance)
        except Error as failure:
            named = quoted(file) in str(failure)
            # A new error, since the old one's traceback holds the file's pixels.
            failures[file] = type(failure)(str(failure) if named else f"{quoted(file)}: {failure}")
            on_failure(failures[file])
            advance(1.0)

    # A video keeps every core busy by itself.
    videos = {
        file for file, target in targets.items() if {file.suffix.lower(), target.suffix} & {*VIDEO_EXTENSIONS}
    }
    with ThreadPoolExecutor(workers, "shadeloom-file") as pool:
        try:
            list(pool.map(attempt, [file for file in targets if file not in videos]))
        except BaseException:
            stop.set()
            pool.shutdown(cancel_futures=True)
            raise
    for file in sorted(videos):
        attempt(file)
    written = [target for file, target in targets.items() if file not in failures]
    if failures:
        raise SomeFilesFailedError({file: failures[file] for file in targets if file in failures}, written)
    return written
