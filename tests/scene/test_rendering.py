import gc

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx
from shadeloom import scene as sc
from shadeloom.scene.drawing import Drawing, Shot

from support import assert_close, noise, run_python
from support.scenes import BALL, FRONT, WALL, alone, flat, floats, probe, unit

pytestmark = pytest.mark.gl


def test_a_texture_comes_out_upright_and_exact():
    image = noise(64, 64, 3)
    picture = alone(WALL, sc.Unified(diffuse=sc.Texture(image, filter="nearest"), lit=False)).render(
        FRONT, (64, 64)
    )
    assert picture.dtype == np.uint8 and picture.flags.c_contiguous and (picture[..., 3] == 255).all()
    np.testing.assert_array_equal(picture[..., :3], image)


def test_an_empty_scene_is_its_background():
    assert (
        sc.Scene(background="#102030").render(FRONT, (5, 3)) == np.full((3, 5, 4), (16, 32, 48, 255))
    ).all()


def test_perspective_has_a_vertical_field_of_view():
    world = alone(BALL, flat("white"), position=(1.5, 0.5, -1), scale=0.1)
    rows, columns = np.nonzero(world.render(sc.Camera((0, 0, 4), fov=60), (200, 100))[..., 0])
    zoom = 50 / np.tan(np.radians(30)) / 5
    np.testing.assert_allclose(
        [columns.mean() + 0.5, rows.mean() + 0.5], [100 + 1.5 * zoom, 50 - 0.5 * zoom], atol=0.4
    )


@pytest.mark.parametrize("scale", [(1, 0.5, 2), (-1, 0.5, 2), (-1, -0.5, 2)])
def test_a_placed_mesh_is_the_mesh_with_its_vertices_moved(scale):
    from scipy.spatial.transform import Rotation

    matrix = Rotation.from_euler("xyz", (20, 50, -70), degrees=True).as_matrix() * scale
    faces, side = BALL.faces[:, :: int(np.sign(np.prod(scale)))], np.sign(np.prod(scale))
    tangents = np.column_stack([BALL.tangents[:, :3] @ matrix.T, BALL.tangents[:, 3] * side])
    moved = sc.Mesh(
        BALL.vertices @ matrix.T + 0.2, faces, BALL.normals @ np.linalg.inv(matrix), tangents=tangents
    )
    material = probe(lambda fragment: fragment.normal + fragment.bitangent * 0.5 + 2)
    placed = alone(BALL, material, position=(0.2,) * 3, rotation=(20, 50, -70), scale=scale)
    assert (abs(floats(placed) - floats(alone(moved, material))).max(-1) > 1e-2).mean() < 0.002


def test_everything_is_live_and_numbers_compile_nothing(monkeypatch):
    from shadeloom.scene import tracing

    image = np.full((4, 4, 3), 100, np.uint8)
    world = alone(BALL, sc.Unified(diffuse=image), sc.PointLight((0, 0, 3)), setting={"fog": sc.Fog()})
    (ball,), (light,), seen = world.objects, world.lights, [floats(world)]
    monkeypatch.setattr(tracing, "trace", None)
    changes = [
        (ball, "position", (0.3, 0, 0)),
        (ball, "scale", (1, 0.5, 1)),
        (ball, "rotation", (0, 0, 40)),
        (ball.material, "shininess", 3),
        (light, "color", "red"),
        (light, "position", (2, 0, 3)),
        (world.fog, "end", 9),
        (world, "ambient", "blue"),
        (ball, "material", sc.Unified(diffuse=image, color="lime")),
    ]
    for change in changes:
        setattr(*change)
        seen.append(floats(world))
    image[..., 1] = 250
    seen.append(floats(world))
    assert len({each.tobytes() for each in seen}) == len(seen)
    world.remove(ball)
    assert not floats(world)[..., :3].any()


def test_shared_meshes_are_one_draw_and_unseen_ones_are_left_out():
    world, material = sc.Scene(), sc.Unified()
    for x in range(100):
        world.add(BALL, material, position=(0, 0, -x))
        world.add(BALL, material, position=(0, 0, 9 + x))
    assert [
        draw.instances for draw in Drawing(world, world.objects, [], Shot.of(FRONT, (8, 8), 0)).draws()
    ] == [100]


