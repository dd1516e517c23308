"""Moves a grab's target, and with it a pin that the grab holds."""

from math import inf

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.hand.choosing import scene_extent
from pliant._kernels.maths import closest_t, direction, norm, normalize, rotate, vmax, vmin, winding
from pliant._kernels.queries.rays import capsule_entry, is_solid
from pliant._layout.rows import Vec
from pliant._layout.state import State


@inline
def _corner(s: State, i: int) -> Vec:
    obstacle = s.obstacles[s.obstacle_points[i].owner]
    return obstacle.position + rotate(s.obstacle_points[i].offset, direction(obstacle.angle))


@kernel
def _sweep(s: State, first: int, end: int, start: Vec, way: Vec, disc: float) -> tuple[float, Vec]:
    """How far a disc goes before it meets the obstacle of these points, unless it starts inside."""
    obstacle = s.obstacles[s.obstacle_points[first].owner]
    nearest, normal, turns = inf, -way, 0
    side = rotate(obstacle.one_way, direction(obstacle.angle))
    b = _corner(s, end - 1 if obstacle.closed else first) - start
    for i in range(first, end):
        a, b = b, _corner(s, i) - start
        if norm(a + (b - a) * closest_t(-a, b - a)) < obstacle.radius:
            return inf, normal
        turns += winding(a, b) * obstacle.closed
        distance, facing = capsule_entry(a, b, obstacle.radius + disc, way, disc > 0.0)
        if distance < nearest and is_solid(side, facing, b - a, obstacle.closed):
            nearest, normal = distance, facing
    return nearest if turns == 0 else inf, normal


@inline
def _stop_at_obstacles(s: State, p: int, place: Vec) -> Vec:
    """Pins have no contacts, so a dragged pin's target is clipped at obstacles."""
    pin, first = s.particles[p], 0
    start, half = pin.position, 0.5 * pin.radius
    way, nearest = normalize(place - start)
    for i in range(len(s.obstacle_points)):
        k = s.obstacle_points[i].owner
        if i + 1 == len(s.obstacle_points) or s.obstacle_points[i + 1].owner != k:
            if not s.obstacles[k].sensor and s.obstacles[k].layer & pin.mask != 0:
                distance, normal = _sweep(s, first, i + 1, start, way, half)
                if distance <= nearest:
                    clearance = max(half, 1e-4 * scene_extent(s))
                    nearest, place = distance, start + way * distance + normal * clearance
            first = i + 1
    return place


@kernel
def move_grab(s: State, k: int, point: Vec) -> None:
    """A pin goes all the way in the next step, and stays."""
    s.grabs[k].target, count, p = point, 0, 0
    for i in range(len(s.grab_members)):
        if s.grab_members[i].owner == k:
            count, p = count + 1, s.grab_members[i].particle
    if count == 1 and s.particles[p].pinned:
        place, settings, radius = point + s.grabs[k].offset, s.settings, s.particles[p].radius
        if settings.bounded:
            inset = vmin(vec(radius, radius), (settings.high - settings.low) / 2.0)
            place = vmin(vmax(place, settings.low + inset), settings.high - inset)
        s.particles[p].target = _stop_at_obstacles(s, p, place)
