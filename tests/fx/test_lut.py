import numpy as np
import pytest

from shadeloom import fx

from support import assert_close, noise, opencolorio, reference

FRAME = noise(41, 50)


@pytest.mark.parametrize("interpolation", ["tetrahedral", "trilinear"])
@pytest.mark.parametrize("size", [2, 17, 65])
def test_matches_its_formula(size, interpolation, backend):
    cube = np.random.default_rng(size).uniform(-0.2, 1.2, (size, size, size, 3))
    frame = np.concatenate([FRAME, FRAME[..., [0, 0, 1, 3]], FRAME[..., [1, 1, 1, 3]]])  # with ties
    result = fx.Lut(cube, 0.9, interpolation).apply(frame, backend=backend)
    assert_close(result, reference.lut(reference.rgba(frame), cube, 0.9, interpolation))


COLORS = np.random.default_rng(0).uniform(-0.3, 1.6, (30, 40, 3)).astype(np.float32)


@pytest.mark.parametrize("interpolation", ["tetrahedral", "trilinear"])
def test_a_shaper_and_a_cube_agree_with_opencolorio(tmp_path, interpolation, backend):
    rows = [
        *np.linspace(0, 1, 9)[:, None] ** [0.5, 1, 2],
        *reference.graded_cube(4).transpose(2, 1, 0, 3).reshape(-1, 3),
    ]
    header = "LUT_1D_SIZE 9\nLUT_1D_INPUT_RANGE -0.1 1.5\nLUT_3D_SIZE 4\n"
    path = tmp_path / "shaped.cube"
    path.write_text(header + "".join(f"{r:.6f} {g:.6f} {b:.6f}\n" for r, g, b in rows))
    result = fx.Lut(path, interpolation=interpolation).apply(COLORS, backend=backend)
    np.testing.assert_allclose(result, opencolorio.through_file(path, COLORS, interpolation), atol=1e-5)


def test_real_files_agree_with_opencolorio(samples, backend):
    compared = 0
    for path in sorted(samples.glob("luts/*.cube")):
        result = fx.Lut(path).apply(COLORS, backend=backend)
        try:
            expected = opencolorio.through_file(path, COLORS, "tetrahedral")
        except opencolorio.library().Exception:
            continue  # it refuses some files that graders really write
        np.testing.assert_allclose(result, expected, atol=2e-5, err_msg=path.name)
        compared += 1
    assert compared >= 6


@pytest.mark.parametrize("name", ["square_neutral", "strip64_clean", "hald.4", "strip16_neutral"])
def test_neutral_images_change_next_to_nothing(samples, name, backend):
    result = fx.Lut(samples / "luts" / f"{name}.png").apply(FRAME, backend=backend)
    assert np.abs(result.astype(int) - FRAME).max() <= 1  # the files themselves are rounded to 8 bits


def test_the_index_of_an_atlas_is_live(samples):
    path = samples / "luts" / "strip32_atlas_of_18.png"
    lut = fx.Lut(path, index=1)
    before = lut.apply(FRAME)
    lut.index = 7
    np.testing.assert_array_equal(lut.apply(FRAME), fx.Lut(path, index=7).apply(FRAME))
    assert (lut.apply(FRAME) != before).any()
