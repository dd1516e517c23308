"""When each foot lifts, and where it lands.

A swing takes about the same time at any speed v, and a stance covers a distance that grows as
sqrt(v), up to `sweep`. So a walk becomes a run by itself. A foot lands half a stance ahead of its
hip (Raibert's neutral point), and lifts in its phase of the cycle, or sooner if it is out of reach.
"""

from math import floor, pi, sqrt

from pliant._compiler.lang import indices, inline, kernel, vec
from pliant._kernels.maths import clamp, direction, dot, norm, normalize, perp
from pliant._kernels.walkers.footholds import find_foothold, take_hold
from pliant._kernels.walkers.prepare import (
    leg_up,
    place_of_joint,
    reach_of,
    rest_ahead,
    velocity_of_joint,
)
from pliant._kernels.walkers.terrain import STEEPEST, nearest, new_hit
from pliant._layout.rows import Vec
from pliant._layout.state import State
from pliant._layout.walkers import (
    FLYING,
    FREE,
    PLANTED,
    PUSHING,
    SWINGING,
    Limb,
    Walker,
    WalkerScratch,
)

RUN, STILL = 0.55, 0.05
"""Speeds, in its units, at which its stride is longest, and below which it stands."""
HURRY = 3.0
"""How much faster a foot swings when its partner has had to leave the ground as well."""
MISPLACED = 0.2
"""How far from its place a standing foot may be, in lengths of its leg."""


@inline
def phase_of(w: Walker, limb: Limb) -> float:
    return limb.phases.x + (limb.phases.y - limb.phases.x) * w.vigor


@kernel
def hip_speed(s: State, w: Walker, a: WalkerScratch, j: int) -> float:
    """Along the ground, and signed."""
    return dot(velocity_of_joint(s, j) - w.ground_velocity, perp(leg_up(s, w, j)))


@inline
def _level_share(w: Walker, limb: Limb) -> float:
    """The cosine of the slope under a foot, unless it is the slope that the walker goes by."""
    return 1.0 if w.climbs else max(dot(limb.normal, w.up), STEEPEST)


@inline
def _set_timing(s: State, w: Walker, a: WalkerScratch) -> bool:
    """Returns whether it is on the move."""
    speed = max(abs(hip_speed(s, w, a, a.first_hip)), abs(hip_speed(s, w, a, a.last_hip)))
    speed = max(speed / _level_share(w, s.limbs[a.limbs.first]), 0.7 * abs(w.pace)) / a.unit_speed
    effort = min(speed / RUN, 1.0)
    w.vigor += (effort - w.vigor) * min(4.0 * s.settings.dt / a.unit_time, 1.0)
    stance = w.sweep * sqrt(effort) / max(speed, 1e-9)
    swing = min(w.swing, stance * (0.8 if w.climbs else 1.7)) if speed > STILL else 0.8 * w.swing
    a.swing_time = max(swing * a.unit_time, 2.0 * s.settings.dt)
    stance = min(stance, 1.8 * swing) if speed > STILL else 1.1 * swing
    a.stance_time = max(stance * a.unit_time, 2.0 * s.settings.dt)
    return speed > 2.0 * STILL or w.pace != 0.0


@inline
def _keep_hold(s: State, w: Walker, a: WalkerScratch, i: int) -> None:
    limb, hit = s.limbs[i], new_hit()
    hip = place_of_joint(s, a.joints.first + limb.joint)
    foot, stretch = hip + limb.offset, 1.2 if w.jump == PUSHING else 1.03
    holds = nearest(s, foot, limb.normal, 0.03 * a.size, hit)
    holds = holds and (w.climbs or dot(hit.normal, w.up) > 0.7 * STEEPEST)
    if holds and norm(limb.offset) < stretch * reach_of(a, limb):
        limb.normal, limb.goal = hit.normal, hit.point
        limb.progress += s.settings.dt / a.swing_time
        take_hold(s, hit, s.footholds[i])
    else:
        _lift(limb, foot, 0.0)


@inline
def _lift(limb: Limb, foot: Vec, progress: float) -> None:
    limb.state, limb.progress, limb.start, limb.goal = SWINGING, progress, foot, foot


