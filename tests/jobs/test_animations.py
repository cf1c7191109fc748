from pathlib import Path

import av
import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import shadeloom as sl
from shadeloom import fx, lang

from support import noise, shader, smooth

FORMATS = ["gif", "webp", "png"]


def shown(path):
    """Each frame's visible pixels, and its milliseconds, as Pillow reads them."""
    with Image.open(path) as image:
        found = [
            (np.array(each.convert("RGBA")), each.info["duration"]) for each in ImageSequence.Iterator(image)
        ]
    return [visible(pixels) for pixels, _ in found], [duration for _, duration in found]


def visible(rgba):
    return rgba * (rgba[..., 3:] > 0)


@settings(max_examples=25)
@given(st.sampled_from([1, 2, 17, 255, 256]), st.booleans(), st.integers(0, 999))
def test_up_to_256_colours_are_exact(count, holes, seed):
    rng = np.random.default_rng(seed)
    palette = noise(1, count, 4, seed)[0] | np.uint8([0, 0, 0, 255])
    palette[0] *= not holes
    frames = [palette[rng.integers(count, size=(41, 53))]]
    for left, top, plain in rng.integers(0, 40, (5, 3)):
        frames.append(frames[-1].copy())
        patch = frames[-1][top : top + 40, left : left + 40]
        patch[...] = palette[rng.integers(count, size=(1, 1) if plain % 2 else patch.shape[:2])]
    frames.append(frames[-1])
    for extension in FORMATS:
        sl.save_animation((each if holes else each[..., :3] for each in frames), f"a.{extension}")
        np.testing.assert_array_equal(shown(f"a.{extension}")[0], frames)
    with av.open("a.gif") as file:  # a second decoder
        np.testing.assert_array_equal([visible(f.to_ndarray(format="rgba")) for f in file.decode()], frames)


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("fps", [7, 24, 30, 50, 60, 144])
def test_the_speed_is_right(extension, fps):
    sl.save_animation((np.full((2, 2), index, np.uint8) for index in range(fps)), f"a.{extension}", fps=fps)
    frames, durations = shown(f"a.{extension}")
    assert sum(durations) == pytest.approx(1000, abs=10)
    assert min(durations) >= {"gif": 20, "webp": 11, "png": 1}[extension]
    assert len(frames) == fps or fps > 50
    for frame, start in zip(frames, np.cumsum([0, *durations]), strict=False):
        assert int(frame[0, 0, 0]) * 1000 / fps == pytest.approx(start, abs=15)
    assert Image.open(f"a.{extension}").info["loop"] == 0


@pytest.mark.parametrize("dither", [False, True])
def test_a_gif_of_many_colours_is_close_and_still_parts_stay_still(dither):
    first = smooth(60, 80, 3)
    second = first.copy()
    second[20:40, 20:60:2] = smooth(20, 20, 3, seed=1)
    sl.save_animation([first, second], "a.gif", dither=dither)
    one, two = shown("a.gif")[0]
    assert np.abs(two[..., :3].astype(int) - second).mean() < 7
    same = (first == second).all(axis=2)
    np.testing.assert_array_equal(one[same], two[same])


def test_frames_may_be_of_any_kind_and_share_memory():
    def frames():
        surface = pygame.Surface((3, 2), depth=32)
        for color in ("red", "lime"):
            surface.fill(color)
            yield surface
        yield Image.new("RGB", (3, 2), "blue")
        yield np.ones((2, 3, 3))

    sl.save_animation(frames(), "a.gif")
    assert [frame[0, 0, :3].tolist() for frame in shown("a.gif")[0]] == [
        *(np.eye(3) * 255).tolist(),
        [255] * 3,
    ]


@pytest.mark.parametrize("source", FORMATS)
@pytest.mark.parametrize("target", FORMATS)
def test_frames_timing_looping_and_transparency_survive(source, target):
    frames = np.zeros((3, 6, 8, 4), np.uint8)
    for index, frame in enumerate(frames):
        frame[index : index + 2, 2 * index :] = (200, 30 * index, 0, 255)
    first, *rest = map(Image.fromarray, frames)
    options = {"gif": {"loop": 2, "disposal": 2}, "webp": {"loop": 3, "lossless": True}, "png": {"loop": 3}}
    first.save(f"in.{source}", save_all=True, append_images=rest, duration=[30, 500, 70], **options[source])
    sl.process(f"in.{source}", f"out.{target}", fx.Hsv(120))
    result, durations = shown(f"out.{target}")
    np.testing.assert_array_equal(result, frames[..., [2, 0, 1, 3]])
    assert durations == [30, 500, 70]
    assert Image.open(f"out.{target}").info["loop"] == options[target]["loop"]


