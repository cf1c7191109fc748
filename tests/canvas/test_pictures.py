"""Colours, outlines, smooth edges and files."""

import copy
import pickle

import numpy as np
import pygame
import pytest
from PIL import Image, ImageSequence

import shadeloom as sl
from shadeloom import backends, fx
from shadeloom.backends.cpu import target
from shadeloom.backends.cpu.raster.bands import bands
from shadeloom.backends.cpu.raster.survey import survey

from support import assert_close

COLORS = sl.Palette("harbor").colors
WHITE, RED = (255, 255, 255, 255), (255, 0, 0, 255)


def scene(background="white", scale=1):
    canvas = sl.PaletteCanvas((61 * scale, 47 * scale), "harbor", background)
    canvas.circle((20 * scale, 20 * scale), 15 * scale, 1)
    canvas.polygon(np.array([(5, 40), (55, 3), (50, 44)]) * scale, 3)
    canvas.rect((30 * scale, 20 * scale), (9 * scale, 9 * scale), 2, mode="lock")
    return canvas


@pytest.mark.parametrize("cycle", [0, 1, -2, 6 * 10**30 + 1])
def test_each_index_shows_its_colour(cycle):
    canvas = scene()
    indices = canvas.indices
    expected = np.where(indices[..., None] < 0, WHITE, COLORS[(indices + cycle % 6) % 6])
    np.testing.assert_array_equal(canvas.render(cycle=cycle), expected)
    np.testing.assert_array_equal(canvas.indices, indices)


def test_the_largest_palette_shows_every_colour():
    colors = np.random.default_rng(0).integers(0, 256, (2**14, 4), np.uint8)
    canvas = sl.PaletteCanvas((128, 128), colors)
    canvas.circles(np.argwhere(np.ones((128, 128)))[:, ::-1] + 0.5, 0.4, np.arange(2**14), mode="lock")
    np.testing.assert_array_equal(canvas.render().reshape(-1, 4), colors)


def test_colours_change_without_redrawing():
    canvas = scene()
    first = canvas.render()
    canvas.palette, canvas.background = COLORS[::-1], "transparent"
    expected = np.where(canvas.indices[..., None] < 0, 0, COLORS[::-1][canvas.indices])
    np.testing.assert_array_equal(canvas.render(), expected)
    np.testing.assert_array_equal(first, scene().render())
    with pytest.raises(sl.Error, match="modulo 6"):
        canvas.palette = "ink"


def test_ink_is_black_whatever_is_drawn_or_cycled_until_cleared():
    canvas = sl.PaletteCanvas((3, 1), "harbor")
    canvas.rect((0, 0), (1, 1), None, mode="lock")
    for mode in ("add", "set", "lock"):
        canvas.rect((0, 0), (2, 1), 5, mode=mode)
    assert canvas.indices.tolist() == [[-2, 5, -1]]
    assert canvas.render(cycle=1).tolist() == [[[0, 0, 0, 255], COLORS[0].tolist(), [0, 0, 0, 0]]]
    canvas.clear()
    assert canvas.indices.tolist() == [[-1, -1, -1]]


def test_renders_into_a_surface_and_feeds_a_chain(backend):
    canvas, surface = scene(), pygame.Surface((61, 47))
    assert canvas.render(surface) is surface
    np.testing.assert_array_equal(pygame.surfarray.array3d(surface).swapaxes(0, 1), canvas.render()[..., :3])
    moved = fx.PaletteAdd("harbor", 2).apply(canvas.render(), backend=backend)
    covered = canvas.indices >= 0
    np.testing.assert_array_equal(moved[covered], canvas.render(cycle=2)[covered])


@pytest.mark.parametrize("background", ["white", "transparent"])
@pytest.mark.parametrize("samples", [2, 3])
def test_supersampling_averages_a_larger_picture_by_alpha(samples, background):
    large = scene(background, samples).render(outline="red", outline_width=1.5 * samples) / 255
    large[..., :3] *= large[..., 3:]
    expected = large.reshape(47, samples, 61, samples, 4).mean(axis=(1, 3))
    expected[..., :3] /= np.maximum(expected[..., 3:], 1e-9)
    assert_close(scene(background).render(outline="red", outline_width=1.5, supersample=samples), expected)


def distance_to(ring):
    centers = (np.arange(61) + 0.5 + 1j * (np.arange(47)[:, None] + 0.5))[..., None]
    start = np.asarray(ring) @ (1, 1j)
    way = np.roll(start, -1) - start
    return np.abs(start + np.clip(((centers - start) / way).real, 0, 1) * way - centers).min(axis=-1)


