"""Effects that move pixels."""

from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks import inputs
from benchmarks.peers.common import size_of
from shadeloom import fx


def jobs(frame, out):
    width, height = size = size_of(frame)
    for title, map in (
        ("Displace", inputs.normal_map(size)),
        ("Displace, 512 map", inputs.normal_map((512, 512))),
    ):
        yield title, fx.Displace(map), {"OpenCV": displace(frame, map, out)}

    waves = [(width * i / 5, height / 2, 0.1, height / 2, 8) for i in range(1, 5)]
    for effect in (
        fx.LensDistortion(),
        fx.DistortNoise(),
        fx.HeatHaze(),
        fx.Ripple(),
        fx.Shockwaves(waves=waves),
    ):
        yield type(effect).__name__, effect, remap(effect, frame, out)
    yield "Crt", fx.Crt(), {}

    spare = np.empty_like(frame)

    def aberration():
        red, green, blue, *alpha = cv2.split(frame)
        cv2.merge([zoom(red, 1.003), green, zoom(blue, 0.997), *alpha], out)

    def zoom_blur():
        """Doubling the copies six times gives the 64 of a 1080p frame."""
        streaked = frame
        for level in range(6):
            copy = zoom(streaked, 0.9 ** -(2**level / 63), spare)
            streaked = cv2.addWeighted(streaked, 0.5, copy, 0.5, 0, out)

    yield "ChromaticAberration", fx.ChromaticAberration(), {"OpenCV": aberration}
    yield "ZoomBlur", fx.ZoomBlur(), {"OpenCV": zoom_blur}
    small = np.ascontiguousarray(frame[: height // 3, : width // 3])
    for filter, how in (("nearest", cv2.INTER_NEAREST), ("linear", cv2.INTER_LINEAR)):
        peers = {"OpenCV": partial(cv2.resize, small, size, out, interpolation=how)}
        yield f"Scale, {filter}", Enlarged(fx.Scale("stretch", filter), small), peers


class Enlarged(NamedTuple):
    """An effect that is timed on a smaller frame than the one that it is given."""

    effect: fx.Scale
    small: np.ndarray

    def apply(self, frame, out, **options):
        return self.effect.apply(self.small, frame if out is None else out, **options)


def remap(effect, frame, out):
    """With the maps of one moment made beforehand, though all but the lens's change on each frame."""
    own = np.dstack(np.mgrid[: frame.shape[0], : frame.shape[1]][[1, 0, 0]]).astype(np.float32)
    x, y, _ = cv2.split(effect.apply(own, time=0.5))
    forms = {"float": (x, y), "fixed": cv2.convertMaps(x, y, cv2.CV_16SC2)}
    return {
        f"OpenCV {name} map": partial(cv2.remap, frame, *maps, cv2.INTER_LINEAR, out, cv2.BORDER_REPLICATE)
        for name, maps in forms.items()
    }


def displace(frame, map, out):
    size = size_of(frame)
    shifts = ((np.arange(256)[:, None] - 128) / 127.5 * 0.025 * np.array(size)).astype(np.float32)[None]
    pushes, small = (np.empty((*map.shape[:2], 2), dtype) for dtype in (np.uint8, np.float32))
    large = np.empty((*frame.shape[:2], 2), np.float32)

    def run():
        cv2.mixChannels([map], [pushes], [0, 0, 1, 1])
        field = cv2.LUT(pushes, shifts, small)
        field = field if small.shape == large.shape else cv2.resize(field, size, large)
        cv2.remap(frame, field, None, cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP, out, cv2.BORDER_REPLICATE)

    return run


def zoom(picture, scale, out=None):
    width, height = size_of(picture)
    matrix = cv2.getRotationMatrix2D((width / 2 - 0.5, height / 2 - 0.5), 0, scale)
    return cv2.warpAffine(picture, matrix, (width, height), out, cv2.INTER_LINEAR, cv2.BORDER_REPLICATE)
