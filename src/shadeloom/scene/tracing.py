"""Running a material's Python once, to get the graph of both its stages."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, cast

from shadeloom import lang
from shadeloom.backends.gl.meshes.draws import BRIGHTEST, FACING, INSTANCE, Graph, attribute, interpolated
from shadeloom.compiler.host import HostFunction, host_function
from shadeloom.errors import TraceError
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Node, Op, Type, const, rewrite, walk
from shadeloom.ir.node import intern, operands
from shadeloom.lang import Float, Vec3, Vec4, cross, dot, normalize, vec3, vec4
from shadeloom.lang.functions import Real
from shadeloom.lang.textures import CubeSampler, Sampler
from shadeloom.lang.values import describe, from_nodes
from shadeloom.runtime.tracing import LiveFeed, users_line
from shadeloom.scene.light_choice import ENTRIES, Slots
from shadeloom.scene.lighting import incoming
from shadeloom.scene.material import Material
from shadeloom.scene.packing import Packs, packed
from shadeloom.scene.setting import Setting
from shadeloom.scene.stages import Fragment, Vertex

Output = Literal["color", "id", "depth"]

# An instance's record is the rows of its matrix; those of its normal matrix, with its mirroring, its id and
# its radius beside them; and the indices of its lights.
RECORD_HEAD = 6
_STEP = 0.004  # how far apart an offset is tried, as a share of the object's radius


class Variant(NamedTuple):
    """All that a graph depends on, beside the structure of the material and of the setting."""

    output: Output
    alpha_mode: str
    slots: Slots
    shared_lights: bool  # all instances take the same ones, which are then uniforms
    own_entries: (
        int  # how many Vec4s hold each instance's own numbers for the material; 0 if they are uniforms
    )
    has_colors: bool
    formats: tuple[PixelFormat, ...]
    alike: tuple[int, ...]


class Traced(NamedTuple):
    graph: Graph
    evaluate: HostFunction
    packs: Packs
    uses_time: bool


def record_length(slots: Slots) -> int:
    return RECORD_HEAD + -(-(slots.directional + slots.local) // 4)


class _Feed(LiveFeed):
    own: Iterator[Float] | None = None  # once set, numbers come from here

    def number(self, value: float) -> Any:
        if self.own is None:
            return super().number(value)
        return lang.to_int(next(self.own)) if isinstance(value, int) else next(self.own)


class _Inputs:
    """The numbers of a draw, in the order in which `drawing` supplies them."""

    def __init__(self, material: Material, setting: Setting, variant: Variant, numbers: int) -> None:
        self._feed = feed = _Feed(numbers, variant.formats, normalized=True)
        instances, lights, own = (feed.table(cast(Any, None)) for _ in range(3))
        self.to_clip = list(self._vectors(4))
        self.eye, self.bounds = self._vectors(2)
        first = (feed.number(0) + lang.to_int(Float(INSTANCE))) * record_length(variant.slots)
        self.record = [instances[first + entry] for entry in range(record_length(variant.slots))]
        count = variant.slots.directional + variant.slots.local
        if variant.shared_lights:
            self.lights = [list(self._vectors(ENTRIES)) for _ in range(count)]
        else:
            indices = [lang.to_int(each) for entry in self.record[RECORD_HEAD:] for each in entry][:count]
            self.lights = [[lights[index * ENTRIES + entry] for entry in range(ENTRIES)] for index in indices]
        self.setting = setting._traced(feed)
        if entries := variant.own_entries:
            start = lang.to_int(Float(INSTANCE)) * entries
            feed.own = (number for entry in range(entries) for number in own[start + entry])
        self.material = material._traced(feed)
        for name, value in vars(self.material).items():
            if isinstance(value, lang.Image):  # declared as an effect's images are
                vars(self.material)[name] = Sampler(value)

    def _vectors(self, count: int) -> Iterator[Vec4]:
        return (vec4(*(self._feed.number(0.0) for _ in range(4))) for _ in range(count))

    def place(self, position: Vec3) -> Vec3:
        return vec3(*(dot(row, vec4(position, 1)) for row in self.record[:3]))

    def turn(self, direction: Vec3, *, normal: bool) -> Vec3:
        return normalize(vec3(*(dot(row.xyz, direction) for row in self.record[3 * normal :][:3])))

    def to_local(self, step: Vec3) -> Vec3:
        """A step in the world as one in `Point.local`."""
        x, y, z = (row.xyz * share for row, share in zip(self.record[3:6], step, strict=True))
        return vec3(x + y + z) * (1 / self.bounds.w)


def _attribute(name: str) -> Any:
    return from_nodes(attribute(name))


def _between(value: Real) -> Real:
    return cast(Real, from_nodes(map(interpolated, value.nodes)))


def _vertex(inputs: _Inputs, variant: Variant) -> Vertex:
    position = _attribute("position")
    x, y, z = (inputs.turn(vec3(*axis), normal=False) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1)))
    return Vertex(
        position=inputs.place(position),
        local=(position - inputs.bounds.xyz) * (1 / inputs.bounds.w),
        normal=inputs.turn(_attribute("normal"), normal=True),
        uv=_attribute("uv"),
        uv2=_attribute("uv2"),
        color=_attribute("color") if variant.has_colors else vec4(1),
        center=inputs.place(inputs.bounds.xyz),
        radius=inputs.record[5].w,
        axes=(x, y, z),
        welded_normal=inputs.turn(_attribute("welded_normal"), normal=True),
    )


def _moved(inputs: _Inputs, vertex: Vertex) -> Vertex:
    offset = inputs.material.vertex(vertex)
    if not isinstance(offset, Vec3):
        raise TraceError(f"vertex() gives an offset, which is a Vec3, not {describe(offset)}")
    if all(node.uniform for node in offset.nodes):
        return replace(vertex, position=vertex.position + offset)

    def edge(step: Vec3) -> Vec3:
        beside = replace(vertex, position=vertex.position + step, local=vertex.local + inputs.to_local(step))
        return (step + inputs.material.vertex(beside) - offset) * (1 / (vertex.radius * _STEP))

    normal = vertex.normal
    across = normalize(cross(normal, lang.where(abs(normal.y) < 0.9, vec3(0, 1, 0), vec3(1, 0, 0))))
    across = across * (vertex.radius * _STEP)
    return replace(
        vertex,
        position=vertex.position + offset,
        local=vertex.local + inputs.to_local(offset),
        normal=normalize(cross(edge(across), edge(cross(normal, across)))),
    )


def _fragment(inputs: _Inputs, vertex: Vertex, variant: Variant) -> Fragment:
    position, normal, given = _between(vertex.position), _between(vertex.normal), _attribute("tangent")
    tangent = _between(inputs.turn(given.xyz, normal=False))
    bitangent = cross(normal, tangent) * _between(given.w * inputs.record[3].w)
    side = Float(FACING) if inputs.material.double_sided else 1.0
    # The frame is scaled as a whole, so that a normal map's direction is normalised only once.
    scale = lang.inversesqrt(lang.max(dot(normal, normal), 1e-30)) * side
    return Fragment(
        position=position,
        local=_between(vertex.local),
        normal=normal * scale,
        uv=_between(vertex.uv),
        uv2=_between(vertex.uv2),
        color=_between(vertex.color),
        center=vertex.center,
        radius=vertex.radius,
        axes=vertex.axes,
        tangent=tangent * scale,
        bitangent=bitangent * scale,
        view=normalize(inputs.eye.xyz - position),
        depth=_between(dot(inputs.to_clip[3], vec4(vertex.position, 1))),
        lights=incoming(position, inputs.lights, variant.slots, inputs.setting.falloff),
        ambient=cast(Vec4, inputs.setting.ambient).rgb,
        environment=cast(CubeSampler | None, inputs.setting.environment),
    )


def _shaded(inputs: _Inputs, fragment: Fragment) -> Vec4:
    color, fog = inputs.material.shade(fragment), inputs.setting.fog
    if not isinstance(color, Vec4):
        raise TraceError(f"shade() gives a Vec4, as in vec4(rgb, alpha), not {describe(color)}")
    if fog is None or not inputs.material.fog:
        return color
    thickness = (fragment.depth - fog.start) * (fog.amount / lang.max(fog.end - fog.start, 1e-9))
    return vec4(lang.mix(color.rgb, cast(Vec4, fog.color).rgb, lang.saturate(thickness)), color.a)


def trace(material: Material, setting: Setting, variant: Variant, numbers: int) -> Traced:
    inputs, masked = _Inputs(material, setting, variant, numbers), variant.alpha_mode == "mask"
    try:
        vertex = _moved(inputs, _vertex(inputs, variant))
        fragment = _fragment(inputs, vertex, variant)
        color = _shaded(inputs, fragment) if variant.output == "color" or masked else vec4(1)
    except TraceError as error:
        error.args = (f"{type(material).__name__}{users_line(error)}: {error}",)
        raise
    discard = (color.a < inputs.material.alpha_cutoff).nodes[0] if masked else const(False)
    if variant.output == "color":
        alpha = lang.saturate(color.a) if variant.alpha_mode == "blend" else 1
        color = vec4(lang.clamp(color.rgb, 0.0, BRIGHTEST), alpha)
    else:
        color = vec4(inputs.record[4].w if variant.output == "id" else fragment.depth)
    position = [dot(row, vec4(vertex.position, 1)).nodes[0] for row in inputs.to_clip]
    roots, packs = packed([*position, *color.nodes, discard], variant.alike)
    nodes, uniforms = _without_uniforms(roots)
    return Traced(
        Graph(nodes[:4], nodes[4:8], nodes[8], variant.formats),
        host_function(uniforms),
        packs,
        lang.TIME.nodes[0] in walk(roots),
    )


def _without_uniforms(roots: Sequence[Node]) -> tuple[tuple[Node, ...], list[Node]]:
    """The roots with a PARAM for each value that the host can compute, and those values."""

    def inputs(node: Node) -> tuple[Node, ...]:
        return () if node.uniform else operands(node)

    uniforms = [n for n in walk(roots, inputs) if n.uniform and n.op is not Op.CONST and n.type < Type.TUPLE]
    places = {node: intern(Op.PARAM, node.type, (), index) for index, node in enumerate(uniforms)}
    renewed = rewrite(roots, places.get, inputs)
    return tuple(renewed[root] for root in roots), uniforms
