"""Finding the maps that go together, by FreeSpace's suffixes."""

from pathlib import Path
from typing import Any

from shadeloom.assets import Assets
from shadeloom.errors import BadTypeError, MissingFileError
from shadeloom.formats.files import StrPath, accessing, as_path, quoted
from shadeloom.params.sources import Fixed

SUFFIXES = {"diffuse": "", "glow": "-glow", "specular": "-shine", "normal": "-normal", "height": "-height"}
_EXTENSIONS = (".dds", ".tga", ".png", ".jpg", ".pcx", ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".exr")


def find_maps(name: StrPath, assets: Assets | None = None) -> dict[str, Any]:
    """The parameters of `Unified` for a diffuse map's name, with or without its extension."""
    if not isinstance(assets, Assets | None):
        raise BadTypeError(f"assets takes sl.Assets(folder), not {type(assets).__name__}")
    path = as_path(name)
    base = path.with_suffix("") if path.suffix.lower() in _EXTENSIONS else path
    found: dict[str, Any] = {}
    for parameter, suffix in SUFFIXES.items():
        wanted = f"{base.as_posix()}{suffix}" if suffix else path.as_posix()
        if assets is None:
            found[parameter] = _in_folder(Path(wanted))
        elif assets.find_image(wanted):
            found[parameter] = Fixed(assets.image(wanted, raw=parameter in ("normal", "height")))
    if not found.get("diffuse"):
        where = "" if assets is None else f" in {assets!r}"
        raise MissingFileError(f"there is no texture {quoted(name)}{where}, in any format; check the name")
    # A diffuse map's alpha means nothing to FreeSpace unless its name says so.
    see_through = "-trans" in base.name.lower().replace("-transpo", "")
    maps = {parameter: image for parameter, image in found.items() if image}
    return maps | {"alpha_mode": "blend" if see_through else "opaque"}


def _in_folder(path: Path) -> Path | None:
    with accessing(path, "read"):
        files = {each.name.lower(): each for each in sorted(path.parent.iterdir()) if each.is_file()}
    names = (path.name.lower() + extension for extension in ("", *_EXTENSIONS))
    return next((files[name] for name in names if name in files), None)
