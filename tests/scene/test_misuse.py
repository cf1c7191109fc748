"""What a first program gets wrong, or writes in a way that was not foreseen."""

import math

import numpy as np
import pytest
from typer.testing import CliRunner

import shadeloom as sl
from shadeloom import fx
from shadeloom import scene as sc
from shadeloom.cli import app

from support.scenes import BALL, FRONT, WALL, alone, flat

SIZE = (17, 11)


def draw(material, **options):
    return alone(BALL, material).render(FRONT, options.pop("size", SIZE), **options)


def custom(**members):
    return type("Custom", (sc.Surface,), members)()


def outline(**settings):
    world = alone(BALL, None)
    return world.outline(world.objects, **settings)


def with_bare_light():
    world = alone(BALL, None)
    world.add(sc.Light())
    world.render(FRONT, SIZE)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: draw(None, time=math.nan), "finite"),
        (lambda: draw(None, time=10**400), "finite"),
        (lambda: draw(None, size=(1, (2, 3))), "width, height"),
        (lambda: draw(fx.Lava()), "not the effect Lava"),
        (lambda: sc.Mesh.sphere("big"), "radius is one number"),
        (lambda: sc.Mesh.sphere(-1), "radius is a length"),
        (lambda: sc.Mesh.torus(1, math.inf), "tube is a length"),
        (lambda: sc.Mesh.torus(segments=None), "segments"),
        (lambda: sc.Mesh.plane((1, 2)), "scale="),
        (lambda: sc.Mesh(WALL.vertices, WALL.faces, parts=[sc.Lava()]), "parts"),
        (lambda: sc.Unified.find("hull", assets="maps"), "sl.Assets"),
        (lambda: outline(depth=1), "fx.Outline"),
        (with_bare_light, "PointLight"),
        (lambda: draw(custom(refine=lambda *_: None)), "refine"),
        (lambda: draw(custom(surface=lambda _, f: sc.Finish(sc.cells(f.uv.x)))), "Vec2 or a Vec3"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(sl.Error, match=message):
        mistake()


@pytest.mark.gl
def test_any_number_of_samples_smooths_edges():
    white = flat("white")
    np.testing.assert_array_equal(draw(white, samples=3), draw(white, samples=2))
    assert len(np.unique(draw(white, samples=3))) > len(np.unique(draw(white)))


@pytest.mark.gl
def test_plain_numbers_are_flat_bumps_and_normals():
    def level(_, fragment):
        return sc.Finish(normal=fragment.bumped(0))

    def blended(_, fragment):
        return sc.Finish(normal=fragment.from_tangent_space(sc.blend_normals((0, 0, 1), (0, 0, 1))))

    plain = draw(custom(surface=lambda *_: sc.Finish()))
    for surface in (level, blended):
        np.testing.assert_allclose(draw(custom(surface=surface)).astype(int), plain, atol=1)


@pytest.mark.gl
def test_a_class_that_blends_shows_the_alpha_that_it_computes():
    glass = custom(alpha_mode="blend", surface=lambda *_: sc.Finish(alpha=0.25))
    world = alone(BALL, glass)
    world.background = (0, 0, 0, 0)
    assert world.render(FRONT, SIZE)[5, 8, 3] == 64


def command(folder, name, *options):
    (model := folder / "a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    return CliRunner().invoke(app, ["render", str(model), str(folder / name), "--size", "32x24", *options])


def test_the_command_says_that_a_video_needs_a_turntable(tmp_path):
    assert "--turntable" in str(command(tmp_path, "a.mp4").exception)


@pytest.mark.gl
@pytest.mark.parametrize("look", [(), ("--look", "Bloom()")])
def test_the_command_keeps_hdr_in_an_exr(tmp_path, look):
    lamp = "Surface(base_color='black', lit=False, emissive='white', emissive_strength=8)"
    assert command(tmp_path, "a.exr", "--material", lamp, *look).exit_code == 0
    assert sl.load_image(tmp_path / "a.exr")[..., :3].max() > 2.4  # 8, encoded
