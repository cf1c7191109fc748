import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image

import shadeloom as sl
from shadeloom import Keys, fx
from shadeloom.data.lut import color_table
from shadeloom.looks import known

from support import noise

FIXTURES = Path(__file__).parent / "fixtures"
FRAME = noise(6, 8, 3)
EFFECT = """
import shadeloom as sl

class {}(sl.Effect):
    def shade(self, source, pixel):
        return source.here.bgra
"""


def test_the_first_version_still_opens():
    result = sl.load_look(FIXTURES / "version1.look").apply(FRAME, time=1)
    np.testing.assert_array_equal(result, np.roll(255 - FRAME[..., [2, 0, 1]], -2, axis=1))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: text.replace(b" ", b"\t").replace(b"\n", b"\n\n  "),
        lambda text: (
            text.upper().replace(b"VERSION1.CUBE", b"version1.cube").replace(b"VERSION1.NPY", b"version1.npy")
        ),
        lambda text: text.lower(),
        lambda text: "# Été\n".encode("latin-1") + text.rstrip(),
    ],
)
def test_it_reads_the_same_however_it_was_saved(change):
    shutil.copytree(FIXTURES, "looks")
    Path("looks/other.look").write_bytes(change((FIXTURES / "version1.look").read_bytes()))
    assert sl.load_look("looks/other.look") == sl.load_look("looks/version1.look")


def test_a_saved_look_moves_with_its_folder():
    Path("a/looks").mkdir(parents=True)
    sl.save_image(noise(3, 3), "a/map.png")
    shutil.copy(FIXTURES / "version1.cube", "a/looks/it's é.cube")
    look = sl.Chain(
        fx.Displace("a/map.png"),
        fx.Blend(fx.Lut(Path("a/looks/it's é.cube").absolute(), Keys({0: 0, 1: 1})), opacity=0.5),
        fx.Blend("a/map.png", opacity=0.2),
        fx.GradientMap("a/map.png", strength=0.1),
        fx.GradientMap("fire", strength=0.1),
        fx.Displace(noise(4, 4).astype(np.float16) / 255),
        fx.Displace(Image.fromarray(noise(2, 2))),
        fx.Displace(pygame.image.frombuffer(noise(2, 2).tobytes(), (2, 2), "BGRA")),
        fx.Lut(color_table(noise(4, 2, 3).reshape(2, 2, 2, 3)), 0.3),
    )
    sl.save_look(look, "a/looks/mine.look")
    assert os.getcwd() not in Path("a/looks/mine.look").read_text(encoding="utf-8")  # noqa: PTH109
    Path("a").rename("b")
    loaded = sl.load_look("b/looks/mine.look")
    np.testing.assert_array_equal(loaded.apply(FRAME, time=0.5), look.apply(FRAME, time=0.5))
    assert loaded[4:6] == look[4:6]
    assert "<array" in repr(look)


def test_a_shader_and_its_textures_are_found_beside_the_look():
    Path("a").mkdir()
    sl.save_image(noise(3, 3), "a/map.png")
    Path("a/s.frag").write_text(
        "uniform sampler2D map;\nvoid mainImage(out vec4 c, vec2 p) { c = texture(map, p); }"
    )
    sl.save_look(fx.Glsl("a/s.frag", map="a/map.png"), "a/s.look")
    Path("a").rename("b")
    assert sl.load_look("b/s.look") == fx.Glsl(Path("b/s.frag").resolve(), map=Path("b/map.png").resolve())
    Path("b/found.look").write_text("Glsl('s.frag', assets='.', map='map')")
    assert sl.load_look("b/found.look").map == "map"


def test_what_cannot_be_saved_leaves_the_old_file():
    Path("a.look").write_text("Hsv()")
    with pytest.raises(sl.Error, match="only while the program runs"):
        sl.save_look(fx.Displace(noise(2, 2)) | fx.Displace(sl.Layer((4, 4))), "a.look")
    assert [each.read_text() for each in Path().iterdir()] == ["Hsv()"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# shadeloom look 2\nHsv()", "version 2.*upgrade"),
        ("Hsv()\n\n| Hsv(heu=1)", r"a\.look', line 3.*did you mean 'hue'"),
        ("Hsv()\n| Lut('gone.cube')", r"line 2.*gone\.cube"),
        ("# nothing", "one or more effects"),
        ("import os\nos.mkdir('ran')", "cannot read line 1"),
        ("Hsv(hue=__import__('os').mkdir('ran'))", "not allowed"),
        ("Hsv(hue=f'{1}')", "not allowed"),
        ("Displace(Array('objects.npy'))", "not a .npy array of numbers"),
        ("Displace(Array('a.look'))", "not a .npy array"),
        ("Displace(Array(3))", "Array"),
        ("Blend(" * 40 + "Hsv()" + ")" * 40, "nested"),
        ("#" * 5_000_000, "limit"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_refusals_name_the_file(text, message):
    Path("a.look").write_text(text)
    np.save("objects.npy", np.array([{}]))
    with pytest.raises(sl.Error, match=message) as caught:
        sl.load_look("a.look")
    assert "a.look" in str(caught.value)
    assert not Path("ran").exists()


def test_users_effects_load_only_when_asked():
    Path("mine.py").write_text(EFFECT.format("Swapped"))
    Path("a.look").write_text("Swapped()")
    with pytest.raises(sl.Error, match="no effect 'Swapped'"):
        sl.load_look("a.look")
    sl.load_effects("mine.py")
    np.testing.assert_array_equal(sl.load_look("a.look").apply(FRAME), FRAME[..., ::-1])
    Path("broken.py").write_text("\n1 / 0")
    with pytest.raises(sl.Error, match=r"broken\.py', line 2: ZeroDivisionError"):
        sl.load_effects("broken.py")


def test_installed_effects_load_by_their_entry_point(tmp_path, monkeypatch):
    Path("pack.py").write_text(EFFECT.format("FromAPack"))
    Path("pack-1.dist-info").mkdir()
    Path("pack-1.dist-info/METADATA").write_text("Name: pack\nVersion: 1\n")
    Path("pack-1.dist-info/entry_points.txt").write_text("[shadeloom.effects]\npack = pack\n")
    monkeypatch.syspath_prepend(tmp_path)
    known._load_installed.cache_clear()
    sl.parse_look("Hsv()")
    assert "pack" not in sys.modules
    np.testing.assert_array_equal(sl.parse_look("FromAPack()").apply(FRAME), FRAME[..., ::-1])


def test_an_effect_with_a_built_in_name_is_not_swapped_in_silence():
    Path("clash.py").write_text("import shadeloom as sl\nclass Tint(sl.Effect): pass")
    with pytest.warns(UserWarning, match="Tint means the built-in"):
        sl.load_effects("clash.py")
    with pytest.raises(sl.Error, match="Tint would be read back"):
        sl.save_look(fx.Hsv() | type("Tint", (sl.Effect,), {})(), "a.look")
