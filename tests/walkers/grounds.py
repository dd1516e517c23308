"""Ground for walkers, in their own heights. The tests' +y is up, whatever the world's is."""

from dataclasses import dataclass

import numpy as np

import pliant

PRESETS = ("biped", "quadruped", "centipede")


@dataclass
class Stage:
    size: float = 80
    gravity: float = 980
    up: int = -1
    dt: float = 1 / 60

    def __post_init__(self):
        self.world = pliant.World(gravity=(0, -self.up * self.gravity), dt=self.dt)
        self.time = (self.size / self.gravity) ** 0.5
        self.speed = self.size / self.time

    def at(self, *points):
        return np.multiply(points[0] if len(points) == 1 else points, self._scale)

    def of(self, points):
        return np.divide(points, self._scale)

    @property
    def _scale(self):
        return self.size, self.size * self.up

    def ground(self, *points, **options):
        """Solid under a line, which goes on level at both ends."""
        points = points or [(0, 0)]
        ends = [(60, points[-1][1]), (60, -30), (-30, -30), (-30, points[0][1])]
        return self.world.add_obstacle(self.at(*points, *ends), **options)

    def walker(self, preset="biped", place=(0, 0), **options):
        return pliant.Walker(self.world, self.at(place), preset=preset, size=self.size, **options)

    def steps(self, units):
        """For so many of the walker's units of time."""
        for _ in range(round(units * self.time / self.dt)):
            self.world.step()
            yield

    def run(self, units):
        self.world.step(round(units * self.time / self.dt))


def worst_slide(stage, walker, units, on_ground=lambda feet: feet):
    """The furthest that a foot moves while it is planted, in heights; and the number of steps."""
    marks, down, worst, lifts = on_ground(walker.feet), walker.planted, 0, 0
    for _ in stage.steps(units):
        feet, planted = on_ground(walker.feet), walker.planted
        marks = np.where((down & planted)[:, None], marks, feet)
        worst, lifts = max(worst, np.hypot(*(feet - marks).T).max()), lifts + (down > planted).sum()
        down = planted
    return worst / stage.size, lifts


def rough_line(random, length):
    """Slopes, steps, ledges and gaps."""
    points = [(1, 0)]
    while points[-1][0] < length:
        (x, y), run = points[-1], random.uniform(0.5, 2)
        step, ledge, gap = random.uniform((-0.28, -1.2, 0.2), (0.28, 0.7, 1))
        brink, far = x + 1.5, x + 1.5 + gap
        points += [
            [(x + run, y + run * random.uniform(-0.8, 0.8))],
            [(x, y + step), (x + run, y + step)],
            [(x + 1, y), (x + 1, y + ledge), (x + 2 + run, y + ledge)],
            [(brink, y), (brink, y - 3), (far, y - 3), (far, y), (far + 1.5 + run, y)],
        ][random.integers(4)]
    return points
