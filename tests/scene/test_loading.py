import base64
import contextlib
import json
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import shadeloom as sl
from shadeloom import scene as sc
from shadeloom.cli import app
from shadeloom.scene import geometry

from support import assert_close, noise
from support.scenes import WALL, alone, floats, probe

gl = pytest.mark.gl


def gltf(nodes=({"mesh": 0},), mode=4, indices=(0, 1, 2, 0, 2, 3), **more):
    """WALL, with its positions and colours interleaved."""
    rows = np.hstack([WALL.vertices, np.full((4, 3), (1, 0.5, 0), np.float32)])
    data = rows.tobytes() + np.array(indices, np.uint16).tobytes()
    vectors = {"bufferView": 0, "count": 4, "type": "VEC3", "componentType": 5126}
    return {
        "asset": {"version": "2.0"},
        "nodes": list(nodes),
        "meshes": [
            {"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 1}, "indices": 2, "mode": mode}]}
        ],
        "accessors": [
            vectors,
            vectors | {"byteOffset": 12},
            {"bufferView": 1, "count": len(indices), "type": "SCALAR", "componentType": 5123},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 96, "byteStride": 24},
            {"buffer": 0, "byteOffset": 96, "byteLength": 2 * len(indices)},
        ],
        "buffers": [{"uri": "data:;base64," + base64.b64encode(data).decode()}],
    } | more


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")

    def load(content, name="model.gltf"):
        text = json.dumps(content) if isinstance(content, dict) else content
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return sc.Mesh.load(folder / name)

    load.folder = folder
    return load


@pytest.mark.parametrize(("mode", "indices"), [(4, (0, 1, 2, 0, 2, 3)), (5, (0, 1, 3, 2)), (6, (0, 1, 2, 3))])
def test_gltf_nodes_nest_and_mirrored_ones_keep_their_fronts(load, mode, indices):
    quarter_about_y = {"rotation": [0, 0.5**0.5, 0, 0.5**0.5], "translation": [5, 0, 0], "children": [1]}
    mesh = load(
        gltf([quarter_about_y, {"mesh": 0, "scale": [-2, 1, 1], "translation": [0, 0, 1]}], mode, indices)
    )
    np.testing.assert_allclose(
        mesh.vertices.max(0), (6, WALL.vertices.max(), 2 * WALL.vertices.max()), rtol=1e-6
    )
    np.testing.assert_allclose(geometry.face_normals(mesh.vertices, mesh.faces), [(1, 0, 0)] * 2, atol=1e-6)
    np.testing.assert_allclose(mesh.colors[0], (1, 0.7354, 0, 1), atol=1e-4)


def test_gltf_sparse_accessors_replace_rows(load):
    document = gltf()
    first_index, third_row = {"bufferView": 1, "componentType": 5123}, {"bufferView": 0, "byteOffset": 12}
    document["accessors"][0] = document["accessors"][0] | {
        "sparse": {"count": 1, "indices": first_index, "values": third_row}
    }
    assert load(document).vertices[0].tolist() == [1, 0.5, 0]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (gltf(indices=(0, 1, 9)), "a.gltf", "index 9, but there are 4 vertices"),
        (gltf([{"children": [0], "mesh": 0}], scenes=[{"nodes": [0]}]), "a.gltf", "its own ancestor"),
        (gltf(buffers=[{"uri": "gone.bin"}]), "a.gltf", "needs 'gone.bin'.*beside"),
        (gltf(extensionsRequired=["KHR_draco_mesh_compression"]), "a.gltf", "draco.*uncompressed"),
        (gltf(accessors=[{"count": 10**12}] * 3), "a.gltf", "limit"),
        (gltf(mode=1), "a.gltf", "no triangles"),
        (b"glTF" + struct.pack("<III4s", 2, 99, 99, b"JSON"), "a.glb", "cut short"),
        ("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 7\n", "a.obj", "vertex that is not there"),
        ("v 0 0 nan\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "a.obj", "NaN"),
        ("", "a.stl", "a.stl"),
        ("nonsense", "a.ply", "not a valid PLY"),
        ("", "a.fbx", "convert it"),
    ],
)
def test_bad_files_are_explained(load, content, name, message):
    with pytest.raises(sl.Error, match=message):
        load(content, name)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@given(st.data(), st.sampled_from([None, -1, 0, 1, 7, 2**40, 0.5, 1e400, "x", "SCALAR", [], [1], {}, True]))
def test_any_damage_to_a_gltf_is_our_error(load, data, value):
    document = json.loads(json.dumps(gltf([{"mesh": 0, "scale": [1, 1, 1], "rotation": [0, 0, 0, 1]}])))
    every = list(places(document))
    holder, key = every[data.draw(st.integers(0, len(every) - 1))]
    holder[key] = value
    with contextlib.suppress(sl.Error):
        assert np.isfinite(load(document).tangents).all()


@gl
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_obj_brings_its_texture_upright(load, ending):
    image = noise(64, 64, 3)
    sl.save_image(image, load.folder / "the skin.png")
    (load.folder / "a.mtl").write_bytes(f"newmtl skin{ending}map_Kd C:\\art\\the skin.png{ending}".encode())
    lines = [
        "\ufeffmtllib a.mtl",
        *(f"v {x} {y} {z}" for x, y, z in WALL.vertices),
        "vt 0 1",
        "vt 0 0",
        "vt 1 0",
        "vt 1 1",
    ]
    text = ending.join([*lines, "usemtl skin", "f\t1/1 2/2 3/3 4/4"])
    mesh = load(text, "a.obj")
    mesh.parts[0].material.lit = False
    assert_close(floats(alone(mesh))[..., :3], image / 255, 1)
    (load.folder / "the skin.png").unlink()
    with pytest.raises(FileNotFoundError, match=r"the skin\.png"):
        load(text, "a.obj")


