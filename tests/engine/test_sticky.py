"""Stickiness is the force that a touch can hold."""

import numpy as np
import pytest
from rigs import G

import pliant

THINGS = {  # each of mass 1, with its top at 0
    "particle": lambda world, m: world.add_particle(m(0, 0.1), radius=m(0.1)),
    "rope": lambda world, m: pliant.Rope(world, m(-0.5, 0.01), m(0.5, 0.01), segments=10),
    "blob": lambda world, m: pliant.Blob(world, m(0, 0.4), m(0.4)),
    "jelly": lambda world, m: pliant.Jelly(world, m.box(-0.4, 0, 0.4, 0.4), spacing=m(0.15)),
    "box": lambda world, m: pliant.Rigid.box(world, m(0, 0.2), m(0.4, 0.4)),
    "wheel": lambda world, m: pliant.Rigid.wheel(world, m(0, 0.2), m(0.2)),
}


def hung(m, kind, weights, ceiling="obstacle"):
    """Pressed up against a ceiling, to which it sticks with so many times its weight."""
    world = m.world(gravity=(0, -3), bounds=(-5, 0, 5, 50) if ceiling == "bounds" else None)
    thing = sticky = THINGS[kind](world, m)
    if ceiling == "obstacle":
        sticky = world.add_obstacle(m([(-3, -0.1), (3, -0.1)]), radius=m(0.1))
    elif ceiling == "body":
        world.add_weld(pliant.Rigid.box(world, m(0, -0.2), m(3, 0.4), mass=5), at=m(0, -0.2))
    sticky.stickiness = m(weights * G)
    world.step(20)
    return world, thing


def has_fallen(thing, m):
    places = thing.positions if isinstance(thing, pliant.Body) else thing.position[None]
    return places[:, 1].min() > m(0.15)


@pytest.mark.parametrize("ceiling", ["obstacle", "bounds", "body"])
@pytest.mark.parametrize("kind", THINGS)
def test_it_hangs_up_to_its_stickiness_and_comes_off_past_that(m, kind, ceiling):
    world, thing = hung(m, kind, 3, ceiling)
    for load in np.linspace(0, 0.85, 90):
        world.gravity = m(0, 3 * G * load)
        world.step()
    world.step(20)
    assert not has_fallen(thing, m)
    world.gravity = m(0, 3 * G * 1.02)
    world.step(90)
    assert has_fallen(thing, m)


@pytest.mark.parametrize("kind", ["particle", "box", "wheel"])
@pytest.mark.parametrize("weights", [2, 500])
def test_a_hard_thing_holds_a_pull_to_within_a_percent(m, kind, weights):
    for share in (0.99, 1.01):
        world, thing = hung(m, kind, weights)
        world.gravity = (0, 0)
        for step in range(100):
            thing.apply_force(m(0, weights * G * share * min(step / 20, 1)))
            world.step()
        assert has_fallen(thing, m) == (share > 1)


def test_a_rope_peels_from_the_end_that_is_pulled(m):
    world, rope = hung(m, "rope", 20)
    world.gravity, left = m(0, G), np.full(11, np.inf)
    for step in range(120):
        rope.particles[-1].apply_force(m(0, 25 * G * min(step / 100, 1)))
        world.step()
        left = np.minimum(left, np.where(rope.positions[:, 1] > m(0.03), step, np.inf))
    assert (np.diff(left) <= 0).all()
    assert left[-1] + 8 < left[0] < 80  # before the pull has reached its stickiness


@pytest.mark.parametrize("kind", ["particle", "rope", "box"])
def test_along_a_wall_it_holds_by_friction(m, kind):
    """The limit is friction times stickiness, and past it the thing slides at the difference."""
    world, _ = hung(m, kind, 8)
    world.obstacles[0].friction = 0.25
    world.gravity = m(1.9 * G, 0)
    world.step(20)
    assert world.velocities == pytest.approx(0, abs=m(0.01))
    world.gravity = m(2.4 * G, 0)
    world.step(30)
    assert world.velocities[:, 0] == pytest.approx(m(0.4 * G / 2), rel=0.05)


@pytest.mark.parametrize("kind", THINGS)
def test_what_is_thrown_at_a_ceiling_sticks_sleeps_and_falls_when_let_go(m, kind):
    world = m.world()
    thing = THINGS[kind](world, m)
    ceiling = world.add_obstacle(m.box(-3, -1, 3, -0.5), stickiness=m(15 * G))
    world.particles.velocities = m(0, -5)
    world.step(300)
    assert world.touching(thing) == [ceiling]
    assert thing.asleep
    ceiling.stickiness = 0
    world.step(30)
    assert world.positions[:, 1].min() > m(0.5)


@pytest.mark.parametrize("kind", ["particle", "blob", "box"])
def test_two_free_things_stick_and_keep_their_momentum(m, kind):
    world = m.world(gravity=(0, 0))
    thing = THINGS[kind](world, m)
    ball = world.add_particle(m(0, -0.3), velocity=m(0, 1), radius=m(0.1), stickiness=m(20))
    world.step(40)
    for _ in range(60):
        ball.apply_force(m(0, -4))
        world.step()
    assert (ball.velocity + thing.velocity)[1] == pytest.approx(m(1 - 4), rel=0.01)
    assert ball.velocity == pytest.approx(thing.velocity, abs=m(0.1))


def test_a_sticky_belt_carries_things_on_its_underside(m):
    world, box = hung(m, "box", 10)
    world.gravity, world.obstacles[0].surface_speed = m(0, G), m(1)
    world.step(30)
    assert box.velocity == pytest.approx(m(-1, 0), abs=m(0.01))


def test_a_sticky_one_way_does_not_catch_what_comes_from_below(m):
    world = m.world()
    ball = world.add_particle(m(0, 0.5), velocity=m(0, -5), radius=m(0.1))
    world.add_obstacle(m([(-1, 0), (1, 0)]), one_way=(0, -1), stickiness=m(100 * G))
    world.step(90)
    assert ball.position == pytest.approx(m(0, -0.1))


def test_a_sticky_heap_rewinds_exactly_and_is_the_same_on_two_threads():
    hashes = []
    for threads in (1, 2):
        world = pliant.World(bounds=(0, 0, 200, 300), threads=threads)
        world.add_grains([(0, 150), (200, 150), (200, 300), (0, 300)], radius=9, stickiness=3000)
        pliant.Rigid.box(world, (100, 100), (50, 30))
        world.step(30)
        snapshot = world.snapshot()
        for _ in range(2):
            world.restore(snapshot)
            world.step(20)
            hashes.append(world.state_hash())
    assert len(set(hashes)) == 1


@pytest.mark.parametrize("value", [-1, np.inf, np.nan, "very"])
def test_a_bad_stickiness_is_refused(value):
    world = pliant.World()
    ball = world.add_particle((0, 0))
    with pytest.raises(pliant.PliantError, match="stickiness"):
        ball.stickiness = value
    with pytest.raises(pliant.PliantError, match="stickiness"):
        world.add_obstacle([(0, 0)], stickiness=value)
    assert (ball.stickiness, len(world.obstacles)) == (0, 0)
