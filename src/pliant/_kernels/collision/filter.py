"""Collision filtering: whether a point and a collider collide, and how far apart they keep."""

from pliant._compiler.lang import inline, kernel
from pliant._kernels.maths import closest_t, norm
from pliant._layout.contact_scratch import CollisionPoint
from pliant._layout.rows import NONE
from pliant._layout.state import State

MIN_THICKNESS = 1e-8
"""The least thickness of an edge, as a share of its length."""
SELF_DISTANCE = 0.7
"""Within one body, points keep at most this share of their distance at rest."""


@inline
def layers_collide(first: CollisionPoint, second: CollisionPoint) -> bool:
    return first.layer & second.mask != 0 and second.layer & first.mask != 0


@kernel
def has_exception(s: State, p: int, q: int) -> bool:
    i, other = s.points[p].exception, s.points[q]
    while i != NONE:
        row = s.collision_exceptions[i]
        if (
            NONE != row.body == other.body
            or NONE != row.obstacle == other.obstacle
            or (row.loose != NONE and s.things[row.loose] == s.things[q])
        ):
            break
        i = s.next_exception[i]
    return i != NONE


@inline
def find_encounter(s: State, p: int, obstacle: int) -> int:
    """That of a particle's assembly with a one-way obstacle, or `NONE`."""
    k = s.assemblies[s.assemblies[p].root].first_encounter
    while k != NONE and s.encounters[k].obstacle != obstacle:
        k = s.encounters[k].next
    return k


@kernel
def is_passing(s: State, p: int, q: int) -> bool:
    """Whether one point is on its way through a one-way obstacle that the other belongs to."""
    obstacle = s.points[max(p, q)].obstacle
    if len(s.encounters) == 0 or obstacle == NONE or min(p, q) >= len(s.particles):
        return False
    k = find_encounter(s, min(p, q), obstacle)
    return k != NONE and s.encounters[k].passing


@kernel
def are_overlapping(s: State, first: int, second: int) -> bool:
    """Of two overlap groups, either of which may be `NONE`."""
    k = NONE if min(first, second) == NONE else s.overlap_groups[max(first, second)].first_overlap
    while k != NONE and s.overlapping_pairs[k].second != min(first, second):
        k = s.overlapping_pairs[k].next
    return k != NONE


@kernel
def _is_filter_exception(s: State, p: int, a: int, b: int) -> bool:
    """The rare reasons why a point and an edge pass through each other."""
    point, start = s.points[p], s.points[a]
    for obstacle in (point.obstacle, start.obstacle):
        if obstacle != NONE and s.obstacles[obstacle].sensor:
            return True
    if is_passing(s, p, a):
        return True
    if has_exception(s, p, a) or has_exception(s, a, p) or has_exception(s, b, p):
        return True
    return are_overlapping(s, point.overlap_group, start.overlap_group) or are_overlapping(
        s, point.overlap_group, s.points[b].overlap_group
    )


@kernel
def _self_distance(s: State, p: int, a: int, b: int, radius: float) -> float:
    """Joined things keep less distance where they lie close at rest, or none at all."""
    home, boundary = s.particles[a].rest_position, s.points[p].boundary
    gap, edge = s.particles[p].rest_position - home, s.particles[b].rest_position - home
    apart = SELF_DISTANCE * norm(gap - edge * closest_t(gap, edge))
    keeps_any = apart > 0.3 * radius or (boundary != NONE and boundary == s.points[a].boundary)
    return max(min(radius, apart), 0.1 * radius) if keeps_any else NONE


@inline
def radius_between(s: State, p: int, a: int, b: int) -> float:
    """The distance that a point keeps from a collider; negative if the two pass through."""
    point, start = s.points[p], s.points[a]
    if (point.filter_group == start.filter_group and point.filter_group != NONE) or (
        s.any_layers and not layers_collide(point, start)
    ):
        return NONE
    edge_radius, fixed = min(s.radius[a], s.radius[b]), max(point.obstacle, start.obstacle) != NONE
    if ((point.inner | start.inner) and not fixed) or start.on_rim:
        return NONE
    if (not fixed and min(s.radius[p], edge_radius) == 0.0) or (
        s.any_filter_exception and _is_filter_exception(s, p, a, b)
    ):
        return NONE
    radius = s.radius[p] + edge_radius
    if fixed:
        return max(radius, MIN_THICKNESS * norm(s.start[b] - s.start[a]))
    if (
        (point.link_component == start.link_component)
        | (point.link_component == s.points[b].link_component)
        | (s.things[p] == s.things[a])
    ):
        return _self_distance(s, p, a, b, radius)
    return radius
