"""The parameters of a material or a setting, flattened for a frame."""

from __future__ import annotations

import copy
from typing import Any, NamedTuple, TypeVar

from shadeloom.backends.gl.meshes.draws import Sampled
from shadeloom.frames.view import View
from shadeloom.params.parameterized import Parameterized
from shadeloom.runtime.binding import binding_of
from shadeloom.scene.material import GlslMaterial, Material
from shadeloom.scene.textures import sampled

_Thing = TypeVar("_Thing", bound=Parameterized)


class Values(NamedTuple):
    numbers: list[float]
    images: list[Sampled | View]
    programs: dict[Any, Any]  # shared by all of its structure


def values(thing: Parameterized, time: float) -> Values:
    binding = binding_of(thing)
    numbers = binding.numbers(time)
    every = (sampled(source, time) for store, name in binding.sourced for source in store[name].sources)
    return Values(
        numbers, [each.view if each.view.format.padded else each for each in every], binding.programs
    )


def frozen_at(thing: _Thing, time: float) -> _Thing:
    """A light or a camera with each keyframed parameter at its value for this time."""
    moving = {name: held.numbers_at(time) for name, held in thing._held.items() if held.numbers_at}
    if moving:
        thing = copy.copy(thing)
        for name, numbers in moving.items():
            thing._assign(name, numbers if len(numbers) > 1 else numbers[0])
    return thing


class Kin(NamedTuple):
    """Materials with equal keys differ only in their numbers, so that one draw can hold them all."""

    key: object
    numbers: list[float]
    private: object
    programs: object = None  # held, since the key has its id


def kin(material: Material) -> Kin:
    """A material forgets this whenever a parameter is assigned."""
    state = vars(material)
    found: Kin | None = state.get("_kin")
    if found is None or found.private is not state.get("_private"):
        found = state["_kin"] = _kin(material)
    return found


def _kin(material: Material) -> Kin:
    private = vars(material).get("_private")
    changes_by_itself = any(held.numbers_at or held.effects for held in material._held.values())
    if (
        changes_by_itself
        or isinstance(material, GlslMaterial)
        or type(material).refine is not Material.refine
    ):
        return Kin(id(material), [], private)
    numbers, images, programs = values(material, 0.0)
    same_images = (id(each) if isinstance(each, View) else (id(each.owner), each[2:]) for each in images)
    return Kin((id(programs), material._alpha_mode(), *same_images), numbers, private, programs)
