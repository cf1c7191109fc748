"""The materials and textures of glTF 2.0."""

import math
from functools import cache
from typing import Any

import numpy as np

from shadeloom.formats import srgb
from shadeloom.formats.embedded import decode_image
from shadeloom.formats.gltf_data import Document
from shadeloom.formats.models import Map, MaterialSpec
from shadeloom.formats.pixels import Pixels

_WRAPS = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
_NEAREST, _LINEAR = 9728, 9729


class Materials:
    """Each image and each material is read once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.spec, self._image = cache(self._read_spec), cache(self._read_image)

    def _read_spec(self, index: int) -> MaterialSpec:
        material = self._document.item("materials", index)
        pbr, extensions = material.get("pbrMetallicRoughness", {}), material.get("extensions", {})
        older = extensions.get("KHR_materials_pbrSpecularGlossiness")
        if older is not None and not pbr:
            pbr = {
                "baseColorFactor": older.get("diffuseFactor", (1, 1, 1, 1)),
                "baseColorTexture": older.get("diffuseTexture"),
                "roughnessFactor": 1 - older.get("glossinessFactor", 1),
                "metallicFactor": 0,
            }
        *base, alpha = pbr.get("baseColorFactor", (1, 1, 1, 1))
        maps = {
            "base_color_map": pbr.get("baseColorTexture"),
            "metallic_roughness_map": pbr.get("metallicRoughnessTexture"),
            "normal": material.get("normalTexture"),
            "emissive_map": material.get("emissiveTexture"),
            "occlusion_map": material.get("occlusionTexture"),
        }
        settings = {
            "base_color": (*_encoded(base), float(alpha)),
            "roughness": pbr.get("roughnessFactor", 1),
            "metallic": pbr.get("metallicFactor", 1),
            "normal_strength": material.get("normalTexture", {}).get("scale", 1),
            "occlusion_strength": material.get("occlusionTexture", {}).get("strength", 1),
            "emissive": _encoded(material.get("emissiveFactor", (0, 0, 0))),
            "emissive_strength": extensions.get("KHR_materials_emissive_strength", {}).get(
                "emissiveStrength", 1
            ),
            "lit": "KHR_materials_unlit" not in extensions,
            "double_sided": bool(material.get("doubleSided")),
            "alpha_mode": material.get("alphaMode", "OPAQUE").lower(),
            "alpha_cutoff": material.get("alphaCutoff", 0.5),
        }
        return MaterialSpec(settings | {name: self._map(use) for name, use in maps.items() if use})

    def _map(self, use: dict[str, Any]) -> Map:
        texture = self._document.item("textures", use["index"])
        sampler = self._document.item("samplers", texture["sampler"]) if "sampler" in texture else {}
        transform = use.get("extensions", {}).get("KHR_texture_transform", {})
        settings = {
            "wrap": _WRAPS[sampler.get("wrapS", 10497)],
            "wrap_v": _WRAPS[sampler.get("wrapT", 10497)],
            "filter": "nearest" if sampler.get("magFilter") == _NEAREST else "linear",
            "mipmaps": sampler.get("minFilter") not in (_NEAREST, _LINEAR),
            "offset": transform.get("offset", (0, 0)),
            "rotation": math.degrees(transform.get("rotation", 0)),
            "scale": transform.get("scale", (1, 1)),
            "uv_set": min(transform.get("texCoord", use.get("texCoord", 0)), 1),
        }
        return Map(
            self._image(texture.get("extensions", {}).get("EXT_texture_webp", texture)["source"]), settings
        )

    def _read_image(self, index: int) -> Pixels:
        document, image = self._document, self._document.item("images", index)
        data = document.resource(image["uri"]) if "uri" in image else document.view(image["bufferView"])
        return decode_image(bytes(data), f"{document.path}, image {index}")


def _encoded(linear: Any) -> tuple[float, ...]:
    return tuple(srgb.encode(np.array(linear, float)).round(9).tolist())
