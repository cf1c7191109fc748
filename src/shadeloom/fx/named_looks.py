"""Whole looks, made of the other effects."""

from typing import cast

from shadeloom.effect import Effect
from shadeloom.fx.adjust import Yiq
from shadeloom.fx.blend import Blend
from shadeloom.fx.bloom import Bloom
from shadeloom.fx.blur import Blur
from shadeloom.fx.grain import PERIOD, FilmGrain
from shadeloom.fx.lens import ChromaticAberration
from shadeloom.fx.retro import SPACING, Crt
from shadeloom.fx.tone import Curves, Tint
from shadeloom.fx.vignette import Vignette
from shadeloom.lang import Image, clamp
from shadeloom.params.declare import Color, param


class ArcadeCrt(Effect):
    """The monitor of an arcade cabinet: vivid, glowing and slightly out of line."""

    curvature: float = param(default=0.3, slider=(0, 1), doc="how far the glass bulges")
    scanlines: float = param(default=0.8, slider=(0, 1), doc="how dark the gaps between lines are")
    spacing: float = SPACING
    glow: float = param(default=0.5, slider=(0, 2), doc="how much light spreads in the glass")

    def build(self, source: Image) -> Image:
        look = (
            ChromaticAberration(1.0, shift=(0.4, 0))
            | Yiq(saturation=1.15)
            | Crt(self.curvature, self.scanlines, self.spacing)
            | Bloom(threshold=0.2, intensity=self.glow, radius=0.04)
        )
        return look.build(source)


class Film(Effect):
    """A colour print: soft highlights, cool shadows, halation and grain."""

    grade: float = param(default=1.0, slider=(0, 1), doc="how much of the print's colour and contrast shows")
    halation: float = param(default=0.35, slider=(0, 2), doc="how much the highlights bleed")
    grain: float = param(default=0.3, slider=(0, 1), doc="the strength of the grain")
    vignette: float = param(default=0.35, slider=(0, 1), doc="how dark the corners get")
    period: float | None = PERIOD

    def build(self, source: Image) -> Image:
        stock = Yiq(saturation=0.85) | Curves(
            red=[(0, 0.03), (0.25, 0.2), (0.7, 0.78), (1, 0.98)],
            green=[(0, 0.05), (0.25, 0.22), (0.7, 0.76), (1, 0.96)],
            blue=[(0, 0.08), (0.25, 0.24), (0.7, 0.71), (1, 0.9)],
        )
        look = (
            Bloom(threshold=0.6, intensity=self.halation, radius=0.03)
            | Vignette(self.vignette)
            | Blend(stock, opacity=self.grade)
            | FilmGrain(self.grain, size=1.5, chroma=0.3, rate=24, period=self.period)
        )
        return look.build(source)


class Dream(Effect):
    """Soft focus: a bright haze over the sharp picture, and mist in the corners."""

    haze: float = param(default=0.6, slider=(0, 1), doc="how much of the blurred picture shows")
    radius: float = param(
        default=0.015, slider=(0, 0.05), doc="the blur's sigma, as a fraction of the height"
    )
    mist: float = param(default=0.5, slider=(0, 1), doc="how much of the colour the corners take")
    color: Color = param(default="#ffe6f5", doc="the colour of the haze and the mist")

    def build(self, source: Image) -> Image:
        soft = Blur(cast(float, clamp(self.radius, 0.0, 0.25) * source.size.y))
        look = Blend(soft | Tint(self.color), "screen", opacity=self.haze) | Vignette(
            self.mist, radius=0.45, color=self.color
        )
        return look.build(source)
