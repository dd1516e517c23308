"""Cuts, against the areas that Shapely gives."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import shapely
from outlines import PLACES, SHAPES, angles, assert_sound, edges, polygon_of, random_rings

import pliant
from pliant._bodies.meshing import TriangleMesh, mesh


def mesh_of(jelly):
    """As it is at rest."""
    rings = [jelly.particles.indices.searchsorted(ring) for ring in jelly._ring_rows]
    return TriangleMesh(jelly._members["rest_position"], jelly.triangles, rings, jelly._spread())


def slice_of(jelly, a, b):
    """The pieces, or None if it is untouched."""
    first, others = jelly.particles[0], jelly.world.cut(a, b)
    return [jelly, *others] if first.removed else None


def cut(made, a, b, positions=None):
    """The meshes of the pieces. A velocity that is linear in the rest place must stay so."""
    jelly = pliant.Jelly(pliant.World(), made)
    jelly.particles.positions = made.points if positions is None else positions
    jelly.particles.velocities = made.points - made.points[0]
    if not (pieces := slice_of(jelly, a, b)):
        return None
    meshes = list(map(mesh_of, pieces))
    for piece in meshes:
        assert_sound(piece)
    rest = np.concatenate([piece.points for piece in meshes]) - made.points[0]
    assert np.ptp(jelly.world.particles.velocities - rest, axis=0).max() < 1e-4 * made.spacing
    return meshes


def areas(pieces):
    return [polygon_of(piece).area for piece in pieces]


@pytest.fixture(scope="module")
def square():
    return mesh(SHAPES["square"], 0.125)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), *PLACES])
@pytest.mark.parametrize(
    ("name", "a", "b", "expected"),
    [
        ("square", (0.3, -1), (0.3, 2), [0.7, 0.3]),
        ("square", (0, 0), (1, 1), [0.5, 0.5]),
        ("square", (0.5, 0), (0.5, 1), [0.5, 0.5]),
        ("square", (0.3, -1), (0.3, 0.995), [0.7, 0.3]),
        ("square", (0.3, -1), (0.3, 0.6), [1]),
        ("u", (-1, 2), (4, 2), [5, 1, 1]),
        ("u", (-1, 1), (4, 1), [3, 2, 2]),
        ("u", (4, 1), (-1, 1), [3, 2, 2]),
        ("u", (0, 0), (1, 1), [4.5, 2.5]),
        ("u", (-1, 2), (2.5, 2), [6, 1]),
        ("ring", (-2, 0), (2, 0), [1.096, 1.096]),
        ("ring", (0, 0), (2, 0), [2.191]),
    ],
)
def test_areas(name, a, b, expected, scale, shift):
    made = mesh([ring * scale + shift for ring in SHAPES[name]])
    pieces = cut(made, *(np.array([a, b]) * scale + shift))
    assert np.array(areas(pieces)) / scale**2 == pytest.approx(expected, rel=0.015)
    assert all(len(piece.rings) == 1 for piece in pieces)
    assert min(angles(piece).min() for piece in pieces) > 25
    assert min(edges(piece).min() for piece in pieces) > 0.3


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ((2, 0), (2, 1)),
        ((0.2, 0.2), (0.8, 0.7)),
        ((0.01, 0.5), (0.99, 0.5)),
        ((-1, 0), (2, 0)),
        ((2, 0), (-1, 0)),
        ((-1, 0.004), (2, 0.004)),
        ((-1, 1), (1, -1)),
        ((-1, 1.02), (1.02, -1)),
        ((0.5, -1), (0.5, 0.01)),
        ((0.5, 0), (0.5, 0)),
    ],
)
def test_misses_and_grazes(square, a, b):
    assert cut(square, a, b) is None


def test_a_slit_can_be_retraced_deepened_crossed_and_finished(square):
    (slit,) = cut(square, (0.4, -1), (0.4, 0.5))
    assert polygon_of(slit).length == pytest.approx(5, abs=0.01)
    for x in (0.4, 0.4 - 0.015 * 0.125, 0.4 + 0.015 * 0.125):
        assert cut(slit, (x, -1), (x, 0.5)) is None
    (deeper,) = cut(slit, (0.4, -1), (0.4, 0.8))
    assert polygon_of(deeper).length == pytest.approx(5.6, abs=0.01)
    for start in (-1, 0.5):
        assert areas(cut(slit, (0.4, start), (0.4, 2))) == pytest.approx([0.6, 0.4], abs=0.004)
    across = cut(slit, (-1, 0.25), (2, 0.25))
    assert areas(across) == pytest.approx([0.75, 0.15, 0.1], abs=0.004)


def test_the_knife_is_straight_where_the_body_is_now(square):
    x, y = square.points.T
    bent = np.c_[x + 0.5 * y**2, y] @ np.array([(0, 2), (-1, 0)]) + 7
    jelly = pliant.Jelly(pliant.World(), square)
    jelly.particles.positions = bent
    large, small = pieces = slice_of(jelly, (9, 8.2), (0, 8.2))
    assert areas(map(mesh_of, pieces)) == pytest.approx([0.4 + 1 / 6, 0.6 - 1 / 6], abs=0.006)
    assert large.positions[:, 1].min() == pytest.approx(8.2, abs=0.015)
    assert small.positions[:, 1].max() == pytest.approx(8.2, abs=0.015)


@pytest.mark.parametrize("seed", range(60))
def test_random_cuts_match_shapely(seed):
    rng = np.random.default_rng(seed)
    made = mesh(random_rings(rng))
    through, way = rng.choice(made.points, 2, replace=False)
    way = way - through + rng.normal(size=2) * (seed % 2)
    a, b = through + np.outer([-9, 9], way / np.hypot(*way))
    left = polygon_of(made).difference(shapely.LineString([a, b]).buffer(0.015 * made.spacing))
    expected = np.sort(shapely.area(shapely.get_parts(left)))[::-1]
    pieces = cut(made, a, b)
    found = areas(pieces) if pieces else [left.area]
    found += [0] * (len(expected) - len(found))
    assert found == pytest.approx(expected, abs=0.4 * made.spacing**2)


@pytest.mark.parametrize("seed", range(25))
def test_repeated_cuts_of_crumpled_bodies(seed):
    rng = np.random.default_rng(seed)
    made, cuts = mesh(random_rings(rng)), 0
    for _ in range(10):
        positions = made.points + rng.normal(size=made.points.shape) * made.spacing * (seed % 5) / 8
        a, b = rng.choice(positions, 2, replace=False)
        pieces = cut(made, a + (a - b) * rng.choice([0, 9, 9]), b, positions)
        if pieces:
            cuts += 1
            assert -3 < (sum(areas(pieces)) - polygon_of(made).area) / made.spacing**2 < 0.3
            shapes = [polygon_of(piece) for piece in pieces]
            assert shapely.union_all(shapes).area == pytest.approx(sum(areas(pieces)))
            made = pieces[0]
    assert cuts


@pytest.mark.parametrize("seed", range(30))
def test_random_knives_conserve_mass_and_momentum_and_leave_no_slivers(seed):
    rng = np.random.default_rng(seed)
    world, made = pliant.World(), mesh(random_rings(rng))
    jelly = pliant.Jelly(world, made, mass=3, plasticity=seed % 2)
    jelly.particles.positions = made.points + 0.1 * np.sin(3 * made.points[:, ::-1])
    jelly.particles.velocities = rng.normal(size=made.points.shape)
    momentum, area = world.momentum, jelly.area
    for _ in range(3):
        a, b = rng.choice(world.positions, 2, replace=False) + rng.normal(0, 0.01, (2, 2))
        world.cut(a + 9 * (a - b), b + rng.choice([0, 9]) * (b - a))
    assert len(world.particles) != len(made.points)
    assert world.particles.masses.sum() == pytest.approx(3, rel=1e-12)
    assert world.momentum == pytest.approx(momentum, abs=1e-12)
    assert sum(body.area for body in world.bodies) == pytest.approx(area, rel=0.04)
    pieces = list(map(mesh_of, world.bodies))
    densities = np.array([body.mass for body in world.bodies]) / areas(pieces)
    assert densities == pytest.approx(3 / sum(areas(pieces)), rel=0.1)
    least = np.concatenate([angles(piece).min(axis=1) for piece in pieces])
    assert least.min() > 2
    assert (least > 20).mean() > 0.9


@pytest.mark.parametrize("squash", [(1, 0), (0, 0), (-1, 1), (1e9, 1)])
def test_a_crushed_or_inverted_body_is_cut_soundly_or_not_at_all(square, squash):
    pieces = cut(square, (0.3, -1), (-0.3, 1), (square.points - 0.47) * squash)
    assert sum(areas(pieces or [square])) == pytest.approx(1, abs=0.02)


def test_a_cut_keeps_the_triangles_away_from_it():
    def away(made):
        corners = made.points[made.triangles].round(9)
        far = corners[(abs(corners[..., 0] - 0.3) > 0.1).all(axis=1)]
        return {frozenset(map(tuple, triangle)) for triangle in far.tolist()}

    made = mesh(SHAPES["square"], 0.03)
    left, right = (away(piece) for piece in cut(made, (0.3, -1), (0.3, 2)))
    assert left | right == away(made)


@pytest.mark.parametrize("seed", range(10))
def test_a_mesh_that_has_lost_particles_is_cut_as_it_is(square, seed):
    jelly = pliant.Jelly(pliant.World(), square)
    inner = np.setdiff1d(np.arange(len(square.points)), square.rings[0])
    jelly.particles[np.random.default_rng(seed).choice(inner, 1 + seed // 2, False)].remove()
    left = shapely.area(shapely.polygons(jelly.positions[jelly.triangles])).sum()
    pieces = list(map(mesh_of, slice_of(jelly, (0.3, -1), (0.3, 2))))
    for piece in pieces:
        assert_sound(piece)
    assert sum(areas(pieces)) == pytest.approx(left, rel=0.015)


@pytest.mark.parametrize("corners", [(0, 1, 2), (0, 1, -1)], ids=["overlapping", "foreign"])
def test_triangles_that_make_no_mesh_are_left_alone(square, corners):
    world = pliant.World()
    jelly = pliant.Jelly(world, square)
    rows = [*square.triangles[0], world.add_particle((5, 6)).index]
    with jelly._adding():
        world.add_triangles([np.take(rows, corners)], shear=1, bulk=1)
    assert slice_of(jelly, (0.3, -1), (0.3, 2)) is None


def test_a_comb_falls_into_more_pieces_than_there_was_room_for():
    teeth = [(k + x, y) for k in range(150) for x, y in [(0, 3), (0.5, 3), (0.5, 1), (1, 1)]]
    jelly = pliant.Jelly(pliant.World(), [*teeth, (150, 0), (0, 0)], spacing=0.5)
    found = [piece.area for piece in slice_of(jelly, (-1, 2.2), (151, 2.2))]
    assert found == pytest.approx([240] + [0.4] * 150, rel=0.05)


def test_a_cut_does_not_depend_on_other_cuts_or_threads(square):
    def hash_after(x):
        slice_of(jelly := pliant.Jelly(pliant.World(), square), (x, -1), (1 - x, 2))
        return jelly.world.state_hash()

    places = [0.1, 0.3, 0.8] * 4
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(hash_after, places)) == [hash_after(x) for x in places[:3]] * 4
