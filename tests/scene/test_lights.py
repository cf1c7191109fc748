import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shadeloom import scene as sc
from shadeloom.scene.light_choice import choose

from support import assert_close
from support.scenes import FRONT, WALL, alone, floats, unit, wall_points

MATT = {"specular": np.zeros((1, 1)), "emission": 0, "diffuse_factor": 1}


def received(light, falloff="classic"):
    """The light on WALL, in float64."""
    points = wall_points()
    if isinstance(light, sc.DirectionalLight):
        return -unit(np.array(light.direction))[2] * light.intensity + 0 * points[..., 0]
    if isinstance(light, sc.TubeLight):
        along = np.linspace(light.start, light.end, 2001)
        source = along[((points[..., None, :] - along) ** 2).sum(-1).argmin(-1)]
    else:
        source = np.array(light.position)
    reach, towards = np.linalg.norm(source - points, axis=-1) / light.radius, unit(source - points)
    strength = 1 / (1 + 1.25 * reach + 1.25 * reach**2 * isinstance(light, sc.TubeLight))
    strength = np.maximum(1 - np.sqrt(reach), 0) if falloff == "fading" else strength
    if isinstance(light, sc.SpotLight):
        outer, inner = np.cos(np.radians([light.angle, light.angle * (1 - light.softness)]))
        share = np.clip((-towards @ unit(np.array(light.direction)) - outer) / (inner - outer), 0, 1)
        strength = strength * share**2 * (3 - 2 * share)
    return strength * towards[..., 2] * light.intensity


EACH_KIND = [
    sc.TubeLight((-1, -1, 0.5), (0.5, 0.2, 1), radius=3),
    sc.PointLight((1, 1, 1), radius=4, intensity=0.5),
    sc.DirectionalLight((1, 2, -3), intensity=0.2),
    sc.SpotLight((0, 0.5, 2), (0.2, -0.1, -1), radius=6, angle=25, softness=0.5),
]


@pytest.mark.gl
@pytest.mark.parametrize("falloff", ["classic", "fading"])
@pytest.mark.parametrize("lights", [*([each] for each in EACH_KIND), EACH_KIND])
def test_light_follows_its_formula(lights, falloff):
    world = alone(WALL, sc.Unified(**MATT), *lights, setting={"ambient": "black", "falloff": falloff})
    assert_close(floats(world)[..., 0], sum(received(each, falloff) for each in lights), 0.2)


@pytest.mark.gl
@pytest.mark.parametrize("most", [8, 24])
def test_an_object_takes_its_strongest_of_300(most):
    rng = np.random.default_rng(1)
    lights = [sc.PointLight((*rng.uniform(-1, 1, 2), 1), intensity=0.2 * 0.9**rank) for rank in range(300)]
    shuffled = [lights[index] for index in rng.permutation(300)]
    world = alone(WALL, sc.Unified(**MATT), *shuffled, setting={"ambient": "black", "max_lights": most})
    assert_close(floats(world)[..., 0], sum(map(received, lights[:most])), 0.1)


@pytest.mark.gl
@pytest.mark.parametrize("most", [3, 20])
def test_instances_are_lit_as_they_are_alone(most):
    rng, world, mesh, material = (
        np.random.default_rng(2),
        sc.Scene(max_lights=most),
        sc.Mesh.cube(0.4),
        sc.Unified(),
    )
    cubes = [
        world.add(mesh, material, position=(x, y, 0), rotation=(20, 30, 0))
        for x in (-1, 0, 1)
        for y in (-1, 1)
    ]
    for a, b in rng.uniform((-2, -2, 0.5), (2, 2, 1), (10, 2, 3)):
        look = {"color": tuple(rng.uniform(0, 0.3, 3)), "radius": 1.5}
        world.add(sc.PointLight(a, **look))
        world.add(sc.SpotLight(b, (0, 0, -1), angle=60, **look))
        world.add(sc.TubeLight(a, b, **look))
    together, apart = floats(world)[..., :3], 0
    for shown in cubes:
        for cube in cubes:
            cube.visible = cube is shown
        apart += floats(world)[..., :3]
    assert_close(together, apart, 0.05)


@pytest.mark.gl
def test_a_light_on_the_surface_is_finite():
    world = alone(WALL, sc.Unified(), sc.PointLight((0, 0, 0)), sc.TubeLight((0, 0, 0), (0, 0, 0)))
    assert np.isfinite(world.render(FRONT, out=np.empty((3, 3, 4), np.float32))).all()


@given(st.integers(0, 2**32), st.integers(0, 12), st.integers(0, 9))
def test_the_choice_is_that_of_a_plain_sort(seed, count, most):
    rng = np.random.default_rng(seed)
    lights = [
        sc.PointLight(rng.uniform(-9, 9, 3), radius=rng.uniform(1, 15), intensity=rng.uniform(0.1, 2))
        for _ in range(count)
    ]
    spheres = np.column_stack([rng.uniform(-9, 9, (4, 3)), np.full(4, 0.1)])
    choice = choose(lights, spheres, most)
    for (*center, radius), indices in zip(spheres, choice.indices, strict=True):
        gaps = {
            id(each): (np.linalg.norm(np.subtract(each.position, center)) - radius) / each.radius
            for each in lights
        }
        near = [each for each in lights if gaps[id(each)] < 1]
        near.sort(key=lambda each: -each.intensity / (1 + 1.25 * gaps[id(each)]))
        assert {id(choice.lights[i]) for i in indices if choice.lights[i]} == set(map(id, near[:most]))


def test_lights_that_miss_an_object_take_no_slot():
    away, off = (
        sc.SpotLight((0, 0, 3), (0, 0, 1), intensity=9),
        sc.PointLight((0, 0, 2), intensity=9, enabled=False),
    )
    passing = sc.TubeLight((-99, 0, 2), (99, 0, 2), radius=2, intensity=0.1)
    choice = choose([away, off, passing], np.array([[0, 0, 0, 1.0]]), 1)
    assert choice.lights[choice.indices[0, 0]] is passing
