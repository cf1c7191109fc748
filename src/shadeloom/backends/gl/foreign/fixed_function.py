"""A vertex and a fragment shader for the compatibility profile, with the state that they read declared."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from shadeloom.assets.shader import Stages
from shadeloom.backends.gl import constants as GL
from shadeloom.backends.gl import contexts
from shadeloom.backends.gl.device import Device
from shadeloom.backends.gl.foreign.description import MAX_LIGHTS, Defines
from shadeloom.backends.gl.foreign.diagnostics import Code
from shadeloom.backends.gl.foreign.legacy import OURS, as_core, fragment_output, renamed
from shadeloom.backends.gl.meshes.draws import ATTRIBUTES, BRIGHTEST
from shadeloom.formats.glsl import ShaderText

_COLORS = "vec4 ambient, diffuse, specular;"
_STRUCTS = {
    "gl_LightSourceParameters": f"{_COLORS} vec4 position, halfVector; vec3 spotDirection; "
    "float spotExponent, spotCutoff, spotCosCutoff; "
    "float constantAttenuation, linearAttenuation, quadraticAttenuation;",
    "gl_LightProducts": _COLORS,
    "gl_MaterialParameters": f"vec4 emission; {_COLORS} float shininess;",
    "gl_LightModelParameters": "vec4 ambient;",
    "gl_LightModelProducts": "vec4 sceneColor;",
    "gl_FogParameters": "vec4 color; float density, start, end, scale;",
}
_FORMS = ("", "Inverse", "Transpose", "InverseTranspose")
# Each uniform's type, and what follows its name.
_UNIFORMS = {
    **{
        f"gl_{each}Matrix{form}": ("mat4", "")
        for each in ("ModelView", "Projection", "ModelViewProjection")
        for form in _FORMS
    },
    "gl_NormalMatrix": ("mat3", ""),
    "gl_TextureMatrix": ("mat4", "[8]"),
    "gl_LightSource": ("gl_LightSourceParameters", f"[{MAX_LIGHTS}]"),
    "gl_LightModel": ("gl_LightModelParameters", ""),
    "gl_Fog": ("gl_FogParameters", ""),
    **{f"gl_{side}Material": ("gl_MaterialParameters", "") for side in ("Front", "Back")},
    **{f"gl_{side}LightProduct": ("gl_LightProducts", f"[{MAX_LIGHTS}]") for side in ("Front", "Back")},
    **{f"gl_{side}LightModelProduct": ("gl_LightModelProducts", "") for side in ("Front", "Back")},
}
# FreeSpace sends the tangent as the second texture coordinate.
_FROM_THE_MESH = {
    "gl_Vertex": "vec4(a_position, 1.0)",
    "gl_Normal": "a_normal",
    "gl_Color": "a_color",
    "gl_SecondaryColor": "vec4(0.0, 0.0, 0.0, 1.0)",
    "gl_FogCoord": "0.0",
    "gl_MultiTexCoord0": "vec4(a_uv, 0.0, 1.0)",
    "gl_MultiTexCoord1": "a_tangent",
    "gl_MultiTexCoord2": "vec4(a_uv2, 0.0, 1.0)",
    **{f"gl_MultiTexCoord{unit}": "vec4(0.0, 0.0, 0.0, 1.0)" for unit in range(3, 8)},
    "ftransform()": "(gl_ModelViewProjectionMatrix * vec4(a_position, 1.0))",
}
_COLOR_VARYINGS = {"gl_FrontColor": "gl_Color", "gl_FrontSecondaryColor": "gl_SecondaryColor"}
_UNUSED_OUTPUTS = {"gl_BackColor", "gl_BackSecondaryColor", "gl_ClipVertex"}
_SAMPLERS = {GL.SAMPLER_2D: "sampler2D", GL.SAMPLER_CUBE: "samplerCube"}
_ALPHA = {
    "opaque": "sl_color.a = 1.0;",
    "mask": "if (sl_color.a < sl_alpha_cutoff) discard;\nsl_color.a = 1.0;",
    "blend": "sl_color.a = min(sl_color.a, 1.0);",
}


class Input(NamedTuple):
    """A uniform that the driver kept."""

    name: str  # in the linked program
    kind: str  # "numbers", "sampler2D" or "samplerCube"


class Linked(NamedTuple):
    vertex: str
    fragment: str
    inputs: dict[str, Input]  # by the user's name, or for the fixed state, its name without "gl_"


@lru_cache(maxsize=512)
def linked(stages: Stages, defines: Defines, alpha_mode: str) -> Linked:
    """Raises with the user's own file and line if the driver refuses it."""
    code = _code(stages[0], stages[1], defines, alpha_mode)

    def link(device: Device) -> dict[str, Input]:
        found = {}
        for name, uniform in code.link(device).uniforms.items():
            kind = _SAMPLERS.get(uniform.gl_type, "numbers")
            found[name.removeprefix(OURS)] = Input(name, kind)
        return found

    return Linked(code.vertex, code.fragment, contexts.run_anywhere(link))


