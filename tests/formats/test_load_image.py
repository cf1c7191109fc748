import contextlib
import struct
import subprocess
import sys
import warnings
import zlib

import numpy as np
import OpenImageIO as oiio
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps

from shadeloom.errors import BadFileError, BadValueError, Error, MissingFileError
from shadeloom.formats.images import load_image, save_image
from shadeloom.formats.pillow_reader import decoding
from shadeloom.formats.pixels import array_from_pil

PICTURE = np.random.default_rng(1).integers(0, 256, (5, 7, 3), np.uint8)


def png(width, height, depth, color_type, rows=b"", **chunks):
    header = struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, 0)
    chunks = {"IHDR": header, **chunks, "IDAT": zlib.compress(rows), "IEND": b""}
    bodies = [name.encode() + data for name, data in chunks.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body)) for body in bodies
    )


def write_oiio(path, pixels, attributes=(), **fields):
    spec = oiio.ImageSpec(
        pixels.shape[1], pixels.shape[0], pixels.shape[2], str(pixels.dtype).removesuffix("32")
    )
    for name, value in fields.items():
        setattr(spec, name, value)
    for attribute in attributes:
        spec.attribute(*attribute)
    writer = oiio.ImageOutput.create(str(path))
    assert writer.open(str(path), spec) and writer.write_image(pixels) and writer.close()
    return path


def shorts(*values):
    return struct.pack(f">{len(values)}H", *values)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (png(2, 1, 1, 0, b"\0\x40"), [0, 255]),
        (png(2, 1, 1, 0, b"\0\x40", tRNS=shorts(1)), [[0, 255], [255, 0]]),
        (png(2, 1, 2, 0, b"\0\x60", tRNS=shorts(1)), [[85, 0], [170, 255]]),
        (png(2, 1, 4, 0, b"\0\x1f", tRNS=shorts(15)), [[17, 255], [255, 0]]),
        (png(2, 1, 8, 0, b"\0\1\2", tRNS=shorts(1)), [[1, 0], [2, 255]]),
        (png(2, 1, 8, 2, b"\0\1\2\3\1\2\4", tRNS=shorts(1, 2, 3)), [[1, 2, 3, 0], [1, 2, 4, 255]]),
        (png(2, 1, 8, 3, b"\0\1\0", PLTE=b"\1\2\3\4\5\6", tRNS=b"\x80"), [[4, 5, 6, 255], [1, 2, 3, 128]]),
        (png(2, 1, 16, 0, b"\0" + shorts(300, 301), tRNS=shorts(300)), [[300, 0], [301, 65535]]),
        (png(1, 1, 16, 2, b"\0" + shorts(1, 300, 65534)), [[1, 300, 65534]]),
        (png(1, 1, 16, 2, b"\0" + shorts(1, 300, 9), tRNS=shorts(1, 300, 9)), [[1, 300, 9, 0]]),
        (png(1, 1, 16, 4, b"\0" + shorts(40001, 300)), [[40001, 300]]),
        (png(1, 1, 16, 6, b"\0" + shorts(40001, 2, 3, 300), gAMA=b"\0\1\x86\xa0"), [[40001, 2, 3, 300]]),
        (b"P6 1 1 65535\n" + shorts(1, 300, 65534), [[1, 300, 65534]]),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value),
)
def test_stored_values_arrive_exactly_whatever_the_extension(tmp_path, data, expected):
    (tmp_path / "a.jpg").write_bytes(data)
    image = load_image(tmp_path / "a.jpg")
    assert image.tolist() == [expected]
    assert image.flags.writeable and image.flags.c_contiguous


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(tmp_path, orientation):
    image = Image.fromarray(PICTURE)
    image.getexif()[274] = orientation
    expected = np.asarray(ImageOps.exif_transpose(image))
    for name in ("a.png", "a.tif", "a.webp"):
        image.save(tmp_path / name, exif=image.getexif(), lossless=True)
        assert_array_equal(load_image(tmp_path / name), expected, name)
    deep = write_oiio(tmp_path / "b.tif", PICTURE * np.uint16(257), [("Orientation", orientation)])
    assert_array_equal(load_image(deep), expected * np.uint16(257))


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp", "a.tif"])
def test_frames_are_picked_not_lost(tmp_path, name):
    first, second = Image.new("RGB", (4, 4), "red"), Image.new("RGB", (4, 4), "blue")
    first.save(tmp_path / name, save_all=True, append_images=[second], lossless=True)
    with pytest.raises(BadFileError, match=r"2 frames.*frame="):
        load_image(tmp_path / name)
    assert load_image(tmp_path / name, frame=0)[0, 0, :3].tolist() == [255, 0, 0]
    assert load_image(tmp_path / name, frame=1)[0, 0, :3].tolist() == [0, 0, 255]
    with pytest.raises(BadValueError, match="no frame 2"):
        load_image(tmp_path / name, frame=2)


