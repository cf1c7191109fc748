import tracemalloc

import numpy as np
import pygame
import pytest
from PIL import Image

import shadeloom as sl
from shadeloom import fx

from support import noise

LOOK = fx.Displace(noise(5, 5, 3, seed=1), 0.1) | fx.Hsv(40)
PIXELS = noise(13, 37)
MASKS = {
    "BGRA": (32, (0xFF0000, 0xFF00, 0xFF, 0xFF000000)),
    "RGBA": (32, (0xFF, 0xFF00, 0xFF0000, 0xFF000000)),
    "ABGR": (32, (0xFF000000, 0xFF0000, 0xFF00, 0xFF)),
    "BGRX": (32, (0xFF0000, 0xFF00, 0xFF, 0)),
    "XBGR": (32, (0xFF000000, 0xFF0000, 0xFF00, 0)),
    "RGB": (24, (0xFF, 0xFF00, 0xFF0000, 0)),
    "BGR": (24, (0xFF0000, 0xFF00, 0xFF, 0)),
}


def read(surface):
    mode = "RGBA" if surface.get_masks()[3] else "RGB"
    return np.frombuffer(pygame.image.tobytes(surface, mode), np.uint8).reshape(*surface.get_size()[::-1], -1)


def surface_of(pixels, order):
    depth, masks = MASKS[order]
    surface = pygame.Surface(pixels.shape[1::-1], pygame.SRCALPHA if masks[3] else 0, depth, masks)
    for y, x in np.ndindex(pixels.shape[:2]):
        surface.set_at((x, y), pixels[y, x])
    return surface


@pytest.mark.parametrize("order", MASKS)
def test_a_surface_new_and_in_place(order, backend):
    surface = surface_of(PIXELS, order)
    expected = LOOK.apply(read(surface), backend=backend)
    new = LOOK.apply(surface, backend=backend)
    assert new.get_masks() == surface.get_masks()
    assert LOOK.apply(surface, out=surface, backend=backend) is surface
    for each in (new, surface):
        assert not each.get_locked()
        np.testing.assert_array_equal(read(each), expected)


@pytest.mark.parametrize("order", ["BGRX", "RGB"])
def test_a_subsurface_is_drawn_and_nothing_round_it(order, backend):
    whole = surface_of(PIXELS, order)
    expected = read(whole).copy()
    expected[2:9, 3:36] = LOOK.apply(expected[2:9, 3:36], backend=backend)
    part = whole.subsurface((3, 2, 33, 7))
    LOOK.apply(part, out=part, backend=backend)
    assert not whole.get_locked()
    np.testing.assert_array_equal(read(whole), expected)


@pytest.mark.parametrize("depth", [8, 16, 24, 32])
@pytest.mark.parametrize("flags", [0, pygame.RLEACCEL])
def test_a_colour_key_becomes_alpha(depth, flags):
    sprite = pygame.Surface((5, 3), 0, depth)
    if depth == 8:
        sprite.set_palette([(255, 0, 255), (255, 0, 0)])
    sprite.fill((255, 0, 255))
    sprite.set_at((2, 1), (255, 0, 0))
    sprite.set_colorkey((255, 0, 255), flags)
    sprite.set_alpha(100)
    pygame.Surface((5, 3)).blit(sprite, (0, 0))
    result = fx.Hsv(120).apply(sprite)
    assert result.get_at((2, 1)) == (0, 255, 0, 255)
    assert read(result)[..., 3].sum() == 255
    assert result.get_alpha() == 100
    with pytest.raises(sl.Error, match="convert_alpha"):
        fx.Hsv().apply(sprite, out=sprite)


def test_an_error_leaves_no_surface_locked(backend):
    surface, map = pygame.Surface((4, 4), 0, 32), pygame.Surface((4, 4), 0, 32)
    with pytest.raises(sl.Error) as caught:
        fx.Displace(map).apply(surface, out=np.zeros((9, 9, 3)), backend=backend)
    assert caught.tb
    assert not surface.get_locked()
    assert not map.get_locked()


@pytest.mark.parametrize(
    ("mode", "gives"),
    [
        ("RGB", "RGB"),
        ("RGBA", "RGBA"),
        ("L", "RGB"),
        ("LA", "RGBA"),
        ("P", "RGB"),
        ("1", "RGB"),
        ("CMYK", "RGB"),
    ],
)
def test_a_pil_image_comes_back_as_one(mode, gives):
    image = Image.fromarray(PIXELS if "A" in mode else PIXELS[..., :3]).convert(mode)
    result = LOOK.apply(image)
    assert result.mode == gives
    np.testing.assert_array_equal(result, LOOK.apply(np.asarray(image.convert(gives))))


