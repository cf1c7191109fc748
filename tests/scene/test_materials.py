import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shadeloom as sl
from shadeloom import fx, lang
from shadeloom import scene as sc
from shadeloom.demos.materials import DEMOS
from shadeloom.formats import srgb
from shadeloom.scene import geometry
from shadeloom.scene.subdivision import subdivided

from support import assert_close, evaluate, smooth
from support.scenes import BALL, FRONT, WALL, alone, flat, floats, probe, unit, wall_points

gl = pytest.mark.gl


@gl
@pytest.mark.parametrize(("roughness", "metallic"), [(0.3, 0), (0.4, 1), (1, 0.5)])
def test_surface_follows_the_gltf_brdf(roughness, metallic):
    base, light, view = (
        np.array([0.8, 0.4, 0.1]),
        unit(np.array([0.3, 0.2, 1])),
        unit((0, 0, 4) - wall_points()),
    )
    half, a2, nl, nv = unit(view + light), roughness**4, light[2], view[..., 2:]
    spread = a2 / (np.pi * (half[..., 2:] ** 2 * (a2 - 1) + 1) ** 2)
    visible = 0.5 / (nl * np.sqrt(nv**2 * (1 - a2) + a2) + nv * np.sqrt(nl**2 * (1 - a2) + a2))
    head_on = 0.04 + (base - 0.04) * metallic
    fresnel = head_on + (1 - head_on) * (1 - (half * view).sum(-1, keepdims=True)) ** 5
    expected = ((1 - fresnel) * base * (1 - metallic) / np.pi + fresnel * spread * visible) * nl * np.pi
    material = sc.Surface(base_color=tuple(srgb.encode(base)), roughness=roughness, metallic=metallic)
    world = alone(WALL, material, sc.DirectionalLight(-light), setting={"ambient": "black"})
    assert_close(floats(world)[..., :3], srgb.encode(expected), 0.5)


@gl
def test_a_white_ball_in_an_even_light_neither_gains_nor_loses():
    world = alone(BALL, sc.Surface(base_color="white"), setting={"environment": np.full((6, 4, 4, 3), 0.6)})
    assert_close(floats(world)[24:40, 24:40, :3], np.full((16, 16, 3), 0.6))


@gl
def test_subsurface_glows_against_the_light():
    def centre(**settings):
        world = alone(
            BALL, sc.Surface(**settings), sc.DirectionalLight((0, 0, 1)), setting={"ambient": "black"}
        )
        return floats(world)[32, 32, :3]

    assert not centre().any() and centre(subsurface="red")[0] > 1 and not centre(subsurface="red")[1]


@gl
def test_a_vertex_offset_moves_the_mesh_and_tilts_its_normals():
    class Ramp(sc.Surface):
        slope: float = 0.5

        def vertex(self, vertex):
            return lang.vec3(0, 0, vertex.position.x * self.slope * vertex.time)

        def surface(self, fragment):
            return sc.Finish(base_color=0, metallic=1, emissive=lang.to_linear(abs(fragment.normal)))

    tilted = sc.Mesh(WALL.vertices + WALL.vertices[:, :1] * (0, 0, 1), WALL.faces)
    expected = floats(alone(tilted, probe(lambda fragment: abs(fragment.normal))))
    assert_close(floats(alone(WALL, Ramp(), setting={"ambient": "black"}), time=2), expected)


@gl
def test_a_material_takes_the_parameters_that_an_effect_does():
    class Toon(sc.Material):
        colors: sl.Colors = sl.param(default=["red", "blue"])
        picture: sl.Picture = sl.param(default=None)
        steps: int = 3

        def shade(self, fragment):
            total = lang.loop(self.steps, 0.0, lambda _, total: total + fragment.uv.x / 4)
            return self.colors(total) * self.picture(fragment.uv)

    share = (np.arange(64) + 0.5) / 64 * 0.75
    expected = np.column_stack([1 - share, 0 * share, share]) / 2
    assert_close(floats(alone(WALL, Toon(picture=np.full((2, 2), 0.5))))[5, :, :3], expected)


