import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image, ImageColor

from shadeloom.data.gradient import Gradient
from shadeloom.data.named import GRADIENTS
from shadeloom.data.palette import Palette
from shadeloom.errors import BadTypeError, BadValueError, MissingFileError

RED_BLUE = np.uint8([[[255, 0, 0], [0, 0, 255]]])


def along(row):
    greys, positions = np.linspace(0, 1, 256), np.linspace(0, 1, len(row))
    return np.column_stack([np.interp(greys, positions, channel) for channel in row.T])


def test_every_source_gives_one_texel_a_colour(tmp_path):
    Image.fromarray(RED_BLUE).save(tmp_path / "a.png")
    (tmp_path / "a.hex").write_text("ff0000\n0000ff")
    lists = (["red", (0, 0, 255)], [["red", "blue"]], Palette(["red", "blue"]), Gradient(("#f00", "#00f")))
    for source in (*lists, RED_BLUE, RED_BLUE[0], Image.fromarray(RED_BLUE), *tmp_path.iterdir()):
        gradient = Gradient(source)
        assert gradient.texels.tolist() == [[[1, 0, 0, 1], [0, 0, 1, 1]]]
        assert gradient.texels.dtype == np.float32
        assert {gradient} == {Gradient(RED_BLUE)} != {Gradient("fire")}


def test_an_image_has_a_gradient_a_row_and_is_copied():
    image = np.float32([[0, 1], [2, 0.5]])
    gradient = Gradient(image)
    image[:] = 9
    assert gradient.texels[..., 1].tolist() == [[0, 1], [2, 0.5]]
    assert repr(gradient) == "Gradient(<array 2x2x4>)"
    for each in (gradient, pickle.loads(pickle.dumps(gradient))):
        assert each == gradient and not each.texels.flags.writeable


@pytest.mark.parametrize("lengths", [(1, 2, 4), (256, 3), (38, 54, 60)])
def test_rows_of_different_lengths_keep_their_colours(lengths):
    rows = ["fire", *(np.random.default_rng(n).random((n, 4)).tolist() for n in lengths)]
    for row, texels in zip(rows, Gradient(rows).texels, strict=True):
        assert_allclose(along(texels), along(Gradient(row).texels[0]), atol=1e-6)


def test_repr_reads_back(tmp_path):
    path = tmp_path / "it's.ggr"
    path.write_text("GIMP Gradient\n1\n0 0.5 1 0 0 0 1 1 1 1 1 0 0")
    assert Gradient.load(path).texels[0, 510].tolist() == [0.5, 0.5, 0.5, 1]
    colors = ["red", np.float32([0.1, 2, 0]), (1, 2, 3, 4)]
    for source in ("ice", path, colors, ["fire", colors, path], Palette("ink")):
        assert eval(repr(Gradient(source))) == Gradient(source)
    assert repr(Gradient("ice")) == "Gradient('ice')"


@pytest.mark.parametrize("name", GRADIENTS)
def test_named_gradients_run_from_dark_to_bright(name):
    luma = Gradient(name).texels[0] @ [0.299, 0.587, 0.114, 0]
    assert luma[0] < 0.05 and luma[-1] > 0.95 and np.diff(luma).min() > 0.05
    assert name not in ImageColor.colormap  # or a list of names would be ambiguous


@pytest.mark.parametrize(
    ("source", "error", "message"),
    [
        ("fier", BadValueError, "did you mean 'fire'"),
        (["ice", "fier"], BadValueError, "did you mean 'fire'"),
        (["red", "bleu"], BadValueError, "did you mean 'blue'"),
        ([], BadValueError, "at least one"),
        ((255, 0, 0), BadValueError, "list of colours"),
        (np.full((1, 2, 3), np.nan), BadValueError, "finite"),
        ("absent.png", MissingFileError, "absent"),
        (7, BadTypeError, "not int"),
    ],
)
def test_refusals(source, error, message):
    with pytest.raises(error, match=message):
        Gradient(source)
