import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shadeloom as sl
from shadeloom import fx

from support import noise

numbers = st.floats() | st.integers(-1000, 1000)
colors = st.sampled_from(["red", "#12345678", (3, 4, 5), (0.1, 0.2, 1.5), [0, 0, 0]])
effects = st.one_of(
    st.builds(fx.Hsv, numbers, numbers, enabled=st.booleans()),
    st.builds(fx.Vignette, color=colors),
    st.builds(
        fx.GradientMap,
        st.sampled_from(["fire", sl.Gradient("ice")]) | st.lists(colors, min_size=1, max_size=4),
    ),
)
looks = st.recursive(
    effects,
    lambda inner: st.builds(sl.Chain, st.lists(inner, max_size=4), enabled=st.booleans()),
    max_leaves=8,
)


@given(looks)
def test_repr_reads_back(look):
    assert sl.parse_look(repr(look)) == look


def test_paths_read_back_whatever_is_in_them(tmp_path):
    path = tmp_path / 'it\'s a "map" | é\n.png'
    sl.save_image(noise(3, 3), path)
    assert sl.parse_look(repr(fx.Displace(path))) == fx.Displace(path) != fx.Displace(path, 0.5)


def test_an_array_prints_as_its_size():
    assert repr(fx.Displace(np.zeros((256, 256, 4)))) == "Displace(<array 256x256x4>)"


def test_layout_and_comments_do_not_matter():
    text = "\ufeff  # warm\r\n\tfx.Hsv(hue=+2e1,)  # a little\r\n\r\n | Yiq()\r\n"
    assert sl.parse_look(text) == fx.Hsv(20) | fx.Yiq()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Hvs()", "did you mean 'Hsv'"),
        ("Hsv", "needs brackets"),
        ("Hsv(heu=3)", "did you mean 'hue'"),
        ("Hsv(hue=20", "line 1"),
        ("GradientMap(fire)", "quotes"),
        ("Hsv() | 3", "expected an effect"),
        ("", "one or more effects"),
        ("Hsv(hue=1, hue=2)", "once"),
        ("Hsv(**{'hue': 1})", "once"),
        ("Hsv(hue=9**9**9)", "not allowed"),
        ("Hsv().apply(1)", "not allowed"),
        ("__import__('os').getcwd()", "not allowed"),
        ("open('x')", "no effect 'open'"),
        ("Hsv(" + "[" * 50 + "]" * 50 + ")", "nested"),
        ("Hsv(" + "[" * 5000, "cannot read"),
        (" | ".join(["Hsv()"] * 300), "more than 256"),
        ("Hsv(\0)", "cannot read"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_anything_else_is_refused(text, message):
    with pytest.raises(sl.Error, match=message):
        sl.parse_look(text)


@given(
    st.lists(
        st.sampled_from([*"()[],|=-. \n'", "Hsv", "Chain", "hue", "1", "1e999", "None", "float", "'nan'"])
    )
)
def test_only_our_errors_come_out(tokens):
    try:
        look = sl.parse_look("".join(tokens))
    except sl.Error:
        return
    assert isinstance(look, sl.Effect)
