"""What Shadertoy's shaders take for granted from WebGL, and a desktop driver does not give."""

import re
from collections.abc import Sequence

from shadeloom.formats.glsl import PRECISION, Line, ShaderText, between_commas

_DECLARATION = (
    rf"(?:\A|[;{{}}]|\bfor\s*\()(?=\s*{PRECISION}(float|u?int|bool|[iub]?vec[234]|mat[234])\s([^;{{}}]*);)"
)


def directives(text: ShaderText) -> list[Line]:
    packs = any(re.fullmatch(r"(un)?pack\w+2x16", word) for word in text.words)
    lines = ["#extension GL_ARB_shading_language_packing : enable"] * packs
    lines += ["#ifndef HW_PERFORMANCE", "#define HW_PERFORMANCE 1", "#endif"] * (
        "HW_PERFORMANCE" in text.words
    )
    return [Line(line) for line in lines]


def starting_at_zero(lines: Sequence[Line]) -> list[Line]:
    """WebGL clears each variable that has no initial value, and short shaders rely on that."""
    code = "\n".join(line.code for line in lines)
    macros = set(re.findall(r"#\s*define\s+(\w+)", code))
    visible = re.sub(r"#.*|\b(?:struct|uniform)\b[^{};]*\{[^{}]*", lambda found: " " * len(found[0]), code)
    pieces, copied = [], 0
    for declaration in re.finditer(_DECLARATION, visible):
        start = declaration.start(2)
        for part in between_commas(declaration[2]):
            if part.strip().isidentifier() and part.strip() not in macros:
                end = start + len(part.rstrip())
                pieces += [code[copied:end], f" = {declaration[1]}(0)"]
                copied = end
            start += len(part) + 1
    edited = re.sub(r"(\bmainImage\s*\(\s*)out\b", r"\1inout", "".join(pieces) + code[copied:])
    return [line._replace(code=new) for line, new in zip(lines, edited.split("\n"), strict=False)]
