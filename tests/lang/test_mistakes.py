import math
import traceback

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import lang

from support import shader


@pytest.mark.parametrize(
    ("shade", "advice"),
    [
        (lambda s, p: s.here if p.uv.x > 0.5 else s.here * 2, "where"),
        (lambda s, p: max(p.uv.x, 0.5), "import min and max"),
        (lambda s, p: math.sin(p.time), "in place of `math`"),
        (lambda s, p: list(range(p.index.x)), r"loop\(count"),
        (lambda s, p: s.here + p.uv, "a Vec4 with a Vec2"),
        (lambda s, p: lang.vec4(s.here.rgb), "takes 4 components, but got 3"),
        (lambda s, p: p.uv.z, "has no .z"),
        (lambda s, p: s.here * (p.uv.x > 0), "to_float"),
        (lambda s, p: p.uv.x > 0 & p.uv.y, "brackets"),
        (lambda s, p: lang.where(p.time, 1, 0), "compare it"),
        (lambda s, p: s.here * s, "image.here"),
        (lambda s, p: s(p.uv.x), "is a Vec2"),
        (lambda s, p: s(p.uv, edge="wrap"), "repeat"),
        (lambda s, p: setattr(s.here, "a", 1), "make a new one"),
        (lambda s, p: lang.loop(p.time, 0, lambda i, x: x), "to_int"),
        (lambda s, p: lang.branch(p.time > 0, 1, 2), "lambda"),
        (lambda s, p: lang.rgb_to_hsv(s.here), "color.rgb"),
        (lambda s, p: lang.max(s.here.rgb), r"max\(\*color.rgb"),
        (lambda s, p: lang.fbm(p.uv, 0), "one octave"),
        (lambda s, p: lang.Vec4(1, 1, 1, 1), r"vec4\(...\)"),
    ],
)
def test_a_mistake_names_its_line_and_the_fix(shade, advice):
    with pytest.raises(sl.Error, match=advice) as caught:
        shader(shade).apply(np.zeros((2, 2, 4)))
    line = shade.__code__.co_firstlineno
    assert f"Shader, at {__file__}:{line}:" in str(caught.value)
    assert line in [frame.lineno for frame in traceback.extract_tb(caught.tb)]
    assert isinstance(caught.value, TypeError)


@pytest.mark.parametrize(
    ("shade", "advice"), [(lambda s, p: None, "return"), (lambda s, p: s.here.rgb, "not a Vec3")]
)
def test_a_wrong_result_is_named(shade, advice):
    with pytest.raises(sl.Error, match=f"Shader.*{advice}"):
        shader(shade).apply(np.zeros((2, 2, 4)))


def test_a_very_deep_expression_compiles(backend):
    def shade(source, _):
        color = source.here.r
        for _ in range(1500):
            color = color * 0.999 + 0.001
        return lang.vec4(color)

    result = shader(shade).apply(np.zeros((1, 1, 4)), backend=backend)
    np.testing.assert_allclose(result, 1 - 0.999**1500, atol=1e-4)
