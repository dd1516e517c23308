"""Chooses what part of a world to show."""

import numpy as np

from pliant._base.check import Floats
from pliant._layout.drawing import THINGS
from pliant._world.handles.scope import scope_of
from pliant._world.objects.obstacles import obstacle_points
from pliant._world.world import World
from pliant.draw._picture import shapes
from pliant.draw._projection import Projection, View
from pliant.draw._shapes import Strokes, Triangles

MARGIN = 0.06
"""Round a fitted view, as a share of its longer side."""
SLIMMEST = 0.5
"""A fitted view's shorter side over its longer."""
SCENERY = 0.5
"""How far past the motion a view goes to show obstacles, as a share of it. A floor may be vast."""
SIZE_SAMPLES = 12
"""How often in a run the drawn size of things is measured; their places are, at every step."""


def fit(world: World, steps: int, *, bounded: bool = True) -> View:
    """The bounds, or else a view that holds all that is drawn in the next steps."""
    if bounded and world.bounds is not None:
        return world.bounds
    trial, seen, overhang = world.copy(), [], 0.0
    for step in range(steps + 1):
        trial.step(min(step, 1))
        if len(places := _places(trial)):
            seen += [places.min(axis=0), places.max(axis=0)]
            if step % (steps // SIZE_SAMPLES + 1) == 0:
                overhang = max(overhang, _overhang(trial, seen[-2], seen[-1]))
    scenery = _scenery(world)
    if not seen and not len(scenery):
        return -1, -1, 1, 1
    if seen:
        low, high = np.min(seen, axis=0) - overhang, np.max(seen, axis=0) + overhang
        reach = SCENERY * ((high - low).max() or np.inf)
        scenery = np.vstack([low, high, scenery.clip(low - reach, high + reach)])
    low, high = scenery.min(axis=0), scenery.max(axis=0)
    longest = (high - low).max() or 1.0
    longest = max(longest, 1e-9 * abs(low).max())  # or its sides would round to the same number
    half = np.maximum(high - low, SLIMMEST * longest) / 2 + MARGIN * longest
    (min_x, min_y), (max_x, max_y) = ((low + high) / 2 + np.array([-half, half])).tolist()
    return min_x, min_y, max_x, max_y


def _places(world: World) -> Floats:
    store = scope_of(world).store
    tables = "particles", "follower_parts", "liquid_particles", "emitters"
    return np.concatenate([store[table]["position"] for table in tables])


def _scenery(world: World) -> Floats:
    """The corners of a box round each point of each obstacle."""
    scope = scope_of(world)
    radii = scope.store["obstacles"]["radius"][scope.store["obstacle_points"]["owner"], None]
    return np.vstack([obstacle_points(scope) - radii, obstacle_points(scope) + radii])


def _overhang(world: World, low: Floats, high: Floats) -> float:
    """How far the drawing reaches past the box round the places, leaving out what is in dots."""
    half = (high - low) / 2
    scale = 1e4 / (half.max() or 1.0)
    projection = Projection(complex(*(low + half)), 0j, scale, dot=1e-6)
    most = 0.0
    for batch in shapes(world, projection, layers=THINGS):
        if len(batch.points) and not isinstance(batch, Triangles):
            past = np.maximum(
                abs(batch.points.real) - half[0] * scale, abs(batch.points.imag) - half[1] * scale
            )
            past += batch.radii if isinstance(batch, Strokes) else 0
            most = max(most, past.max() + np.max(batch.paint.edge_width))
    return float(most / scale)