@gl
def test_derivatives_run_right_and_down_and_bumps_lean_away_from_the_rise():
    steps = floats(alone(WALL, probe(lambda f: lang.vec3(sc.ddx(f.uv).x, sc.ddy(f.uv).y, sc.fwidth(f.uv.x)))))
    np.testing.assert_allclose(steps[..., :3], 1 / 64, rtol=1e-3)
    bumped = floats(alone(WALL, probe(lambda f: f.bumped(f.position.x * -0.3 - f.position.y * 0.6))))
    np.testing.assert_allclose(bumped[9, 9, :3], unit(np.array([0.3, 0.6, 1])), atol=1e-3)


@gl
def test_a_mistake_in_a_material_names_the_line():
    with pytest.raises(sl.Error, match=r"Probe, at .*test_materials.py:\d+: .*where"):
        floats(alone(WALL, probe(lambda fragment: fragment.normal if fragment.uv.x > 0 else 0)))


def test_the_nodes(backend):
    rows = np.random.default_rng(0).uniform(-1, 1, (50, 4))
    normals = unit(np.column_stack([rows[:, :2], np.ones(50)]))
    found = evaluate(
        lambda v: sc.fresnel(lang.normalize(lang.vec3(v.xy, 1)), lang.vec3(0, 0, 1), 2, 0.1), rows, backend
    )
    assert_close(found[:, 0], 0.1 + 0.9 * (1 - normals[:, 2]) ** 2, 0.01)
    found = evaluate(
        lambda v: lang.vec4(sc.blend_normals(lang.vec3(v.xy, 1), lang.vec3(v.zw, 1)), 0), rows, backend
    )
    assert_close(found[:, :3], unit(np.column_stack([rows[:, :2] + rows[:, 2:], np.ones(50)])), 0.01)
    found = evaluate(lambda v: sc.panner(v, (1, 2, 0, -1)), rows, backend, time=3)
    assert_close(found, rows + np.array([3, 6, 0, -3]), 0.01)


def test_cells_have_no_seams(backend):
    line = np.linspace((-7, 3, 0, 0), (9, -4, 5, 0), 16001)
    nearest, following = evaluate(lambda v: lang.vec4(sc.cells(v.xy), 0), line, backend)[:, :2].T
    assert (nearest <= following).all() and nearest.std() > 0.1
    assert abs(np.diff([nearest, following])).max() < 1.01 * np.hypot(16, 7) / 16000


LAVA_MAPS = {name: smooth(64, 64, 3, seed) for seed, name in enumerate(["fire", "mask", "normal"])}
PANS = {
    "fire_speed": (0.25, 0),
    "mask_speed": (0, 0.125),
    "normal_speed": (-0.125, 0),
    "brightness": 2,
    "crust": "black",
}


def lava_formula():
    """At a time when each panner has moved by whole texels."""
    fire = srgb.decode(np.roll(LAVA_MAPS["fire"], -16, 1) / 255)
    mask = srgb.decode(np.roll(LAVA_MAPS["mask"], -8, 0) / 255)[..., :1]
    lean = np.roll(LAVA_MAPS["normal"], 8, 1)[..., :1] / 255 * 2 - 1
    return srgb.encode(2 * fire * np.maximum(lean - 1 + 2.8 * mask, 0))


@pytest.mark.parametrize("time", [1, 1_800_000_001])
def test_flat_lava_follows_its_formula_and_keeps_alpha(backend, time):
    frame = smooth(64, 64).astype(np.float32) / 255
    found = fx.Lava(**LAVA_MAPS, **PANS, size=64).apply(frame, time=time, backend=backend)
    assert_close(found, np.dstack([lava_formula(), frame[..., 3]]))


@gl
@pytest.mark.parametrize("time", [1, 1_800_000_001])
def test_lava_on_a_mesh_follows_the_same_formula(time):
    maps = {name: (image / 255).astype(np.float32) for name, image in LAVA_MAPS.items()}
    world = alone(WALL, sc.Lava(**maps, **PANS), setting={"ambient": "black"})
    assert_close(floats(world, time=time)[..., :3], lava_formula())


