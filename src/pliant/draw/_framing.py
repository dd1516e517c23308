"""Chooses what part of a world to show."""

import numpy as np

from pliant._world.body import scope_of
from pliant._world.check import Floats
from pliant._world.world import World
from pliant.draw._camera import Camera, View
from pliant.draw._picture import shapes
from pliant.draw._shapes import Strokes, Triangles

MARGIN = 0.06
"""Round a fitted view, as a share of its longer side."""
SLIMMEST = 0.5
"""A fitted view's shorter side over its longer."""
LOOKS = 12
"""How often in a run the drawn size of things is measured; their places are, at every step."""


def falls_up(world: World) -> bool:
    """Whether gravity says that y points up."""
    x, y = world.gravity
    return bool(y < -abs(x))


def fit(world: World, steps: int) -> View:
    """The bounds, or else a view that holds all that is drawn in the next steps."""
    if world.bounds is not None:
        return world.bounds
    trial, seen, overhang = world.copy(), [], 0.0
    for step in range(steps + 1):
        trial.step(min(step, 1))
        if len(places := _places(trial)):
            seen += [places.min(axis=0), places.max(axis=0)]
            if step % (steps // LOOKS + 1) == 0:
                overhang = max(overhang, _overhang(trial, seen[-2], seen[-1]))
    if not seen:
        return -1, -1, 1, 1
    low, high = np.min(seen, axis=0) - overhang, np.max(seen, axis=0) + overhang
    longest = (high - low).max() or 1.0
    longest = max(longest, 1e-9 * abs(low).max())  # or its sides would round to the same number
    half = np.maximum(high - low, SLIMMEST * longest) / 2 + MARGIN * longest
    (min_x, min_y), (max_x, max_y) = ((low + high) / 2 + np.array([-half, half])).tolist()
    return min_x, min_y, max_x, max_y


def _places(world: World) -> Floats:
    store = scope_of(world).store
    return np.concatenate([store[table]["position"] for table in ("particles", "follower_parts")])


def _overhang(world: World, low: Floats, high: Floats) -> float:
    """How far the drawing reaches past the box round the places, leaving out what is in dots."""
    half = (high - low) / 2
    scale = 1e4 / (half.max() or 1.0)
    camera = Camera(complex(*(low + half)), 0j, scale, dot=1e-6)
    most = 0.0
    for batch in shapes(world, camera):
        if len(batch.points) and not isinstance(batch, Triangles):
            past = np.maximum(
                abs(batch.points.real) - half[0] * scale, abs(batch.points.imag) - half[1] * scale
            )
            past += batch.radii if isinstance(batch, Strokes) else 0
            most = max(most, past.max() + np.max(batch.paint.edge_width))
    return float(most / scale)
