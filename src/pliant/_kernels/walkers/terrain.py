"""What a walker can stand on: the capsules near it, and rays and nearest points among them."""

from math import inf

from pliant._compiler.lang import append, inline, kernel, resize, scratch, vec
from pliant._kernels.maths import (
    closest_t,
    cross,
    direction,
    dot,
    normalize,
    perp,
    rotate,
    vmax,
    vmin,
)
from pliant._kernels.queries.rays import capsule_entry
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State
from pliant._layout.tables import SOLID_SIDE
from pliant._layout.walkers import Ground, GroundHit, WalkerScratch

STEEPEST = 0.55
"""The cosine of the steepest slope that holds a foot that does not cling."""

new_hit = scratch(GroundHit)


@inline
def most_grounds(s: State) -> int:
    return len(s.obstacle_points) + len(s.outline_members) + len(s.links) + len(s.particles) + 4


@inline
def _is_near(a: Vec, b: Vec, center: Vec, reach: float) -> bool:
    gap = vmax(vmin(a, b) - center, center - vmax(a, b))
    return max(gap.x, gap.y) < reach


@kernel
def _add(s: State, a: Vec, b: Vec, radius: float, p: int, q: int) -> Ground:
    ground = s.grounds[append(s.grounds)]
    ground.a, ground.b, ground.radius, ground.p, ground.q = a, b, radius, p, q
    ground.obstacle, ground.solid_side = NONE, vec(0.0, 0.0)
    return ground


@kernel
def _add_edge(s: State, a: WalkerScratch, p: int, q: int, center: Vec, reach: float) -> None:
    """What has no radius collides with no body, so it bears no foot either."""
    first, second = s.particles[p], s.particles[q]
    radius = min(first.radius, second.radius)
    if radius > 0.0 and _is_near(first.position, second.position, center, reach + radius):
        is_own = a.particles.first <= p < a.particles.end
        if not is_own and first.layer & a.mask != 0 and a.layer & first.mask != 0:
            _add(s, first.position, second.position, radius, p, q)


@inline
def _add_obstacle(s: State, k: int, center: Vec, reach: float) -> None:
    obstacle, edges = s.obstacles[k], s.obstacle_edges[k].edges
    facing = direction(obstacle.angle)
    for i in range(edges.first, edges.end):
        after = i + 1 if i + 1 < edges.end else edges.first if obstacle.closed else i
        a = obstacle.position + rotate(s.obstacle_points[i].offset, facing)
        b = obstacle.position + rotate(s.obstacle_points[after].offset, facing)
        if _is_near(a, b, center, reach + obstacle.radius):
            ground = _add(s, a, b, obstacle.radius, NONE, NONE)
            ground.obstacle, ground.solid_side = k, rotate(obstacle.one_way, facing)


@kernel
def gather_grounds(s: State, a: WalkerScratch, center: Vec, reach: float) -> None:
    """As they are at the start of the step."""
    resize(s.grounds, 0)
    for k in range(len(s.obstacles)):
        obstacle, box = s.obstacles[k], s.obstacle_edges[k].box
        meets = obstacle.layer & a.mask != 0 and a.layer & obstacle.mask != 0
        if meets and not obstacle.sensor and _is_near(box.low, box.high, center, reach + a.size):
            _add_obstacle(s, k, center, reach)
    members, first = s.outline_members, 0
    for i in range(len(members)):
        last = i + 1 == len(members) or members[i + 1].owner != members[i].owner
        after = members[first if last else i + 1].particle
        _add_edge(s, a, members[i].particle, after, center, reach)
        first = i + 1 if last else first
    for i in range(len(s.links)):
        if s.links[i].solid and not s.links[i].broken:
            _add_edge(s, a, s.links[i].a, s.links[i].b, center, reach)
    for p in range(len(s.particles)):
        place = s.particles[p].position
        if _is_near(place, place, center, reach + s.particles[p].radius):
            _add_edge(s, a, p, p, center, reach)
    low, high = vmax(s.settings.low, center - vec(reach, reach) * 2.0), s.settings.high
    high = vmin(high, center + vec(reach, reach) * 2.0)
    corners = (low, vec(low.x, high.y), high, vec(high.x, low.y))
    for side in range(4 if s.settings.bounded else 0):
        if _is_near(corners[side], corners[(side + 1) & 3], center, reach):
            _add(s, corners[side], corners[(side + 1) & 3], 0.0, NONE, NONE)


@inline
def _is_solid(ground: Ground, normal: Vec) -> bool:
    side = ground.solid_side
    return dot(side, side) == 0.0 or dot(side, normal) > SOLID_SIDE


@kernel
def cast(s: State, start: Vec, way: Vec, length: float, hit: GroundHit) -> bool:
    """The first ground along a ray. With none, `hit` is the ray's end."""
    hit.distance, hit.normal, hit.ground = length, -way, NONE
    for k in range(len(s.grounds)):
        ground = s.grounds[k]
        a, b = ground.a - start, ground.b - start
        one, other = cross(way, a), cross(way, b)
        if min(one, other) <= ground.radius and max(one, other) >= -ground.radius:
            distance, normal = capsule_entry(a, b, ground.radius, way, False)
            if distance < hit.distance and _is_solid(ground, normal):
                hit.distance, hit.normal, hit.ground = distance, normal, k
    hit.point = start + way * hit.distance
    return hit.ground != NONE


@inline
def _from_ground(ground: Ground, point: Vec, side: Vec) -> tuple[Vec, float]:
    """The normal and the signed gap, of the face toward `side` if the point is on or behind it."""
    edge = ground.b - ground.a
    gap = point - ground.a - edge * closest_t(point - ground.a, edge)
    normal = normalize(gap)[0]
    if dot(gap, gap) < 1e-18 * dot(edge, edge):
        normal = normalize(perp(edge) * (1.0 if cross(edge, side) > 0.0 else -1.0))[0]
    elif dot(normal, side) < -0.5:
        normal = -normal
    return normal, dot(gap, normal) - ground.radius


@kernel
def nearest(s: State, point: Vec, side: Vec, reach: float, hit: GroundHit) -> bool:
    """The nearest surface within reach. `side` is as for `_from_ground`, or 0."""
    hit.distance, hit.ground = reach, NONE
    for k in range(len(s.grounds)):
        normal, gap = _from_ground(s.grounds[k], point, side)
        if abs(gap) < hit.distance and _is_solid(s.grounds[k], normal):
            hit.distance, hit.normal, hit.ground = abs(gap), normal, k
            hit.point = point - normal * gap
    return hit.ground != NONE


@kernel
def smooth_normal(s: State, point: Vec, up: Vec, reach: float) -> tuple[Vec, float]:
    """The blended normal of what is within reach and not overhead, and the least gap, or inf.

    It turns smoothly through a corner of either kind.
    """
    total, least = vec(0.0, 0.0), inf
    for k in range(len(s.grounds)):
        normal, gap = _from_ground(s.grounds[k], point, vec(0.0, 0.0))
        if gap < reach and dot(normal, up) > -0.5 and _is_solid(s.grounds[k], normal):
            weight = 1.0 - gap / reach
            total, least = total + normal * (weight * weight), min(least, gap)
    return normalize(total + up * 1e-6)[0], least
