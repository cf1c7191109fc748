"""Any size, dtype and stride, in and out."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shadeloom as sl
from shadeloom import fx

from support import assert_close, noise, reference

DTYPES = ["uint8", "uint16", "float16", "float32", "float64"]


def converted(pixels, dtype):
    return (
        pixels.astype(dtype) * 257
        if dtype == "uint16"
        else pixels
        if dtype == "uint8"
        else (pixels / 255).astype(dtype)
    )


def window(shape, dtype, layout):
    """A view of this shape into a larger array of sevens, and that array."""
    height, width, channels = shape
    sizes, view = {
        "packed": (shape, lambda a: a),
        "odd pitch": ((height, width + 3, channels), lambda a: a[:, 2:-1]),
        "upside down": (shape, lambda a: a[::-1]),
        "mirrored": (shape, lambda a: a[:, ::-1]),
        "bgr": (shape, lambda a: a[..., ::-1]),
        "some channels": ((height, width, 4), lambda a: a[..., 4 - channels :]),
        "every other": ((height * 2, width * 2, channels), lambda a: a[::2, ::2]),
        "transposed": ((width, height, channels), lambda a: a.swapaxes(0, 1)),
        "planes": ((channels, height, width), lambda a: a.transpose(1, 2, 0)),
    }[layout]
    whole = np.full(sizes, 7, dtype)
    return view(whole), whole


LAYOUTS = [
    "packed",
    "odd pitch",
    "upside down",
    "mirrored",
    "bgr",
    "some channels",
    "every other",
    "transposed",
    "planes",
]
images = st.tuples(st.sampled_from(DTYPES), st.integers(1, 4), st.sampled_from(LAYOUTS))


@settings(max_examples=70)
@given(st.integers(1, 5), st.integers(1, 70), images, images)
def test_any_frame_into_any_out(backend, height, width, source, target):
    frame, _ = window((height, width, source[1]), source[0], source[2])
    frame[...] = converted(noise(height, width, source[1]), source[0])
    out, whole = window((height, width, target[1]), target[0], target[2])
    map = noise(height, width, 3, seed=1)
    assert fx.Displace(map, 0.3).apply(frame, out, backend=backend) is out

    expected = reference.displace(reference.rgba(frame), map, 0.3)
    grey = expected[..., :3] @ reference.LUMA
    kept = [grey[..., None], np.dstack([grey, expected[..., 3]]), expected[..., :3], expected][target[1] - 1]
    assert_close(out, kept, 0.6 if target[0] == "uint8" else 0.15)
    out[...] = 7
    assert (whole == 7).all()


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(
    ("shape", "channels"), [((3, 40), 3), ((3, 40, 1), 3), ((3, 40, 2), 4), ((3, 40, 3), 3), ((3, 40, 4), 4)]
)
def test_an_empty_chain_gives_the_pixels_back(shape, channels, dtype, backend):
    frame = converted(noise(3, 40, 4).ravel()[: np.prod(shape)].reshape(shape), dtype)
    result = sl.Chain().apply(frame, backend=backend)
    assert (result.dtype, result.shape) == (frame.dtype, (3, 40, channels))
    assert_close(result, reference.rgba(frame)[..., :channels], 1e-4)


def test_every_half_float_converts_as_numpy_does():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16).reshape(128, 128, 4)
    np.testing.assert_array_equal(sl.Chain().apply(halves, np.empty(halves.shape, np.float32)), halves)
    floats = np.random.default_rng(0).integers(0, 2**32, (128, 128, 4), np.uint32).view(np.float32)
    with np.errstate(over="ignore", invalid="ignore"):
        np.testing.assert_array_equal(
            sl.Chain().apply(floats, np.empty_like(halves)), floats.astype(np.float16)
        )


def test_what_no_integer_can_hold_is_clamped(backend):
    frame = np.array([[[np.inf, -np.inf, 1e30, np.nan]]], np.float32)
    assert sl.Chain().apply(frame, np.empty((1, 1, 4), np.uint8), backend=backend).tolist() == [
        [[255, 0, 255, 0]]
    ]


@pytest.mark.parametrize(
    "overlap",
    [lambda a: (a, a), lambda a: (a, a[::-1]), lambda a: (a[1:], a[:-1]), lambda a: (a, a[..., ::-1])],
)
@pytest.mark.parametrize("warps", [False, True])
def test_out_may_overlap_the_frame_and_the_map(overlap, warps, backend):
    frame, out = overlap(noise(300, 400))
    expected = (fx.Displace(frame.copy()) if warps else fx.Hsv(30)).apply(frame.copy(), backend=backend)
    (fx.Displace(frame) if warps else fx.Hsv(30)).apply(frame, out, backend=backend)
    np.testing.assert_array_equal(out, expected)


def test_rows_that_lie_gigabytes_apart(tmp_path):
    sparse = np.memmap(tmp_path / "sparse", np.uint8, "w+", shape=(3, 2**29, 4))
    frame, map = sparse[:, :40], noise(3, 40, seed=1)
    frame[...] = noise(3, 40)
    expected = fx.Displace(map, 0.9).apply(np.array(frame))
    np.testing.assert_array_equal(fx.Displace(map, 0.9).apply(frame, sparse[:, 50:90]), expected)


@pytest.mark.parametrize("width", [1, 63, 64, 65, 193])
@pytest.mark.parametrize("order", [np.s_[..., :3], np.s_[...], np.s_[..., ::-1]])
def test_a_frame_large_enough_for_byte_tables_is_drawn_as_a_small_one(width, order, tmp_path):
    (tmp_path / "curves.cube").write_text("LUT_1D_SIZE 3\n0 1 0.2\n0.7 0.1 0.3\n1 0 0.4\n")
    frame = noise(5000 // width + 1, width)[order]
    frame = np.ascontiguousarray(frame) if frame.shape[2] == 3 else frame
    for effect in (
        fx.BrightnessContrast(1.1, 1.3),
        fx.Lut(tmp_path / "curves.cube"),
        fx.Flash("#123456", 0.4),
        fx.Levels(0.1, 0.9, 1.3),
    ):
        expected = np.concatenate([effect.apply(part) for part in np.array_split(frame, 3)])
        np.testing.assert_array_equal(effect.apply(frame, frame), expected)


@pytest.mark.parametrize("width", [5, 16, 77])
@pytest.mark.parametrize("given", [np.s_[..., :3], np.s_[..., :0:-1], np.s_[..., ::-1]])
@pytest.mark.parametrize("drawn", [np.s_[..., 1:], np.s_[..., 2::-1], np.s_[...]])
def test_byte_tables_between_two_layouts(width, given, drawn):
    view, effect = noise(5000 // width, width)[given], fx.Tint("#8040f0") | fx.Levels(0.1, 0.9, 1.3)
    for frame in (view, view.copy()):
        whole, in_halves = (noise(*frame.shape[:2], seed=1) for _ in "ab")
        effect.apply(frame, whole[drawn])
        for rows in (np.s_[::2], np.s_[1::2]):
            effect.apply(frame[rows], in_halves[drawn][rows])
        np.testing.assert_array_equal(whole, in_halves)
