"""A full-screen shader of any dialect as a whole program."""

from functools import lru_cache

from shadeloom.backends.gl.foreign import webgl
from shadeloom.backends.gl.foreign.description import Defines
from shadeloom.backends.gl.foreign.diagnostics import Code
from shadeloom.backends.gl.foreign.legacy import as_core, fragment_output, renamed
from shadeloom.backends.gl.glsl import GlslWriter
from shadeloom.backends.gl.shaders import components_for
from shadeloom.errors import BadFileError
from shadeloom.formats.dialects import Dialect, is_bottom_first, provided
from shadeloom.formats.files import quoted
from shadeloom.formats.glsl import Declaration, Line, ShaderText
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Node, Op, Type, const
from shadeloom.ir.node import intern

_VERTEX = """#version 330 core
uniform vec2 sl_target_size;
{declarations}
void main() {{
    vec2 corner = vec2(gl_VertexID == 1 ? 2.0 : 0.0, gl_VertexID == 2 ? 2.0 : 0.0);
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
    vec2 sl_uv = vec2(corner.x, {v});
{assignments}
}}"""

_FIXED_FUNCTION = {
    "gl_Color": "const vec4 gl_Color = vec4(1.0);",
    "gl_SecondaryColor": "const vec4 gl_SecondaryColor = vec4(0.0, 0.0, 0.0, 1.0);",
    "gl_TexCoord": "in vec2 sl_place;\nvec4 gl_TexCoord[8];",
}


@lru_cache(maxsize=256)
def fullscreen(text: ShaderText, dialect: Dialect, defines: Defines, out: PixelFormat, opaque: bool) -> Code:
    """`out` says where each channel goes, and by `on_gpu` whether its bottom row comes first."""
    before, body, color = fragment_output(text)
    inputs = text.declared("in|varying")
    setup, call = [], "sl_main();"
    if dialect == "shadertoy":
        body = webgl.directives(text) + webgl.starting_at_zero(body)
        color, call = (
            "sl_drawn",
            "vec4 sl_drawn = vec4(0.0, 0.0, 0.0, 1.0);\nmainImage(sl_drawn, vec2(gl_FragCoord));",
        )
    if not ("mainImage" in text.words if dialect == "shadertoy" else "main" in text.words):
        raise BadFileError(f"{quoted(text.name)} has no main() or mainImage(); give a fragment shader")
    if "gl_Position" in text.words and not color:
        raise BadFileError(f"{quoted(text.name)} is a vertex shader; give the fragment shader alone")

    for each in provided(text, dialect).values():
        if each.name in text.words:
            before.append(f"uniform {each.type} {each.name}{f'[{each.count}]' * bool(each.count)};")
    for name in sorted(text.words & _FIXED_FUNCTION.keys()):
        before += [*renamed([name]), _FIXED_FUNCTION[name]]
    if "gl_TexCoord" in text.words:
        inputs["sl_place"] = Declaration("sl_place", "vec2")
        setup.append("gl_TexCoord[0] = vec4(sl_place, 0.0, 1.0);")
    if upside_down := is_bottom_first(dialect) != out.on_gpu:
        before.insert(0, "layout(origin_upper_left) in vec4 gl_FragCoord;")
        before += ["#define dFdy(value) (-dFdy(value))"] * ("dFdy" in text.words)

    # Storing is defined first, out of the reach of macros with names such as `r`.
    before += ["out vec4 sl_color;", "void sl_store(vec4 sl_result) {", *_stored(out, opaque), "}"]
    after = ["void main() {", *setup, call, f"sl_store({color or 'vec4(0.0)'});", "}"]
    given = {each: value for each in inputs.values() if (value := _varying(each, dialect))}
    vertex = _VERTEX.format(
        declarations="\n".join(f"out {each.type} {each.name};" for each in given),
        v="1.0 - corner.y" if upside_down else "corner.y",
        assignments="\n".join(f"    {each.name} = {value};" for each, value in given.items()),
    )
    fragment = as_core(text, "fragment", defines, before, after, body)
    return Code(text.name, [Line(line, text=line) for line in vertex.split("\n")], fragment)


def _varying(varying: Declaration, dialect: Dialect) -> str | None:
    """What the usual vertex shader would have passed, told from the name."""
    name = varying.name.lower()
    if varying.type not in ("vec2", "vec3", "vec4") or varying.count != 0:
        return None
    if varying.type != "vec2" and ("col" in name or "tint" in name):
        return f"{varying.type}(1.0)"
    in_pixels = "fragcoord" in name or (dialect == "gamemaker" and "pos" in name)
    return f"{varying.type}(vec4(sl_uv{' * sl_target_size' * in_pixels}, 0.0, 1.0))"


class _ResultWriter(GlslWriter):
    def leaf(self, node: Node) -> str | None:
        return f"sl_result.{'rgba'[node.attr]}" if node.op is Op.PARAM else super().leaf(node)


def _stored(out: PixelFormat, opaque: bool) -> list[str]:
    channels = [intern(Op.PARAM, Type.FLOAT, (), index) for index in range(4)]
    writer = _ResultWriter([])
    names = writer.compute(components_for([*channels[:3], const(1.0) if opaque else channels[3]], out))
    return [*writer.lines, f"    sl_color = vec4({', '.join(names)});"]
