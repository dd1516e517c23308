"""Contact events: which things touch after a step, and which touches began and ended in it."""

from pliant._compiler.lang import (
    append,
    capacity,
    inline,
    kernel,
    overflowed,
    resize,
    stage,
    vec,
)
from pliant._kernels.collision.aabb import NEAR, moves
from pliant._kernels.collision.boundaries import (
    contains,
    crossing_point,
    ends,
    measure_boundary,
    to_nearest_edge,
)
from pliant._kernels.collision.bvh import find_colliders
from pliant._kernels.collision.filter import layers_collide
from pliant._kernels.collision.obstacles import is_moving
from pliant._kernels.contact.coloring import unpack_pairs
from pliant._kernels.contact.grain_events import update_grain_touches
from pliant._kernels.contact.setup import wall_in_slot
from pliant._kernels.maths import TINY, closest_t, dot, norm, normalize, vmin
from pliant._layout.broad_phase import Collider
from pliant._layout.contact_scratch import Boundary, TouchAccumulator
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State
from pliant._layout.tables import BOUNDS, Touch


@kernel
def _accumulator(s: State, a: int, b: int) -> TouchAccumulator:
    """The accumulator for two things, from a hash table with linear probing."""
    mask = len(s.accumulator_table) - 1
    slot = ((a * 0x2545F491 + b) * 0x4F1BBCDD >> 24) & mask
    while s.accumulator_table[slot] != NONE:
        found = s.accumulators[s.accumulator_table[slot]]
        if found.touch.a == a and found.touch.b == b:
            return found
        slot = (slot + 1) & mask
    k = append(s.accumulators)
    found = s.accumulators[k]
    if not overflowed(s.accumulators):
        s.accumulator_table[slot] = k
    found.touch.a, found.touch.b, found.touch.p = a, b, NONE
    found.impulse, found.strongest, found.pressed, found.known = 0.0, -1.0, False, False
    return found


@kernel
def _accumulate(
    s: State, p: int, q: int, point: Vec, normal: Vec, impulse: float, pressed: bool
) -> TouchAccumulator:
    """Particle `p` is near point `q`, or the bounds if that is `NONE`; `normal` is toward q."""
    if q != NONE and (
        p >= len(s.particles) or (q < len(s.particles) and s.things[q] < s.things[p])
    ):
        p, q, normal = q, p, -normal
    found = _accumulator(s, s.things[p], BOUNDS if q == NONE else s.things[q])
    found.impulse += impulse
    found.pressed |= pressed
    if not impulse <= found.strongest:  # so that a NaN, too, leaves the touch with its particles
        found.point, found.normal, found.strongest = point, normal, impulse
        found.touch.p, found.touch.q = p, q if q < len(s.particles) else NONE
        found.touch.obstacle = NONE if q == NONE else s.points[q].obstacle
    return found


@stage("events")
def _accumulate_contacts(s: State) -> None:
    """Pairs of the same two things tend to lie in a row, and each row is noted once."""
    k = 0
    while k < len(s.pairs):
        best, total, near, pressed = s.pairs[k], 0.0, False, False
        first, second = s.things[best.p], s.things[best.a]
        while k < len(s.pairs) and (s.things[s.pairs[k].p] == first) & (
            s.things[s.pairs[k].a] == second
        ):
            pair, k = s.pairs[k], k + 1
            total, near, pressed = (
                total + max(pair.impulse, 0.0),
                near | pair.near,
                pressed | (pair.impulse != 0.0),
            )
            if pair.impulse > best.impulse or not (best.near or best.impulse != 0.0):
                best = pair
        if (near or pressed) and first != second:
            q, strongest = best.a if s.w[best.a] > 0.0 else best.b, max(best.impulse, 0.0)
            _accumulate(s, best.p, q, best.point, -best.normal, strongest, pressed).impulse += (
                total - strongest
            )


@stage("events")
def _accumulate_bounds(s: State) -> None:
    for p in range(len(s.particles) if s.settings.bounded else 0):
        room = vmin(s.x[p] - s.settings.low, s.settings.high - s.x[p])
        pressed = dot(s.wall_push[p], s.wall_push[p]) > 0.0
        near = min(room.x, room.y) <= (1.0 + NEAR) * s.radius[p]
        if (pressed or near) and s.w[p] > 0.0 and not s.particles[p].anchor:
            normal, push = normalize(s.wall_push[p])
            _accumulate(
                s, p, NONE, s.x[p] - normal * s.radius[p], -normal, push / s.h * pressed, pressed
            )
    for k in range(len(s.bonds) if len(s.wall_adhesions) > 0 else 0):
        slot = ~s.bonds[k].slot
        if slot >= 0:
            p, normal = wall_in_slot(slot)
            _accumulate(s, p, NONE, s.x[p] - normal * s.radius[p], -normal, TINY, True)


