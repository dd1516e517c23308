"""Penetration depth: the shortest translation that parts two overlapping things, among walls.

Moved by t along a direction, one edge meets another for an interval of t. The depth in that
direction is the least t that is in no interval, and at which neither thing contains the other.
That is exact for concave outlines, holes and ropes.
"""

from math import inf, pi, sqrt

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.collision.boundaries import contains, ends
from pliant._kernels.collision.bvh import find_colliders
from pliant._kernels.collision.filter import are_overlapping, is_passing, layers_collide
from pliant._kernels.maths import cross, direction, dot, norm, normalize, perp, vmax, vmin
from pliant._layout.contact_scratch import Boundary, OverlapGroup
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

DIRECTIONS = 16
"""Tried besides the line of centres. They include the axes, along which the bounds run."""
NO_ROOM = 1000.0
"""The cost of travel that a wall is in the way of, against that of free travel."""
ROUNDING = 1e-9


@inline
def _edge_of(s: State, group: OverlapGroup, e: int, disc: float) -> tuple[Vec, Vec, int]:
    """An edge's ends, and the next. A disc is the octagon round it, and a point is one edge."""
    if not group.single:
        return s.x[s.colliders[e].a], s.x[s.colliders[e].b], s.colliders[e].next
    out = direction(0.25 * pi * e) * disc
    middle, half = s.x[group.point] + out, perp(out) * (sqrt(2.0) - 1.0)
    return middle - half, middle + half, e + 1 if disc > 0.0 and e < 7 else NONE


@inline
def _in_frame(point: Vec, way: Vec) -> Vec:
    """x is across the way, and y along it."""
    return vec(cross(way, point), dot(way, point))


@inline
def _heights(a: Vec, b: Vec, left: float, right: float) -> Vec:
    """An edge's y at two values of x."""
    if a.x == b.x:
        return vec(a.y, b.y)
    return vec(a.y, a.y) + vec(left - a.x, right - a.x) * ((b.y - a.y) / (b.x - a.x))


@kernel
def _scan(
    s: State, g: int, boundary: Boundary, way: Vec, t: float, disc: float
) -> tuple[float, float]:
    """One pass over the intervals: t moved past those that hold it, and the start of the next."""
    ahead, e = inf, s.overlap_groups[g].first_edge
    diagonal = norm(boundary.box.high - boundary.box.low)
    middle = (boundary.box.low + boundary.box.high) * 0.5
    step = ROUNDING * (diagonal + s.overlap_groups[g].size)
    while e != NONE:
        a, b, e = _edge_of(s, s.overlap_groups[g], e, disc)
        a, b = _in_frame(a - middle, way), _in_frame(b - middle, way)
        low, high = min(a.x, b.x), max(a.x, b.x)
        near = low <= 0.5 * diagonal and high >= -0.5 * diagonal
        for f in range(boundary.edges.first, boundary.edges.end if near else 0):
            c, d = ends(s, f)
            c, d = _in_frame(c - middle, way), _in_frame(d - middle, way)
            left, right = max(low, min(c.x, d.x)), min(high, max(c.x, d.x))
            if left <= right:
                gaps = _heights(c, d, left, right) - _heights(a, b, left, right)
                if min(gaps.x, gaps.y) > t:
                    ahead = min(ahead, min(gaps.x, gaps.y))
                elif max(gaps.x, gaps.y) >= t:
                    t = max(gaps.x, gaps.y) + step
    return t, ahead


@kernel
def is_nested(s: State, g: int, k: int, shift: Vec) -> bool:
    """Of a shifted group and a boundary whose edges do not cross, whether one is in the other."""
    group = s.overlap_groups[g]
    own, other = s.x[group.point] + shift, s.x[s.overlap_groups[k].point]
    x, y = abs(other.x - own.x), abs(other.y - own.y)
    in_octagon = max(x, y, (x + y) * sqrt(0.5)) < group.disc
    if in_octagon or contains(s, s.boundaries[k], own):
        return True
    return g < len(s.boundaries) and contains(s, s.boundaries[g], other - shift)


@kernel
def _depth_along(s: State, g: int, k: int, way: Vec, limit: float) -> float:
    """It gives up past the limit."""
    depth = 0.0
    while depth < limit:
        reached, ahead = _scan(s, g, s.boundaries[k], way, depth, s.overlap_groups[g].disc)
        if reached > depth:
            depth = reached
        elif ahead < inf and is_nested(s, g, k, way * depth):
            depth = ahead
        else:
            break
    return depth


@kernel
def _room(s: State, g: int, way: Vec, limit: float) -> float:
    """How far a group can go, up to the limit, before the bounds or an obstacle stops it."""
    group, room = s.overlap_groups[g], limit
    if group.mass == 0.0:
        return 0.0
    if s.settings.bounded:
        before, behind = s.settings.high - group.box.high, group.box.low - s.settings.low
        for part, gap in (
            (way.x, before.x),
            (-way.x, behind.x),
            (way.y, before.y),
            (-way.y, behind.y),
        ):
            if part > ROUNDING:
                room = min(room, (gap - group.radius) / part)
    for k in range(len(s.obstacles)):
        boundary, wall = s.boundaries[k], s.obstacle_spans[k].first
        skin = group.radius + s.radius[wall]
        path = way * (room + skin)
        apart = vmax(
            boundary.box.low - group.box.high - vmax(path, vec(0.0, 0.0)),
            group.box.low + vmin(path, vec(0.0, 0.0)) - boundary.box.high,
        )
        solid = layers_collide(s.points[group.point], s.points[wall]) and not s.obstacles[k].sensor
        near = solid and max(apart.x, apart.y) <= 0.0
        if near and not (are_overlapping(s, g, k) or is_passing(s, group.point, wall)):
            room = min(room, _scan(s, g, boundary, way, 0.0, 0.0)[1] - skin)
    return max(room, 0.0)


@kernel
def meets_body(s: State, g: int, way: Vec, distance: float) -> bool:
    """Whether a group would run into a body within this distance."""
    group, last = s.overlap_groups[g], NONE
    extent = vec(1.0, 1.0) * (distance + group.radius)
    find_colliders(s, group.box.low - extent, group.box.high + extent, NONE)
    for f in range(len(s.found)):
        point = s.points[s.colliders[s.found[f]].a]
        k = point.boundary
        if k >= len(s.obstacles) and k != g and k != last and not are_overlapping(s, g, k):
            room = _scan(s, g, s.boundaries[k], way, 0.0, 0.0)[1]
            skin, last = group.radius + s.overlap_groups[k].radius, k
            if room - skin < distance and layers_collide(point, s.points[group.point]):
                return True
    return False


@kernel
def find_way_out(s: State, g: int, k: int) -> tuple[Vec, float, float, float]:
    """The way for a group to leave a boundary, the depth that way, and the room that each has."""
    group, other = s.overlap_groups[g], s.overlap_groups[k]
    between = group.box.low + group.box.high - other.box.low - other.box.high
    best, least = (vec(0.0, 0.0), 0.0, 0.0, 0.0), inf
    for i in range(DIRECTIONS + 1):
        way = direction(2.0 * pi * i / DIRECTIONS) if i > 0 else normalize(between)[0]
        depth = _depth_along(s, g, k, way, least)
        if depth < least:
            needed = depth + group.radius - group.disc + other.radius
            room, other_room = _room(s, g, way, needed), _room(s, k, -way, needed)
            cost = depth + NO_ROOM * max(needed - room - other_room, 0.0)
            if cost < least:
                best, least = (way, depth, room, other_room), cost
    return best
