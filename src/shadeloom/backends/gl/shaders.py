"""One pass as a vertex shader and a fragment shader."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from shadeloom.backends import lowering
from shadeloom.backends.gl.glsl import TABLE_BITS, GlslWriter, component_order
from shadeloom.backends.gl.programs import Program
from shadeloom.compiler.plan import Kernel
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Node, const

_MOST_VARYINGS = 29

_COVER = """void main() {{
{relay}    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}}
"""

_BOXES = """uniform sampler2D image0;
uniform vec2 target;
flat out int record;
void main() {{
{relay}    record = gl_InstanceID * {entries};
    vec4 box = texelFetch(image0, ivec2(record & {mask}, record >> {bits}), 0);
    vec2 corner = vec2((gl_VertexID & 1) == 0 ? box.x : box.z, gl_VertexID < 2 ? box.y : box.w);
    gl_Position = vec4(clamp(corner / target, 0.0, 1.0) * 2.0 - 1.0, 0.0, 1.0);
}}
"""


class Shaders(NamedTuple):
    vertex: str
    fragment: str
    floats: tuple[int, ...] = ()  # which of the kernel's uniforms fill each array
    ints: tuple[int, ...] = ()

    def feed(self, program: Program, uniforms: Sequence[float], sizes: Iterable[tuple[int, int]]) -> None:
        """Set the arrays that `GlslWriter` declares. `sizes` are those of the images."""
        program.set("floats", [uniforms[index] for index in self.floats])
        program.set("ints", [uniforms[index] for index in self.ints])
        program.set("last", [side - 1 for size in sizes for side in size])


COPY = Shaders(
    "#version 330 core\n" + _COVER.format(relay=""),
    """#version 330 core
uniform sampler2D image;
uniform bool turn;
out vec4 color;
void main() {
    vec2 uv = gl_FragCoord.xy / vec2(textureSize(image, 0));
    color = texture(image, vec2(uv.x, turn ? 1.0 - uv.y : uv.y));
}
""",
)


def components_for(outputs: Sequence[Node | None], out: PixelFormat) -> list[Node]:
    """The final r, g, b and a, in the order of the texture that stands for `out`."""
    components = [const(0.0)] * 3 + [const(1.0)]
    for offset, channel in zip(component_order(out), lowering.channels_for(outputs, out), strict=True):
        components[offset] = channel
    return components


def shaders(
    kernel: Kernel, formats: Sequence[PixelFormat], out: PixelFormat | None, *, relay: bool
) -> Shaders:
    """`out` is None for a pass that draws into a buffer of ours.

    With `relay`, uniforms reach the fragment shader as flat varyings. Mesa's software renderer checks
    the bounds of a uniform for every eight pixels, and is a quarter faster this way.
    """
    components = components_for(kernel.outputs, out) if out else kernel.outputs
    writer = GlslWriter(formats)
    color = writer.compute(each or const(0.0) for each in lowering.expand(components, lowering.SRGB))
    row = "int(target.y) - 1 - int(gl_FragCoord.y)" if out and out.on_gpu else "gl_FragCoord.y"
    arrays = writer.arrays()
    relayed = arrays if relay and sum(length for _, _, length in arrays) <= _MOST_VARYINGS else []
    received = [
        f"flat in {type} {name}_[{length}];\n#define {name} {name}_" for type, name, length in relayed
    ]
    fragment = [
        "#version 330 core",
        *(received + writer.samplers() if relayed else writer.uniform_declarations()),
        "uniform vec2 target;",
        *["flat in int record;"] * bool(kernel.splatting),
        "out vec4 color;",
        "void main() {",
        f"    ivec2 pixel = ivec2(gl_FragCoord.x, {row});",
        *writer.lines,
        f"    color = vec4({', '.join(color)});",
        "}\n",
    ]
    vertex = [
        "#version 330 core",
        *(f"uniform {type} {name}[{n}];\nflat out {type} {name}_[{n}];" for type, name, n in relayed),
        (_BOXES if kernel.splatting else _COVER).format(
            relay="".join(f"    {name}_ = {name};\n" for _, name, _ in relayed),
            entries=kernel.splatting and kernel.splatting.entries,
            mask=2**TABLE_BITS - 1,
            bits=TABLE_BITS,
        ),
    ]
    return Shaders("\n".join(vertex), "\n".join(fragment), tuple(writer.floats), tuple(writer.ints))
