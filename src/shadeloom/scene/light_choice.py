"""Which lights each object takes, worked out for all objects at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shadeloom.formats import srgb
from shadeloom.scene.geometry import Array
from shadeloom.scene.lights import DIRECTIONAL, FALLOFF, POINT, SPOT, TUBE, Light

ENTRIES = 5  # place, colour, linear colour, cone and beam
_PAIRS = 2**15  # of an object and a light, weighed at once: few enough to stay in the cache
_DARK = (*[0.0] * 16, POINT)


class Slots(NamedTuple):
    """What a shader is specialised for. It depends on how many lights there are, never on where.

    Directional lights come first. Of the other slots, the first `spots` can hold a spot light, the last
    `tubes` a tube, and any a point light.
    """

    directional: int = 0
    local: int = 0
    spots: int = 0
    tubes: int = 0


class Choice(NamedTuple):
    slots: Slots
    lights: list[Light | None]  # None is a dark one, which fills the slots that nothing else does
    table: Array  # (lights, ENTRIES, 4)
    indices: Array  # (objects, slots)


def choose(lights: Sequence[Light], spheres: Array, most: int) -> Choice:
    """The `most` strongest lights for each bounding sphere, given as centre and radius."""
    every: list[Light | None] = [*(light for light in lights if light.enabled), None]
    numbers = np.array([_DARK if light is None else light._numbers() for light in every])
    power = numbers[:, 4:7].sum(1) * numbers[:, 7]
    kinds = numbers[:, 16].astype(int)
    order = np.lexsort((-power * (kinds == DIRECTIONAL), kinds))
    numbers, power, kinds = numbers[order], power[order], kinds[order]
    suns, spots, points, tubes = np.bincount(kinds, minlength=4).tolist()
    local = min(max(most - suns, 0), spots + points + tubes - 1)
    slots = Slots(min(suns, most), local, min(spots, local), min(tubes, local))

    indices = np.tile(np.arange(slots.directional), (len(spheres), 1))
    if local and len(spheres):
        dark = spots + points - 1  # it is the last point light, so it sorts between spots and tubes
        blocks = np.array_split(spheres, min(len(spheres) * len(every) // _PAIRS + 1, len(spheres)))
        best = [_strongest(_strengths(numbers[suns:], power[suns:], each), local, dark) for each in blocks]
        indices = np.hstack([indices, suns + np.sort(np.vstack(best), axis=1)])
    return Choice(slots, [every[index] for index in order], _table(numbers), indices)


def _table(numbers: Array) -> Array:
    table = np.zeros((len(numbers), ENTRIES, 4), np.float32)
    table[:, 0], table[:, 3], table[:, 4] = numbers[:, :4], numbers[:, 8:12], numbers[:, 12:16]
    table[:, 1, :3] = numbers[:, 4:7] * numbers[:, 7:8]
    table[:, 2, :3] = srgb.decode(numbers[:, 4:7]) * numbers[:, 7:8]
    return table


def _strengths(numbers: Array, power: Array, spheres: Array) -> Array:
    """(objects, lights): the light at the nearest point of each sphere, or 0 if it does not reach."""
    middle = spheres[:, :3].mean(0)
    centers, radii = spheres[:, :3] - middle, spheres[:, 3:].astype(np.float32)
    places, kinds = numbers[:, :3] - middle, numbers[:, 16]

    def towards(axes: Array, which: Array) -> Array:
        """From each light to each centre, along the light's own axis."""
        return np.asarray(centers @ axes.T - (places[which] * axes).sum(1), np.float32)

    # Every squared distance, from one product of matrices. Its terms cancel, so it is in float64.
    left = np.column_stack([centers, np.square(centers).sum(1), np.ones(len(centers))])
    right = np.vstack([-2 * places.T, np.ones(len(places)), np.square(places).sum(1)])
    squared = abs((left @ right).astype(np.float32))
    if (tubes := np.flatnonzero(kinds == TUBE)).size:
        length = numbers[tubes, 15] ** -0.5
        along = towards(numbers[tubes, 12:15] / length[:, None], tubes)
        nearest = np.clip(along, 0, length.astype(np.float32))
        squared[:, tubes] = np.maximum(squared[:, tubes] - nearest * (2 * along - nearest), 0)
    distances = np.sqrt(squared, out=squared)

    # A little of the distance to the centre still counts, to rank the lights inside a large object.
    gaps = np.maximum(distances - radii, distances * np.float32(0.01)) * numbers[:, 3].astype(np.float32)
    strengths = power.astype(np.float32) / (1 + np.float32(FALLOFF) * gaps) * (gaps < 1)
    if (spots := np.flatnonzero(kinds == SPOT)).size:
        scale = np.linalg.norm(numbers[spots, 8:11], axis=1)
        along, cos = towards(numbers[spots, 8:11] / scale[:, None], spots), -numbers[spots, 11] / scale
        aside = np.sqrt(np.maximum(distances[:, spots] ** 2 - along**2, 0))
        sin = np.sqrt(np.maximum(1 - cos**2, 0))
        strengths[:, spots] *= aside * cos.astype(np.float32) - along * sin.astype(np.float32) < radii
    return np.asarray(strengths)


def _strongest(strengths: Array, count: int, otherwise: int) -> Array:
    """Each light's index rides below its strength, since partitioning values beats `argpartition`."""
    keys = strengths.view(np.int32).astype(np.int64)
    keys <<= 32
    keys |= np.arange(strengths.shape[1])
    keys.partition(-count, axis=1)
    best = keys[:, -count:]
    return np.where(best >> 32 > 0, best & 0xFFFFFFFF, otherwise)
