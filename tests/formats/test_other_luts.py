import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx

from support import opencolorio

opencolorio.library()  # it reads all of these formats for us too

COLORS = np.random.default_rng(0).random((40, 40, 3), np.float32)
CORNERS = np.random.default_rng(1).random((8, 3)).round(3)


def rows(table):
    return "".join(" ".join(map(str, row)) + "\n" for row in table)


TEXTS = {
    "a.3dl": "# Été\n0 341 682 1023\n" + rows(np.random.default_rng(2).integers(0, 4096, (64, 3))),
    "a.csp": "CSPLUTV100\n3D\n\n" + "3\n-0.5 1 4\n0 0.6 1\n" * 3 + "\n2 2 2\n" + rows(CORNERS),
    "a.spi1d": "Version 1\nFrom -1 2\nLength 3\nComponents 1\n{\n0\n0.8\n1\n}\n",
    "a.clf": """<?xml version="1.0" encoding="UTF-8"?>
        <ProcessList id="a" compCLFversion="3">
        <Matrix inBitDepth="32f" outBitDepth="32f"><Array dim="3 3">.8 .2 0 .1 .7 .2 0 .3 .7</Array></Matrix>
        <Exponent inBitDepth="32f" outBitDepth="32f" style="basicFwd">
        <ExponentParams exponent="2"/></Exponent>
        </ProcessList>""",
}


@pytest.mark.parametrize("name", TEXTS)
def test_each_format_gives_the_librarys_colours_however_it_was_saved(tmp_path, name):
    colors = COLORS if name == "a.clf" else COLORS * 5 - 1
    path = tmp_path / name
    path.write_text(TEXTS[name], encoding="utf-8")
    expected = opencolorio.through_file(path, colors, "best")
    np.testing.assert_allclose(fx.Lut(path).apply(colors), expected, atol=3e-4)
    odd = "\ufeff" + TEXTS[name].replace("\n", "\r\n\r\n").replace(" ", "\t")
    (tmp_path / name.upper()).write_bytes((odd if name == "a.clf" else odd.swapcase()).encode())
    np.testing.assert_allclose(fx.Lut(tmp_path / name.upper()).apply(colors), expected, atol=3e-4)


@pytest.mark.parametrize("name", TEXTS)
def test_a_broken_file_is_named_in_one_line(tmp_path, name):
    (tmp_path / name).write_text(TEXTS[name][:-20], encoding="utf-8")
    with pytest.raises(sl.Error, match=name) as caught:
        fx.Lut(tmp_path / name)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("name", ["crosstalk.3dl", "discreet-3d-lut.3dl"])
def test_real_files(samples, name):
    path = samples / "luts" / name
    expected = opencolorio.through_file(path, COLORS, "best")
    np.testing.assert_allclose(fx.Lut(path).apply(COLORS), expected, atol=1e-4)