@pytest.mark.parametrize("order", [1, -1])
def test_translucent_things_blend_from_the_back(order):
    world = sc.Scene(background="transparent")
    for color, z in [((1.0, 0, 0, 0.5), 1), ((0, 1.0, 0, 0.5), 0.5)][::order]:
        world.add(WALL, flat(color), position=(0, 0, z))
    assert_close(floats(world)[9, 9], np.array([2 / 3, 1 / 3, 0, 0.75]))
    world.add(WALL, flat("blue"), position=(0, 0, 0.7))
    assert_close(world.render(FRONT, (8, 8))[4, 4], np.array([0.5, 0, 0.5, 1]))


def test_a_mask_cuts_holes_that_show_what_is_behind():
    holes = sc.Texture(np.array([[(255, 0, 0, 200), (255, 0, 0, 50)]], np.uint8), filter="nearest")
    world = alone(WALL, sc.Unified(diffuse=holes, lit=False, alpha_mode="mask"))
    world.add(WALL, flat("blue"), position=(0, 0, -1), scale=2)
    assert world.render(FRONT, (8, 8))[4, [1, 6]].tolist() == [[255, 0, 0, 255], [0, 0, 255, 255]]


def test_backs_are_drawn_only_if_asked_and_then_face_the_eye():
    for double_sided in (False, True):
        material = probe(lambda fragment: fragment.normal, double_sided=double_sided)
        assert floats(alone(WALL, material, rotation=(0, 180, 0)))[9, 9, 2] == pytest.approx(
            float(double_sided)
        )


def test_samples_smooth_edges_without_a_dark_fringe():
    world = alone(WALL, flat("orange"), rotation=(0, 0, 20), scale=0.5, setting={"background": "transparent"})
    rough, fine = (world.render(FRONT, (64, 64), samples=count) for count in (1, 64))
    assert set(rough[..., 3].ravel()) == {0, 255} and len(set(fine[..., 3].ravel())) > 3
    assert fine[..., 3].mean() / 255 == pytest.approx(0.25, abs=0.003)
    assert (fine[fine[..., 3] > 0][:, :3] == (255, 165, 0)).all()


def test_mipmaps_average_a_distant_texture():
    checks = (np.indices((256, 256)).sum(0) % 2 * 255).astype(np.uint8)
    assert_close(
        floats(alone(WALL, sc.Unified(diffuse=checks, lit=False)), side=23)[..., 0], np.full((23, 23), 0.5), 1
    )


@pytest.mark.parametrize(
    ("wrap", "row"), [("repeat", [0, 1, 0, 1]), ("mirror", [0, 1, 1, 0]), ("clamp", [0, 1, 1, 1])]
)
def test_wrapping(wrap, row):
    texture = sc.Texture(np.array([[0.0, 1.0]]), wrap, filter="nearest", scale=(2, 1))
    assert floats(alone(WALL, sc.Unified(diffuse=texture, lit=False)), side=4)[0, :, 0].tolist() == row


def test_the_look_gets_light_above_white_and_may_change_the_size():
    class Dim(sl.Effect):
        def shade(self, source, pixel):
            return source.here * (0.1, 0.1, 0.1, 1) + pixel.time * 0.1

    world = alone(WALL, flat((6.0, 3.0, 0.0)))
    assert_close(world.render(FRONT, (4, 4), look=Dim(), time=1)[0, 0], np.array([0.7, 0.4, 0.1, 1]))
    assert world.render(FRONT, (4, 4), look=fx.Scale(size=(12, 12))).shape == (12, 12, 4)


def test_effects_on_gl_are_undisturbed_afterwards():
    world, frame = alone(BALL, sc.Unified(diffuse=noise(8, 8), double_sided=True)), noise(9, 9)
    world.render(FRONT, (8, 8), samples=4)
    np.testing.assert_array_equal(sl.Chain().apply(frame, backend="gl"), frame)


