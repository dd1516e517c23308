"""The phases of a jump: a crouch, a push until it has the speed for the height, and the flight."""

from math import sqrt

from pliant._compiler.lang import inline, kernel
from pliant._kernels.maths import clamp, dot, normalize
from pliant._layout.rows import Vec
from pliant._layout.state import State
from pliant._layout.walkers import CROUCHING, FLYING, NO_JUMP, PUSHING, Walker, WalkerScratch

CROUCH = 0.3
"""Units of time for which it crouches."""
THRUST = 12.0
"""In gravities, for each of its heights that it can jump."""
PATIENCE = 0.9
"""Units of time after which it gives up a jump for want of ground."""


@inline
def begin_jump(w: Walker, height: float, leap: float) -> None:
    w.jump, w.jump_time, w.rise, w.leap = CROUCHING, 0.0, height, leap


@inline
def jump_way(s: State, w: Walker, a: WalkerScratch) -> Vec:
    """A climber jumps away from its wall, and as much upward as that allows."""
    up = s.walker_joints[(a.first_hip + a.last_hip) >> 1].up
    return normalize(up + w.up * 0.7)[0] if w.climbs else w.up


@inline
def thrust_of(w: Walker, a: WalkerScratch) -> float:
    """The most acceleration that its legs give in a jump."""
    return THRUST * a.gravity * max(w.jump_height / a.size, 1.0)


@kernel
def launch_speed(s: State, w: Walker, a: WalkerScratch) -> float:
    """v^2 = 2 g (rise - d), where d is how far it rises in this step, as it gets up to v."""
    now, speed = dot(a.velocity - w.ground_velocity, jump_way(s, w, a)), 0.0
    for _ in range(4):
        gain = clamp(speed - now, 0.0, thrust_of(w, a) * s.settings.dt)
        pushed = (now + gain) * s.settings.dt - gain * gain / (2.0 * thrust_of(w, a))
        speed = sqrt(2.0 * a.gravity * max(w.rise - pushed, 0.0))
    return speed


@kernel
def update_jump(s: State, w: Walker, a: WalkerScratch) -> None:
    on_ground, was_asked = w.airtime == 0.0, w.wants_jump
    rising = dot(a.velocity - w.ground_velocity, jump_way(s, w, a))
    w.wants_jump, w.jump_time = False, w.jump_time + s.settings.dt
    if w.jump == CROUCHING or w.jump == PUSHING:
        w.rise -= rising * s.settings.dt * (w.jump == PUSHING or on_ground)
    if w.jump == FLYING and on_ground:
        w.jump = NO_JUMP
    is_free = w.jump == NO_JUMP or (w.jump == FLYING and rising < 0.0)
    is_launched = rising > 0.99 * sqrt(2.0 * a.gravity * max(w.rise, 0.0))
    if was_asked and is_free and w.tone == 1.0 and w.jump_height > 0.0:
        begin_jump(w, w.jump_height, 0.0)
    elif w.jump == CROUCHING and on_ground and w.jump_time >= CROUCH * a.unit_time:
        w.jump, w.jump_time = PUSHING, 0.0
    elif w.jump == PUSHING and (is_launched or not on_ground):
        w.jump, w.jump_time, w.airtime = FLYING, 0.0, a.unit_time
    elif w.jump != FLYING and w.jump_time > PATIENCE * a.unit_time:
        w.jump = NO_JUMP
    if w.jump == NO_JUMP:
        w.jump_time = w.leap = w.rise = 0.0