def test_a_phone_mpo_is_one_frame(tmp_path):
    first, second = Image.new("RGB", (8, 8), "white"), Image.new("RGB", (4, 4))
    first.save(tmp_path / "a.jpg", "MPO", save_all=True, append_images=[second])
    assert_array_equal(load_image(tmp_path / "a.jpg"), np.full((8, 8, 3), 255))


def test_exr_is_encoded_and_unpremultiplied(tmp_path):
    stored = np.float32([[[0.25, 2.0, -0.25, 0.5], [0.5, 0, 0, 0]]])
    path = write_oiio(tmp_path / "a.exr", stored)
    assert_allclose(
        load_image(path), [[[0.735357, 1.824796, -0.735357, 0.5], [0.735357, 0, 0, 0]]], atol=1e-5
    )
    assert_array_equal(load_image(path, raw=True), stored, strict=True)


def test_exr_layers_and_windows(tmp_path):
    path = write_oiio(
        tmp_path / "a.exr",
        np.float32([[[1, 2, 3, 9], [4, 5, 6, 9]]]),
        channelnames=("main.R", "main.G", "main.B", "depth.Z"),
        alpha_channel=-1,
        x=-1,
        y=1,
        full_width=2,
        full_height=2,
    )
    assert load_image(path, raw=True).tolist() == [[[0, 0, 0], [0, 0, 0]], [[4, 5, 6], [0, 0, 0]]]


def test_exr_primaries_are_converted(tmp_path):
    acescg = ("chromaticities", "float[8]", (0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767))
    srgb_red_and_white = np.float32([[[0.6131, 0.0702, 0.0206], [1, 1, 1]]])
    path = write_oiio(tmp_path / "a.exr", srgb_red_and_white, [acescg])
    assert_allclose(load_image(path), [[[1, 0, 0], [1, 1, 1]]], atol=0.003)


def one_pixel_tiff(path, samples, photometric, extra=None):
    tags = {
        256: 1,
        257: 1,
        258: 16,
        259: 1,
        262: photometric,
        273: 8,
        277: len(samples),
        279: 2 * len(samples),
    }
    tags |= {} if extra is None else {338: extra}
    entries = b"".join(struct.pack(">HHIH2x", tag, 3, 1, value) for tag, value in tags.items())
    header = b"MM\0*" + struct.pack(">I", 8 + 2 * len(samples))
    path.write_bytes(header + shorts(*samples, len(tags)) + entries + bytes(4))
    return path


@pytest.mark.parametrize(
    ("samples", "photometric", "extra", "expected"),
    [
        ([1000], 0, None, 64535),
        ([65535, 0, 0, 0], 5, None, [0, 65535, 65535]),
        ([1, 2, 3, 300], 2, 0, [1, 2, 3]),
        ([1, 2, 3, 300], 2, 2, [1, 2, 3, 300]),
        ([1, 2, 3, 300], 2, None, [1, 2, 3, 300]),
    ],
    ids=["zero is white", "CMYK", "spare channel", "straight alpha", "unlabelled alpha"],
)
def test_kinds_of_deep_tiff(tmp_path, samples, photometric, extra, expected):
    assert load_image(one_pixel_tiff(tmp_path / "a.tif", samples, photometric, extra)).tolist() == [
        [expected]
    ]