@kernel
def _lead(s: State, w: Walker, a: WalkerScratch, limb: Limb, time: float) -> float:
    """How far along the ground the foot should land after so long."""
    speed = 0.7 * hip_speed(s, w, a, a.joints.first + limb.joint) + 0.3 * w.pace
    most = 0.5 * w.sweep * a.size * _level_share(w, limb)
    return speed * time + clamp(speed * 0.46 * a.stance_time, -most, most)


@kernel
def _misplacement(s: State, w: Walker, a: WalkerScratch, limb: Limb) -> float:
    hit = new_hit()
    if not find_foothold(s, w, a, limb, 0.0, reach_of(a, limb), hit):
        return 0.0
    return norm(hit.point - limb.goal) / reach_of(a, limb)


@inline
def _start_cycle(s: State, w: Walker, a: WalkerScratch, moving: bool) -> None:
    """With the foot that is furthest behind, or out of place."""
    worst = -1e300 if moving else MISPLACED
    for i in indices(a.limbs):
        limb = s.limbs[i]
        if limb.state == PLANTED:
            j = a.joints.first + limb.joint
            behind = rest_ahead(s, a, limb) - dot(limb.offset, perp(leg_up(s, w, j)))
            way = 1.0 if hip_speed(s, w, a, j) + w.pace > 0.0 else -1.0
            need = behind * way if moving else _misplacement(s, w, a, limb)
            if need > worst:
                worst, w.stepping = need, True
                w.cycle = w.last_cycle = phase_of(w, limb)
                limb.progress = max(limb.progress, 1.0)


@inline
def _partner_of(s: State, a: WalkerScratch, i: int) -> Limb:
    return s.limbs[min(a.limbs.first + ((i - a.limbs.first) ^ 1), a.limbs.end - 1)]


@inline
def _lands_late(s: State, a: WalkerScratch, limb: Limb) -> bool:
    """Later than the flight of a run would last, if its partner were up too."""
    flight = 0.5 * max(a.swing_time - a.stance_time, 0.0) + 1.5 * s.settings.dt
    return limb.state == SWINGING and (1.0 - limb.progress) * a.swing_time > flight


@inline
def _is_due(s: State, w: Walker, a: WalkerScratch, i: int, moving: bool) -> bool:
    limb = s.limbs[i]
    if _lands_late(s, a, _partner_of(s, a, i)):
        return False
    since = w.cycle - phase_of(w, limb) + 1e-9
    if since - floor(since) > 0.3 or limb.progress * a.swing_time < 0.4 * a.stance_time:
        return False
    return moving or _misplacement(s, w, a, limb) > 0.5 * MISPLACED


@inline
def swing_level(limb: Limb) -> Vec:
    """The point of the ground that a swinging foot stands for."""
    return limb.start + (limb.goal - limb.start) * limb.progress


@inline
def _swing_place(w: Walker, a: WalkerScratch, limb: Limb, hip: Vec, up: Vec) -> Vec:
    """It leaves and lands with no speed along the ground, and rises early to clear a step."""
    t, path = limb.progress, limb.goal - limb.start
    rise, run = dot(path, limb.normal), abs(dot(path, perp(up)))
    height = w.lift * min(0.35 * a.size + 0.8 * run / w.sweep, a.size) * (0.7 + 0.5 * w.vigor)
    base, arc = limb.start + path * (t * t * (3.0 - 2.0 * t)), direction(pi * t * (1.3 - 0.3 * t)).y
    room = max(dot(hip - base, up) + 0.5 * limb.rest.y * a.size, 0.6 * height)
    return base + up * min(arc * (height + 0.35 * abs(rise)), room)


