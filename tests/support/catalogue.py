"""A working example of every built-in effect, for tests that hold for all of them."""

import shadeloom as sl
from shadeloom import fx
from shadeloom.params.declare import REQUIRED

from support import reference, smooth

EFFECTS = [
    each for name in dir(fx) if isinstance(each := getattr(fx, name), type) and issubclass(each, sl.Effect)
]

ON_CPU = [each for each in EFFECTS if each.__name__ != "Glsl"]

_BY_KIND = {
    "image": lambda: smooth(19, 23, seed=5),
    "gradient": lambda: "fire",
    "LUT": lambda: reference.graded_cube(5),
    "palette": lambda: ["#102030", "#c04020", "#f0d060", "#e0f0ff"],
    "colour": lambda: "orange",
    "effect": lambda: fx.Hsv(hue=40),
    "number": lambda: 0.5,
    "integer": lambda: 2,
    "GLSL": lambda: (
        "void mainImage(out vec4 c, in vec2 xy) { c = texelFetch(iChannel0, ivec2(xy), 0).bgra; }"
    ),
}


def value_for(parameter):
    return _BY_KIND[parameter.kind.name.split(" or ")[0]]()


def example(cls, **values):
    required = {name: value_for(each) for name, each in cls.parameters.items() if each.default is REQUIRED}
    return cls(**required | values)