def test_a_gif_that_plays_once_and_turns_transparent_later():
    frames = [np.full((4, 4, 4), level, np.uint8) for level in (255, 255, 0)]
    sl.save_animation(frames, "in.gif", plays=1)
    data = bytearray(Path("in.gif").read_bytes())
    data[data.index(b"!\xf9\x04") + 3] &= ~1  # the first frame now has no transparent index
    Path("in.gif").write_bytes(data)
    sl.process("in.gif", "out.gif", "Hsv()")
    np.testing.assert_array_equal(shown("out.gif")[0], frames)
    assert "loop" not in Image.open("out.gif").info


def test_frames_without_a_delay_play_as_in_a_browser():
    first, second = (Image.new("L", (4, 4), grey) for grey in (0, 255))
    first.save("in.gif", save_all=True, append_images=[second], duration=10)
    assert [frame[1:] for frame in sl.read_frames("in.gif")] == [(0, 0.1), (0.1, 0.1)]
    for target, durations in (("out.gif", [10, 10]), ("out.png", [100, 100])):
        sl.process("in.gif", target, "Hsv()")
        assert shown(target)[1] == durations


def test_soft_edges_in_a_gif_are_warned_of():
    with pytest.warns(UserWarning, match="partial transparency"):
        sl.save_animation([np.uint8([[[9, 9, 9, 100], [9, 9, 9, 200]]])], "a.gif")
    assert shown("a.gif")[0][0][0, :, 3].tolist() == [0, 255]


def test_a_still_with_a_duration_moves_and_a_rate_resamples():
    sl.save_image(noise(4, 4, 3), "in.png")
    clock = shader(lambda source, pixel: lang.vec4(lang.vec3(pixel.time * 100 / 255), 1))
    sl.process("in.png", "out.gif", clock, start=1, duration=0.5, fps=10)
    frames, durations = shown("out.gif")
    assert ([frame[0, 0, 0] for frame in frames], durations) == ([100, 110, 120, 130, 140], [100] * 5)
    sl.process("out.gif", "slow.webp", "Chain()", fps=4)
    assert [frame[0, 0, 0] for frame in shown("slow.webp")[0]] == [100, 120]
    sl.process("in.png", "out.mp4", clock, duration=1, fps=29.97)
    with av.open("out.mp4") as file:
        assert (file.streams.video[0].frames, str(file.streams.video[0].average_rate)) == (30, "30000/1001")
    with pytest.raises(sl.Error, match="--duration"):
        sl.process("in.png", "none.mp4", clock)


@pytest.mark.parametrize(
    ("frames", "path", "options", "message"),
    [
        ([], "a.gif", {}, "no frames"),
        ([noise(2, 2), noise(2, 3)], "a.webp", {}, "frame 1 has shape"),
        ([noise(2, 2, 3), noise(2, 4, 3)], "a.mp4", {}, "one size"),
        (["a.png"], "a.gif", {}, "frame 0 must be"),
        ([noise(2, 2)], "a.jpg", {}, "one frame"),
        ([noise(2, 2)], "a.png", {"fps": -1}, "fps"),
        ([noise(2, 2)], "a.png", {"plays": -1}, "plays"),
        ("a.gif", "a.gif", {}, "frames come first"),
    ],
)
def test_refusals_leave_nothing(frames, path, options, message):
    with pytest.raises(sl.Error, match=message):
        sl.save_animation(frames, path, **options)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", ["dispose_bgnd_transparency.gif", "iss634.webp"])
def test_real_animations(samples, name):
    sl.process(samples / "images" / name, name, "Hsv()")
    (before, lengths), (after, new_lengths) = shown(samples / "images" / name), shown(name)
    np.testing.assert_array_equal(after, before)
    assert new_lengths == lengths
