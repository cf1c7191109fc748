"""The palette canvas."""

import itertools
from functools import partial

import moderngl
import numpy as np

from benchmarks import inputs
from benchmarks.timing import at_most, measure, versus
from shadeloom.demos import sketches

VERTEX = """#version 330 core
in vec2 position;
in float index;
flat out float amount;
void main() { gl_Position = vec4(position, 0.0, 1.0); amount = index; }
"""
FRAGMENT = """#version 330 core
flat in float amount;
out vec4 total;
void main() { total = vec4(amount); }
"""


def rhombi(size, count):
    """Corners on sixteenths of a pixel, which GL holds exactly."""
    rng = np.random.default_rng(0)
    centers, radii = rng.uniform(0, size, (count, 1, 2)), rng.uniform(10, 120, (count, 1, 1))
    return np.rint((centers + radii * [(0, -1), (1, 0), (0, 1), (-1, 0)]) * 16) / 16, rng.integers(
        0, 6, count
    )


def additive_draw(context, size, points, indices):
    """One draw of vertices already uploaded, into one float channel, read back but not yet wrapped."""
    corners = (points / size * 2 - 1)[:, [0, 1, 2, 0, 2, 3]]
    vertices = np.dstack([corners, np.broadcast_to(indices[:, None], corners.shape[:2])]).astype(np.float32)
    program = context.program(vertex_shader=VERTEX, fragment_shader=FRAGMENT)
    triangles = context.vertex_array(program, context.buffer(vertices), "position", "index")
    target = context.framebuffer(context.texture(size, 1, dtype="f4"))
    totals = np.empty(size[::-1], np.float32)

    def draw():
        target.use()
        target.clear()
        context.enable(moderngl.BLEND)
        context.blend_func = moderngl.ONE, moderngl.ONE
        triangles.render()
        target.read_into(totals, components=1, dtype="f4")
        return totals

    return draw


def many_shapes():
    points, indices = rhombi(inputs.FULL_HD, 20_000)
    canvas = sketches.new_canvas(inputs.FULL_HD)

    def draw(result):
        canvas.clear()
        canvas.polygons(points, indices)
        return result()

    context = moderngl.create_context(standalone=True, backend="egl")
    peer, ours = (
        additive_draw(context, inputs.FULL_HD, points, indices),
        partial(draw, lambda: canvas.indices),
    )
    assert (peer() % 6 == ours()).mean() > 0.999, "the peer draws another picture"
    versus("20,000 rhombi, to indices", ours, {"additive GL draw": peer}, 10)
    print(f"20,000 rhombi, to colours: {measure({'': partial(draw, canvas.render)})['']:.2f} ms", flush=True)
    context.release()


def city():
    canvas, frames = sketches.new_canvas(), itertools.count()
    times = measure({"city": lambda: sketches.city(next(frames), canvas)})
    at_most(f"city, one call a shape ({1000 / times['city']:.0f} frames a second)", times["city"], 8.33, "ms")


def main():
    many_shapes()
    city()
