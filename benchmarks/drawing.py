"""Whole frames as a pygame game has them: a step, then a clear and a draw at 1280 x 720."""

import os
from collections.abc import Callable
from statistics import median

import numpy as np
from rich.console import Console
from rich.table import Table

import pliant
from benchmarks.measure import timed
from benchmarks.report import figure, verdict

SIZE = 1280, 720
FRAMES = 120
BUDGET = 1000 / 60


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


SCENES: dict[str, Callable[[pliant.World], None]] = {
    "10 textured jellies, 200+ triangles each": jellies,
    "100 x 100 cloth": cloth,
    "300 blobs": blobs,
    "10,000 grains": grains,
}


def drawing(console: Console) -> Table:
    """The median frame of each scene's first two seconds, with nothing asleep."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame

    table, surface = Table("Scene", title="Drawing, in ms"), pygame.Surface(SIZE, 0, 32)
    for heading in "Step", "Draw", "Both", "Draws at 60 fps", "Both at 60 fps":
        table.add_column(heading, justify="right")
    for name, fill in SCENES.items():
        console.print(f"{name}...", style="dim")
        fill(world := pliant.World(bounds=(0, 0, *SIZE), sleep=False))

        def draw(world: pliant.World = world) -> None:
            pliant.draw.pygame(surface, world, background="black")

        times = 1e3 * np.array([(timed(world.step), timed(draw)) for _ in range(FRAMES)])
        step, drawn, both = map(median, (*times.T, times.sum(axis=1)))
        results = verdict(drawn <= BUDGET), verdict(both <= BUDGET)
        table.add_row(name, *map(figure, (step, drawn, both)), *results)
    return table
