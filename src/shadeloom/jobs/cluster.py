"""A look over frames that Dask holds."""

import copy
import importlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from shadeloom.effect import Backend, Effect
from shadeloom.errors import BadTypeError, BadValueError
from shadeloom.formats.files import StrPath
from shadeloom.formats.pixels import Pixels
from shadeloom.jobs.clips import USUAL_FPS, frame_rate
from shadeloom.looks import look_from
from shadeloom.runtime.apply import bind


def map_frames(
    look: Effect | StrPath,
    frames: Any,
    *,
    fps: float = USUAL_FPS,
    times: Sequence[float] | None = None,
    backend: Backend = "auto",
) -> Any:
    """A lazy Dask array of what `look.apply` gives for each of `frames`, (count, height, width, channels).

    Frame i is drawn at `times[i]`, or else at `i / fps`. The look is taken as it is now.
    """
    look = look_from(look)
    if look.has_state:
        raise BadValueError(
            "a look with Feedback needs each frame's result for the next, so it cannot be spread over "
            "workers; run it in one process, as sl.process does"
        )
    if not hasattr(frames, "map_blocks") or frames.ndim not in (3, 4):
        raise BadTypeError("frames is a Dask array of (count, height, width, channels); see dask.array.stack")
    arrays: Any = importlib.import_module("dask.array")
    rate = frame_rate(fps)
    moments = np.array(
        [float(index / rate) for index in range(len(frames))] if times is None else times, float
    )
    if moments.shape != (len(frames),):
        raise BadValueError(f"there are {len(frames)} frames, so give as many times, not {moments.size}")
    frames = frames[..., None] if frames.ndim == 3 else frames
    frames = frames.rechunk({1: -1, 2: -1, 3: -1})  # an effect may read any pixel of its frame
    blank = np.empty(frames.shape[1:], frames.dtype)
    shape = bind(look, blank, None, float(moments[0]), backend, [])[-2].shape
    timed = arrays.from_array(moments.reshape(-1, 1, 1, 1), (frames.chunks[0], 1, 1, 1))
    drawer = _Drawer(copy.deepcopy(look), shape, backend)
    meta = np.empty((0, 0, 0, 0), frames.dtype)
    return arrays.map_blocks(drawer, frames, timed, chunks=(frames.chunks[0], *shape), meta=meta)


class _Drawer:
    def __init__(self, look: Effect, shape: tuple[int, ...], backend: Backend) -> None:
        self.look, self.shape, self.backend = look, shape, backend

    def __call__(self, block: Pixels, times: Pixels) -> Pixels:
        drawn = np.empty((len(block), *self.shape), block.dtype)
        for frame, out, time in zip(block, drawn, times.ravel().tolist(), strict=True):
            self.look.apply(frame, out, time=time, backend=self.backend)
        return drawn