def _code(vertex: ShaderText, fragment: ShaderText, defines: Defines, alpha_mode: str) -> Code:
    varyings = _varyings(vertex, fragment)
    colors = [name for name in _COLOR_VARYINGS if name in varyings]

    macros = {name: value for name, value in _FROM_THE_MESH.items() if name.rstrip("()") in vertex.words}
    needed = set(re.findall(r"\w+", " ".join(macros.values())))
    unused = sorted(vertex.words & _UNUSED_OUTPUTS)
    before = [
        *_state(vertex.words | needed),
        *(
            f"in vec{size} a_{name};"
            for name, size in ATTRIBUTES.items()
            if f"a_{name}" in needed and not vertex.defines(f"a_{name}")
        ),
        *(f"#define {name} {value}" for name, value in macros.items()),
        *renamed([*varyings, *unused]),
        *(f"out {form.format(name)};" for name, form in varyings.items()),
        *(f"vec4 {name};" for name in unused),
    ]
    after = [
        "void main() {",
        *(f"{name} = vec4(0.0, 0.0, 0.0, 1.0);" for name in colors),
        "sl_main();",
        *(f"{name} = clamp({name}, 0.0, 1.0);" for name in colors),
        "}",
    ]
    first = as_core(vertex, "vertex", defines, before, after)

    before, body, color = fragment_output(fragment)
    before += [
        *_state(fragment.words),
        *renamed(varyings),
        *(f"in {form.format(name)};" for name, form in varyings.items()),
        *(f"#define {_COLOR_VARYINGS[name]} {name}" for name in colors),
        "uniform float sl_alpha_cutoff;",
        "out vec4 sl_color;",
        f"void sl_store(vec4 value) {{\nsl_color = clamp(value, 0.0, {BRIGHTEST});\n{_ALPHA[alpha_mode]}\n}}",
    ]
    after = ["void main() {", "sl_main();", f"sl_store({color or 'vec4(0.0)'});", "}"]
    return Code(fragment.name, first, as_core(fragment, "fragment", defines, before, after, body))


def _varyings(vertex: ShaderText, fragment: ShaderText) -> dict[str, str]:
    """The built-in ones that either stage uses, each with the form of its declaration."""
    found = {
        written: "vec4 {}"
        for written, read in _COLOR_VARYINGS.items()
        if written in vertex.words or read in fragment.words
    }
    if "gl_FogFragCoord" in vertex.words | fragment.words:
        found["gl_FogFragCoord"] = "float {}"
    if indices := re.findall(r"\bgl_TexCoord\s*\[\s*(?:([0-7])\s*\])?", vertex.code + fragment.code):
        found["gl_TexCoord"] = f"vec4 {{}}[{1 + max(int(each or 7) for each in indices)}]"
    return found


def _state(words: frozenset[str]) -> Iterator[str]:
    uniforms = {name: form for name, form in _UNIFORMS.items() if name in words}
    structs = [
        name for name in _STRUCTS if name in words or any(name == type for type, _ in uniforms.values())
    ]
    yield from renamed([*structs, *uniforms])
    yield from (f"struct {name} {{ {_STRUCTS[name]} }};" for name in structs)
    yield from (f"uniform {type} {name}{length};" for name, (type, length) in uniforms.items())
    if "gl_MaxLights" in words:
        yield f"#define gl_MaxLights {MAX_LIGHTS}"
