import numpy as np
import pytest

from pliant._scene import open_scene


def test_the_gravity_keys_of_springs():
    scene = open_scene("springs")
    world = scene.build()
    own = world.gravity[1]

    def after(*keys):
        assert all(scene.press(world, key) for key in keys)
        return world.gravity.tolist()

    assert after("down")[1] > own
    assert after("up") == [0, own]
    falling = [after("up")[1] for _ in range(8)]
    assert falling == sorted(falling, reverse=True)
    assert 0 in falling
    assert falling[-1] < 0
    assert after("0") == [0, 0]
    assert after("Z") == [0, own]
    assert not scene.press(world, "x")


def test_a_shuffle_changes_balls_and_springs_and_repeats_by_its_seed():
    def presses():
        scene = open_scene("springs")
        world = scene.build()
        for _ in range(3):
            balls, springs = world["balls"], world["springs"]
            yield balls.masses, balls.positions, springs.lengths, [s.stiffness for s in springs]
            handles = world["handles"].positions
            scene.press(world, "space")
            assert np.array_equal(world["handles"].positions, handles)
            assert balls.radii**2 / balls.masses == pytest.approx(14**2)
            world.step(20)

    for first, second, again in zip(*list(presses())[1:], list(presses())[2], strict=True):
        assert (np.array(first) != second).any()
        assert np.array_equal(second, again)


def test_tables_of_one_key_run_in_order_and_a_range_stops_an_add(scene_of):
    key = '[[key]]\nthing = "b"\nproperty = "firmness"\n'
    scene = scene_of(
        '[[blob]]\nname = "b"\ncenter = [0, 0]\nradius = 1\n'
        f'{key}key = 1\naction = "set"\nto = 0.6\n'
        f'{key}key = 1\naction = "add"\nby = 0.1\nlabel = "Firm"\n'
        f'{key}key = "Enter"\naction = "add"\nby = 0.1\n'
        f'{key}key = "z"\naction = "restore"\n'
    )
    assert list(scene.keys.items()) == [
        ("1", "Firm"),
        ("return", "add firmness"),
        ("z", "restore firmness"),
    ]
    world, seen = scene.build(), []
    assert world["b"].firmness == 0.5
    for pressed in ["1", *["return"] * 4, "z"]:
        scene.press(world, pressed)
        seen.append(world["b"].firmness)
    assert seen == pytest.approx([0.7, 0.8, 0.9, 1, 1, 0.5])


def test_an_add_stays_within_its_limits():
    scene = open_scene("blob")
    world = scene.build()
    for key, limit in ("up", 3), ("down", 1):
        for _ in range(12):
            scene.press(world, key)
        assert world["blob"].inflation == limit


def test_keys_outlive_the_things_that_they_act_on():
    scene = open_scene("springs")
    world = scene.build()
    world["balls"][2].remove()
    before = world["balls"].masses
    scene.press(world, "space")
    assert (world["balls"].masses != before).all()
    scene = open_scene("blob")
    world = scene.build()
    world["blob"].remove()
    assert all(scene.press(world, key) for key in scene.keys)
