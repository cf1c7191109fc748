"""Maps that are read at the same place share their channels out among fewer textures.

Filtering treats each channel alone, so the picture is the same, and reading is most of a shader's time.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from weakref import WeakValueDictionary

import numpy as np

from shadeloom.backends.gl.glsl import component_order
from shadeloom.backends.gl.meshes.draws import Sampled
from shadeloom.backends.gl.meshes.snapshot import Snapshot
from shadeloom.frames.view import View
from shadeloom.ir import Node, Op, make, pick, rewrite, walk
from shadeloom.params.sources import Fixed

Channels = tuple[tuple[int, int], ...]  # for each channel of a pack: an image, and one of its channels
Packs = dict[int, Channels]  # by the image that each takes the place of; empty where nothing is read now


def alike(images: Sequence[Sampled | View]) -> tuple[int, ...]:
    """For each image, the first one that it could share a texture with."""
    first: dict[object, int] = {}
    return tuple(
        first.setdefault((image.view.size, image[2:]), index) if _can_pack(image) else index  # type: ignore[index, union-attr]
        for index, image in enumerate(images)
    )


def _can_pack(image: Sampled | View) -> bool:
    if isinstance(image, View) or image.cube:
        return False
    return image.view.format.dtype == "uint8" and not image.view.format.on_gpu


def packed(roots: Sequence[Node], alike: Sequence[int]) -> tuple[list[Node], Packs]:
    picks = [node for node in walk(roots) if node.op is Op.PICK and node.args[0].op is Op.TEXTURE]
    places = defaultdict(set)
    for node in picks:
        places[_image(node)].add(node.args[0].args[1:])
    groups = defaultdict(list)
    for node in picks:
        if len(places[_image(node)]) == 1:
            groups[alike[_image(node)], node.args[0].args[1:]].append((_image(node), node.attr))

    packs: Packs = {}
    moves: dict[tuple[int, int], tuple[int, int]] = {}
    for channels in map(sorted, groups.values()):
        images = sorted({image for image, _ in channels})
        if len(channels) <= 4 * (len(images) - 1):
            packs |= {image: tuple(channels[4 * index :][:4]) for index, image in enumerate(images)}
            moves |= {old: (images[index // 4], index % 4) for index, old in enumerate(channels)}

    def moved(node: Node) -> Node | None:
        if node.op is not Op.PICK or node.args[0].op is not Op.TEXTURE or _image(node) not in packs:
            return None
        read, (image, channel) = node.args[0], moves[_image(node), node.attr]
        return pick(make(Op.TEXTURE, make(Op.INPUT, attr=image), *read.args[1:], attr=read.attr), channel)

    renewed = rewrite(roots, moved)
    return [renewed[root] for root in roots], packs


def _image(node: Node) -> int:
    return int(node.args[0].args[0].attr)


class Pack:
    """Its pixels are put together again when a live image has changed."""

    def __init__(self, owners: list[object]) -> None:
        self._owners = owners  # held, since its key has their ids
        self._seen: dict[int, Snapshot] = defaultdict(Snapshot)
        self._pixels: Fixed | None = None

    def update(self, channels: Sequence[tuple[Sampled, int]]) -> Sampled:
        live = {id(image.owner): image.view for image, _ in channels if not image.view.fixed}
        for key, view in live.items():
            if self._seen[key].renew(view):
                self._pixels = None
        first = channels[0][0]
        if self._pixels is None:
            pixels = np.zeros((*first.view.size[::-1], 4), np.uint8)
            for index, (image, channel) in enumerate(channels):
                pixels[..., index] = image.view.as_array()[..., component_order(image.view.format)[channel]]
            self._pixels = Fixed(pixels)
        return first._replace(owner=self._pixels, view=self._pixels.view(0.0))


_packs: WeakValueDictionary[object, Pack] = WeakValueDictionary()


def with_packs(images: Sequence[Sampled | View], packs: Packs) -> tuple[list[Sampled | View], list[Pack]]:
    """The images to draw with, and the packs among them, which last as long as the caller keeps them."""
    result, kept = list(images), []
    for place, wanted in packs.items():
        channels = [
            (image, channel) for index, channel in wanted if isinstance(image := images[index], Sampled)
        ]
        if not channels:
            result[place] = result[0]  # something that is uploaded anyway
            continue
        key = tuple((id(image.owner), channel) for image, channel in channels)
        kept.append(_packs.get(key) or _packs.setdefault(key, Pack([image.owner for image, _ in channels])))
        result[place] = kept[-1].update(channels)
    return result, kept
