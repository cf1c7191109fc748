"""Choosing an encoder, its options and its pixel format."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import get_args

from shadeloom.errors import BadValueError, suggest
from shadeloom.formats.files import StrPath, as_path, quoted
from shadeloom.formats.video import CONTAINERS, Codec
from shadeloom.formats.video.library import library
from shadeloom.formats.video.storage import BT709, RGB, Storage

USUAL_QUALITY = 75

_ENCODERS = {"h264": "libx264", "prores": "prores_ks", "vp9": "libvpx-vp9"}
_LOSSLESS = {"mp4": "libx264", "mov": "libx264", "matroska": "ffv1", "webm": "libvpx-vp9"}
_HOMES = {
    "h264": ("mp4", "mov", "matroska"),
    "prores": ("mov", "matroska"),
    "vp9": ("webm", "matroska", "mp4"),
    "lossless": tuple(_LOSSLESS),
}
# Formats that are RGB planes once shuffled, which PyAV does on the way in.
_PACKED = {"bgr0": "gbrp", "bgra": "gbrap"}


@dataclass(frozen=True)
class Encoding:
    encoder: str
    pixel_format: str
    storage: Storage
    options: dict[str, str]


def check_codec(path: StrPath, codec: str | None) -> str:
    """The codec's own name, or the usual one for the extension."""
    container, usual = CONTAINERS[as_path(path).suffix.lower()]
    name = usual if codec is None else str(codec).lower().replace(".", "")
    if name not in _HOMES:
        raise BadValueError(f"there is no codec {codec!r}; {suggest(name, get_args(Codec))}")
    if container not in _HOMES[name]:
        homes = [extension for extension, (each, _) in CONTAINERS.items() if each in _HOMES[name]]
        raise BadValueError(f"cannot write {quoted(path)}: {name} goes in {' or '.join(homes)}")
    return name


def choose_encoding(
    path: StrPath,
    wanted: Storage,
    size: tuple[int, int],
    codec: str | None,
    quality: int | None,
    options: Mapping[str, object],
) -> Encoding:
    """The smallest format of the encoder's that holds all of `wanted`, or else the closest."""
    codec = check_codec(path, codec)
    lossless, container = codec == "lossless", CONTAINERS[as_path(path).suffix.lower()][0]
    encoder = _LOSSLESS[container] if lossless else _ENCODERS[codec]
    if wanted.matrix == RGB and not lossless:
        wanted = Storage(min(wanted.bits, 10), (2, 2), wanted.alpha, BT709)
    elif wanted.matrix == RGB and encoder == "libx264":
        encoder = "libx264rgb"
    if codec == "prores":
        wanted = replace(wanted, full_range=False)

    def fits(each: Storage) -> bool:
        whole_blocks = size[0] % each.steps[0] == size[1] % each.steps[1] == 0
        return (each.matrix == RGB) == (wanted.matrix == RGB) and (whole_blocks or "x264" not in encoder)

    def losses(each: Storage) -> tuple[int, ...]:
        coarser = sum(ours > theirs for ours, theirs in zip(each.steps, wanted.steps, strict=True))
        return wanted.alpha and not each.alpha, max(wanted.bits - each.bits, 0), coarser

    def waste(each: Storage) -> tuple[int, ...]:
        return each.alpha, each.bits, -each.steps[0] * each.steps[1], each.full_range

    offered = {
        each.name: storage
        for each in library(path).Codec(encoder, "w").video_formats
        if (storage := Storage.named(_PACKED.get(each.name, each.name))) and fits(storage)
    }
    if encoder == "libvpx-vp9":  # players show its alpha in one format, and MP4 has no place for it
        with_alpha = None if container == "mp4" else "yuva420p"
        offered = {name: each for name, each in offered.items() if not each.alpha or name == with_alpha}
    name = min(offered, key=lambda name: (losses(offered[name]), waste(offered[name])))
    storage = replace(offered[name], matrix=wanted.matrix, full_range=wanted.full_range)
    if lossless and any(losses(storage)[1:]):
        raise BadValueError(
            f"cannot write {quoted(path)}: it cannot hold {wanted.name} without loss; use .mkv"
        )
    own = _options(encoder, None if lossless else quality or USUAL_QUALITY, storage)
    return Encoding(encoder, name, storage, own | {str(key): str(value) for key, value in options.items()})


def _options(encoder: str, quality: int | None, storage: Storage) -> dict[str, str]:
    """No quality means lossless."""
    if encoder == "ffv1":
        return {}
    if encoder == "libvpx-vp9":
        rate = {"crf": str(61 - quality // 2), "b": "0"} if quality else {"lossless": "1"}
        return rate | {"row-mt": "1", "cpu-used": "2"}
    if quality is None:
        return {"qp": "0"}
    if encoder == "prores_ks":  # Proxy, LT, 422, HQ, and then 4444 and XQ
        profile = 4 + (quality > 90) if storage.steps == (1, 1) else min(quality // 25, 3)
        return {"profile": str(profile)}
    return {"crf": f"{43 - quality / 3:.1f}"}
