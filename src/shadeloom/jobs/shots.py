"""A frame that is not drawn yet, so that reading it, the look and writing it can be one program."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from shadeloom.effect import Backend, Chain, Effect
from shadeloom.formats.frame import Frame
from shadeloom.formats.pixels import Pixels
from shadeloom.ir import const
from shadeloom.lang import Image, Pixel, Vec4, mix, saturate, vec4
from shadeloom.params.declare import Color, param
from shadeloom.runtime.apply import bind

if TYPE_CHECKING:
    from shadeloom.formats.video.storage import Storage


class _OnBackground(Effect):
    color: Color = param(doc="what shows through")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        return vec4(mix(cast(Vec4, self.color).rgb, source.here.rgb, saturate(source.here.a)), 1)


@dataclass(frozen=True)
class Shot:
    planes: list[Pixels]  # or, with no storage, one image
    storage: Storage | None
    time: float
    duration: float
    to_sdr: Effect | None = None  # comes between the planes and the look
    look: Effect = field(default_factory=Chain)
    backend: Backend = "auto"

    @staticmethod
    def of(frame: Frame) -> Shot:
        return Shot([frame.pixels], None, frame.time, frame.duration)

    def at(self, time: float, duration: float) -> Shot:
        return replace(self, time=time, duration=duration)

    def decoder(self, *, smooth: bool = True) -> Effect | None:
        if self.storage is None:
            return None
        from shadeloom.jobs.planes import _FromPlanes

        alpha = self.planes[3] if self.storage.alpha else None
        rgb = _FromPlanes(self.storage, self.planes[1], self.planes[2], alpha, smooth)
        return rgb | self.to_sdr if self.to_sdr else rgb

    def _whole_look(self) -> Effect:
        return decoder | self.look if (decoder := self.decoder()) else self.look

    def size_and_alpha(self) -> tuple[tuple[int, int], bool]:
        """Of the result, without drawing it. A look, such as a colour key, can give an opaque frame alpha."""
        program, *_, target = bind(self._whole_look(), self.planes[0], None, self.time, self.backend, [])
        return target.size, program.plan.passes[-1].kernel.outputs[3] is not const(1.0)

    def drawn(self, dtype: Any = None) -> Frame:
        """As RGB or RGBA, and by default as deep as the source."""
        source = self.planes[0]
        if self.storage is None and not len(self.look):
            return Frame(source, self.time, self.duration)
        (width, height), alpha = self.size_and_alpha()
        out = np.empty((height, width, 3 + alpha), dtype or source.dtype)
        self._whole_look().apply(source, out, time=self.time, backend=self.backend)
        return Frame(out, self.time, self.duration)
