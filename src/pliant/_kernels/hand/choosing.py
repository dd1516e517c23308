"""Chooses what a hand takes hold of: a particle, a point inside a body, or liquid."""

from math import inf

from pliant._compiler.lang import append, inline, kernel, resize, vec
from pliant._compiler.lang.tables import clear_row, reserve
from pliant._kernels.hand.weights import weigh_held
from pliant._kernels.maths import closest_t, cross, norm, vmax, vmin, winding
from pliant._layout.hand import LIQUID_RADIUS, Hand
from pliant._layout.rows import NONE
from pliant._layout.state import State

STRENGTH = 40.0
"""A hand's greatest acceleration, in gravities or in scene widths a second squared."""
LIQUID_REACH = 5.0
"""In spacings: how far round it a hand draws liquid along."""


@kernel
def scene_extent(s: State) -> float:
    """A characteristic length, for defaults that have no local one."""
    if s.settings.bounded:
        return norm(s.settings.high - s.settings.low)
    low, high, radius = vec(inf, inf), vec(-inf, -inf), 0.0
    for p in range(len(s.particles)):
        position, radius = s.particles[p].position, max(radius, s.particles[p].radius)
        low, high = vmin(low, position), vmax(high, position)
    for i in range(len(s.liquid_particles)):
        position = s.liquid_particles[i].position
        low, high = vmin(low, position), vmax(high, position)
    spread, gravity = norm(high - low) + 2.0 * radius, norm(s.settings.gravity)
    return spread if 0.0 < spread < inf else gravity if gravity > 0.0 else 1.0


@inline
def _is_carried(s: State, p: int) -> bool:
    carried = False
    for i in range(len(s.carried_pins) if s.particles[p].pinned else 0):
        carried |= s.carried_pins[i].owner == p
    return carried


@inline
def _gap(hand: Hand, s: State, p: int) -> float:
    particle = s.particles[p]
    return (
        inf
        if particle.anchor or _is_carried(s, p)
        else norm(particle.position - hand.point) - particle.radius
    )


@inline
def _is_closed(hand: Hand, body: int) -> bool:
    return body != NONE and hand.bodies[body].has_outline


@inline
def _body_containing(hand: Hand, s: State) -> int:
    """The last made, which is drawn on top."""
    members, first, found = s.outline_members, 0, NONE
    for b in range(len(s.bodies)):
        clear_row(hand.bodies[b])
    for i in range(len(members)):
        last = i + 1 == len(members) or members[i + 1].owner != members[i].owner
        a = s.particles[members[i].particle].position - hand.point
        after = s.particles[members[first if last else i + 1].particle].position - hand.point
        body = hand.bodies[s.outlines[members[i].owner].body]
        body.winding, body.has_outline = body.winding + winding(a, after), True
        first = i + 1 if last else first
    for b in range(len(s.bodies)):
        found = b if hand.bodies[b].winding != 0 else found
    return found


@inline
def _within_faces(hand: Hand, s: State) -> int:
    """The nearest corner of a face that holds the point."""
    found, least = NONE, inf
    for i in range(len(s.faces)):
        face = s.faces[i]
        a, b = s.particles[face.a].position - hand.point, s.particles[face.b].position - hand.point
        c = s.particles[face.c].position - hand.point
        if cross(a, b) * cross(b, c) > 0.0 and cross(a, b) * cross(c, a) > 0.0:
            for p in (face.a, face.b, face.c):
                distance = norm(s.particles[p].position - hand.point)
                found, least = (p, distance) if distance < least else (found, least)
    return found


