import struct

import numpy as np
import OpenImageIO as oiio
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageCms

from shadeloom.errors import BadFileError
from shadeloom.formats.images import load_image

PICTURE = np.random.default_rng(2).integers(0, 256, (16, 16, 4), np.uint8)
ADOBE_PRIMARIES = [(0.60974, 0.31111, 0.01947), (0.20528, 0.62567, 0.06087), (0.14919, 0.06322, 0.74457)]


def fixed(*values):
    return struct.pack(f">{len(values)}i", *(round(each * 65536) for each in values))


def table(*entries):
    return b"curv" + struct.pack(f">4xI{len(entries)}H", len(entries), *entries)


def parametric(form, *values):
    return b"para" + struct.pack(">4xH2x", form) + fixed(*values)


def assemble(space, tags, kind=b"mntr", connection=b"XYZ "):
    directory, body = b"", b""
    for tag, data in tags.items():
        directory += tag.encode() + struct.pack(">II", 132 + 12 * len(tags) + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    size = 132 + len(directory) + len(body)
    header = struct.pack(">I4xI4s4s4s12x4s28x", size, 0x02400000, kind, space, connection, b"acsp")
    return (
        (header + fixed(0.9642, 1, 0.8249)).ljust(128, b"\0")
        + struct.pack(">I", len(tags))
        + directory
        + body
    )


def rgb_profile(curve):
    primaries = {
        f"{c}XYZ": b"XYZ \0\0\0\0" + fixed(*xyz) for c, xyz in zip("rgb", ADOBE_PRIMARIES, strict=True)
    }
    return assemble(b"RGB ", primaries | {f"{c}TRC": curve for c in "rgb"})


def saved(folder, pixels, profile):
    if pixels.dtype == np.uint8:
        Image.fromarray(pixels).save(folder / "a.png", icc_profile=profile)
        return folder / "a.png"
    pixels = np.atleast_3d(pixels)
    spec = oiio.ImageSpec(*pixels.shape, str(pixels.dtype).removesuffix("32"))
    spec.attribute("oiio:UnassociatedAlpha", 1)
    spec.attribute("ICCProfile", f"uint8[{len(profile)}]", np.frombuffer(profile, np.uint8))
    writer = oiio.ImageOutput.create("tiff")
    assert writer.open(str(folder / "a.tif"), spec) and writer.write_image(pixels) and writer.close()
    return folder / "a.tif"


def encoded(linear):
    linear = np.clip(linear, 0, 1)
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def test_an_srgb_profile_changes_nothing(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for pixels in (PICTURE, PICTURE * np.uint16(251)):
        assert_array_equal(load_image(saved(tmp_path, pixels, profile)), pixels)


@pytest.mark.parametrize(("dtype", "white", "error"), [(np.uint8, 255, 1.5 / 255), (np.uint16, 65535, 0.002)])
def test_adobe_rgb_follows_its_published_matrix(tmp_path, dtype, white, error):
    pixels = PICTURE * dtype(white // 255)
    path = saved(tmp_path, pixels, rgb_profile(table(563)))
    to_srgb = np.array([[1.39836, -0.39836, 0], [0, 1, 0], [0, -0.04293, 1.04293]])
    image = load_image(path)
    assert image.dtype == dtype
    expected = encoded((PICTURE[..., :3] / 255) ** (563 / 256) @ to_srgb.T)
    assert_allclose(image[..., :3] / white, expected, atol=error)
    assert_array_equal(image[..., 3], pixels[..., 3])
    assert_array_equal(load_image(path, raw=True), pixels)


@pytest.mark.parametrize(
    "curve",
    [
        table(),
        table(0, 9000, 30000, 65535),
        parametric(0, 1.8),
        parametric(3, 2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045),
        parametric(4, 2.0, 0.9, 0, 0.081, 0.1, 0.1, 0),
    ],
    ids=["linear", "table", "gamma", "toe", "offsets"],
)
def test_deep_pixels_convert_as_bytes_do(tmp_path, curve):
    shallow = load_image(saved(tmp_path, PICTURE, rgb_profile(curve)))
    deep = load_image(saved(tmp_path, PICTURE * np.uint16(257), rgb_profile(curve)))
    assert_allclose(deep / 257, shallow, atol=1.5)


def test_linear_grey(tmp_path):
    profile, grey = assemble(b"GRAY", {"kTRC": table(256)}), np.arange(256, dtype=np.uint8).reshape(16, 16)
    assert_allclose(load_image(saved(tmp_path, grey, profile)), encoded(grey / 255) * 255, atol=0.6)
    floats = np.float32([[0.5, 4], [0, -0.5]])
    assert_allclose(
        load_image(saved(tmp_path, floats, profile)), [[0.73536, 1.8248], [0, -0.73536]], atol=1e-4
    )


def test_cmyk_goes_through_its_profile(tmp_path):
    # A press on which every ink prints black, so that the result cannot come from the plain formula.
    corners = bytes([255, 128, 128] + [0, 128, 128] * 15)
    lut = b"mft1\0\0\0\0\4\3\2\0" + fixed(1, 0, 0, 0, 1, 0, 0, 0, 1) + bytes(range(256)) * 4 + corners
    profile = assemble(b"CMYK", {"A2B0": lut + bytes(range(256)) * 3}, b"prtr", b"Lab ")
    image = Image.frombytes("CMYK", (2, 1), bytes([0, 0, 0, 0, 255, 0, 0, 0]))
    image.save(tmp_path / "a.tif", icc_profile=profile)
    assert_allclose(load_image(tmp_path / "a.tif"), [[[255] * 3, [0] * 3]], atol=1)


def test_a_damaged_profile_is_reported(tmp_path):
    path = saved(tmp_path, PICTURE, rgb_profile(table(563))[:150])
    with pytest.raises(BadFileError, match=r"colour profile.*raw=True"):
        load_image(path)


def test_sample_profiles(samples):
    for name in ("images/astronaut.png", "images/scifi_1_normal.png", "gradients/heat.png"):
        assert_array_equal(load_image(samples / name), load_image(samples / name, raw=True))
    raw = load_image(samples / "images/rocket.jpg", raw=True) / 255
    red = encoded(1.39836 * raw[..., 0] ** 2.2 - 0.39836 * raw[..., 1] ** 2.2) * 255
    assert np.abs(load_image(samples / "images/rocket.jpg")[..., 0] - red).mean() < 0.5