@kernel
def _in_sensor(s: State, boundary: Boundary, collider: Collider, radius: float) -> bool:
    """Whether a collider overlaps a sensor now, or passed through it during the step."""
    a, b = s.x[collider.a], s.x[collider.b]
    was = s.particles[collider.a].position
    reach = radius + min(s.radius[collider.a], s.radius[collider.b])
    if (
        contains(s, boundary, a)
        or min(norm(to_nearest_edge(s, boundary, a)), norm(to_nearest_edge(s, boundary, b)))
        <= reach
    ):
        return True
    for e in range(boundary.edges.first, boundary.edges.end):
        c, d = ends(s, e)
        for other in (b, was):
            nearest = a + (other - a) * closest_t(c - a, other - a)
            if crossing_point(a, other, c, d) >= 0.0 or norm(nearest - c) <= reach:
                return True
    return False


@kernel
def _accumulate_sensor(s: State, k: int) -> None:
    boundary, own, radius = s.boundaries[k], s.obstacle_spans[k].first, s.obstacles[k].radius
    measure_boundary(s, boundary)
    low, high = boundary.box.low - vec(radius, radius), boundary.box.high + vec(radius, radius)
    find_colliders(s, low, high, NONE)
    for f in range(len(s.found)):
        collider = s.colliders[s.found[f]]
        p, point = collider.a, s.points[collider.a]
        sensed = p < len(s.particles) and not point.inner and layers_collide(point, s.points[own])
        if sensed and not point.steered and _in_sensor(s, boundary, collider, radius):
            _accumulate(s, p, own, s.x[p], normalize(boundary.center - s.x[p])[0], 0.0, True)
    for other in range(len(s.obstacles), len(s.boundaries)):
        p = s.colliders[s.boundaries[other].edges.first].a
        if layers_collide(s.points[p], s.points[own]) and contains(
            s, s.boundaries[other], s.x[own]
        ):
            _accumulate(s, p, own, s.x[own], normalize(s.x[own] - s.x[p])[0], 0.0, True)


@inline
def _is_asleep(s: State, touch: Touch) -> bool:
    """Pairs that keep still are not looked for, so their touch stands."""
    if touch.obstacle != NONE:
        obstacle = s.obstacles[touch.obstacle]
        return s.points[touch.p].asleep and not (obstacle.sensor or is_moving(obstacle))
    return s.points[touch.p].asleep or (
        touch.q != NONE and s.points[touch.q].asleep and not moves(s, touch.p)
    )


@inline
def _copy(source: Touch, into: Touch) -> None:
    into.a, into.b, into.p, into.q, into.obstacle = (
        source.a,
        source.b,
        source.p,
        source.q,
        source.obstacle,
    )


@kernel
def _add_event(
    s: State, touch: Touch, began: bool, point: Vec, normal: Vec, impulse: float
) -> None:
    event = s.contact_events[append(s.contact_events)]
    event.a, event.b, event.began = touch.a, touch.b, began
    event.point, event.normal, event.impulse = point, normal, impulse


@stage("events")
def update_touches(s: State) -> bool:
    """A touch begins with a push and ends with a gap. False if an array needs more room."""
    size = 64
    while size < 2 * capacity(s.accumulators):
        size *= 2
    if not resize(s.accumulator_table, size) & resize(s.carried, len(s.touches)):
        return False
    for slot in range(size):
        s.accumulator_table[slot] = NONE
    if not update_grain_touches(s):
        return False
    unpack_pairs(s)
    _accumulate_contacts(s)
    for k in range(len(s.manifold_touches)):
        own = s.manifold_touches[k]
        _accumulate(s, own.p, own.q, own.point, -own.normal, own.impulse, own.impulse > 0.0)
    _accumulate_bounds(s)
    for k in range(len(s.obstacles)):
        if s.obstacles[k].sensor and s.has_tree:
            _accumulate_sensor(s, k)
    for k in range(len(s.touches)):
        if s.carried[k]:
            continue
        touch = s.touches[k]
        found = _accumulator(s, touch.a, touch.b)
        if found.touch.p == NONE and _is_asleep(s, touch):
            _copy(touch, found.touch)
        found.known = found.touch.p != NONE
        if not found.known:
            _add_event(s, touch, False, s.x[touch.p], vec(0.0, 0.0), 0.0)
    for k in range(len(s.accumulators)):
        found = s.accumulators[k]
        if found.pressed or found.known:
            _copy(found.touch, s.next_touches[append(s.next_touches)])
            if not found.known:
                _add_event(s, found.touch, True, found.point, found.normal, found.impulse)
    return not (
        overflowed(s.accumulators) or overflowed(s.next_touches) or overflowed(s.contact_events)
    )
