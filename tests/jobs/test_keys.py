import pickle

import numpy as np
import pytest

import shadeloom as sl
from shadeloom import Keys, fx, lang

from support import noise

GREY = np.full((1, 1, 3), 1, np.float32)


def value_at(keys, time, backend="cpu"):
    return fx.Hsv(value=keys).apply(GREY, time=time, backend=backend)[0, 0, 0]


@pytest.mark.parametrize(
    ("ease", "share"), [("linear", 0.25), ("smooth", 0.15625), ("in", 0.0625), ("out", 0.4375), ("hold", 0)]
)
def test_each_ease_and_the_ends(ease, share, backend):
    keys = Keys({6: 1, 2: 0, 8: 0.5}, ease=ease)
    values = [value_at(keys, time, backend) for time in (-5, 2, 3, 6, 8, 99)]
    assert values == pytest.approx([0, 0, share, 1, 0.5, 0.5], abs=1e-6)


def test_a_loop_repeats_both_ways():
    keys = Keys({1: 0, 3: 1}, loop=True)
    assert [value_at(keys, time) for time in (-0.5, 1.5, 1e9 + 1.5)] == pytest.approx([0.25] * 3)


def test_colours_vectors_and_integers():
    class Show(sl.Effect):
        color: sl.Color = "black"
        place: tuple[float, float] = (0, 0)
        count: int = 0

        def shade(self, source, pixel):
            return lang.vec4(self.color.r, self.color.b, self.place.y, self.count)

    look = Show(Keys({0: "red", 1: (0, 0, 255)}), Keys({0: (0, 0), 1: (0, 8)}), Keys({0: 0, 1: 7}))
    assert look.apply(np.zeros((1, 1, 4)), time=0.25)[0, 0].tolist() == [0.75, 0.25, 2, 2]


def test_keys_are_live_and_read_back_and_pickle():
    look = fx.Hsv()
    look.apply(GREY)
    look.value = Keys({0: 0, 1: 1})
    assert look.apply(GREY, time=0.5)[0, 0, 0] == 0.5
    look |= fx.Vignette(color=Keys({0.5: (255, 0, 0), 2: "blue"}, "smooth", loop=True))
    for twin in (sl.parse_look(repr(look)), pickle.loads(pickle.dumps(look))):
        assert twin == look != fx.Hsv(value=Keys({0: 0, 1: 2})) | look[1]
        np.testing.assert_array_equal(twin.apply(noise(4, 4), time=0.7), look.apply(noise(4, 4), time=0.7))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Hsv(Keys({}))", "values by time"),
        ("Hsv(Keys([0, 1]))", "values by time"),
        ("Hsv(Keys({'a': 1}))", "number of seconds"),
        ("Hsv(Keys({1: 0, 1.0: 2}))", "each key once"),
        ("Hsv(Keys({[1]: 0}))", "each key once"),
        ("Hsv(Keys({0: 'red'}))", "Hsv.hue.*not a number"),
        ("Hsv(Keys({0: 1e999}))", "finite"),
        ("Hsv(Keys({0: 1}, ease='smoth'))", "did you mean 'smooth'"),
        ("Hsv(Keys({0: 1}, speed=2))", "ease="),
        ("Hsv(enabled=Keys({0: True}))", "only numbers and colours"),
        ("GradientMap(Keys({0: 'fire'}))", "only numbers and colours"),
        ("Blur(Keys({0: 1, 1: 1e9}))", "at most"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(sl.Error, match=message):
        sl.parse_look(text)