@inline
def _swing(s: State, w: Walker, a: WalkerScratch, i: int) -> None:
    limb, hit, dt = s.limbs[i], new_hit(), s.settings.dt
    j, reach = a.joints.first + limb.joint, reach_of(a, limb)
    hip, up, before = place_of_joint(s, j), leg_up(s, w, j), limb.progress
    lead = _lead(s, w, a, limb, (1.0 - before) * a.swing_time)
    depth = reach + 1.3 * w.step * a.size + abs(lead) * 0.5
    found = find_foothold(s, w, a, limb, lead, reach if w.climbs else depth, hit)
    if found and before >= 1.0 and norm(hit.point - hip) < reach:
        limb.state, limb.progress, limb.goal, limb.normal = PLANTED, 0.0, hit.point, hit.normal
        take_hold(s, hit, s.footholds[i])
        return
    if not found:
        hit.point, hit.normal = hip + perp(up) * lead - up * (0.9 * reach), up
        if before >= 1.0 or w.airtime > 0.6 * a.unit_time:
            limb.state = FREE
            return
    partner = _partner_of(s, a, i)
    hurries = partner.state != PLANTED and partner.progress <= before and _lands_late(s, a, limb)
    limb.progress = min(before + dt / a.swing_time * (HURRY if hurries else 1.0), 1.0)
    share = (
        1.0 if before == 0.0 else max(0.4, (limb.progress - before + 1e-9) / (1.0 - before + 1e-9))
    )
    limb.goal += (hit.point - limb.goal) * share + w.ground_velocity * dt
    limb.start, limb.normal = limb.start + w.ground_velocity * dt, hit.normal
    way, span = normalize(_swing_place(w, a, limb, hip, up) - hip - velocity_of_joint(s, j) * dt)
    limb.offset = way * min(span, reach)


@inline
def _reach_for_ground(s: State, w: Walker, a: WalkerScratch, i: int) -> None:
    """A foot that is all but there, or is falling on to it, is planted at once."""
    limb, hit = s.limbs[i], new_hit()
    j, reach = a.joints.first + limb.joint, reach_of(a, limb)
    hip, closing = place_of_joint(s, j), -dot(velocity_of_joint(s, j), leg_up(s, w, j))
    if w.jump == FLYING and (w.jump_time < 0.3 * a.unit_time or closing < 0.0):
        return
    lead = _lead(s, w, a, limb, 0.0) * (0.2 + phase_of(w, limb) % 1.0)
    if find_foothold(s, w, a, limb, lead, reach, hit) and norm(hit.point - hip) < reach:
        gap = norm(hit.point - hip - limb.offset)
        if gap < 0.25 * reach or closing > 0.4 * a.unit_speed:
            limb.state, limb.progress, limb.goal, limb.normal = PLANTED, 0.0, hit.point, hit.normal
            take_hold(s, hit, s.footholds[i])
        else:
            _lift(limb, hip + limb.offset, 0.4)
            limb.normal = hit.normal


@inline
def _feel_ground(s: State, w: Walker, a: WalkerScratch) -> None:
    total, count = vec(0.0, 0.0), 0
    for i in indices(a.limbs):
        if s.limbs[i].state == PLANTED:
            total, count = total + s.footholds[i].velocity, count + 1
    if count > 0:
        share = (
            1.0 if w.airtime > 0.5 * a.unit_time else min(6.0 * s.settings.dt / a.unit_time, 1.0)
        )
        w.ground_velocity += (total / count - w.ground_velocity) * share
    w.airtime = 0.0 if count > 0 else w.airtime + s.settings.dt


@kernel
def move_legs(s: State, w: Walker, a: WalkerScratch) -> None:
    moving, w.last_cycle = _set_timing(s, w, a), w.cycle
    let_go = w.tone == 0.0 or (w.jump == FLYING and w.jump_time == 0.0)
    for i in indices(a.limbs):
        limb = s.limbs[i]
        behind = norm(limb.start - place_of_joint(s, a.joints.first + limb.joint))
        if let_go or (limb.state == SWINGING and behind > 4.0 * reach_of(a, limb)):
            limb.state = FREE
        if limb.state == PLANTED:
            _keep_hold(s, w, a, i)
    if w.stepping:
        w.cycle += s.settings.dt / (a.swing_time + a.stance_time)
        w.cycle, w.last_cycle = w.cycle - floor(w.cycle), w.last_cycle - floor(w.cycle)
    elif w.tone > 0.5:
        _start_cycle(s, w, a, moving)
    swinging = False
    for i in indices(a.limbs):
        limb = s.limbs[i]
        is_ready = w.stepping and w.jump != PUSHING and limb.state == PLANTED
        if is_ready and _is_due(s, w, a, i, moving):
            _lift(limb, limb.goal, 0.0)
        if limb.state == FREE and limb.is_leg and w.tone > 0.0:
            _reach_for_ground(s, w, a, i)
        if limb.state == SWINGING:
            _swing(s, w, a, i)
        swinging |= limb.state == SWINGING
    _feel_ground(s, w, a)
    w.stepping &= (moving or swinging) and w.airtime < 0.6 * a.unit_time
