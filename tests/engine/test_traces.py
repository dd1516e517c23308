"""The classic routines, frame by frame."""

from pathlib import Path

import numpy as np
import pytest

import pliant


def trace(name):
    return np.loadtxt(Path(__file__).parents[1] / "data" / name, delimiter=",", skiprows=1)[:, 1:]


def run_rod(rows, velocities, bounds):
    world = pliant.World(
        gravity=(0, 0.3), dt=1, substeps=1, integrator="verlet", friction=0, bounds=bounds
    )
    world.add_link(*world.add_particles(rows[0].reshape(2, 2), velocities=velocities, radius=17))
    frames = [world.positions]
    for _ in rows[1:]:
        world.step()
        frames.append(world.positions)
    return np.reshape(frames, (-1, 4))


def test_rod_in_flight():
    rows = trace("rod_flight.csv")
    assert abs(run_rod(rows, [(2, -12), (2, -4)], None) - rows).max() < 0.01


def test_rod_in_its_box():
    rows = trace("rod_box.csv")
    ours = run_rod(rows, (9, -3), (0, 0, 550, 400))
    first_wall = ((rows <= 17) | (rows >= [533, 383, 533, 383])).any(axis=1).argmax()
    assert first_wall > 20
    assert abs(ours - rows)[:first_wall].max() < 0.01
    assert ((ours >= 17) & (ours <= [533, 383, 533, 383])).all()
    assert ours[-1, [1, 3]] == pytest.approx(383, abs=0.01)


def test_following_chain():
    rows = trace("follow_chain.csv")
    world = pliant.World()
    snake = pliant.Follower(world, rows[0, 2:].reshape(8, 3)[:, :2])
    for row in rows[1:]:
        snake.target = row[:2]
        world.step()
        ours = np.column_stack([snake.positions, snake.headings])
        assert abs(ours - row[2:].reshape(8, 3)).max() < 1e-6
