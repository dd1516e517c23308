"""Where there is liquid. Its particles are in no tree, so each query looks at them all."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pliant._base import check
from pliant._base.check import Floats
from pliant._base.geometry import along_segments, dot, rolled
from pliant._base.polygons import clean_ring
from pliant._base.rings import as_ring, convex_hull
from pliant._base.segments import winding_numbers
from pliant._errors import BadTypeError
from pliant._layout.hand import LIQUID_RADIUS
from pliant._world.handles.handle import Handle, row_in
from pliant._world.handles.scope import Scope
from pliant._world.objects.body import Body
from pliant._world.objects.obstacles import Obstacle

Flags = NDArray[np.bool_]


def with_liquids(
    scope: Scope, things: list[Any], box: check.Box, radius: float, mask: int
) -> list[Any]:
    """The things, and the liquids that come within `radius` of a box, oldest first."""
    liquids, particles = scope.store["liquids"], scope.store["liquid_particles"]
    if not (liquids["layer"] & mask).any():
        return things
    gaps = particles["position"] - particles["position"].clip(box[:2], box[2:])
    is_near = dot(gaps, gaps) <= (radius + LIQUID_RADIUS * liquids["spacing"][0]) ** 2
    rows = np.unique(particles["liquid"][is_near])
    found = [scope.handle("liquids", row) for row in rows if liquids["layer"][row] & mask]
    return sorted(things + found, key=lambda thing: thing._id)


def are_in(scope: Scope, region: Any, places: Floats) -> Flags:
    """Whether each place is in a region, as `Liquid.count_in` takes one."""
    if isinstance(region, Obstacle | Body):
        row_in(scope, "region", region, Handle)
        return _in_thing(region, places)
    if not isinstance(region, list | tuple | np.ndarray):
        wanted = "an obstacle, a body, a box or an outline"
        raise BadTypeError(f"region must be {wanted}, not {check.show(region)}")
    if len(region) and np.isscalar(region[0]):
        return _in_box(check.box("region", region, any_corners=True), places)
    return _in_ring(clean_ring("region", region), places)


def _in_box(box: Any, places: Floats) -> Flags:
    x, y = places.T
    return (x >= box[0]) & (y >= box[1]) & (x <= box[2]) & (y <= box[3])  # type: ignore[no-any-return]


def _in_ring(ring: Floats, places: Floats, radius: float = 0, filled: bool = True) -> Flags:
    """Or within `radius` of its sides. One that is not filled lacks the last side too."""
    ends = rolled(ring, -1)
    found = _in_box([*ring.min(axis=0) - radius, *ring.max(axis=0) + radius], places)
    near = places[found]
    inside = (winding_numbers(near, ring, ends) != 0) & filled
    for side in range(max(len(ring) - (not filled), 1) if radius else 0):
        inside |= along_segments(near, ring[side], ends[side])[1] <= radius
    found[found] = inside
    return found


def _in_thing(thing: Obstacle | Body, places: Floats) -> Flags:
    """Liquid cannot be within what is solid, so for that it is what the thing holds."""
    if isinstance(thing, Obstacle) and thing.sensor:
        return _in_ring(thing.points, places, thing.radius, thing.closed)
    if isinstance(thing, Obstacle) and not thing.closed:
        return _in_ring(thing.points, places)
    points = thing.points if isinstance(thing, Obstacle) else thing.positions
    if not len(points):
        return np.zeros(len(places), bool)
    return _in_ring(np.array(convex_hull(as_ring(points))).view(float).reshape(-1, 2), places)
