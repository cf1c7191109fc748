"""Finding the maps that go together, by FreeSpace's suffixes."""

import os
from pathlib import Path, PurePosixPath
from typing import Any, Protocol

from shadeloom.errors import MissingFileError
from shadeloom.formats.embedded import decode_image
from shadeloom.formats.files import StrPath, accessing, as_path, quoted
from shadeloom.params.sources import Fixed

SUFFIXES = {"diffuse": "", "glow": "-glow", "specular": "-shine", "normal": "-normal", "height": "-height"}
_EXTENSIONS = (".dds", ".tga", ".png", ".jpg", ".pcx", ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".exr")


class Reader(Protocol):
    """A search path, such as `Assets`."""

    def read(self, name: str) -> bytes:
        """Raises `FileNotFoundError` if there is no such file."""


def find_maps(name: StrPath, assets: Reader | None = None) -> dict[str, Any]:
    """The parameters of `Unified` for a diffuse map's name, with or without its extension."""
    path = as_path(name)
    own = (path.suffix.lower(),) if path.suffix.lower() in _EXTENSIONS else ()
    base = path.with_suffix("") if own else path
    found: dict[str, Any] = {}
    for parameter, suffix in SUFFIXES.items():
        names = [f"{base.name}{suffix}{each}" for each in (*(() if suffix else own), *_EXTENSIONS)]
        if assets is None:
            image = _in_folder(base.parent, names)
        else:
            image = _in_assets(assets, base.parent.as_posix(), names, raw=parameter in ("normal", "height"))
        if image is not None:
            found[parameter] = image
    if "diffuse" not in found:
        raise MissingFileError(
            f"there is no texture {quoted(name)}, as any of {', '.join(_EXTENSIONS)}; check the path"
        )
    # A diffuse map's alpha means nothing to FreeSpace unless its name says so.
    see_through = "-trans" in base.name.lower().replace("-transpo", "")
    return found | {"alpha_mode": "blend" if see_through else "opaque"}


def _in_folder(folder: Path, names: list[str]) -> str | None:
    with accessing(folder, "read"):
        files = {each.name.lower(): each for each in sorted(folder.iterdir())}
    return next((os.fspath(files[name.lower()]) for name in names if name.lower() in files), None)


def _in_assets(assets: Reader, folder: str, names: list[str], *, raw: bool) -> Fixed | None:
    for name in names:
        full = str(PurePosixPath("data/maps" if folder == "." else folder, name))
        try:
            data = assets.read(full)
        except FileNotFoundError:
            continue
        return Fixed(decode_image(data, full, raw=raw))
    return None
