"""The seven-effect chain in hand-written GLSL, fused or as one pass for each effect.

`exact` matches Shadeloom's accuracy: float tables, tetrahedral LUT, filtering in float and weighted by
alpha, half-float intermediates. Otherwise it is as such shaders are usually written, with 8-bit
textures and hardware filtering throughout.
"""

import sys

import moderngl
import numpy as np

VERTEX = """#version 330 core
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3. : -1., gl_VertexID == 2 ? 3. : -1., 0., 1.); }
"""

FUNCTIONS = """
uniform sampler2D frame, map, mask, gradient;
uniform sampler3D lut;
uniform vec2 size, grade, tone, vignette_shape;
uniform float push, cover, turn, lut_strength;
uniform mat3 yiq_matrix;
out vec4 color;
#define HERE(image) texelFetch(image, ivec2(gl_FragCoord.xy), 0)

vec4 filtered(sampler2D image, vec2 uv, bool weigh) {
#if EXACT
    ivec2 last = textureSize(image, 0) - 1;
    vec2 p = uv * vec2(last + 1) - 0.5, f = fract(p);
    ivec2 a = clamp(ivec2(floor(p)), ivec2(0), last), b = clamp(ivec2(floor(p)) + 1, ivec2(0), last);
    mat4 taps = mat4(texelFetch(image, a, 0), texelFetch(image, ivec2(b.x, a.y), 0),
                     texelFetch(image, ivec2(a.x, b.y), 0), texelFetch(image, b, 0));
    vec4 w = vec4(1. - f.x, f.x, 1. - f.x, f.x) * vec4(1. - f.y, 1. - f.y, f.y, f.y);
    if (!weigh) return taps * w;
    vec4 shares = w * vec4(taps[0].a, taps[1].a, taps[2].a, taps[3].a);
    float alpha = dot(shares, vec4(1.));
    return vec4((taps * (alpha > 0. ? shares / alpha : w)).rgb, alpha);
#else
    return texture(image, uv);
#endif
}

vec4 displace(vec4 unused) {
    vec2 uv = gl_FragCoord.xy / size;
    return filtered(frame, uv + (filtered(map, uv, false).rg - 128. / 255.) * 2. * push, bool(ALPHA));
}

vec4 gradient_map(vec4 c) {
    vec4 m = HERE(mask);
    vec2 cells = vec2(textureSize(gradient, 0));
    float t = clamp(dot(c.rgb, vec3(0.299, 0.587, 0.114)), 0., 1.) + fract(m.g);
    t = t > 1. ? t - 1. : t;
    vec2 at = vec2(t * (cells.x - 1.), min(floor(m.r * cells.y), cells.y - 1.)) + 0.5;
    return vec4(mix(c.rgb, texture(gradient, at / cells).rgb, m.a * cover), c.a);
}

vec4 brightness_contrast(vec4 c) { return vec4(0.5 + tone.y * (c.rgb + tone.x - 1.5), c.a); }

vec4 hsv(vec4 c) {
    float v = max(c.r, max(c.g, c.b)), chroma = v - min(c.r, min(c.g, c.b));
    vec2 h = v == c.r ? vec2(c.g - c.b, 0.) : v == c.g ? vec2(c.b - c.r, 2.) : vec2(c.r - c.g, 4.);
    float sixths = fract((h.x / max(chroma, 1e-20) + h.y) / 6. + turn) * 6.;
    vec3 pure = clamp(abs(sixths - vec3(3., 2., 4.)) * vec3(1., -1., -1.) + vec3(-1., 2., 2.), 0., 1.);
    chroma = min(chroma * grade.x, max(chroma, v));
    return vec4((v - chroma + pure * chroma) * grade.y, c.a);
}

vec4 yiq(vec4 c) { return vec4(yiq_matrix * c.rgb, c.a); }

vec4 look_up(vec4 c) {
    float n = float(textureSize(lut, 0).x);
    vec3 p = clamp(c.rgb, 0., 1.) * (n - 1.);
#if EXACT
    vec3 cell = min(floor(p), n - 2.), f = p - cell;
    float most = max(f.r, max(f.g, f.b)), least = min(f.r, min(f.g, f.b));
    float middle = f.r + f.g + f.b - most - least;
    ivec3 i = ivec3(cell);
    vec3 graded = texelFetch(lut, i, 0).rgb * (1. - most)
        + texelFetch(lut, i + ivec3(step(most, f)), 0).rgb * (most - middle)
        + texelFetch(lut, i + 1 - ivec3(step(f, vec3(least))), 0).rgb * (middle - least)
        + texelFetch(lut, i + 1, 0).rgb * least;
#else
    vec3 graded = texture(lut, (p + 0.5) / n).rgb;
#endif
    return vec4(mix(c.rgb, graded, lut_strength), c.a);
}

vec4 vignette(vec4 c) {
    float d = length(2. * gl_FragCoord.xy - size) / length(size);
    return vec4(c.rgb * (1. - 0.5 * smoothstep(vignette_shape.x, vignette_shape.y, d)), c.a);
}
"""

