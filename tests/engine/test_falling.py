"""A thing's own gravity scale and drag, and the masks of winds and attractors."""

from math import exp, pi, sqrt

import numpy as np
import pytest
from rigs import G, period_of, record

import pliant

KINDS = {
    "blob": lambda world, m, **keys: pliant.Blob(world, m(0, 0), m(0.3), **keys),
    "jelly": lambda world, m, **keys: pliant.Jelly(
        world, m.box(-0.3, -0.3, 0.3, 0.3), spacing=m(0.3), **keys
    ),
    "rigid": lambda world, m, **keys: pliant.Rigid.box(world, m(0, 0), m(0.6, 0.6), **keys),
    "rope": lambda world, m, **keys: pliant.Rope(world, m(-1, 0), m(1, 0), segments=6, **keys),
    "cloth": lambda world, m, **keys: pliant.Cloth(
        world, m(-1, -1), m(2, 2), columns=4, rows=4, **keys
    ),
    "particle": lambda world, m, **keys: world.add_particle(m(0, 0), **keys),
}
every_kind = pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)


@every_kind
def test_it_falls_at_its_own_share_of_gravity_and_keeps_its_energy(m, make):
    world = m.world()
    thing, other = make(world, m, gravity_scale=-0.25), world.add_particle(m(9, 0))
    energy = world.energy
    world.step(60)
    assert thing.velocity / m(1) == pytest.approx((0, -0.25 * G), abs=5e-3)
    assert other.velocity / m(1) == pytest.approx((0, G))
    if not isinstance(thing, pliant.Blob | pliant.Cloth):  # a rim settles; cloth is first order
        assert world.energy == pytest.approx(energy, abs=1e-5 * world.kinetic_energy)


@every_kind
def test_its_drag_adds_to_the_worlds_and_sets_its_terminal_speed(m, make):
    world = m.world(drag=1)
    thing, other = make(world, m, drag=2), world.add_particle(m(9, 0), velocity=m(5, 0))
    thing.velocity = m(5, 0)
    world.step(60)
    assert thing.velocity[0] / m(1) == pytest.approx(5 * exp(-3), rel=2e-3)
    assert other.velocity[0] / m(1) == pytest.approx(5 * exp(-1), rel=2e-3)
    world.step(180)
    assert thing.velocity[1] / m(1) == pytest.approx(G / 3, rel=0.01)


def test_drag_slows_a_rigid_bodys_spin_too():
    world = pliant.World(gravity=(0, 0))
    wheel = pliant.Rigid.wheel(world, (0, 0), 20, spin=6, drag=1.5)
    world.step(60)
    assert wheel.spin == pytest.approx(6 * exp(-1.5), rel=2e-3)


def test_no_drag_is_too_strong_and_none_changes_a_weight(m):
    world = m.world()
    pin = world.add_particle(m(0, 0), pinned=True)
    rod = world.add_link(pin, world.add_particle(m(0, 1), mass=2, drag=200, gravity_scale=3))
    stuck = world.add_particle(m(5, 0), velocity=m(10, 0), drag=1e50)
    world.step(30)
    assert rod.tension / m(1) == pytest.approx(6 * G, rel=1e-3)
    assert abs(stuck.velocity).max() < m(1e-9)


def test_a_balloon_on_a_rod_swings_upside_down(m):
    world = m.world()
    balloon = world.add_particle(m(0.03, -1), gravity_scale=-0.5)
    world.add_link(world.add_particle(m(0, 0), pinned=True), balloon)
    swings = record(world, 400, lambda: balloon.position[0])
    assert period_of(swings, world.dt) == pytest.approx(2 * pi * sqrt(2 / G), rel=2e-3)


def test_a_light_crate_slides_as_far_as_its_weight_allows(m):
    world = m.world(bounds=(-1, -2, 9, 0), friction=0.5)
    crate = pliant.Rigid.box(world, m(0, -0.5), m(1, 1), gravity_scale=0.1, velocity=m(1, 0))
    world.step(150)
    assert crate.center[0] / m(1) == pytest.approx(1 / (2 * 0.5 * 0.1 * G), rel=0.02)


@pytest.mark.parametrize("kind", ["blob", "rigid"])
def test_a_sleeper_wakes_to_rise_and_sleeps_again_on_the_ceiling(m, kind):
    world = m.world(bounds=(-2, -1.5, 2, 0.31))
    body = KINDS[kind](world, m, drag=2)
    world.step(150)
    assert body.asleep
    body.gravity_scale = -1
    world.step(260)
    assert body.asleep
    assert body.outline[:, 1].min() / m(1) == pytest.approx(-1.5, abs=0.01)


def test_a_body_has_the_mean_of_its_particles_and_its_pieces_keep_it():
    world = pliant.World()
    blob = pliant.Blob(world, (0, 0), 30, points=8, gravity_scale=0.3, drag=0.7, stickiness=5)
    (half,) = world.cut((1, -50), (1, 50))
    for piece in (blob, half):
        assert (piece.gravity_scale, piece.drag, piece.stickiness) == (0.3, 0.7, 5)
    blob.particles[:4].gravity_scales = 1.3
    assert blob.gravity_scale == pytest.approx(0.8)


@pytest.mark.parametrize("keys", [{"drag": -1}, {"gravity_scale": np.nan}, {"stickiness": -1}])
@every_kind
def test_a_wrong_value_is_refused_by_name(make, keys, px):
    world = pliant.World()
    with pytest.raises(pliant.PliantError, match=next(iter(keys))):
        make(world, px, **keys)
    assert len(world.particles) == len(world.bodies) == 0


def test_a_wind_blows_only_on_its_mask(m):
    world = m.world(gravity=(0, 0))
    things = [world.add_particle(m(0, y), layer=layer) for y, layer in enumerate([1, 2, 6, 0])]
    wind = world.add_wind(m(4, 0), drag=9, gust=0, mask=2)
    world.step(120)
    assert world.velocities[:, 0] / m(1) == pytest.approx([0, 4, 4, 0], abs=1e-4)
    wind.mask = -1
    world.step(120)
    assert [each.velocity[0] / m(1) for each in things] == pytest.approx([4] * 4, abs=1e-4)


def test_an_attractor_pulls_and_counts_in_the_energy_only_on_its_mask(m):
    world = m.world(gravity=(0, 0))
    moon = world.add_particle(m(2, 0), velocity=m(0, 2), layer=2)
    ghost = world.add_particle(m(0, 3), velocity=m(1, 0))
    world.add_attractor(m(0, 0), strength=m(8), radius=m(1), mask=~1)
    assert world.potential_energy / m(1) ** 2 == pytest.approx(-8 / 2)
    world.step(120)
    assert np.hypot(*moon.position) / m(1) == pytest.approx(2, rel=1e-3)
    assert ghost.position / m(1) == pytest.approx((2, 3))


def test_gusts_keep_awake_only_what_they_blow_on():
    world = pliant.World(bounds=(0, -200, 400, 0))
    crates = [pliant.Rigid.box(world, (100 * k, -20), (40, 40), layer=k) for k in (1, 2)]
    world.add_wind((20, 0), mask=2)
    world.step(120)
    assert [crate.asleep for crate in crates] == [True, False]


def test_a_streamers_gravity_scale_multiplies_the_weight_of_its_preset():
    world = pliant.World()
    cape = pliant.Streamer(world, (0, 0), 60, preset={"base": "cape", "weight": 0.3, "flutter": 0})
    cape.gravity_scale = 0
    world.step(60)
    assert abs(cape.positions[:, 1]).max() < 0.01
