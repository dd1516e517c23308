"""Strands: they neither stretch nor gain energy, whatever hangs from them."""

import numpy as np
import pytest
from rigs import G, chain, largest_move, metric, period_of, record
from scipy.optimize import brentq

import pliant


def level(world, mass):
    rope = pliant.Rope(world, (0, 0), (500, 0), segments=100, mass=100, pin="start")
    rope.particles[-1].mass = mass


def slack(world, mass):
    rope = pliant.Rope(world, (0, 0), (150, -50), segments=100, length=500, mass=100, pin="start")
    rope.particles[-1].mass = mass


def zigzag(world, mass):
    particles, _ = chain(world, [(4 * (i % 2), 3 * i) for i in range(101)])
    particles[0].pinned, particles[-1].mass = True, mass


def hammock(world, mass):
    """An arch, so that the weight falls the whole way and snaps both halves taut."""
    angles = np.linspace(np.pi, 0, 101)
    particles, _ = chain(world, 160 * np.column_stack([np.cos(angles), -np.sin(angles)]))
    particles[0].pinned = particles[-1].pinned = True
    particles[50].mass = mass


def forked(world, mass):
    trunk, _ = chain(world, [(5 * i, 0) for i in range(51)])
    trunk[0].pinned = True
    for side in (-1, 1):
        branch, _ = chain(world, [(250 + 4 * i, 3 * side * i) for i in range(1, 51)])
        world.add_link(trunk[-1], branch[0])
        branch[-1].mass = mass


def shuffled(world, mass):
    """The links come in any order and point either way."""
    random = np.random.default_rng(1)
    places = random.permutation(101)
    particles = world.add_particles([(5 * place, 0) for place in places], pinned=places == 0)
    along = np.argsort(places)
    particles[along[-1]].mass = mass
    pairs = random.permuted(np.column_stack([along[:-1], along[1:]]), axis=1)
    world.add_links(random.permutation(pairs))


@pytest.mark.parametrize("mass", [1, 1e3, 1e6])
@pytest.mark.parametrize("build", [level, slack, zigzag, hammock, forked, shuffled])
def test_heavy_rope_neither_stretches_nor_gains_energy(build, mass):
    world = pliant.World()
    build(world, mass)
    links, start = world.links, world.energy
    strain, energy = record(world, 600, lambda: (abs(links.strains).max(), world.energy)).T
    assert strain.max() <= 1e-3
    assert energy.max() - start <= 1e-6 * (mass + 100) * 980 * 500


def test_pendulum_keeps_its_period_and_its_energy():
    world = pliant.World(gravity=(0, 981))
    (pin, bob), _ = chain(world, [(0, 0), (300, 0)])
    pin.pinned = True
    swings = record(world, 3600, lambda: bob.position[0])
    assert period_of(swings, world.dt) == pytest.approx(4.101, rel=0.005)
    assert abs(world.energy) < 0.01 * 981 * 300


@pytest.mark.parametrize("spin", [1, 6])
def test_free_chain_keeps_its_momenta(spin):
    world = metric(gravity=(0, 0))
    rope = pliant.Rope(world, (0, 0), (1, 0.2), length=1.3)
    rope.velocity, rope.spin = (2, -1), spin
    momentum, turning = world.momentum, world.angular_momentum
    world.step(600)
    assert world.momentum == pytest.approx(momentum, rel=1e-6)
    assert world.angular_momentum == pytest.approx(turning, rel=0.01)


def test_resting_rope_ignores_wild_frame_times():
    world = metric()
    rope = pliant.Rope(world, (0, 0), (1, 0.2), length=1.5, pin="both")
    before = rope.positions
    steps = [world.advance(seconds) for seconds in (1 / 60, 5, 0, 1e-6, 1 / 60)]
    assert steps == [1, 15, 0, 0, 1]
    assert abs(rope.positions - before).max() < 1e-3


@pytest.mark.parametrize("end", [(1, 0), (0, 1)])
@pytest.mark.parametrize("cursor", [(2, 0), (0, 2), (-1.2, -1.6)])
def test_chain_held_out_of_reach_is_taut_and_still(end, cursor):
    world = metric()
    rope = pliant.Rope(world, (0, 0), end, segments=30, pin="start")
    world.grab(rope.particles[6].position).move_to(cursor)
    world.step(120)
    held = record(world, 60, lambda: rope.positions[:7])
    assert abs(np.diff(held, axis=0)).max() < 1e-3
    assert held[-1, 6] == pytest.approx(np.array(cursor) / 10, abs=0.01)
    assert abs(rope.links.strains).max() < 1e-3


@pytest.mark.parametrize("apart", [1.001, 1.5, 10])
def test_rope_between_pins_too_far_apart_is_taut_and_still(apart):
    world = metric()
    rope = pliant.Rope(world, (0, 0), (0.8, 0), length=1, segments=30, pin="both")
    rope.particles[-1].move_to((apart, 0))
    world.step(30)
    assert largest_move(world, 60) < 1e-3
    assert rope.positions == pytest.approx(np.linspace((0, 0), (apart, 0), 31), abs=1e-3)