@pytest.mark.parametrize("width", [1, 2.5, 9])
def test_outlines_are_the_pixels_near_an_edge(width):
    canvas = sl.PaletteCanvas((61, 47), "harbor", "white")
    outer, hole = [(2.2, 3), (40, 1.3), (20, 20), (30.1, 44), (3, 40)], [(6, 10.2), (14, 20), (7.3, 30)]
    canvas.polygon(outer, 1, holes=[hole])
    canvas.circle((45, 30), 11.3, 2)
    canvas.circle((50, 6), 2.2, 2)
    canvas.ellipse((40, 20), (25, 6), 3, angle=35)
    canvas.line((0, 45), (60, 45), 4)
    turns = np.exp(1j * np.linspace(0, 2 * np.pi, 300, endpoint=False))
    oval = (25 * turns.real + 6j * turns.imag) * np.exp(1j * np.radians(35))
    curves = [45 + 30j + 11.3 * turns, 50 + 6j + 2.2 * turns, 40 + 20j + oval]
    rings = [outer, hole, *(np.c_[each.real, each.imag] for each in curves)]
    beyond = np.min([distance_to(ring) for ring in rings], axis=0) - width / 2
    plain, sure = canvas.render(), np.abs(beyond) > 0.012
    expected = np.where(beyond[..., None] < 0, RED, plain)
    np.testing.assert_array_equal(canvas.render(outline="red", outline_width=width)[sure], expected[sure])
    np.testing.assert_array_equal(canvas.render(), plain)


@pytest.mark.parametrize("background", ["white", "transparent"])
@pytest.mark.parametrize("options", [{}, {"outline": "red"}, {"cycle": 2}])
def test_an_indexed_png_keeps_indices_and_colours(tmp_path, background, options):
    canvas = scene(background)
    canvas.save(tmp_path / "a.png", **options)
    with Image.open(tmp_path / "a.png") as image:
        assert image.mode == "P"
        np.testing.assert_array_equal(image.convert("RGBA"), canvas.render(**options))
        if "outline" not in options:
            np.testing.assert_array_equal(image, np.where(canvas.indices < 0, 6, canvas.indices))


def test_what_an_indexed_png_cannot_hold_is_refused(tmp_path):
    canvas = sl.PaletteCanvas((4, 4), [(i / 255, 0.0, 0.0) for i in range(256)])
    with pytest.raises(sl.Error, match="needs 257"):
        canvas.save(tmp_path / "a.png")
    with pytest.raises(sl.Error, match=r"is a \.png"):
        canvas.save(tmp_path / "a.jpg")
    assert not list(tmp_path.iterdir())
    canvas.rect((0, 0), (4, 4), 255)
    canvas.save(tmp_path / "a.png")
    with pytest.raises(sl.Error, match="exists"):
        canvas.save(tmp_path / "a.png", overwrite=False)


@pytest.mark.parametrize("fps", [10, 30])
def test_a_gif_loops_with_the_exact_palette_at_the_right_speed(tmp_path, fps):
    canvas = scene()
    frames = [canvas.render(cycle=step) for step in range(6)]
    sl.save_animation(frames, tmp_path / "a.gif", fps=fps)
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.info["loop"] == 0
        read = [
            (np.array(each.convert("RGBA")), each.info["duration"]) for each in ImageSequence.Iterator(gif)
        ]
    np.testing.assert_array_equal([pixels for pixels, _ in read], frames)
    assert sum(duration for _, duration in read) == 6000 / fps


@pytest.mark.parametrize(
    "twin", [copy.copy, copy.deepcopy, lambda canvas: pickle.loads(pickle.dumps(canvas))]
)
def test_a_copy_goes_its_own_way(twin):
    canvas = scene()
    before = canvas.render()
    other = twin(canvas)
    np.testing.assert_array_equal(other.render(), before)
    other.rect((0, 0), (99, 99), 1)
    assert (other.render() != before).any()
    np.testing.assert_array_equal(canvas.render(), before)


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("from 1 to 65,536 colours", lambda: sl.PaletteCanvas((4, 4), [])),
        ("no such file", lambda: sl.PaletteCanvas((4, 4), "missing.gpl")),
        ("up to 16,384", lambda: sl.PaletteCanvas((4, 4), ["red"] * 16385)),
        ("cannot be 0x4", lambda: sl.PaletteCanvas((0, 4), "ink")),
        ("at most", lambda: sl.PaletteCanvas((10**5, 10**5), "ink")),
        ("two numbers", lambda: sl.PaletteCanvas(4, "ink")),
        ("not a colour", lambda: sl.PaletteCanvas((4, 4), "ink", "whit")),
        ("supersampled", lambda: sl.PaletteCanvas((4000, 4000), "ink").render(supersample=16)),
        ("from 1 to 16", lambda: scene().render(supersample=0)),
        ("whole number", lambda: scene().render(cycle=0.5)),
        ("61x47", lambda: scene().render(pygame.Surface((8, 8)))),
    ],
)
def test_mistakes_are_named(message, call):
    with pytest.raises(sl.Error, match=message):
        call()


def test_without_llvmlite_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr(backends, "find_spec", lambda name: None)
    with pytest.raises(sl.Error, match=r"PaletteCanvas.*pip install llvmlite"):
        scene()


@pytest.mark.parametrize(
    "machine", [("x86_64-unknown-linux-gnu", "x86-64"), ("aarch64-unknown-linux-gnu", "generic")]
)
@pytest.mark.parametrize("kernel", [survey, bands])
def test_the_rasteriser_calls_no_library_on_other_processors(kernel, machine):
    opcodes = {
        line.split()[0]
        for line in target.assembly(kernel(), target.Target(*machine)).splitlines()
        if line.strip()
    }
    assert opcodes & {"ret", "retq"}
    assert not opcodes & {"call", "callq", "bl", "blr"}
