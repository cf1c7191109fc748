"""Meshes: the unified material against the wiki's shader, and the cost of many objects in Python."""

import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import numpy as np

from benchmarks.timing import at_most, measure, report
from shadeloom import scene as sc
from shadeloom.scene.objects import Placements
from tests.support import smooth
from tests.support.fixed_function import SOURCES, Original

SIZE = 1280, 720


def spheres(places):
    """24 spheres of 5,112 triangles, with four maps, under 8 point lights."""
    maps = {name: smooth(512, 512, seed=seed) for seed, name in enumerate(["diffuse", "glow", "specular"])}
    maps["glow"] //= 8
    for each in maps.values():
        each[..., 3] = 255
    maps["normal"] = smooth(512, 512, seed=3) // 4 + 96
    world, mesh, material = sc.Scene(), sc.Mesh.sphere(segments=72), sc.Unified(**maps, shininess=32)
    rng = np.random.default_rng(0)
    for place in places:
        world.add(mesh, material, position=place)
    for _ in range(8):
        world.add(sc.PointLight(rng.uniform((-6, -4, -4), (6, 4, 0)), tuple(rng.uniform(0.05, 0.3, 3))))
    return world, maps


def wall(distance):
    return [(i % 6 * 1.9 - 4.75, i // 6 * 1.6 - 2.4, -distance - i % 3) for i in range(24)]


def against_the_original(title, places, goal):
    (world, maps), camera = spheres(places), sc.Camera((0, 0, 0), target=(0, 0, -1))
    placed = Placements(world.objects)
    models = [placed.matrix(index) for index in range(24)]
    lights = [((*light.position, 1), light.color, light.radius) for light in world.lights]
    matrices = camera.view(), camera.projection(SIZE[0] / SIZE[1])

    def prepare():
        original = Original(SIZE)
        original.material(**maps, shininess=32)
        original.mesh(world.objects[0].mesh)
        return original

    with ThreadPoolExecutor(1) as thread:
        original = thread.submit(prepare).result()
        sorted_models = sorted(models, key=lambda model: -model[2, 3])
        times = measure(
            {
                "ours": lambda: world.render(camera, SIZE),
                "FreeSpace's": lambda: thread.submit(original.draw, *matrices, models, lights).result(),
                "sorted": lambda: thread.submit(original.draw, *matrices, sorted_models, lights).result(),
            },
            seconds=1.5,
        )
    covered = world.render(camera, SIZE)[..., :3].any(-1).mean()
    peers = {"FreeSpace's shader": times["FreeSpace's"], "the same from front to back": times["sorted"]}
    report(f"{title}, covering {covered:.0%} of 720p", times["ours"], peers, goal)


def many_objects(materials):
    """A whole frame, of single triangles on 16x16 pixels so that the driver has next to nothing to do."""
    rng, world, mesh = np.random.default_rng(0), sc.Scene(), sc.Mesh(np.eye(3), [(0, 1, 2)])
    kinds = [sc.Unified(color=tuple(rng.uniform(0.3, 1, 3))) for _ in range(materials)]
    for index, position in enumerate(rng.uniform(-20, 20, (1000, 3))):
        world.add(mesh, kinds[index % materials], position=position)
    for position in rng.uniform(-20, 20, (256, 3)):
        world.add(sc.PointLight(position, tuple(rng.uniform(0, 1, 3)), radius=15))
    camera, spent = sc.Camera((0, 0, 75)), []
    for _ in range(40):
        start = time.perf_counter()
        world.render(camera, (16, 16))
        spent.append((time.perf_counter() - start) * 1000)
    title = f"1,000 objects, 256 lights, {materials} material{'s' * (materials > 1)}: Python for a frame"
    at_most(title, median(spent), 10, "ms")


def main():
    if SOURCES.is_dir():
        against_the_original("24 spheres side by side", wall(7), 2.5)
        heap = np.random.default_rng(0).uniform((-3, -2, -10), (3, 2, -5), (24, 3))
        against_the_original("24 spheres that overlap", heap, 2.5)
        against_the_original("24 distant spheres", wall(14), None)
    else:
        print(f"24 spheres: skipped, since FreeSpace's shaders are not in {SOURCES}")
    for materials in (1, 16, 1000):
        many_objects(materials)
