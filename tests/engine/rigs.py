"""Set-ups and measures that several tests share."""

from itertools import pairwise

import numpy as np
import shapely

import pliant

G = 9.81


def metric(**settings):
    return pliant.World(**{"gravity": (0, G), **settings})


def chain(world, points, **particle):
    """A chain built by hand, one call at a time."""
    particles = [world.add_particle(point, **particle) for point in points]
    return particles, [world.add_link(a, b) for a, b in pairwise(particles)]


def record(world, steps, read):
    samples = []
    for _ in range(steps):
        world.step()
        samples.append(read())
    return np.array(samples)


def period_of(samples, dt):
    """From the first and last rising zero crossings."""
    rising = np.flatnonzero((samples[:-1] < 0) & (samples[1:] >= 0))
    times = (rising + samples[rising] / (samples[rising] - samples[rising + 1])) * dt
    return (times[-1] - times[0]) / (len(times) - 1)


def largest_move(world, steps):
    """The furthest that any particle goes in one step."""
    return np.linalg.norm(
        np.diff(record(world, steps, lambda: world.positions), axis=0), axis=2
    ).max()


class Units:
    """Builds a scene given in metres in either metres or pixels, and reads it back in metres."""

    def __init__(self, scale):
        self.scale = scale

    def __call__(self, *values):
        return np.array(values[0] if len(values) == 1 else values, float) * self.scale

    def world(self, gravity=(0, G), bounds=None, **settings):
        bounds = None if bounds is None else self(bounds)
        return pliant.World(gravity=self(gravity), bounds=bounds, **settings)

    def box(self, min_x, min_y, max_x, max_y):
        return self([(min_x, min_y), (max_x, min_y), (max_x, max_y), (min_x, max_y)])


def polygon(body):
    return shapely.Polygon(body.outline)


def top_speed(world):
    return np.linalg.norm(world.velocities, axis=1).max()
