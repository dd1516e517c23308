"""Finds what belongs to what, once after each edit."""

from math import radians

from pliant._compiler.lang import kernel, resize
from pliant._kernels.maths import angle_between, vmax, vmin
from pliant._kernels.shapes.curves import neighbours
from pliant._kernels.shapes.view import body_of, kind_of
from pliant._kernels.spans import empty, extend
from pliant._layout.drawing import Drawing
from pliant._layout.looks import BLOB, RIGID
from pliant._layout.rows import NONE
from pliant._layout.span import Span
from pliant._layout.state import State
from pliant._layout.tables import HINGE, WHEEL_JOINT

CORNER = radians(50)
"""An outline that turns this much at rest has a corner there."""
SLIGHTEST_CORNER = radians(10)
"""So it has if it turns this much, and is straight on one side."""
SPARE_POINTS = 8


@kernel
def make_room(d: Drawing, s: State) -> bool:
    """Each is asked for, so that one round of growing is enough."""
    particles, faces, members = len(s.particles), len(s.faces), len(s.outline_members)
    longest = max(
        max(particles, members), max(len(s.links), len(s.follower_parts) + len(s.vertebrae))
    )
    longest = max(longest, max(len(s.obstacle_points), len(d.forms)))
    longest = max(longest, max(len(d.skin_points), len(d.numbers))) + SPARE_POINTS
    fits = resize(d.particles, particles) & resize(d.particle_index, particles)
    fits &= resize(d.links, len(s.links)) & resize(d.next_links, len(s.links))
    fits &= resize(d.forces, len(s.links)) & resize(d.bodies, len(s.bodies) + 1)
    fits &= resize(d.faces, faces) & resize(d.sides, 3 * faces + members)
    fits &= resize(d.sheet_points, 3 * faces) & resize(d.outlines, len(s.outlines))
    fits &= resize(d.curved, members) & resize(d.shape_members, len(s.shapes))
    fits &= resize(d.obstacles, len(s.obstacles)) & resize(d.creatures, len(s.creatures))
    fits &= resize(d.walkers, len(s.walkers))
    fits &= resize(d.follower_parts, len(s.follower_parts)) & resize(d.roles, len(s.links))
    fits &= resize(d.marks, max(particles, len(s.follower_parts)))
    return fits & resize(d.path, longest) & resize(d.spine, max(particles, len(s.vertebrae)))


@kernel
def index_bodies(d: Drawing, s: State) -> None:
    for b in range(NONE, len(s.bodies)):
        body = body_of(d, b)
        body.style, body.particles = 0 if b == NONE else s.bodies[b].style, 0
        body.first_particle = body.first_link = body.first_face = body.first_outline = NONE
        body.is_above = body.is_wheel = False
    for i in range(len(s.particles) - 1, -1, -1):
        index, body = d.particle_index[i], body_of(d, s.particles[i].body)
        index.next, body.first_particle, body.particles = body.first_particle, i, body.particles + 1
        index.first_side, index.host, index.faces = NONE, s.particles[i].body, 0
        index.turns = index.rides = False
    for i in range(len(s.links) - 1, -1, -1):
        body = body_of(d, s.links[i].body)
        d.next_links[i], body.first_link = body.first_link, i
    for i in range(len(s.faces) - 1, -1, -1):
        body = body_of(d, s.faces[i].body)
        d.faces[i].next, body.first_face = body.first_face, i
    for i in range(len(s.outlines) - 1, -1, -1):
        body = body_of(d, s.outlines[i].body)
        d.outlines[i].next, body.first_outline = body.first_outline, i
        empty(d.outlines[i].members)
    for i in range(len(s.outline_members)):
        extend(d.outlines[s.outline_members[i].owner].members, i)


@kernel
def index_joints(d: Drawing, s: State) -> None:
    for i in range(len(s.joints)):
        joint = s.joints[i]
        d.particle_index[joint.a].turns |= joint.kind == HINGE or joint.kind == WHEEL_JOINT
        d.particle_index[joint.a].rides |= joint.b != NONE
    for i in range(len(s.anchor_members) - 1, -1, -1):
        anchor = d.particle_index[s.anchor_members[i].owner]
        anchor.host = s.particles[s.anchor_members[i].particle].body
        if anchor.host != NONE:
            body_of(d, anchor.host).is_above |= anchor.rides
            body_of(d, anchor.host).is_wheel |= anchor.turns
    for i in range(len(s.shapes)):
        empty(d.shape_members[i])
    for i in range(len(s.shape_members)):
        extend(d.shape_members[s.shape_members[i].owner], i)


