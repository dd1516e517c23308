"""Whether a walker is up, limp or getting up, and the frames that its pose is held in."""

from math import inf

from pliant._compiler.lang import indices, inline, kernel, vec
from pliant._kernels.maths import (
    angle_between,
    cross,
    direction,
    dot,
    norm,
    normalize,
    perp,
    rotate,
)
from pliant._kernels.walkers.prepare import in_world, place_of_joint
from pliant._kernels.walkers.terrain import nearest, new_hit, smooth_normal
from pliant._layout.rows import Vec
from pliant._layout.state import State
from pliant._layout.walkers import NO_JUMP, PUSHING, Walker, WalkerScratch

LYING, RISING = 1.6, 2.6
"""Units of time for which it lies on the ground, and then takes to get up."""
TOPPLED = 0.2
"""The cosine of the angle from its frames at which it has been pushed over."""
RIGHTING, CORNERING = 1.3, 9.0
"""Radians in a unit of time by which a frame turns, as it gets up and as it climbs."""
FEEL = 2.2
"""How far a climber's joint senses the ground, in its own heights."""


@kernel
def _fit_pose(s: State, a: WalkerScratch) -> Vec:
    """The `up` with which its pose, less its tail, best fits its particles."""
    fit = posed = moment = arms = vec(0.0, 0.0)
    mass = 0.0
    for j in range(a.joints.first, min(max(a.last_hip, a.joints.first + 1) + 1, a.joints.end)):
        joint, arm = s.walker_joints[j], place_of_joint(s, j) - a.center
        m, before = s.particles[joint.particle].mass, s.walker_joints[max(j - 1, a.joints.first)]
        posed += in_world(a, joint, vec(1.0, 0.0), joint.pose - before.pose)
        fit += vec(dot(posed, arm), cross(posed, arm)) * m
        moment, arms, mass = moment + posed * m, arms + arm * m, mass + m
    return normalize(fit - vec(dot(moment, arms), cross(moment, arms)) / mass)[0]


@inline
def _lies_on_ground(s: State, a: WalkerScratch) -> bool:
    hit, found = new_hit(), False
    for p in indices(a.particles):
        particle = s.particles[p]
        found |= nearest(s, particle.position, vec(0.0, 0.0), particle.radius + 0.05 * a.size, hit)
    return found


@inline
def _is_knocked_down(s: State, w: Walker, a: WalkerScratch, fitted: Vec) -> bool:
    """By a jolt that its legs cannot have given, or by a push that its back cannot bear."""
    own = w.strength * a.gravity * s.settings.dt
    if w.jump != PUSHING and norm(a.velocity - w.velocity) > w.toughness * a.unit_speed + own:
        return True
    steady = w.tone == 1.0 and abs(w.facing) == 1.0 and not w.climbs
    return steady and dot(fitted, s.walker_joints[a.first_hip].up) < TOPPLED


@inline
def _roll_over(s: State, w: Walker, a: WalkerScratch) -> None:
    """About its spine: the mirror image of its pose fits as well, the other way up."""
    w.facing, w.heading, w.turns_to = -w.facing, -w.heading, -w.turns_to
    for j in indices(a.joints):
        s.walker_joints[j].spread = -s.walker_joints[j].spread
    up = _fit_pose(s, a)
    for j in indices(a.joints):
        s.walker_joints[j].up = up


@kernel
def update_tone(s: State, w: Walker, a: WalkerScratch) -> None:
    dt, fitted, was_limp = s.settings.dt, _fit_pose(s, a), w.tone == 0.0
    if a.is_held:
        w.stun = LYING * a.unit_time if norm(a.velocity) > 2.0 * w.toughness * a.unit_speed else 0.0
    elif _is_knocked_down(s, w, a, fitted):
        w.stun = LYING * a.unit_time
    elif w.stun > 0.0 and _lies_on_ground(s, a):
        w.stun = max(w.stun - dt * (1.0 if norm(a.velocity) < 0.3 * a.unit_speed else 0.3), 0.0)
    w.velocity = a.velocity
    if a.is_held or w.stun > 0.0:
        w.tone, w.jump, w.pace, w.stoop, w.tilt = 0.0, NO_JUMP, 0.0, 0.0, 0.0
        for j in indices(a.joints):
            s.walker_joints[j].up = fitted
        return
    if was_limp and dot(fitted, w.up) < -0.3 and a.first_hip < a.last_hip:
        _roll_over(s, w, a)
    upright = dot(s.walker_joints[a.first_hip].up, w.up) > 0.95 and not _lies_on_ground(s, a)
    w.tone = min(w.tone + dt / (RISING * a.unit_time) * (3.0 if upright else 1.0), 1.0)


@inline
def _turned_toward(up: Vec, goal: Vec, most: float) -> Vec:
    angle = angle_between(up, goal)
    if abs(angle) <= most:
        return goal
    return normalize(rotate(up, direction(most if angle > 0.0 else -most)))[0]


@inline
def _climbing_up(s: State, w: Walker, a: WalkerScratch, j: int) -> Vec:
    """Away from the ground; or as the nearest joint that senses any."""
    for step in range(2 * (a.joints.end - a.joints.first)):
        k = j + ((step + 1) >> 1) * (1 if step & 1 else -1)
        if a.first_hip <= k <= a.last_hip:
            joint = s.walker_joints[k]
            normal, gap = smooth_normal(
                s, place_of_joint(s, k), joint.up, FEEL * joint.pose.y * a.size
            )
            if gap < inf:
                return normal
    return w.up


@kernel
def aim_frames(s: State, w: Walker, a: WalkerScratch) -> None:
    most = s.settings.dt / a.unit_time * (RIGHTING if w.tone < 1.0 else CORNERING)
    for j in indices(a.joints):
        joint = s.walker_joints[j]
        if w.climbs:
            goal = _climbing_up(s, w, a, j)
        else:
            goal = w.up * direction(w.tilt).x + perp(w.up) * direction(w.tilt).y
        joint.up = _turned_toward(joint.up, goal, most)
