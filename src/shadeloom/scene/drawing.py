"""From objects and lights to a list of draws. Objects that share a mesh and a material are one draw."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from shadeloom import backends
from shadeloom.backends.gl.meshes.draws import Canvas, Draw, GraphShading, Sampled, TextShading, view_of
from shadeloom.errors import BackendError
from shadeloom.frames.view import View
from shadeloom.params.sources import table_view
from shadeloom.runtime.program import compiling
from shadeloom.scene import light_choice, packing, tracing
from shadeloom.scene.batches import Batch, ordered
from shadeloom.scene.camera import Camera
from shadeloom.scene.geometry import Array
from shadeloom.scene.lights import Light
from shadeloom.scene.material import DrawState, GlslMaterial
from shadeloom.scene.mesh import Mesh
from shadeloom.scene.objects import Object, Placements
from shadeloom.scene.setting import Setting
from shadeloom.scene.values import frozen_at, kin, values

_FEWEST_MERGED = 8  # fewer materials than this are cheaper as uniforms, in a draw each


class Shot(NamedTuple):
    """How one frame is seen."""

    view: Array
    projection: Array
    eye: tuple[float, ...]
    size: tuple[int, int]
    time: float

    @staticmethod
    def of(camera: Camera, size: tuple[int, int], time: float) -> Shot:
        camera = frozen_at(camera, time)
        return Shot(camera.view(), camera.projection(size[0] / size[1]), tuple(camera.position), size, time)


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
        lights = [frozen_at(light, shot.time) for light in lights]
        self.choice = light_choice.choose(lights, self.placed.spheres, setting.max_lights)
        self._shared = values(setting, shot.time)

    def draws(self, *, translucent: bool = True) -> list[Draw]:
        batches = [
            each
            for each in ordered(self.objects, self.placed, self.to_clip)
            if translucent or not each.blended
        ]
        if not batches:
            return []
        parted = [part for batch in batches for part in self._parted(batch)]
        records = self._records(np.concatenate([batch.members for batch, _ in parted]))
        tables, draws, first = [table_view(records), table_view(self.choice.table)], [], 0
        for batch, varied in parted:
            mesh, faces, material, members = batch
            style = (
                self.output == "color" and batch.blended,
                material.double_sided,
                bool(self.placed.mirrored[members[0]]),
            )
            if isinstance(material, GlslMaterial) and self.output == "color":
                draws += [
                    Draw(mesh, faces, 1, self._text(mesh, material, index), *style) for index in members
                ]
            else:
                draws.append(
                    Draw(mesh, faces, len(members), self._graph(batch, first, tables, varied), *style)
                )
            first += len(members)
        return draws

    def _parted(self, batch: Batch) -> Iterator[tuple[Batch, Array | None]]:
        """Batches that are one draw each, with their instances' own numbers if their materials differ."""
        materials = batch.materials(self.objects)
        count = len(set(map(id, materials)))
        if count == 1:
            yield batch._replace(material=materials[0]), None
        elif count >= _FEWEST_MERGED and self._can_vary(batch):
            numbers = np.array([kin(each).numbers for each in materials], np.float32)
            yield batch, np.pad(numbers, ((0, 0), (0, -numbers.shape[1] % 4)))
        else:
            yield from ((each, None) for each in batch.by_material(self.objects))

    def _can_vary(self, batch: Batch) -> bool:
        """Not if it moves with time, which only the host has the precision for."""
        unread = table_view(self.choice.table)
        return not self._traced(batch, 0, [unread] * 2, None)[0].uses_time

    def _records(self, members: Array) -> Array:
        placed, indices = self.placed, self.choice.indices[members]
        records = np.zeros((len(members), tracing.record_length(self.choice.slots), 4), np.float32)
        records[:, :3], records[:, 3:6, :3] = placed.matrices[members], placed.normal_matrices[members]
        records[:, 3, 3] = np.where(placed.mirrored[members], -1, 1)
        records[:, 4, 3], records[:, 5, 3] = members + 1, placed.spheres[members, 3]
        records.reshape(len(members), -1)[:, 4 * tracing.RECORD_HEAD :][:, : indices.shape[1]] = indices
        return records

    def _graph(self, batch: Batch, first: int, tables: list[View], varied: Array | None) -> GraphShading:
        traced, numbers, images = self._traced(batch, first, tables, varied)
        sizes = (side for image in images for side in view_of(image).size)
        uniforms = traced.evaluate([self.shot.time, *self.shot.size, *numbers, *sizes])[0]
        if traced.packs:
            images, packs = packing.with_packs(images, traced.packs)
            vars(batch.material).setdefault("_packs", {})[self.output] = packs
        return GraphShading(traced.graph, uniforms, images)

    def _traced(
        self, batch: Batch, first: int, tables: list[View], varied: Array | None
    ) -> tuple[tracing.Traced, list[float], list[Sampled | View]]:
        material, shared, own = batch.material, self._shared, values(batch.material, self.shot.time)
        indices = self.choice.indices[batch.members]
        same_lights = len(indices) == 1 or bool((indices == indices[0]).all())
        numbers = [*self.to_clip.ravel().tolist(), *self.shot.eye, 1.0, *batch.mesh.bounds, first]
        if same_lights:
            numbers += self.choice.table[indices[0]].ravel().tolist()
        numbers += shared.numbers + own.numbers
        own_table = tables[0] if varied is None else table_view(varied.reshape(-1, 4))
        images = [*tables, own_table, *shared.images, *own.images]
        variant = tracing.Variant(
            self.output,
            "opaque" if isinstance(material, GlslMaterial) else material._alpha_mode(),
            self.choice.slots,
            same_lights,
            0 if varied is None else varied.shape[1] // 4,
            batch.mesh.colors is not None,
            tuple(view_of(image).format for image in images),
            packing.alike(images),
        )
        key = variant, id(shared.programs)
        if key not in own.programs:
            with compiling:  # the setting's entry is held, so that its id is not used again
                own.programs[key] = (
                    tracing.trace(material, self.setting, variant, len(numbers)),
                    shared.programs,
                )
        return own.programs[key][0], numbers, images

    def _text(self, mesh: Mesh, material: GlslMaterial, index: int) -> TextShading:
        shot, setting = self.shot, self.setting
        lights = tuple(filter(None, (self.choice.lights[each] for each in self.choice.indices[index])))
        matrices = self.placed.matrix(index), shot.view, shot.projection
        ambient = setting._held["ambient"].at(shot.time)
        fog = frozen_at(setting.fog, shot.time) if setting.fog and material.fog else None
        return material.glsl(DrawState(mesh, *matrices, lights, ambient, fog, shot.time, shot.size))


def rasterize(draws: Sequence[Draw], canvas: Canvas, background: Sequence[float], **options: Any) -> Any:
    """The GL back end's `render`, which is imported only now."""
    try:
        backends.load("gl")
        from shadeloom.backends.gl.meshes.renderer import render

        return render(draws, canvas, background, **options)
    except BackendError as error:  # meshes have no other back end to suggest
        error.args = (str(error).replace(", or use backend='cpu'", "").replace("; use backend='cpu'", ""),)
        raise
