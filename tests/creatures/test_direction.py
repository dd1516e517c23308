"""Steering by a direction, as from a stick or keys."""

import numpy as np
import pytest
from animals import distance, film

import pliant


@pytest.mark.parametrize("size", [160, 0.3])
@pytest.mark.parametrize(("stick", "share"), [((0.3, -0.4), 0.5), ((-1, 1), 1), ((-1, 0), 1)])
def test_it_goes_that_way_at_that_share_of_its_speed(size, stick, share):
    world = pliant.World()
    lizard = pliant.Creature(world, (0, 0), preset={"base": "lizard", "sway": 0}, size=size)
    lizard.direction = stick
    world.step(240)
    expected = np.multiply(stick, share * lizard.speed / np.hypot(*stick))
    assert lizard.particles[0].velocity == pytest.approx(expected, abs=1e-6 * size)
    assert lizard.direction.tolist() == list(stick)


def test_with_the_stick_let_go_it_coasts_to_a_stop_and_keeps_its_heading():
    world = pliant.World()
    lizard = pliant.Creature(world, (0, 0), heading=1, direction=(np.cos(1), np.sin(1)))
    world.step(180)
    lizard.direction, start = (0, 0), lizard.target
    world.step(240)
    coast = lizard.speed / pliant.Creature.presets()["lizard"]["agility"]
    assert distance(lizard.target, start) == pytest.approx(coast, rel=1e-3)
    assert lizard.heading == pytest.approx(1)
    assert np.ptp(film(world, 0.2, lambda: lizard.spine), axis=0).max() < 1e-9


def test_a_direction_and_a_goal_each_end_the_other():
    world = pliant.World()
    bait = world.add_particle((-300, 0), pinned=True)
    lizard = pliant.Creature(world, (0, 0), target=bait)
    assert lizard.direction is None
    lizard.direction = None  # which is no change
    world.step(400)
    assert distance(lizard.spine[0], bait.position) < 1
    goals = (
        lambda: setattr(lizard, "target", (0, 0)),
        lambda: lizard.follow_path([(0, 0), (0, 300)]),
        lizard.wander,
    )
    for give_goal in goals:
        lizard.direction = 0, 1
        lizard.beckon((0, -1000))
        world.step(120)
        assert lizard.heading == pytest.approx(np.pi / 2, abs=1e-3)
        give_goal()
        assert lizard.direction is None


def test_once_it_is_no_longer_steered_it_wanders_where_it_was_left():
    world = pliant.World()
    fish = pliant.Creature(world, (0, 0), preset="fish", direction=(1, 0))
    world.step(1200)
    fish.direction, left = None, fish.spine[0]
    strayed = distance(film(world, 15, lambda: fish.spine[0]), left)
    assert fish.size < strayed.max() < 5 * fish.size < left[0] / 5


def test_it_slides_along_a_wall_and_ignores_its_flock_but_still_flees():
    world = pliant.World()
    world.add_obstacle([(100, -1e4), (100, 1e4)])
    fish = pliant.Creature(world, (0, 0), preset="fish", flock="school", direction=(1, 1))
    for k in range(4):
        pliant.Creature(world, (-60, -40 * k), preset="fish", flock="school")
    world.step(180)
    assert fish.heading == pytest.approx(np.pi / 4)
    assert 80 < fish.spine[0, 0] < 100
    fish.flee(fish.spine[0] + (0, 150), within=1000)
    world.step(120)
    assert np.sin(fish.heading) < -0.5


@pytest.mark.parametrize("suffix", ["toml", "pliant"])
def test_it_is_saved_and_animated(tmp_path, suffix):
    world = pliant.World()
    steered, turned, sent = (
        pliant.Creature(world, (0, 900 * k), direction=(0, 0), name=f"c{k}") for k in range(3)
    )
    world.add_motion(turned, property="direction", times=[0, 1], values=[(1, 0), (0, 1)])
    world.add_motion(sent, property="direction", times=[5, 6], values=[(1, 0), (0, 1)])
    steered.direction, sent.target = (0.2, 0.5), (0, 0)
    world.step(20)
    world.save(path := tmp_path / f"a.{suffix}")
    twin = pliant.load(path)
    for each in (world, twin):
        each.step(60)
    assert twin.positions == pytest.approx(world.positions, abs=1e-3)
    assert twin["c1"].direction.tolist() == [0, 1]
    assert twin["c2"].direction is None


@pytest.mark.parametrize("bad", [1, (1, 2, 3), (np.nan, 0), "up"])
def test_a_bad_direction_changes_nothing(bad):
    world = pliant.World()
    lizard = pliant.Creature(world, (0, 0), target=(5, 5))
    before = world.state_hash()
    with pytest.raises(pliant.PliantError, match="direction"):
        lizard.direction = bad
    with pytest.raises(pliant.PliantError, match="direction"):
        pliant.Creature(world, (0, 0), target=(1, 1), direction=(1, 0))
    assert world.state_hash() == before


@pytest.mark.parametrize("dt", [1 / 240, 1 / 25])
@pytest.mark.parametrize(("stick", "velocity"), [((0.3, 0), (60, 0)), ((-3, 4), (-120, 160))])
def test_a_follower_goes_that_way_at_that_share_of_its_speed(dt, stick, velocity):
    world = pliant.World(dt=dt)
    snake = pliant.Follower(world, [(0, 0), (-20, 0)], path=[(0, 0), (900, 0)], speed=200)
    snake.direction = stick
    snake.beckon((0, -1000))
    world.step(round(2 / dt))
    assert snake.positions[0] == pytest.approx(2 * np.array(velocity))
    assert distance(*snake.positions) < 60


def test_a_followers_direction_is_saved_and_is_ended_by_a_goal(tmp_path):
    world = pliant.World()
    snake = pliant.Follower(world, [(0, 0)], direction=(0, 1), name="snake")
    snake.direction, snake.speed = (1, 0), 60
    for suffix in ("toml", "pliant"):
        world.save(path := tmp_path / f"a.{suffix}")
        twin = pliant.load(path)
        twin.step(60)
        assert twin["snake"].positions[0] == pytest.approx((60, 0))
    goals = (
        lambda: setattr(snake, "target", (0, 0)),
        lambda: snake.follow_path([(0, 0), (0, 300)]),
        lambda: world.add_motion(snake, times=[0, 9], values=[(0, 0), (9, 9)]),
    )
    for give_goal in goals:
        snake.direction = 0, 1
        give_goal()
        world.step()
        assert snake.direction is None
