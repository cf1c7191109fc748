"""Inputs that once got past a reader, or got a misleading answer."""

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx
from shadeloom.looks import look_from
from shadeloom.scene import Mesh

from support import run_python


@pytest.mark.parametrize("read", [fx.Lut, fx.Glsl, sl.Palette.load, sl.load_look, sl.load_image])
def test_a_name_with_half_a_character_is_our_error(read):
    with pytest.raises(sl.Error):
        read("\ud800.cube")


def test_effects_on_two_lines_are_told_to_use_a_bar():
    with pytest.raises(sl.Error, match=r"a \| between effects"):
        sl.parse_look("Hsv(hue=20)\nBlur(2)")


def test_a_lut_in_place_of_a_look_is_told_how():
    with pytest.raises(sl.Error, match=r"write it as Lut\('film.CUBE'\)"):
        look_from("film.CUBE")


@pytest.mark.parametrize("name", ["out.mp4", "out.mkv"])
def test_a_video_whose_tags_are_not_utf8_is_read(tmp_path, name):
    av, source = pytest.importorskip("av"), tmp_path / "in.avi"
    with av.open(source, "w") as file:
        file.metadata["title"] = "cafX noir"
        stream = file.add_stream("mpeg4", 25, width=16, height=16)
        frame = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))
        file.mux([*stream.encode(frame), *stream.encode()])
    source.write_bytes(source.read_bytes().replace(b"cafX noir", b"caf\xe9 noir"))
    sl.process(source, tmp_path / name, fx.Hsv())
    assert len(list(sl.read_frames(tmp_path / name))) == 1
    assert b" noir" in (tmp_path / name).read_bytes()


@pytest.mark.parametrize("text", ["Hsv(" + "-" * 200_000 + "1)", "Hsv()|" * 100_000 + "Hsv()"], ids=len)
def test_a_look_too_deep_for_the_parser_is_told_the_limits(text):
    with pytest.raises(sl.Error, match="256 effects"):
        sl.parse_look(text)


def test_a_long_run_of_spaces_does_not_hang_the_shader_reader():
    output = run_python(
        """
        from shadeloom import fx
        text = "uniform float kept; uniform float a" + " " * 1_000_000 + "b; void main() {}"
        print(fx.Glsl(text).kept)
        """,
        timeout=60,
    )
    assert output.strip() == "0.0"


@pytest.mark.filterwarnings("error")
def test_a_model_of_denormal_size_gets_finite_normals(tmp_path):
    (tmp_path / "a.obj").write_text("v 0 0 0\nv 1e-319 0 0\nv 0 1e-319 0\nf 1 2 3\n")
    assert np.isfinite(Mesh.load(tmp_path / "a.obj").normals).all()
