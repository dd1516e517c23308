"""Which sensors each liquid is in, and an event when it first enters one or has all left."""

from pliant._compiler.lang import append, indices, inline, kernel, resize, vec
from pliant._compiler.lang.tables import clear_row, copy_row
from pliant._kernels.maths import closest_t, direction, dot, norm, rotate, winding
from pliant._layout.driver import LIQUID_EVENTS, RESIZED
from pliant._layout.liquids import CONTACT_DISTANCE
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State


@kernel
def most_touches(s: State) -> int:
    sensors = 0
    for k in range(len(s.obstacles)):
        sensors += s.obstacles[k].sensor
    return len(s.liquids) * sensors + len(s.liquid_touches)


@inline
def _holds(s: State, k: int, point: Vec, reach: float) -> bool:
    """The point is in the obstacle's own frame. Inside is by the even-odd rule."""
    span, count, closed, inside = (
        s.obstacle_spans[k],
        len(s.particles),
        s.obstacles[k].closed,
        False,
    )
    for p in indices(span):
        q = p + 1 if p + 1 < span.end else span.first if closed else p
        a, b = (
            s.obstacle_points[p - count].offset - point,
            s.obstacle_points[q - count].offset - point,
        )
        gap = a + (b - a) * closest_t(-a, b - a)
        if dot(gap, gap) < reach * reach:
            return True
        inside ^= winding(a, b) != 0
    return inside and closed


@inline
def _first_within(s: State, owner: int, k: int) -> int:
    obstacle, liquid = s.obstacles[k], s.liquids[owner]
    if (
        not obstacle.sensor
        or liquid.layer & obstacle.mask == 0
        or obstacle.layer & liquid.mask == 0
    ):
        return NONE
    # Short of the contact distance, so that what lies against a cup's wall is not in its sensor.
    reach, extent = obstacle.radius + 0.5 * CONTACT_DISTANCE * liquid.spacing, 0.0
    for p in indices(s.obstacle_spans[k]):
        extent = max(extent, norm(s.obstacle_points[p - len(s.particles)].offset) + reach)
    back = direction(obstacle.angle) * vec(1.0, -1.0)
    for i in range(len(s.liquid_particles)):
        arm = s.liquid_particles[i].position - obstacle.position
        is_near = s.liquid_particles[i].liquid == owner and dot(arm, arm) < extent * extent
        if is_near and _holds(s, k, rotate(arm, back), reach):
            return i
    return NONE


@kernel
def _report(s: State, owner: int, k: int, point: Vec, began: bool) -> None:
    event = s.liquid_events[append(s.liquid_events)]
    clear_row(event)
    event.a, event.b, event.point, event.began = (
        s.liquids[owner].id,
        s.obstacles[k].id,
        point,
        began,
    )
    s.driver.news |= RESIZED | LIQUID_EVENTS


@kernel
def update_sensors(s: State) -> None:
    touches, kept = s.liquid_touches, 0
    resize(s.liquid_events, 0)
    for i in range(len(touches)):
        owner, k = touches[i].liquid, touches[i].obstacle
        if _first_within(s, owner, k) == NONE:
            _report(s, owner, k, s.obstacles[k].position, False)
            continue
        if kept != i:
            copy_row(touches[i], touches[kept])
        kept += 1
    resize(touches, kept)
    for k in range(len(s.obstacles)):
        for owner in range(len(s.liquids) if s.obstacles[k].sensor else 0):
            known = False
            for i in range(kept):
                known |= touches[i].liquid == owner and touches[i].obstacle == k
            first = NONE if known else _first_within(s, owner, k)
            if first != NONE:
                touch = touches[append(touches)]
                touch.liquid, touch.obstacle = owner, k
                _report(s, owner, k, s.liquid_particles[first].position, True)
