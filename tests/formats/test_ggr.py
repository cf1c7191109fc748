import contextlib
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from PIL.GimpGradientFile import GimpGradientFile

from shadeloom.errors import BadFileError
from shadeloom.formats.ggr import read_ggr

BLACK_TO_WHITE = "0 0 0 0 1 1 1 1"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("ggr") / "a.ggr"

    def read(*segments, header="GIMP Gradient\nName: Été\n{}"):
        path.write_bytes("\n".join([header.format(len(segments)), *segments]).encode())
        return read_ggr(path)

    return read


def at(texels, position):
    return texels[round(position * (len(texels) - 1))]


@pytest.mark.parametrize(
    ("blend", "expected"),
    list(
        enumerate(
            [
                (0.2, 0.5, 2 / 3),
                (0.31623, 0.5, 0.70711),
                (0.09549, 0.5, 0.75),
                (0.6, 0.86603, 0.94281),
                (0.0202, 0.13397, 0.25464),
                (0, 1, 1),
            ]
        )
    ),
)
def test_blend_types(read, blend, expected):
    texels = read(f"0 0.25 1 {BLACK_TO_WHITE} {blend} 0")
    for position, value in zip((0, 0.1, 0.25, 0.5, 1), (0, *expected, 1), strict=True):
        assert_allclose(at(texels, position), [value] * 4, atol=1e-5)


@pytest.mark.parametrize(
    ("end", "coloring", "middle"),
    [("0 0 1", 0, (0.5, 0, 0.5)), ("0 0 1", 1, (0, 1, 0)), ("0 0 1", 2, (1, 0, 1)), ("1 0 0", 1, (0, 1, 1))],
)
def test_colour_types_from_red(read, end, coloring, middle):
    assert_allclose(at(read(f"0 0.5 1 1 0 0 1 {end} 0 0 {coloring} 0 0"), 0.5), [*middle, 0.5], atol=1e-6)


def test_segments_meet_at_a_hard_edge(read):
    segments = (f"0 1e-1 0.2 {BLACK_TO_WHITE} 0 0", f"0.2\t0.6 1 {BLACK_TO_WHITE} 0 0")
    texels = read(*segments, header="\ufeffgimp gradient\r\n\r\n{}\r")
    assert_allclose([at(texels, x)[0] for x in (0.1, 0.199, 0.201, 0.6)], [0.5, 1, 0, 0.5], atol=0.01)


@pytest.mark.parametrize(
    "segment",
    [
        "0 0.5 1",
        f"0 nan 1 {BLACK_TO_WHITE} 0 0",
        f"1 0.5 0 {BLACK_TO_WHITE} 0 0",
        f"0 0.5 1 {BLACK_TO_WHITE} 6 0",
    ],
)
def test_errors_name_the_line(read, segment):
    with pytest.raises(BadFileError, match=r"a\.ggr', line 4"):
        read(segment)


def test_a_missing_segment_is_noticed(read):
    with pytest.raises(BadFileError, match=r"line 2.*1 follow"):
        read(f"0 0.5 1 {BLACK_TO_WHITE} 0 0", header="GIMP Gradient\n2")


@settings(max_examples=50)
@given(
    st.lists(st.floats(0, 1), min_size=3, max_size=3),
    st.lists(st.floats(-1, 2), min_size=8, max_size=8),
    st.integers(0, 6),
    st.integers(0, 2),
)
def test_any_segment_is_finite_or_refused(read, positions, colors, blend, coloring):
    with contextlib.suppress(BadFileError):
        assert np.isfinite(read(" ".join(map(str, [*positions, *colors, blend, coloring])))).all()


@pytest.mark.parametrize("name", ["My_Gradient", "UTF_8_BOM", "gimp_gradient", "gimp_gradient_with_name"])
def test_samples_agree_with_pillow(samples, name):
    path = samples / f"gradients/{name}.ggr"
    other = GimpGradientFile(io.BytesIO(path.read_text("utf-8-sig").encode()))
    expected = np.frombuffer(other.getpalette()[0], np.uint8).reshape(256, 4)
    covered = 162 if name.startswith("gimp") else 256  # these have a gap, into which Pillow extrapolates
    assert_allclose(read_ggr(path)[::4][:covered] * 255, expected[:covered], atol=0.51)


def test_hsv_sample(samples):
    texels = read_ggr(samples / "gradients/test_hsv.ggr")
    assert_allclose([at(texels, 0.25), at(texels, 0.75)], [[0.5, 0, 1, 1], [0.5, 1, 0, 1]], atol=1e-6)
