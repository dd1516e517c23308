"""Lists the capsules that the liquid may meet in a step, and follows them through it."""

from pliant._compiler.lang import append, indices, inline, kernel, resize, vec
from pliant._kernels.collision.obstacles import step_moves
from pliant._kernels.liquid.units import to_solver
from pliant._kernels.maths import cross, direction, norm, rotate, vmax, vmin
from pliant._kernels.rigid.pose import place_of
from pliant._layout.liquid_scratch import LiquidCollider
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State
from pliant._layout.tables import ALL_LAYERS

MARGIN = 6.0
"""Spacings beyond where the liquid's speed can take it."""


@inline
def _is_near(s: State, a: Vec, b: Vec, reach: float) -> bool:
    gap = vmax(vmin(a, b) - s.liquid.high, s.liquid.low - vmax(a, b))
    return max(gap.x, gap.y) < reach + MARGIN * s.liquid.spacing


@kernel
def _add(s: State, p: int, q: int, a: Vec, b: Vec, radius: float) -> LiquidCollider:
    collider = s.liquid_colliders[append(s.liquid_colliders)]
    collider.p, collider.q, collider.radius = p, q, radius / s.liquid.spacing
    collider.a = collider.next_a = to_solver(s, a)
    collider.b = collider.next_b = to_solver(s, b)
    collider.outside, collider.solid_side, collider.surface_speed = 0.0, vec(0.0, 0.0), 0.0
    collider.layer, collider.mask, collider.can_move = ALL_LAYERS, ALL_LAYERS, False
    collider.outline = NONE
    collider.wall_share = (
        (collider.radius + 0.25) / (collider.radius + 1.0) if p == q != NONE else 1.0
    )
    return collider


@kernel
def _add_edge(s: State, p: int, q: int, outline: int) -> None:
    first, second, outside = s.particles[p], s.particles[q], 0.0 if outline == NONE else -1.0
    radius = min(first.radius, second.radius)
    speed = max(norm(first.velocity), norm(second.velocity))
    glide = norm(first.target - first.position) if first.pinned else 0.0
    if _is_near(s, first.position, second.position, radius + glide + 2.0 * speed * s.settings.dt):
        collider = _add(s, p, q, first.position, second.position, radius)
        collider.outside, collider.layer, collider.mask = outside, first.layer, first.mask
        collider.outline, collider.can_move = outline, not (first.pinned and second.pinned)


@inline
def _add_obstacle(s: State, k: int) -> None:
    obstacle, span, count = s.obstacles[k], s.obstacle_spans[k], len(s.particles)
    facing, area = direction(obstacle.angle), 0.0
    travel, turn = step_moves(s, obstacle)
    for p in range(span.first, span.end if obstacle.closed else 0):
        q = p + 1 if p + 1 < span.end else span.first
        area += cross(s.obstacle_points[p - count].offset, s.obstacle_points[q - count].offset)
    for p in indices(span):
        q = p + 1 if p + 1 < span.end else span.first
        if q < p and not obstacle.closed:
            break
        a, b = (
            rotate(s.obstacle_points[p - count].offset, facing),
            rotate(s.obstacle_points[q - count].offset, facing),
        )
        reach = obstacle.radius + norm(travel) + abs(turn) * max(norm(a), norm(b))
        if _is_near(s, obstacle.position + a, obstacle.position + b, reach):
            collider = _add(s, p, q, obstacle.position + a, obstacle.position + b, obstacle.radius)
            collider.outside = 0.0 if area == 0.0 else -1.0 if area > 0.0 else 1.0
            collider.solid_side = rotate(obstacle.one_way, facing)
            collider.surface_speed = obstacle.surface_speed / s.liquid.spacing
            # A sensor meets nothing, but wakes the liquid when it moves.
            collider.layer, collider.mask = obstacle.layer, 0 if obstacle.sensor else obstacle.mask


@inline
def _add_bounds(s: State) -> None:
    low, high = s.settings.low, s.settings.high
    corners = (low, vec(low.x, high.y), high, vec(high.x, low.y))
    for side in range(4):
        if _is_near(s, corners[side], corners[(side + 1) & 3], 0.0):
            _add(s, NONE, NONE, corners[side], corners[(side + 1) & 3], 0.0).outside = -1.0


@kernel
def list_colliders(s: State) -> None:
    """Meanwhile `wet` marks the particles whose discs an edge has covered."""
    resize(s.liquid_colliders, 0)
    for p in range(len(s.particles)):
        s.wet[p] = False
    members, first = s.outline_members, 0
    for i in range(len(members)):
        last = i + 1 == len(members) or members[i + 1].owner != members[i].owner
        following = members[first if last else i + 1].particle
        _add_edge(s, members[i].particle, following, members[i].owner)
        s.wet[members[i].particle] = True
        first = i + 1 if last else first
    for i in range(1, len(s.shape_members)):  # a core follows its body's outline
        p, q = s.shape_members[i].particle, s.shape_members[i - 1].particle
        s.wet[p] |= s.wet[q] and NONE != s.particles[p].body == s.particles[q].body
    for i in range(len(s.links)):
        a, b = s.links[i].a, s.links[i].b
        is_rim = s.wet[a] and s.wet[b] and s.particles[a].body == s.particles[b].body
        if s.links[i].solid and not (s.links[i].broken or is_rim):
            _add_edge(s, a, b, NONE)
    for i in range(len(s.links)):
        a, b = s.links[i].a, s.links[i].b
        if s.links[i].solid and not s.links[i].broken:
            s.wet[a] |= s.particles[a].radius <= s.particles[b].radius
            s.wet[b] |= s.particles[b].radius <= s.particles[a].radius
    for i in range(len(s.triangles)):
        for p in (s.triangles[i].a, s.triangles[i].b, s.triangles[i].c):
            s.wet[p] |= s.particles[p].body != NONE
    for p in range(len(s.particles)):
        if s.particles[p].radius > 0.0 and not (s.wet[p] or s.particles[p].anchor):
            _add_edge(s, p, p, NONE)
    for k in range(len(s.obstacles)):
        _add_obstacle(s, k)
    if s.settings.bounded:
        _add_bounds(s)
    for p in range(len(s.particles)):
        s.wet[p] = False


@inline
def point_now(s: State, p: int) -> Vec:
    return to_solver(s, place_of(s, p) if p < len(s.particles) else s.x[p])


@kernel
def follow_colliders(s: State) -> None:
    """To where they started this substep, and where they have got to."""
    for k in range(len(s.liquid_colliders)):
        collider = s.liquid_colliders[k]
        if collider.p != NONE:
            collider.a = to_solver(s, s.start[collider.p])
            collider.b = to_solver(s, s.start[collider.q])
            collider.next_a, collider.next_b = point_now(s, collider.p), point_now(s, collider.q)
