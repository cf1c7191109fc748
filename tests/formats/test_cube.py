import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import interpn

from shadeloom.errors import BadFileError
from shadeloom.formats.cube import read_cube

from support import opencolorio

ROWS = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 0.5\n"
PLAIN = "LUT_3D_SIZE 2\n" + ROWS
SHAPED = (
    "LUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE -1 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n0 0 0\n1 2 3\n4 4 4\n"
    + ROWS
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("cube") / "a.cube"


def read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_cube(path)


def assert_agrees_with_opencolorio(path, content):
    file = read(path, content)
    # OpenColorIO refuses titles and some comments in Resolve's dialect.
    path.write_text("\n".join(line for line in content.splitlines() if not line.startswith(("TITLE", "#"))))
    colors = np.random.default_rng(3).uniform(-0.3, 2, (300, 3)).astype(np.float32)
    expected = opencolorio.through_file(path, colors, "trilinear")
    if file.shaper is not None:
        inputs = np.linspace(*file.shaper_domain, len(file.shaper))
        colors = np.column_stack([np.interp(colors[:, c], inputs[:, c], file.shaper[:, c]) for c in range(3)])
    if file.cube is not None:
        axes = np.linspace(*file.cube_domain, len(file.cube)).T
        colors = interpn(tuple(axes), file.cube.astype(float), np.clip(colors, *file.cube_domain))
    assert_allclose(colors, expected, atol=2e-5, err_msg=content[:80])


@pytest.mark.parametrize(
    "content",
    [PLAIN, SHAPED, "DOMAIN_MIN -1 0 0.5\nDOMAIN_MAX 1 2 3\n" + PLAIN, "LUT_1D_SIZE 8\n" + ROWS],
    ids=["3D", "shaper", "domain", "1D"],
)
def test_agrees_with_opencolorio(path, content):
    assert_agrees_with_opencolorio(path, content)


def test_samples_agree_with_opencolorio(path, samples):
    files = list((samples / "luts").glob("*.cube"))
    assert files
    for file in files:
        assert_agrees_with_opencolorio(path, file.read_text())


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + PLAIN,
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(" ", "\t").replace("\n", " \n\n  "),
        PLAIN.replace("\n", " # note\n# 1 2 3\n"),
        PLAIN.replace("0.5", "+5E-01").lower().strip(),
        "TITLE Été #2\u2028 1 2 3\n" + PLAIN,
        b'title "\xc9t\xe9\x85"\n' + PLAIN.encode(),
        PLAIN + "DOMAIN_MAX 1 1 1\n",
    ],
    ids=range(9),
)
def test_spellings_read_alike(path, content):
    file = read(path, content)
    assert file.shaper is None
    assert file.cube[[1, 0, 1], [0, 0, 1], [0, 1, 1]].tolist() == [[1, 0, 0], [0, 0, 1], [1, 1, 0.5]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no LUT_3D_SIZE"),
        (ROWS, "line 1: numbers before"),
        ("LUT_3D_SIZE 100000\n", "line 1.*2 to 256"),
        ("LUT_3D_SIZE 2.5\n", "line 1.*whole"),
        ("LUT_3D_SIZE 256\n0 0 0", "line 2.*1 of 16777216"),
        (PLAIN + "0 0 0", "line 10: more rows"),
        (PLAIN.replace("0.5", "0,5"), "line 9: '1 1 0,5'"),
        (PLAIN.replace("0.5", "nan"), "line 9.*finite"),
        (PLAIN.replace("0.5", "1e39"), "line 9.*finite"),
        (PLAIN.replace("1 0 0\n0 1 0", "1 0\n0 0 1 0"), "line 3: '1 0'"),
        ("LUT_3D_SIZE 3\n" + PLAIN, "line 2.*contradicts line 1"),
        ("DOMAIN_MAX 2 2 2\nLUT_3D_INPUT_RANGE 0 1\n" + PLAIN, "line 2.*contradicts line 1"),
        ("DOMAIN_MIN 0 1 0\n" + PLAIN, "line 1.*below its maximum"),
        ("DOMAIN_MAX 1 1\n" + PLAIN, "line 1.*3 numbers"),
        ("LUT_IN_VIDEO_RANGE\n" + PLAIN, "line 1.*keyword"),
    ],
    ids=range(15),
)
def test_errors_name_the_line(path, content, message):
    with pytest.raises(BadFileError, match=rf"a\.cube.*{message}"):
        read(path, content)


@settings(max_examples=30)
@given(arrays(np.float32, (3, 3, 3, 3), elements=st.floats(width=32, allow_nan=False, allow_infinity=False)))
def test_any_table_reads_back(path, cube):
    rows = (" ".join(map(repr, cube[r, g, b].tolist())) for b, g, r in np.ndindex(3, 3, 3))
    assert_array_equal(read(path, "LUT_3D_SIZE 3\n" + "\n".join(rows)).cube, cube)


@given(
    st.integers(0, len(SHAPED)),
    st.integers(0, 3),
    st.binary(max_size=4) | st.text("-.e1# \n").map(str.encode),
)
def test_damage_raises_only_our_errors(path, start, length, junk):
    with contextlib.suppress(BadFileError):
        assert np.isfinite(
            read(path, SHAPED[:start].encode() + junk + SHAPED[start + length :].encode()).cube
        ).all()
