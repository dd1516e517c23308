"""Whole frames as a pygame game has them: a step, then a clear and a draw at 1280 x 720."""

import os
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np

import pliant
from benchmarks.measure import timed
from benchmarks.model import Options

SIZE = 1280, 720
FRAMES = 240


def _picture(seed: int) -> np.ndarray:
    """A patterned disc on a clear ground, 256 pixels across."""
    y, x = np.mgrid[-1:1:256j, -1:1:256j]
    waves = [128 + 127 * np.sin((5 + seed) * x + 9 * y * y + 2 * k) for k in range(3)]
    return np.dstack([*waves, np.clip(128 * (1 - np.hypot(x, y)), 0, 1) * 255]).astype(np.uint8)


def jellies(world: pliant.World) -> None:
    for i in range(10):
        corner = 20 + i % 5 * 248 + i // 5 * 20, 150 + i // 5 * 260
        jelly = pliant.Jelly.from_image(world, _picture(i), position=corner, scale=0.9, spacing=21)
        assert len(jelly.triangles) >= 200


def cloth(world: pliant.World) -> None:
    pliant.Cloth(world, (320, 20), (640, 500), columns=100, rows=100, pin="corners")


def blobs(world: pliant.World) -> None:
    for i in range(300):
        pliant.Blob(world, (22 + i % 25 * 51 + i // 25 % 2 * 12, 130 + i // 25 * 50), 20)


def grains(world: pliant.World) -> None:
    rows, columns = np.divmod(np.arange(10_000), 200)
    world.add_particles(
        np.column_stack([6 + 6.3 * columns + rows % 2 * 3, 380 + 6.3 * rows]), radius=3
    )


def lizards(world: pliant.World) -> None:
    for x, y, heading in np.random.default_rng(0).uniform((80, 80, 0), (1200, 640, 7), (100, 3)):
        pliant.Creature(world, (x, y), preset="lizard", heading=heading)


SCENES: dict[str, Callable[[pliant.World], None]] = {
    "A 100 x 100 cloth": cloth,
    "300 blobs, falling into a pile": blobs,
    "100 lizards": lizards,
    "10 textured jellies of 200 or more triangles": jellies,
    "10,000 grains": grains,
}


def run(options: Options) -> dict[str, list[float]]:
    """The median step, draw and frame of each scene's first four seconds, with nothing asleep."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame

    surface, results = pygame.Surface(SIZE, 0, 32), {}
    for name, fill in SCENES.items():
        fill(world := pliant.World(bounds=(0, 0, *SIZE), sleep=False))
        draw = partial(pliant.draw.pygame, surface, world, background="black")
        frames = range(round(FRAMES * options.scale))
        times = np.array([(timed(world.step), timed(draw)) for _ in frames])
        results[name] = [float(median(each)) for each in (*times.T, times.sum(axis=1))]
    return results
