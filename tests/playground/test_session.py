"""What the playground does, with no window."""

import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shadeloom as sl
from shadeloom import fx
from shadeloom.looks.known import listed_effects
from shadeloom.playground.document import Document
from shadeloom.playground.python_text import as_python
from shadeloom.playground.session import Session
from shadeloom.playground.subjects import SCENES
from shadeloom.playground.values import new_effect, starter, typed
from shadeloom.playground.viewport import Viewport

from support import noise, run_python
from support.catalogue import EFFECTS

MINE = """
import shadeloom as sl
from shadeloom import lang

class Paint(sl.Effect):
    red: float = 0.2
    green: float = 0.2

    def shade(self, source, pixel):
        return lang.vec4(self.red, self.green, 0.2, 1)
"""


def drawn(session):
    session.update()
    return session.player.result


def color(session):
    return drawn(session)[0, 0].tolist()


def flat_cube(rgb):
    return "LUT_3D_SIZE 2\n" + f"{rgb}\n" * 8


def test_a_script_is_reloaded_and_keeps_what_was_set(photo):
    Path("mine.py").write_text(MINE)
    session = Session("photo.png", "Blend(Paint(red=1))", effects=("mine.py",))
    assert color(session) == [255, 51, 51]
    Path("mine.py").write_text(MINE.replace("0.2", "0.4"))  # of the same size, within a second
    assert color(session) == [255, 102, 102]
    assert not session.document.unsaved
    for broken, words in ("class (", "SyntaxError"), (MINE.replace("self.red,", "1 / 0,"), "line 10: Zero"):
        Path("mine.py").write_text(broken)
        assert color(session) == [255, 102, 102]
        assert words in "".join(session.messages())
    Path("mine.py").write_text(MINE)
    assert (color(session), session.messages()) == ([255, 51, 51], [])


def test_a_lut_is_reloaded_even_after_it_was_missing(photo):
    Path("grade.cube").write_text(flat_cube("1 0 0"))
    session = Session("photo.png", "grade.cube")
    assert color(session) == [255, 0, 0]
    Path("grade.cube").unlink()
    assert color(session) == [255, 0, 0]
    assert "grade.cube" in session.messages()[0]
    Path("grade.cube").write_text(flat_cube("0 1 0"))
    assert (color(session), session.messages()) == ([0, 255, 0], [])


@pytest.mark.gl
def test_a_shader_is_reloaded_while_paused_and_brings_its_uniforms(photo):
    shader = "{} void mainImage(out vec4 c, in vec2 xy) {{ c = vec4({}, 0, 0, 1); }}".format
    Path("a.glsl").write_text(shader("", "1"))
    session = Session("photo.png", "a.glsl")
    for _ in range(8):
        assert color(session) == [255, 0, 0]
    Path("a.glsl").write_text(shader("", "oops"))
    assert color(session) == [255, 0, 0]
    assert "oops" in session.messages()[0]
    Path("a.glsl").write_text(shader("uniform float red = 0.2;", "red"))
    assert (color(session), session.messages()) == ([51, 0, 0], [])
    assert "red" in session.document.look[0].parameters
    assert not session.document.unsaved


def test_a_look_file_is_reloaded_but_not_over_changes(photo):
    Path("a.look").write_text("Flash('red')")
    session = Session("photo.png", "a.look")
    drawn(session)
    Path("a.look").write_text("Flash('lime')")
    assert color(session) == [0, 255, 0]
    Path("a.look").write_text("Flash(")
    assert (color(session), len(session.messages())) == ([0, 255, 0], 1)

    session.assign(session.document.look[0], "color", "white")
    Path("a.look").write_text("Flash('blue')")
    assert (color(session), session.newer_look) == ([255, 255, 255], fx.Flash("blue"))
    session.take_newer_look()
    assert (color(session), session.document.unsaved) == ([0, 0, 255], False)

    session.assign(session.document.look[0], "color", "red")
    session.save_look(Path("a.look"))
    session.assign(session.document.look[0], "color", "lime")
    assert (color(session), session.newer_look) == ([0, 255, 0], None)  # its own saving is no news


def test_an_animation_opens_at_its_first_frame(photo):
    sl.save_animation([np.full((4, 4, 3), grey, np.uint8) for grey in (10, 200)], "a.gif")
    assert color(Session("a.gif"))[:3] == [10] * 3


def test_the_picture_is_reloaded(photo):
    session = Session("photo.png")
    drawn(session)
    sl.save_image(photo[:50], "photo.png")
    np.testing.assert_array_equal(drawn(session), photo[:50])


@pytest.mark.parametrize(
    ("look", "moves"),
    [("Hsv(20)", False), ("Ripple()", True), ("Hsv(Keys({0: 0, 9: 90}))", True), ("Shockwaves()", False)],
)
def test_only_a_look_that_moves_is_drawn_again(photo, look, moves):
    time.sleep(0.1)  # a file that has only just been written is read again
    session = Session("photo.png", look)
    for _ in range(8):
        session.update(0.05)
    before = session.player.drawings
    session.update(0.05)
    assert session.player.drawings - before == moves
    expected = sl.parse_look(look).apply(photo, time=session.player.time)
    np.testing.assert_array_equal(session.player.result, expected)


