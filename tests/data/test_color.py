import ast

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shadeloom.data.color import color_literal, parse_color
from shadeloom.errors import BadTypeError, BadValueError


@pytest.mark.parametrize(
    "value",
    [
        "#ff3300",
        "#F30",
        "#f30f",
        " FF3300 ",
        "#ff3300ff",
        (255, 51, 0),
        [255, 51, 0, 255],
        (1.0, 0.2, 0.0),
        (1, 0.2, 0),
        np.array([255, 51, 0]),
        np.uint16([65535, 13107, 0]),
        np.float32([1, 0.2, 0, 1]),
        tuple(np.uint8([255, 51, 0])),
        pygame.Color(255, 51, 0),
    ],
    ids=repr,
)
def test_every_spelling(value):
    color = parse_color(value)
    assert color == pytest.approx((1, 0.2, 0, 1))
    assert {type(channel) for channel in color} == {float}


def test_names_alpha_and_extremes():
    assert parse_color("RebeccaPurple") == (0.4, 0.2, 0.6, 1)
    assert parse_color("transparent") == (0, 0, 0, 0)
    assert parse_color("#00000033") == parse_color((0, 0, 0, 51)) == (0, 0, 0, 0.2)
    assert parse_color((0, 0, 0)) == (0, 0, 0, 1)
    assert parse_color((4.0, -0.5, 1)) == (4, -0.5, 1, 1)
    assert parse_color(pygame.Color(1, 1, 1, 1)) == parse_color(np.uint8([1, 1, 1, 1])) == (1 / 255,) * 4


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ((1, 0, 0), r"\(1.0, 0.0, 0.0\).*#010000"),
        (np.array([0, 0, 0, 1]), "ambiguous"),
        ((256, 0, 0), "0..255"),
        ((-1, 0, 9), "0..255"),
        ((255, 0, 0, 0.5), "mixes"),
        ((0.0, float("nan"), 0.0), "finite"),
        ((0, float("inf"), 0), "finite"),
        ((0.5, 0.5), "3 or 4"),
        ("#12345", "hex digits"),
        ("orang", "did you mean 'orange'"),
        ("", "write one as"),
    ],
)
def test_bad_values(value, message):
    with pytest.raises(BadValueError, match=message):
        parse_color(value)


@pytest.mark.parametrize(
    "value", [None, 0.5, 0xFF0000, b"abc", ("1", "2", "3"), (True, True, True), np.eye(3)]
)
def test_bad_types(value):
    with pytest.raises(BadTypeError):
        parse_color(value)


@given(st.tuples(*[st.floats(-2, 2) | st.integers(0, 255).map(lambda byte: byte / 255)] * 4))
def test_literals_read_back(color):
    assert parse_color(ast.literal_eval(repr(color_literal(color)))) == color
