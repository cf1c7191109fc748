"""The ways in which engines write a full-screen shader, and what they give it."""

from collections.abc import Container
from typing import Literal

from shadeloom.formats.glsl import Declaration, ShaderText

Dialect = Literal["shadertoy", "sfml", "gamemaker", "330"]

CHANNELS = tuple(f"iChannel{index}" for index in range(4))
_PROVIDED = [
    *(Declaration(name, "sampler2D") for name in (*CHANNELS, "gm_BaseTexture")),
    *(
        Declaration(name, "float")
        for name in ("iTime", "iGlobalTime", "iTimeDelta", "iFrameRate", "iSampleRate")
    ),
    Declaration("iResolution", "vec3"),
    Declaration("iFrame", "int"),
    Declaration("iMouse", "vec4"),
    Declaration("iDate", "vec4"),
    Declaration("iChannelTime", "float", 4),
    Declaration("iChannelResolution", "vec3", 4),
]
_FRAME_NAMES = ("iChannel0", "gm_BaseTexture", "texture")
# Other engines' names for Shadertoy's uniforms, in lower case and without underscores.
_ALIASES = {
    **dict.fromkeys(("time", "utime", "iglobaltime"), "iTime"),
    **dict.fromkeys(("resolution", "uresolution"), "iResolution"),
}


def dialect_of(text: ShaderText) -> Dialect:
    if text.words & {"gm_BaseTexture", "v_vTexcoord", "v_vColour"}:
        return "gamemaker"
    if "mainImage" in text.words and not text.defines("main"):
        return "shadertoy"
    return "sfml" if is_legacy(text) else "330"


def is_bottom_first(dialect: Dialect) -> bool:
    """Whether v and `gl_FragCoord.y` are zero at the bottom of the picture."""
    return dialect != "gamemaker"


def is_legacy(text: ShaderText) -> bool:
    """Whether it is from before GLSL 1.30."""
    return (text.version or 110) < 130 and bool(text.words & {"gl_FragColor", "gl_FragData", "gl_Position"})


def provided(text: ShaderText, dialect: Dialect) -> dict[str, Declaration]:
    """The uniforms that the engine would declare, and that the text does not."""
    return {
        each.name: each
        for each in _PROVIDED
        if (
            each.name in text.words
            or (dialect == "shadertoy" and each.name in (*CHANNELS, "iMouse", "iTime"))
        )
        and each.name not in text.uniforms
        and (dialect == "shadertoy" or not text.defines(each.name))
    }


def automatic(name: str) -> str | None:
    """The Shadertoy uniform whose value this one takes until it is set."""
    alias = _ALIASES.get(name.lower().replace("_", ""))
    return alias or next((name for each in _PROVIDED if each.name == name != "iMouse"), None)


def frame_sampler(uniforms: dict[str, Declaration], assigned: Container[str]) -> str | None:
    """The sampler that reads the frame: the engine's own, or else the first that has no image."""
    samplers = [name for name, each in uniforms.items() if each.type == "sampler2D"]
    usual = [name for name in _FRAME_NAMES if name in samplers]
    return next((name for name in usual or samplers if name not in assigned), None)
