"""Which pixels a shape covers, against a test of every pixel's centre."""

import numpy as np
import pytest
from scipy.spatial import Delaunay

import shadeloom as sl

from support import run_python

SIZE = 83, 141  # three bands of rows, and no multiple of a vector
Y, X = np.mgrid[: SIZE[1], : SIZE[0]] + 0.5


def canvas_of(colors, size=SIZE):
    return sl.PaletteCanvas(size, [(i / colors, 0.5, 0.5) for i in range(colors)])


def winding(points):
    """Without dividing, so it is exact for whole and half coordinates."""
    total = np.zeros(X.shape, int)
    for (ax, ay), (bx, by) in zip(points, np.roll(points, -1, axis=0), strict=True):
        side = (bx - ax) * (Y - ay) - (by - ay) * (X - ax)
        total += (ay <= Y) & (by > Y) & (side <= 0)
        total -= (by <= Y) & (ay > Y) & (side >= 0)
    return total


def local(center, angle):
    cos, sin = np.cos(angle), np.sin(angle)
    return (X - center[0]) * cos + (Y - center[1]) * sin, (Y - center[1]) * cos - (X - center[0]) * sin


def random_shape(rng, canvas, index, mode):
    """Draws one, and gives the pixels that it should cover."""
    at, size = rng.uniform(-20, np.add(SIZE, 20)), rng.uniform(0, 60, 2)

    def ring(spread):
        points = at + rng.uniform(-spread, spread, (rng.integers(3, 9), 2))
        return np.rint(points * 2) / 2 if rng.random() < 0.5 else points  # edges through pixels' centres

    match rng.integers(8):
        case 0:
            canvas.polygon(points := ring(70), index, mode=mode)
            return winding(points) != 0
        case 1:
            canvas.polygon((points := ring(70)).tolist(), index, rule="evenodd", mode=mode)
            return winding(points) % 2 == 1
        case 2:
            points, holes = ring(90), [ring(40)[:3] for _ in range(3)]
            canvas.polygon(points, index, holes=holes, mode=mode)
            return (winding(points) != 0) & np.all([winding(hole) == 0 for hole in holes], axis=0)
        case 3:
            canvas.circle(at, size[0], index, mode=mode)
            return np.hypot(*local(at, 0)) < size[0]
        case 4:
            canvas.ellipse(at, size, index, angle=(angle := rng.uniform(-400, 400)), mode=mode)
            u, v = local(at, np.radians(angle))
            return np.hypot(u / size[0], v / size[1]) < 1
        case 5:
            canvas.rect(at, size, index, mode=mode)
            u, v = local(at, 0)
        case 6:
            canvas.parallelogram(at, size, skew := rng.uniform(-40, 40), index, mode=mode)
            u, v = local(at, 0)
            u = u - v / size[1] * skew
        case _:
            angle = rng.uniform(0, 7)
            end = at + size[0] * np.array([np.cos(angle), np.sin(angle)])
            canvas.line(at, end, index, width=size[1], mode=mode)
            u, v = local(at, angle)
            v = v + size[1] / 2
    return (u >= 0) & (u < size[0]) & (v >= 0) & (v < size[1])


@pytest.mark.parametrize("modes", [["add"], ["add"] * 6 + ["set"] * 2 + ["lock"]], ids=["add", "mixed"])
@pytest.mark.parametrize("colors", [1, 2, 6, 7, 256])
def test_random_scenes_equal_brute_force(colors, modes):
    rng, canvas = np.random.default_rng(colors), canvas_of(colors)
    for _ in range(12):
        canvas.clear()
        expected, locked = np.full(X.shape, -1), np.zeros(X.shape, bool)
        for _ in range(40):
            index, mode = int(rng.integers(-600, 600)), str(rng.choice(modes))
            covered = random_shape(rng, canvas, index, mode) & ~locked
            under = np.maximum(expected, 0) if mode == "add" else 0
            expected = np.where(covered, (under + index) % colors, expected)
            locked |= covered & (mode == "lock")
            if rng.random() < 0.05:
                np.testing.assert_array_equal(canvas.indices, expected)
        np.testing.assert_array_equal(canvas.indices, expected)
        np.testing.assert_array_equal(canvas.locked, locked)


