"""Touches, offsets, hulls and triangulations, against Shapely's."""

import numpy as np
import pytest
import shapely

from pliant._base.geometry import as_plane, doubled_areas, rolled, signed_area
from pliant._base.offsetting import offset, positive_loops
from pliant._base.rings import as_array, as_ring, convex_hull
from pliant._base.segments import come_within, first_touch, nearby_pairs
from pliant.draw._looks.mapping import triangulated

SEEDS = range(40)


def star(random):
    count = random.integers(5, 40)
    angles = (np.arange(count) + 0.9 * random.random(count)) * 2 * np.pi / count
    return np.c_[np.cos(angles), np.sin(angles)] * random.uniform(1, 6, (count, 1))


def tiles(random):
    """An outline on a grid, whose offsets meet exactly at corners and along sides."""
    x, y = np.nonzero(random.random((7, 7)) < 0.7)
    parts = shapely.get_parts(shapely.union_all(shapely.box(x, y, x + 1, y + 1)))
    return shapely.get_coordinates(max(parts, key=shapely.area).exterior)[:-1]


def region(loops):
    solid, holes = (
        shapely.union_all([shapely.Polygon(loop) for loop in loops if sign * signed_area(loop) > 0])
        for sign in (1, -1)
    )
    return solid.difference(holes)


def assert_fills(loops, expected):
    assert all(shapely.LinearRing(loop).is_simple for loop in loops)
    assert region(loops).symmetric_difference(expected).area <= 3e-3 * max(expected.area, 1)


@pytest.mark.parametrize("outline", [star, tiles])
@pytest.mark.parametrize("distance", [0.1, 0.5, 1, 30, -0.25, -0.7])
def test_a_polygon_grows_and_shrinks(outline, distance):
    for seed in SEEDS:
        ring = outline(np.random.default_rng(seed))
        expected = shapely.Polygon(ring).buffer(distance, quad_segs=32)
        assert_fills(offset(ring, distance, closed=True), expected)


def test_mitred_corners_stay_sharp():
    for seed in SEEDS:
        ring = tiles(np.random.default_rng(seed))
        expected = shapely.Polygon(ring).buffer(-0.3, join_style="mitre")
        assert_fills(offset(ring, -0.3, closed=True, mitred=True), expected)


@pytest.mark.parametrize("count", [1, 2, 3, 9])
def test_a_line_grows_round_ends_and_keeps_its_holes_which_triangles_leave_open(count):
    for seed in SEEDS:
        points = np.random.default_rng(seed).integers(0, 9, (count, 2)).astype(float)
        line = shapely.LineString(points) if count > 1 else shapely.Point(points)
        loops = offset(points + 1e5, 0.5, closed=False)
        assert_fills([loop - 1e5 for loop in loops], line.buffer(0.5, quad_segs=32))
        rings = list(map(as_plane, loops))
        areas = doubled_areas(np.concatenate(rings), triangulated(rings)) / 2
        assert abs(areas).sum() == pytest.approx(sum(map(signed_area, loops)))


def test_a_figure_of_eight_loses_its_inverted_lobe():
    [loop] = positive_loops(np.array([(0, 0), (3, 3), (3, 0), (0, 6)], float))
    assert sorted(loop.round(6).tolist()) == [[0, 0], [0, 6], [2, 2]]


def test_a_ring_touches_itself_just_when_it_is_not_simple():
    random, answers = np.random.default_rng(0), set()
    for _ in range(400):
        ring = random.integers(0, 6, (random.integers(4, 8), 2)).astype(float)
        if (ring != rolled(ring, 1)).any(axis=1).all():
            answers.add(simple := shapely.LinearRing(ring).is_simple)
            assert (first_touch([ring], 1e-12) is None) == simple
    assert answers == {True, False}


def test_lines_come_as_near_as_their_distance():
    for seed in SEEDS:
        one, other = np.random.default_rng(seed).random((2, 3, 2))
        gap = shapely.LineString(one).distance(shapely.LineString(other))
        segments = one[:-1], one[1:], other[:-1], other[1:]
        assert come_within(gap + 1e-9, *segments)
        assert come_within(0.99 * gap, *segments) == (gap == 0)


def test_every_pair_is_found_once_when_they_take_many_batches():
    a, b = np.random.default_rng(0).random((2, 1000, 2))
    batches = list(nearby_pairs(a, b))
    found = np.sort(np.hstack([np.array(pair) for pair in batches]), axis=0)
    low, high = np.minimum(a, b), np.maximum(a, b)
    meet = (low[:, None] <= high).all(axis=2)
    assert len(batches) > 1
    assert sorted(found.T.tolist()) == np.argwhere(np.triu(meet & meet.T, 1)).tolist()


def test_a_convex_hull():
    for seed in SEEDS:
        points = np.random.default_rng(seed).integers(0, 6, (20, 2)).astype(float)
        hull = shapely.Polygon(as_array(convex_hull(as_ring(points))))
        assert hull.equals(shapely.MultiPoint(points).convex_hull)
