"""Meshes tile their outlines with good triangles, at any scale and place."""

import numpy as np
import pytest
import shapely
from outlines import (
    PLACES,
    SHAPES,
    angles,
    assert_sound,
    box,
    edges,
    polar,
    polygon_of,
    random_rings,
    sharpest_corner,
)

import pliant
from pliant._base.polygons import clean_polygon
from pliant._bodies.meshing import build, mesh


def assert_good(made, rings):
    assert_sound(made)
    given = shapely.Polygon(rings[0], rings[1:])
    assert polygon_of(made).area / given.area == pytest.approx(1, abs=0.005)
    assert polygon_of(made).symmetric_difference(given).area < 0.08 * given.area
    assert edges(made).max() < 1.75
    corner = sharpest_corner(made)
    assert angles(made).min() > (25 if corner > 25.5 else corner / 2)


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("coarseness", [0.5, 1, 3, 1e6])
def test_shapes(name, coarseness):
    rings = SHAPES[name]
    assert_good(mesh(rings, mesh(rings).spacing * coarseness), rings)


@pytest.mark.parametrize("seed", range(100))
def test_random_outlines(seed):
    rings = random_rings(np.random.default_rng(seed))
    assert_good(mesh(rings), rings)


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize(("scale", "shift"), PLACES)
def test_scale_and_place_do_not_matter(name, scale, shift):
    rings = [ring * scale + shift for ring in SHAPES[name]]
    made, usual = mesh(rings), mesh(SHAPES[name])
    assert_good(made, rings)
    assert made.spacing / scale == pytest.approx(usual.spacing, rel=1e-3)
    assert len(made.points) == pytest.approx(len(usual.points), rel=0.05)


@pytest.mark.parametrize("name", ["square", "triangle", "circle", "half disc", "traced disc"])
def test_a_compact_shape_gets_about_ninety_even_points(name):
    made = mesh(SHAPES[name])
    assert 60 <= len(made.points) <= 120
    assert edges(made).min() > 0.5


@pytest.mark.parametrize("name", ["square", "triangle", "star", "u", "spike", "gear"])
def test_corners_and_area_are_exact(name):
    ring = SHAPES[name][0] * 0.37 + 0.1
    made = mesh([ring])
    assert set(map(tuple, ring)) <= set(map(tuple, made.points[made.rings[0]]))
    assert polygon_of(made).area == pytest.approx(shapely.Polygon(ring).area, rel=1e-12)


def test_corners_among_close_points_are_kept():
    arc = polar([1] * 300)[:151]
    made = mesh(clean_polygon(np.roll(arc, 40, axis=0)))
    assert {tuple(arc[0]), tuple(arc[-1])} <= set(map(tuple, made.points))


def test_points_along_straight_edges_change_nothing():
    dense = shapely.Polygon(SHAPES["u"][0]).segmentize(0.013).exterior.coords
    assert mesh(clean_polygon(dense)).points == pytest.approx(mesh(SHAPES["u"]).points)


@pytest.mark.parametrize(("name", "trunk"), [("figure", 1.2), ("traced figure", 30)])
def test_limbs_have_points_within_them(name, trunk):
    made = mesh(SHAPES[name])
    inner = np.delete(made.points, made.rings[0], axis=0)
    assert (np.hypot(*inner.T) > trunk).sum() > 20


def test_the_same_outline_gives_the_same_mesh():
    one, other = mesh(SHAPES["traced figure"]), mesh(SHAPES["traced figure"])
    assert np.array_equal(one.points, other.points)
    assert np.array_equal(one.triangles, other.triangles)


def test_a_narrow_gap_needs_no_small_triangles():
    gap = [(0.53, 1), (0.5001, 0.2), (0.5, 0.2), (0.5299, 1)]
    made = mesh(clean_polygon([(0, 0), (1, 0), (1, 1), *gap, (0, 1)]), 0.1)
    assert_sound(made)
    assert len(made.points) < 220


@pytest.mark.parametrize(
    ("spacing", "message"),
    [(0.002, "limit is 200,000"), (1e-99, "limit is 200,000"), (0, "spacing must be greater")],
)
def test_bad_spacing(spacing, message):
    with pytest.raises(pliant.PliantError, match=message):
        mesh(clean_polygon(box(0, 0, 1, 1)), spacing)


@pytest.mark.parametrize("start", range(5))
def test_a_point_typed_almost_twice_makes_no_tiny_edge(start):
    rings = clean_polygon(np.roll([*box(0, 0, 1, 1), (-1e-4, 2e-4)], start, axis=0))
    made = mesh(rings)
    assert edges(made).min() > 0.5
    assert polygon_of(made).area == pytest.approx(shapely.Polygon(rings[0]).area, rel=1e-12)


SLIVERS = {
    "strip": lambda width: clean_polygon(box(0, 0, 20, width)),
    "hoop": lambda width: clean_polygon(polar([3 + width] * 30), [polar([3] * 30)]),
    "taper": lambda width: clean_polygon([(0, 0), (20, 0), (20, 3 * width), (0, width)]),
}


@pytest.mark.parametrize("name", SLIVERS)
@pytest.mark.parametrize("width", [0.002, 0.03])
def test_a_sliver_is_refused_before_it_is_meshed_but_only_past_the_limit(name, width, monkeypatch):
    rings = SLIVERS[name](width)
    count = len(mesh(rings, 1).points)
    monkeypatch.setattr(build, "MOST_POINTS", count)
    assert len(mesh(rings, 1).points) == count
    monkeypatch.setattr(build, "MOST_POINTS", count // 2)
    monkeypatch.delattr(build.Triangulation, "within")
    with pytest.raises(pliant.PliantError, match="points or more"):
        mesh(rings, 1)


def test_a_long_spike_needs_few_points_and_is_not_refused():
    assert len(mesh(clean_polygon([(0, 0), (2000, 0), (0, 0.01)]), 1).points) < 4100
