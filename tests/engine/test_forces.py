"""Time, drag, the bounds, outside forces and grabs."""

import numpy as np
import pytest
from rigs import G, chain, largest_move, metric, record

import pliant


def test_free_fall_is_exact():
    world = metric()
    stone = world.add_particle((0, 0), velocity=(3, -4))
    world.step(120)
    assert stone.position == pytest.approx((6, -8 + 2 * G))
    assert stone.velocity == pytest.approx((3, -4 + 2 * G))
    assert world.time == pytest.approx(2)


def test_steering_in_every_frame_does_not_weaken_gravity():
    world = metric()
    hero = world.add_particle((0, 0))
    for frame in range(60):
        hero.velocity = (frame % 7, hero.velocity[1])
        world.step()
    assert hero.velocity[1] == pytest.approx(G)


@pytest.mark.parametrize("integrator", ["bdf2", "verlet"])
def test_drag_decays_speed_and_sets_a_terminal_one(integrator):
    world = metric(drag=2, integrator=integrator)
    stone = world.add_particle((0, 0), velocity=(10, 0))
    world.step(300)
    assert stone.velocity == pytest.approx((10 * np.exp(-10), G / 2), rel=0.005)


@pytest.mark.parametrize("rate", [24, 60, 144])
def test_advance_keeps_time_and_draws_smoothly(rate):
    world = metric(gravity=(0, 0))
    world.add_particle((0, 0), velocity=(1, 0))
    drawn = []
    for _ in range(rate):
        world.advance(1 / rate)
        drawn.append(world.drawn_positions[0, 0])
    assert world.time == pytest.approx(1)
    assert np.diff(drawn[3:]) == pytest.approx(1 / rate)


def test_advance_runs_one_step_even_if_that_is_long():
    assert pliant.World(dt=1).advance(30) == 1


@pytest.mark.parametrize("rate", [24, 60, 144])
def test_force_in_every_frame_is_the_same_at_any_frame_rate(rate):
    world = metric(gravity=(0, 0))
    ball = world.add_particle((0, 0), mass=2)
    for _ in range(rate):
        ball.apply_force((6, 0))
        world.advance(1 / rate)
    assert ball.velocity == pytest.approx((3, 0))


def test_force_lasts_one_step_and_an_impulse_no_time():
    world = metric(gravity=(0, 0))
    balls = world.add_particles([(0, 0), (1, 0)], mass=2)
    balls[0].apply_force((120, 0))
    balls[1].apply_impulse((0, 4))
    world.step(5)
    assert balls.velocities == pytest.approx(np.array([(1, 0), (0, 2)]))


def test_impulse_off_centre_spins_a_body():
    world = metric(gravity=(0, 0))
    blob = pliant.Blob(world, (0, 0), 2, mass=3)
    blob.apply_impulse((0, 6), at=(2, 0))
    assert blob.velocity == pytest.approx((0, 2))
    assert blob.spin == pytest.approx(12 / (3 * 2**2))


def test_things_take_on_a_steady_wind():
    world = metric(gravity=(0, 0))
    wind = world.add_wind((5, 0), drag=1, gust=0)
    leaf = world.add_particle((0, 0))
    world.step(60)
    assert leaf.velocity == pytest.approx((5 * (1 - np.exp(-1)), 0), rel=0.01)
    wind.drag = 1e6
    world.step(2)
    assert leaf.velocity == pytest.approx((5, 0))


def circle(pull):
    world = metric(gravity=(0, 0))
    moon = world.add_particle((2, 0), velocity=(0, 2))
    pull(world)
    return np.linalg.norm(record(world, 3600, lambda: moon.position), axis=1), world


def test_orbit_round_an_attractor_stays_round():
    radii, world = circle(lambda world: world.add_attractor((0, 0), strength=8, radius=1))
    assert radii == pytest.approx(2, rel=1e-3)
    assert world.energy == pytest.approx(2 - 4, rel=1e-3)


def test_users_force_gains_no_energy():
    radii, _ = circle(lambda world: world.add_force(lambda x, v, t: -x))
    assert radii == pytest.approx(2, rel=1e-3)


def test_blast_fades_with_distance_and_spares_pins():
    world = metric()
    world.add_particles([(1, 0), (0, -3), (5, 0), (1, 1)], pinned=[0, 0, 0, 1])
    world.blast((0, 0), radius=4, speed=8)
    assert world.velocities.tolist() == [[6, 0], [0, -2], [0, 0], [0, 0]]


def slider(world, linked, **particle):
    points = [(0, 0), (0.3, 0), (0.6, 0)] if linked else [(0, 0)]
    return chain(world, points, **particle)[0][0]


@pytest.mark.parametrize("linked", [False, True])
def test_friction_stops_a_slide_where_coulomb_says(linked):
    world = metric(bounds=(-1, -1, 9, 0), friction=0.5)
    puck = slider(world, linked, velocity=(4, 0))
    world.step(120)
    assert puck.position[0] == pytest.approx(16 / G, rel=0.02)
    assert largest_move(world, 60) < 1e-9


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize(("degrees", "acceleration"), [(25, 0), (30, 0.657)])
def test_friction_holds_on_a_gentle_slope_only(linked, degrees, acceleration):
    slope = np.radians(degrees)
    world = metric(gravity=(G * np.sin(slope), G * np.cos(slope)), bounds=(-1, -1, 99, 0))
    puck = slider(world, linked, friction=0.5)
    world.step(240)
    assert puck.position[0] == pytest.approx(8 * acceleration, rel=0.05, abs=1e-4)


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_ball_bounces_to_its_restitution_squared(restitution):
    world = pliant.World(bounds=(0, -100, 100, 310))
    ball = world.add_particle((50, 0), radius=10, restitution=restitution)
    heights = 300 - record(world, 130, lambda: ball.position[1])
    assert heights[48:].max() == pytest.approx(300 * restitution**2, abs=3)


