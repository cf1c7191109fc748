"""A lake at dusk, and a look that ripples its water, sets its sky on fire and grades it."""

from typing import Any

import numpy as np

from shadeloom import fx, lang
from shadeloom.effect import Backend, Effect
from shadeloom.lang import Float, Image, Pixel, Vec2, Vec3, Vec4

Array = np.ndarray[Any, Any]
SIZE = (1280, 720)
_SHORE = 0.62  # the height of the waterline, from the top
_SUN = (0.27, 0.2)  # from the middle of the waterline, in heights, upwards


def _place(pixel: Pixel) -> Vec2:
    return lang.vec2((pixel.xy.x - pixel.size.x / 2) / pixel.size.y, _SHORE - pixel.uv.y)


def _sky(at: Vec2, pixel: Pixel) -> Vec3:
    from_sun = lang.distance(at, _SUN)
    color = lang.mix(
        lang.vec3(0.93, 0.66, 0.52), lang.vec3(0.36, 0.3, 0.52), lang.smoothstep(0.0, 0.38, at.y)
    )
    color = lang.mix(color, lang.vec3(0.07, 0.1, 0.27), lang.smoothstep(0.22, 0.7, at.y + 0.16 * from_sun))
    stars = lang.random(lang.ivec2(lang.floor(at * pixel.size.y))) > 0.9988
    color += lang.where(stars, lang.smoothstep(0.3, 0.75, at.y), 0)
    cloud = lang.smoothstep(0.0, 0.4, lang.fbm(lang.vec2(at.x * 2.2 + at.y * 2, at.y * 15), 5, seed=3))
    lit = lang.mix(lang.vec3(1.0, 0.78, 0.6), lang.vec3(0.4, 0.3, 0.46), lang.saturate(from_sun * 1.3))
    color = lang.mix(color, lit, cloud * 0.8) + lang.vec3(0.55, 0.36, 0.16) * lang.exp(from_sun * -7)
    return lang.mix(color, lang.vec3(1.0, 0.98, 0.88), lang.smoothstep(0.058, 0.055, from_sun))


def _ridge(x: Float, depth: int) -> Float:
    crags = 1 - abs(lang.fbm(x * (1.7 + 0.5 * depth) + 11.3 * depth, 7, seed=9 * depth)) * 3.2
    return crags * (0.19 - 0.04 * depth) * (0.62 + 0.75 * abs(x - 0.27))


def _pines(at: Vec2, pixel: Pixel) -> Float:
    cover = lang.to_float(0)
    for spacing in (0.021, 0.033):
        cell = lang.floor(at.x / spacing)
        height = (
            (0.4 + 0.6 * lang.random(lang.to_int(cell))) * lang.smoothstep(0.2, 1.0, abs(at.x - 0.16)) * 0.2
        )
        below_top = height - at.y
        reach = below_top * (0.1 + 0.07 * lang.fract(below_top * 95))
        cover = lang.max(cover, lang.saturate((reach - abs(at.x - (cell + 0.5) * spacing)) * pixel.size.y))
    return cover


class _Lake(Effect):
    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        place = _place(pixel)
        at = lang.vec2(place.x, abs(place.y))
        color = _sky(at, pixel)
        for depth, rock in enumerate([(0.56, 0.42, 0.53), (0.36, 0.29, 0.45), (0.2, 0.19, 0.34)]):
            below = _ridge(at.x, depth) - at.y
            misty = lang.mix(
                lang.vec3(rock), lang.vec3(0.8, 0.58, 0.55), lang.exp(at.y * -22) * (0.55 - 0.15 * depth)
            )
            color = lang.mix(color, misty, lang.saturate(below * pixel.size.y))
        color = lang.mix(color, lang.vec3(0.04, 0.06, 0.12), _pines(at, pixel))
        water = color * lang.vec3(0.74, 0.8, 0.9) + lang.vec3(0.0, 0.015, 0.03)
        return lang.vec4(lang.where(place.y < 0, water, color), 1)


class _Swell(Effect):
    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        place = _place(pixel)
        depth = lang.max(-place.y, 0)
        surface = lang.vec2(place.x * 2.5, 2.2) / (depth + 0.07)
        from_drop = lang.length((place - (0.2, -0.24)) * (1, 4.5))
        rings = lang.sin(from_drop * 75) * lang.exp(from_drop * -4.5) * 0.5
        push = lang.vec2(lang.fbm(surface * (1, 4), 3) * 0.5, lang.fbm(surface * (0.8, 3), 3, seed=7) + rings)
        return lang.vec4(0.5 + push, 0.5, lang.smoothstep(0.0, 0.2, depth))


class _Afterglow(Effect):
    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        place = _place(pixel)
        from_sun = lang.length((lang.vec2(place.x, abs(place.y)) - _SUN) * (0.6, 1.3))
        return lang.vec4(lang.vec3(lang.smoothstep(0.62, 0.0, from_sun)), 1)


def _drawn(effect: Effect, size: tuple[int, int], dtype: str, backend: Backend) -> Array:
    return effect.apply(np.zeros((size[1], size[0], 4), dtype), backend=backend)


def scene(size: tuple[int, int] = SIZE, backend: Backend = "auto") -> Array:
    return np.ascontiguousarray(_drawn(_Lake(), size, "uint8", backend)[..., :3])


def water(size: tuple[int, int] = SIZE, backend: Backend = "auto") -> Array:
    """A mask of the lake, fading in from the shore."""
    return _drawn(_Swell(), size, "float32", backend)[..., 3]


def teal_and_orange(size: int = 17) -> Array:
    """A LUT that cools the shadows, warms the lights and adds contrast."""
    rgb = np.stack(np.meshgrid(*[np.linspace(0, 1, size)] * 3, indexing="ij"), -1)
    luma = (rgb @ [0.299, 0.587, 0.114])[..., None]
    toned = np.clip(rgb + np.sin(2 * np.pi * luma) * [-0.04, 0.012, 0.03], 0, 1)
    return np.asarray(0.65 * toned + 0.35 * toned * toned * (3 - 2 * toned))


def look(size: tuple[int, int] = SIZE, backend: Backend = "auto") -> Effect:
    swell = _drawn(_Swell(), size, "float32", backend)
    afterglow = _drawn(_Afterglow(), size, "float32", backend)[..., 0]
    return (
        fx.Displace(swell, strength=0.04)
        | fx.GradientMap("fire", mask=afterglow, strength=0.6)
        | fx.Hsv(hue=-6, saturation=1.1)
        | fx.Lut(teal_and_orange())
        | fx.Vignette(strength=0.45)
    )
