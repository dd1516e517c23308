"""Which colliders each particle may meet before the lists are made again, and which it touches.

So that none can reach a collider that is not on its list, each is given a top speed meanwhile.
"""

from pliant._compiler.lang import append, inline, kernel, overflowed, resize, vec
from pliant._kernels.dynamics.sleep import wake
from pliant._kernels.liquid.density import LOOK_AHEAD
from pliant._kernels.liquid.grid import CELL, column_of, row_of
from pliant._kernels.liquid.units import RADIUS, back, front, liquid_of, set_quad
from pliant._kernels.maths import clamp, closest_t, cross, dot, norm, normalize
from pliant._layout.liquid_scratch import LiquidCollider, NearParticle, WallTouch
from pliant._layout.liquids import CONTACT_DISTANCE
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State
from pliant._layout.tables import SOLID_SIDE

SLACK = 0.9
"""How much further a particle may go than its speed would take it."""
WALL_RANGE, WALL_DENSITY = 1.6, 0.36
"""A wall at the distance d stands for the density WALL_DENSITY (1 - d / RADIUS)^3, less its value
at WALL_RANGE. With this much, a thing displaces its own area."""


@inline
def _add_pair(s: State, i: int, k: int) -> None:
    if s.liquid_near[i] == NONE:
        s.liquid_near[i] = row = append(s.near_particles)
        s.near_particles[row].particle, s.near_particles[row].first = i, NONE
    near, row = s.near_particles[s.liquid_near[i]], append(s.near_colliders)
    s.near_colliders[row].collider, s.near_colliders[row].next, near.first = k, near.first, row


@inline
def _speed_of(s: State, collider: LiquidCollider) -> float:
    return max(norm(collider.next_a - collider.a), norm(collider.next_b - collider.b)) / s.h


@inline
def _pair_with(s: State, k: int, seconds: float, shoved: float, fastest: float) -> None:
    """The cells are those of the middle of the time, and the test is from its start."""
    collider, solver = s.liquid_colliders[k], s.liquid
    a, edge = collider.a, collider.b - collider.a
    reach = collider.radius + CONTACT_DISTANCE + SLACK + shoved
    reach += _speed_of(s, collider) * seconds
    pad = reach + fastest * (seconds + solver.ahead)
    top, bottom = row_of(s, min(a.y, collider.b.y) - pad), row_of(s, max(a.y, collider.b.y) + pad)
    for row in range(top, bottom + 1):
        low, high, level = 0.0, 1.0, solver.corner.y + (row - 0.5) * CELL - a.y
        if abs(edge.y) > CELL and 1 < row < solver.rows - 2:
            low = clamp((level - 0.5 * CELL - pad) / edge.y, 0.0, 1.0)
            high = clamp((level + 0.5 * CELL + pad) / edge.y, 0.0, 1.0)
        left, right = a.x + min(edge.x * low, edge.x * high), a.x + max(edge.x * low, edge.x * high)
        first = s.cell_starts[row * solver.columns + column_of(s, left - pad)]
        for i in range(first, s.cell_starts[row * solver.columns + column_of(s, right + pad) + 1]):
            place, limit = front(s.liquid_motion[i]) - a, s.liquid_matter[i].w * seconds - SLACK
            gap, limit = place - edge * closest_t(place, edge), reach + limit
            if dot(gap, gap) < limit * limit:
                liquid = liquid_of(s, i)
                if liquid.layer & collider.mask != 0 and collider.layer & liquid.mask != 0:
                    _add_pair(s, i, k)


@kernel
def list_near(s: State, seconds: float) -> bool:
    """For so long. False if the lists need more room first."""
    fastest = shoved = 0.0
    for i in range(s.liquid.count):
        speed = norm(back(s.liquid_motion[i]))
        s.liquid_matter[i].w, s.liquid_near[i] = speed + SLACK / seconds, NONE
        set_quad(s.liquid_walls[i], vec(0.0, 0.0), vec(0.0, 0.0))
        fastest = max(fastest, speed)
    for k in range(len(s.liquid_colliders)):
        shoved = max(shoved, _speed_of(s, s.liquid_colliders[k]) * seconds)
    resize(s.near_particles, 0)
    resize(s.near_colliders, 0)
    for k in range(len(s.liquid_colliders)):
        _pair_with(s, k, seconds, min(shoved, CELL), fastest)
    return not (overflowed(s.near_particles) or overflowed(s.near_colliders))


