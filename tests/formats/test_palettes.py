import contextlib
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from shadeloom.errors import BadFileError
from shadeloom.formats.palettes import read_palette


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("palettes")

    def read(extension, content):
        path = folder / f"a{extension}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_palette(path).tolist()

    return read


def ase(*swatches):
    bodies = [b"\0\2\0x\0\0" + model + struct.pack(f">{len(v)}fH", *v, 2) for model, *v in swatches]
    blocks = [(0xC001, b"\0\1\0\0"), *((1, body) for body in bodies), (0xC002, b"")]
    header = b"ASEF" + struct.pack(">HHI", 1, 0, len(blocks))
    return header + b"".join(struct.pack(">HI", kind, len(body)) + body for kind, body in blocks)


def lines(pattern, colors):
    return "".join(pattern.format(*color) + "\n" for color in colors)


WRITERS = {
    ".gpl": lambda colors: "GIMP Palette\nName: Été\nColumns: 4\n#\n" + lines("{:3} {} {} 7 up", colors),
    ".pal": lambda colors: f"JASC-PAL\n0100\n{len(colors)}\n" + lines("{} {} {}", colors),
    ".hex": lambda colors: lines("#{:02x}{:02x}{:02x}", colors),
    ".txt": lambda colors: "; note\n" + lines("FF{:02X}{:02X}{:02X}", colors),
    ".act": lambda colors: np.uint8(colors).tobytes().ljust(768, b"\0") + struct.pack(">Hh", len(colors), -1),
    ".ase": lambda colors: ase(*((b"RGB ", r / 255, g / 255, b / 255) for r, g, b in colors)),
}


@pytest.mark.parametrize("extension", WRITERS)
@settings(max_examples=15)
@given(st.lists(st.tuples(*[st.integers(0, 255)] * 3), min_size=1, max_size=5))
def test_any_palette_reads_back(read, extension, colors):
    content, expected = WRITERS[extension](colors), [[*color, 255] for color in colors]
    assert read(extension, content) == expected
    if isinstance(content, str):
        retyped = "\ufeff" + content.swapcase().replace(" ", "\t").replace("\n", " \r\n\r\n")
        assert read(extension.upper(), retyped) == expected


@pytest.mark.parametrize("extension", WRITERS)
@settings(max_examples=50)
@given(st.integers(0, 70), st.sampled_from([0, 1, 4, 999]), st.binary(max_size=4))
def test_damage_raises_only_our_errors(read, extension, start, length, junk):
    content = WRITERS[extension]([(1, 2, 3), (40, 50, 255)])
    content = content.encode() if isinstance(content, str) else content
    with contextlib.suppress(BadFileError):
        assert read(extension, content[:start] + junk + content[start + length :])


def test_alpha_is_where_each_format_puts_it(read):
    assert read(".txt", "04010203\n010203") == [[1, 2, 3, 4], [1, 2, 3, 255]]
    assert read(".hex", "01020304") == [[1, 2, 3, 4]]
    assert read(".pal", "JASC-PAL\n0100\n1\n1 2 3 4") == [[1, 2, 3, 4]]
    assert read(".gpl", "GIMP Palette\nChannels: RGBA\n1 2 3 4 name") == [[1, 2, 3, 4]]
    assert read(".act", bytes(768) + b"\0\2\0\1") == [[0, 0, 0, 255], [0, 0, 0, 0]]
    assert read(".act", bytes(768)) == [[0, 0, 0, 255]] * 256


def test_ase_models(read):
    content = ase(
        (b"Gray", 0.2), (b"CMYK", 1, 0.5, 0, 0.2), (b"LAB ", 0.5429, 80.8, 69.89), (b"LAB ", 0.5, 0, 0)
    )
    assert read(".ase", content) == [
        [51, 51, 51, 255],
        [0, 102, 204, 255],
        [255, 0, 0, 255],
        [119, 119, 119, 255],
    ]


@pytest.mark.parametrize(
    ("extension", "content", "message"),
    [
        (".gpl", "1 2 3", "line 1.*GIMP Palette"),
        (".gpl", "GIMP Palette\n1 2 256", "line 2.*0..255"),
        (".gpl", "GIMP Palette\n1 2 3.5", "line 2"),
        (".gpl", "GIMP Palette\n", "0 colours"),
        (".pal", "JASC-PAL\n0100\n2\n1 2 3", "line 3.*1 follow"),
        (".hex", "ffffff\n#fffff", "line 2.*RRGGBB"),
        (".act", bytes(700), "700 bytes"),
        (".ase", ase((b"RGB ", 0, 0, 0))[:-9], "cut short"),
        (".ase", ase((b"RGB ", 255, 0, 0)), "out of range"),
        (".ase", ase((b"LAB ", 0, float("nan"), 0)), "out of range"),
        (".ase", bytes(20), "Aseprite"),
    ],
    ids=range(11),
)
def test_errors(read, extension, content, message):
    with pytest.raises(BadFileError, match=message):
        read(extension, content)


def test_an_image_gives_its_colours_in_reading_order(tmp_path):
    Image.fromarray(np.uint8([[9, 3], [200, 9]]).repeat(4, 0).repeat(4, 1)).save(tmp_path / "a.png")
    assert read_palette(tmp_path / "a.png").tolist() == [[grey] * 3 + [255] for grey in (9, 3, 200)]
    Image.fromarray(np.random.default_rng(5).integers(0, 256, (70, 70, 3), np.uint8)).save(tmp_path / "a.png")
    with pytest.raises(BadFileError, match="flat swatches"):
        read_palette(tmp_path / "a.png")


def test_samples_agree_across_formats(samples):
    found = {path.name: read_palette(path) for path in (samples / "palettes").iterdir()}
    assert_array_equal(found["db32.act"], found["db32.gpl"])
    assert_array_equal(found["db32.pal"][:32], found["db32.gpl"])
    assert_array_equal(found["nord.ase"], found["nord.gpl"])
    assert_array_equal(found["creative-commons.pal"], found["creative-commons.gpl"])
    assert_array_equal(found["creative-commons.txt"][:20], found["creative-commons.gpl"][:20])
    assert found["creative-commons.gpl"][0].tolist() in found["creative-commons.ase"].tolist()
    assert_allclose(found["solarized.ase"][:2, :3], [[0x00, 0x2B, 0x36], [0x07, 0x36, 0x42]])
    counts = {"PaintNet.txt": 96, "db16-comments.gpl": 16, "resurrect-64.hex": 64, "palette_eeve.png": 8}
    assert {name: len(found[name]) for name in counts} == counts
