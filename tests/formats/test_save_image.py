import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from shadeloom.errors import BadTypeError, BadValueError, FileAccessError, MissingFileError
from shadeloom.formats.images import check_writable, load_image, save_image


def noise(dtype, channels, size=(5, 7)):
    unit = np.random.default_rng(channels).random((*size, channels)).squeeze()
    return (unit * 4 - 1 if np.dtype(dtype).kind == "f" else unit * np.iinfo(dtype).max).astype(dtype)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize(
    ("name", "dtype"),
    [(name, "uint8") for name in ("a.png", "a.tif", "a.tga", "a.dds")]
    + [("é.PNG", "uint16"), ("a.tiff", "uint16"), ("a.tif", "float32")],
)
def test_lossless_round_trips(tmp_path, name, dtype, channels):
    image = noise(dtype, channels)[::-1, ::2]
    save_image(image, tmp_path / name)
    assert_array_equal(load_image(tmp_path / name), image, strict=True)
    assert [each.name for each in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("dtype", ["float16", "float64"])
def test_exr_keeps_hdr(tmp_path, dtype, channels):
    image = noise(dtype, channels)
    if channels in (2, 4):
        image[..., -1] = 0.25
    save_image(image, tmp_path / "a.exr")
    assert_allclose(load_image(tmp_path / "a.exr"), image.astype(float), atol=1e-5)


def test_webp_is_lossless_unless_given_a_quality(tmp_path):
    image = noise("uint8", 4)
    image[0, 0, 3] = 0
    save_image(image, tmp_path / "a.webp")
    save_image(image, tmp_path / "b.webp", quality=50)
    assert_array_equal(load_image(tmp_path / "a.webp"), image)
    assert not np.array_equal(load_image(tmp_path / "b.webp"), image)


def test_depth_is_reduced_by_rounding(tmp_path):
    save_image(np.array([[-1, 0.25, 2, np.nan, np.inf, 1e300]]), tmp_path / "a.png")
    assert load_image(tmp_path / "a.png").tolist() == [[0, 16384, 65535, 0, 65535, 65535]]
    save_image(np.array([[128, 129, 65535]], ">u2"), tmp_path / "a.bmp")
    assert load_image(tmp_path / "a.bmp").tolist() == [[0, 1, 255]]


def test_jpeg_keeps_fine_colour(tmp_path):
    image = np.zeros((16, 16, 4), np.uint8)
    image[:, ::2, 0] = image[:, 1::2, 2] = image[..., 3] = 255
    save_image(image, tmp_path / "a.jpg")
    assert_allclose(load_image(tmp_path / "a.jpg").astype(int), image[..., :3], atol=10)


@pytest.mark.parametrize("name", ["a.jpg", "a.bmp", "a.gif"])
def test_transparency_is_never_dropped(tmp_path, name):
    image = np.full((2, 2, 4), 255, np.uint8)
    image[1, 1, 3] = 254
    with pytest.raises(BadValueError, match="transparency"):
        save_image(image, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_gif_keeps_cut_outs(tmp_path):
    image = noise("uint8", 4, (30, 30))
    image[..., 3] = np.where(image[..., 3] > 99, 255, 0)
    save_image(image, tmp_path / "a.gif")
    assert_array_equal(load_image(tmp_path / "a.gif")[..., 3], image[..., 3])


def test_a_pil_image_can_be_saved(tmp_path):
    save_image(Image.new("P", (1, 1), (1, 2, 3)), tmp_path / "a.png")
    assert load_image(tmp_path / "a.png").tolist() == [[[1, 2, 3]]]


@pytest.mark.parametrize(
    ("array", "options", "error"),
    [
        (np.zeros((2, 2, 5)), {}, BadValueError),
        (np.zeros((0, 2)), {}, BadValueError),
        (np.zeros(3), {}, BadValueError),
        (np.zeros((1, 70000)), {}, BadValueError),
        (np.zeros((2, 2)), {"quality": 0.9}, BadValueError),
        (np.zeros((2, 2), int), {}, BadTypeError),
        ([[0.0]], {}, BadTypeError),
    ],
)
def test_bad_arguments(tmp_path, array, options, error):
    with pytest.raises(error, match=r"a\.jpg"):
        save_image(array, tmp_path / "a.jpg", **options)


def test_targets_are_checked_before_any_work(tmp_path):
    with pytest.raises(BadValueError, match=r"did you mean '\.png'"):
        check_writable(tmp_path / "a.pngg", overwrite=True)
    with pytest.raises(MissingFileError, match="no folder"):
        check_writable(tmp_path / "out/a.png", overwrite=True)
    (tmp_path / "a.png").touch()
    check_writable(tmp_path / "a.png", overwrite=True)
    with pytest.raises(FileAccessError, match="exists"):
        check_writable(tmp_path / "a.png", overwrite=False)


@pytest.mark.parametrize("name", ["8.png", "8.jpg", "8.tif", "16.png", "16.tif", "16.exr"])
def test_a_full_disk_leaves_the_old_file(tmp_path, name):
    resource = pytest.importorskip("resource")
    path, image = tmp_path / name, noise("uint8" if name[0] == "8" else "uint16", 3, (70, 70))
    save_image(image, path)
    old, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    for room in (0, len(old) // 2, len(old) - 40, len(old) - 1):
        with pytest.raises(FileAccessError, match=name):
            try:
                resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
                save_image(image, path)
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert [each.read_bytes() for each in tmp_path.iterdir()] == [old]


def test_a_gif_keeps_a_sprites_few_colours_exactly(tmp_path):
    sprite = noise("uint8", 4, (15, 15)) | np.uint8([0, 0, 0, 255])
    sprite[0, 0] = 0
    save_image(sprite, tmp_path / "a.gif")
    assert_array_equal(load_image(tmp_path / "a.gif"), sprite)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_name_that_openimageio_cannot_take_is_told_from_a_damaged_file(tmp_path):
    folder = tmp_path / "a"
    folder.mkdir()
    save_image(noise("uint16", 3), folder / "a.png")
    folder = folder.rename(tmp_path / "caf\udce9")
    with pytest.raises(FileAccessError, match="UTF-8"):
        load_image(folder / "a.png")
    with pytest.raises(FileAccessError, match="UTF-8"):
        save_image(noise("uint16", 3), folder / "b.png")