@inline
def _find_natural_reaches(hand: Hand, s: State) -> None:
    """A particle's radius, a share of its links' length, or a share of its body's size."""
    for p in range(len(s.particles)):
        hand.reaches[p] = s.particles[p].radius
        if s.particles[p].body != NONE:
            body = hand.bodies[s.particles[p].body]
            body.center, body.count = body.center + s.particles[p].position, body.count + 1
    for p in range(len(s.particles)):
        if s.particles[p].body != NONE:
            body = hand.bodies[s.particles[p].body]
            body.size += norm(s.particles[p].position - body.center / body.count) / body.count
    for i in range(len(s.links)):
        link = s.links[i]
        length = (
            0.0
            if link.broken
            else norm(s.particles[link.b].position - s.particles[link.a].position)
        )
        for p in (link.a, link.b):
            hand.reaches[p] = max(hand.reaches[p], 0.25 * length)
    fallback = 0.02 * scene_extent(s)
    for p in range(len(s.particles)):
        size = 0.0 if s.particles[p].body == NONE else hand.bodies[s.particles[p].body].size
        reach = max(hand.reaches[p], 0.3 * size)
        hand.reaches[p] = reach if reach > 0.0 else fallback


@inline
def _within_reach(hand: Hand, s: State, farthest: float) -> int:
    """The nearest particle in reach, or else the nearer end of the nearest link in reach."""
    found, least, natural = NONE, farthest, hand.reach < 0.0
    if natural:
        _find_natural_reaches(hand, s)
    for p in range(len(s.particles)):
        gap = _gap(hand, s, p)
        if gap < least and gap <= (hand.reaches[p] if natural else hand.reach):
            found, least = p, gap
    for i in range(len(s.links)):
        link = s.links[i]
        a, b = s.particles[link.a].position, s.particles[link.b].position
        share = closest_t(hand.point - a, b - a)
        p, gap = link.a if share < 0.5 else link.b, norm(a + (b - a) * share - hand.point)
        if not link.broken and gap < least and gap <= (hand.reaches[p] if natural else hand.reach):
            found, least = p, gap
    return found


@inline
def _gap_to_liquid(hand: Hand, s: State) -> float:
    """Negative within it."""
    least = inf
    for i in range(len(s.liquid_particles)):
        least = min(least, norm(s.liquid_particles[i].position - hand.point))
    return least - LIQUID_RADIUS * s.liquids[0].spacing if least < inf else inf


@kernel
def _hold(hand: Hand, p: int) -> None:
    held = hand.held[append(hand.held)]
    held.particle, held.weight = p, 1.0


@kernel
def choose_hold(hand: Hand, s: State) -> bool:
    """Fills in `held` and the columns of a grab. False if some array needs more room first."""
    count = len(s.particles)
    fits = resize(hand.bodies, len(s.bodies)) & resize(hand.reaches, count) & resize(hand.held, 0)
    if not fits & reserve(hand.held, count):
        return False
    hand.offset, hand.liquid_reach = vec(0.0, 0.0), 0.0
    hand.acceleration = STRENGTH * max(norm(s.settings.gravity), scene_extent(s))
    body, point, nearest, least = _body_containing(hand, s), hand.point, NONE, inf
    for p in range(count):
        gap = _gap(hand, s, p)
        nearest, least = (p, gap) if gap < least else (nearest, least)
    if least <= 0.0 and not _is_closed(hand, s.particles[nearest].body):
        hand.offset = s.particles[nearest].position - point
        _hold(hand, nearest)
        return True
    if body == NONE:
        # Liquid gives way to what is within a spacing, or a rope under water could not be taken.
        gap = _gap_to_liquid(hand, s)
        is_liquid = gap < max(hand.reach, 0.0)
        farthest = max(gap, s.liquids[0].spacing) if is_liquid else inf
        nearest = _within_faces(hand, s)
        nearest = _within_reach(hand, s, farthest) if nearest == NONE else nearest
        if nearest == NONE:
            hand.liquid_reach = LIQUID_REACH * s.liquids[0].spacing if is_liquid else 0.0
            return True
        body, point = s.particles[nearest].body, s.particles[nearest].position
        if s.particles[nearest].pinned or not _is_closed(hand, body):
            _hold(hand, nearest)
            return True
    for p in range(count):
        if s.particles[p].body == body:
            _hold(hand, p)
    weigh_held(hand, s, point)
    return True