@pytest.mark.parametrize(("gap", "direction"), [(0, 1), (0, -1), (52, 1), (52, -1)])
def test_a_pil_image_over_padded_or_bottom_up_memory(gap, direction):
    rows = np.pad(PIXELS.reshape(13, -1)[::direction], ((0, 0), (0, gap)))
    image = Image.frombuffer("RGBA", (37, 13), bytearray(rows), "raw", "RGBA", rows.shape[1], direction)
    np.testing.assert_array_equal(LOOK.apply(image), LOOK.apply(PIXELS))
    np.testing.assert_array_equal(LOOK.apply(image, out=image), LOOK.apply(PIXELS))


def test_out_may_be_another_kind():
    shared = PIXELS.copy()
    expected, image = LOOK.apply(PIXELS), Image.fromarray(shared)
    assert LOOK.apply(image, out=image) is image
    np.testing.assert_array_equal(image, expected)
    pasted = PIXELS.copy()  # only from Pillow 13 does drawing on an image reach the array that it borrows
    Image.fromarray(pasted).paste(Image.fromarray(expected))
    np.testing.assert_array_equal(shared, pasted)
    np.testing.assert_array_equal(read(LOOK.apply(PIXELS, out=surface_of(PIXELS * 0, "BGRA"))), expected)


@pytest.mark.parametrize(
    "kind", [lambda: surface_of(PIXELS, "BGRA"), lambda: Image.fromarray(PIXELS), lambda: PIXELS]
)
def test_any_kind_can_be_saved(kind, tmp_path):
    sl.save_image(kind(), tmp_path / "saved.png")
    np.testing.assert_array_equal(sl.load_image(tmp_path / "saved.png"), PIXELS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"frame": np.zeros(9)}, r"the frame has shape \(9,\)"),
        ({"frame": np.zeros((13, 37, 5))}, "shape"),
        ({"frame": np.zeros((0, 37))}, "from 1"),
        ({"frame": np.zeros((13, 37), bool)}, "dtype bool"),
        ({"frame": np.zeros((13, 37), ">u2")}, "astype"),
        ({"frame": [[0]]}, "not list"),
        ({"frame": "photo.png"}, "load_image"),
        ({"frame": pygame.Surface((0, 0))}, "empty"),
        ({"frame": np.zeros((37, 13))}, "out is 37x13, but the result is 13x37"),
        ({"out": np.broadcast_to(PIXELS[:1], PIXELS.shape)}, "out is read-only"),
        ({"out": Image.new("P", (37, 13))}, "mode 'P'"),
        ({"time": "now"}, "seconds"),
        ({"backend": "gpu"}, "backend='gpu'"),
    ],
)
def test_bad_input_is_named_and_nothing_is_drawn(arguments, message):
    out = PIXELS.copy()
    with pytest.raises(sl.Error, match=message):
        LOOK.apply(**{"frame": PIXELS, "out": out} | arguments)
    np.testing.assert_array_equal(out, PIXELS)


def test_a_warm_frame_allocates_no_pixels(backend):
    frame, look = noise(500, 500), fx.Hsv(3) | LOOK
    look.apply(frame, frame, backend=backend)
    tracemalloc.start()
    look.apply(frame, frame, backend=backend)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < frame.nbytes / 20


@pytest.mark.parametrize("size", [(37, 13), (2100, 2100)])  # Pillow keeps the larger in several blocks
@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_a_pil_image_in_place(mode, size, backend):
    image = Image.fromarray(PIXELS).convert(mode).resize(size, Image.Resampling.NEAREST)
    expected = LOOK.apply(np.asarray(image), backend=backend)
    np.testing.assert_array_equal(LOOK.apply(image, backend=backend), expected)
    LOOK.apply(image, out=image, backend=backend)
    np.testing.assert_array_equal(image, expected)
    np.testing.assert_array_equal(image.convert("RGBA"), Image.fromarray(expected).convert("RGBA"))


def test_an_alpha_byte_that_pygame_does_not_show_is_not_read(backend):
    screen = pygame.Surface((6, 4), 0, 32, (0xFF0000, 0xFF00, 0xFF, 0xFF000000))
    screen.fill("blue")
    screen.fill((200, 0, 55, 0), (0, 0, 3, 4))  # as a blit of a sprite leaves it

    def shown(surface):
        window = pygame.Surface((6, 4), 0, 24)
        window.blit(surface, (0, 0))
        return read(window)

    blur = fx.Blur(1)
    expected = blur.apply(shown(screen), backend=backend)
    np.testing.assert_array_equal(shown(blur.apply(screen, backend=backend)), expected)
    np.testing.assert_array_equal(shown(blur.apply(screen, out=screen, backend=backend)), expected)


def test_a_large_pil_image_without_alpha_takes_a_transparent_result_as_an_array_does():
    frame = np.tile(PIXELS, (170, 57, 1))
    image = Image.new("RGB", frame.shape[1::-1])
    LOOK.apply(Image.fromarray(frame), out=image)
    np.testing.assert_array_equal(image, LOOK.apply(frame, np.empty((*frame.shape[:2], 3), np.uint8)))
    assert image.convert("RGBA").getextrema()[3] == (255, 255)
