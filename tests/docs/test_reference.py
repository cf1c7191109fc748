"""The effect reference is what its generator would write today."""

import sys
from pathlib import Path

import numpy as np
import pytest

from shadeloom import fx

sys.path.append(str(Path(__file__).parents[2]))
from tools import effect_examples
from tools import effect_reference as reference

STALE = "is stale; run `python -m tools.effect_reference`"
NAMES = [pytest.param(name, marks=[pytest.mark.gl] * (name == "Glsl")) for name in reference.EFFECTS]


def test_the_page_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), f"docs/effects.md {STALE}"


@pytest.mark.parametrize("name", NAMES)
def test_the_pictures_are_current_and_show_a_change(name):
    pictures = reference.pictures(name)
    for file, pixels in pictures.items():
        assert reference.is_current(file, pixels), f"{file} {STALE}"
    assert not reference.is_current(next(iter(pictures)), pictures[f"{name}.webp"])


def test_a_small_change_to_an_effect_is_noticed_and_rounding_is_not():
    before, after = reference.pictures("Vignette").values()
    rounded = np.clip(after + np.random.default_rng(0).integers(-1, 2, after.shape), 0, 255)
    assert reference.is_current("Vignette.webp", rounded)
    assert not reference.is_current("Vignette.webp", fx.Vignette(0.85, radius=0.3).apply(before))


def test_there_is_nothing_left_over():
    used = {file for name in reference.EFFECTS for file in reference.picture_names(name)}
    assert {path.name for path in reference.PICTURES.iterdir()} == used
    assert effect_examples.EXAMPLES.keys() <= reference.EFFECTS.keys()


def test_the_pictures_stay_small():
    def megabytes(folder):
        return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6

    assert megabytes(reference.PICTURES) <= 2.5
    assert megabytes(reference.PICTURES.parent) <= 5
