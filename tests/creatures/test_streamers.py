"""Capes, hair and tails, and the ropes that creatures carry."""

import numpy as np
import pytest
from animals import distance, film

import pliant


@pytest.mark.parametrize("preset", list(pliant.Streamer.presets()))
@pytest.mark.parametrize(("leap", "told"), [((4000, -900), False), ((0, 25), True)])
def test_a_teleport_gives_no_whiplash(preset, leap, told):
    shapes = []
    for jump in (np.zeros(2), np.array(leap)):
        world = pliant.World()
        streamer = pliant.Streamer(world, (0, 0), 80, preset=preset)
        for step in range(75):
            place = (4 * step, 0) + jump * (step >= 60)
            streamer.move_to(place, teleport=told and step == 60)
            world.step()
        shapes.append(streamer.positions - place)
    assert shapes[1] == pytest.approx(shapes[0], abs=1)


def test_a_cape_streams_behind_follows_through_and_hangs():
    world = pliant.World()
    cape = pliant.Streamer(world, (0, 0), 80)
    for step in range(90):
        cape.move_to((8 * step, 0))
        world.step()
    root, tip = cape.positions[[0, -1]]
    assert root.tolist() == [712, 0]
    assert tip[0] < root[0] - 60
    assert cape.links.strains.max() < 1e-3
    world.step(6)
    assert cape.positions[-1, 0] > tip[0] + 10
    world.step(400)
    assert cape.positions[-1] == pytest.approx((712, 80), abs=1)


@pytest.mark.parametrize("dt", [1 / 20, 1 / 240])
def test_a_tail_returns_to_its_pose_as_its_wearer_turns(dt):
    world = pliant.World(gravity=(0, 0), dt=dt)
    tail = pliant.Streamer(world, (0, 0), 50, preset="tail", offset=(-10, 0))
    tail.move_to((0, 0), heading=np.pi / 2)
    world.step(round(4 / dt))
    assert tail.positions[[0, -1]] == pytest.approx(np.array([(0, -10), (0, -60)]), abs=0.5)


def test_carriers_keep_the_root_with_them_and_take_it_when_they_go():
    world = pliant.World()
    follower = pliant.Follower(world, [(0, 0)], target=(300, 50))
    lizard = pliant.Creature(world, (0, 0), target=(300, 300))
    ball = world.add_particle((0, 0), velocity=(200, -300))
    worn = [pliant.Streamer(world, at, 40) for at in (follower, lizard.particles[-1], ball)]

    def gaps():
        places = follower.positions[0], lizard.spine[-1], ball.position
        return distance([each.positions[0] for each in worn], places)

    assert (film(world, 1, gaps) < (1e-9, 1e-9, 0.2)).all()
    with pytest.raises(pliant.PliantError, match="carrier"):
        worn[0].move_to((0, 0))
    for carrier in (follower, lizard, ball):
        carrier.remove()
    assert world.bodies == []


def test_tentacles_are_ropes_that_hold_their_length_and_can_be_cut_off():
    world = pliant.World()
    jellyfish = pliant.Creature(world, (0, 0), preset="jellyfish", target=(1e5, 0))
    world.step(120)
    assert all(isinstance(rope, pliant.Rope) for rope in jellyfish.ropes)
    assert max(abs(rope.links.strains).max() for rope in jellyfish.ropes) < 1e-3
    x = jellyfish.spine[-1, 0] - 40
    world.cut((x, -200), (x, 200))
    world.step(300)
    tips = np.array([rope.positions[-1] for rope in jellyfish.ropes])
    assert jellyfish.spine[0, 0] > x + 250
    assert abs(tips - (x, 0)).max() < 140


def test_a_solid_tail_shoves_grains_but_not_its_wearer():
    world = pliant.World(gravity=(0, 0), drag=5)
    whisker = {"length": 0.5, "angle": np.pi / 2, "posture": 40, "solid": True, "width": 0.06}
    lizard = pliant.Creature(world, (0, 0), preset={"base": "lizard", "ropes": [whisker]})
    lizard.target, grain = (400, 0), world.add_particle((100, 35), radius=4, mass=1e-3)
    world.step(300)
    assert distance(grain.position, (100, 35)) > 5
    assert not [e for e in world.events if {e.a, e.b} == {lizard, lizard.ropes[0]}]


def test_a_tail_does_not_crumple_when_its_wearer_stops_dead():
    world = pliant.World()
    tail = pliant.Streamer(world, (0, 0), 80, preset="tail")
    for step in range(60):
        tail.move_to((6 * step, 0))
        world.step()
    assert film(world, 0.5, lambda: distance(*tail.positions[[0, -1]])).min() > 75
