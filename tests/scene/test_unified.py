import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import scene as sc
from shadeloom.scene.drawing import Drawing, Shot

from support import assert_close, smooth
from support.fixed_function import SOURCES, Original
from support.scenes import BALL, FRONT, WALL, alone, floats, unit, wall_points

pytestmark = pytest.mark.gl


def opaque(seed, side=32):
    return np.dstack([smooth(side, side, 3, seed), np.full((side, side), 255, np.uint8)])


MAPS = {
    "diffuse": opaque(1),
    "glow": opaque(2) // np.uint8([4, 4, 4, 1]),
    "specular": smooth(32, 32, 4, 3) // 4,
    "normal": smooth(32, 32, 4, 4) // 4 + 96,
    "environment": np.stack([opaque(5 + face, 8) // 2 for face in range(6)]),
}
LIGHTS = [((0.2, 0.3, 1, 0), (0.3, 0.25, 0.2), 1), ((1, 2, 12, 1), (0.1, 0.3, 0.4), 40)]


@pytest.fixture(scope="module")
def original():
    if not SOURCES.is_dir():
        pytest.skip("no ../shared/reference")
    with ThreadPoolExecutor(1) as thread:
        made = thread.submit(Original, (96, 96)).result()
        yield lambda work: thread.submit(work, made).result()


@pytest.mark.parametrize(
    "features",
    [
        "",
        "colors",
        "colors unlit",
        "diffuse",
        "diffuse unlit colors",
        "diffuse glow",
        "diffuse specular",
        "diffuse normal",
        "diffuse specular environment",
        "diffuse specular environment alpha_spec",
        "diffuse fog",
        "diffuse glow specular normal fog",
    ],
)
def test_matches_the_original_shaders(original, features):
    """From afar and on a fine mesh, where the original's own shortcuts and slips hardly show."""
    features, ball = features.split(), sc.Mesh.sphere(segments=320)
    colors = ball.normals * 0.4 + 0.5 if "colors" in features else None
    mesh = sc.Mesh(ball.vertices, ball.faces, ball.normals, ball.uvs, colors=colors)
    settings = {name: MAPS[name] for name in features if name in MAPS}
    settings |= {"lit": "unlit" not in features, "alpha_spec": "alpha_spec" in features, "shininess": 24}
    fog = ((0.2, 0.4, 0.6, 1.0), 200, 204) if "fog" in features else None
    camera = sc.Camera((20, 30, 199), fov=0.6, near=1e-2 if fog is None else 1e-4, far=1e4)
    sun, lamp = (
        sc.DirectionalLight((-0.2, -0.3, -1), LIGHTS[0][1]),
        sc.PointLight((1, 2, 12), LIGHTS[1][1], 40),
    )
    if fog is None:
        camera.near = 100
    world = alone(mesh, sc.Unified(**settings), sun, lamp, setting={"fog": fog and sc.Fog(*fog)})

    def draw(original):
        original.material(fog=fog, **settings)
        original.mesh(mesh)
        return original.draw(camera.view(), camera.projection(1), [np.eye(4)], LIGHTS)

    expected, found = original(draw)[..., :3].astype(int), world.render(camera, (96, 96))[..., :3]
    lit = np.hypot(*(np.mgrid[:96, :96] - 47.5)) < 38  # further out, a light is behind the surface
    assert expected[lit].std() > 5
    assert abs(found - expected)[lit].max() <= (2 if "environment" in features else 1)


def test_all_256_combinations_compile_once():
    from shadeloom.backends.gl import contexts
    from shadeloom.backends.gl.meshes.renderer import link

    maps, shot = {**MAPS, "height": opaque(20)}, Shot.of(FRONT, (8, 8), 0)
    world = alone(WALL, None, sc.PointLight((0, 0, 2)), setting={"fog": sc.Fog()})

    def graph(lit, fog, *present):
        world.objects[0].material = sc.Unified(
            lit=lit, fog=fog, **dict(itertools.compress(maps.items(), present))
        )
        return Drawing(world, world.objects, world.lights, shot).draws()[0].shading.graph

    combinations = list(itertools.product([False, True], repeat=8))
    graphs = [graph(*each) for each in combinations]
    contexts.run(lambda device: [link(device, each) for each in graphs], hosted=False)
    assert all(graph(*each) is first for each, first in list(zip(combinations, graphs, strict=True))[::15])


def test_the_three_packings_of_a_normal_map_agree():
    across = (smooth(32, 32, 2, 1) / 255 - 0.5) * 0.9
    x, y, z = np.dstack([across, np.sqrt(1 - (across**2).sum(-1))]).transpose(2, 0, 1) / 2 + 0.5
    packings = [(x, y, z), (x, y, z, y), (x * 0 + 1, y, x * 0 + 1, x), (y, y, y, x), (x, y, x * 0), (x, y)]
    rgb, *others = (
        floats(
            alone(WALL, sc.Unified(normal=np.dstack(each), shininess=4), sc.DirectionalLight(intensity=0.3))
        )
        for each in packings
    )
    assert rgb[..., 0].std() > 0.02
    for other in others:
        assert_close(other, rgb)


def test_green_points_to_the_top_of_the_texture():
    def brightness(texel, direction, **settings):
        material = sc.Unified(
            normal=np.full((2, 2, 3), texel, np.uint8), specular=np.zeros((1, 1)), **settings
        )
        return floats(alone(WALL, material, sc.DirectionalLight(direction)))[32, 32, 0]

    assert brightness((128, 218, 218), (0, -1, 0)) > 0.8 > 0.4 > brightness((128, 218, 218), (0, 1, 0))
    assert brightness((218, 128, 218), (-1, 0, 0)) > 0.8
    assert brightness((128, 218, 218), (0, 1, 0), flip_green=True) > 0.8


def test_a_normal_too_long_to_have_a_z_is_not_nan():
    material = sc.Unified(normal=np.full((2, 2, 4), 255, np.uint8), normal_format="dxt5nm")
    picture = floats(alone(WALL, material, sc.DirectionalLight((-1, -1, 0))))
    assert picture[..., :3].min() > 1


def test_parallax_shifts_towards_the_eye_by_the_height():
    v, u = (np.mgrid[:64, :64] + 0.5) / 64
    material = sc.Unified(diffuse=np.dstack([u, v, u * 0]), height=np.ones((2, 2)), parallax=0.1, lit=False)
    view = unit((0, 0, 4) - wall_points())
    expected = np.dstack([u + 0.05 * view[..., 0], v - 0.05 * view[..., 1]])
    assert_close(floats(alone(WALL, material))[..., :2], expected, 0.1)


def test_no_highlight_comes_from_behind():
    lit = floats(alone(WALL, sc.Unified(shininess=1), sc.DirectionalLight((1, 0, 0.1))))
    np.testing.assert_allclose(lit[..., :3], 0.09 + 0.47**2, atol=1e-6)


def test_a_dds_cube_map_shows_each_face_in_its_direction(samples):
    path = samples / "images" / "SampleCube64DXT1Mips.dds"
    mirror = sc.Unified(diffuse=np.zeros((1, 1)), specular=np.ones((1, 1)), environment=path, lit=False)
    for face, eye in enumerate(np.repeat(np.eye(3), 2, 0) * np.tile([[9], [-9]], (3, 1))):
        middle = floats(alone(sc.Mesh.cube(), mirror), sc.Camera(eye, fov=0.1))[32, 32, :3]
        assert_close(middle, sl.load_image(path, frame=face)[31:33, 31:33, :3].mean((0, 1)) / 255, 12)


def test_a_panorama_has_its_middle_ahead():
    panorama = np.zeros((16, 32, 3))
    panorama[:, 12:20, 0] = panorama[:, 20:28, 1] = panorama[:3, :, 2] = 1
    mirror = sc.Unified(diffuse=np.zeros((1, 1)), specular=np.ones((1, 1)), environment=panorama, lit=False)
    for channel, eye in enumerate([(0, 0, -9), (9, 0, 0), (0, 9, 0)]):
        assert floats(alone(sc.Mesh.cube(), mirror), sc.Camera(eye, fov=1))[32, 32, channel] > 0.99


@pytest.mark.parametrize("through_assets", [False, True])
def test_finds_a_set_of_maps(tmp_path, through_assets):
    folder = tmp_path / "data" / "maps"
    folder.mkdir(parents=True)
    names = {
        "diffuse": "Hull.png",
        "glow": "hull-GLOW.tga",
        "specular": "hull-shine.png",
        "normal": "hull-normal.png",
    }
    for parameter, name in names.items():
        sl.save_image(MAPS[parameter], folder / name)
    place = {"name": "hull", "assets": sl.Assets(tmp_path)} if through_assets else {"name": folder / "hull"}
    found, given = (
        sc.Unified.find(**place, shininess=9),
        sc.Unified(**{n: MAPS[n] for n in names}, shininess=9),
    )
    np.testing.assert_array_equal(
        *(floats(alone(BALL, each, sc.DirectionalLight())) for each in (found, given))
    )
    with pytest.raises(FileNotFoundError, match="no texture 'keel'"):
        sc.Unified.find(**place | {"name": "keel"})
