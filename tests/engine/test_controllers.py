"""What a game needs to drive a body and to keep a camera on it."""

from math import pi

import numpy as np
import pytest

import pliant
from pliant import Blob, Jelly, Rigid, World

SQUARE = [(-20, -20), (20, -20), (20, 20), (-20, 20)]


@pytest.mark.parametrize("frames", [20, 60, 144])
def test_a_torque_spins_a_plate_up_alike_at_any_frame_rate(frames):
    world = World(gravity=(0, 0))
    plate = Rigid(world, SQUARE, mass=3)
    for _ in range(frames):
        plate.apply_torque(400)
        world.advance(1 / frames)
    assert plate.spin == pytest.approx(400 / (3 * 40**2 / 6), rel=0.01)
    assert plate.center == pytest.approx((0, 0), abs=1e-6)


def test_a_torque_rolls_a_wheel_as_theory_says():
    world = World(bounds=(-100, -100, 1e4, 30), friction=2)
    wheel = Rigid.wheel(world, (0, 0), 30, mass=2, points=200)
    for _ in range(60):
        wheel.apply_torque(18_000)
        world.step()
    assert wheel.velocity[0] == pytest.approx(18_000 / (1.5 * 2 * 30), rel=0.06)


@pytest.mark.parametrize("make", [lambda w: Blob(w, (0, 0), 20), lambda w: Jelly(w, SQUARE)])
def test_a_soft_body_has_an_angle(make):
    world = World(gravity=(0, 0))
    body = make(world)
    assert body.angle == pytest.approx(0, abs=1e-9)
    first = body.positions[0] - body.center
    body.angle = pi / 2
    assert body.positions[0] - body.center == pytest.approx((-first[1], first[0]))
    body.spin = -0.5
    world.step(60)
    assert body.angle == pytest.approx(pi / 2 - 0.5, abs=0.01)


@pytest.mark.parametrize(
    "make",
    [
        lambda world: Blob(world, (0, 0), 20, velocity=(600, 0)),
        lambda world: world.add_particle((0, 0), velocity=(600, 0)),
        lambda world: world.add_particles([(0, 1), (0, -1)], velocities=(600, 0)),
        lambda world: world.add_obstacle(SQUARE, velocity=(600, 0)),
    ],
)
def test_a_camera_follows_a_thing_where_it_is_drawn(make):
    """Following it step by step would make it shiver on the screen."""
    world, camera = World(gravity=(0, 0)), pliant.draw.Camera((100, 100))
    thing, track = make(world), []
    world.advance(1 / 60)
    for _ in range(20):
        world.advance(1 / 144)
        camera.follow(thing, 1 / 144, lag=0)
        track.append(camera.center[0])
        assert camera.to_screen(thing) == pytest.approx((50, 50))
    assert np.diff(track) == pytest.approx(600 / 144)
