"""Liquids in tanks, given and read in spacings, with y up and gravity of 250."""

import numpy as np

import pliant

G = 250


def box(x0, y0, x1, y1):
    return np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], float)


class Tank:
    def __init__(self, unit, width, height=400, **settings):
        self.unit, self.density = unit, 1000 if unit < 1 else 0.001
        self.world = pliant.World(
            gravity=(0, -G * unit), bounds=(0, 0, width * unit, height * unit), **settings
        )

    def __call__(self, *values):
        return np.array(values[0] if len(values) == 1 else values, float) * self.unit

    def pour(self, outline=None, weight=1, **options):
        outline = None if outline is None else self(outline)
        return pliant.Liquid(
            self.world, outline, spacing=self.unit, density=weight * self.density, **options
        )

    def read(self, values):
        return np.asarray(values) / self.unit

    def mass_of(self, area, weight):
        """Of a thing that is `weight` times as dense as the liquid."""
        return weight * self.density * area * self.unit**2

    def run(self, seconds, read=lambda: 0):
        samples = []
        for _ in range(round(seconds / self.world.dt)):
            self.world.step()
            samples.append(read())
        return np.array(samples)
