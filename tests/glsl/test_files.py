import io
import pickle

import numpy as np
import pytest
from PIL import Image

import shadeloom as sl
from shadeloom import fx

from support.archives import write

pytestmark = pytest.mark.gl
BLANK = np.zeros((2, 2, 4), np.float32)
MAIN = "void mainImage(out vec4 c, vec2 p) { c = vec4(VALUE); }\n"


def drawn(effect):
    return effect.apply(BLANK)[0, 0, 0]


def from_files(folder, files, **options):
    return fx.Glsl(write(folder, files) / "a.frag", **options)


def test_includes(tmp_path):
    files = {
        "a.frag": '#include "lib/one.glsl"\n#include <two.glsl>\n// #include "no"\n'
        '#if 0\n#include "no"\n#endif\n' + MAIN,
        "lib/one.glsl": '\ufeff#pragma\xa0once\r\n#include "../two.glsl"\r\n'
        "#define VALUE two() \\\r\n + 1. // é",
        "two.glsl": '#ifndef TWO\n#define TWO\n#include "lib/one.glsl"\nfloat two() { return 2.; }\n#endif',
    }
    assert drawn(from_files(tmp_path, files)) == 3


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"a.frag": '\n#include "b.glsl"\n' + MAIN, "b.glsl": "/* one\ntwo */\n\tfloat x = oops;"},
            r"b\.glsl', line 3: .*oops.*'float x = oops;', included from '.*a\.frag', line 2",
        ),
        (
            {
                "a.frag": '#version 120\n#if 0\n#include "b"\n#endif\n#include "b"\nfloat x = oops;\n' + MAIN,
                "b": "\n\n",
            },
            r"a\.frag', line 6: .*oops",
        ),
        (
            {"a.frag": "#define F(a, b) a\nfloat y = F(1.,\n2.\n);\nfloat x = oops;\n" + MAIN},
            "line 5: .*oops",
        ),
        ({"a.frag": "void main() {\n  gl_FragColor = vec4(1);\n"}, "line 2: .*missing"),
        ({"a.frag": "float f();\nvoid main() { gl_FragColor = vec4(f()); }"}, r"a\.frag' does not link"),
        ({"a.frag": "\n/* open"}, "line 2: this comment never ends"),
        ({"a.frag": ""}, "no main"),
        ({"a.frag": MAIN.encode("utf-16")}, "not UTF-8"),
        ({"a.frag": "void main() { gl_Position = vec4(0); }"}, "vertex shader"),
        ({"a.frag": "uniform samplerCube s;" + MAIN.replace("VALUE", "texture(s, p.xyy)")}, "sampler2D"),
        (
            {"a.frag": '#include "b"', "b": '\n#include "a.frag"'},
            r"line 2: .*cycle \('a.frag' -> 'b' -> 'a.frag'",
        ),
        ({"a.frag": '#if 1\n#include "gone"\n#endif\n' + MAIN}, "line 2: there is no 'gone'"),
        ({"a.frag": '#include "../up"'}, "outside the search path"),
        (
            {"a.frag": '#include "0"', "20": "", **{f"{i}": f'#include "{i + 1}"\n' * 2 for i in range(20)}},
            "limits",
        ),
        ({}, "no such file"),
    ],
)
def test_errors_name_the_users_own_file_and_line(tmp_path, files, message):
    with pytest.raises(sl.Error, match=message):
        drawn(from_files(tmp_path, files))


@pytest.fixture
def game(tmp_path):
    Image.new("L", (1, 1), 255).save(white := io.BytesIO(), "PNG")
    packed = {
        "data/effects/post.sdr": '#include "Gain.sdr"\n'
        + MAIN.replace("VALUE", "GAIN * texture(iChannel1, p)"),
        "data/effects/gain.sdr": "#define GAIN 2.",
        "data/maps/white.png": white.getvalue(),
    }
    write(tmp_path, {"base/core.vp": packed, "mod/readme": "hello"})
    return sl.Assets([tmp_path / "mod", tmp_path / "base"])


def test_everything_loads_through_assets_and_a_new_override_takes_effect(game, tmp_path):
    effect = fx.Glsl("post.sdr", assets=game, iChannel1="white")
    assert drawn(effect) == drawn(sl.parse_look(repr(effect))) == 2
    write(tmp_path, {"mod/data/effects/gain.sdr": "#define GAIN 5."})
    assert drawn(effect) == 5


def test_look_files_keep_paths_and_asset_names(game, tmp_path):
    sl.save_image(np.full((1, 1), 255, np.uint8), tmp_path / "white.png")
    loose = from_files(
        tmp_path,
        {"a.frag": MAIN.replace("VALUE", "texture(iChannel1, p) * 7.")},
        iChannel1=tmp_path / "white.png",
    )
    for effect, expected in ((loose, 7), (fx.Glsl("post.sdr", assets=game, iChannel1="white.png"), 2)):
        sl.save_look(effect, tmp_path / "mod" / "saved.look")
        assert drawn(sl.load_look(tmp_path / "mod" / "saved.look")) == expected


def test_reloading(tmp_path, caplog):
    effect = from_files(tmp_path, {"a.frag": '#include "b"\n' + MAIN, "b": "#define VALUE 1"})
    look, frozen = fx.Vignette(0) | effect, fx.Glsl(tmp_path / "a.frag", reload=False)
    assert drawn(look) == 1
    write(tmp_path, {"b": "#define VALUE 2"})
    assert not hasattr(frozen, "anything")
    assert (drawn(look), drawn(frozen), effect.error) == (2, 1, None)
    assert drawn(pickle.loads(pickle.dumps(look))) == 2

    for broken, message in [("#define VALUE 3\noops", "oops"), ('#include "c"', "no 'c'")]:
        caplog.clear()
        write(tmp_path, {"b": broken})
        assert drawn(look) == drawn(look) == 2
        assert message in str(effect.error) and len(caplog.records) == 1 and message in caplog.text

    write(tmp_path, {"c": "uniform float VALUE = 4.;"})
    assert (drawn(look), effect.error) == (4, None)
    effect.VALUE = 5
    assert drawn(look) == 5
    (tmp_path / "a.frag").unlink()
    assert drawn(look) == 5 and "no such file" in str(effect.error)


def test_an_edit_may_change_the_dialect_or_a_uniforms_type(tmp_path):
    effect = from_files(tmp_path, {"a.frag": "uniform float VALUE;" + MAIN}, VALUE=1)
    assert drawn(effect) == 1
    write(
        tmp_path,
        {"a.frag": "uniform vec4 VALUE; varying vec4 v_vColour; void main() { gl_FragColor = VALUE; }"},
    )
    assert drawn(effect) == 1 and "takes 4 numbers" in str(effect.error)
    effect.VALUE = (6, 0, 0, 0)
    assert (drawn(effect), effect.error) == (6, None)