def test_lava_without_images_has_fire_and_rock_and_flows_at_any_date(backend):
    frame = np.zeros((128, 128, 3), np.uint8)
    now, soon, later = (
        fx.Lava(size=64).apply(frame, time=1.8e9 + t, backend=backend) / 255 for t in (0, 0.02, 3)
    )
    assert 0.05 < (now[..., 0] > 0.8).mean() < 0.6 and (now.max(-1) < 0.35).mean() > 0.3
    assert 0 < abs(soon - now).mean() < abs(later - now).mean() / 10


@gl
@pytest.mark.parametrize("rotation", [(0, 20, 0), (180, 0, 0), (90, 0, 0)])
def test_icicles_hang_down_whichever_way_a_coarse_mesh_is_turned(rotation):
    camera = sc.Camera((0, 0, 40), fov=4)
    plain, icy = (
        alone(sc.Mesh.cube(), sc.Ice(icicles=length), rotation=rotation).render(camera, (96, 96))[..., 2] > 0
        for length in (0, 0.8)
    )
    grown, bottom = icy & ~plain, np.nonzero(plain)[0].max()
    assert (icy >= plain).all() and not grown[: bottom - 1].any()
    assert np.diff(grown[bottom + 5]).sum() >= 6


@gl
def test_icicles_open_no_cracks():
    class Inside(sc.Ice):
        def shade(self, fragment):
            return lang.vec4(1)

    cube = sc.Mesh.cube(2)
    world = alone(cube, Inside(double_sided=True), rotation=(25, 10, 15))
    assert world.render(sc.Camera((0, 0.3, 0), (0, -1, 0), fov=140), (256, 256))[..., 0].all()


@settings(max_examples=15)
@given(
    st.integers(0, 2**32),
    st.sampled_from([sc.Mesh.cube(), sc.Mesh.sphere(segments=6), sc.Mesh.torus(segments=6)]),
)
def test_subdivision_keeps_a_solid_closed_and_its_shape(seed, mesh):
    def volume(mesh):
        return np.linalg.det(mesh.vertices[mesh.faces].astype(float)).sum()

    wanted = np.random.default_rng(seed).random(len(mesh.faces)) < 0.3
    finer = subdivided(mesh, wanted, 0.2)
    corners = geometry.welded(finer.vertices)[finer.faces]
    edges = np.stack([corners, np.roll(corners, -1, 1)], -1).reshape(-1, 2)
    assert sorted(edges.tolist()) == sorted(edges[:, ::-1].tolist())
    assert volume(finer) == pytest.approx(volume(mesh), rel=1e-5)
    assert len(finer.faces) > len(mesh.faces) or not wanted.any()


@gl
def test_outlines_tell_hidden_parts_from_seen_ones():
    world = alone(BALL, flat("grey"))
    world.add(WALL, flat("white"), position=(1.66, 0, 1.5))  # over the right half
    (ball, wall), plain = world.objects, world.render(FRONT, (64, 64))

    def lines(look):
        picture = world.render(FRONT, (64, 64), look=look)
        return [
            {tuple(each) for each in picture[:, half][(picture != plain).any(-1)[:, half], :3]}
            for half in (slice(29), slice(35, 64))
        ]

    red, blue = {(255, 0, 0)}, {(0, 0, 255)}
    two_colors = world.outline([ball], color="red", hidden_color="blue")
    assert isinstance(two_colors, fx.Outline) and lines(two_colors) == [red, blue]
    assert lines(world.outline(ball, color="red")) == [red, red]
    assert lines(world.outline(ball, color="red", show="hidden")) == [set(), red]
    world.remove(wall)
    plain = world.render(FRONT, (64, 64))
    assert lines(two_colors) == [red, red]


@gl
@pytest.mark.parametrize("name", DEMOS)
def test_the_demos_draw_something(name):
    assert len(np.unique(DEMOS[name]((96, 54)).reshape(-1, 4), axis=0)) > 200
