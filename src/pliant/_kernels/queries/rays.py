"""Casts a ray, or sweeps a disc, which is a ray against capsules that are thicker by its radius."""

from math import inf, sqrt

from pliant._compiler.lang import inline, kernel, lowest_bit, vec
from pliant._kernels.maths import closest_t, cross, dot, norm, perp, vmax
from pliant._kernels.queries.overlap import holds, to_capsule
from pliant._kernels.queries.walk import aim, enter, enter_thing, new_walk, next_capsule, next_thing
from pliant._layout.queries import Queries, QueryHit, Thing, TreeWalk
from pliant._layout.rows import NONE, Vec
from pliant._layout.tables import SOLID_SIDE

GRAZING = 1e-9
"""The cosine below which a disc moves along a surface that it touches, and not into it."""


@inline
def capsule_entry(a: Vec, b: Vec, radius: float, way: Vec, swept: bool) -> tuple[float, Vec]:
    """How far a ray from the origin goes before it enters a capsule, and the normal there."""
    best, normal, edge = inf, -way, b - a
    if swept:
        nearest = a + edge * closest_t(-a, edge)
        distance = norm(nearest)
        if 0.0 < distance <= radius * (1.0 + GRAZING):
            return 0.0 if dot(way, nearest) > GRAZING * distance else inf, nearest / -distance
    across = cross(way, edge)
    if across != 0.0:
        facing = perp(edge) / (norm(edge) if across > 0.0 else -norm(edge))
        # By the sides that its ends lie on, so that no ray slips between two edges.
        if cross(way, a + facing * radius) * cross(way, b + facing * radius) <= 0.0:
            distance = (dot(a, facing) + radius) / dot(way, facing)
            if distance >= 0.0:
                return distance, facing
    for tip in (a, b):
        chord = radius * radius - cross(way, tip) * cross(way, tip)
        if chord >= 0.0 and 0.0 <= dot(tip, way) - sqrt(chord) < best:
            best = dot(tip, way) - sqrt(chord)
            normal = (way * best - tip) / radius if radius > 0.0 else -way
    return best, normal


@inline
def is_solid(one_way: Vec, normal: Vec, edge: Vec, closed: bool) -> bool:
    """Whether an edge is solid to what meets it with this normal. A ray may be inside a one-way."""
    outside = not closed or dot(normal, perp(edge)) <= 0.0
    return dot(one_way, one_way) == 0.0 or (outside and dot(normal, one_way) > SOLID_SIDE)


@inline
def _counts(q: Queries, thing: Thing, start: Vec) -> bool:
    """What the ray starts in is passed over, so that a thing can look out from its own centre."""
    if thing.sensor or NONE != q.request.table != thing.table:
        return False
    outside = vmax(thing.low - start, start - thing.high)
    return max(outside.x, outside.y) > 0.0 or not holds(q, thing, start, 0.0, True)


@inline
def _crossed(q: Queries, first: int, end: int, start: Vec, way: Vec) -> int:
    """A bit for each of these capsules that the ray's line meets. No branch is guessed wrong."""
    bits = 0
    for k in range(first, end):
        capsule = q.capsules[k]
        one, other = cross(way, capsule.a - start), cross(way, capsule.b - start)
        reach = capsule.radius + q.request.radius
        crosses = (min(one, other) <= reach) & (max(one, other) >= -reach)
        bits |= int(crosses & (capsule.layer & q.request.mask != 0)) << (k - first)
    return bits


@inline
def _cast_at(
    q: Queries, walk: TreeWalk, thing: Thing, start: Vec, way: Vec, hit: QueryHit, first: int
) -> int:
    """Returns the capsule of the hit, so far `first`. Of two as near, the earlier counts."""
    enter_thing(walk, thing)
    while next_capsule(q, walk, thing):
        run, walk.found = walk.found, walk.run_end
        crossed = _crossed(q, run, walk.run_end, start, way)
        while crossed != 0:
            k, crossed = run + lowest_bit(crossed), crossed & (crossed - 1)
            capsule = q.capsules[k]
            a, b, reach = capsule.a - start, capsule.b - start, capsule.radius + q.request.radius
            distance, normal = capsule_entry(a, b, reach, way, q.request.radius > 0.0)
            nearer = distance < walk.limit or (distance == walk.limit and k < first)
            if nearer and is_solid(thing.one_way, normal, b - a, capsule.closed):
                hit.distance = walk.limit = distance
                hit.normal, hit.id, hit.table, first = normal, thing.id, thing.table, k
    return first


@kernel
def cast(q: Queries, start: Vec, end: Vec, hit: QueryHit) -> None:
    outer, inner, length, radius = new_walk(), new_walk(), norm(end - start), q.request.radius
    way, extent, first = (end - start) / length, vec(radius, radius), len(q.capsules)
    hit.point, hit.normal, hit.distance, hit.id, hit.table = end, vec(0.0, 0.0), inf, NONE, NONE
    if length == 0.0:
        return
    aim(outer, start - extent, start + extent, way, length)
    inner.low, inner.high, inner.per_way, inner.limit = outer.low, outer.high, outer.per_way, length
    enter(outer, q.top)
    while next_thing(q, outer):
        t = outer.found
        if _counts(q, q.things[t], start):
            first = _cast_at(q, inner, q.things[t], start, way, hit, first)
            outer.limit = inner.limit
    if hit.table != NONE:
        center = start + way * hit.distance
        if radius > 0.0:
            radius = norm(to_capsule(q.capsules[first], center)) - q.capsules[first].radius
        hit.point = center - hit.normal * radius
