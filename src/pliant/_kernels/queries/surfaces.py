"""The surfaces round a thing: what a controller needs to know of the ground and the walls."""

from math import cos, inf, radians

from pliant._compiler.lang import append, inline, kernel, overflowed, resize
from pliant._kernels.maths import closest_t, dot, norm, perp, vmax, vmin
from pliant._kernels.queries.capsules import place_walls
from pliant._kernels.queries.rays import is_solid
from pliant._kernels.queries.tree import NEAR, SLOP
from pliant._kernels.queries.walk import (
    aim_at_box,
    enter,
    enter_thing,
    new_walk,
    next_capsule,
    next_thing,
)
from pliant._layout.queries import BODY, OBSTACLE, Capsule, Queries, Thing
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

ALIKE = cos(radians(25))
"""Places on one thing whose normals are closer than this count as one surface."""


@inline
def _foot(capsule: Capsule, point: Vec) -> Vec:
    """The nearest point of its segment, which is exact at either end."""
    t = closest_t(point - capsule.a, capsule.b - capsule.a)
    return capsule.a * (1.0 - t) + capsule.b * t


@kernel
def _closest(own: Capsule, other: Capsule) -> tuple[Vec, Vec]:
    """The point of each segment that is nearest the other. One of them is an end."""
    least, best = inf, (own.a, other.a)
    for k in range(4):
        ends, segment = (own, other) if k < 2 else (other, own)
        tip = ends.b if k & 1 else ends.a
        foot = _foot(segment, tip)
        if norm(foot - tip) < least:
            least, best = norm(foot - tip), (tip, foot) if k < 2 else (foot, tip)
    return best


@kernel
def _is_nearest(q: Queries, thing: Thing, point: Vec, goal: Vec) -> bool:
    """A corner is no surface if an edge leads from it toward the goal: that edge is nearer."""
    walk, toward = new_walk(), goal - point
    aim_at_box(walk, point, point, 0.0)
    enter_thing(walk, thing)
    while next_capsule(q, walk, thing):
        k = walk.found
        a, b = q.capsules[k].a, q.capsules[k].b
        for corner, edge in ((a, b - a), (b, a - b)):
            at_corner = corner.x == point.x and corner.y == point.y
            if at_corner and dot(edge, toward) > SLOP * norm(edge) * norm(toward):
                return False
    return True


@kernel
def _pair(q: Queries, subject: Thing, i: int, t: int, j: int) -> None:
    own, other = q.capsules[i], q.capsules[j]
    here, there = _closest(own, other)
    span, reach, length = norm(here - there), own.radius + other.radius, norm(other.b - other.a)
    if span - reach > max(q.request.radius, NEAR * reach + SLOP * length):
        return
    # A point on the edge itself takes the edge's outward normal.
    way = perp(other.a - other.b) if span <= 1e-12 * length else here - there
    if (
        norm(way) > 0.0
        and is_solid(q.things[t].one_way, way / norm(way), other.b - other.a, other.closed)
        and _is_nearest(q, subject, here, there)
        and _is_nearest(q, q.things[t], there, here)
    ):
        near, normal = q.near_points[append(q.near_points)], way / norm(way)
        near.point, near.normal = there + normal * other.radius, normal
        near.gap, near.thing, near.rank = span - reach, t, i * len(q.capsules) + j


@kernel
def _pair_with(q: Queries, subject: Thing, t: int) -> None:
    outer, inner, other = new_walk(), new_walk(), q.things[t]
    aim_at_box(outer, subject.low, subject.high, q.request.radius)
    enter_thing(outer, other)
    while next_capsule(q, outer, other):
        j = outer.found
        a, b = q.capsules[j].a, q.capsules[j].b
        margin = q.request.radius + (1.0 + NEAR) * q.capsules[j].radius + SLOP * norm(b - a)
        low, high = vmin(a, b), vmax(a, b)
        apart = vmax(low - subject.high, subject.low - high)
        if max(apart.x, apart.y) <= margin:
            aim_at_box(inner, low, high, margin)
            enter_thing(inner, subject)
            while next_capsule(q, inner, subject):
                i = inner.found
                _pair(q, subject, i, t, j)


@inline
def _can_meet(subject: Thing, other: Thing) -> bool:
    sized = other.table == OBSTACLE or min(subject.radius, other.radius) > 0.0
    layered = subject.layer & other.mask != 0 and subject.mask & other.layer != 0
    return sized and layered and not other.sensor and other.id != subject.id


@inline
def _passes(q: Queries, s: State, subject: Thing, other: Thing) -> bool:
    """Whether the other is a one-way obstacle that the subject is going through, or would."""
    if dot(other.one_way, other.one_way) == 0.0:
        return False
    passes = s.particles[q.capsules[subject.capsules.first].p].drops_through
    for i in range(len(s.passages)):
        passage = s.passages[i]
        own = q.things[q.thing_of[passage.particle]].id == subject.id
        passes |= own and passage.obstacle == other.row
    return passes


@kernel
def _merge_alike(q: Queries) -> None:
    """The nearest place becomes a hit and takes those like it along, until none is left."""
    while True:
        best, gap, rank = NONE, inf, 0
        for k in range(len(q.near_points)):
            near = q.near_points[k]
            if near.thing != NONE and (near.gap < gap or (near.gap == gap and near.rank < rank)):
                best, gap, rank = k, near.gap, near.rank
        if best == NONE:
            return
        t, hit = q.near_points[best].thing, q.hits[append(q.hits)]
        hit.point, hit.normal = q.near_points[best].point, q.near_points[best].normal
        hit.distance, hit.id, hit.table = max(gap, 0.0), q.things[t].id, q.things[t].table
        for k in range(len(q.near_points)):
            near = q.near_points[k]
            if k == best or (near.thing == t and dot(near.normal, hit.normal) >= ALIKE):
                near.thing = NONE


@kernel
def list_surfaces(q: Queries, s: State) -> bool:
    """False if `near_points` needs more room first."""
    row, walk = q.request.subject, new_walk()
    subject = q.things[len(s.obstacles) + row if q.request.table == BODY else q.thing_of[row]]
    resize(q.near_points, 0)
    if subject.capsules.end > subject.capsules.first:
        aim_at_box(walk, subject.low, subject.high, q.request.radius)
        enter(walk, q.top)
        while next_thing(q, walk):
            t = walk.found
            if _can_meet(subject, q.things[t]) and not _passes(q, s, subject, q.things[t]):
                _pair_with(q, subject, t)
        if s.settings.bounded:
            place_walls(q, s)
            _pair_with(q, subject, len(q.things) - 1)
    if overflowed(q.near_points):
        return False
    _merge_alike(q)
    return True