def test_deep_tiffs_that_would_be_misread_are_refused(tmp_path):
    with pytest.raises(BadFileError, match="Lab colour"):
        load_image(one_pixel_tiff(tmp_path / "a.tif", [1, 2, 3], 8))
    with pytest.raises(BadFileError, match="64-bit"):
        load_image(
            write_oiio(tmp_path / "a.tif", np.ones((1, 1, 3), np.float32), format=oiio.TypeDesc("double"))
        )


def test_premultiplied_deep_tiff_becomes_straight(tmp_path):
    path = write_oiio(tmp_path / "a.tif", np.uint16([[[1000, 2000, 0, 13107]]]))
    assert load_image(path).tolist() == [[[5000, 10000, 0, 13107]]]


@pytest.mark.parametrize(
    ("mode", "color", "expected", "dtype"),
    [
        ("1", 1, 255, np.uint8),
        ("L", 7, 7, np.uint8),
        ("LA", (7, 8), [7, 8], np.uint8),
        ("La", (10, 51), [50, 51], np.uint8),
        ("P", (1, 2, 3), [1, 2, 3], np.uint8),
        ("RGBX", (1, 2, 3, 4), [1, 2, 3], np.uint8),
        ("RGBa", (10, 20, 0, 51), [50, 100, 0, 51], np.uint8),
        ("CMYK", (255, 0, 0, 0), [0, 255, 255], np.uint8),
        ("HSV", (0, 255, 255), [255, 0, 0], np.uint8),
        ("YCbCr", (90, 128, 128), [90, 90, 90], np.uint8),
        ("I;16", 300, 300, np.uint16),
        ("I;16B", 300, 300, np.uint16),
        ("I", 300, 300, np.uint16),
        ("F", 1.5, 1.5, np.float32),
    ],
)
def test_every_pil_mode(mode, color, expected, dtype):
    array = array_from_pil(Image.new(mode, (3, 2), color))
    assert (array.shape[:2], array[0, 0].tolist(), array.dtype) == ((2, 3), expected, dtype)
    assert array.flags.writeable


def test_lab_and_wide_integers_from_pil():
    lab = Image.new("RGB", (1, 1), (200, 100, 50)).convert("LAB")
    assert_allclose(array_from_pil(lab)[0, 0], [200, 100, 50], atol=2)
    with pytest.raises(BadValueError, match="65535"):
        array_from_pil(Image.new("I", (1, 1), 70000))


@pytest.mark.parametrize(("side", "depth"), [(13300, 8), (100_000, 8), (13300, 16)])
def test_the_pixel_limit(tmp_path, side, depth):
    (tmp_path / "a.png").write_bytes(png(side, side, depth, 2))
    with pytest.raises(BadFileError, match="limit of 175,000,000 pixels"):
        load_image(tmp_path / "a.png")


def test_missing_and_foreign_files(tmp_path):
    with pytest.raises(MissingFileError):
        load_image(tmp_path / "a.png")
    for data in (b"", b"<html>not found</html>"):
        (tmp_path / "a.png").write_bytes(data)
        with pytest.raises(BadFileError, match=r"a\.png.*not an image"):
            load_image(tmp_path / "a.png")


