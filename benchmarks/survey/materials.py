"""Each 3D material and the palette canvas, into each kind of target."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pygame
from PIL import Image

from benchmarks.glsl_chain import headless_context
from benchmarks.suites.canvas import additive_draw, rhombi
from benchmarks.suites.scene import spheres
from benchmarks.survey import Case
from shadeloom import scene as sc
from shadeloom.demos import sketches
from shadeloom.scene.objects import Placements
from tests.support.fixed_function import SOURCES, Original

CAMERA = sc.Camera((0, 0, 0), target=(0, 0, -1))
PLACES = [(-1.1, 0, -8), (1.1, 0, -8)]
_TEXTURED = (
    "void main() { gl_Position = ftransform(); gl_TexCoord[0] = gl_MultiTexCoord0; }",
    "uniform sampler2D sBasemap;\nvoid main() { gl_FragColor = texture2D(sBasemap, gl_TexCoord[0].xy); }",
)


def cases(size):
    context = headless_context()
    targets = {
        "uint8 RGBA": np.empty((size[1], size[0], 4), np.uint8),
        "PIL RGBA": Image.new("RGBA", size),
        "Surface": pygame.Surface(size, 0, 32),
        "texture": context.texture(size, 4),
    }

    copy = partial(np.copyto, targets["uint8 RGBA"], targets["uint8 RGBA"].copy())

    def into_each_target(subject, backend, draw, peers):
        for name, out in targets.items():
            if name == "texture":
                yield Case(
                    subject, "texture, gl", lambda out=out: (draw(out=out), context.finish()), {}, copy
                )
            else:
                delivered = {peer: partial(deliver, each, out) for peer, each in peers.items()}
                yield Case(subject, f"{name}, {backend}", partial(draw, out=out), delivered, copy)

    try:
        with ThreadPoolExecutor(1) as thread:
            for subject, world, peers in scenes(size, thread):
                yield from into_each_target(subject, "gl", partial(world.render, CAMERA, time=1.0), peers)
        canvas, summed = sketches.new_canvas(size), "PaletteCanvas, rhombi"
        points, indices = rhombi(size, size[0] * size[1] // 400)
        peer = additive_draw(context, size, points, indices)

        def redraw(result, **options):
            canvas.clear()
            canvas.polygons(points, indices)
            return result(**options)

        yield Case(
            summed, "indices, cpu", partial(redraw, lambda: canvas.indices), {"additive GL draw": peer}
        )
        yield from into_each_target(summed, "cpu", partial(redraw, canvas.render), {})
        for name, value in (("outline", "black"), ("supersample", 2)):
            ours = partial(redraw, canvas.render, out=targets["uint8 RGBA"], **{name: value})
            yield Case(f"{summed}, {name}={value!r}", "uint8 RGBA, cpu", ours, {}, copy)
    finally:
        context.release()


def scenes(size, thread):
    """Two spheres under 8 lights, in one material after another."""
    world, maps = spheres(PLACES)
    peers = {"FreeSpace's shader": original(world, maps, size, thread)} if SOURCES.is_dir() else {}
    yield "Unified, four maps", world, peers
    others = {
        "Surface": (sc.Surface(), {}),
        "Surface, two maps": (sc.Surface(base_color_map=maps["diffuse"], normal=maps["normal"]), {}),
        "Lava": (sc.Lava(), {}),
        "Ice": (sc.Ice(), {}),
        "ShaderMaterial, one map": (sc.ShaderMaterial(_TEXTURED, diffuse=maps["diffuse"]), {}),
    }
    if peers:
        others["ShaderMaterial, FreeSpace's"] = sc.ShaderMaterial(assets=SOURCES, shininess=32, **maps), peers
    for subject, (material, its_peers) in others.items():
        for each in world.objects:
            each.material = material
        yield subject, world, its_peers


def original(world, maps, size, thread):
    placed = Placements(world.objects)
    models = [placed.matrix(index) for index in range(len(world.objects))]
    lights = [((*light.position, 1), light.color, light.radius) for light in world.lights]
    drawer = thread.submit(Original, size).result()
    thread.submit(drawer.material, **maps, shininess=32).result()
    thread.submit(drawer.mesh, world.objects[0].mesh).result()
    matrices = CAMERA.view(), CAMERA.projection(size[0] / size[1])
    return lambda: thread.submit(drawer.draw, *matrices, models, lights).result()


def deliver(draw, out):
    """A peer's picture, put where ours goes. It has read its bottom row first."""
    pixels = draw()
    if isinstance(out, np.ndarray):
        np.copyto(out, pixels)
    elif isinstance(out, Image.Image):
        out.frombytes(pixels[::-1], "raw", "RGBA", 0, -1)
    else:
        read = pygame.image.frombuffer(pixels[::-1], out.get_size(), "RGBX")
        out.blit(pygame.transform.flip(read, False, True), (0, 0))
