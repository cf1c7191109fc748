"""HDR and wide-gamut video, brought to the sRGB that effects and stills take colours to be."""

import numpy as np

from shadeloom.effect import Effect
from shadeloom.formats import srgb
from shadeloom.formats.video.reading import HLG, PQ, WIDE_PRIMARIES, Tags
from shadeloom.jobs.planes import transformed
from shadeloom.lang import (
    Float,
    Image,
    Pixel,
    Vec3,
    Vec4,
    dot,
    exp,
    max,
    pow,
    saturate,
    to_linear,
    to_srgb,
    vec4,
    where,
)
from shadeloom.params.declare import param

_WHITE = 203  # the nits of diffuse white, by ITU-R BT.2408
_KNEE = 0.6  # of white; dimmer light is left as it is


def _from_pq(signal: Vec3) -> Vec3:
    """Nits, by ITU-R BT.2100."""
    root = pow(signal, 1 / 78.84375)
    return pow(max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125) * 10_000


def _from_hlg(signal: Vec3) -> Vec3:
    """Nits on BT.2100's display of 1,000."""
    bright = (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    scene = where(signal <= 0.5, signal * signal / 3, bright)
    return scene * pow(dot(scene, (0.2627, 0.678, 0.0593)), 0.2) * 1000


def _rolled_off(light: Vec3) -> Vec3:
    """Reinhard's curve above a knee. Scaling the channels alike keeps the hue."""
    peak = max(*light, _KNEE)
    over = peak - _KNEE
    scale: Float = (_KNEE + over / (1 + over / (1 - _KNEE))) / peak
    return light * scale


class _ToSdr(Effect):
    tags: Tags = param(doc="the video's transfer and primaries")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        signal, to_nits = saturate(source.here.rgb), {PQ: _from_pq, HLG: _from_hlg}.get(self.tags.color_trc)
        light = to_nits(signal) / _WHITE if to_nits else to_linear(signal)
        if primaries := WIDE_PRIMARIES.get(self.tags.color_primaries):
            light = transformed(srgb.from_primaries(np.eye(3), primaries).T, light)
        return vec4(to_srgb(saturate(_rolled_off(light) if to_nits else light)), source.here.a)
