import io
import pickle

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import shadeloom as sl
from shadeloom.cli import app

from support import noise
from support.archives import write

NAME = "data/effects/main-f.sdr"
IN_ORDER = [
    "mod/Data/Effects/MAIN-F.sdr",
    "mod/a.vp",
    "mod/B.vpc",
    "mod/c.VP",
    "mod/Data/0.vp",
    f"base/{NAME}",
    "base/a.vp",
]


@pytest.fixture
def game(tmp_path):
    write(tmp_path, {each: {NAME.upper(): each} if ".vp" in each.lower() else each for each in IN_ORDER})
    return sl.Assets([tmp_path / "mod", tmp_path / "base"])


def encoded(pixels, format):
    Image.fromarray(pixels).save(buffer := io.BytesIO(), format)
    return buffer.getvalue()


def test_each_copy_wins_once_those_before_it_are_gone(game, tmp_path):
    assert [each.path for each in game.listing()[NAME]] == [tmp_path / each for each in IN_ORDER]
    for each in IN_ORDER:
        assert game.read(NAME) == each.encode()
        (tmp_path / each).unlink()
    assert NAME not in game
    with pytest.raises(FileNotFoundError, match=r"main-f\.sdr"):
        game.read(NAME)


def test_an_archive_can_be_on_the_path_and_be_replaced(tmp_path):
    assets = sl.Assets(write(tmp_path, {"one.vp": {"a": "old", "b": "b"}}) / "one.vp")
    assert assets.read("a") == b"old"
    write(tmp_path, {"one.vp": {"b": "b", "a": "new"}})
    assert assets.read("a") == pickle.loads(pickle.dumps(assets)).read("x/../a") == b"new"


@pytest.mark.parametrize("name", ["../secret", "data/../../secret", "..\\secret", "/secret", "C:\\secret"])
def test_a_name_cannot_climb_out(game, tmp_path, name):
    (tmp_path / "secret").write_text("secret")
    with pytest.raises(sl.Error, match="outside the search path"):
        game.read(name)


def test_refusals(tmp_path):
    with pytest.raises(sl.Error, match="no folder or archive"):
        sl.Assets([tmp_path / "missing"])
    with pytest.raises(sl.Error, match="compressed"):
        sl.Assets(write(tmp_path, {"a.sdr.lz41": "LZ41"})).read("a.sdr")
    with pytest.raises(sl.Error, match=r"bad\.vp"):
        sl.Assets(write(tmp_path, {"bad.vp": "VPVP"}))


def test_a_textures_place_counts_before_its_format(tmp_path):
    a, b, c = (noise(3, 4, 3, seed) for seed in range(3))
    mod = {
        "data/maps/Hull.png": encoded(a, "PNG"),
        "data/maps/hull.tga": encoded(b, "TGA"),
        "bad.png": "text",
    }
    write(tmp_path, {"mod/a.vp": mod, "base/data/maps/hull.dds": encoded(c, "DDS")})
    assets = sl.Assets([tmp_path / "mod", tmp_path / "base"])
    for name, expected in (("hull", b), ("HULL.png", a), ("data/maps/hull.dds", c)):
        np.testing.assert_array_equal(assets.image(name), expected)
    with pytest.raises(sl.Error, match=r"a\.vp.bad\.png"):
        assets.image("bad")


def test_the_command_lists_winners_and_what_they_shadow(tmp_path):
    write(tmp_path, {"mod/a.vp": {"x.sdr": "1", "bell\a": "2"}, "base/X.sdr": "3"})
    paths = [str(tmp_path / each) for each in ("mod", "base")]
    listed = CliRunner().invoke(app, ["assets", *paths]).output.splitlines()
    expected = [f"x.sdr  from {tmp_path}/mod/a.vp", f"    shadows {tmp_path}/base/X.sdr"]
    assert listed == [f"bell\\x07  from {tmp_path}/mod/a.vp", *expected]
    assert CliRunner().invoke(app, ["assets", *paths, "--shadowed"]).output.splitlines() == expected
