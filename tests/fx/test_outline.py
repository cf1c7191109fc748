import numpy as np
import pytest
from scipy import ndimage

import shadeloom as sl
from shadeloom import fx

from support import noise

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)


def within(seeds, width):
    return ndimage.distance_transform_edt(~seeds) <= width


def painted(frame, line, color=RED):
    return np.where(line[..., None], np.uint8(color)[: frame.shape[2]], frame)


@pytest.mark.parametrize("width", [0, 1, 1.5, 2, 5, 16, 64])
def test_an_outer_line_is_a_round_dilation(width, backend):
    sprite = noise(150, 170)
    solid = np.random.default_rng(1).random((150, 170)) < 0.0004
    solid[60:70, 50:90] = True
    sprite[..., 3] = solid * 255
    result = fx.Outline(width=width, color="red").apply(sprite, backend=backend)
    np.testing.assert_array_equal(result, painted(sprite, within(solid, width) & ~solid))


@pytest.mark.parametrize("side", ["outer", "inner"])
def test_a_line_from_a_mask(side, backend):
    frame, solid = noise(60, 70, 3), ndimage.gaussian_filter(noise(60, 70, 1, 2)[..., 0] / 255, 4) > 0.5
    line = within(solid, 3) & ~solid if side == "outer" else within(~solid, 3) & solid
    result = fx.Outline(np.uint8(solid * 255), 3, "red", side).apply(frame, backend=backend)
    np.testing.assert_array_equal(result, painted(frame, line))


@pytest.mark.parametrize("side", ["outer", "inner"])
@pytest.mark.parametrize(
    "as_map", [lambda ids: ids, np.float32, lambda ids: np.dstack([ids % 2, ids // 2, ids * 0])]
)
def test_touching_objects_stay_apart(side, as_map, backend):
    ids = np.kron(
        np.random.default_rng(3).choice(4, (5, 6), p=[0.4, 0.2, 0.2, 0.2]), np.ones((13, 11))
    ).astype(np.uint8)
    if side == "outer":
        line = np.any([within(ids == each, 4) & (ids != each) for each in (1, 2, 3)], 0)
    else:
        line = np.any([within(ids != each, 4) & (ids == each) for each in (1, 2, 3)], 0)
    frame = noise(65, 66, 3)
    result = fx.Outline(width=4, color="red", side=side, ids=as_map(ids)).apply(frame, backend=backend)
    np.testing.assert_array_equal(result, painted(frame, line))


@pytest.mark.parametrize("side", ["outer", "inner"])
def test_hidden_parts(side, backend):
    solid, frame = np.zeros((40, 60), bool), noise(40, 60, 3)
    solid[10:30, 10:50] = True
    depth = np.where(solid, 5.0, 1e7)
    scene = np.minimum(depth, np.where(np.arange(60) >= 30, 2.0, 9.0))  # a wall hides the right half
    line = within(solid, 2) & ~solid if side == "outer" else within(~solid, 2) & solid
    hidden = line & (np.arange(60) >= 30)
    outline = fx.Outline(solid * 1.0, 2, "red", side, depth=depth, scene_depth=scene, show="hidden")
    np.testing.assert_array_equal(outline.apply(frame, backend=backend), painted(frame, hidden))
    outline.show, outline.hidden_color = "all", "blue"
    np.testing.assert_array_equal(
        outline.apply(frame, backend=backend), painted(painted(frame, line), hidden, BLUE)
    )
    outline.depth = None
    with pytest.raises(sl.Error, match="depth="):
        outline.apply(frame, backend=backend)


def test_a_soft_edge_gets_no_seam_and_glass_stays_clear(backend):
    y, x = np.mgrid[:41, :41] - 20
    sprite = np.ones((41, 41, 4)) * np.clip(12 - np.hypot(x, y), 0, 1)[..., None] ** [0, 0, 0, 1]
    sprite[17:24, 17:24, 3] = 0.7
    alpha = fx.Outline(width=3).apply(sprite, backend=backend)[..., 3]
    assert (alpha[(np.hypot(x, y) > 6) & (np.hypot(x, y) < 13.5)] > 0.999).all()
    assert alpha[20, 20] == pytest.approx(0.7)