@kernel
def index_obstacles_and_creatures(d: Drawing, s: State) -> None:
    for i in range(len(s.obstacles)):
        empty(d.obstacles[i].points)
    for i in range(len(s.obstacle_points)):
        drawn, offset = d.obstacles[s.obstacle_points[i].owner], s.obstacle_points[i].offset
        drawn.low = vmin(drawn.low, offset) if drawn.points.end else offset
        drawn.high = vmax(drawn.high, offset) if drawn.points.end else offset
        extend(drawn.points, i)
    for i in range(len(s.creatures)):
        empty(d.creatures[i].spine)
        empty(d.creatures[i].legs)
    for i in range(len(s.vertebrae)):
        extend(d.creatures[s.vertebrae[i].owner].spine, i)
    for i in range(len(s.legs)):
        extend(d.creatures[s.legs[i].owner].legs, i)


@kernel
def find_corners(d: Drawing, s: State, outline: int) -> None:
    """A blob has none, and a rigid body nothing else."""
    first, kind = d.outlines[outline].members.first, kind_of(d, s.outlines[outline].body)
    count, members = d.outlines[outline].members.end - first, s.outline_members
    if (kind == BLOB) | (kind == RIGID):
        for i in range(count):
            d.curved[first + i] = kind == BLOB
        return
    for i in range(count):
        before, after = neighbours(i, count, True)
        here = s.particles[members[first + i].particle].rest_position
        behind = here - s.particles[members[first + before].particle].rest_position
        ahead = s.particles[members[first + after].particle].rest_position - here
        d.path[i].u = abs(angle_between(behind, ahead))
    for i in range(count):
        before, after = neighbours(i, count, True)
        beside_straight = min(d.path[before].u, d.path[after].u) < 1e-6
        d.curved[first + i] = d.path[i].u < CORNER and not (
            beside_straight and d.path[i].u > SLIGHTEST_CORNER
        )


@kernel
def find_side(d: Drawing, a: int, b: int) -> int:
    """The last one that was added between two particles, or `NONE`."""
    side = d.particle_index[min(a, b)].first_side
    while side != NONE and d.sides[side].b != max(a, b):
        side = d.sides[side].next
    return side


@kernel
def add_side(d: Drawing, a: int, b: int, face: int, sides: Span) -> None:
    """To a body's `sides`, unless it is among them."""
    found = find_side(d, a, b)
    if found >= sides.first:
        d.sides[found].other = face
        return
    side, lower = d.sides[sides.end], d.particle_index[min(a, b)]
    side.a, side.b, side.one, side.other = min(a, b), max(a, b), face, face
    side.next, lower.first_side, sides.end = lower.first_side, sides.end, sides.end + 1


@kernel
def index_sides(d: Drawing, s: State) -> None:
    count = 0
    for b in range(NONE, len(s.bodies)):
        body = body_of(d, b)
        body.sides.first = body.sides.end = count
        f, outline = body.first_face, body.first_outline
        while f != NONE:
            add_side(d, s.faces[f].a, s.faces[f].b, f, body.sides)
            add_side(d, s.faces[f].b, s.faces[f].c, f, body.sides)
            add_side(d, s.faces[f].c, s.faces[f].a, f, body.sides)
            f = d.faces[f].next
        while outline != NONE:
            members = d.outlines[outline].members
            for i in range(members.first, members.end):
                after = s.outline_members[i + 1 if i + 1 < members.end else members.first]
                add_side(d, s.outline_members[i].particle, after.particle, NONE, body.sides)
            find_corners(d, s, outline)
            outline = d.outlines[outline].next
        count = body.sides.end


@kernel
def particle_with_id(s: State, identity: int) -> int:
    low, high = 0, len(s.particles) - 1
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if s.particles[middle].id < identity else (low, middle)
    return low
