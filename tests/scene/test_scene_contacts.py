"""The tables and gallery scenes in which things meet."""

import numpy as np
import pytest

import pliant
from pliant._scene import open_scene


def test_boxes_wheels_and_points(tmp_path):
    (tmp_path / "s.toml").write_text("""
        box = [{name = "crate", center = [0, 0], size = [40, 20], mass = 3}]
        wheel = [{name = "wheel", center = [100, 0], radius = 20, style = "red"}]
        point = [
            {name = "nail", body = "crate", at = [-15, 0], pinned = true},
            {name = "hook", body = "crate", at = [15, 5]},
        ]
        link = [{name = "rod", a = "hook", b = "wheel[-1]"}]
    """)
    world = pliant.load(tmp_path / "s.toml")
    assert (world["crate"].area, world["crate"].mass) == pytest.approx((800, 3))
    assert world["rod"].length == pytest.approx(np.hypot(85, 5))
    world.step(30)
    assert world["crate"].angle > 0.3
    assert np.linalg.norm(world["crate"].center - (-15, 0)) == pytest.approx(15, abs=0.2)


def test_the_pulley_is_an_atwood_machine():
    world = pliant.load("pulley")
    world.step(30)
    before = world["heavy"].velocity[1]
    world.step(30)
    # The difference in weight speeds up the crates, the rope and half the wheel's mass.
    expected = 980 * (4 - 3 - 0.12) / (4 + 3 + 0.45 + 1)
    assert (world["heavy"].velocity[1] - before) / 0.5 == pytest.approx(expected, rel=0.15)


def test_the_bridge_bears_its_load_until_it_is_cut():
    world = pliant.load("rope-bridge")
    world.step(230)
    assert max(body.center[1] for body in world.bodies) < 400
    world.step(130)
    assert min(body.center[1] for body in world.bodies) > 400


def test_the_jelly_falls_into_pieces_and_the_cloth_rips():
    world = pliant.load("slice")
    world.step(300)
    assert len(world.bodies) >= 4
    assert sum(body.mass for body in world.bodies) == pytest.approx(1)
    world = pliant.load("tear")
    world.step(90)
    slashed = sum(link.broken for link in world.links)
    world.step(240)
    assert sum(link.broken for link in world.links) > slashed + 10


def test_keys_drive_the_car():
    scene = open_scene("car")
    world = scene.build()
    world.step(200)
    far = world["car"].center[0]
    assert far > 500
    scene.press(world, "left")
    world.step(60)
    assert world["car"].velocity[0] < -50
