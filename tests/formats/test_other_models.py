import numpy as np
import pytest

import shadeloom as sl
from shadeloom.formats.other_models import read_with_trimesh

from support import noise

TRIANGLE = "v 0 0 {0}\nv 1 0 {0}\nv 0 1 {0}\n"
TEXTURED = "mtllib a.mtl\n" + TRIANGLE.format(0) + "vt 0 0\nvt 1 0\nvt 0 1\nusemtl Skin #2\nf 1/1 2/2 3/3\n"


@pytest.fixture
def read(tmp_path):
    def read(text, material="", name="a.obj"):
        (tmp_path / "a.mtl").write_text(f"newmtl Skin #2\n{material}\nnewmtl Skin #3\nKd 0 0 1\n")
        (tmp_path / name).write_text(text)
        (piece,) = read_with_trimesh(tmp_path / name)
        return piece

    return read


def test_negative_indices_count_back_from_their_own_line(read):
    piece = read("".join(f"{TRIANGLE.format(z)}vn 0 0 {z}\nf -3//-1 -2//-1 -1//-1\n" for z in (1, -1)))
    assert piece.vertices[piece.faces][..., 2].tolist() == [[1, 1, 1], [-1, -1, -1]]
    assert piece.attributes["normals"][piece.faces][:, 0, 2].tolist() == [1, -1]
    with pytest.raises(sl.Error, match="vertex that is not there"):
        read(TRIANGLE.format(0) + "f -4 -2 -1")


def test_comments_are_passed_over_but_a_name_keeps_its_hash(read):
    text = "# its mtllib follows\n" + TEXTURED.replace("v 1 0 0", "v 1 0 0 # right").replace(
        "3/3", "3/3 # last"
    )
    piece = read(text, "Kd 1 0 0 # red")
    assert piece.vertices[piece.faces].tolist() == [[[0, 0, 0], [1, 0, 0], [0, 1, 0]]]
    assert piece.material.settings["base_color"] == (1, 0, 0, 1)


@pytest.mark.parametrize(
    ("material", "alpha"),
    [
        ("d 0.25", 0.25),
        ("d -halo 0.25", 0.25),
        ("Tr 0.25 # glass", 0.75),
        ("d 0.25\nTr 0.5", 0.25),
        ("Tr 0", 1),
        ("Tr 1", 1),
    ],
)
def test_tr_gives_the_transparency_where_there_is_no_d(read, material, alpha):
    assert read(TEXTURED, material).material.settings["base_color"][3] == alpha


def test_a_textures_options_are_applied(read, tmp_path):
    sl.save_image(noise(4, 4, 3), tmp_path / "2 skins.png")
    piece = read(
        TEXTURED, "map_Kd -clamp on -o 0.25 -0.5 0 -imfchan r -s 2 3 1 -bm 1 -type sphere 2 skins.png"
    )
    pixels, settings = piece.material.settings["base_color_map"]
    np.testing.assert_array_equal(pixels, noise(4, 4, 3))
    from_the_top = piece.attributes["uvs"] * settings["scale"] + settings["offset"]
    assert (from_the_top * (1, -1) + (0, 1)).tolist() == [[0.25, -0.5], [2.25, -0.5], [0.25, 2.5]]
    assert settings["wrap"] == "clamp"


def test_a_texture_that_cannot_be_decoded_is_not_left_out_in_silence(read, tmp_path):
    sl.save_image(noise(4, 4, 3), tmp_path / "skin.exr")
    with pytest.raises(sl.Error, match=r"skin\.exr"):
        read(TEXTURED, "map_Kd skin.exr")


def test_a_plys_colours_may_have_sixteen_bits(read):
    properties = [*(f"float {axis}" for axis in "xyz"), *(f"ushort {c}" for c in ("red", "green", "blue"))]
    header = "ply\nformat ascii 1.0\nelement vertex 3\n" + "".join(
        f"property {each}\n" for each in properties
    )
    header += "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    rows = "".join(f"{place} 65535 13107 0\n" for place in ("0 0 0", "1 0 0", "0 1 0"))
    colors = read(header + rows + "3 0 1 2\n", name="a.ply").attributes["colors"]
    np.testing.assert_allclose(colors, [(1, 0.2, 0, 1)] * 3, rtol=1e-6)


def test_a_vertex_that_is_cut_short_is_refused(read):
    with pytest.raises(sl.Error, match=r"a\.obj.*x, y and z"):
        read(TRIANGLE.format(0) + "v 0 1\nf 1 2 3")
