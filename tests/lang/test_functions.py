import math

import numpy as np
import pytest

from shadeloom import lang

from support import evaluate, shader


def srgb_to_linear(x):
    return np.sign(x) * np.where(abs(x) <= 0.04045, abs(x) / 12.92, ((abs(x) + 0.055) / 1.055) ** 2.4)


def linear_to_srgb(x):
    return np.sign(x) * np.where(abs(x) <= 0.0031308, abs(x) * 12.92, 1.055 * abs(x) ** (1 / 2.4) - 0.055)


@pytest.mark.parametrize(
    ("ours", "numpy", "low", "high"),
    [
        (lang.sin, np.sin, -100, 100),
        (lang.cos, np.cos, -100, 100),
        (lang.tan, np.tan, -1.4, 1.4),
        (lang.atan, np.arctan, -30, 30),
        (lang.asin, np.arcsin, -1, 1),
        (lang.acos, np.arccos, -1, 1),
        (lang.exp, np.exp, -20, 20),
        (lang.exp2, np.exp2, -100, 100),
        (lang.log, np.log, 1e-6, 3),
        (lang.log2, np.log2, 1, 1e20),
        (lang.tanh, np.tanh, -50, 50),
        (lang.sinh, np.sinh, -5, 5),
        (lang.cosh, np.cosh, -5, 5),
        (lang.inversesqrt, lambda x: x**-0.5, 0.01, 9),
        (lambda x: x**2.2, lambda x: x**2.2, 0, 4),
        (lambda x: x**-3, lambda x: x**-3, -4, -0.5),
        (lambda x: 2**x, np.exp2, -3, 3),
        (lambda x: x % -0.75, lambda x: x % -0.75, -4, 4),
        (lang.floor, np.floor, -9, 9),
        (lang.ceil, np.ceil, -9, 9),
        (lang.trunc, np.trunc, -9, 9),
        (lang.round, np.rint, -9, 9),
        (lang.fract, lambda x: x % 1, -9, 9),
        (lang.sign, np.sign, -9, 9),
        (lang.to_linear, srgb_to_linear, -1, 3),
        (lang.to_linear, srgb_to_linear, 0, 1),
        (lang.to_srgb, linear_to_srgb, -1, 30),
        (lang.to_srgb, linear_to_srgb, 0, 0.02),
        (lambda v: lang.atan(v, v.yzwx), lambda v: np.arctan2(v, np.roll(v, -1, 1)), -2, 2),
        (lang.normalize, lambda v: v / np.linalg.norm(v, axis=1, keepdims=True), -2, 2),
        (lambda v: lang.vec4(lang.hsv_to_rgb(lang.rgb_to_hsv(v.rgb)), v.a), lambda v: v, 0, 1),
    ],
)
def test_matches_numpy(ours, numpy, low, high, backend):
    values = np.random.default_rng(0).uniform(low, high, (500, 4)).astype(np.float32)
    np.testing.assert_allclose(
        evaluate(ours, values, backend), numpy(values.astype(float)), rtol=3e-5, atol=3e-5
    )


def test_edge_cases(backend):
    def function(v):
        return lang.vec4(v.x**2.5, lang.pow(v.x, v.x), lang.atan(v.x, v.x), lang.length(lang.normalize(v.xx)))

    np.testing.assert_array_equal(evaluate(function, [0, 0, 0, 0], backend), [[0, 1, 0, 0]])


def test_integers_divide_as_in_python(backend):
    pairs = [(a, b, 0, 0) for a in range(-9, 10) for b in range(-4, 5)]

    def function(v):
        a, b = lang.to_int(v.x), lang.to_int(v.y)
        return lang.vec4(a // b, a % b, a // 4, (a << 3 ^ b) >> 1)

    expected = [(a // b if b else 0, a % b if b else a, a // 4, (a << 3 ^ b) >> 1) for a, b, *_ in pairs]
    np.testing.assert_array_equal(evaluate(function, pairs, backend), expected)


def test_matrices_are_column_major(backend):
    numbers = np.random.default_rng(1).uniform(-1, 1, 16)
    matrix, vector = numbers.reshape(4, 4).T, np.array([0.5, -1.0, 2.0, 0.25])
    for function, expected in [
        (lambda v: lang.mat4(*numbers) * v, matrix @ vector),
        (lambda v: v * lang.mat4(*numbers), vector @ matrix),
        (
            lambda v: lang.inverse(lang.mat4(*numbers) * lang.mat4(v.z)) * v,
            np.linalg.solve(2 * matrix, vector),
        ),
        (lambda v: lang.vec4(lang.rotation(90) * v.xy, 0, 0), [1.0, 0.5, 0, 0]),
    ]:
        np.testing.assert_allclose(evaluate(function, vector, backend)[0], expected, atol=1e-4)


def test_the_wall_clock_keeps_its_precision(backend):
    now, x = 1.8e9 + 0.123, np.arange(40) + 0.5

    def shade(_, pixel):
        wave = lang.sin(pixel.xy.x * 0.1 + pixel.time * 3)
        return lang.vec4(
            wave,
            lang.fract((pixel.xy.x / 50 - pixel.time) * 0.7),
            lang.value_noise(pixel.uv.x + pixel.time),
            1,
        )

    result = shader(shade).apply(np.zeros((1, 40, 4)), time=now, backend=backend)[0]
    np.testing.assert_allclose(result[:, 0], np.sin(x * 0.1 + math.fmod(now * 3, math.tau)), atol=1e-5)
    np.testing.assert_allclose(result[:, 1], (x / 50 - now) * 0.7 % 1, atol=1e-5)
    assert len(set(result[:, 2])) == 40
    assert np.abs(np.diff(result[:, 2])).max() < 0.05


@pytest.mark.gl
def test_noise_is_the_same_on_both_back_ends():
    def shade(_, p):
        return lang.vec4(
            lang.random(p.index, 3),
            lang.value_noise(p.xy / 7),
            lang.noise(lang.vec3(p.xy / -9, 0.4)),
            lang.fbm(p.uv * 5),
        )

    on_cpu, on_gl = (shader(shade).apply(np.zeros((200, 200, 4)), backend=each) for each in ("cpu", "gl"))
    np.testing.assert_array_equal(on_cpu[..., 0], on_gl[..., 0])
    np.testing.assert_allclose(on_cpu, on_gl, atol=1e-4)
    white = on_cpu[..., 0]
    assert abs(white.mean() - 0.5) < 0.01
    assert abs(np.corrcoef(white[1:].ravel(), white[:-1].ravel())[0, 1]) < 0.02
    assert 0.2 < np.abs(on_cpu[..., 2:]).max() <= 1


@pytest.mark.parametrize(
    "use",
    [
        *(lang.asin, lang.acos, lang.sign, lang.fbm, lang.cells),
        *(lang.luma, lang.hue, lang.rgb_to_hsv, lang.hsv_to_rgb),
        lambda v: lang.cross(lang.vec3(1, 2, 3), v),
        lambda v: lang.blend(v, v, "hue"),
        lambda v: lang.over((*v, 0.5), (*v, 0.5)),
        lambda v: lang.composite((*v, 0.5), (*v, 0.5), "screen"),
        lambda v: lang.crossfade((*v, 0.5), (*v, 1), 0.3),
    ],
)
def test_a_tuple_stands_for_a_vector(use):
    assert use((0.2, 0.5, 1)).nodes == use(lang.vec3(0.2, 0.5, 1)).nodes
