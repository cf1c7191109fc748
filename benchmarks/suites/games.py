"""A game's frame at 1280x720, in place on a pygame Surface. The pygame_shaders peer needs a display."""

import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pygame

import shadeloom as sl
from benchmarks import inputs
from benchmarks.timing import at_most, measure, report
from shadeloom import fx

SIZE = (1280, 720)

_SAME_LOOK = """#version 330 core
in vec2 fragmentTexCoord;
out vec4 color;
uniform sampler2D imageTexture, mask, gradient;
uniform sampler3D lut;
uniform vec4 waves[32];  // x, y, radius, amplitude
const vec2 size = vec2(1280., 720.);
void main() {
    vec2 xy = fragmentTexCoord * size, shift = vec2(0.);
    for (int i = 0; i < 32; i++) {
        vec2 away = xy - waves[i].xy;
        float distance = length(away), across = (distance - waves[i].z) / 45.;
        float height = max(1. - across * across, 0.);
        shift += away * (height * height * waves[i].w / max(distance, 45.));
    }
    vec3 c = texture(imageTexture, (xy - shift) / size).rgb;
    vec4 m = texture(mask, fragmentTexCoord);
    c = mix(c, texture(gradient, vec2(dot(c, vec3(0.299, 0.587, 0.114)), m.r)).rgb, m.a);
    color = vec4(texture(lut, (c * 32. + 0.5) / 33.).rgb, 1.);
}
"""


def scenery(size=SIZE):
    surface = pygame.Surface(size, 0, 32)
    surface.blit(pygame.image.frombuffer(inputs.photo(size), size, "RGB"), (0, 0))
    return surface


def with_pygame_shaders(surface, waves, mask):
    """Its quickest way: straight to the window, with the mask uploaded once."""
    import moderngl
    import pygame_shaders

    pygame.display.set_mode(SIZE, pygame.OPENGL | pygame.DOUBLEBUF)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "look.glsl").write_text(_SAME_LOOK)
        shader = pygame_shaders.Shader(pygame_shaders.DEFAULT_VERTEX_SHADER, f"{folder}/look.glsl", surface)
    context = shader.ctx
    context.disable(moderngl.BLEND)
    shader.screen_texture.texture.filter = moderngl.LINEAR, moderngl.LINEAR
    textures = {
        "mask": context.texture(SIZE, 4, mask),
        "gradient": context.texture((256, 8), 3, inputs.gradient_rows()),
        "lut": context.texture3d((33, 33, 33), 3, np.uint8(inputs.film_lut() * 255)),
    }
    for unit, (name, texture) in enumerate(textures.items(), 1):
        texture.use(unit)
        shader.send(name, unit)

    def run():
        shader.send("waves", waves)
        shader.render_direct(pygame.Rect(0, 0, *SIZE))
        context.finish()

    return run, textures


def busy_frame():
    rng, surface = np.random.default_rng(0), scenery()
    centers, ages = rng.uniform((0, 0), SIZE, (32, 2)), np.linspace(0.01, 0.79, 32)
    waves, layer = fx.Shockwaves(), sl.Layer(SIZE)
    waves.add(centers, time=-ages)
    layer.disc(centers, 100, row=np.arange(32) % 8)
    look = waves | fx.GradientMap(inputs.gradient_rows(), layer) | fx.Lut(inputs.film_lut())
    drawn = surface.copy()

    def ours():
        drawn.blit(surface, (0, 0))  # or the LUT would soon flatten the picture
        look.apply(drawn, drawn)

    runs = {"ours": ours, "blit": partial(drawn.blit, surface, (0, 0))}
    if os.environ.get("DISPLAY"):
        mask = fx.Overlay(layer).apply(np.zeros((720, 1280, 4), np.uint8))
        rings = np.c_[centers, ages * 600, 16 * (1 - ages / 0.8)].tolist()
        runs["pygame_shaders"], _textures = with_pygame_shaders(surface, rings, mask)
    times = measure(runs, seconds=1)
    title = "32 waves, masked gradient map and LUT"
    at_most(title, times["ours"] - times["blit"], 4, "ms")
    if "pygame_shaders" in times:
        report(title, times["ours"] - times["blit"], {"pygame_shaders": times["pygame_shaders"]}, 4)
    pygame.display.quit()


def area_touched():
    surface, other, rng = scenery(), scenery(), np.random.default_rng(1)
    idle = fx.Shockwaves() | fx.GradientMap("fire", sl.Layer(SIZE))
    runs = {"copy": partial(other.blit, surface, (0, 0)), "idle": partial(idle.apply, surface, surface)}
    runs["idle, into another"] = partial(idle.apply, surface, other)
    for count in (10, 100, 1000):
        waves = fx.Shockwaves()
        waves.add(rng.uniform((0, 0), SIZE, (count, 2)), time=-0.1, speed=80, width=12, amplitude=3)
        runs[count] = partial(waves.apply, surface, surface)
    times = measure(runs)
    at_most(
        f"no wave and an empty mask, {times['idle']:.3f} ms",
        times["idle"] / times["copy"],
        1.5,
        "frame copies",
    )
    at_most("the same into another Surface", times["idle, into another"] / times["copy"], 1.5, "frame copies")
    print("small waves:", ", ".join(f"{count}: {times[count]:.2f} ms" for count in (10, 100, 1000)))


def sprite():
    small, out, flash = (
        pygame.Surface((16, 16), pygame.SRCALPHA),
        pygame.Surface((16, 16), pygame.SRCALPHA),
        fx.Flash("red", 0.5),
    )
    times = measure(
        {
            "in place": partial(flash.apply, small, small),
            "into out": partial(flash.apply, small, out),
            "new": partial(flash.apply, small),
        }
    )
    for name, ms in times.items():
        at_most(f"one effect on a 16x16 sprite, {name}", ms * 1000, 15, "us")


def resident_mib():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def long_run(backend):
    waves, layer, marks = fx.Shockwaves(), sl.Layer((160, 90)), []
    look = waves | fx.GradientMap("fire", layer) | fx.Scale("letterbox")
    frame = scenery((160, 90))
    for step in range(20_000):
        layer.clear()
        layer.disc((step % 160, 40), 20)
        waves.add((step % 160, 45), time=step / 60, duration=0.1)
        look.apply(
            frame,
            np.empty((90 + step // 50 % 37, 160 + step // 50 % 101, 3), np.uint8),
            time=step / 60,
            backend=backend,
        )
        if step in (4_999, 19_999):
            marks.append(resident_mib())
    at_most(f"growth from frame 5,000 to 20,000 with resizes, {backend}", marks[1] - marks[0], 2, "MiB")


def main():
    busy_frame()
    area_touched()
    sprite()
    if Path("/proc/self/statm").exists():
        long_run("cpu")
        long_run("gl")
