"""The whole frame of a game in which 50 snakes steer, eat and grow."""

import os
from dataclasses import asdict
from math import cos, sin
from typing import Any

import numpy as np

import pliant
from benchmarks.measure import timed
from benchmarks.model import Cost, Options

SIZE = 1280, 720
SNAKES, PELLETS, FRAMES = 50, 200, 1200
SNAKE, FOOD = 1, 2  # layers
MOUTH = 14
FATTENING = 0.5 / (FRAMES / SNAKES)


class SnakeGame:
    def __init__(self) -> None:
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        import pygame

        self.surface, self.frames = pygame.Surface(SIZE, 0, 32), 0
        self.world = world = pliant.World(gravity=(0, 0), bounds=(0, 0, *SIZE))
        self.random = np.random.default_rng(0)
        self.snakes = [
            pliant.Creature(world, self.spot(), preset="snake", layer=SNAKE) for _ in range(SNAKES)
        ]
        pellets = [self.spot() for _ in range(PELLETS)]
        world.add_particles(pellets, radius=4, layer=FOOD, mask=0, style="gold")

    def spot(self) -> list[float]:
        return self.random.uniform(40, np.subtract(SIZE, 40)).tolist()  # type: ignore[no-any-return]

    def steer(self) -> None:
        """Each winds round the middle on a course of its own, and now and then over itself."""
        time = self.world.time
        for k, snake in enumerate(self.snakes):
            (x, y), angle = snake.spine[0].tolist(), k + 4 * sin(0.6 * time + k)
            snake.direction = cos(angle) + 0.5 - x / SIZE[0], sin(angle) + 0.5 - y / SIZE[1]

    def step(self) -> None:
        self.world.step()
        self.frames += 1

    def eat(self) -> None:
        for snake in self.snakes:
            for thing in self.world.query_point(snake.spine[0], radius=MOUTH):
                if isinstance(thing, pliant.Particle):
                    thing.position = self.spot()

    def grow(self) -> None:
        snake = self.snakes[self.frames % SNAKES]
        snake.segments += 1
        snake.girth += FATTENING

    def draw(self) -> None:
        pliant.draw.pygame(self.surface, self.world, background="black")


def run(options: Options) -> list[dict[str, Any]]:
    game = SnakeGame()
    parts = {
        "Steering": game.steer,
        "The step": game.step,
        "A query for each, and eating": game.eat,
        "Growing": game.grow,
        "Drawing": game.draw,
    }
    frames = round(FRAMES * options.scale) + 1
    # The first frame loads the kernels.
    times = 1e3 * np.array([list(map(timed, parts.values())) for _ in range(frames)])[1:]
    costs = [Cost(what, float(ms), "ms") for what, ms in zip(parts, times.mean(0), strict=True)]
    costs += [
        Cost("The whole frame", float(times.sum(1).mean()), "ms"),
        Cost("99 frames in 100 are within", float(np.quantile(times.sum(1), 0.99)), "ms"),
    ]
    return [asdict(cost) for cost in costs]
