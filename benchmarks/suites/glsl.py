"""Users' shaders against the same text driven by hand in moderngl, and opening a large archive."""

import struct
import tempfile
from pathlib import Path

import moderngl
import numpy as np

import shadeloom as sl
from benchmarks import inputs
from benchmarks.timing import at_most, measure, versus
from shadeloom import fx

SHADERS = {
    "tint": "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy) * 0.9; }",
    "ripples": """void mainImage(out vec4 c, vec2 p) {
    vec2 uv = p / iResolution.xy;
    c = vec4(0.0);
    for (int i = 0; i < 4; i++)
        c += texture(iChannel0, uv + 0.002 * float(i) * sin(uv.yx * 30.0 + iTime)) / 4.0;
}""",
}
_VERTEX = """#version 330 core
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"""
_FRAGMENT = """#version 330 core
uniform sampler2D iChannel0; uniform vec3 iResolution; uniform float iTime; out vec4 color;
%s
void main() { mainImage(color, gl_FragCoord.xy); }"""
GOAL = 0.95


def against_moderngl(context, name, source, frame):
    size, out, turned = frame.shape[1::-1], np.empty_like(frame), np.empty_like(frame)
    program = context.program(_VERTEX, _FRAGMENT % source)
    triangle, effect = context.vertex_array(program, []), fx.Glsl(source)
    texture = context.texture(size, 4, frame[::-1].tobytes())
    texture.repeat_x = texture.repeat_y = False
    target = context.framebuffer([context.texture(size, 4)])

    def draw():
        target.use()
        texture.use(0)
        program["iResolution"] = (*size, 1)
        if "iTime" in source:
            program["iTime"] = 1.0
        triangle.render(vertices=3)

    def by_hand_in_memory():
        np.copyto(turned, frame[::-1])
        texture.write(turned)
        draw()
        target.read_into(turned, components=4)
        np.copyto(out, turned[::-1])

    by_hand_in_memory()
    assert np.abs(out.astype(int) - effect.apply(frame, time=1)).max() <= 1, "the peer draws another picture"
    title = f"{name}, {size[0]}x{size[1]}"
    versus(
        f"{title}, arrays", lambda: effect.apply(frame, out, time=1), {"moderngl": by_hand_in_memory}, GOAL
    )
    versus(
        f"{title}, textures",
        lambda: (effect.apply(texture, target, time=1), context.finish()),
        {"moderngl": lambda: (draw(), context.finish())},
        GOAL,
    )


def archive(path, member_size, members=1000):
    """Its data is a hole in the file."""
    with path.open("wb") as file:
        file.write(struct.pack("<4sIII", b"VPVP", 2, 16 + members * member_size, members))
        file.seek(16 + members * member_size)
        for index in range(members):
            file.write(struct.pack("<II32sI", 16 + index * member_size, member_size, b"%d.dds" % index, 0))
    return path


def main():
    context = moderngl.create_context(standalone=True, backend="egl")
    for name, source in SHADERS.items():
        against_moderngl(context, name, source, inputs.photo(channels=4))
    context.release()
    with tempfile.TemporaryDirectory() as folder:
        small, large = archive(Path(folder, "small.vp"), 1), archive(Path(folder, "large.vp"), 2_000_000)
        times = measure({"small": lambda: sl.Assets([small]), "large": lambda: sl.Assets([large])})
    print(f"opening 1,000 files: {times['small']:.2f} ms at 45 kB, {times['large']:.2f} ms at 2 GB")
    at_most("opening the large one / the small one", times["large"] / times["small"], 1.2, "x")
