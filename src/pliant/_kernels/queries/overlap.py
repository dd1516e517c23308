"""What lies at a point, or in a box."""

from pliant._compiler.lang import append, inline, kernel, vec
from pliant._kernels.maths import closest_t, cross, norm, vmax, vmin
from pliant._kernels.queries.walk import (
    aim_at_box,
    enter,
    enter_thing,
    new_walk,
    next_capsule,
    next_thing,
)
from pliant._layout.queries import Capsule, Queries, Thing
from pliant._layout.rows import NONE, Vec


@inline
def to_capsule(capsule: Capsule, point: Vec) -> Vec:
    """The way from a point to the nearest one of a capsule's segment."""
    edge = capsule.b - capsule.a
    return capsule.a + edge * closest_t(point - capsule.a, edge) - point


@kernel
def holds(q: Queries, thing: Thing, point: Vec, radius: float, strictly: bool) -> bool:
    """Whether a point is within `radius` of a thing, or inside it by the winding number."""
    walk, winding = new_walk(), 0
    aim_at_box(walk, point, vec(max(thing.high.x, point.x), point.y), radius)
    enter_thing(walk, thing)
    while next_capsule(q, walk, thing):
        k = walk.found
        capsule = q.capsules[k]
        a, b, reach = capsule.a - point, capsule.b - point, capsule.radius + radius
        if capsule.layer & q.request.mask == 0:
            continue
        side, crosses = cross(a, b), capsule.closed & ((a.y <= 0.0) != (b.y <= 0.0))
        winding += crosses * (((a.y <= 0.0) & (side > 0.0)) - ((a.y > 0.0) & (side < 0.0)))
        distance = norm(to_capsule(capsule, point))
        if (distance < reach) | ((distance == reach) & (not strictly)):
            return True
    return winding != 0


@kernel
def _meets_box(capsule: Capsule, low: Vec, high: Vec) -> bool:
    """Unless the segment runs through the box, the two are nearest at an end or at a corner."""
    a, b, left, right = capsule.a, capsule.b, False, False
    nearest = min(norm(a - vmin(vmax(a, low), high)), norm(b - vmin(vmax(b, low), high)))
    for corner in (low, vec(high.x, low.y), high, vec(low.x, high.y)):
        side = cross(b - a, corner - a)
        left, right = left | (side <= 0.0), right | (side >= 0.0)
        nearest = min(nearest, norm(to_capsule(capsule, corner)))
    apart = vmax(vmin(a, b) - high, low - vmax(a, b))
    return (left and right and max(apart.x, apart.y) <= 0.0) or nearest <= capsule.radius


@kernel
def _overlaps_box(q: Queries, thing: Thing, low: Vec, high: Vec) -> bool:
    walk = new_walk()
    aim_at_box(walk, low, high, 0.0)
    enter_thing(walk, thing)
    while next_capsule(q, walk, thing):
        k = walk.found
        if q.capsules[k].layer & q.request.mask != 0 and _meets_box(q.capsules[k], low, high):
            return True
    return holds(q, thing, low, 0.0, False)


@kernel
def list_overlaps(q: Queries, is_box: bool) -> None:
    """A hit for each thing that meets the request's box, or its disc."""
    walk, low, radius = new_walk(), q.request.start, q.request.radius
    high = q.request.end if is_box else low
    aim_at_box(walk, low, high, radius)
    enter(walk, q.top)
    while next_thing(q, walk):
        t = walk.found
        thing = q.things[t]
        if _overlaps_box(q, thing, low, high) if is_box else holds(q, thing, low, radius, False):
            hit = q.hits[append(q.hits)]
            hit.id, hit.table = thing.id, thing.table


@kernel
def solid_at(q: Queries, point: Vec) -> int:
    """Any thing but a sensor that meets the request's disc at this point, or `NONE`."""
    walk = new_walk()
    aim_at_box(walk, point, point, q.request.radius)
    enter(walk, q.top)
    while next_thing(q, walk):
        thing, layer = q.things[walk.found], q.request.subject
        meets = not thing.sensor and (layer == 0 or thing.mask & layer != 0)
        if meets and holds(q, thing, point, q.request.radius, False):
            return walk.found
    return NONE