@pytest.mark.parametrize(
    ("indices", "total"), [((0, 1), 1), ((4, 1), 0), ((3, 4), 2), ((3, 4, 1), 3), ((0,), 0)]
)
def test_indices_add_and_wrap(indices, total):
    canvas = canvas_of(5, (2, 1))
    for index in indices:
        canvas.rect((0, 0), (1, 1), index)
    assert canvas.indices.tolist() == [[total, -1]]


@pytest.mark.parametrize("grid", [None, 0.5, 1 / 3, 0.1])
@pytest.mark.parametrize("seed", range(4))
def test_random_tilings_cover_each_pixel_once(seed, grid):
    rng, canvas = np.random.default_rng(seed), canvas_of(16)
    points = np.vstack([rng.uniform(-5, 150, (400, 2)), [(-9, -9), (160, -9), (160, 160), (-9, 160)]])
    points = np.rint(points / grid) * grid if grid else points
    canvas.polygons(points[rng.permuted(Delaunay(points).simplices, axis=1)], 1)
    assert (canvas.indices == 1).all()


@pytest.mark.parametrize("side", [0.7, 1.1, 2.3])
def test_cells_meet_although_their_sums_round(side):
    canvas = canvas_of(16, (40, 40))
    for row in range(60):
        for column in range(60):
            canvas.rect((column * side, row * side), (side, side), 1)
    assert (canvas.indices == 1).all()


def test_left_and_top_edges_are_in_and_the_others_out():
    canvas = canvas_of(2, (12, 12))
    canvas.rect((0.5, 1.5), (2, 1), 1)
    assert np.argwhere(canvas.indices == 1).tolist() == [[1, 0], [1, 1]]
    canvas.clear()
    canvas.circle((5.5, 5.5), 5, 1)
    assert np.flatnonzero(canvas.indices[2] == 1).tolist() == list(range(1, 9))


@pytest.mark.parametrize("mode", ["add", "set", "lock"])
def test_arrays_of_shapes_equal_one_call_each(mode):
    rng, one, many = np.random.default_rng(1), canvas_of(7), canvas_of(7)
    points, radii, indices = rng.uniform(0, 140, (30, 5, 2)), rng.uniform(0, 20, 30), rng.integers(-9, 9, 30)
    ragged = [each[: 3 + i % 3] for i, each in enumerate(points + 7)]
    many.circles(points[:, 0], radii, indices, mode=mode)
    many.polygons(np.asfortranarray(points), indices, mode=mode)
    many.polygons(ragged, indices.tolist(), mode=mode)
    many.polygons([], [])
    many.circles([], [], [])
    for center, radius, index in zip(points[:, 0], radii, indices, strict=True):
        one.circle(center, radius, index, mode=mode)
    for polygon, index in zip([*points, *ragged], [*indices, *indices], strict=True):
        one.polygon(polygon, index, mode=mode)
    np.testing.assert_array_equal(many.indices, one.indices)


def test_a_deep_pile_does_not_overflow():
    canvas = canvas_of(16383, (3, 2))
    canvas.circles(np.ones((300_000, 2)), 9, 16381)
    assert (canvas.indices == 300_000 * 16381 % 16383).all()


def test_a_large_canvas_is_the_same_on_every_thread():
    rng, canvas = np.random.default_rng(0), canvas_of(6, (700, 900))
    expected = np.zeros((900, 700), int)
    canvas.rect((0, 0), (700, 900), 0)
    for x, y, width, height, index in rng.integers(0, 700, (200, 5)):
        canvas.rect((x, y), (width, height), index)
        expected[y : y + height, x : x + width] += index
    np.testing.assert_array_equal(canvas.indices, expected % 6)


@pytest.mark.parametrize("far", [1e6, 1e12, 1e30, 1e300])
def test_far_shapes_are_clipped(far):
    canvas = canvas_of(9)
    canvas.circle((far, -far), far / 2, 1)
    canvas.polygon([(-far, 0), (-far, 50), (-2 * far, 20)], 1)
    canvas.rect((0, far), (50, far), 1)
    assert (canvas.indices == -1).all()
    canvas.polygon([(-far, -far), (far, -far), (0, far)], 1)
    canvas.circle((0, 0), far, 2)
    canvas.line((-far, 10), (far, 10), 4, width=2)
    np.testing.assert_array_equal(canvas.indices, np.where(np.abs(Y - 10) < 1, 7, 3))


