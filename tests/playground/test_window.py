"""The playground, worked with a real mouse and keyboard."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import fx
from shadeloom.playground.values import new_effect, starter

from support.catalogue import EFFECTS

MINE = """
import shadeloom as sl
from shadeloom import lang

class Dim(sl.Effect):
    amount: float = sl.param(default=0.5, slider=(0, 1))

    def shade(self, source, pixel):
        return lang.vec4(source.here.rgb * self.amount, 1)
"""


def look_of(window):
    return sl.parse_look(window["look"])


def test_building_a_chain(play, photo):
    window = play("photo.png", "Hsv()")
    window.shows(photo)
    window.click("Hsv 0/hue/##hue", x=0.75)
    assert look_of(window).hue == pytest.approx(90, abs=12)

    window.click("Add effect")
    window.enter("tint")
    window.click("Tint 0/mode/##mode")
    window.click("Tint 0/mode/mix")
    window.click("Tint 0/strength/##strength")
    window.click("Tint 0/color/##color", x=0.3)
    window.enter("#20C040")
    hsv, tint = look_of(window)
    assert tint == fx.Tint("#20c040", "mix", tint.strength)
    assert tint.strength == pytest.approx(0.5, abs=0.05)
    window.shows((hsv | tint).apply(photo))

    window.click("Tint 0/up")
    window.shows((tint | hsv).apply(photo))
    window.click("Hsv 0/##enabled")
    window.shows(tint.apply(photo))
    window.click("Tint 0/\N{MULTIPLICATION SIGN}##remove")
    window.shows(photo)
    window.key("ctrl+z")
    window.shows(tint.apply(photo))
    window.click("Tint 0/strength/strength", button=3)
    assert look_of(window)[0].strength == 1
    assert window["milliseconds"] > 0


def test_curves_gradients_and_a_wrong_value(play, photo):
    window = play("photo.png", "Curves() | GradientMap('fire')")
    window.click("Curves 0/points/##use points")
    curve = "Curves 0/points/##points"
    window.drag(window.point(curve, 0.25, 0.75), window.point(curve, 0.3, 0.4))
    np.testing.assert_allclose(look_of(window)[0].points, [(0, 0), (0.3, 0.6), (0.5, 0.5), (1, 1)], atol=0.02)
    window.click("GradientMap 0/gradient/##gradient names")
    window.click("GradientMap 0/gradient/ice")
    assert look_of(window)[1].gradient == "ice"
    window.click("GradientMap 0/gradient/##gradient")
    window.enter("dusc")
    assert "did you mean 'dusk'" in window["errors"][0]
    window.click("Dismiss")
    window.shows(look_of(window).apply(photo))
    window.click("GradientMap 0/mask/...##mask")
    window.click("photo.png")
    window.click("Open")
    assert look_of(window)[1] == fx.GradientMap("ice", mask="photo.png")


def test_looking_closer(play, photo):
    sl.save_image(mask := photo[::-1], "mask.png")
    window = play("photo.png", "GradientMap('ice', mask='mask.png')")
    after = look_of(window).apply(photo)
    window.click("Before / after")
    window.drag(window.point("picture", y=0.2), window.point("picture", 0.3, 0.2))
    split = (window.point("picture", 0.3)[0] - window.point("picture", 0)[0] - window["picture"][0]) // 6
    seen = window.picture()
    assert window["zoom"] == 6
    np.testing.assert_array_equal(seen[5:, : split - 2], photo[5:, : split - 2])
    np.testing.assert_array_equal(seen[5:, split + 3 :], after[5:, split + 3 :])
    window.key("b")

    window.click("##view")
    window.click("GradientMap.mask")
    window.shows(mask)
    window.click("1:1")
    assert window["zoom"] == 1
    window.shows(mask)
    window.click("picture", button=4)
    assert window["zoom"] > 1

    for tab, expected in ("Plan", "1 pass"), ("GLSL", "#version 330 core"), ("LLVM IR", "define "):
        window.click(tab)
        window.until(lambda: expected in window["code"])  # noqa: B023


def test_a_click_sends_a_wave_that_time_moves(play, photo):
    window = play("photo.png")
    window.click("##time", x=0.2)
    assert (paused := window["time"]) == pytest.approx(2, abs=0.2)
    window.click("picture", 0.4, 0.5)
    window.until(lambda: (window.picture() != photo).any())
    rows, columns = np.nonzero((window.picture() != photo).any(axis=2))
    left = window.point("picture", 0.4)[0] - window.point("picture", 0)[0] - window["picture"][0]
    assert (columns.mean(), rows.mean()) == pytest.approx((left / window["zoom"], 60), abs=3)
    assert (window["time"], window["look"]) == (paused, "Chain()")
    window.key("space")
    window.shows(photo)
    window.close()
    assert window.process.wait(30) == 0


def test_a_broken_edit_shows_and_the_picture_stays(play, photo):
    Path("mine.py").write_text(MINE)
    window = play("photo.png", "mine.py")
    window.click("Dim 0/amount/##amount", x=0.001)
    window.shows(photo * 0)

    def alarm():
        red, green, _ = window.screen()[window.point("picture", 0, 0.99)[1], 500:1300].T.astype(int)
        return np.median(red - green) > 40

    assert not alarm()
    Path("mine.py").write_text(MINE.replace("rgb *", "rgb * nothing *"))
    window.until(alarm)
    assert "mine.py, line 9" in window["errors"][0]
    assert not window.picture()[:100].any()
    Path("mine.py").write_text(MINE.replace("rgb *", "bgr +"))
    window.shows(photo[..., ::-1])


def test_saving_and_asking_first(play, photo):
    Path("taken.png").write_text("precious")
    window = play("photo.png", "Hsv()")
    window.click("Hsv 0/hue/##hue", x=0.9)
    look = look_of(window)

    window.menu("File", "Save picture...")
    window.enter("taken")
    window.point("Replace")
    assert Path("taken.png").read_text() == "precious"
    window.click("Replace")
    np.testing.assert_array_equal(sl.load_image("taken.png"), look.apply(photo))

    window.menu("File", "Save as a LUT...")
    window.click("Save")
    assert np.abs(fx.Lut("lut.cube").apply(photo).astype(int) - look.apply(photo)).max() <= 2
    window.key("F12")
    window.click("Save")
    window.until(Path("screenshot.png").exists)
    np.testing.assert_array_equal(sl.load_image("screenshot.png")[200:700], window.screen()[200:700, :1440])

    window.menu("Edit", "Copy as Python")
    exec(window["clipboard"], names := {})
    assert names["look"] == look

    window.close()
    window.click("Cancel")
    window.key("ctrl+l")
    window.point("Discard")
    window.key("Escape")
    window.key("ctrl+q")
    window.click("Save")
    window.enter("mine")
    assert window.process.wait(30) == 0
    assert sl.load_look("mine.look") == look


def test_orbiting_a_model(play):
    Path("triangle.obj").write_text("v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n")
    window = play("triangle.obj")

    def width():
        seen = window.picture().astype(int)
        return (np.abs(seen - seen[0, 0]).sum(axis=2) > 12).any(axis=0).sum()

    facing, (x, y) = width(), window.point("picture")
    assert facing > 300
    window.drag((x, y), (x + 225, y))  # from -20 to 70 degrees
    window.until(lambda: 0.25 * facing < width() < 0.5 * facing)
    turned = width()
    window.click("picture", button=4)
    window.until(lambda: width() > turned * 1.05)
    window.click("Model/##material")
    window.click("Model/Surface")
    window.click("Model/Parameters")
    window.click("Model/base_color/##base_color", x=0.3)
    window.enter("#FF0000")
    window.until(lambda: (window.picture() @ [1, -2, -2] > 30).sum() > 5000)


def test_every_kind_of_parameter_has_a_widget(play):
    kinds = (
        "float a; int b; bool c; vec2 d; vec3 tint; vec4 e; ivec2 f; bvec2 g; mat2 h; float i[2]; sampler2D j"
    )
    shader = "".join(f"uniform {each};\n" for each in kinds.split("; "))
    effects = [new_effect(cls) for cls in EFFECTS]
    mine = fx.Glsl(shader + "void mainImage(out vec4 color, in vec2 xy) { color = vec4(a); }")
    for name, parameter in mine.parameters.items():
        if len(name) == 1 and name not in "hij":
            setattr(mine, name, starter(parameter))
    for effect in (mine, *effects):
        effect.enabled = False
    sl.save_look(sl.Chain(mine, effects), "all.look")
    window = play("photo.png", "all.look")
    rows = {tuple(place.split("/")[:2]) for place in window["places"]}
    for effect in effects:
        title = f"{type(effect).__name__} {int(isinstance(effect, fx.Glsl))}"
        assert {(title, name) for name in effect.parameters if name not in ("enabled", "feedback")} <= rows
    window.click("Glsl 0/tint/##tint", x=0.3)
    window.enter("#FF0000")
    x, y = window.point("Glsl 0/a/##a")
    window.drag((x, y), (x + 60, y))
    assert (window["errors"], "tint=(1.0, 0.0, 0.0)" in window["look"]) == ([], True)
    assert re.search(r"\ba=0\.[23]", window["look"])


def test_opening_other_things_and_a_changed_look_file(play, photo):
    sl.save_image(grey := photo[..., 0].astype(np.uint16) * 257, "grey.png")
    Path("a.look").write_text("Hsv()")
    window = play("sprite")
    window.menu("Scene", "arcade")
    assert "ArcadeCrt" in window["look"]
    window.key("ctrl+l")
    window.enter("a.look")
    window.key("ctrl+o")
    window.enter("grey.png")
    window.do("mousemove", *window.point("picture"))
    window.shows(np.dstack([grey // 257] * 3))

    window.click("Hsv 0/##enabled")
    for text, answer, expected in (
        ("Yiq()", "Keep mine", "Hsv(enabled=False)"),
        ("Tint()", "Load it", "Tint()"),
    ):
        Path("a.look").write_text(text)
        window.click(answer)
        assert window["look"] == expected
    window.do("windowsize", window.window, 60, 40, frames=5)
    assert (window.process.poll(), window["errors"]) == (None, [])


def test_interrupting_prints_the_unsaved_look(play, capfd):
    window = play("photo.png", "Hsv()")
    window.click("Hsv 0/##enabled")
    window.process.send_signal(signal.SIGINT)
    window.process.wait(30)
    assert "not saved: Hsv(enabled=False)" in capfd.readouterr().err


def run(*arguments, env):
    command = [sys.executable, "-m", "shadeloom", "play", *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


def test_a_screenshot_and_its_refusals(display, photo):
    arguments = "photo.png", "Flash('#12ab34')", "--screenshot", "shot.png"
    assert run(*arguments, env=display).returncode == 0
    assert (sl.load_image("shot.png") == (0x12, 0xAB, 0x34)).all(axis=2).mean() > 0.5
    assert sorted(path.name for path in Path().iterdir()) == ["photo.png", "shot.png"]

    blind = {key: value for key, value in display.items() if not key.endswith("DISPLAY")}
    for result, words in (
        (run(*arguments, env=display), "exists"),
        (run("photo.png", env=blind), "needs a display"),
        (run("photo.png", "Outline(show='hidden')", "--screenshot", "no.png", env=display), "needs depth"),
    ):
        assert (result.returncode, words in result.stderr, "Traceback" in result.stderr) == (1, True, False)
    assert not Path("no.png").exists()