def test_rod_dropped_on_its_end_does_not_bounce():
    world = pliant.World(bounds=(0, -200, 100, 300))
    particles, _ = chain(world, [(50, 0), (50, -100)])
    assert record(world, 100, lambda: particles[0].position[1])[48:] == pytest.approx(300)


def test_heavy_rope_lies_still_on_the_floor():
    world = metric(bounds=(-2, -2, 2, 0.5))
    rope = pliant.Rope(world, (0, 0), (1, 0), mass=0.01, pin="start")
    rope.particles[-1].mass = 1000
    assert record(world, 600, lambda: abs(rope.links.strains).max()).max() < 1e-3
    assert abs(rope.particles[-1].velocity).max() < 1e-6


def test_what_is_made_outside_the_bounds_comes_in_calmly():
    world = metric(gravity=(0, 0), bounds=(0, 0, 4, 4))
    blob = pliant.Blob(world, (0, 2), 0.5)
    ball = world.add_particle((9, 9), radius=0.5)
    world.step(60)
    assert blob.center == pytest.approx((0.515, 2), abs=0.01)
    assert ball.position == pytest.approx((3.5, 3.5))
    assert abs(world.velocities).max() < 0.01


def test_teleport_gives_no_speed():
    world = metric(gravity=(0, 0))
    rope = pliant.Rope(world, (0, 0), (1, 0), pin="start")
    world.step()
    rope.particles[0].position = (-30, 5)
    world.step()
    assert abs(rope.links.strains).max() < 1e-3
    assert abs(world.velocities).max() < 1e-3


def test_pin_glides_and_stays():
    world = metric()
    pin = world.add_particle((0, 0), pinned=True)
    pin.move_to((1, 0))
    world.step()
    assert (*pin.position, *pin.velocity) == pytest.approx((1, 0, 60, 0))
    world.step()
    assert (*pin.position, *pin.velocity) == (1, 0, 0, 0)


THINGS = {
    "ball": lambda world, size: world.add_particle((0, 0), radius=size, mass=50),
    "blob": lambda world, size: pliant.Blob(world, (0, 0), size),
    "rope": lambda world, size: pliant.Rope(world, (0, 0), (0, 4 * size)),
    "cloth": lambda world, size: pliant.Cloth(world, (0, 0), (3 * size, 3 * size)),
}


@pytest.mark.parametrize("size", [0.3, 30])
@pytest.mark.parametrize("kind", THINGS)
def test_grab_carries_and_throws(kind, size):
    world = pliant.World(gravity=(0, 30 * size))
    thing = THINGS[kind](world, size)
    grab = world.grab((0, 0))
    for frame in range(1, 181):
        grab.move_to((20 * size * frame / 60, 0))
        world.step()
    assert grab.particle.position == pytest.approx(grab.target, abs=1.6 * size)
    grab.release()
    world.step(5)
    assert thing.velocity[0] == pytest.approx(20 * size, rel=0.3)


def test_grab_does_not_overshoot_a_far_jump():
    world = pliant.World()
    ball = world.add_particle((0, 0), radius=10)
    world.grab((3, 4)).move_to((5003, 4))
    assert record(world, 90, lambda: ball.position[0]).max() < 5001
    assert ball.position == pytest.approx((5000, 0), abs=0.5)


def test_grabbed_pin_stays_where_it_is_put_and_inside_the_bounds():
    world = pliant.World(bounds=(0, 0, 100, 100))
    handle = world.add_particle((50, 50), radius=5, pinned=True)
    grab = world.grab((50, 50))
    grab.move_to((20, -400))
    world.step()
    grab.release()
    world.step(30)
    assert handle.position.tolist() == [20, 5]


@pytest.mark.parametrize("size", [0.01, 1, 100])
def test_reach_is_in_scale_with_the_thing(size):
    world = pliant.World()
    rope = pliant.Rope(world, (0, 0), (size, 0))
    assert world.grab((size / 2, size / 30)).particle is rope.particles[10]
    assert world.grab((size / 2, size / 2)) is None
    assert world.grab((size / 2, size / 2), reach=size).particle is rope.particles[10]


def test_a_force_function_is_given_the_masses_and_bodies_that_it_asks_for():
    world = pliant.World(gravity=(0, 0))
    stone = world.add_particle((0, 0), mass=7)
    blobs = [pliant.Blob(world, (x, 0), 10, mass=x) for x in (100, 200)]

    def lift(positions, velocities, time, bodies, *, masses):
        return np.outer(masses * (bodies + 2), (0, 1))

    world.add_force(lift)
    world.add_force(lambda positions, velocities, time, masses=0: positions * masses)
    world.step(60)
    assert [thing.velocity[1] for thing in (stone, *blobs)] == pytest.approx([1, 2, 3])
