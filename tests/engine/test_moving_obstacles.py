"""Conveyors, points of obstacles, and `move_to` at any frame rate."""

from itertools import cycle, islice

import numpy as np
import pytest
from rigs import G, period_of, record

import pliant

LOADS = {
    "particle": lambda world, m: world.add_particle(m(0, -0.1), radius=m(0.1)),
    "rope": lambda world, m: pliant.Rope(world, m(-0.4, -0.01), m(0.4, -0.01), segments=8),
    "blob": lambda world, m: pliant.Blob(world, m(0, -0.26), m(0.25), firmness=0.2),
    "jelly": lambda world, m: pliant.Jelly(world, m.box(-0.3, -0.2, 0.3, 0), spacing=m(0.12)),
    "box": lambda world, m: pliant.Rigid.box(world, m(0, -0.1), m(0.6, 0.2)),
    "welded": lambda world, m: world.add_weld(
        *(pliant.Rigid.box(world, m(x, -0.1), m(0.3, 0.2)) for x in (-0.2, 0.2)), at=m(0, -0.1)
    ),
}


def belt_with(m, kind, **options):
    world = m.world()
    LOADS[kind](world, m)
    return world, world.add_obstacle(m([(-9, 0.1), (9, 0.1)]), radius=m(0.1), **options)


def mean_speed(world, m):
    return np.average(world.velocities[:, 0], weights=world.particles.masses) / m(1)


@pytest.mark.parametrize("kind", sorted(LOADS.keys() - {"blob"}))
def test_a_conveyor_wakes_its_load_and_brings_it_to_speed_by_friction(m, kind):
    world, belt = belt_with(m, kind, friction=0.2)
    world.step(120)
    assert (world.bodies or world.particles)[0].asleep
    belt.surface_speed = m(1.5)
    world.step(30)
    assert mean_speed(world, m) == pytest.approx(0.2 * G / 2, rel=0.03)
    world.step(30)
    assert record(world, 60, lambda: mean_speed(world, m)).mean() == pytest.approx(1.5, rel=0.01)
    assert belt.position == pytest.approx(m(0, 0.1))


@pytest.mark.parametrize("kind", ["particle", "blob", "box"])
def test_the_slowest_belt_lets_nothing_sleep(m, kind):
    world, _ = belt_with(m, kind, friction=1, surface_speed=m(-0.002))
    world.step(180)
    before = world.positions[:, 0].mean()
    world.step(120)
    assert world.positions[:, 0].mean() - before == pytest.approx(m(-0.004), rel=0.1)


def test_a_disc_on_a_belt_rolls_and_gets_a_third_of_its_speed(m):
    world = m.world()
    wheel = pliant.Rigid.wheel(world, m(0, -0.2), m(0.2))
    world.add_obstacle(m.box(-9, 0, 9, 1), friction=1, surface_speed=m(1.5))
    world.step(60)
    assert wheel.velocity[0] == pytest.approx(m(0.5), rel=0.03)
    assert wheel.spin == pytest.approx(-1 / 0.2, rel=0.03)


def test_the_underside_runs_the_other_way_and_its_own_velocity_adds(m):
    world = m.world(gravity=(0, -G))
    ball = world.add_particle(m(0, 0.1), radius=m(0.1))
    world.add_obstacle(m([(9, 0), (-9, 0)]), surface_speed=m(1), velocity=m(0.25, 0), friction=1)
    world.step(30)
    assert ball.velocity[0] == pytest.approx(m(-0.75))


def test_rollers_carry_a_plank(m):
    world = m.world()
    for x in (-0.5, 0.5):
        world.add_obstacle([m(x, 0.1)], radius=m(0.1), surface_speed=m(0.5), friction=1)
    plank = pliant.Rigid.box(world, m(0, -0.05), m(3, 0.1))
    world.step(30)
    assert plank.velocity[0] == pytest.approx(m(0.5), rel=0.01)


def test_a_point_follows_its_obstacle_exactly(m):
    world = m.world()
    arm = world.add_obstacle(m([(-1, 0), (1, 0)]), velocity=m(0.5, 0), spin=7)
    tip = arm.point(m(1, 0), name="tip")
    bob = world.add_particle(m(1, 0.5))
    world.add_link(tip, bob)
    for _ in range(60):
        world.step()
        assert tip.position == pytest.approx(arm.points[1], abs=m(1e-12))
        assert np.linalg.norm(bob.position - arm.points[1]) == pytest.approx(m(0.5), rel=1e-4)
    arm.position, arm.angle = m(5, 5), 1
    assert world["tip"].position == pytest.approx(arm.points[1])
    arm.remove()
    assert tip.removed
    assert not len(world.links)


def test_a_weight_whirled_from_a_point_pulls_by_its_centripetal_force(m):
    world = m.world(gravity=(0, 0), dt=1 / 30)
    hub = world.add_obstacle([(0, 0)], radius=m(0.2), spin=6)
    bob = world.add_particle(m(1.5, 0), velocity=m(0, 9), mass=2)
    link = world.add_link(hub.point(m(1, 0)), bob)
    world.step(5)
    assert record(world, 30, lambda: link.tension) == pytest.approx(m(2 * 36 * 1.5), rel=0.02)


def test_a_spring_on_a_moving_point_is_damped_only_by_its_stretching(m):
    world = m.world(gravity=(0, 0))
    cart = world.add_obstacle([(0, 0)], velocity=m(3, 0))
    bob = world.add_particle(m(-1, 0), velocity=m(3, 0))
    world.add_spring(cart.point((0, 0)), bob, stiffness=10, damping=5)
    world.step(60)
    assert bob.position == pytest.approx(m(2, 0), abs=m(1e-3))