@pytest.mark.parametrize(
    "material", [sc.Unified(normal=noise(4, 4), height=noise(4, 4)), sc.Surface(), sc.Ice()]
)
def test_degenerate_triangles_and_missing_attributes_leave_no_holes(material):
    vertices = [*WALL.vertices * 2, (0, 0, 1), (0, 0, 1), (0.5, 0, 1), (1, 0, 1), (7, 7, 7)]
    faces = [*WALL.faces, (4, 5, 6), (4, 6, 7), (0, 0, 1), (4, 4, 4)]
    for given in ({}, {"normals": np.zeros((9, 3)), "uvs": np.zeros((9, 2))}):
        picture = floats(
            alone(sc.Mesh(vertices, faces, **given), material, sc.PointLight((0, 0, 2))), side=16
        )
        assert np.isfinite(picture).all() and picture[..., :3].min() > 0.05


def test_a_flattened_object_keeps_its_normals():
    picture = floats(alone(BALL, probe(lambda fragment: fragment.normal), scale=(1, 1, 0)))
    assert_close(unit(picture[30, 28, :3]), np.array([0, 0, 1]))


def test_what_is_dropped_is_freed():
    from shadeloom.backends.gl import contexts

    def kept_after_a_scene():
        alone(sc.Mesh.cube(), sc.Unified(diffuse=noise(4, 4))).render(FRONT, (4, 4))
        gc.collect()
        return contexts.run(lambda device: len(device._kept), hosted=False)

    first = kept_after_a_scene()
    assert max(kept_after_a_scene() for _ in range(4)) <= first


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: sc.Mesh(np.eye(3), [(0, 1, 3)]), "face 0 has index 3, but there are 3 vertices"),
        (lambda: sc.Mesh(np.eye(3), [(0, 1, -1)]), "index -1"),
        (lambda: sc.Mesh(np.eye(3), [(0, 1, 2.5)]), "astype"),
        (lambda: sc.Mesh(np.eye(3) * np.nan, [(0, 1, 2)]), "NaN"),
        (lambda: sc.Mesh(np.eye(3), [(0, 1, 2)], uvs=[(0, 0)]), "1 uvs for 3 vertices"),
        (lambda: sc.Mesh(np.eye(3), [(0, 1, 2, 0)]), r"\(n, 3\)"),
        (lambda: sc.Mesh.sphere(segments=10**6), "segments"),
        (lambda: sc.Unified(diffuse="nowhere.png"), "Unified.diffuse.*nowhere.png.*check the path"),
        (lambda: sc.Unified(difuse=None), "did you mean 'diffuse'"),
        (lambda: sc.Unified(environment=noise(4, 4)), "six faces"),
        (lambda: sc.Scene().add(BALL, fx.Lava()), "expected a material"),
        (lambda: sc.Scene().add("ship.glb"), "Mesh.load"),
        (lambda: sc.Scene().add(BALL, position=(0, np.inf, 0)), "position.*finite"),
        (lambda: sc.Scene().render(sc.Camera((0, 0, 0)), (4, 4)), "move one"),
        (lambda: sc.Scene().render(FRONT, (0, 4)), "width, height"),
        (lambda: sc.Scene().render(FRONT), "width, height"),
        (lambda: sc.Scene().render(FRONT, (10**5, 10**5)), "limit"),
        (lambda: sc.Scene().render(FRONT, (4, 4), out=noise(5, 5)), "leave size out"),
        (lambda: sc.Scene().render(FRONT, (4, 4), samples=0), "samples"),
    ],
)
def test_mistakes_are_explained(mistake, message):
    with pytest.raises(sl.Error, match=message):
        mistake()


def test_without_a_driver_the_error_says_what_to_install():
    program = """
        import moderngl, shadeloom as sl
        from shadeloom import scene as sc
        def refuse(**settings): raise Exception("libEGL.so not loaded")
        moderngl.create_context = refuse
        try: sc.Scene().render(sc.Camera(), (4, 4))
        except sl.Error as error: print(error)
    """
    message = run_python(program)
    assert "install" in message and "cpu" not in message


