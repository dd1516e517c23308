"""Depenetration: finds the things that were put down overlapping.

A body, an obstacle, a rope and a loose point are each an overlap group. A group that crosses a
boundary or is inside it stops colliding with it, and `separation` moves the two apart. An overlap
of radii alone becomes an allowed overlap, which decays.
"""

from math import inf

from pliant._compiler.lang import append, inline, kernel, overflowed, resize, scratch, stage, vec
from pliant._kernels.collision.aabb import box_of, lane_box, overlaps, set_lane, tree_box
from pliant._kernels.collision.boundaries import (
    boundary_of_body,
    contains,
    crossing_point,
    ends,
    measure_boundary,
    to_nearest_edge,
)
from pliant._kernels.collision.bvh import find_colliders
from pliant._kernels.collision.filter import (
    are_overlapping,
    has_exception,
    is_passing,
    layers_collide,
)
from pliant._kernels.collision.pairs import set_allowance
from pliant._kernels.collision.penetration import is_nested
from pliant._kernels.contact.separation import plan_separation
from pliant._kernels.dynamics.sleep import wake
from pliant._kernels.maths import closest_t, norm, normalize, perp, vmax, vmin
from pliant._kernels.topology.groups import find_root
from pliant._layout.broad_phase import OWNS_A, OWNS_B, BvhNode, Collider
from pliant._layout.contact_scratch import Boundary, OverlapGroup
from pliant._layout.rows import NONE, WIDTH
from pliant._layout.state import State

NUDGE = 1e-7
"""The share of its size by which a new body shrinks, so that one laid on a floor is above it."""
LOOSE_SIZE = (6.0, 0.03)
"""What stands for the size of a loose group: so many radii, and this share of what it is in."""

_new_boxes = scratch(BvhNode)


@inline
def _is_tethered(s: State, p: int) -> bool:
    return s.w[p] == 0.0 or s.groups[s.group_of[p]].tethered


@inline
def _include(s: State, group: OverlapGroup, p: int) -> None:
    group.box.low, group.box.high = vmin(group.box.low, s.x[p]), vmax(group.box.high, s.x[p])
    group.radius = min(group.radius, s.radius[p])


@kernel
def _add_group(s: State, p: int, size: float) -> int:
    g = append(s.overlap_groups)
    group = s.overlap_groups[g]
    group.point, group.size, group.radius, group.mass, group.pace = p, size, inf, 0.0, 0.0
    group.disc = 0.0
    group.first_edge = group.first_mover = group.first_overlap = NONE
    group.single = group.tethered = group.overlaps = False
    group.box.low = group.box.high = s.x[p]
    group.free_velocity = group.pushed = vec(0.0, 0.0)
    _include(s, group, p)
    return g


@kernel
def _add_edge(s: State, g: int, e: int) -> None:
    group, collider = s.overlap_groups[g], s.colliders[e]
    collider.next, group.first_edge = group.first_edge, e
    _include(s, group, collider.a)
    _include(s, group, collider.b)


@kernel
def _add_overlap(s: State, first: int, second: int) -> None:
    """It goes on the list of the later group, so a boundary is always `second`."""
    if are_overlapping(s, first, second):
        return
    k = append(s.overlapping_pairs)
    overlap, group = s.overlapping_pairs[k], s.overlap_groups[max(first, second)]
    overlap.first, overlap.second = max(first, second), min(first, second)
    overlap.first_w = overlap.second_w = overlap.push = 0.0
    if not overflowed(s.overlapping_pairs):
        overlap.next, group.first_overlap = group.first_overlap, k
    s.overlap_groups[first].overlaps = s.overlap_groups[second].overlaps = True
    s.any_filter_exception = True


@kernel
def _crosses(s: State, edge: Collider, boundary: Boundary) -> bool:
    a, b = s.x[edge.a], s.x[edge.b]
    apart = vmax(boundary.box.low - vmax(a, b), vmin(a, b) - boundary.box.high)
    for f in range(boundary.edges.first, boundary.edges.end if max(apart.x, apart.y) <= 0.0 else 0):
        other, (c, d) = s.colliders[f], ends(s, f)
        joined = edge.a == other.b or edge.b == other.a or edge.a == other.a
        if not joined and crossing_point(a, b, c, d) >= 0.0:
            return True
    return False


@kernel
def _boundaries_cross(s: State, first: Boundary, second: Boundary) -> bool:
    e = first.edges.first
    while e < first.edges.end and not _crosses(s, s.colliders[e], second):
        e += 1
    return e < first.edges.end


