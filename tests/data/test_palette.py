import pickle

import numpy as np
import pytest
from PIL import Image

from shadeloom.data.named import PALETTES
from shadeloom.data.palette import Palette
from shadeloom.errors import BadTypeError, BadValueError

COLORS = np.uint8([[255, 0, 0, 255], [1, 1, 1, 1], [0, 128, 0, 255]])


def test_every_source_gives_the_same_colours(tmp_path):
    (tmp_path / "a.hex").write_text("ff0000\n01010101\n008000")
    listed = ["red", "#01010101", (0.0, 0.5, 0.0)]
    for source in (
        listed,
        COLORS,
        COLORS[None],
        Image.fromarray(COLORS[None]),
        Palette.load(tmp_path / "a.hex"),
    ):
        palette = Palette(source)
        assert (palette.colors.tolist(), palette.colors.dtype, len(palette)) == (COLORS.tolist(), np.uint8, 3)
        assert {eval(repr(palette))} == {Palette(COLORS)} != {Palette(COLORS[::-1])}


def test_colours_are_a_read_only_copy_with_repeats_kept():
    source = COLORS[[0, 0]]
    palette = Palette(source)
    source[:] = 0
    for each in (palette, pickle.loads(pickle.dumps(palette))):
        assert each.colors.tolist() == [[255, 0, 0, 255]] * 2 and not each.colors.flags.writeable


@pytest.mark.parametrize("name", PALETTES)
def test_named_palettes(name):
    palette = Palette(name)
    assert len(np.unique(palette.colors, axis=0)) == len(palette) > 1
    assert repr(palette) == f"Palette({name!r})"


@pytest.mark.parametrize(
    ("source", "error", "message"),
    [
        ([], BadValueError, "from 1 to"),
        ("arcad", BadValueError, "did you mean 'arcade'"),
        ([(255.0, 0.0, 0.0)], BadValueError, "8 bits"),
        (None, BadTypeError, "list of colours"),
    ],
)
def test_refusals(source, error, message):
    with pytest.raises(error, match=message):
        Palette(source)
