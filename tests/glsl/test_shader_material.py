import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

import shadeloom as sl
from shadeloom import scene as sc
from shadeloom.scene.shader_material import ShaderMaterial

from support import smooth
from support.archives import write
from support.fixed_function import SOURCES, Original

pytestmark = pytest.mark.gl
SIZE = (96, 72)
CAMERA = sc.Camera((1, 1, 3), target=(0, 0, 0), fov=45)
VERTEX = """void main() {
    gl_Position = ftransform();
    gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0;
    gl_FrontColor = vec4(2.0, 0.5, 0.0, 1.0);
}"""
MAPS = {
    "diffuse": smooth(32, 32, seed=1),
    "glow": smooth(32, 32, seed=2) // 6,
    "specular": smooth(32, 32, seed=3),
    "normal": smooth(32, 32, seed=4) // 2 + 64,
    "environment": np.stack([smooth(16, 16, seed=seed) // 3 for seed in range(6)]),
}


@pytest.fixture(scope="module")
def original(samples, tmp_path_factory):
    """The files have no-break spaces, which the driver alone refuses."""
    plain = {each.name: each.read_bytes().replace(b"\xc2\xa0", b" ") for each in SOURCES.glob("*.sdr")}
    with ThreadPoolExecutor(1) as thread, pytest.MonkeyPatch.context() as patch:
        patch.setattr("support.fixed_function.SOURCES", write(tmp_path_factory.mktemp("original"), plain))
        drawer = thread.submit(Original, SIZE).result()
        yield lambda work: thread.submit(work, drawer).result()


@pytest.mark.parametrize(
    ("maps", "lit", "fog", "lights"),
    [
        ([], False, False, 1),
        ([], True, False, 8),
        (["diffuse", "glow"], True, True, 0),
        (["normal", "specular"], True, False, 3),
        (list(MAPS), True, True, 2),
    ],
)
def test_freespaces_shaders_match_the_compatibility_profile(original, maps, lit, fog, lights):
    maps, rng = {name: MAPS[name] for name in maps}, np.random.default_rng(lights)
    world, mesh = sc.Scene(fog=sc.Fog((0.2, 0.4, 0.6), 1, 4) if fog else None), sc.Mesh.sphere()
    material = ShaderMaterial("main", assets=sl.Assets([SOURCES]), lit=lit, shininess=20, **maps)
    world.add(mesh, material, position=(0.2, 0, 0), scale=(1, 0.8, 0.9))
    model = np.array([[1, 0, 0, 0.2], [0, 0.8, 0, 0], [0, 0, 0.9, 0], [0, 0, 0, 1]])
    described = []
    for index in range(8):
        place, color = (
            rng.uniform(1, 4, 3) * rng.choice([-1, 1], 3),
            rng.uniform(0.1, 0.4, 3) * (index < lights),
        )
        described.append(((*place, index > 0), color, 9))
        if index < lights:
            world.add(
                sc.PointLight(place, tuple(color), 9) if index else sc.DirectionalLight(-place, tuple(color))
            )

    def draw(drawer):
        drawer.material(
            lit=lit, fog=((0.2, 0.4, 0.6, 1), 1, 4) if fog else None, shininess=20, alpha_spec=True, **maps
        )
        drawer.mesh(mesh)
        return drawer.draw(CAMERA.view(), CAMERA.projection(4 / 3), [model], described)

    expected, ours = original(draw)[..., :3], world.render(CAMERA, SIZE)[..., :3]
    assert expected.any(-1).mean() > 0.1
    assert (abs(ours.astype(int) - expected) <= 1).mean() >= 0.999


def centre(material, *things, time=0.0, **setting):
    world = sc.Scene(**setting)
    world.add(sc.Mesh.sphere(), material)
    for thing in things:
        world.add(thing)
    return world.render(CAMERA, out=np.empty((9, 9, 4), np.float32), time=time)[4, 4].tolist()


def showing(value, head="", **parameters):
    return ShaderMaterial((VERTEX, f"{head}\nvoid main() {{ gl_FragColor = vec4({value}); }}"), **parameters)


def test_flags_follow_the_maps():
    names = ["LIGHT", "DIFFUSE_MAP", "GLOW_MAP", "SPEC_MAP", "NORMAL_MAP", "HEIGHT_MAP", "ENV_MAP", "FOG"]
    head = "".join(f"#ifndef FLAG_{each}\n#define FLAG_{each} 0\n#endif\n" for each in names)
    total = " + ".join(f"FLAG_{each} * {2**bit}" for bit, each in enumerate(names))
    material = showing(f"{total}, SHADER_MODEL, EXTRA, 1", head, defines={"EXTRA": 7})
    assert centre(material) == [1, 3, 7, 1]
    material.lit, material.height, material.glow, material.shader_model = False, MAPS["glow"], MAPS["glow"], 2
    assert centre(material, fog=sc.Fog()) == [4 + 32 + 128, 2, 7, 1]


def test_the_fixed_function_state():
    assert centre(showing("gl_Color")) == [1, 0.5, 0, 1]
    lights = sc.SpotLight((1, 1, 3), (-1, -1, -3), angle=60, radius=5), sc.DirectionalLight()
    read = "n_lights, gl_LightSource[1].spotCosCutoff, -gl_LightSource[1].spotDirection.z, 1"
    assert centre(showing(read, "uniform int n_lights;"), *lights) == pytest.approx([1, 0.5, 1, 1])
    read = "gl_Fog.scale, gl_FrontMaterial.shininess, gl_FrontLightModelProduct.sceneColor.r, 1"
    assert centre(showing(read), fog=sc.Fog(start=1, end=5)) == pytest.approx([0.25, 80, 0.09 + 0.47**2, 1])


def test_uniforms_are_live_and_not_shared():
    head = "uniform float gain = 2.0, time; uniform sampler2D dirt, unset;"
    read = "gain, time + texture2D(unset, vec2(0)).r, texture2D(dirt, gl_TexCoord[0].st).b, 1"
    first, second = (showing(read, head, dirt=np.full((2, 2), 255, np.uint8)) for _ in range(2))
    first.gain = 5
    assert (centre(first, time=3), centre(second)) == ([5, 3, 1, 1], [2, 0, 1, 1])


def test_alpha_modes():
    assert centre(showing("1, 0, 0, 0.25")) == [1, 0, 0, 1]
    assert centre(showing("1, 0, 0, 0.25", alpha_mode="blend")) == [0.25, 0, 0, 1]
    assert centre(showing("1, 0, 0, 0.25", alpha_mode="mask")) == [0, 0, 0, 1]


def test_loading_and_reloading_through_an_archive(tmp_path):
    Image.new("RGB", (1, 1), "lime").save(lime := io.BytesIO(), "TGA")
    fragment = "uniform sampler2D sBasemap;\nvoid main() { gl_FragColor = texture2D(sBasemap, vec2(0)); }"
    files = {
        "data/effects/main-v.sdr": VERTEX,
        "data/effects/Main-F.sdr": fragment,
        "data/maps/hull.tga": lime.getvalue(),
    }
    material = ShaderMaterial("main", assets=write(tmp_path, {"core.vp": files}), diffuse="hull")
    assert centre(material) == [0, 1, 0, 1]
    write(tmp_path, {"data/effects/main-f.sdr": fragment.replace("vec2(0))", "vec2(0)).grba")})
    assert centre(material) == [1, 0, 0, 1]
    write(tmp_path, {"data/effects/main-v.sdr": VERTEX.replace("ftransform", "oops")})
    assert centre(material) == [1, 0, 0, 1] and "main-v.sdr', line 2" in str(material.error)
    with pytest.raises(sl.Error, match=r"main-v\.sdr', line 2: .*oops"):
        centre(ShaderMaterial("main", assets=tmp_path))
    with pytest.raises(sl.Error, match=r"no 'other-v\.sdr'"):
        ShaderMaterial("other", assets=tmp_path)
