"""A material's graph as a vertex shader and a fragment shader."""

from collections.abc import Sequence
from functools import lru_cache

from shadeloom.backends import lowering
from shadeloom.backends.gl.glsl import GlslWriter
from shadeloom.backends.gl.meshes.draws import ATTRIBUTES, FACING, INSTANCE, Graph
from shadeloom.backends.gl.shaders import Shaders
from shadeloom.compiler.schedule import guarded, schedule
from shadeloom.errors import TraceError
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Node, Op, Type, Varies, make, pick, rewrite, walk
from shadeloom.ir.node import operands

_PER_FRAME, _PER_INSTANCE, _PER_POINT = range(3)


class _StageWriter(GlslWriter):
    def __init__(self, formats: Sequence[PixelFormat], *, for_vertices: bool) -> None:
        super().__init__(formats)
        self.for_vertices = for_vertices
        self.attributes: dict[str, None] = {}
        self.sampler_types: dict[int, str] = {}

    def samplers(self) -> list[str]:
        return [f"uniform {type} image{index};" for index, type in self.sampler_types.items()]

    def leaf(self, node: Node) -> str | None:
        if self.for_vertices and (node.op is Op.DERIVATIVE or node is FACING or node.attr == "between"):
            raise TraceError("the vertex stage cannot use derivatives or a fragment's values")
        if node.op in (Op.X, Op.Y, Op.HERE):
            raise TraceError("a material has no pixel grid; read textures at a uv, such as fragment.uv")
        if node.op is not Op.VARYING:
            return super().leaf(node)
        if node is INSTANCE:
            return "float(gl_InstanceID + first_instance)"
        if node is FACING:
            return "(gl_FrontFacing ? 1.0 : -1.0)"
        name, axis = node.attr
        if name in ATTRIBUTES:
            self.attributes[name] = None
            name = f"a_{name}"
        return f"{name}.{'xyzw'[axis]}"

    def expression(self, node: Node, args: list[str]) -> str:
        if node.op is Op.DERIVATIVE:
            return f"dFdx({args[0]})" if node.attr == "x" else f"-dFdy({args[0]})"
        return super().expression(node, args)

    def define(self, node: Node) -> None:
        if node.op is Op.INPUT:
            self.sampler_types.setdefault(node.attr, "sampler2D")
        if node.op is not Op.TEXTURE:
            return super().define(node)
        index, axes, args = node.args[0].attr, node.attr, [self.names[arg] for arg in node.args[1:]]
        self.sampler_types[index] = "samplerCube" if axes == 3 else "sampler2D"
        place = f"image{index}, vec{axes}({', '.join(args[:axes])})"
        read = f"textureLod({place}, {args[axes]})" if args[axes:] else f"texture({place})"
        texel = self.variable(Type.TUPLE, read)
        return self.name_results(node, [f"{texel}.{channel}" for channel in "rgba"])


def _in_fragment(node: Node) -> tuple[Node, ...]:
    return () if node.op is Op.VARYING else operands(node)


def _steady_values(roots: Sequence[Node], *, with_uniforms: bool) -> list[Node]:
    """The last values on the way to `roots` that are the same all over an instance."""
    rates: dict[Node, int] = {}
    for node in walk(roots, _in_fragment):
        if node.op in (Op.VARYING, Op.DERIVATIVE, Op.INDEX, Op.CARRIED, Op.TEXTURE):
            rates[node] = _PER_INSTANCE if node is INSTANCE else _PER_POINT
        else:
            rates[node] = max((rates[arg] for arg in operands(node)), default=_PER_FRAME)

    def is_steady(node: Node) -> bool:
        return node.type is Type.FLOAT and node.op is not Op.CONST and rates[node] < _PER_POINT

    last = (
        node for node in walk(roots, lambda n: () if is_steady(n) else _in_fragment(n)) if is_steady(node)
    )
    return [node for node in last if with_uniforms or rates[node] == _PER_INSTANCE]


def _needing_neighbours(roots: Sequence[Node], between: Sequence[Node]) -> list[Node]:
    """Derivatives, and reads that pick their own mipmap, under a branch that pixels may disagree on.

    GLSL leaves them undefined there, so they are computed before it.
    """

    def is_agreed(condition: Node) -> bool:
        return not condition.varies & (Varies.COLUMN | Varies.ROW)

    return [
        pick(node, 0) if node.op is Op.TEXTURE else node
        for node, guards in guarded(schedule(roots, known=between))
        if node.op is Op.DERIVATIVE or (node.op is Op.TEXTURE and len(node.args) == 1 + node.attr)
        if not node.varies & Varies.LOOPS and not all(is_agreed(condition) for condition, _ in guards)
    ]


def _packed(prefix: str, nodes: Sequence[Node]) -> dict[Node, Node]:
    return {node: make(Op.VARYING, attr=(f"{prefix}{i // 4}", i % 4)) for i, node in enumerate(nodes)}


@lru_cache(maxsize=512)
def shaders(graph: Graph, *, varyings: int, relay: bool) -> Shaders:
    """`varyings` is how many vec4s the driver carries between the stages.

    What is the same for a whole instance is computed for each vertex and passed on flat, as far as
    there is room. With `relay`, so are uniforms.
    """
    *outputs, x, y, z, w = filter(
        None, lowering.expand([*graph.color, graph.discard, *graph.position], lowering.SRGB)
    )
    between = [node for node in walk(outputs, _in_fragment) if node.op is Op.VARYING and node.args]
    room = 4 * (varyings - -(-len(between) // 4))
    steady = _steady_values(outputs, with_uniforms=relay)
    if len(steady) > room:  # each fragment works out the rest from the instance's number
        steady = [INSTANCE, *(node for node in steady if node is not INSTANCE)][: max(room, 1)]
    passed = _packed("smooth", between) | _packed("flat", steady)
    early = _needing_neighbours(outputs, between)
    received = rewrite([*early, *outputs], passed.get, lambda node: () if node in passed else operands(node))

    vertex, fragment = (_StageWriter(graph.formats, for_vertices=each) for each in (True, False))
    fragment.floats, fragment.ints = vertex.floats, vertex.ints
    sent = vertex.compute([x, y, z, w, *(node.args[0] for node in between), *steady])
    roots = [received[node] for node in (*early, *outputs)]
    *color, discard = fragment.compute(roots)[len(early) :]

    links = []
    for prefix, names in (("smooth", sent[4 : 4 + len(between)]), ("flat", sent[4 + len(between) :])):
        for start in range(0, len(names), 4):
            links.append((prefix, f"{prefix}{start // 4}"))
            vertex.line(f"{links[-1][1]} = vec4({', '.join([*names[start:], *['0.0'] * 3][:4])});")
    vertex.line(f"gl_Position = vec4({', '.join(sent[:4])});")
    if discard != "false":
        fragment.line(f"if ({discard}) discard;")
    fragment.line(f"color = vec4({', '.join(color)});")
    inputs = [f"in vec{ATTRIBUTES[name]} a_{name};" for name in vertex.attributes]
    inputs.append("uniform int first_instance;")
    return Shaders(
        _text(vertex, [*inputs, *(f"{how} out vec4 {name};" for how, name in links)]),
        _text(fragment, [*(f"{how} in vec4 {name};" for how, name in links), "out vec4 color;"]),
        tuple(vertex.floats),
        tuple(vertex.ints),
    )


def _text(writer: _StageWriter, declarations: list[str]) -> str:
    head = ["#version 330 core", *writer.uniform_declarations(), *declarations]
    return "\n".join([*head, "void main() {", *writer.lines, "}\n"])