@kernel
def _measure_boundaries(s: State) -> None:
    """Each gets the overlap group of its own number."""
    resize(s.overlap_groups, 0)
    for k in range(len(s.boundaries)):
        boundary = s.boundaries[k]
        boundary.may_overlap, boundary.seen_by = False, NONE
        area, first = measure_boundary(s, boundary), s.colliders[boundary.edges.first].a
        _add_group(s, first, boundary.size)
        for e in range(boundary.edges.first, boundary.edges.end):
            _add_edge(s, k, e)
            a, b = s.colliders[e].a, s.colliders[e].b
            boundary.may_overlap |= s.points[a].may_overlap
            if s.w[a] > 0.0 and s.w[b] > 0.0 and s.particles[a].teleported:
                inward = perp(normalize(s.x[b] - s.x[a])[0]) * (NUDGE * boundary.size)
                for p in (a, b):
                    s.x[p] = s.start[p] = s.x[p] + inward
        if (
            boundary.may_overlap
            and k >= len(s.obstacles)
            and (area < 0.0 or _boundaries_cross(s, boundary, boundary))
        ):
            _add_overlap(s, k, k)
            if s.shape_of[first] != NONE:
                s.shape_states[s.shape_of[first]].overlaps = True


@kernel
def _test_loose(s: State, collider: Collider, k: int) -> None:
    """Note the points of a loose edge or disc that are in a boundary, or on an edge across it."""
    boundary, first, a, b = s.boundaries[k], s.overlap_groups[k].point, collider.a, collider.b
    if not (
        boundary.closed
        and (boundary.may_overlap or s.points[a].may_overlap or s.points[b].may_overlap)
    ):
        return
    fixed = k < len(s.obstacles)
    solid = a != b and (fixed or min(s.radius[a], s.radius[b]) > 0.0)
    excepted = has_exception(s, a, first) or has_exception(s, b, first)
    crosses = solid and not excepted and _crosses(s, collider, boundary)
    for p, bit in ((a, OWNS_A), (b, OWNS_B)):
        meets = collider.owns & bit != 0 and (fixed or s.radius[p] > 0.0)
        inside = meets and contains(s, boundary, s.x[p])
        if s.points[p].lone and not fixed:  # an allowed overlap would dent a soft body
            inside |= norm(to_nearest_edge(s, boundary, s.x[p])) < s.radius[p]
        if (inside or crosses) and s.points[p].boundary == NONE:
            hit = s.intrusions[append(s.intrusions)]
            hit.point, hit.boundary, hit.inside = p, k, inside
            hit.excepted = has_exception(s, p, first)


@kernel
def _find_overlaps_with(s: State, k: int) -> None:
    boundary, first = s.boundaries[k], s.overlap_groups[k].point
    find_colliders(s, boundary.box.low, boundary.box.high, NONE)
    for f in range(len(s.found)):
        collider = s.colliders[s.found[f]]
        point = s.points[collider.a]
        if point.obstacle != NONE:
            wanted = k >= len(s.obstacles) and not s.obstacles[point.obstacle].sensor
        else:  # what lies within a body's outline goes with that
            wanted = point.boundary == boundary_of_body(s, collider.a)
        if (
            not wanted
            or s.things[collider.a] == s.things[first]
            or not layers_collide(point, s.points[first])
            or is_passing(s, collider.a, first)
        ):
            continue
        if point.boundary == NONE:
            _test_loose(s, collider, k)
        elif s.boundaries[point.boundary].seen_by != k:
            other = s.boundaries[point.boundary]
            other.seen_by = k
            joined = has_exception(s, collider.a, first) or has_exception(s, first, collider.a)
            # A boundary that holds another whole sees it, but is not seen by it.
            if (
                (boundary.may_overlap or other.may_overlap)
                and not (joined or are_overlapping(s, k, point.boundary))
                and (
                    _boundaries_cross(s, other, boundary)
                    or is_nested(s, point.boundary, k, vec(0.0, 0.0))
                )
            ):
                _add_overlap(s, point.boundary, k)


@inline
def _is_loose(s: State, collider: Collider) -> bool:
    a, b = collider.a, collider.b
    loose = boundary_of_body(s, a) == NONE and boundary_of_body(s, b) == NONE
    return loose and a < len(s.particles)


@kernel
def _find_ropes(s: State) -> None:
    """The components of the loose edges, and which of them cannot leave whole.

    Those are the ones held in a body, by a pin or a link, and those tethered in an obstacle.
    """
    for p in range(len(s.particles)):
        s.vertices[p].root, s.points[p].held, s.points[p].intrudes = p, False, False
    for e in range(len(s.colliders)):
        if _is_loose(s, s.colliders[e]):
            p, q = find_root(s, s.colliders[e].a), find_root(s, s.colliders[e].b)
            s.vertices[max(p, q)].root = min(p, q)
    for i in range(len(s.intrusions)):
        hit = s.intrusions[i]
        pinned = hit.inside and s.w[hit.point] == 0.0
        walled = hit.boundary < len(s.obstacles) and _is_tethered(s, hit.point)
        s.points[find_root(s, hit.point)].held |= hit.excepted or pinned or walled


