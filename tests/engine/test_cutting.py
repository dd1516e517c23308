"""The knife."""

import numpy as np
import pytest
from rigs import polygon, record, top_speed

import pliant


def test_cut_rope_parts_at_one_link(m):
    world = m.world()
    rope = pliant.Rope(world, (0, 0), m(0, 1), pin="start", stiffness=0.01)
    assert world.cut(m(-1, 0.5), m(1, 0.5)) == []
    assert sum(link.broken for link in rope.links) == 1
    world.step(60)
    assert rope.positions[-1, 1] > m(5)
    assert rope.positions[8, 1] == pytest.approx(m(0.4), rel=1e-3)


def test_cut_cloth_falls_in_two(m):
    world = m.world()
    cloth = pliant.Cloth(world, (0, 0), m(1, 1), pin="top")
    world.cut(m(-1, 0.4), m(2, 0.6))
    world.step(60)
    assert 0.4 < (cloth.positions[:, 1] > m(2)).mean() < 0.6


SOFT = {
    "jelly": lambda world, m: pliant.Jelly(world, m.box(-0.5, -0.5, 0.5, 0.5), mass=3, name="it"),
    "clay": lambda world, m: pliant.Jelly(
        world, m.box(-0.5, -0.5, 0.5, 0.5), mass=3, material="clay", name="it"
    ),
    "blob": lambda world, m: pliant.Blob(world, (0, 0), m(0.5), mass=3, name="it"),
}


@pytest.mark.parametrize("kind", SOFT)
def test_body_cut_through_keeps_its_mass_and_momentum_between_its_pieces(m, kind):
    world = m.world(gravity=(0, 0))
    body = SOFT[kind](world, m)
    body.velocity, area = m(1, 0), body.area
    (piece,) = world.cut(m(0.1, -1), m(0.2, 1))
    assert world.bodies == [world["it"], piece]
    assert type(piece) is type(body)
    assert body.mass > piece.mass
    assert body.mass + piece.mass == pytest.approx(3)
    assert record(world, 120, lambda: top_speed(world)).max() < m(6)
    assert world.momentum == pytest.approx(m(3, 0), abs=m(0.01))
    assert body.area + piece.area == pytest.approx(area, rel=0.02)
    assert polygon(body).disjoint(polygon(piece))


def test_half_cut_jelly_stays_one_with_a_slit(m):
    world = m.world(bounds=(-3, -3, 3, 0.51))
    jelly = SOFT["jelly"](world, m)
    around = polygon(jelly).length
    assert world.cut(m(-1, 0), m(0.1, 0)) == []
    world.step(120)
    assert polygon(jelly).is_valid
    assert polygon(jelly).length == pytest.approx(around + m(1.2), rel=0.05)


def test_nicked_blob_bursts_into_a_limp_skin(m):
    world = m.world(bounds=(-3, -3, 3, 0.52))
    blob = SOFT["blob"](world, m)
    world.cut(m(0.01, -1), m(0.01, 0))
    world.step(200)
    assert np.ptp(blob.positions[:, 1]) < m(0.15)


def test_attachments_go_with_their_piece(m):
    world = m.world(drag=2)
    jelly = SOFT["jelly"](world, m)
    pins = world.add_particles(m([(-0.3, -2), (0.4, -2)]), pinned=True)
    world.add_link(pins[0], jelly.point(m(-0.3, -0.3)))
    world.add_link(pins[1], jelly.nearest(m(0.4, -0.5)))
    (piece,) = world.cut(m(0.1, -1), m(0.1, 1))
    world.step(300)
    tensions = world.links.tensions
    assert tensions.sum() == pytest.approx(3 * m(9.81), rel=0.03)
    assert tensions[1] == pytest.approx(piece.mass * m(9.81), rel=0.15)


def test_jelly_diced_on_the_floor_stays_whole(m):
    world, random = m.world(bounds=(-1, -3, 1, 0.51)), np.random.default_rng(4)
    SOFT["jelly"](world, m)
    for _ in range(6):
        world.cut(m(random.uniform(-0.6, 0.6), -2), m(random.uniform(-0.6, 0.6), 2))
        assert record(world, 40, lambda: top_speed(world)).max() < m(6)
    assert len(world.bodies) > 5
    assert sum(body.mass for body in world.bodies) == pytest.approx(3)
    assert all(polygon(body).is_valid for body in world.bodies)


@pytest.mark.parametrize("firmness", [0, 0.5, 1])
@pytest.mark.parametrize("radius", [0.06, 60])
def test_the_halves_of_a_blob_part_gently(firmness, radius):
    world = pliant.World(gravity=(0, 16 * radius))
    blob = pliant.Blob(world, (0, 0), radius, firmness=firmness)
    world.gravity = 0, 0
    [other] = world.cut((0.1 * radius, -2 * radius), (0, 2 * radius))
    world.step(90)
    assert np.hypot(*(blob.velocity - other.velocity)) < 1.5 * radius
    assert np.hypot(*(blob.center - other.center)) > 1.38 * radius


def test_the_outlines_of_a_piece_lie_together_as_collision_needs(m):
    world = m.world()
    pliant.Jelly(world, m.box(-0.5, -0.5, 0.5, 0.5), holes=[m.box(-0.3, -0.2, 0, 0.2)])
    world.cut(m(0.2, -1), m(0.3, 1))
    assert world._scope.store["outlines"]["body"].tolist() in ([0, 0, 1], [1, 0, 0])
