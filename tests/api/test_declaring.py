"""The many ways that people write a class."""

import dataclasses
import enum
from typing import Final, Generic, TypeVar

import numpy as np
import pygame
import pytest

import shadeloom as sl
from shadeloom import fx, lang

from support import evaluate, noise, shader

FRAME = noise(6, 20, 3)


def effect(bases=(sl.Effect,), annotations=None, **body):
    return type("Mine", bases, {"__annotations__": annotations or {}, **body})


@pytest.mark.parametrize(
    ("annotation", "default", "value"),
    [
        (int | float, 1, 0.5),
        (Final[float], 1.0, 2.0),
        (np.float32, 1.0, 2.0),
        (tuple, (1, 2), (0.5, 3.0)),
        (tuple[float, ...], (1, 2, 3), (0.5, 3.0, 1.0)),
    ],
)
def test_other_spellings_of_numbers_are_live(annotation, default, value):
    mine = effect(annotations={"k": annotation}, k=default)(value)
    assert mine._held["k"].numbers == tuple(np.atleast_1d(value))


def test_an_enum_is_a_choice():
    side = enum.Enum("Side", ["LEFT", "RIGHT"])
    with pytest.raises(sl.Error):
        effect(annotations={"side": side}, side=side.LEFT)("up")


@pytest.mark.parametrize(
    "body", [{"color": "red"}, {"color": sl.param("red")}, {"color": "red", "annotations": {"color": str}}]
)
def test_a_subclass_keeps_the_kind_of_what_it_redeclares(body):
    assert (effect((fx.Flash,), **body)().apply(FRAME) == [255, 0, 0]).all()


def test_a_warp_may_set_its_own_filter():
    slide = effect(filter="nearest", warp=lambda self, pixel: pixel.uv + lang.vec2(0.3, 0) / pixel.size)
    np.testing.assert_array_equal(slide().apply(FRAME), FRAME)


def test_mixins_generics_and_post_init():
    kind = TypeVar("kind")

    class Darkening:
        def build(self, source):
            return fx.Flash((self.red, 0.0, 0.0)).build(source)

    class Mine(Darkening, sl.Effect, Generic[kind]):
        red: float = 0.5

        def __post_init__(self):
            self.red *= 2

    assert (Mine[int]().apply(FRAME) == [255, 0, 0]).all()
    np.testing.assert_array_equal(Mine(enabled=False).apply(FRAME), FRAME)


def test_a_default_effect_is_not_shared():
    outer = effect(annotations={"inner": sl.Effect}, inner=fx.Hsv())
    assert outer().inner is not outer().inner


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (
            lambda: dataclasses.dataclass(frozen=True)(effect(annotations={"k": float}, k=1.0))(k=2),
            "remove @dataclass",
        ),
        (lambda: effect(annotations={"k": float}, k=dataclasses.field(default=1)), "sl.param"),
        (lambda: effect((fx.Blur,), shade=lambda *_: None), "would not be used"),
        (lambda: effect(annotations={"apply": float}), "taken"),
        (lambda: effect(annotations={"edge": float}, warp=lambda *_: None), "another name"),
        (lambda: fx.Hsv | fx.Yiq(), "call it"),
        (lambda: shader(lambda source, _: source.rgb).apply(FRAME), r"test_declaring.py:\d+: .*rgb"),
        (lambda: effect(build=lambda _, s: fx.Hsv(sl.Keys({0: 0, 1: 9})).build(s))().apply(FRAME), "Keys"),
    ],
)
def test_what_cannot_work_says_so(mistake, advice):
    with pytest.raises(sl.Error, match=advice):
        mistake()


def test_an_image_cannot_capture_a_loops_index():
    def shade(source, pixel):
        def step(i, total):
            inner = lang.image(lambda q: lang.loop(2, lang.vec4(q.uv.x), lambda j, sum: sum + i), source.size)
            return total + inner.here

        return lang.loop(3, 0.0, step)

    with pytest.raises(sl.Error, match="Python loop"):
        shader(shade).apply(FRAME)


def test_powers_of_a_negative_base(backend):
    result = evaluate(lambda v: v.x ** lang.vec4(v.yzw, 0.5), [-2, 2, 3, 2.5], backend)
    np.testing.assert_allclose(result, [[4, -8, 0, 0]], atol=1e-5)


def test_numpy_values_mix_in(backend):
    result = evaluate(
        lambda v: lang.vec4(v[:3] * np.array([1, 2, 3]), v.a ** np.int64(2)), [1, 1, 1, -3], backend
    )
    assert result.tolist() == [[1, 2, 3, 9]]


def test_scrolling_by_the_wall_clock(backend):
    scroll = effect(warp=lambda self, pixel: pixel.uv + lang.vec2(pixel.time * 0.25, 0))(edge="repeat")
    np.testing.assert_array_equal(scroll.apply(FRAME, time=1.8e9 + 1, backend=backend), np.roll(FRAME, -5, 1))


def test_boolean_masks_and_integer_ids(backend):
    solid = np.zeros((6, 20), bool)
    solid[2:4, 5:9] = True
    expected = fx.Outline(solid * 1.0).apply(FRAME, backend=backend)
    for outline in (fx.Outline(solid), fx.Outline(ids=solid * 70_000)):
        np.testing.assert_array_equal(outline.apply(FRAME, backend=backend), expected)


def test_an_overlay_fades_with_set_alpha():
    hud = pygame.Surface((20, 6), 0, 32)
    overlay = fx.Overlay(hud)
    assert not overlay.apply(FRAME).any()
    hud.set_alpha(0)
    np.testing.assert_array_equal(overlay.apply(FRAME), FRAME)
