"""Reading OBJ, STL and PLY files, through trimesh."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from shadeloom.errors import BadFileError, Error, MissingFileError
from shadeloom.formats import obj
from shadeloom.formats.files import quoted, read_bytes
from shadeloom.formats.models import MAX_BYTES, Map, MaterialSpec, Piece, check_triangles, companion
from shadeloom.formats.pillow_reader import decoding, open_with_pillow
from shadeloom.formats.pixels import array_from_pil, to_floats, to_rgba, with_channels


class _Companions:
    """Finds a model's files for trimesh, which would pass over a missing or broken texture in silence."""

    def __init__(self, model: Path) -> None:
        self.model = model
        self.failure: Error | None = None

    def get(self, name: str) -> bytes:
        name = obj.split_map(name.strip())[0]
        lists_materials = name.lower().endswith(".mtl")
        try:
            data = read_bytes(path := companion(self.model, name), limit=MAX_BYTES)
            if lists_materials or b"newmtl " in data:
                return obj.tidied(data)
            with decoding(quoted(path)):
                if open_with_pillow(io.BytesIO(data)) is None:
                    raise BadFileError(f"cannot decode the texture {quoted(path)}; store it as PNG or JPEG")
            return data
        except Error as error:
            # An OBJ is often passed round without its list of materials, and is of use without it.
            if not (isinstance(error, MissingFileError) and lists_materials):
                self.failure = error
            raise

    __getitem__ = get


def read_with_trimesh(path: Path) -> list[Piece]:
    import trimesh

    kind, data, companions = path.suffix.lower()[1:], read_bytes(path, limit=MAX_BYTES), _Companions(path)
    try:
        with np.errstate(all="ignore"):
            stream = io.BytesIO(obj.tidied(data) if kind == "obj" else data)
            load: Any = trimesh.exchange.load.mesh_loaders[kind]
            loaded = load(stream, file_type=kind, resolver=companions)
            pieces = list(_pieces(path, loaded.get("geometry", {"": loaded}).values(), kind))
    except Error:
        raise
    except Exception as error:  # trimesh raises nearly every built-in type on damaged data
        cause = "a face names a vertex that is not there" if isinstance(error, IndexError) else repr(error)
        raise BadFileError(
            f"{quoted(path)} is not a valid {kind.upper()} file ({cause}); export it again"
        ) from error
    if companions.failure:
        raise companions.failure
    return pieces


def _pieces(path: Path, meshes: Any, kind: str) -> Iterator[Piece]:
    from trimesh.geometry import triangulate_quads

    for mesh in meshes:
        if mesh.get("faces") is None or not len(mesh["faces"]):
            continue
        check_triangles(path, len(mesh["faces"]))
        vertices, faces = np.asarray(mesh["vertices"], float), mesh["faces"]
        faces = np.asarray(triangulate_quads(faces), np.int64)
        if vertices.shape[1:] != (3,):
            raise BadFileError(f"{quoted(path)} has a vertex without x, y and z; export it again")
        if not 0 <= faces.min() <= faces.max() < len(vertices):
            raise IndexError
        visual, attributes = mesh.get("visual"), {}
        found = {"normals": mesh.get("vertex_normals"), "uvs": getattr(visual, "uv", None)}
        for name, values in (found | {"colors": mesh.get("vertex_colors")}).items():
            if values is not None and len(values) == len(vertices):
                attributes[name] = _colors(values) if name == "colors" else np.array(values, float)
        if "uvs" in attributes:  # these formats count v from the bottom
            attributes["uvs"] = attributes["uvs"][:, :2] * (1, -1) + (0, 1)
        if (colors := mesh.get("face_colors")) is not None and len(colors) == len(faces):
            corners, faces = faces.ravel(), np.arange(faces.size).reshape(-1, 3)
            vertices, attributes = (
                vertices[corners],
                {name: each[corners] for name, each in attributes.items()},
            )
            attributes["colors"] = np.repeat(_colors(colors), 3, 0)
        yield Piece(vertices, faces, attributes, _material(getattr(visual, "material", None), kind))


def _colors(values: Any) -> Any:
    colors = np.asarray(values)
    whole = colors.dtype.kind != "f" or colors.max() > 1
    white = 65535 if colors.max() > 255 else 255 if whole else 1  # some files keep bytes in wider types
    return to_floats(to_rgba(colors[None] / white))[0]


def _material(material: Any, kind: str) -> MaterialSpec | None:
    image: Any = getattr(material, "image", None)
    given = getattr(material, "kwargs", {})
    has_file = image is not None and image.format is not None  # trimesh makes up a grey one otherwise
    if not has_file and not (kind == "obj" and given):
        return None

    def numbers(name: str, *default: float) -> list[float]:
        return np.array(given.get(name, default), float).ravel().tolist()  # type: ignore[no-any-return]

    settings: dict[str, Any] = {
        "base_color": (*(numbers("kd", 1.0 if has_file else 0.8) * 3)[:3], _opacity(given)),
        "double_sided": True,  # these formats do not say, and a scan is often open
        "emissive": tuple((numbers("ke", 0) * 3)[:3]),
        "roughness": (2 / (max(numbers("ns", 30)[0], 0) + 2)) ** 0.25,  # from a Blinn-Phong exponent
    }
    if has_file:
        options = obj.split_map(image.info.get("file_path", ""))[1]
        settings["base_color_map"] = Map(with_channels(array_from_pil(image), "a texture"), options)
    return MaterialSpec(settings)


def _opacity(statements: dict[str, list[str]]) -> float:
    if "d" in statements:
        return float(statements["d"][-1])  # `-halo` may come first
    # Some exporters write `Tr 1` for opaque, and few models are meant to be invisible.
    return 1 - float(statements.get("tr", ["0"])[0]) or 1.0
