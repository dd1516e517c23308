"""Crowds of creatures against their budgets, and followers beside the same rule in plain Python."""

from collections.abc import Callable
from math import hypot
from statistics import median

import numpy as np
from rich.console import Console
from rich.table import Table

import pliant
from benchmarks.measure import timed
from benchmarks.report import figure, verdict

CHAINS, PARTS = 100, 100
EASE, OFFSET, DEAD_ZONE = 0.1, 5.0, 10.0
TARGET = (5000.0, 3000.0)
FRAMES = 60


def _step_time(step: Callable[[], object]) -> float:
    return 1e3 * median(timed(step) for _ in range(FRAMES))


def _crowd(preset: str, count: int, **options: object) -> pliant.World:
    """Wandering among rocks, with about four times the square of its size for each."""
    size = pliant.Creature.presets()[preset]["size"]
    side, random = 2 * size * count**0.5, np.random.default_rng(0)
    world = pliant.World(gravity=(0, 0), bounds=(0, 0, side, side))
    for place in random.uniform(0, side, (20, 2)):
        world.add_obstacle([place], radius=size)
    for x, y, heading in random.uniform(size, side - size, (count, 3)):
        pliant.Creature(world, (x, y), preset=preset, heading=heading, **options)
    return world


def _running(world: pliant.World) -> float:
    world.step(120)
    return _step_time(world.step)


def _lizards_with_a_blob() -> float:
    world = _crowd("lizard", 1000)
    pliant.Blob(world, (400, 400), 60)
    return _running(world)


def _chain(number: int) -> list[tuple[float, float]]:
    return [(-15.0 * i, 20.0 * number) for i in range(PARTS)]


def _follow(parts: list[list[float]]) -> None:
    """One frame of one chain. A part is its x and y, and the way that it faces."""
    (goal_x, goal_y), dead_zone = TARGET, 0.0
    for part in parts:
        dx, dy = goal_x - part[0], goal_y - part[1]
        if distance := hypot(dx, dy):
            part[2], part[3] = dx / distance, dy / distance
        part[0] += dx * EASE if abs(dx) >= dead_zone else 0
        part[1] += dy * EASE if abs(dy) >= dead_zone else 0
        goal_x, goal_y = part[0] - part[2] * OFFSET, part[1] - part[3] * OFFSET
        dead_zone = DEAD_ZONE


def _followers() -> tuple[float, float]:
    """pliant's time and plain Python's, for the same motion."""
    world = pliant.World()
    ours = [pliant.Follower(world, _chain(k), target=TARGET) for k in range(CHAINS)]
    plain = [[[x, y, 1.0, 0.0] for x, y in _chain(k)] for k in range(CHAINS)]
    times = _step_time(world.step), _step_time(lambda: list(map(_follow, plain)))
    np.testing.assert_allclose([one.positions for one in ours], np.array(plain)[..., :2], atol=1e-6)
    return times


def creatures(console: Console) -> Table:
    console.print("Creatures...", style="dim")
    compiled, plain = _followers()
    table = Table("One step of", title="Creatures")
    for heading in "Measured", "Budget", "Result":
        table.add_column(heading, justify="right")
    for what, value, limit in (
        ("1,000 lizards among 20 rocks", _running(_crowd("lizard", 1000)), 4),
        ("The same, and a blob for the solver", _lizards_with_a_blob(), None),
        ("1,000 fish in one flock", _running(_crowd("fish", 1000, flock="school")), None),
        ("10,000 follower parts", compiled, 0.5),
        ("The same in plain Python", plain, None),
    ):
        judged = ("", "") if limit is None else (f"{figure(limit)} ms", verdict(value <= limit))
        table.add_row(what, f"{figure(value)} ms", *judged)
    return table
