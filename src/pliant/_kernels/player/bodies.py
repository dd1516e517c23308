"""A body's motion as a whole, and the lengths of ropes, as Python's properties have them."""

from math import inf

from pliant._compiler.lang import inline, kernel, scratch, vec
from pliant._kernels.maths import TINY, angle_between, cross, direction, dot, norm, perp, rotate
from pliant._kernels.topology.parts import replan_from
from pliant._layout import player as k
from pliant._layout.rows import Row, Vec
from pliant._layout.state import State


class _Motion(Row):
    center: Vec
    velocity: Vec
    spin: float
    angle: float


_new_motion = scratch(_Motion)


@kernel
def _measure(s: State, body: int, motion: _Motion) -> None:
    mass, center, momentum, home = TINY, vec(0.0, 0.0), vec(0.0, 0.0), vec(0.0, 0.0)
    for i in range(len(s.particles)):
        particle = s.particles[i]
        if particle.body == body:
            mass, center = mass + particle.mass, center + particle.position * particle.mass
            momentum += particle.velocity * particle.mass
            home += particle.rest_position * particle.mass
    motion.center, motion.velocity = center / mass, momentum / mass
    inertia, turning, fit = TINY, 0.0, vec(0.0, 0.0)
    for i in range(len(s.particles)):
        particle = s.particles[i]
        if particle.body == body:
            arm, rest = particle.position - motion.center, particle.rest_position - home / mass
            inertia += particle.mass * dot(arm, arm)
            turning += particle.mass * cross(arm, particle.velocity)
            fit += vec(dot(rest, arm), cross(rest, arm)) * particle.mass
    motion.spin, motion.angle = turning / inertia, angle_between(vec(1.0, 0.0), fit)


@kernel
def body_value(s: State, body: int, kind: int) -> Vec:
    motion = _new_motion()
    _measure(s, body, motion)
    if kind in (k.BODY_CENTER, k.BODY_VELOCITY):
        return motion.center if kind == k.BODY_CENTER else motion.velocity
    return vec(motion.spin if kind == k.BODY_SPIN else motion.angle, 0.0)


@inline
def _teleport(s: State, body: int, center: Vec, new_center: Vec, turn: Vec) -> None:
    """The free anchors on it go along."""
    for i in range(len(s.particles)):
        particle = s.particles[i]
        if particle.body == body:
            place = new_center + rotate(particle.position - center, turn)
            particle.position = particle.previous = particle.target = place
            particle.teleported = True
    members, place, is_on = s.anchor_members, vec(0.0, 0.0), False
    for i in range(len(members)):
        host, anchor = s.particles[members[i].particle], s.particles[members[i].owner]
        place, is_on = place + host.position * members[i].weight, is_on or host.body == body
        if i + 1 == len(members) or members[i + 1].owner != members[i].owner:
            if is_on and not anchor.pinned:
                anchor.position = anchor.previous = place
            place, is_on = vec(0.0, 0.0), False


@kernel
def set_body_value(s: State, body: int, kind: int, value: Vec) -> None:
    motion = _new_motion()
    _measure(s, body, motion)
    if kind in (k.BODY_CENTER, k.BODY_ANGLE):
        turn = direction(value.x - motion.angle if kind == k.BODY_ANGLE else 0.0)
        _teleport(s, body, motion.center, value if kind == k.BODY_CENTER else motion.center, turn)
        return
    for i in range(len(s.particles)):
        particle = s.particles[i]
        if particle.body == body:
            spinning = perp(particle.position - motion.center) * (value.x - motion.spin)
            if not particle.pinned:
                particle.velocity += spinning if kind == k.BODY_SPIN else value - motion.velocity
            particle.sleep_time = 0.0


@kernel
def rest_length(s: State, i: int) -> float:
    link = s.links[i]
    return link.next_length if link.reel_speed == inf and link.reel_force == inf else link.length


@kernel
def rope_length(s: State, body: int) -> tuple[float, int]:
    """And the number of its links."""
    length, count = 0.0, 0
    for i in range(len(s.links)):
        if s.links[i].body == body:
            length, count = length + rest_length(s, i), count + 1
    return length, count


@kernel
def reel_link(s: State, i: int, length: float, speed: float, force: float) -> None:
    link = s.links[i]
    if (link.reel_force < inf) != (force < inf) or not link.driven:
        replan_from(s, link.a)
    link.next_length, link.reel_speed, link.reel_force, link.driven = length, speed, force, True
    if s.settings.steps == 0 and speed == inf and force == inf:  # at once, adding no speed
        link.length = length
        s.particles[link.a].teleported = s.particles[link.b].teleported = True


@kernel
def reel_rope(s: State, body: int, length: float, speed: float, force: float) -> None:
    """Its rest shape is scaled too, or points nearer than its thickness would collide."""
    count = rope_length(s, body)[1]
    for i in range(len(s.links)):
        if s.links[i].body == body:
            reel_link(s, i, length / count, speed / count, force)
    first, last, total = vec(0.0, 0.0), vec(0.0, 0.0), -1.0
    for i in range(len(s.particles)):
        if s.particles[i].body == body:
            home = s.particles[i].rest_position
            first, total = (home, 0.0) if total < 0.0 else (first, total + norm(home - last))
            last = home
    scale = min(length, rope_length(s, body)[0]) / total
    for i in range(len(s.particles) if count > 0 and total > 0.0 else 0):
        if s.particles[i].body == body:
            s.particles[i].rest_position = first + (s.particles[i].rest_position - first) * scale
