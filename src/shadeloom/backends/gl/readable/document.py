"""A graph of one pass as a standalone shader, with a function for each effect."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from shadeloom import lang
from shadeloom.backends import lowering
from shadeloom.backends.gl.readable.expressions import CURVES, type_name
from shadeloom.backends.gl.readable.writer import ReadableWriter, constant
from shadeloom.ir import Node, Op, Type, walk
from shadeloom.ir.node import intern

Target = Literal["shadertoy", "330"]

_TEXEL = """// Rows count from the top, and a read past an edge gives the texel at that edge.
vec4 texel(sampler2D image, int x, int y) {
    ivec2 last = textureSize(image, 0) - 1;
    ivec2 place = clamp(ivec2(x, y), ivec2(0), last);
    return texelFetch(image, ivec2(place.x, last.y - place.y), 0);
}"""

_ENTRY = """// A table that is stored as an image, row after row.
vec4 entry(sampler2D table, int index) {
    int width = textureSize(table, 0).x;
    return texel(table, index % width, index / width);
}"""


class Setting(NamedTuple):
    """A parameter, by the name that it has in the shader."""

    name: str
    values: list[float]
    doc: str


class Input(NamedTuple):
    """An image or a table. One with `entries` is written into the shader; any other is a sampler."""

    name: str
    channels: int = 4
    length: int = 0  # of a table
    entries: Sequence[list[float]] = ()
    file: str = ""


@dataclass
class Document:
    target: Target
    title: str
    settings: list[Setting] = field(default_factory=list)
    parameters: dict[int, str] = field(default_factory=dict)  # the text for each PARAM
    inputs: dict[int, Input] = field(default_factory=dict)  # by slot; the frame is slot 0
    functions: dict[Node, tuple[str, str]] = field(default_factory=dict)  # an image's name and comment
    _curves: set[tuple[Op, int]] = field(default_factory=set)

    def text(self, result: Node) -> str:
        images = [node for node in walk([result], lambda node: node.args) if node.op is Op.IMAGE]
        names = {node: self.functions.get(node, (f"step{i}", ""))[0] for i, node in enumerate(images, 1)}
        calls, functions = [], []
        for image in images:
            sources = _read_here(image)
            calls.append((names[image], [names.get(each, "frame") for each in sources]))
            functions.append(self._function(image, names, sources))
        code = "\n\n".join([*self._curve_functions(), *functions, self._main(calls)])
        helpers = [_ENTRY] * ("entry(" in code)
        helpers[:0] = [_TEXEL] * bool(helpers or "texel(" in code)
        used = set(re.findall(r"\w+", code))
        sections = [self._header(used), self._settings(used), *self._tables(), *helpers, code]
        return "\n\n".join(filter(None, sections)) + "\n"

    def _header(self, used: set[str]) -> str:
        samplers = [each for each in self.inputs.values() if not each.entries]
        lines = [
            f"// {self.title}",
            f"// {samplers[0].name} is the frame. Colours are sRGB-encoded, with straight alpha.",
        ]
        if samplers[1:]:
            lines.append("// Bind these files with their bottom row first, and with no sRGB decoding:")
            lines += [f"// @image {each.name} {each.file}" for each in samplers[1:]]
        if self.target == "330":
            lines = [
                "#version 330 core",
                *lines,
                "",
                *(f"uniform sampler2D {each.name};" for each in samplers),
                "uniform vec2 resolution; // of the target, in pixels",
                *["uniform float time; // in seconds"] * ("time" in used),
                "out vec4 fragColor;",
            ]
        return "\n".join([*lines, "", "ivec2 size; // of the frame"])

    def _settings(self, used: set[str]) -> str:
        qualifier = "uniform" if self.target == "330" else "const"
        return "\n".join(
            "{} {} {name} = {};".format(qualifier, *constant(each.values), name=each.name)
            + f" // {each.doc}" * bool(each.doc)
            for each in self.settings
            if each.name in used
        )

    def _tables(self) -> list[str]:
        return [
            f"const vec4 {each.name}[{each.length}] = vec4[](\n    "
            + ",\n    ".join(constant(entry)[1] for entry in each.entries)
            + "\n);"
            for each in self.inputs.values()
            if each.entries
        ]

    def _function(self, image: Node, names: dict[Node, str], sources: list[Node]) -> str:
        colors = {
            each: "color" if len(sources) == 1 else f"from_{names.get(each, 'frame')}" for each in sources
        }

        def read(node: Node, place: list[str]) -> tuple[list[str], str]:
            if node.op is Op.HERE and node.args[0] in colors:
                return [colors[node.args[0]]], "rgba"
            source = self.inputs[node.args[0].attr]
            if node.op is Op.LOOKUP:
                index = f"clamp({place[0]}, 0, {source.length - 1})"
                return [
                    f"{source.name}[{index}]" if source.entries else f"entry({source.name}, {index})"
                ], "rgba"
            x, y = place or ("pixel.x", "pixel.y")
            columns = [f"{x} + {step}" if step else x for step in range(node.attr or 1)]
            return [
                f"texel({source.name}, {column}, {y})" for column in columns
            ], "raaa" if source.channels == 2 else "rgba"

        widths = {
            "size": 2,
            **dict.fromkeys(colors.values(), 4),
            **{each.name: len(each.values) for each in self.settings},
            **{f"textureSize({each.name}, 0)": 2 for each in self.inputs.values()},
        }
        writer = ReadableWriter(image.args[2:], self.parameters.__getitem__, widths, read)
        self._curves |= writer.curves
        parameters = ", ".join([*(f"vec4 {name}" for name in colors.values()), "ivec2 pixel"])
        comment = [f"// {self.functions[image][1]}"] if image in self.functions else []
        return "\n".join([*comment, f"vec4 {names[image]}({parameters}) {{", *writer.lines, "}"])

    def _curve_functions(self) -> list[str]:
        functions = []
        for op, name in CURVES.items():
            widths = sorted({width for each, width in self._curves if each is op})
            if widths:
                value = lowering.SRGB[op](lang.Float(intern(Op.PARAM, Type.FLOAT, (), 0)))
                writer = ReadableWriter(value.nodes, lambda _: "x", {}, lambda *_: ([], ""))
                functions.append("\n".join([f"float {name}(float x) {{", *writer.lines, "}"]))
            for width in (each for each in widths if each > 1):
                type, lanes = (
                    type_name(Type.FLOAT, width),
                    ", ".join(f"{name}(x.{c})" for c in "rgba"[:width]),
                )
                functions.append(f"{type} {name}({type} x) {{\n    return {type}({lanes});\n}}")
        return functions

    def _main(self, calls: list[tuple[str, list[str]]]) -> str:
        is_toy, frame = self.target == "shadertoy", self.inputs[0].name
        place, resolution = ("fragCoord", "iResolution.xy") if is_toy else ("gl_FragCoord.xy", "resolution")
        lines = [
            "void mainImage(out vec4 fragColor, in vec2 fragCoord) {" if is_toy else "void main() {",
            f"size = textureSize({frame}, 0);",
            f"vec2 uv = {place} / {resolution};",
            "ivec2 pixel = ivec2(vec2(uv.x, 1.0 - uv.y) * vec2(size)); // from the top left",
        ]
        calls = [("frame", [])] * any("frame" in sources for _, sources in calls) + calls
        in_a_row = all(sources == [before] for (before, _), (_, sources) in pairwise(calls))
        variables = {name: "color" if in_a_row else f"{name}_color" for name, _ in calls}
        for place_in_order, (name, sources) in enumerate(calls):
            value = f"{name}({', '.join([*(variables[each] for each in sources), 'pixel'])})"
            value = f"texel({frame}, pixel.x, pixel.y)" if name == "frame" else value
            lines.append(f"{'vec4 ' * (not (in_a_row and place_in_order))}{variables[name]} = {value};")
        return "\n    ".join([*lines, f"fragColor = {variables[calls[-1][0]]};"]) + "\n}"


def _read_here(image: Node) -> list[Node]:
    """The images whose colour at this pixel a function is given."""
    sources = (node.args[0] for node in walk(image.args[2:]) if node.op is Op.HERE)
    return list(dict.fromkeys(each for each in sources if each.op is Op.IMAGE or each.attr == 0))