def test_overstretched_rope_is_not_shot_away_when_freed():
    world = metric(gravity=(0, 0))
    rope = pliant.Rope(world, (0, 0), (2, 0), length=1, pin="both")
    world.step(10)
    rope.particles[-1].pinned = False
    world.step(2)
    assert abs(world.velocities).max() < 1e-3
    assert abs(rope.links.strains).max() < 1e-3


def load_slowly(mass, substeps):
    world = metric(substeps=substeps)
    rope = pliant.Rope(world, (0, 0), (0, 1), mass=0.01, pin="start", break_force=50)
    events = []
    for load in [*np.linspace(0.1, mass, 120), *[mass] * 60]:
        rope.particles[-1].mass = load
        world.step()
        events += world.events
    return rope, events


@pytest.mark.parametrize("substeps", [1, 2, 8, 32])
def test_rope_holds_below_its_breaking_force(substeps):
    rope, events = load_slowly(4, substeps)
    assert events == []
    assert rope.links.tensions == pytest.approx(4 * G, rel=0.02)


@pytest.mark.parametrize("substeps", [1, 2, 8, 32])
def test_rope_breaks_once_above_it(substeps):
    rope, (event,) = load_slowly(6, substeps)
    assert event.kind == "break"
    assert [link for link in rope.links if link.broken] == [event.link]
    assert event.link.tension == 0
    assert rope.positions[-1, 1] > 2


def test_thread_does_not_stop_a_cannonball():
    world = metric(gravity=(0, 0))
    pin = world.add_particle((0, 0), pinned=True)
    ball = world.add_particle((0.5, 0), velocity=(20, 0), mass=10)
    thread = world.add_link(pin, ball, length=1, slack=True, break_force=5)
    world.step(10)
    assert thread.broken
    assert ball.velocity[0] > 19.9


def test_slack_link_catches_a_fall_without_a_bounce():
    world = metric()
    pin, ball = world.add_particles([(0, 0), (0, 0.1)], pinned=[True, False])
    world.add_link(pin, ball, length=1, slack=True)
    heights = record(world, 120, lambda: ball.position[1])
    assert heights[11] == pytest.approx(0.1 + G * 0.2**2 / 2)
    assert heights[30:] == pytest.approx(1, abs=1e-4)


def test_slack_rope_starts_as_a_catenary():
    rope = pliant.Rope(metric(), (-1, 0), (1, 0), length=3, segments=60, pin="both")
    a = brentq(lambda a: 2 * a * np.sinh(1 / a) - 3, 0.1, 10)
    x, y = rope.positions.T
    assert y == pytest.approx(a * (np.cosh(1 / a) - np.cosh(x / a)), abs=2e-3)


@pytest.mark.parametrize("end", [(0, 0), (0, 0.4), (0.01, -0.3), (0.9, 0.1)])
@pytest.mark.parametrize("segments", [2, 7, 50])
def test_slack_rope_starts_unstrained(end, segments):
    rope = pliant.Rope(metric(), (0, 0), end, length=1, segments=segments)
    assert abs(rope.links.strains).max() < 1e-6


@pytest.mark.parametrize(("segments", "size"), [(20, 1), (80, 1), (40, 300)])
def test_cable_droops_as_a_cantilever(segments, size):
    world = metric()
    cable = pliant.Rope(
        world, (0, 0), (size, 0), segments=segments, pin="start", clamped=True, stiffness=4
    )
    world.step(int(600 * size**0.5))
    free = 1 - 0.5 / segments  # the clamp holds up to the middle of the first segment
    assert cable.positions[-1, 1] == pytest.approx(size * free**4 / 32, rel=0.03)


def test_rope_reels_in_and_out_at_its_speed():
    world = metric()
    rope = pliant.Rope(world, (0, 0), (0, 2), pin="start")
    rope.particles[-1].mass = 100
    rope.reel(1, speed=0.5)
    world.step(60)
    assert (rope.length, rope.positions[-1, 1]) == pytest.approx((1.5, 1.5), rel=1e-3)
    assert rope.particles[-1].velocity == pytest.approx((0, -0.5), abs=1e-3)
    rope.reel(3, speed=1)
    world.step(200)
    assert (rope.length, rope.positions[-1, 1]) == pytest.approx((3, 3), rel=1e-3)


def test_chain_between_two_meshes_is_still_a_strand():
    world = metric()
    top = pliant.Cloth(world, (-0.1, -0.2), (0.2, 0.2), columns=3, rows=3, mass=100, pin="top")
    rope = pliant.Rope(world, (0, 0.02), (0, 1), segments=50, mass=0.01)
    blob = pliant.Blob(world, (0, 1.22), 0.2, mass=20)
    world.add_link(top.nearest((0, 0)), rope.particles[0])
    world.add_link(rope.particles[-1], blob.nearest((0, 1)))
    assert record(world, 120, lambda: abs(rope.links.strains).max()).max() < 1e-3
