"""What the kinds of body share."""

from math import sqrt
from typing import Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Ints, Numbers
from pliant._base.rings import Ring
from pliant._world.handles.scope import Scope, scope_of
from pliant._world.objects.particles import motion_columns
from pliant._world.objects.surface import surface_columns
from pliant._world.world import World

MOST_PARTICLES = 10_000_000
"""In one body. A mistyped count should not exhaust memory."""

WEIGHTLESS = 1e-3
"""In body sizes per second squared. Weaker gravity is not used to scale stiffness."""
NOMINAL = 20.0
"""The acceleration that is used instead, in the same units."""


def add_at_rest(
    scope: Scope, places: Floats, mass: Numbers, radius: float, surface: dict[str, Any]
) -> Ints:
    """The rows of new particles. It is `add_particles` less what a small body would pay for."""
    count = len(places)
    columns = motion_columns(check.points("positions", places), None, pinned=False)
    columns["mass"] = check.numbers("mass", mass, count, positive=True)
    return scope.add("particles", count, **columns, **surface_columns(count, radius, **surface))


def weight_scale(world: World, size: float) -> float:
    """The acceleration that a body's stiffness is measured against, whatever the units."""
    x, y = scope_of(world).store.settings["gravity"].tolist()
    gravity = sqrt(x * x + y * y)
    return gravity if gravity > WEIGHTLESS * size else NOMINAL * size


def down(world: World) -> Floats:
    """The direction of gravity, or +y if there is none."""
    x, y = scope_of(world).store.settings["gravity"].tolist()
    size = sqrt(x * x + y * y)
    return check.frozen((x / size, y / size) if size else (0, 1))


def frame_round(world: World, points: Ring, margin: float = 0) -> list[list[float]]:
    """Where a picture lies on a body, upright: its top left, top right and bottom left corners."""
    xs, ys = sorted([point.real for point in points]), sorted([point.imag for point in points])
    left, low, right, high = xs[0] - margin, ys[0] - margin, xs[-1] + margin, ys[-1] + margin
    top, bottom = (high, low) if world.y_up else (low, high)
    return [[left, top], [right, top], [left, bottom]]


def consecutive(indices: Ints, count: int) -> Ints:
    """Every run of `count` neighbours along the last axis, as rows."""
    length = max(indices.shape[-1] - count + 1, 0)
    runs = np.empty((*indices.shape[:-1], length, count), np.intp)
    for place in range(count):
        runs[..., place] = indices[..., place : place + length]
    return runs.reshape(-1, count)
