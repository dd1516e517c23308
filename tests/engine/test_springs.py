"""Springs and bends against their closed forms."""

import numpy as np
import pytest
from rigs import G, chain, metric, period_of, record
from scipy.integrate import solve_ivp

import pliant


def oscillator(damping, in_mesh):
    world = metric(gravity=(0, 0))
    pin, ball = world.add_particles([(0, 0), (1.1, 0)], pinned=[True, False])
    spring = world.add_spring(pin, ball, stiffness=100, damping=damping, length=1)
    if in_mesh:  # a loop of negligible springs sends the link to the sweep
        world.add_particles([(2, 1), (2, -1)])
        world.add_links([(1, 2), (2, 3), (3, 1)], stiffness=1e-9)
    return world, ball, spring


@pytest.mark.parametrize("in_mesh", [False, True])
def test_undamped_spring_keeps_its_period_and_its_energy(in_mesh):
    world, ball, spring = oscillator(0, in_mesh)
    start = world.energy
    assert start == pytest.approx(0.5)
    stretches = record(world, 3600, lambda: ball.position[0] - 1)
    assert period_of(stretches, world.dt) == pytest.approx(0.6283, rel=0.005)
    assert 0.99 * start < world.energy <= start
    assert spring.tension == pytest.approx(100 * stretches[-1], abs=1e-6)


@pytest.mark.parametrize("in_mesh", [False, True])
@pytest.mark.parametrize("damping", [2, 15, 200])
def test_damped_spring_decays_as_in_the_textbook(damping, in_mesh):
    world, ball, _ = oscillator(damping, in_mesh)
    time = np.arange(1, 181) / 60
    fast, slow = np.roots([1, damping, 100])
    exact = 0.1 * (slow * np.exp(fast * time) - fast * np.exp(slow * time)) / (slow - fast)
    envelope = 0.1 * np.exp(slow.real * time) + 1e-6
    error = record(world, 180, lambda: ball.position[0] - 1) - exact.real
    assert (abs(error) < 0.02 * envelope).all()


def test_chain_of_springs_follows_an_ode_solver():
    masses, stiffness = np.array([1, 2.5, 0.7, 1.8, 1.2]), np.array([40, 25, 30, 20, 35])
    hanging = np.cumsum(1 + G * np.cumsum(masses[::-1])[::-1] / stiffness)
    nudge = np.array([(2, 1), (-1, 3), (0, -2), (3, 0), (-2, 2)]) / 100
    start = np.column_stack([np.zeros(5), hanging]) + nudge

    def rates(_, state):
        gaps = np.diff(np.vstack([(0, 0), state[:10].reshape(5, 2)]), axis=0)
        pulls = gaps * (stiffness * (1 - 1 / np.linalg.norm(gaps, axis=1)))[:, None]
        forces = np.vstack([pulls[1:], (0, 0)]) - pulls
        return np.concatenate([state[10:], (forces / masses[:, None] + (0, G)).ravel()])

    times = np.arange(1, 301) / 60
    exact = solve_ivp(
        rates, (0, 5), [*start.ravel(), *[0] * 10], t_eval=times, rtol=1e-10, atol=1e-12
    )
    world = metric()
    world.add_particle((0, 0), pinned=True)
    balls = world.add_particles(start, mass=masses)
    world.add_links([(i, i + 1) for i in range(5)], length=1, stiffness=stiffness)
    ours = record(world, 300, lambda: balls.positions.ravel())
    assert abs(ours - exact.y[:10].T).max() < 0.01 * 0.03


@pytest.mark.parametrize("integrator", ["bdf2", "verlet"])
@pytest.mark.parametrize("stiffness", [1e2, 1e3, 1e4, 1e5, 1e7, 1e9])
def test_stiff_wheel_never_gains_energy(stiffness, integrator):
    world = metric(gravity=(0, 0), integrator=integrator)
    angles = np.arange(12) * np.pi / 6
    world.add_particles([*np.column_stack([np.cos(angles), np.sin(angles)]), (0, 0)], mass=0.01)
    world.add_links([(i, j) for i in range(12) for j in ((i + 1) % 12, 12)], stiffness=stiffness)
    world.particles[0].position = (1.1, 0.05)
    start = world.energy
    assert record(world, 600, lambda: world.energy).max() < 1.01 * start


def test_hub_with_more_spokes_than_colours():
    world = metric()
    angles = np.arange(100) * np.pi / 50
    world.add_particles([*np.column_stack([np.cos(angles), np.sin(angles)]), (0, 0)])
    links = world.add_links([(i, j) for i in range(100) for j in ((i + 1) % 100, 100)])
    world.particles[100].mass, world.particles[100].velocity = 100, (1, 0)
    world.step(60)
    assert abs(links.strains[1::2]).max() < 1e-3
    assert world.momentum[0] == pytest.approx(100)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("stiffness", [50, np.inf])
