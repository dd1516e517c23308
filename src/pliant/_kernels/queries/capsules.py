"""Lists every thing's capsules, grouped by a counting sort, and places them."""

from pliant._compiler.lang import inline, kernel, resize, vec
from pliant._kernels.maths import direction, rotate
from pliant._layout.queries import BODY, OBSTACLE, PARTICLE, Queries, Thing
from pliant._layout.rows import NONE
from pliant._layout.state import State
from pliant._layout.tables import ALL_LAYERS, BOUNDS


@kernel
def _describe(thing: Thing, identity: int, table: int, row: int) -> None:
    thing.id, thing.table, thing.row, thing.sensor = identity, table, row, False
    thing.capsules.end, thing.radius, thing.layer, thing.mask = 0, 0.0, 0, 0
    thing.one_way = vec(0.0, 0.0)


@inline
def _list_things(q: Queries, s: State) -> bool:
    """Obstacles, bodies, loose particles, and last the bounds."""
    count = len(s.obstacles) + len(s.bodies)
    for p in range(len(s.particles)):
        body = s.particles[p].body
        q.thing_of[p] = count if body == NONE else len(s.obstacles) + body
        q.covered[p], count = s.particles[p].anchor, count + (body == NONE)
    if not resize(q.things, count + 1):
        return False
    for k in range(len(s.obstacles)):
        obstacle, thing = s.obstacles[k], q.things[k]
        _describe(thing, obstacle.id, OBSTACLE, k)
        thing.radius, thing.layer, thing.mask = obstacle.radius, obstacle.layer, obstacle.mask
        thing.sensor = obstacle.sensor
    for k in range(len(s.bodies)):
        _describe(q.things[len(s.obstacles) + k], s.bodies[k].id, BODY, k)
    for p in range(len(s.particles)):
        particle, thing = s.particles[p], q.things[q.thing_of[p]]
        if particle.body == NONE:
            _describe(thing, particle.id, PARTICLE, p)
        thing.radius = max(thing.radius, particle.radius)
        thing.layer, thing.mask = max(thing.layer, particle.layer), max(thing.mask, particle.mask)
    _describe(q.things[count], BOUNDS, NONE, 0)
    return True


@kernel
def _add(q: Queries, t: int, a: int, b: int, radius: float, layer: int, closed: bool) -> None:
    """While `capsules` is empty, they are only counted."""
    own = q.things[t].capsules
    if len(q.capsules) > 0:
        capsule = q.capsules[own.end]
        capsule.p, capsule.q, capsule.radius = a, b, radius
        capsule.layer, capsule.closed = layer, closed
    own.end += 1


@kernel
def _add_edge(q: Queries, s: State, a: int, b: int, closed: bool) -> None:
    """It is as thick as its thinner end, and belongs to its first."""
    first, second = s.particles[a], s.particles[b]
    radius = min(first.radius, second.radius)
    _add(q, q.thing_of[a], a, b, radius, first.layer, closed)
    alike = q.thing_of[a] == q.thing_of[b] and first.layer == second.layer
    q.covered[a] |= first.radius == radius
    q.covered[b] |= alike and second.radius == radius


@kernel
def _add_all(q: Queries, s: State) -> None:
    first = 0
    for i in range(len(s.obstacle_points)):
        k = s.obstacle_points[i].owner
        obstacle = s.obstacles[k]
        last = i + 1 == len(s.obstacle_points) or s.obstacle_points[i + 1].owner != k
        if not last or obstacle.closed or i == first:
            end = first if last else i + 1
            _add(q, k, i, end, obstacle.radius, obstacle.layer, obstacle.closed)
        first = i + 1 if last else first
    members, first = s.outline_members, 0
    for i in range(len(members)):
        last = i + 1 == len(members) or members[i + 1].owner != members[i].owner
        _add_edge(q, s, members[i].particle, members[first if last else i + 1].particle, True)
        first = i + 1 if last else first
    for i in range(len(s.links)):
        if s.links[i].solid and not s.links[i].broken:
            _add_edge(q, s, s.links[i].a, s.links[i].b, False)
    for p in range(len(s.particles)):
        if not q.covered[p]:
            _add(q, q.thing_of[p], p, p, s.particles[p].radius, s.particles[p].layer, False)
    for side in range(4):
        _add(q, len(q.things) - 1, side, side, 0.0, ALL_LAYERS, False)


@kernel
def list_capsules(q: Queries, s: State) -> bool:
    """False if some array needs more room first."""
    fits = resize(q.thing_of, len(s.particles)) & resize(q.covered, len(s.particles))
    if not (fits and _list_things(q, s)):
        return False
    resize(q.capsules, 0)
    _add_all(q, s)
    total = 0
    for t in range(len(q.things)):
        own = q.things[t].capsules
        own.first, own.end, total = total, total, total + own.end
    if not resize(q.capsules, total):
        return False
    _add_all(q, s)
    return True


@kernel
def place_capsules(q: Queries, s: State, thing: Thing) -> None:
    if thing.table == OBSTACLE:
        obstacle = s.obstacles[thing.row]
        facing = direction(obstacle.angle)
        thing.one_way = rotate(obstacle.one_way, facing)
        for k in range(thing.capsules.first, thing.capsules.end):
            capsule = q.capsules[k]
            capsule.a = obstacle.position + rotate(s.obstacle_points[capsule.p].offset, facing)
            capsule.b = obstacle.position + rotate(s.obstacle_points[capsule.q].offset, facing)
    else:
        thing.radius = 0.0
        for k in range(thing.capsules.first, thing.capsules.end):
            capsule = q.capsules[k]
            first, second = s.particles[capsule.p], s.particles[capsule.q]
            capsule.a, capsule.b = first.position, second.position
            capsule.radius = min(first.radius, second.radius)  # a step may have grown them
            thing.radius = max(thing.radius, max(first.radius, second.radius))


@kernel
def place_walls(q: Queries, s: State) -> None:
    """The bounds, wound as a hole is."""
    low, high, walls = s.settings.low, s.settings.high, q.things[len(q.things) - 1]
    corners = (low, vec(low.x, high.y), high, vec(high.x, low.y))
    for side in range(4):
        capsule = q.capsules[walls.capsules.first + side]
        capsule.a, capsule.b = corners[side], corners[(side + 1) & 3]
