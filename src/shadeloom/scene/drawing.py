"""From objects and lights to a list of draws. Objects that share a mesh and a material are one draw."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from shadeloom import backends
from shadeloom.backends.gl.meshes.draws import Canvas, Draw, GraphShading, Sampled, TextShading
from shadeloom.errors import BackendError
from shadeloom.frames.view import View
from shadeloom.params.parameterized import Edits, Parameterized
from shadeloom.params.sources import table_view
from shadeloom.runtime.binding import Binding
from shadeloom.runtime.program import compiling
from shadeloom.scene import light_choice, tracing
from shadeloom.scene.camera import Camera
from shadeloom.scene.geometry import Array, unit
from shadeloom.scene.lights import Light
from shadeloom.scene.material import DrawState, GlslMaterial, Material
from shadeloom.scene.mesh import Mesh
from shadeloom.scene.objects import Object, Placements
from shadeloom.scene.setting import Setting
from shadeloom.scene.surface import Surface
from shadeloom.scene.textures import sampled

_PLAIN = Surface()


class Shot(NamedTuple):
    """How one frame is seen."""

    view: Array
    projection: Array
    eye: tuple[float, ...]
    size: tuple[int, int]
    time: float

    @staticmethod
    def of(camera: Camera, size: tuple[int, int], time: float) -> Shot:
        return Shot(camera.view(), camera.projection(size[0] / size[1]), tuple(camera.position), size, time)


class _Batch(NamedTuple):
    mesh: Mesh
    faces: range
    material: Material
    members: Array  # indices of objects, in the order of drawing


class _Values(NamedTuple):
    """The parameters of a material or a setting on this frame."""

    numbers: list[float]
    images: list[Sampled | View]
    programs: dict[Any, Any]  # shared by all of its structure

    @staticmethod
    def of(thing: Parameterized, time: float) -> _Values:
        binding = vars(thing).get("_binding")
        if binding is None or binding.edits != Edits.count:
            binding = vars(thing)["_binding"] = Binding(thing)
        held = [store[name] for store, name in binding.numeric]
        numbers = [n for each in held for n in (each.numbers_at(time) if each.numbers_at else each.numbers)]
        every = (sampled(source, time) for store, name in binding.sourced for source in store[name].sources)
        return _Values(
            numbers, [each.view if each.view.format.padded else each for each in every], binding.programs
        )


class Drawing:
    """One frame's work. With an `output` other than colour, object i is drawn with the id i + 1."""

    def __init__(
        self,
        setting: Setting,
        objects: Sequence[Object],
        lights: Sequence[Light],
        shot: Shot,
        output: tracing.Output = "color",
    ) -> None:
        self.setting, self.objects, self.shot, self.output = setting, objects, shot, output
        self.placed = Placements(objects)
        self.to_clip = shot.projection @ shot.view
        self.choice = light_choice.choose(lights, self.placed.spheres, setting.max_lights)
        self._shared = _Values.of(setting, shot.time)
        self._values: dict[int, _Values] = {}

    def draws(self, *, translucent: bool = True) -> list[Draw]:
        batches = self._ordered(translucent)
        if not batches:
            return []
        tables = [table_view(self._records(np.concatenate([each.members for each in batches])))]
        tables.append(table_view(self.choice.table))
        draws, first = [], 0
        for batch in batches:
            material, members = batch.material, batch.members
            blended = self.output == "color" and material._alpha_mode() == "blend"
            style = blended, material.double_sided, bool(self.placed.mirrored[members[0]])
            if isinstance(material, GlslMaterial) and self.output == "color":
                texts = (self._text(batch.mesh, material, index) for index in members)
                draws += [Draw(batch.mesh, batch.faces, 1, text, *style) for text in texts]
            else:
                draws.append(
                    Draw(batch.mesh, batch.faces, len(members), self._graph(batch, first, tables), *style)
                )
            first += len(members)
        return draws

    def _batches(self) -> Iterator[_Batch]:
        groups = defaultdict(list)
        for index, (each, mirrored) in enumerate(
            zip(self.objects, self.placed.mirrored.tolist(), strict=True)
        ):
            if each.visible:
                groups[id(each._mesh), id(each._material), mirrored].append(index)
        seen = self._in_view()
        for indices in groups.values():
            one, members = self.objects[indices[0]], np.array(indices)
            for number, part in enumerate(one.mesh.parts):
                material = one.material or part.material or _PLAIN
                moves = type(material).vertex is not Material.vertex or isinstance(material, GlslMaterial)
                shown = members if moves else members[seen[members]]
                if type(material).refine is Material.refine:
                    yield _Batch(one.mesh, part.faces, material, shown)
                    continue
                refined = defaultdict(list)
                for index in shown:
                    refined[material.refine(one.mesh, self.placed.matrix(index))].append(index)
                for mesh, some in refined.items():
                    yield _Batch(mesh, mesh.parts[number].faces, material, np.array(some))

    def _in_view(self) -> Array:
        sides = self.to_clip[3] + np.concatenate([self.to_clip[:2], -self.to_clip[:2]])
        centers, radii = self.placed.spheres[:, :3], self.placed.spheres[:, 3:]
        inside = np.einsum("ok,sk->os", centers - self.shot.eye, unit(sides[:, :3]))
        return np.asarray((inside >= -radii).all(1))

    def _ordered(self, translucent: bool) -> list[_Batch]:
        """Opaque things from the front, so that what they hide is not shaded; then the rest from the back."""
        solid, clear = [], []
        depths = np.einsum("ok,k->o", self.placed.spheres[:, :3], self.to_clip[3, :3])
        for batch in self._batches():
            if batch.material._alpha_mode() != "blend" and len(batch.members):
                solid.append(batch._replace(members=batch.members[np.argsort(depths[batch.members])]))
            elif translucent and len(batch.members):
                places = self.placed.matrices[batch.members] @ (*batch.mesh.middle_of(batch.faces), 1)
                far = (places @ self.to_clip[3, :3]).tolist()
                clear += [(-depth, index, batch) for depth, index in zip(far, batch.members, strict=True)]
        solid.sort(key=lambda batch: depths[batch.members[0]])
        clear.sort(key=lambda each: each[0])
        # A two-sided shape takes two passes, which another instance must not come between.
        for _, group in groupby(clear, lambda each: (id(each[2]), each[2].material.double_sided and each[1])):
            run = list(group)
            solid.append(run[0][2]._replace(members=np.array([index for _, index, _ in run])))
        return solid

    def _records(self, members: Array) -> Array:
        placed, indices = self.placed, self.choice.indices[members]
        records = np.zeros((len(members), tracing.record_length(self.choice.slots), 4), np.float32)
        records[:, :3], records[:, 3:6, :3] = placed.matrices[members], placed.normal_matrices[members]
        records[:, 3, 3] = np.where(placed.mirrored[members], -1, 1)
        records[:, 4, 3], records[:, 5, 3] = members + 1, placed.spheres[members, 3]
        records.reshape(len(members), -1)[:, 4 * tracing.RECORD_HEAD :][:, : indices.shape[1]] = indices
        return records

    def _graph(self, batch: _Batch, first: int, tables: list[View]) -> GraphShading:
        mesh, material, shot, shared = batch.mesh, batch.material, self.shot, self._shared
        own = self._values.get(id(material)) or _Values.of(material, shot.time)
        self._values[id(material)] = own
        indices = self.choice.indices[batch.members]
        same_lights = len(indices) == 1 or bool((indices == indices[0]).all())
        numbers = [*self.to_clip.ravel().tolist(), *shot.eye, 1.0, *mesh.bounds, first]
        if same_lights:
            numbers += self.choice.table[indices[0]].ravel().tolist()
        numbers += shared.numbers + own.numbers
        images = [*tables, *shared.images, *own.images]
        views = [image if isinstance(image, View) else image.view for image in images]
        variant = tracing.Variant(
            self.output,
            "opaque" if isinstance(material, GlslMaterial) else material._alpha_mode(),
            self.choice.slots,
            same_lights,
            mesh.colors is not None,
            tuple(view.format for view in views),
        )
        key = variant, id(shared.programs)
        if key not in own.programs:
            with compiling:  # the setting's entry is held, so that its id is not used again
                own.programs[key] = (
                    tracing.trace(material, self.setting, variant, len(numbers)),
                    shared.programs,
                )
        traced: tracing.Traced = own.programs[key][0]
        sizes = (side for view in views for side in view.size)
        return GraphShading(
            traced.graph, traced.evaluate([shot.time, *shot.size, *numbers, *sizes])[0], images
        )

    def _text(self, mesh: Mesh, material: GlslMaterial, index: int) -> TextShading:
        shot, setting = self.shot, self.setting
        lights = tuple(filter(None, (self.choice.lights[each] for each in self.choice.indices[index])))
        matrices = self.placed.matrix(index), shot.view, shot.projection
        ambient, fog = setting._held["ambient"].numbers, setting.fog if material.fog else None
        return material.glsl(DrawState(mesh, *matrices, lights, ambient, fog, shot.time, shot.size))


def rasterize(
    draws: Sequence[Draw], canvas: Canvas, background: Sequence[float], *, hosted: bool, keeper: object = None
) -> Any:
    try:
        backends.load("gl")
        from shadeloom.backends.gl.meshes.renderer import render

        return render(draws, canvas, background, hosted=hosted, keeper=keeper)
    except BackendError as error:  # meshes have no other back end to suggest
        error.args = (str(error).replace(", or use backend='cpu'", "").replace("; use backend='cpu'", ""),)
        raise