EFFECTS = ("displace", "gradient_map", "brightness_contrast", "hsv", "yiq", "look_up", "vignette")
YIQ = np.array([[0.299, 0.587, 0.114], [0.596, -0.275, -0.321], [0.212, -0.523, 0.311]])


def headless_context():
    return moderngl.create_context(standalone=True, **{"backend": "egl"} if sys.platform == "linux" else {})


def _yiq_matrix(degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return tuple((np.linalg.inv(YIQ) @ [[1, 0, 0], [0, cos, sin], [0, -sin, cos]] @ YIQ).T.ravel())


def _table(values, exact):
    rgba = np.concatenate([values, np.ones_like(values[..., :1])], -1)
    return (
        (np.ascontiguousarray(rgba, "f4"), "f4") if exact else (np.rint(rgba * 255).astype("u1", "C"), "f1")
    )


def chain(context, frame, out, map, mask, gradient, lut, *, fused, exact):
    """A function that uploads the frame, map and mask, draws, and reads the result into `out`."""
    size = frame.shape[1::-1]
    live = {
        name: (context.texture(pixels.shape[1::-1], pixels.shape[2]), pixels)
        for name, pixels in (("frame", frame), ("map", map), ("mask", mask))
    }
    ramp, dtype = _table(gradient / 255, exact)
    cube, _ = _table(lut.transpose(2, 1, 0, 3), exact)
    textures = {name: texture for name, (texture, _) in live.items()} | {
        "gradient": context.texture(ramp.shape[1::-1], 4, ramp, dtype=dtype),
        "lut": context.texture3d(cube.shape[:3], 4, cube, dtype=dtype),
    }
    for texture in textures.values():
        texture.repeat_x = texture.repeat_y = False
    values = {name: unit for unit, name in enumerate(textures)} | {
        "size": size, "push": 0.025, "cover": 0.5, "tone": (1.05, 1.1), "turn": 20 / 360, "grade": (1.1, 1.0),
        "yiq_matrix": _yiq_matrix(10), "lut_strength": 1.0, "vignette_shape": (0.4, 1.0),
    }  # fmt: skip

    def drawable(effects):
        body = "HERE(frame)"
        for effect in effects:
            body = f"{effect}({body})"
        header = f"#version 330 core\n#define EXACT {int(exact)}\n#define ALPHA {int(frame.shape[2] == 4)}\n"
        program = context.program(VERTEX, f"{header}{FUNCTIONS}void main() {{ color = {body}; }}")
        for name in values.keys() & set(program):
            program[name].value = values[name]
        return context.vertex_array(program, [])

    passes = [drawable(EFFECTS)] if fused else [drawable([effect]) for effect in EFFECTS]
    between = [context.framebuffer([context.texture(size, 4, dtype="f2" if exact else "f1")]) for _ in "ab"]
    result = context.framebuffer([context.texture(size, 4)])

    def run(transfers=True):
        for texture, pixels in live.values() if transfers else ():
            texture.write(pixels)
        for unit, texture in enumerate(textures.values()):
            texture.use(unit)
        for index, each in enumerate(passes):
            target = result if each is passes[-1] else between[index % 2]
            target.use()
            each.render(moderngl.TRIANGLES, 3)
            target.color_attachments[0].use(0)
        if transfers:
            result.read_into(out, components=out.shape[2])

    return run
