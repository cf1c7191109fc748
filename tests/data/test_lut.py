import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from shadeloom.data.lut import color_table
from shadeloom.errors import BadTypeError, BadValueError, MissingFileError
from shadeloom.formats.images import save_image

CUBE = (np.moveaxis(np.indices((3, 3, 3)), 0, -1) * [100, 110, 120]).astype(np.uint8)
STRIP = CUBE.transpose(1, 2, 0, 3).reshape(3, 9, 3)


def test_every_source_gives_the_same_table(tmp_path):
    save_image(STRIP, tmp_path / "a.png")
    save_image(STRIP * np.uint16(257), tmp_path / "b.png")
    rows = (" ".join(map(str, CUBE[r, g, b] / 255)) for b, g, r in np.ndindex(3, 3, 3))
    (tmp_path / "a.CUBE").write_text("LUT_3D_SIZE 3\n" + "\n".join(rows))
    images = (STRIP, Image.fromarray(STRIP).convert("RGBA"))
    for source in (CUBE, CUBE / 255, CUBE * np.uint16(257), *images, *map(str, tmp_path.iterdir())):
        table = color_table(source)
        assert_allclose(table.cube, CUBE / 255, atol=1e-7)
        assert table.cube.dtype == np.float32 and table.cube.flags.c_contiguous
        assert (table.shaper, table.cube_domain.tolist()) == (None, [[0, 0, 0], [1, 1, 1]])
        assert table == color_table(CUBE) != color_table(CUBE[::-1])


def test_a_1d_file_has_only_a_shaper(tmp_path):
    (tmp_path / "a.cube").write_text("LUT_1D_SIZE 2\nDOMAIN_MAX 1 2 3\n0 0 0\n1 0.5 2\n")
    table = color_table(tmp_path / "a.cube")
    assert (table.cube, table.shaper.tolist()) == (None, [[0, 0, 0], [1, 0.5, 2]])
    assert table.shaper_domain.tolist() == [[0, 0, 0], [1, 2, 3]]


def test_arrays_are_copied():
    for source in (np.float32(CUBE), np.float32(STRIP)):
        assert not np.shares_memory(color_table(source).cube, source)


@pytest.mark.parametrize(
    ("source", "options", "error"),
    [
        (np.full((2, 2, 2, 3), np.nan), {}, BadValueError),
        (np.full((2, 4, 3), 1e300), {}, BadValueError),
        (np.zeros((2, 2, 3, 3)), {}, BadValueError),
        (np.zeros((1, 1, 1, 3)), {}, BadValueError),
        (np.zeros((2, 2, 2, 3), int), {}, BadTypeError),
        (CUBE, {"layout": "hald"}, BadValueError),
        (STRIP, {"index": 1}, BadValueError),
        (None, {}, BadTypeError),
        ("absent.cube", {}, MissingFileError),
        ("grade.3dl", {"layout": "hald"}, BadValueError),
    ],
)
def test_refusals(source, options, error):
    with pytest.raises(error):
        color_table(source, **options)
