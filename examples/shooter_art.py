"""The shooter's art, drawn by code."""

import numpy as np
import pygame

import shadeloom as sl
from shadeloom import fx, lang


class Nebula(sl.Effect):
    def shade(self, source, pixel):
        at = pixel.xy / 330
        gas = lang.fbm(at + lang.fbm(at * 1.7, 3, seed=4), 5) * 1.7 + 0.45
        tint = lang.mix(lang.vec3(0.1, 0.36, 0.6), lang.vec3(0.52, 0.16, 0.56), lang.noise(at * 0.6) + 0.5)
        star = lang.where(lang.random(pixel.index // 2) > 0.998, lang.random(pixel.index // 2, 1), 0)
        return lang.vec4(tint * lang.smoothstep(0.0, 1.1, gas) + lang.vec3(0.02, 0.02, 0.07) + star, 1)


def space(size):
    sky = Nebula().apply(pygame.Surface(size, 0, 32))
    for x in range(0, size[0], 60):  # straight lines show off every bend
        sky.fill((14, 20, 30), (x, 0, 2, size[1]), pygame.BLEND_RGB_ADD)
    for y in range(0, size[1], 60):
        sky.fill((14, 20, 30), (0, y, size[0], 2), pygame.BLEND_RGB_ADD)
    return sky


def craft(layers, glow):
    """Half of a craft's polygons, mirrored, drawn large and shrunk for smooth edges."""
    large = pygame.Surface((256, 256), pygame.SRCALPHA)
    for color, half in layers:
        points = [(128 + 4 * x, 4 * y) for x, y in half] + [(128 - 4 * x, 4 * y) for x, y in half[::-1]]
        pygame.draw.polygon(large, color, points)
    sprite = sl.pad(pygame.transform.smoothscale(large, (64, 64)), 14)
    return (fx.Outline(width=1.5, color="#0b1020") | fx.Glow(glow, radius=12, intensity=0.45)).apply(sprite)


def ship():
    wings = [(0, 18), (10, 30), (26, 44), (27, 30), (31, 58), (10, 50), (0, 54)]
    hull = [(0, 1), (6, 18), (10, 46), (6, 60), (0, 56)]
    return craft([("#4d7fc4", wings), ("#dfeaf7", hull), ("#15d5ff", [(0, 17), (4, 30), (0, 37)])], "#30b0ff")


def raider():
    claws = [(0, 12), (14, 4), (30, 20), (24, 56), (19, 30), (8, 40), (0, 50)]
    hull = [(0, 14), (11, 20), (7, 38), (0, 58)]
    return craft([("#9c2450", claws), ("#e8567a", hull), ("#fff08a", [(0, 24), (5, 30), (0, 40)])], "#ff3060")


def stained_glass(radius, panes=46):
    """A round window's displacement map, in which each pane tilts its own way, and its colours and lead."""
    rng = np.random.default_rng(3)
    pixels = np.stack(np.mgrid[-radius:radius, -radius:radius][::-1], -1) + 0.5
    distances = np.linalg.norm(pixels[:, :, None] - rng.uniform(-radius, radius, (panes, 2)), axis=-1)
    pane, nearest = distances.argmin(-1), np.sort(distances, -1)
    to_rim = radius - np.linalg.norm(pixels, axis=-1)
    inside = np.clip(to_rim, 0, 1)
    lead = np.clip(2.2 - np.minimum(nearest[..., 1] - nearest[..., 0], to_rim - 1.5), 0, 1)[..., None]
    bend = np.dstack([rng.uniform(0.1, 0.9, (panes, 3))[pane], inside])
    tints = np.array([(255, 70, 90, 70), (255, 200, 60, 70), (60, 220, 255, 70), (150, 90, 255, 70)])
    colors = tints[pane % 4] * (1 - lead) + lead * (215, 225, 245, 200)
    colors[..., 3] *= inside
    return bend, pygame.image.frombytes(colors.astype(np.uint8).tobytes(), (2 * radius,) * 2, "RGBA")