def test_a_rope_hangs_from_inside_an_obstacle_and_swings_freely(m):
    world = m.world()
    trolley = world.add_obstacle(m.box(-0.3, -0.1, 0.3, 0.1), velocity=m(1, 0))
    rope = pliant.Rope(world, (0, 0), m(0, 2), mass=0.01)
    bob = world.add_particle(m(0, 2), mass=10)
    world.add_link(trolley.point((0, 0)), rope.particles[0])
    world.add_link(rope.particles[-1], bob)
    swing = record(world, 330, lambda: bob.position[0] - trolley.position[0])
    assert period_of(swing, world.dt) == pytest.approx(2 * np.pi * np.sqrt(2 / G), rel=0.01)
    assert rope.positions[0] == pytest.approx(trolley.position, abs=m(1e-4))


def test_a_point_that_starts_to_move_wakes_what_is_tied_to_it(m):
    world, _ = belt_with(m, "box")
    winch = world.add_obstacle([m(0, -2)], radius=m(0.1))
    crate = world.bodies[0]
    world.add_link(winch.point(m(0, -2)), crate.point(m(0, -0.2)), slack=True)
    world.step(90)
    assert crate.asleep
    winch.velocity = m(0, -1)
    world.step()
    assert crate.center[1] == pytest.approx(m(-0.1 - 1 / 60), abs=m(1e-3))


@pytest.mark.parametrize("suffix", ["pliant", "toml"])
def test_points_and_belts_are_saved(suffix, tmp_path):
    world = pliant.World()
    wheel = world.add_obstacle([(0, 0)], radius=50, spin=2, surface_speed=5)
    rope = pliant.Rope(world, (0, 50), (0, 150), segments=5)
    world.add_link(wheel.point((0, 50)), rope.particles[0])
    world.step(20)
    world.save(path := tmp_path / f"wheel.{suffix}")
    twin = pliant.load(path)
    assert suffix == "pliant" or "[[point]]" in path.read_text()
    assert twin.obstacles[0].surface_speed == 5
    world.step(20), twin.step(20)
    assert twin.positions == pytest.approx(world.positions, abs=1.0 * (suffix == "toml"))


FRAMES = {"30": [1 / 30], "50": [1 / 50], "144": [1 / 144], "uneven": [0.016, 0.017]}
PATHS = {  # both start gently, and reach 100 a second
    "straight": lambda t: np.array([100 * (t - (1 - np.exp(-2 * t)) / 2), 0]),
    "swinging": lambda t: 50 * (1 - np.cos(2 * t)) * np.array([0.8, 0.6]),
}


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("frames", FRAMES)
def test_a_platform_carries_a_crate_at_any_frame_rate(frames, path):
    world = pliant.World()
    platform = world.add_obstacle([(-200, 0), (200, 0), (200, 20), (-200, 20)], friction=1)
    crate = pliant.Rigid.box(world, (0, -20), (40, 40), friction=1)
    world.step(30)
    home, seat, time = platform.position, crate.center - platform.position, 0.0
    for seconds in islice(cycle(FRAMES[frames]), round(4 / FRAMES[frames][0])):
        time += seconds
        platform.move_to(home + PATHS[path](time))
        world.advance(seconds)
        assert np.linalg.norm(crate.center - platform.position - seat) < 1
        assert platform.position == pytest.approx(home + PATHS[path](world.time - 0.5), abs=0.05)


def test_one_move_is_spread_evenly_and_ends_where_it_was_sent():
    world = pliant.World()
    paddle = world.add_obstacle([(-1, 0), (1, 0)], spin=3)
    paddle.move_to((100, 0))
    twin = world.copy()
    for each in (world, twin):
        assert each.advance(2.5 / 60) == 2
        assert each.obstacles[0].position == pytest.approx((80, 0))
        assert each.obstacles[0].angle == pytest.approx(3 * 2 / 60)
    world.advance(3 / 60)
    assert paddle.position == pytest.approx((100, 0))
    paddle.move_to((0, 0), angle=2)
    world.step()  # which, unlike `advance`, goes all the way at once
    assert (*paddle.position, paddle.angle) == pytest.approx((0, 0, 2))


def test_a_hand_throws_as_hard_at_a_low_frame_rate():
    def throw(rate):
        world = pliant.World()
        ball = world.add_particle((0, 0), radius=5)
        hand = world.grab((0, 0))
        for frame in range(1, rate // 2 + 1):
            hand.move_to((300 * frame / rate, 0))
            world.advance(1 / rate)
        return ball.velocity

    assert throw(60) == pytest.approx((300, 0), abs=5)
    assert throw(20) == pytest.approx(throw(60))


@pytest.mark.parametrize("frames", FRAMES)
def test_a_pin_and_a_streamer_move_steadily_at_any_frame_rate(frames):
    world, time = pliant.World(), 0.0
    pin, cape = world.add_particle((0, 0), pinned=True), pliant.Streamer(world, (0, 0), 50)
    for seconds in islice(cycle(FRAMES[frames]), 20):
        time += seconds
        pin.move_to((100 * time, 0))
        cape.move_to((100 * time, 0))
        if world.advance(seconds):
            for end in (pin, cape.particles[0]):
                assert end.velocity == pytest.approx((100, 0), abs=1e-6)


def test_a_free_particle_does_not_overshoot_in_a_long_frame():
    world = pliant.World(gravity=(0, 0))
    ball = world.add_particle((0, 0))
    ball.move_to((30, 0))
    world.advance(3 / 60)
    assert ball.position == pytest.approx((30, 0))
