"""The containers and buffers of glTF 2.0."""

import base64
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from shadeloom.errors import BadFileError
from shadeloom.formats.files import excerpt, quoted, read_bytes
from shadeloom.formats.models import MAX_BYTES, check_triangles, companion

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
_HARMLESS = (
    "KHR_materials_",
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "KHR_lights",
    "EXT_texture_webp",
)


class Document:
    """A broken one raises `ValueError`, `LookupError` and the like, which `read_gltf` reports."""

    def __init__(self, path: Path) -> None:
        self.path, data = path, memoryview(read_bytes(path, limit=MAX_BYTES))
        chunks = _chunks(data) if bytes(data[:4]) == b"glTF" else {b"JSON": data}
        self.json: dict[str, Any] = json.loads(bytes(chunks[b"JSON"]))
        self._binary = chunks.get(b"BIN\0")
        self._buffers: dict[int, memoryview] = {}
        if not str(self.json["asset"]["version"]).startswith("2"):
            raise BadFileError(f"{quoted(path)} is not glTF 2.0; export it again as that")
        for name in self.json.get("extensionsRequired", ()):
            if not name.startswith(_HARMLESS):
                raise BadFileError(
                    f"{quoted(path)} needs the extension {excerpt(name)}; export it without, and uncompressed"
                )

    def item(self, kind: str, index: Any) -> dict[str, Any]:
        items: list[dict[str, Any]] = self.json.get(kind, [])
        if not isinstance(index, int) or not 0 <= index < len(items):
            raise ValueError(f"it has {len(items)} {kind}, and asks for number {excerpt(str(index))}")
        return items[index]

    def resource(self, uri: str) -> memoryview:
        if uri.startswith("data:"):
            return memoryview(base64.b64decode(uri.partition(",")[2]))
        return memoryview(read_bytes(companion(self.path, unquote(uri)), limit=MAX_BYTES))

    def view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
        if view["buffer"] not in self._buffers:
            uri: Any = self.item("buffers", view["buffer"]).get("uri")
            self._buffers[view["buffer"]] = (
                self._binary if uri is None and self._binary else self.resource(uri)
            )
        start, buffer = view.get("byteOffset", 0), self._buffers[view["buffer"]]
        if not 0 <= start <= start + view["byteLength"] <= len(buffer):
            raise ValueError(f"buffer view {index} reaches past its buffer")
        return buffer[start : start + view["byteLength"]]

    def accessor(self, index: int) -> NDArray[Any]:
        """(count, width). Normalised integers come as floats."""
        accessor = self.item("accessors", index)
        shape, component = (accessor["count"], _WIDTHS[accessor["type"]]), accessor["componentType"]
        check_triangles(self.path, shape[0] // 3)
        values = (
            self._array(accessor, shape, component)
            if "bufferView" in accessor
            else np.zeros(shape, _COMPONENTS[component])
        )
        if sparse := accessor.get("sparse"):
            places = self._array(sparse["indices"], (sparse["count"], 1), sparse["indices"]["componentType"])
            values = values.copy()
            values[places[:, 0]] = self._array(sparse["values"], (sparse["count"], shape[1]), component)
        if accessor.get("normalized") and values.dtype.kind in "iu":
            return np.maximum(values / np.iinfo(values.dtype).max, -1)
        return values

    def _array(self, place: dict[str, Any], shape: tuple[int, int], component: int) -> NDArray[Any]:
        dtype, data = np.dtype(_COMPONENTS[component]), self.view(place["bufferView"])
        stride = self.item("bufferViews", place["bufferView"]).get("byteStride") or shape[1] * dtype.itemsize
        start = place.get("byteOffset", 0)
        end = start + (shape[0] - 1) * stride + shape[1] * dtype.itemsize
        if min(start, stride, shape[0]) < 0 or end > len(data):
            raise ValueError(f"an accessor reaches past buffer view {place['bufferView']}")
        return np.ndarray(shape, dtype, data, start, (stride, dtype.itemsize))


def _chunks(data: memoryview) -> dict[bytes, memoryview]:
    found: dict[bytes, memoryview] = {}
    start = 12
    while start + 8 <= len(data) and len(found) < 2:
        length, kind = struct.unpack_from("<I4s", data, start)
        if start + 8 + length > len(data) or kind in found:
            raise ValueError("it is cut short")
        found[kind], start = data[start + 8 : start + 8 + length], start + 8 + length
    return found
