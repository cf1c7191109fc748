"""Values for parameters: one to start from, and one from what was typed."""

import ast
from typing import Any

from shadeloom import fx
from shadeloom.data.named import PALETTES
from shadeloom.demos import art, lake
from shadeloom.effect import Effect
from shadeloom.errors import BadValueError
from shadeloom.looks.reader import Reader
from shadeloom.params.declare import REQUIRED, Parameter
from shadeloom.params.kinds import Choice, ImageKind, Numbers
from shadeloom.params.uniforms import UniformKind

_SHADER = """uniform float amount = 0.5;
void mainImage(out vec4 color, in vec2 xy) {
    color = texture(iChannel0, xy / iResolution.xy);
    color.rgb = mix(color.rgb, color.bgr, amount);
}"""


def new_effect(cls: type[Effect]) -> Effect:
    """With a sample value for each parameter that has no default."""
    required = [each for each in cls.parameters.values() if each.default is REQUIRED]
    return cls(**{each.name: starter(each) for each in required})


def starter(parameter: Parameter) -> Any:
    kind = parameter.kind
    if isinstance(kind, Numbers):
        low, high = parameter.slider or (parameter.limits[0] or 0, parameter.limits[1] or 1)
        middle = low + (high - low) / 4
        middle = round(middle) if kind.whole else middle
        return middle if kind.length == 1 else (middle,) * kind.length
    if isinstance(kind, UniformKind):
        return 0 if kind.length == 1 else (0,) * kind.length
    if isinstance(kind, Choice):
        return kind.choices[0]
    if isinstance(kind, ImageKind):
        return art.glass() if kind.data else art.sprite()
    match kind.name:
        case "colour":
            return "#ff9020"
        case "gradient":
            return "dusk"
        case "palette":
            return PALETTES["arcade"].split()[::-1] if parameter.name == "to" else "arcade"
        case "LUT":
            return lake.teal_and_orange()
        case "points":
            return (0, 0), (0.5, 0.5), (1, 1)
        case "effect" | "effect or image":
            return fx.Blur(8)
        case "GLSL":
            return _SHADER
    raise BadValueError(f"{parameter.role} has no sample value; give it a default, or name it in LOOK")


def typed(parameter: Parameter, text: str) -> Any:
    """A value in the syntax of a look. A name or a path needs no quotes."""
    if not (text := text.strip()):
        return None
    reader = Reader(text)
    if (tree := reader.tree()) is None:
        return text
    is_value = isinstance(tree, ast.Constant | ast.UnaryOp | ast.Tuple) or text[-1] in ")]}"
    return reader.fitted(parameter, reader.value(tree, 1) if is_value and text[0] != "#" else text, False)
