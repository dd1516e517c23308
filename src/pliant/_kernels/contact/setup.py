"""Contact set-up: mixes friction, applies allowed overlaps, and records what a contact did."""

from math import sqrt

from pliant._compiler.lang import (
    at_least,
    inline,
    kernel,
    maximum,
    minimum,
    pick,
    sqrt_wide,
    vec,
    where,
)
from pliant._kernels.contact.depenetration_speed import queue_depenetration
from pliant._kernels.dynamics.order import report_contact
from pliant._kernels.maths import TINY, norm
from pliant._layout.pairs import Pair
from pliant._layout.rows import NONE, Lanes, Vec, Wide
from pliant._layout.solver_scratch import Contact
from pliant._layout.state import State

RECOVERY = 5.0
"""How fast an overlap that things began with is worked off, as a share of itself a second."""
LEAST_RECOVERY = 1.0
"""And on top of that, in radii a second, so that it ends."""
POINT_SIZE = 1e-3
"""What stands for the radius of a point, as a multiple of gravity times a second squared."""


@inline
def decayed_allowance(s: State, allowance: float, radius: float, seconds: float) -> float:
    radius = radius if radius > 0.0 else POINT_SIZE * norm(s.settings.gravity)
    left = allowance / (1.0 + RECOVERY * seconds) - LEAST_RECOVERY * radius * seconds
    return left if left > TINY else 0.0


@kernel
def _reduced_distance(s: State, pair: Pair, seconds: float) -> float:
    least = min(s.radius[pair.p], s.radius[pair.a])
    if pair.fixed:
        least = s.radius[pair.p if s.w[pair.p] > 0.0 else pair.a]
    return max(
        pair.radius - decayed_allowance(s, pair.allowed_overlap, least, seconds), 0.01 * pair.radius
    )


@inline
def contact_distance(s: State, pair: Pair) -> float:
    """The distance that a pair must keep in this substep."""
    if pair.allowed_overlap == 0.0:
        return pair.radius
    return _reduced_distance(s, pair, s.progress * s.settings.dt)


@inline
def mix_friction(s: State, first: float, second: float) -> float:
    """A value given outright beats the default, which is stored as a negative number."""
    if first < 0.0 or second < 0.0:
        return s.settings.friction if first < 0.0 and second < 0.0 else max(first, second)
    return sqrt(first * second)


@inline
def mix_frictions(s: State, points: Lanes[int], others: Lanes[int]) -> Wide:
    first, second = pick(s.friction, points), pick(s.friction, others)
    most = maximum(first, second)
    given = where(at_least(minimum(first, second), 0.0), sqrt_wide(first * second), most)
    return where(at_least(most, 0.0), given, s.settings.friction)


@inline
def _rim_speed(s: State, p: int, a: int, b: int) -> float:
    """Of an obstacle's point, where friction acts: for what does not spin, at its centre."""
    obstacle = s.points[p].obstacle
    if obstacle == NONE:
        return 0.0
    beyond = min(s.radius[a], s.radius[b]) if s.rigid_of[a] == NONE else 0.0
    own = s.obstacles[obstacle]
    return own.surface_speed + own.spin * (s.radius[p] + beyond)


@inline
def wall_slot(p: int, normal: Vec) -> int:
    return 4 * p + 2 * (normal.x == 0.0) + (normal.x + normal.y < 0.0)


@inline
def wall_in_slot(slot: int) -> tuple[int, Vec]:
    sign = -1.0 if slot & 1 else 1.0
    return slot >> 2, vec(0.0, sign) if slot & 2 else vec(sign, 0.0)


@inline
def wall_adhesion(s: State, p: int, normal: Vec) -> float:
    return s.wall_adhesions[wall_slot(p, normal)] if len(s.wall_adhesions) > 0 else 0.0


@inline
def pair_adhesion(s: State, k: int) -> float:
    return s.pair_adhesions[k] if k < len(s.pair_adhesions) else 0.0


@inline
def pressure_of(c: Contact) -> float:
    """What friction is in proportion to: the push, and the adhesion that is still to spare."""
    return c.normal_lambda + c.adhesion


@inline
def open_contact(s: State, c: Contact, k: int, reach: float, normal: Vec, t: float) -> None:
    pair = s.pairs[k]
    c.pair, c.p, c.a, c.b = k, pair.p, pair.a, pair.b
    c.distance, c.normal, c.t, c.normal_lambda, c.tangent_lambda = reach, normal, t, 0.0, 0.0
    c.depenetration_depth, c.adhesion = 0.0, pair_adhesion(s, k) * s.h * s.h
    if pair.allowed_overlap > 0.0:
        c.depenetration_depth = reach - _reduced_distance(s, pair, s.progress * s.settings.dt - s.h)
    c.friction = mix_friction(s, s.friction[c.p], s.friction[c.a])
    c.surface_motion = 0.0
    if pair.fixed:
        c.surface_motion = (_rim_speed(s, c.p, c.a, c.b) + _rim_speed(s, c.a, c.p, c.p)) * s.h
    c.rigid = max(s.rigid_of[c.p], max(s.rigid_of[c.a], s.rigid_of[c.b])) != NONE


@kernel
def open_wall_contact(s: State, c: Contact, p: int, normal: Vec, reach: float) -> None:
    c.pair, c.p, c.a, c.b = NONE, p, len(s.x) - 1, len(s.x) - 1
    c.distance, c.normal, c.t, c.normal_lambda, c.tangent_lambda, c.surface_motion = (
        reach,
        normal,
        0.0,
        0.0,
        0.0,
        0.0,
    )
    c.friction, c.depenetration_depth = mix_friction(s, s.particles[p].friction, -1.0), 0.0
    c.rigid, c.adhesion = s.rigid_of[p] != NONE, wall_adhesion(s, p, normal) * s.h * s.h


@inline
def swept_h2(s: State, c: Contact) -> float:
    """A swept multiplier over its force: a mass times the move, which depends on the order."""
    mover = c.p if s.w[c.p] > 0.0 else c.a if s.w[c.a] > 0.0 else c.b
    return s.groups[s.group_of[mover]].h2


@inline
def close_contact(s: State, c: Contact, direct: bool) -> None:
    """For a contact that pushed or pulled."""
    report_contact(s, c, direct)
    impulse = c.normal_lambda * (1.0 / s.h if direct else s.h / swept_h2(s, c))
    if c.friction > 0.0:
        s.groups[s.group_of[c.p]].had_friction = s.groups[s.group_of[c.a]].had_friction = True
    if c.pair == NONE:
        s.wall_push[c.p] += c.normal * (max(impulse, 0.0) * s.h)
    else:
        pair = s.pairs[c.pair]
        pair.impulse, pair.normal = pair.impulse + impulse, c.normal
        pair.point = s.x[c.p] - c.normal * s.radius[c.p]
        if pair.allowed_overlap > 0.0 and impulse > 0.0:
            queue_depenetration(s, c)