@pytest.mark.parametrize(
    "name", ["8.png", "16.png", "8.jpg", "8.tif", "16.tif", "16.exr", "8.webp", "8.tga", "8.dds", "8.gif"]
)
def test_damage_raises_only_our_errors(tmp_path, name):
    path = tmp_path / name
    save_image(PICTURE if name[0] == "8" else PICTURE / 255, path)
    data = path.read_bytes()
    path.write_bytes(data[: len(data) * 6 // 10])
    with pytest.raises(BadFileError):
        load_image(path)

    @settings(max_examples=25)
    @given(st.integers(0, len(data) - 1), st.integers(0, 255))
    def check(position, byte):
        path.write_bytes(data[:position] + bytes([byte]) + data[position + 1 :])
        with contextlib.suppress(Error):
            assert load_image(path).ndim in (2, 3)

    check()


def test_heavy_libraries_load_only_when_needed(tmp_path):
    script = """
import sys, numpy
import shadeloom.data.gradient, shadeloom.data.lut
from shadeloom.formats.images import load_image, save_image
assert not {"PIL", "OpenImageIO"} & set(sys.modules)
for name in ("a.png", "a.jpg"):
    save_image(numpy.zeros((2, 2, 3), numpy.uint8), name)
    load_image(name)
assert "OpenImageIO" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_sample_photos_come_out_upright(samples):
    upright = load_image(samples / "images/Landscape_1.jpg")[::8, ::8].astype(int)
    for name in ("Landscape_5.jpg", "Landscape_6.jpg"):
        assert np.abs(load_image(samples / "images" / name)[::8, ::8] - upright).mean() < 5


def test_sample_cube_map_has_six_faces(samples):
    path = samples / "images/SampleCube64DXT1Mips.dds"
    with pytest.raises(BadFileError, match="6 frames"):
        load_image(path)
    faces = np.concatenate([load_image(path, frame=face) for face in range(6)])
    assert_allclose(faces, oiio.ImageBuf(str(path)).get_pixels("uint8").astype(int), atol=2)


def test_sample_pngs_agree_with_another_decoder(samples):
    settings = oiio.ImageSpec()
    settings.attribute("oiio:UnassociatedAlpha", 1)
    for path in (samples / "images").glob("*.png"):
        image = np.atleast_3d(load_image(path))
        assert_array_equal(
            image, oiio.ImageBuf(str(path), 0, 0, settings).get_pixels(str(image.dtype)), path.name
        )


def test_reads_that_overlap_leave_the_warning_filters_as_they_were():
    before, first, second = list(warnings.filters), decoding("a"), decoding("b")
    first.__enter__()
    with second:
        first.__exit__(None, None, None)  # as a thread that started first and ends first
        assert warnings.filters != before
    assert warnings.filters == before


def test_signed_bytes_in_a_tiff_are_scaled(tmp_path):
    path = write_oiio(tmp_path / "a.tif", np.int8([[[-127], [0], [127]]]))
    assert_allclose(load_image(path), [[-1, 0, 1]])


@pytest.mark.parametrize(("depth", "transfer", "name"), [(8, 16, "PQ"), (16, 18, "HLG")])
def test_an_hdr_png_is_not_taken_for_srgb(tmp_path, depth, transfer, name):
    path, row = tmp_path / "a.png", bytes(1) + b"\xff" * (3 * depth // 8)
    path.write_bytes(png(1, 1, depth, 2, row, cICP=bytes([9, transfer, 0, 1])))
    with pytest.raises(BadFileError, match=f"a.png.*HDR.*{name}"):
        load_image(path)
    assert load_image(path, raw=True).tolist() == [[[2**depth - 1] * 3]]
    path.write_bytes(png(1, 1, depth, 2, row, cICP=bytes([1, 13, 0, 1])))
    assert load_image(path).shape == (1, 1, 3)


def test_an_hdr_avif_is_not_taken_for_srgb(tmp_path):
    Image.fromarray(PICTURE).save(path := tmp_path / "a.avif")
    assert load_image(path).shape == PICTURE.shape
    path.write_bytes(path.read_bytes().replace(b"nclx\0\x01\0\x0d", b"nclx\0\x09\0\x10"))
    with pytest.raises(BadFileError, match="PQ"):
        load_image(path)


@pytest.mark.parametrize("shape", [(500, 301, 3), (3, 70_000, 4), (300, 256, 2)])
def test_a_pil_image_of_many_bands_is_copied_whole(shape):
    pixels = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    assert_array_equal(array_from_pil(Image.fromarray(pixels)), pixels, strict=True)
