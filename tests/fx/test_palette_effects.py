"""The palette effects, against float64."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import shadeloom as sl
from shadeloom import fx, lang
from shadeloom.data import thresholds
from shadeloom.lang.oklab import rgb_to_oklab

from support import assert_close, evaluate, noise

HARBOR = sl.Palette("harbor").colors[:, :3]
PLACES = np.random.default_rng(0).integers(0, 6, (21, 37))
ART = HARBOR[PLACES]
DITHERS = ["bayer", "blue"]


def oklab(rgb):
    """By way of CIE XYZ, unlike the effect."""
    light = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    xyz = [
        [0.4123907993, 0.3575843394, 0.1804807884],
        [0.2126390059, 0.7151686788, 0.0721923154],
        [0.0193308187, 0.1191947798, 0.9505321522],
    ]
    cones = [
        [0.8190224380, 0.3619062601, -0.1288737815],
        [0.0329836539, 0.9292868616, 0.0361446664],
        [0.0481771894, 0.2642395318, 0.6335478285],
    ]
    lab = [
        [0.2104542683, 0.7936177747, -0.0040720430],
        [1.9779985324, -2.4285922420, 0.4505937096],
        [0.0259040425, 0.7827717125, -0.8086757549],
    ]
    return np.cbrt(light @ np.transpose(xyz) @ np.transpose(cones)) @ np.transpose(lab)


def test_oklab_matches_its_definition(backend):
    rgba = np.vstack([noise(1, 4000)[0] / 255, np.linspace(0, 1, 256).repeat(4).reshape(-1, 4), np.eye(4)])
    found = evaluate(lambda color: lang.vec4(rgb_to_oklab(color.rgb), 1), rgba, backend)[:, :3]
    assert np.abs(found - oklab(rgba[:, :3])).max() < 1e-5


@pytest.mark.parametrize("count", [1, 2, 5, 32, 255])
def test_quantize_takes_the_nearest_in_oklab(backend, count):
    frame, colors = noise(40, 61), noise(1, count, 3, seed=count)[0]
    result = fx.Quantize(colors).apply(frame, backend=backend)
    distances = np.linalg.norm(oklab(frame[..., None, :3] / 255) - oklab(colors / 255), axis=-1)
    chosen = (result[..., None, :3] == colors).all(axis=-1)
    assert (np.where(chosen, distances, np.inf).min(axis=-1) - distances.min(axis=-1)).max() < 1e-5
    np.testing.assert_array_equal(result[..., 3], frame[..., 3])


@pytest.mark.parametrize("dither", [None, *DITHERS])
def test_the_palette_is_kept_even_where_its_colours_are_one_step_apart(backend, dither):
    close = [(r, g, b) for r in (0, 1, 254, 255) for g in (0, 1, 254, 255) for b in (0, 1, 254, 255)]
    colors = np.array(close, np.uint8)
    frame = np.tile(colors, (64, 1, 1))
    np.testing.assert_array_equal(fx.Quantize(colors, dither).apply(frame, backend=backend), frame)


@pytest.mark.parametrize("dither", DITHERS)
def test_dither_keeps_a_grey_and_mixes_only_its_neighbours(backend, dither):
    greys = np.arange(0, 256, 15, dtype=np.uint8)
    frame = greys.repeat(64)[:, None].repeat(64, axis=1)
    effect = fx.Quantize(["#000", "#555", "#aaa", "#fff"], dither)
    tiles = effect.apply(frame, backend=backend)[..., 0].reshape(len(greys), -1)
    assert np.abs(tiles.mean(axis=1) - greys).max() <= 85 / 128
    assert np.ptp(tiles, axis=1).max() == 85


@pytest.mark.parametrize("dither", DITHERS)
def test_dither_stays_in_the_palette_and_is_truer_from_afar(backend, dither):
    colors = sl.Palette("arcade").colors[:, :3]
    across, down = np.meshgrid(np.linspace(0, 1, 192), np.linspace(0, 1, 128))
    frame = np.rint(np.dstack([70 + 130 * across, 70 + 110 * down, 150 - 70 * across])).astype(np.uint8)
    plain, dithered = (fx.Quantize(colors, how).apply(frame, backend=backend) for how in ("none", dither))
    assert (dithered[..., None, :] == colors).all(axis=-1).any(axis=-1).all()
    errors = [
        np.abs(ndimage.gaussian_filter(each - frame.astype(float), (3, 3, 0))).mean()
        for each in (plain, dithered)
    ]
    assert errors[1] < errors[0] / 5
    np.testing.assert_array_equal(
        fx.Quantize(colors, dither, strength=0).apply(frame, backend=backend), plain
    )


def test_half_grey_is_a_chequerboard_of_cells(backend):
    result = fx.Quantize(["black", "white"], "bayer", cell=3).apply(np.full((24, 24), 0.5), backend=backend)
    np.testing.assert_array_equal(result[..., 0], (np.indices((24, 24)) // 3).sum(axis=0) % 2 == 0)


@pytest.mark.parametrize("level", [0.05, 0.2, 0.5, 0.9])
def test_blue_noise_has_every_threshold_and_no_low_frequencies(level):
    tile = thresholds.blue_noise()
    np.testing.assert_array_equal(np.sort(tile, axis=None), (np.arange(4096) + 0.5) / 4096)
    dots = tile < level
    power = np.abs(np.fft.fft2(dots - dots.mean())) ** 2
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(64)] * 2))
    assert power[frequency < 0.08].mean() < power.mean() / 8
    assert power.max() < power.sum() / 50  # nor the spikes of a regular pattern


@pytest.mark.parametrize("steps", [0, 1, 5, -1, 2**31 - 1])
def test_add_moves_on_from_the_nearest_colour(backend, steps):
    smudged = ART + noise(21, 37, 3) % 5 - 2
    result = fx.PaletteAdd("harbor", steps).apply(smudged, backend=backend)
    np.testing.assert_array_equal(result, HARBOR[(PLACES + steps) % 6])


def test_add_keeps_black_and_alpha(backend):
    frame = np.array([[(0, 0, 0, 255), (*HARBOR[2], 77)]], np.uint8)
    effect = fx.PaletteAdd("harbor", 1)
    assert effect.apply(frame, backend=backend).tolist() == [[[0, 0, 0, 255], [*HARBOR[3], 77]]]
    effect.keep_black = False
    assert effect.apply(frame, backend=backend)[0, 0].tolist() == [*HARBOR[1], 255]


@pytest.mark.parametrize("dtype", ["u1", "i2", "i8"])
def test_add_reads_an_array_afresh(backend, dtype):
    steps = np.zeros(PLACES.shape, dtype)
    effect = fx.PaletteAdd("harbor", steps)
    np.testing.assert_array_equal(effect.apply(ART, backend=backend), ART)
    steps[...] = noise(21, 37, 1)[..., 0]
    np.testing.assert_array_equal(effect.apply(ART, backend=backend), HARBOR[(PLACES + steps) % 6])


def test_add_follows_a_canvas_and_leaves_what_is_bare(backend):
    canvas, frame = sl.PaletteCanvas((37, 21), "harbor"), ART + 1
    effect = fx.PaletteAdd("harbor", canvas)
    canvas.circle((15, 10), 8, 4)
    expected = np.where(canvas.indices[..., None] < 0, frame, HARBOR[(PLACES + 4) % 6])
    np.testing.assert_array_equal(effect.apply(frame, backend=backend), expected)


def test_add_stretches_an_image_of_indices_without_blending(backend, tmp_path):
    Image.fromarray(np.array([[0, 4]], np.uint8)).save(tmp_path / "steps.png")
    result = fx.PaletteAdd("harbor", tmp_path / "steps.png").apply(ART[:, :36], backend=backend)
    np.testing.assert_array_equal(result, HARBOR[(PLACES[:, :36] + np.repeat([0, 4], 18)) % 6])


@pytest.mark.parametrize("tolerance", [0, 0.02])
def test_swap_changes_only_the_listed_colours(backend, tolerance):
    new = noise(1, 3, 3)[0]
    result = fx.PaletteSwap(HARBOR[:3], new, tolerance).apply(ART, backend=backend)
    np.testing.assert_array_equal(result, np.vstack([new, HARBOR[3:]])[PLACES])


def test_swap_without_a_tolerance_changes_every_colour_and_repeats_a_short_palette(backend):
    new = noise(1, 2, 3)[0]
    result = fx.PaletteSwap("harbor", new, tolerance=None).apply(ART + 12, backend=backend)
    np.testing.assert_array_equal(result, new[PLACES % 2])


def test_the_first_of_equal_colours_counts(backend):
    effect = fx.PaletteSwap(["red"] * 5, ["blue", "lime", "lime", "lime", "lime"])
    assert effect.apply(np.array([[(255, 0, 0)]], np.uint8), backend=backend).tolist() == [[[0, 0, 255]]]


@pytest.mark.parametrize(
    ("time", "steps"), [(0, 0), (0.29, 29), (-0.005, -1), (1.8e9 + 0.035, 18 * 10**10 + 3)]
)
def test_cycle_turns_with_time(backend, time, steps):
    result = fx.PaletteCycle("harbor", speed=100).apply(ART, time=time, backend=backend)
    np.testing.assert_array_equal(result, HARBOR[(PLACES + steps) % 6])


@pytest.mark.parametrize(
    ("first", "count", "order"),
    [(1, 3, [0, 2, 3, 1, 4, 5]), (4, 9, [0, 1, 2, 3, 5, 4]), (3, None, [0, 1, 2, 4, 5, 3]), (7, 2, range(6))],
)
def test_cycle_turns_only_its_run(backend, first, count, order):
    result = fx.PaletteCycle("harbor", offset=1, first=first, count=count).apply(ART, backend=backend)
    np.testing.assert_array_equal(result, HARBOR[list(order)][PLACES])


def test_cycle_fades_between_steps_and_keeps_other_colours(backend):
    effect = fx.PaletteCycle("harbor", offset=5.25, smooth=True)
    assert_close(effect.apply(ART, backend=backend), (0.75 * HARBOR[(PLACES + 5) % 6] + 0.25 * ART) / 255)
    assert (effect.apply(np.full((2, 2, 3), 255, np.uint8), backend=backend) == 255).all()


def test_a_palette_is_live_and_may_be_a_file_or_a_gradient(backend, tmp_path):
    (tmp_path / "two.hex").write_text("102030\nf0e0d0\n")
    effect, ends = fx.Quantize("harbor"), np.array([[0, 255]], np.uint8)
    effect.apply(ends, backend=backend)
    effect.palette = tmp_path / "two.hex"
    for each in (effect, fx.GradientMap(sl.Palette.load(tmp_path / "two.hex"))):
        assert each.apply(ends, backend=backend).tolist() == [[[16, 32, 48], [240, 224, 208]]]
        assert sl.parse_look(repr(each)) == each


@pytest.mark.parametrize(
    ("message", "make"),
    [
        ("Quantize.palette: a palette needs", lambda: fx.Quantize([])),
        ("did you mean 'harbor'", lambda: fx.Quantize("harbour")),
        ("did you mean 'bayer'", lambda: fx.Quantize("ink", dither="Bayer8")),
        ("not an integer", lambda: fx.PaletteAdd("ink", 1.5)),
        ("array of float64", lambda: fx.PaletteAdd("ink", np.zeros((2, 2)))),
        ("one index a pixel", lambda: fx.PaletteAdd("ink", np.zeros((2, 2, 3), int))),
    ],
)
def test_mistakes_are_named(message, make):
    with pytest.raises(sl.Error, match=message):
        make()


@pytest.mark.parametrize("colors", [13, 32, 64])
def test_a_large_frame_is_quantized_as_its_parts_are(colors, backend):
    """A large one goes through a grid of candidates."""
    rng = np.random.default_rng(colors)
    frame, palette = (
        rng.integers(0, 256, (600, 600, 3), np.uint8),
        rng.integers(2, 256, (colors, 3), np.uint8),
    )
    frame[:8, 0] = [(r, g, b) for r in (0, 255) for g in (0, 255) for b in (0, 255)]
    palette[-1] = palette[3]
    quantize = fx.Quantize(palette)
    expected = np.concatenate([quantize.apply(part, backend=backend) for part in np.split(frame, 2)])
    np.testing.assert_array_equal(quantize.apply(frame, backend=backend), expected)
