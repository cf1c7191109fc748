"""Which objects are drawn together, and in what order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from shadeloom.errors import BadTypeError
from shadeloom.scene.geometry import Array, unit
from shadeloom.scene.material import GlslMaterial, Material
from shadeloom.scene.mesh import Mesh
from shadeloom.scene.objects import Object, Placements
from shadeloom.scene.surface import Surface
from shadeloom.scene.values import kin

_PLAIN = Surface(base_color=(0.8, 0.8, 0.8), double_sided=True)


class Batch(NamedTuple):
    """Instances of some faces. Their materials may differ from `material` in their numbers."""

    mesh: Mesh
    faces: range
    material: Material
    members: Array  # indices of objects, in the order of drawing

    @property
    def blended(self) -> bool:
        return self.material._alpha_mode() == "blend"

    def materials(self, objects: Sequence[Object]) -> list[Material]:
        return [objects[index]._material or self.material for index in self.members.tolist()]

    def by_material(self, objects: Sequence[Object]) -> Iterator[Batch]:
        pairs = list(zip(self.materials(objects), self.members.tolist(), strict=True))
        if not self.blended:
            ranks = {key: rank for rank, key in enumerate(dict.fromkeys(id(each) for each, _ in pairs))}
            pairs.sort(key=lambda pair: ranks[id(pair[0])])
        for _, run in groupby(pairs, lambda pair: id(pair[0])):
            materials, members = zip(*run, strict=True)
            yield self._replace(material=materials[0], members=np.array(members))


def ordered(objects: Sequence[Object], placed: Placements, to_clip: Array) -> list[Batch]:
    """Opaque things from the front, so that what they hide is not shaded; then the rest from the back."""
    solid, clear = [], []
    depths = np.einsum("ok,k->o", placed.spheres[:, :3], to_clip[3, :3])
    for batch in _batches(objects, placed, _in_view(placed.spheres, to_clip)):
        if batch.blended:
            places = placed.matrices[batch.members] @ (*batch.mesh.middle_of(batch.faces), 1)
            far = (places @ to_clip[3, :3]).tolist()
            clear += [(-depth, index, batch) for depth, index in zip(far, batch.members, strict=True)]
        elif len(batch.members):
            solid.append(
                batch._replace(members=batch.members[np.argsort(depths[batch.members], kind="stable")])
            )
    solid.sort(key=lambda batch: depths[batch.members[0]])
    clear.sort(key=lambda each: each[0])
    # A two-sided shape takes two passes, which another instance must not come between.
    for _, group in groupby(clear, lambda each: (id(each[2]), each[2].material.double_sided and each[1])):
        run = list(group)
        solid.append(run[0][2]._replace(members=np.array([index for _, index, _ in run])))
    return solid


def _batches(objects: Sequence[Object], placed: Placements, seen: Array) -> Iterator[Batch]:
    groups = defaultdict(list)
    for index, (each, mirrored) in enumerate(zip(objects, placed.mirrored.tolist(), strict=True)):
        if each.visible:
            groups[each._mesh, each._material and kin(each._material).key, mirrored].append(index)
    for indices in groups.values():
        one, members = objects[indices[0]], np.array(indices)
        for number, part in enumerate(one.mesh.parts):
            material = one.material or part.material or _PLAIN
            moves = type(material).vertex is not Material.vertex or isinstance(material, GlslMaterial)
            shown = members if moves else members[seen[members]]
            if type(material).refine is Material.refine:
                yield Batch(one.mesh, part.faces, material, shown)
                continue
            refined = defaultdict(list)
            for index in shown:
                refined[material.refine(one.mesh, placed.matrix(index))].append(index)
            for mesh, some in refined.items():
                yield Batch(mesh, _refined_faces(one.mesh, mesh, number), material, np.array(some))


def _refined_faces(original: Mesh, refined: object, part: int) -> range:
    if not isinstance(refined, Mesh) or len(refined.parts) != len(original.parts):
        raise BadTypeError(
            f"refine() gives a Mesh with as many parts as it got ({len(original.parts)}), not {refined!r}"
        )
    return refined.parts[part].faces


def _in_view(spheres: Array, to_clip: Array) -> Array:
    sides = to_clip[3] + np.concatenate([to_clip[:2], -to_clip[:2]])
    offsets = sides[:, 3] / np.linalg.norm(sides[:, :3], axis=1)
    inside = np.einsum("ok,sk->os", spheres[:, :3], unit(sides[:, :3])) + offsets
    return np.asarray((inside >= -spheres[:, 3:]).all(1))
