"""An example of each effect, for the reference. One that is not listed is shown with its defaults."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

import shadeloom as sl
from shadeloom import fx
from shadeloom.demos import art, lake

SIZE = 400, 224
TIME = 1.0


class Example(NamedTuple):
    scene: str
    code: str
    frames: int = 1  # that lead up to the one shown, at 30 a second


def _jagged(_: float) -> Any:
    y, x = np.indices(SIZE[::-1]) - np.array([112, 200])[:, None, None] + 0.5
    spokes = (np.sin(np.arctan2(y, x) * 14 + 0.3) > 0) & (np.hypot(x, y) < 190) & (np.hypot(x, y) > 24)
    return np.where(spokes[..., None], np.uint8([247, 244, 234]), np.uint8([46, 42, 74]))


SCENES: dict[str, Callable[[float], Any]] = {
    "lake": lambda _: lake.scene(SIZE),
    "city": art.city,
    "small-city": lambda time: np.ascontiguousarray(art.city(time, 1)[20:76, 60:160]),
    "ship": lambda _: art.sprite(),
    "spokes": _jagged,
}

# What an example's code may name.
NAMES = {
    "fx": fx,
    "sl": sl,
    "glass": art.glass(),
    "teal_and_orange": lake.teal_and_orange(),
    "ship": art.sprite(3),
}

_SHADER = (
    '"""\nvoid mainImage(out vec4 color, in vec2 xy) {\n'
    "    color = texelFetch(iChannel0, ivec2(xy), 0).bgra;\n"
    '}"""'
)

EXAMPLES = {
    "ArcadeCrt": Example("city", "fx.ArcadeCrt()"),
    "Blend": Example("city", 'fx.Blend(fx.Blur(6), "screen", opacity=0.8)'),
    "Bloom": Example("city", "fx.Bloom(threshold=0.3, intensity=3)"),
    "BrightnessContrast": Example("lake", "fx.BrightnessContrast(brightness=1.1, contrast=1.5)"),
    "ChromaticAberration": Example("city", "fx.ChromaticAberration(5)"),
    "Crt": Example("city", "fx.Crt()"),
    "Curves": Example(
        "lake", "fx.Curves([(0, 0), (0.3, 0.2), (0.7, 0.85), (1, 1)], blue=[(0, 0.2), (1, 0.8)])"
    ),
    "Displace": Example("city", "fx.Displace(glass, strength=0.02)"),
    "Dissolve": Example("ship", "fx.Dissolve(0.25, size=40, edge_width=0.15, seed=2)"),
    "DistortNoise": Example("city", "fx.DistortNoise(6, size=(400, 3))"),
    "DropShadow": Example("ship", "fx.DropShadow((12, 16), sigma=5, opacity=0.8)"),
    "Exposure": Example("lake", "fx.Exposure(1.2)"),
    "FilmGrain": Example("lake", "fx.FilmGrain(0.4, size=1.5)"),
    "Flash": Example("ship", 'fx.Flash("#ff4050", amount=0.7)'),
    "Fxaa": Example("spokes", "fx.Fxaa()"),
    "Glow": Example("ship", 'fx.Glow("#5cc4ec", radius=36, intensity=1.5)'),
    "Glsl": Example("lake", f"fx.Glsl({_SHADER})"),
    "GradientMap": Example("lake", 'fx.GradientMap("fire")'),
    "HeatHaze": Example("city", "fx.HeatHaze()"),
    "Hsv": Example("lake", "fx.Hsv(hue=-60, saturation=1.3)"),
    "Lava": Example("ship", "fx.Lava(size=220)"),
    "LensDistortion": Example("city", "fx.LensDistortion(0.6)"),
    "Levels": Example("lake", "fx.Levels(black=0.15, white=0.8, gamma=1.2)"),
    "Lut": Example("lake", "fx.Lut(teal_and_orange)"),
    "Outline": Example("ship", 'fx.Outline(width=6, color="#fbd65a")'),
    "Overlay": Example("lake", "fx.Overlay(ship, position=(40, 10))"),
    "PaletteAdd": Example("city", 'fx.PaletteAdd("arcade", 1)'),
    "PaletteCycle": Example("city", 'fx.PaletteCycle("arcade", speed=1, first=11, count=3)'),
    "PaletteSwap": Example("ship", 'fx.PaletteSwap(["#d23c46", "#6b2140"], to=["#8fce4e", "#2f8f57"])'),
    "Quantize": Example("lake", 'fx.Quantize("handheld", dither="bayer")'),
    "Ripple": Example("city", "fx.Ripple(wavelength=40)"),
    "Scale": Example("small-city", "fx.Scale(size=(400, 224))"),
    "Scanlines": Example("city", "fx.Scanlines(0.6)"),
    "Sharpen": Example("lake", "fx.Sharpen(2, sigma=2)"),
    "Shockwaves": Example("city", 'fx.Shockwaves("fire", waves=[(200, 130, 0.85, 600, 70)])'),
    "Tint": Example("lake", 'fx.Tint("#90ffd0")'),
    "ToneMap": Example("lake", 'fx.ToneMap("aces", exposure=2)'),
    "Trails": Example("city", "fx.Trails(0.25)", frames=20),
    "Vignette": Example("lake", "fx.Vignette(0.9, radius=0.3)"),
    "WhiteBalance": Example("lake", "fx.WhiteBalance(3800)"),
    "Yiq": Example("lake", "fx.Yiq(hue=90)"),
    "ZoomBlur": Example("city", "fx.ZoomBlur(0.2, radius=40)"),
}


def example_of(name: str) -> Example:
    return EXAMPLES.get(name, Example("lake", f"fx.{name}()"))
