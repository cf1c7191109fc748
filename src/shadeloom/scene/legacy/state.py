"""OpenGL's fixed-function state for one object, as FreeSpace 2 Open 3.6.14 sets it."""

import math
from typing import Any

import numpy as np

from shadeloom.backends.gl.foreign.description import MAX_LIGHTS
from shadeloom.scene.geometry import Array, unit
from shadeloom.scene.lights import DIRECTIONAL, FALLOFF, TUBE, Light, SpotLight
from shadeloom.scene.material import DrawState

_BLACK = (0.0, 0.0, 0.0, 1.0)
_DARK_LIGHT = {
    **dict.fromkeys(("ambient", "diffuse", "specular"), _BLACK),
    **dict.fromkeys(("position", "halfVector"), (0.0, 0.0, 1.0, 0.0)),
    "spotDirection": (0.0, 0.0, -1.0),
    "spotExponent": 0.0,
    "spotCutoff": 180.0,
    "spotCosCutoff": -1.0,
    "constantAttenuation": 1.0,
    "linearAttenuation": 0.0,
    "quadraticAttenuation": 0.0,
}


def fixed_state(state: DrawState, shininess: float, diffuse: float, emission: float) -> dict[str, Any]:
    """By the names of GLSL 1.20, without "gl_". Lights are in eye space."""
    ambient = np.array([*state.ambient[:3], 1])
    material = {
        "emission": np.array([emission] * 3 + [1]),
        "ambient": ambient,
        "diffuse": np.array([diffuse] * 3 + [1]),
        "specular": np.ones(4),
        "shininess": shininess,
    }
    lights = [_light(each, state) for each in state.lights[:MAX_LIGHTS]]
    values = _matrices(state) | _fog(state) | {"LightModel.ambient": ambient}
    for index, light in enumerate(lights + [_DARK_LIGHT] * (MAX_LIGHTS - len(lights))):
        values |= {f"LightSource[{index}].{name}": value for name, value in light.items()}
        for name in ("ambient", "diffuse", "specular"):
            product = np.multiply(material[name], light[name])  # type: ignore[call-overload]
            values |= {f"{side}LightProduct[{index}].{name}": product for side in ("Front", "Back")}
    for side in ("Front", "Back"):
        values |= {f"{side}Material.{name}": value for name, value in material.items()}
        values[f"{side}LightModelProduct.sceneColor"] = (*(emission + ambient[:3] ** 2), 1)
    return values


def _matrices(state: DrawState) -> dict[str, Any]:
    model_view = state.view @ state.model
    plain = {
        "ModelView": model_view,
        "Projection": state.projection,
        "ModelViewProjection": state.projection @ model_view,
    }
    values = {"TextureMatrix": np.tile(np.eye(4), (8, 1, 1))}
    for name, matrix in plain.items():
        inverse = np.linalg.inv(matrix) if np.linalg.det(matrix) else np.eye(4)  # an object of no size
        forms = {"": matrix, "Inverse": inverse, "Transpose": matrix.T, "InverseTranspose": inverse.T}
        values |= {f"{name}Matrix{form}": value for form, value in forms.items()}
    return values | {"NormalMatrix": values["ModelViewMatrixInverseTranspose"][:3, :3]}


def _fog(state: DrawState) -> dict[str, Any]:
    if state.fog is None:
        return {"Fog.density": 1, "Fog.end": 1, "Fog.scale": 1}
    color, (start,), (end,) = (state.fog._held[name].at(state.time) for name in ("color", "start", "end"))
    scale = 1 / max(end - start, 1e-9)
    return {"Fog.color": color, "Fog.density": 1, "Fog.start": start, "Fog.end": end, "Fog.scale": scale}


def _light(light: Light, state: DrawState) -> dict[str, Any]:
    numbers = np.array(light._numbers())
    place, closeness, color, beam, kind = numbers[:3], numbers[3], numbers[4:8], numbers[12:16], numbers[16]
    if kind == TUBE:  # it shines from its nearest point to the object
        place = place + beam[:3] * np.clip((state.model[:3, 3] - place) @ beam[:3] * beam[3], 0, 1)
    position: Array = state.view @ (*place, kind != DIRECTIONAL)
    values = (
        _DARK_LIGHT
        | {
            **dict.fromkeys(("diffuse", "specular"), (*(color[:3] * color[3]), 1)),
            "position": (*position[:3], kind != DIRECTIONAL),  # shaders compare w with exactly 1
            "halfVector": (*unit(unit(position[:3]) + np.array([0, 0, 1])), 1),
            "linearAttenuation": FALLOFF * closeness,
            "quadraticAttenuation": FALLOFF * closeness**2 * (kind == TUBE),
        }
    )
    if isinstance(light, SpotLight):
        values["spotDirection"] = state.view[:3, :3] @ light._direction()
        values["spotCutoff"] = min(light.angle, 90)  # the widest cone that OpenGL has
        values["spotCosCutoff"] = math.cos(math.radians(min(light.angle, 90)))
    return values