def test_an_stl_is_smooth_except_at_its_sharp_edges(load):
    def as_stl(mesh):
        rows = np.zeros(len(mesh.faces), "(3,)<f4, (3,3)<f4, <u2")
        rows["f1"] = mesh.vertices[mesh.faces]
        return b"solid".ljust(80) + struct.pack("<I", len(rows)) + rows.tobytes()

    cube, ball = load(as_stl(sc.Mesh.cube()), "a.STL"), load(as_stl(sc.Mesh.sphere(segments=24)), "a.stl")
    assert (abs(cube.normals).max(1) == 1).all()
    assert (ball.normals * ball.vertices).sum(1).min() > 0.999


@pytest.mark.parametrize("mesh", [sc.Mesh.sphere(), sc.Mesh.cube(), sc.Mesh.plane(2, 3), sc.Mesh.torus()])
def test_shapes_face_outwards_and_show_textures_the_right_way_round(mesh):
    assert (
        (geometry.face_normals(mesh.vertices, mesh.faces)[:, None] * mesh.normals[mesh.faces]).sum(-1) > 0.9
    ).all()
    assert (mesh.tangents[:, 3] == 1).all()


@pytest.mark.parametrize(
    ("name", "triangles"),
    [
        ("angle_block.STL", 704),
        ("sphereWithHole.stl", 285),
        ("rabbit.obj", 1252),
        ("box_mat_with_spaces.obj", 12),
        ("reference.ply", 1610),
        ("suzanne.ply", 968),
        ("Suzanne/Suzanne.gltf", 3936),
    ],
)
def test_samples_load(samples, name, triangles):
    assert len(sc.Mesh.load(samples / "meshes" / name).faces) == triangles


def test_computed_tangents_agree_with_an_exporters(samples):
    mesh = sc.Mesh.load(samples / "meshes" / "NormalTangentMirrorTest.glb")
    computed = sc.Mesh(mesh.vertices, mesh.faces, mesh.normals, mesh.uvs).tangents
    assert set(mesh.tangents[:, 3]) == {-1, 1}
    assert ((computed * mesh.tangents).sum(1) > 1.95).mean() > 0.98


@gl
@pytest.mark.parametrize(
    ("name", "bumps"), [("NormalTangentTest.glb", 30), ("NormalTangentMirrorTest.glb", 40)]
)
def test_every_khronos_bump_is_a_dome(samples, name, bumps):
    from scipy import ndimage

    class Normals(sc.Surface):
        def shade(self, fragment):
            return sl.lang.vec4(self.surface(fragment).normal + 2, 1)

    mesh = sc.Mesh.load(samples / "meshes" / name)
    material = Normals(normal=mesh.parts[0].material.normal)
    normals = floats(alone(mesh, material), sc.Camera((0, 0, 100), fov=2), side=600)[..., :2] - 2
    labels, _ = ndimage.label((normals[..., 0] > -1.5) & (np.hypot(*normals.T).T > 0.2))
    domes = [np.nonzero(labels == label) for label in np.flatnonzero(np.bincount(labels.ravel()) > 400)[1:]]
    assert len(domes) == bumps
    for rows, columns in domes:
        outwards, leaning = (
            columns - columns.mean() - 1j * (rows - rows.mean()),
            normals[rows, columns] @ (1, 1j),
        )
        assert np.median(abs(np.angle(leaning / outwards, deg=True))) < 5


@gl
def test_khronos_negative_scale_shows_ticks_and_normals_that_face_the_eye(samples):
    mesh, camera = sc.Mesh.load(samples / "meshes" / "NegativeScaleTest.glb"), sc.Camera((0, 0, 60), fov=12)
    red, green, blue, _ = alone(mesh, None, sc.DirectionalLight()).render(camera, (200, 200)).astype(int).T
    assert (green > red + 60).sum() > 100 and not (red > np.maximum(green, blue) + 60).any()
    facing = floats(
        alone(mesh, probe(lambda f: sl.lang.vec3(sl.lang.dot(f.normal, f.view) + 2), double_sided=True)),
        camera,
    )
    assert facing[..., 0][facing[..., 0] > 0].min() > 1.9


@gl
def test_the_command_frames_a_model_of_any_size(load, tmp_path):
    def render(*args):
        return CliRunner().invoke(
            app, ["render", str(load.folder / "far.gltf"), *map(str, args), "--size", "80x48"]
        )

    load(gltf([{"mesh": 0, "scale": [900, 900, 900], "translation": [5000, 0, -70]}]), "far.gltf")
    assert render(tmp_path / "a.png", "--background", "transparent").exit_code == 0
    rows, columns = np.nonzero(sl.load_image(tmp_path / "a.png")[..., 3])
    assert 1 <= rows.min() <= 4 and 43 <= rows.max() <= 46 and abs(columns.mean() - 39.5) < 3
    assert "exists" in str(render(tmp_path / "a.png").exception)
    assert "did you mean 'lava'" in str(render(tmp_path / "b.png", "--material", "lavva").exception)
    turntable = (
        "--turntable",
        "--duration",
        1,
        "--fps",
        5,
        "--material",
        "Unified(color='red', double_sided=True)",
    )
    assert render(tmp_path / "a.gif", *turntable).exit_code == 0
    frames = [sl.load_image(tmp_path / "a.gif", frame=index) for index in range(5)]
    assert len({each.tobytes() for each in frames}) == 5 and frames[0][24, 40, 1] == 0 < frames[0][24, 40, 0]