@kernel
def _group_loose_points(s: State) -> None:
    """A rope leaves whole, or its points would leave by opposite sides. If held, they go singly."""
    _find_ropes(s)
    for i in range(len(s.intrusions)):
        hit = s.intrusions[i]
        root = find_root(s, hit.point)
        single = s.points[root].held or s.points[root].lone
        if not hit.excepted and (hit.inside or not single):
            p = hit.point if single else root
            if s.points[p].overlap_group == NONE:
                size = LOOSE_SIZE[0] * s.radius[p] + LOOSE_SIZE[1] * s.boundaries[hit.boundary].size
                s.points[p].overlap_group = _add_group(s, p, size)
                group = s.overlap_groups[s.points[p].overlap_group]
                group.single, group.first_edge = single, 0 if single else NONE
                group.disc = s.radius[p] if s.points[p].lone else 0.0
            s.points[hit.point].intrudes = True
            _add_overlap(s, s.points[p].overlap_group, hit.boundary)
    for e in range(len(s.colliders)):
        collider = s.colliders[e]
        if _is_loose(s, collider):
            lead = s.points[find_root(s, collider.a)]
            g = lead.overlap_group
            if g != NONE and not (lead.held or lead.lone):
                _add_edge(s, g, e)
                s.points[collider.a].overlap_group = s.points[collider.b].overlap_group = g


@kernel
def _list_movers(s: State) -> None:
    """Of a tethered rope, only the points that are in the way move."""
    for p in range(len(s.x) - 1):
        point = s.points[p]
        k = boundary_of_body(s, p) if point.obstacle == NONE else point.boundary
        if k != NONE and s.overlap_groups[k].overlaps:
            point.overlap_group = k
        if point.overlap_group == NONE:
            continue
        group = s.overlap_groups[point.overlap_group]
        if point.obstacle == NONE:
            group.tethered |= _is_tethered(s, p)
            point.may_overlap |= s.w[p] > 0.0
            wake(s, p)
        in_the_way = k != NONE or point.intrudes or not _is_tethered(s, p)
        if s.w[p] > 0.0 and in_the_way and not s.particles[p].anchor:
            m = s.motion[p]
            point.next_mover, group.first_mover = group.first_mover, p
            group.mass += m.mass
            velocity = m.velocity + m.acceleration * s.settings.dt
            group.free_velocity += (velocity - group.free_velocity) * (m.mass / group.mass)
        elif group.mass == 0.0:
            group.free_velocity = s.motion[p].velocity


@kernel
def _box_suspects(s: State, boxes: BvhNode) -> None:
    """Round the colliders that may overlap something. Each run of them goes in the next lane."""
    for lane in range(WIDTH):
        set_lane(boxes, lane, vec(inf, inf), vec(-inf, -inf))
    lane, last = 0, NONE
    for e in range(len(s.colliders)):
        a, b = s.points[s.colliders[e].a], s.points[s.colliders[e].b]
        whole = a.boundary != NONE and s.boundaries[a.boundary].may_overlap
        if whole or a.may_overlap or b.may_overlap:
            lane, last = (lane + (e != last + 1)) % WIDTH, e
            (low, high), (least, most) = box_of(s, s.colliders[e]), lane_box(boxes, lane)
            low, high = tree_box(s, low, high)
            set_lane(boxes, lane, vmin(low, least), vmax(high, most))


@stage("neighbours")
def find_overlapping_pairs(s: State) -> None:
    _measure_boundaries(s)
    suspects = _new_boxes()
    _box_suspects(s, suspects)
    for k in range(len(s.boundaries)):
        low, high = tree_box(s, s.boundaries[k].box.low, s.boundaries[k].box.high)
        near = overlaps(suspects, low, high) != 0
        if near and (k >= len(s.obstacles) or not s.obstacles[k].sensor):
            _find_overlaps_with(s, k)
    if len(s.intrusions) > 0:
        _group_loose_points(s)
    if len(s.overlapping_pairs) > 0:
        _list_movers(s)
    for k in range(0 if s.woke else len(s.overlapping_pairs)):
        plan_separation(s, s.overlapping_pairs[k])


@kernel
def allow_overlaps(s: State) -> None:
    """Give suspects an allowance for the overlaps that they have, and clear those that are free."""
    any_overlap = False
    for k in range(len(s.pairs)):
        pair = s.pairs[k]
        if (
            s.points[pair.p].may_overlap
            or s.points[pair.a].may_overlap
            or s.points[pair.b].may_overlap
        ):
            gap, edge = s.x[pair.p] - s.x[pair.a], s.x[pair.b] - s.x[pair.a]
            overlap = pair.radius - norm(gap - edge * closest_t(gap, edge))
            if overlap > 0.0:
                culprit, any_overlap = False, True
                for p in (pair.p, pair.a, pair.b):
                    culprit |= s.points[p].may_overlap and s.w[p] > 0.0
                for p in (pair.p, pair.a, pair.b):
                    if s.w[p] > 0.0 and (s.points[p].may_overlap or not culprit):
                        owed = vec(0.0, overlap) if pair.fixed else vec(overlap, 0.0)
                        s.points[p].allowed_overlap = vmax(s.points[p].allowed_overlap, owed)
    for k in range(len(s.pairs) if any_overlap else 0):
        set_allowance(s, s.pairs[k])
    for p in range(len(s.particles)):
        s.points[p].may_overlap = s.points[p].overlap_group != NONE