def test_draws_on_a_window_with_the_hosts_textures_and_outlines(display):
    program = """
        import moderngl, numpy as np, pygame, shadeloom as sl
        from shadeloom import scene as sc
        from support import noise
        from support.scenes import BALL, FRONT, WALL, alone
        from support.windows import all_state, read_window
        pygame.display.set_mode((96, 64), pygame.OPENGL | pygame.DOUBLEBUF)
        context, image = moderngl.create_context(), noise(16, 16, 3)
        world = alone(BALL, sc.Unified(diffuse=image), sc.DirectionalLight())
        world.add(WALL, position=(0.5, 0.5, 1.5), scale=0.3)
        look = world.outline(world.objects[0], color="red", hidden_color="blue")
        expected = world.render(FRONT, (96, 64), look=look, samples=4)[..., :3]
        world.objects[0].material.diffuse = context.texture((16, 16), 3, image[::-1].tobytes())
        context.enable(moderngl.BLEND)
        context.screen.use()
        before = all_state()
        world.render(FRONT, look=look, samples=4, out=sl.Screen())
        assert all_state() == before
        found = read_window((96, 64))
        assert abs(found - expected.astype(int)).max() <= 1
    """
    run_python(program, display)


@pytest.mark.parametrize("alpha", [1.0, 0.5])
def test_materials_that_differ_in_numbers_share_a_draw_and_stay_live(alpha):
    rng, world, image = (
        np.random.default_rng(0),
        alone(WALL, flat("black"), sc.DirectionalLight()),
        noise(8, 8, 3),
    )
    balls = []
    for x, y in np.ndindex(3, 3):
        material = sc.Unified(diffuse=image, color=(*rng.random(3), alpha), shininess=rng.uniform(2, 50))
        balls.append(world.add(BALL, material, position=(x - 1, y - 1, 0.5), scale=0.3))
    assert len(Drawing(world, world.objects, [], Shot.of(FRONT, (8, 8), 0)).draws()) == 2
    balls[4].material.color = (0.0, 1.0, 0.0, alpha)
    together, apart = floats(world)[..., :3], 0
    for shown in balls:
        for ball in balls:
            ball.visible = ball is shown
        apart += floats(world)[..., :3]
    assert_close(together, apart, 0.05)


def test_many_materials_keep_time_exact():
    class Pulse(sc.Material):
        speed: float

        def shade(self, fragment):
            return sl.lang.vec4(sl.lang.fract(fragment.time * self.speed))

    world = sc.Scene()
    for index in range(9):
        world.add(WALL, Pulse(1 + index), position=(0, 0, -index))
    assert floats(world, time=1.8e9 + 0.25)[9, 9, 0] == 0.25


def test_maps_are_packed_into_fewer_textures_without_a_change(monkeypatch):
    from shadeloom.backends.gl.meshes.shaders import shaders
    from shadeloom.scene import packing

    maps = {
        name: noise(64, 64, 3, seed)[..., ::-1]
        for seed, name in enumerate(["diffuse", "glow", "specular", "normal"])
    }
    world = alone(BALL, sc.Unified(**maps), sc.DirectionalLight())

    def reads():
        graph = (
            Drawing(world, world.objects, world.lights, Shot.of(FRONT, (8, 8), 0)).draws()[0].shading.graph
        )
        return shaders(graph, varyings=30, relay=False).fragment.count("texture(")

    floats(world)
    maps["glow"][:32] = 0
    packed = reads(), floats(world)
    monkeypatch.setattr(packing, "alike", lambda images: tuple(range(len(images))))
    assert (packed[0], reads()) == (3, 4)
    assert_close(packed[1], floats(world), 0.01)


def test_keyframes_move_lights_cameras_and_materials():
    def picture(value, **options):
        light = sc.PointLight(value((0, 0, 3), (4, 0, 3)), value((1.0, 0, 0), (0, 0, 1.0)))
        world = alone(BALL, sc.Unified(shininess=value(2, 30)), light)
        return floats(world, sc.Camera(fov=value(30, 60)), **options)

    keyed = picture(lambda a, b: sl.Keys({0: a, 2: b}), time=2)
    np.testing.assert_array_equal(keyed, picture(lambda a, b: b))


def test_a_mesh_of_many_triangles_is_drawn_whole():
    world, dense = sc.Scene(), sc.Mesh.plane(2, 150)
    for x in (-1, 1):
        world.add(
            dense,
            world.objects[0].material if x > 0 else flat("white"),
            position=(x, 0, 0),
            rotation=(90, 0, 0),
        )
    assert world.render(sc.Camera((0, 0, 2)), (200, 100))[..., 0].all()
