import pickle

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx

from support.dialects import written

BLANK = np.zeros((3, 5, 4), np.float32)


def shader(value, head="", **uniforms):
    return fx.Glsl(written(f"result = vec4({value});", head), **uniforms)


def drawn(effect, time=0.0):
    return effect.apply(BLANK, time=time)[0, 0].tolist()


@pytest.mark.gl
@pytest.mark.parametrize(
    ("head", "read", "value", "expected"),
    [
        ("uniform float u;", "u", 2, [2] * 4),
        ("uniform lowp int a, u;", "u", -3, [-3] * 4),
        ("uniform uint u;", "u >> 30", 2**32 - 1, [3] * 4),
        ("uniform bool u;", "u", True, [1] * 4),
        ("uniform vec3 u;", "u, 0", "yellow", [1, 1, 0, 0]),
        ("uniform ivec2 u;", "u, u", np.array([1, 2]), [1, 2, 1, 2]),
        ("uniform mat2 u;", "u * vec2(1, 0), u[1]", [[1, 2], [3, 4]], [1, 3, 2, 4]),
        ("uniform mat2 u;", "u[0], u[1]", [1, 2, 3, 4], [1, 2, 3, 4]),
        ("uniform vec2 u[9];", "u[1], u[2]", [(1, 2), (3, 4)], [3, 4, 0, 0]),
        ("#define N 4\nuniform float[N] u;", "u[0]", [5, 6, 7, 8], [5] * 4),
        ("#ifdef X\nuniform float u;\n#else\nuniform vec4 u;\n#endif", "u", (1, 2, 3, 4), [1, 2, 3, 4]),
        ("uniform float u; // unused", "7", 1.0, [7] * 4),
        ("uniform sampler2D u;", "7", BLANK, [7] * 4),
    ],
)
def test_types(head, read, value, expected):
    assert drawn(shader(read, head, u=value)) == expected


@pytest.mark.gl
def test_they_are_live_and_never_compile(monkeypatch):
    head = "uniform float a = 0.5; uniform float b = 1.0 / 4.0;"
    effect, twin = shader("a, b, 0, 0", head), shader("a, b, 0, 0", head)
    assert (effect.a, drawn(effect)) == (0.5, [0.5, 0.25, 0, 0])
    monkeypatch.setattr("moderngl.Context.program", None)
    effect.a += 1
    effect.b = sl.Keys({0: 0, 2: 8}, ease="linear")
    assert drawn(effect, time=1) == [1.5, 4, 0, 0]
    assert drawn(twin) == [0.5, 0.25, 0, 0]
    effect.b = None
    assert drawn(effect) == [1.5, 0.25, 0, 0]


@pytest.mark.gl
def test_shadertoys_uniforms():
    assert drawn(shader("iResolution, iTime"), 1.5) == [5, 3, 1, 1.5]
    assert drawn(shader("iFrame, iFrameRate, iChannelTime[2], iTimeDelta * 60."), 2) == pytest.approx(
        [120, 60, 2, 1]
    )
    assert drawn(shader("iDate"), 86400 * 32 + 5) == [1970, 1, 2, 5]
    assert drawn(shader("iMouse", iMouse=(1, 2, 3, 4))) == [1, 2, 3, 4]
    assert drawn(shader("iChannelResolution[0].xy, iChannelResolution[2].xy", iChannel2=BLANK[:2])) == [
        5,
        3,
        5,
        2,
    ]
    own = shader(
        "iTime, u_time, resolution", "uniform float iTime, u_time; uniform vec2 resolution;", u_time=0
    )
    assert drawn(own, 2) == drawn(sl.parse_look(repr(own)), 2) == [2, 0, 5, 3]


@pytest.mark.gl
def test_awkward_names():
    head = "struct Lamp { float power; }; uniform Lamp lamps[2]; uniform float enabled, lambda, _Size;"
    effect = shader("enabled, lambda, _Size, lamps[1].power", head, enabled_=1, lambda_=2, lamps__1__power=4)
    effect._Size = 3
    assert drawn(effect) == drawn(sl.parse_look(repr(effect))) == [1, 2, 3, 4]


@pytest.mark.gl
def test_defines():
    effect = fx.Glsl(
        written("#if N > 2 && defined(ON)\nresult = vec4(N, TINT);\n#else\nresult = vec4(0);\n#endif")
    )
    effect.defines = {"N": 3, "ON": True, "TINT": (0.5, 1, 2)}
    assert drawn(effect) == [3, 0.5, 1, 2]
    effect.defines = {"N": 3, "ON": False}
    assert drawn(effect) == [0] * 4


@pytest.mark.gl
def test_inside_another_effect():
    source = written("result = texture(iChannel1, uv) * gain;", "uniform float gain;")

    class Twice(sl.Effect):
        amount: float = 1.0

        def build(self, frame):
            return fx.Glsl(source, gain=self.amount * 2, iChannel1=frame).build(frame)

    assert Twice(3).apply(BLANK + 1)[0, 0].tolist() == [6] * 4


def test_repr_pickle_and_a_new_source():
    effect = shader(
        "a", "uniform float a; uniform mat2 m;", a=2, m=np.eye(2), defines={"N": 1}, filter="nearest"
    )
    assert sl.parse_look(repr(effect)) == pickle.loads(pickle.dumps(effect)) == effect
    effect.source_or_path = written(head="uniform float a, b;")
    assert (effect.a, effect.b) == (2, 0) and not hasattr(effect, "m")
    assert sl.parse_look(repr(effect)) == effect


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"strenght": 1}, "did you mean 'strength'"),
        ({"old": 1}, "no parameter 'old'"),
        ({"strength": (1, 2)}, r"Glsl\.strength: takes number"),
        ({"strength": "much"}, "takes number"),
        ({"taps": 1.5}, "whole numbers"),
        ({"iChannel1": 3}, "must be a NumPy array"),
        ({"defines": {"A": "1\nvoid evil() {}"}}, "one line"),
        ({"defines": {"A B": 1}}, "cannot name a macro"),
        ({"samplers": {"iChannel0": "repeet"}}, "did you mean 'repeat'"),
    ],
)
def test_mistakes(values, message):
    with pytest.raises(sl.Error, match=message):
        shader("1", "uniform float strength; uniform int taps; /* uniform float old; */", **values)


@pytest.mark.gl
def test_a_uniform_block_is_refused_as_such():
    text = "uniform Lamp { float power; };\nvoid mainImage(out vec4 c, in vec2 p) { c = vec4(power); }"
    with pytest.raises(sl.Error, match="uniform block 'Lamp'"):
        drawn(fx.Glsl(text))
