import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from shadeloom.errors import BadFileError, BadValueError
from shadeloom.formats.images import load_image
from shadeloom.formats.lut_image import cube_from_image


def identity(size):
    return (np.moveaxis(np.indices((size,) * 3), 0, -1) / (size - 1)).astype(np.float32)


def cells(cube, columns):
    size = len(cube)
    image = np.zeros((size * size // columns, size * columns, 3), cube.dtype)
    r, g, b = np.indices(cube.shape[:3])
    image[size * (b // columns) + g, size * (b % columns) + r] = cube
    return image


def hald(cube):
    size = len(cube)
    image = np.zeros((size**3, 3), cube.dtype)
    r, g, b = np.indices(cube.shape[:3])
    image[r + size * g + size * size * b] = cube
    return image.reshape(round(size**1.5), -1, 3)


GRADES = {
    "neutral": lambda c: c,
    "negative": lambda c: 1 - c,
    "hue turned": lambda c: np.roll(c, 1, axis=-1),
    "monochrome": lambda c: np.repeat(c @ np.float32([[0.2], [0.7], [0.1]]), 3, axis=-1),
    "posterised": lambda c: np.round(c * 3) / 3,
    "faded": lambda c: 0.3 + 0.4 * c**2,
}


@pytest.mark.parametrize("grade", GRADES)
@pytest.mark.parametrize("size", [4, 16, 36])
def test_layout_and_direction_are_told_from_content(grade, size):
    cube = GRADES[grade](identity(size))
    for image in (cells(cube, round(size**0.5)), cells(cube, size), cells(cube, 1), hald(cube)):
        assert_array_equal(cube_from_image(image, "it"), cube)
        assert_array_equal(cube_from_image(image[::-1], "it"), cube)


def test_an_oblong_grid_is_not_mistaken_for_an_atlas():
    assert_array_equal(cube_from_image(cells(identity(16), 4), "it"), identity(16))
    assert_array_equal(cube_from_image(cells(identity(32), 8), "it"), identity(32))


@pytest.mark.parametrize("step", [1, -1])
def test_an_atlas_takes_an_index_even_at_the_size_of_a_hald(step):
    cubes = [identity(8) ** (1 + index / 8) for index in range(8)]
    atlas = np.concatenate([cells(cube, 8)[::step] for cube in cubes])
    assert_array_equal(cube_from_image(atlas, "it", index=2), cubes[2])
    with pytest.raises(BadFileError, match="atlas of 8"):
        cube_from_image(atlas, "it")
    for index in (8, -1, 0.5):
        with pytest.raises(BadValueError, match="0 to 7"):
            cube_from_image(atlas, "it", index=index)


def test_noise_needs_a_layout_only_where_two_fit():
    cube = np.random.default_rng(4).random((16, 16, 16, 3), np.float32)
    with pytest.raises(BadFileError, match="layout='square' or layout='hald'"):
        cube_from_image(hald(cube), "it")
    assert_array_equal(cube_from_image(hald(cube), "it", layout="hald"), cube)
    assert_array_equal(cube_from_image(cells(cube, 4), "it", layout="square"), cube)
    assert_array_equal(cube_from_image(cells(cube, 16), "it"), cube)


def test_a_layout_overrules_the_direction():
    image = cells(identity(4), 4)[::-1]
    assert_array_equal(cube_from_image(image, "it", layout="strip"), identity(4)[:, ::-1])
    assert_array_equal(cube_from_image(image, "it", layout="strip-flipped"), identity(4))


def test_shapes_and_layouts_that_do_not_fit():
    with pytest.raises(BadFileError, match="100x30, which fits no hald"):
        cube_from_image(np.zeros((30, 100, 3)), "it", layout="hald")
    with pytest.raises(BadFileError, match="1x1, which fits no"):
        cube_from_image(np.zeros((1, 1, 3)), "it")
    with pytest.raises(BadValueError, match="did you mean 'hald'"):
        cube_from_image(np.zeros((8, 8, 3)), "it", layout="halt")


@pytest.mark.parametrize(
    ("name", "layout", "neutral"),
    [
        ("strip16_neutral", "strip", True),
        ("strip17_neutral_vertical", "strip", True),
        ("strip64_clean", "strip", True),
        ("strip16_negative", "strip", False),
        ("strip16_teal-orange", "strip", False),
        ("strip33_sepia", "strip", False),
        ("strip32_atlas_of_18", "atlas", True),
        ("square_neutral", "square", True),
        ("square_amatorka", "square", False),
        ("square_selective_color", "square", False),
        ("hald.4", "hald", True),
        ("gruvbox-dark-hald-clut", "hald", False),
        ("nord-hald-clut", "hald", False),
    ],
)
def test_samples(samples, name, layout, neutral):
    image = load_image(samples / f"luts/{name}.png", raw=True)
    cube = cube_from_image(image, name, index=0)
    assert_array_equal(cube, cube_from_image(image, name, layout=layout, index=0))
    if neutral:
        assert_allclose(cube, identity(len(cube)), atol=4 / 255)


@pytest.mark.parametrize("name", ["astronaut.png", "scifi_1_normal.png"])
def test_a_picture_of_the_right_size_is_not_a_lut(samples, name):
    with pytest.raises(BadFileError, match="does not look like a LUT"):
        cube_from_image(load_image(samples / "images" / name), name)