def test_extreme_numbers_spoil_neither_memory_nor_the_next_frame():
    run_python("""
        import numpy as np, shadeloom as sl
        rng, canvas = np.random.default_rng(0), sl.PaletteCanvas((37, 70), "harbor")
        values = [0, 5e-324, 1e-300, 0.5, 20, 69.5, 2.0**31, 1e19, 1e154, 1e300, 1.79e308]
        for _ in range(400):
            a, b, c, d, e = points = (rng.choice(values, (5, 2)) * rng.choice([-1, 1], (5, 2))).tolist()
            canvas.polygon(points, 1, holes=[points[:3]])
            canvas.polygon(points[:3], 1)
            canvas.parallelogram(a, b, c[0], 1)
            canvas.ellipse(b, np.abs(c), 1, angle=d[0], mode="set")
            canvas.line(d, e, 1, width=abs(a[0]))
            canvas.render(outline="red", outline_width=abs(e[0]), supersample=2)
            assert -1 <= canvas.indices.min() <= canvas.indices.max() < 6
            canvas.clear()
            canvas.rect((0, 0), (37, 70), 1)
            assert (canvas.indices == 1).all()
    """)


TRIANGLE, NAN = [(0, 0), (9, 0), (0, 9)], float("nan")


@pytest.mark.parametrize(
    ("message", "draw"),
    [
        ("NaN", lambda c: c.polygon([(0, 0), (9, NAN), (0, 9)], 1)),
        ("NaN", lambda c: c.polygon(TRIANGLE, 1, holes=[[(0, 0), (np.inf, 1), (1, 1)]])),
        ("NaN", lambda c: c.polygons(np.array([TRIANGLE, [(0, 0), (1, 1), (NAN, 0)]]), 1)),
        ("NaN", lambda c: c.circles([(1, 1), (2, 2)], [3, NAN], 1)),
        ("NaN", lambda c: c.circle((1, 1), NAN, 1)),
        ("NaN", lambda c: c.rect((0, 0), (NAN, 4), 1)),
        ("NaN", lambda c: c.line((0, 0), (4, NAN), 1)),
        ("NaN", lambda c: c.ellipse((0, 0), (4, 4), 1, angle=NAN)),
        ("at least 3", lambda c: c.polygon(TRIANGLE[:2], 1)),
        ("at least 3", lambda c: c.polygons([TRIANGLE, TRIANGLE[:1]], 1)),
        ("pairs", lambda c: c.polygon([1, 2, 3], 1)),
        ("pairs", lambda c: c.polygon(TRIANGLE, 1, holes=TRIANGLE)),
        ("pairs", lambda c: c.polygons(np.zeros((2, 3, 3)), 1)),
        ("list of polygons", lambda c: c.polygons(4, 1)),
        ("array of numbers", lambda c: c.circles([(1, 1), (2,)], 3, 1)),
        ("two numbers", lambda c: c.circle(("1", "1"), 4, 1)),
        ("0 or more", lambda c: c.circle((1, 1), -4, 1)),
        ("0 or more", lambda c: c.circles([(1, 1)], -4, 1)),
        ("whole number", lambda c: c.polygon(TRIANGLE, 1.5)),
        ("whole number", lambda c: c.polygons([TRIANGLE], [1.5])),
        ("only with", lambda c: c.polygon(TRIANGLE, None)),
        ("each of 2", lambda c: c.polygons([TRIANGLE] * 2, [1, 2, 3])),
        ("did you mean 'lock'", lambda c: c.polygon(TRIANGLE, 1, mode="locked")),
        ("did you mean 'evenodd'", lambda c: c.polygon(TRIANGLE, 1, rule="even-odd")),
    ],
)
def test_a_bad_shape_is_refused_and_leaves_the_canvas_as_it_was(message, draw):
    canvas, untouched = canvas_of(5), canvas_of(5)
    for each in (canvas, untouched):
        each.circle((5, 5), 4, 2)
    with pytest.raises(sl.Error, match=message):
        draw(canvas)
    for each in (canvas, untouched):
        each.polygon(TRIANGLE, 1)
    np.testing.assert_array_equal(canvas.render(outline="red"), untouched.render(outline="red"))
