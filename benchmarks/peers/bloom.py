"""Bloom's pyramid by hand, in OpenCV and in GLSL."""

import cv2
import moderngl
import numpy as np

from benchmarks.glsl_chain import VERTEX

LEVELS = 7  # as many as the default radius takes at 1080p


def opencv_float(frame, out):
    codes = np.arange(256, dtype=np.float32) / 255
    decode = np.where(codes <= 0.04045, codes / 12.92, ((codes + 0.055) / 1.055) ** 2.4)
    excess = np.maximum(decode - 0.6, 0)  # by channel, which costs it less than our threshold does
    light, bright = (np.empty(frame.shape, np.float32) for _ in "ab")

    def run():
        glow = _pyramid(cv2.LUT(frame, excess, bright), 1)
        cv2.add(cv2.LUT(frame, decode, light), cv2.resize(glow, frame.shape[1::-1], bright), light)
        cv2.addWeighted(cv2.pow(light, 1 / 2.4, light), 1.055 * 255, light, 0, -0.055 * 255, out, cv2.CV_8U)

    return run


def opencv_8_bit(frame, out):
    """In gamma space and 8 bits throughout, so it bands, and is another picture."""
    bright = np.empty_like(frame)

    def run():
        glow = _pyramid(cv2.subtract(frame, (200,) * 4, bright), 1)
        cv2.add(frame, cv2.resize(glow, frame.shape[1::-1], bright), out)

    return run


def _pyramid(finer, level):
    own = cv2.pyrDown(finer)
    if level == LEVELS:
        return own
    return cv2.addWeighted(own, 0.2, cv2.resize(_pyramid(own, level + 1), own.shape[1::-1]), 1, 0)


_HEADER = """#version 330 core
uniform sampler2D image, coarser;
uniform vec2 size;
out vec4 color;
vec3 decoded(vec3 c) { return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, step(c, vec3(0.04045))); }
vec3 here() { return texelFetch(image, ivec2(gl_FragCoord.xy), 0).rgb; }
vec3 tap(sampler2D t, float x, float y) { return texture(t, (gl_FragCoord.xy + vec2(x, y)) / size).rgb; }
"""
_BODIES = {
    "bright": """vec3 c = decoded(here());
        float peak = max(c.r, max(c.g, c.b)), soft = clamp(peak - 0.3, 0., 0.6);
        c *= max(soft * soft / 1.2, peak - 0.6) / max(peak, 1e-6);""",
    "down": """float d = 0.375;
        vec3 c = (tap(image, -d, -d) + tap(image, d, -d) + tap(image, -d, d) + tap(image, d, d)) / 4.;""",
    "up": "vec3 c = here() * 0.2 + tap(coarser, 0., 0.);",
    "add": """vec3 c = decoded(here()) + tap(coarser, 0., 0.);
        c = mix(1.055 * pow(c, vec3(1. / 2.4)) - 0.055, c * 12.92, step(c, vec3(0.0031308)));""",
}


def glsl(context, frame, out):
    programs = {
        name: context.vertex_array(
            context.program(VERTEX, f"{_HEADER}void main() {{ {body} color = vec4(c, 1.); }}"), []
        )
        for name, body in _BODIES.items()
    }

    def target(size, dtype="f2"):
        texture = context.texture(size, 4, dtype=dtype)
        texture.repeat_x = texture.repeat_y = False
        return context.framebuffer([texture])

    size = frame.shape[1::-1]
    sizes = [tuple(-(-side // 2**level) for side in size) for level in range(LEVELS + 1)]
    source, result = context.texture(size, frame.shape[2]), target(size, "f1")
    downs, ups = [target(each) for each in sizes], [target(each) for each in sizes]

    def draw(name, into, *textures):
        for unit, texture in enumerate(textures):
            texture.use(unit)
        for uniform, value in (("size", into.size), ("coarser", 1)):
            if uniform in programs[name].program:
                programs[name].program[uniform].value = value
        into.use()
        programs[name].render(moderngl.TRIANGLES, 3)
        return into.color_attachments[0]

    def run():
        source.write(frame)
        glow = draw("bright", downs[0], source)
        for each in downs[1:]:
            glow = draw("down", each, glow)
        for level in range(LEVELS - 1, 0, -1):
            glow = draw("up", ups[level], downs[level].color_attachments[0], glow)
        draw("add", result, source, glow)
        result.read_into(out, components=out.shape[2])

    return run