def test_a_click_uses_the_looks_own_waves_and_leaves_them_as_they_were(photo):
    session = Session("photo.png", "Shockwaves('fire', origin=(30, 0))", time=1)
    drawn(session)
    session.player.send_wave(0.5, 0.25)
    session.update(0.2)
    expected = fx.Shockwaves("fire", waves=[(80, 30, 1, 100, 15, 16 / 6)]).apply(photo, time=1.2)
    np.testing.assert_array_equal(session.player.result, expected)
    assert session.document.look == fx.Shockwaves("fire", origin=(30, 0))


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.gl] * (name in ("lava", "ice", "gold"))) for name in SCENES],
)
def test_each_scene_draws(name):
    session = Session(name)
    assert drawn(session).std() > 0.02 * drawn(session).max()
    assert (session.messages(), session.has_scene_look) == ([], True)


def test_arguments(photo):
    assert (Session("Hsv(20)").name, Session("Hsv(20)").document.look) == ("lake", fx.Hsv(20))
    Path("empty.py").write_text("")
    for arguments, words in (
        (["lakes"], "did you mean 'lake'"),
        (["photo.png", "empty.py"], "defines no effect"),
    ):
        with pytest.raises(sl.Error, match=words):
            Session(*arguments)


@pytest.mark.parametrize("cls", EFFECTS)
def test_every_effect_can_be_added_saved_and_copied(cls, tmp_path):
    document = Document(sl.Chain())
    document.add(effect := new_effect(cls))
    for name, parameter in cls.parameters.items():
        if parameter.slider and parameter.optional:
            setattr(effect, name, starter(parameter))
    document.save(tmp_path / "a.look")
    assert sl.load_look(tmp_path / "a.look") == effect
    names = {f"{cls.__name__}_{name}".lower(): getattr(effect, name) for name in cls.parameters}
    exec(as_python(document.look), names)
    assert names["look"] == effect


def test_the_list_to_add_from_has_users_effects_and_no_internal_one(photo):
    Path("mine.py").write_text(MINE)
    Session("photo.png", "mine.py")
    assert {"Paint", "Bloom"} <= listed_effects().keys()
    assert not {"Chain", "Coloring"} & listed_effects().keys()


def test_copied_python_runs_in_a_new_program(photo):
    Path("mine.py").write_text(MINE)
    text = "Blend(Paint(red=Keys({0: 0.0, 1: 1.0})) | Blur()) | Chain(Hsv(), enabled=False) | Tint('red')"
    session = Session("photo.png", text, effects=("mine.py",))
    assert run_python(as_python(session.document.look) + "print(look)").strip() == repr(session.document.look)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("fire", "fire"),
        ("my maps/sky-2.png", "my maps/sky-2.png"),
        ("maps/sky.png", "maps/sky.png"),
        ("sky (1).png", "sky (1).png"),
        ("#ff8000", "#ff8000"),
        (" ", None),
        ("['red', (0, 0, 255)]", ["red", (0, 0, 255)]),
        ("Blur(3) | Hsv()", fx.Blur(3) | fx.Hsv()),
    ],
)
def test_typed_values(text, value):
    assert typed(fx.GradientMap.parameters["gradient"], text) == value


def test_typed_code_is_never_run(photo):
    with pytest.raises(sl.Error):
        typed(fx.GradientMap.parameters["gradient"], "open('made', 'w')")
    assert not Path("made").exists()


@given(st.lists(st.tuples(st.sampled_from(["add", "remove", "move", "set"]), st.integers(0, 99)), max_size=8))
def test_undo_and_redo_retrace_every_step(steps):
    document = Document(fx.Hsv() | fx.Yiq())
    history = [repr(document.look)]
    for step, number in steps:
        if step == "add" or not len(document.look):
            document.add(fx.Hsv(number))
        elif step == "set":
            document.look[number % len(document.look)].hue = number
            document.touch()
        elif step == "move":
            document.move(number % len(document.look), 0)
        else:
            document.remove(number % len(document.look))
        document.settle()
        history += [repr(document.look)] * (repr(document.look) != history[-1])
    for travel, texts in (document.undo, history[-2::-1]), (document.redo, history[1:]):
        for text in texts:
            travel()
            assert (repr(document.look), document.unsaved) == (text, text != history[0])


def test_zooming_keeps_the_point_under_the_mouse_and_pixels_square():
    viewport, picture = Viewport(), noise(30, 40, 3)
    viewport.size, viewport.picture = (100, 80), (40, 30)
    shown = viewport.compose(picture, picture)
    np.testing.assert_array_equal(shown[10:70, 10:90, :3], picture.repeat(2, 0).repeat(2, 1))
    place = viewport.place((30, 20))
    viewport.zoom_to(9, (30, 20))
    assert viewport.place((30, 20)) == pytest.approx(place, abs=0.01)