@inline
def faces(collider: LiquidCollider, place: Vec, normal: Vec) -> bool:
    """What is inside a closed ring, or behind a one-way obstacle, passes out of it."""
    side = collider.solid_side
    is_outside = collider.outside * cross(collider.b - collider.a, place - collider.a) >= 0.0
    return is_outside and (dot(side, side) == 0.0 or dot(side, normal) > SOLID_SIDE)


@inline
def _find_touch(s: State, near: NearParticle, touch: WallTouch, known: Vec, level: float) -> None:
    """The nearest surface that stands out by more than a little from a plane at that level."""
    row, touch.collider, touch.gap, touch.slope = near.first, NONE, WALL_RANGE, 0.0
    while row != NONE:
        k, row = s.near_colliders[row].collider, s.near_colliders[row].next
        collider = s.liquid_colliders[k]
        t = closest_t(near.start - collider.a, collider.b - collider.a)
        offset = near.start - collider.a - (collider.b - collider.a) * t
        reach = touch.gap + collider.radius + CONTACT_DISTANCE
        if dot(offset, offset) < reach * reach:
            normal, distance = normalize(offset)
            distance -= collider.radius
            if distance * dot(normal, known) < 0.6 * level and faces(collider, near.start, normal):
                touch.collider, touch.t, touch.normal = k, t, normal
                touch.gap = distance - CONTACT_DISTANCE


@inline
def _find_touches(s: State, near: NearParticle) -> None:
    _find_touch(s, near, near.nearest, vec(0.0, 0.0), 1.0)
    near.second.collider = NONE
    if near.nearest.collider != NONE and s.near_colliders[near.first].next != NONE:
        level = max(near.nearest.gap + CONTACT_DISTANCE, 0.0)
        _find_touch(s, near, near.second, near.nearest.normal, level)
        near.second.collider = (
            NONE if near.second.collider == near.nearest.collider else near.second.collider
        )


@inline
def is_moved(s: State, touch: WallTouch) -> bool:
    return touch.collider != NONE and s.liquid_colliders[touch.collider].can_move


@inline
def surface_move(collider: LiquidCollider, t: float) -> Vec:
    return (collider.next_a - collider.a) * (1.0 - t) + (collider.next_b - collider.b) * t


@inline
def _wall_density(s: State, touch: WallTouch, velocity: Vec) -> float:
    collider = s.liquid_colliders[touch.collider]
    closing = dot(velocity * s.h - surface_move(collider, touch.t), touch.normal)
    distance = max(touch.gap + LOOK_AHEAD * closing, 0.0) + CONTACT_DISTANCE
    q, edge = 1.0 - min(distance, WALL_RANGE) / RADIUS, 1.0 - WALL_RANGE / RADIUS
    scale = WALL_DENSITY * collider.wall_share
    touch.slope = scale * 3.0 / RADIUS * q * q * (distance < WALL_RANGE)
    if touch.slope > 0.0 and collider.can_move:
        for p in (collider.p, collider.q):
            s.wet[p] = not s.particles[p].pinned
            if s.particles[p].asleep:
                wake(s, p)
    return scale * (q * q * q - edge * edge * edge)


@kernel
def find_touches(s: State) -> None:
    """And the density that they stand for."""
    for row in range(len(s.near_particles)):
        near = s.near_particles[row]
        motion, density, gradient = s.liquid_motion[near.particle], 0.0, vec(0.0, 0.0)
        near.start = front(motion)
        _find_touches(s, near)
        for touch in (near.nearest, near.second):
            if touch.collider != NONE:
                density += _wall_density(s, touch, back(motion))
                gradient -= touch.normal * touch.slope
        set_quad(s.liquid_walls[near.particle], gradient, vec(density, 0.0))