def test_coincident_particles_part_to_their_length(stiffness, closed):
    world = metric(drag=3)
    world.add_particles([(1, 1)] * 3)
    links = world.add_links([(0, 1), (1, 2), (2, 0)][: 2 + closed], length=0.5, stiffness=stiffness)
    world.step(600)
    assert np.isfinite(world.positions).all()
    assert np.ptp(world.positions, axis=0).max() > 0.3
    assert closed or abs(links.strains).max() < 0.01


def test_link_of_no_length_is_a_joint():
    world = metric()
    particles, links = chain(world, [(0, 0), (1, 0), (1, 0), (2, 0)])
    particles[0].pinned = True
    gaps = record(world, 120, lambda: particles[1].position - particles[2].position)
    assert abs(gaps).max() < 1e-6
    assert links[1].tension > 0


def test_the_same_link_twice_shares_the_load():
    world = metric()
    particles, links = chain(world, [(0, i) for i in range(4)])
    particles[0].pinned = True
    twin = world.add_link(particles[2], particles[1])
    world.step(30)
    assert (links[1].tension, twin.tension) == pytest.approx((G, G), rel=1e-3)


def test_link_between_pins_does_nothing():
    world = metric()
    a, b = world.add_particles([(0, 0), (2, 0)], pinned=True)
    rigid, spring = world.add_link(a, b, length=1), world.add_spring(a, b, stiffness=3, length=1)
    world.step(5)
    assert world.positions.tolist() == [[0, 0], [2, 0]]
    assert (rigid.tension, spring.tension) == (0, 3)


def test_damping_does_not_slow_a_spin():
    world = metric(gravity=(0, 0))
    a, b = world.add_particles([(-1, 0), (1, 0)], velocities=[(0, -3), (0, 3)])
    world.add_spring(a, b, stiffness=200, damping=10)
    world.step(600)
    assert world.angular_momentum == pytest.approx(6, rel=1e-3)


def arm(in_mesh, **bend):
    world = metric()
    particles, _ = chain(world, [(-1, 0), (0, 0), (1, 0)])
    particles[0].pinned = particles[1].pinned = True
    if in_mesh:
        world.add_particles([(2, 1), (2, -1)], mass=1e-6)
        world.add_links([(2, 3), (3, 4), (4, 2)], stiffness=1e-9)
    return world, world.add_bend(*particles, **bend)


@pytest.mark.parametrize("in_mesh", [False, True])
def test_bend_balances_its_load(in_mesh):
    world, bend = arm(in_mesh, stiffness=30, damping=8)
    world.step(600)
    assert 30 * bend.turn == pytest.approx(G * np.cos(bend.turn), rel=1e-3)


@pytest.mark.parametrize("in_mesh", [False, True])
def test_bend_stops_at_its_limit(in_mesh):
    world, bend = arm(in_mesh, limits=(-0.2, 0.5))
    turns = record(world, 120, lambda: bend.turn)
    assert turns.max() < 0.501
    assert turns[60:] == pytest.approx(0.5, abs=1e-3)
    world.gravity = (0, -G)
    world.step(120)
    assert bend.turn == pytest.approx(-0.2, abs=1e-3)


def test_whipped_chain_keeps_within_its_limits():
    world = pliant.World()
    rope = pliant.Rope(world, (0, 0), (300, 0), segments=30, pin="start")
    rope.particles[-1].mass = 5
    bends = world.add_bends([(i, i + 1, i + 2) for i in range(29)], limits=(-0.15, 0.15))
    rope.particles[15].velocity = (0, -3000)
    start = world.energy
    turn, energy = record(world, 300, lambda: (abs(bends.turns).max(), world.energy)).T
    assert turn.max() < 0.152
    assert energy.max() < start


@pytest.mark.parametrize("stiffness", [1e5, np.inf])
@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("braced", [False, True])
def test_stiff_lattice_never_gains_energy(braced, shuffled, stiffness):
    random, grid = np.random.default_rng(2), np.arange(144).reshape(12, 12)
    world = metric(gravity=(0, 0))
    places = np.column_stack(np.divmod(grid.ravel(), 12)) / 10
    world.add_particles(
        places, mass=0.01, velocities=random.normal(size=(144, 2)) + places[:, ::-1]
    )
    sides = [(grid[:, :-1], grid[:, 1:]), (grid[:-1], grid[1:]), (grid[:-1, :-1], grid[1:, 1:])]
    pairs = np.vstack([np.stack(side, axis=-1).reshape(-1, 2) for side in sides[: 2 + braced]])
    world.add_links(random.permutation(pairs) if shuffled else pairs, stiffness=stiffness)
    start = world.kinetic_energy
    assert record(world, 600, lambda: world.kinetic_energy).max() < start
