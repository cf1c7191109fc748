"""One stage of any GLSL as GLSL 330 core. Macros do the work, so the user's lines stay as they are."""

import re
from collections.abc import Iterable
from typing import Literal

from shadeloom.backends.gl.foreign.description import Defines
from shadeloom.formats.dialects import is_legacy
from shadeloom.formats.glsl import Line, ShaderText

OURS = "sl_"  # starts each name that we add

# Keywords and built-in functions since GLSL 1.10, which an older shader may have used as its own names.
_NEWER_WORDS = """texture flat smooth noperspective layout centroid invariant uint case filter active common
    partition superp sample patch buffer shared precise round roundEven trunc modf inverse transpose
    determinant outerProduct sinh cosh tanh asinh acosh atanh isnan isinf textureSize texelFetch textureLod"""

# Each old function's sampler, its kinds of coordinate, and the function that took its place.
_LOOKUPS = {
    "texture1D": ("sampler1D", ["float"], "texture"),
    "texture2D": ("sampler2D", ["vec2"], "texture"),
    "texture3D": ("sampler3D", ["vec3"], "texture"),
    "textureCube": ("samplerCube", ["vec3"], "texture"),
    "texture2DProj": ("sampler2D", ["vec3", "vec4"], "textureProj"),
}

# What follows each name in its declaration. A channel that is never written would be anything on a GPU.
_OLD_OUTPUTS = {
    "gl_FragColor": " = vec4(0.0)",
    "gl_FragData": f"[8] = vec4[8]({', '.join(['vec4(0.0)'] * 8)})",
}


def _lookups(text: ShaderText, stage: str) -> Iterable[str]:
    """Functions and not macros, since the user may have a sampler named `texture`."""
    for old, (sampler, coordinates, new) in _LOOKUPS.items():
        forms = {
            "": [[], *[["float bias"]] * (stage == "fragment")],
            "Lod": [["float level"]],
            "Grad": [["vec2 across", "vec2 up"]] * (sampler == "sampler2D"),
        }
        for form, extras in forms.items():
            for name in (old + form + suffix for suffix in ("", "EXT", "ARB")):
                if name not in text.words or text.defines(name):
                    continue
                for parameters in (
                    [f"{sampler} s", f"{at} p", *more] for at in coordinates for more in extras
                ):
                    arguments = ", ".join(each.split()[1] for each in parameters)
                    yield f"vec4 {OURS}{name}({', '.join(parameters)}) {{ return {new}{form}({arguments}); }}"
                yield f"#define {name} {OURS}{name}"


def renamed(names: Iterable[str]) -> list[str]:
    return [f"#define {name} {OURS}{name.removeprefix('gl_')}" for name in names]


def as_core(
    text: ShaderText,
    stage: Literal["vertex", "fragment"],
    defines: Defines,
    before: Iterable[str],
    after: Iterable[str],
    body: Iterable[Line] | None = None,
) -> list[Line]:
    """The text, or an edited `body` of it, between our own lines. Its `main` becomes `sl_main`."""
    version = text.version if (text.version or 0) > 330 else 330
    extensions, kept = [], []
    for line in text.lines if body is None else body:
        if extension := re.match(r"\s*#\s*extension\s+(\w+)\s*:\s*(enable|require)", line.code):
            extensions.append(line._replace(code=f"#extension {extension[1]} : enable"))  # must come first
        elif not re.match(r"\s*#\s*(version|line|extension)\b", line.code):
            kept.append(line)
    own_names = filter(text.defines, _NEWER_WORDS.split() if is_legacy(text) else ())
    qualifiers = {"varying": "out" if stage == "vertex" else "in", "attribute": "in"}
    prelude = [
        *_lookups(text, stage),
        *before,
        *(f"#define {old} {new}" for old, new in qualifiers.items() if old in text.words),
        *renamed([*own_names, "main"]),
        *(f"#define {name} {value}" for name, value in defines),
    ]
    epilogue = ["#undef main", *after]
    return [Line(f"#version {version} core"), *extensions, *_ours(prelude), *kept, *_ours(epilogue)]


def _ours(lines: Iterable[str]) -> list[Line]:
    return [Line(part, text=part) for line in lines for part in line.split("\n")]


def fragment_output(text: ShaderText) -> tuple[list[str], list[Line], str]:
    """Makes the outputs plain variables. Gives the lines to add, the edited body and the colour's value."""
    declaration = (
        r"(?:layout\s*\(([^()]*)\)\s*)?\bout\s+((?:\w+p\s+)?(float|vec[234])\s+(\w+)\s*(\[\s*\w+\s*\])?\s*;)"
    )
    outputs = [found for line in text.lines for found in re.finditer(declaration, line.code)]
    body = [line._replace(code=re.sub(declaration, _as_variable, line.code)) for line in text.lines]
    used = [name for name in _OLD_OUTPUTS if name in text.words]
    lines = [*renamed(used), *(f"vec4 {name}{_OLD_OUTPUTS[name]};" for name in used)]
    if not outputs:
        return lines, body, "gl_FragData[0]" if used == ["gl_FragData"] else "gl_FragColor" if used else ""
    first = min(outputs, key=lambda found: bool(re.search(r"location\s*=\s*[1-9]", found[1] or "")))
    rest = {"float": ", 0.0, 0.0, 1.0", "vec2": ", 0.0, 1.0", "vec3": ", 1.0", "vec4": ""}[first[3]]
    return lines, body, f"vec4({first[4]}{'[0]' * bool(first[5])}{rest})"


def _as_variable(output: re.Match[str]) -> str:
    return output[2] if output[5] else f"{output[2][:-1]} = {output[3]}(0.0);"
