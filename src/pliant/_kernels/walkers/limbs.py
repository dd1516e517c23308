"""Arms, and legs that are off the ground: each end is on a damped spring toward a pose."""

from math import inf, pi

from pliant._compiler.lang import indices, inline, kernel, vec
from pliant._kernels.maths import clamp, direction, dot, norm, normalize, perp
from pliant._kernels.walkers.gait import phase_of
from pliant._kernels.walkers.prepare import in_world, place_of_joint, reach_of, velocity_of_joint
from pliant._kernels.walkers.terrain import cast, new_hit
from pliant._layout.rows import Vec
from pliant._layout.state import State
from pliant._layout.walkers import CROUCHING, FREE, PLANTED, Limb, Walker, WalkerScratch

FIRM, LIMP = 6.5, 3.5
"""The spring's angular frequencies, times the unit of time."""


@inline
def _arm_pose(w: Walker, a: WalkerScratch, limb: Limb, falling: float) -> Vec:
    """It swings against the leg of its phase, goes back for a jump, and flies up in a fall."""
    length, side = limb.upper + limb.lower, direction(2.0 * pi * phase_of(w, limb)).x
    if w.jump == CROUCHING:
        return vec(-0.6, -0.6) * length
    if w.airtime > 0.5 * a.unit_time:
        return vec(0.75 * side + 0.1, 0.45 * falling - 0.15) * length
    if w.tone < 1.0:
        return vec(0.5 + 0.15 * side, -0.75) * length
    wave = direction(2.0 * pi * (w.cycle - phase_of(w, limb) + 0.12)).x * w.vigor
    return limb.rest + vec(0.1 * w.vigor + 0.62 * wave, 0.26 * w.vigor + 0.16 * wave) * length


@inline
def _leg_pose(w: Walker, limb: Limb, falling: float) -> Vec:
    """Trailing as it rises, and reaching for the ground as it falls."""
    length, side = limb.upper + limb.lower, direction(2.0 * pi * phase_of(w, limb)).x
    drop = 0.66 + 0.26 * abs(falling) - 0.1 * side * (1.0 - falling)
    return vec(limb.rest.x + (0.2 * side + 0.2 * falling) * length, -drop * length)


@inline
def _goal_of(s: State, w: Walker, a: WalkerScratch, limb: Limb) -> Vec:
    j = a.joints.first + limb.joint
    joint, up = s.walker_joints[j], s.walker_joints[j].up
    if w.tone == 0.0:
        wave = direction(s.settings.steps * s.settings.dt / a.unit_time * 4.0 + 7.0 * limb.phases.x)
        kick = perp(w.up) * (wave.y * (0.45 if a.is_held else 0.0))
        own = in_world(a, joint, up, limb.rest) / reach_of(a, limb) + perp(up) * (
            limb.phases.x - 0.25
        )
        wind = velocity_of_joint(s, j) * (0.3 / a.unit_speed)
        return normalize(own - w.up * 0.8 - wind + kick)[0] * (0.86 * reach_of(a, limb))
    falling = clamp(-dot(a.velocity - w.ground_velocity, w.up) / a.unit_speed, -1.0, 1.0)
    pose = _leg_pose(w, limb, falling) if limb.is_leg else _arm_pose(w, a, limb, falling)
    return in_world(a, joint, up, pose)


@kernel
def move_free_limbs(s: State, w: Walker, a: WalkerScratch) -> None:
    dt, hit = s.settings.dt, new_hit()
    rate = (LIMP if w.tone == 0.0 else FIRM) / a.unit_time
    for i in indices(a.limbs):
        limb = s.limbs[i]
        if limb.state != FREE:
            limb.offset_velocity = vec(0.0, 0.0)
            lift = 0.0 if limb.state == PLANTED else 0.2 * w.lift * a.size
            limb.clearance = lift - dot(limb.offset, limb.normal)
            continue
        pull = (_goal_of(s, w, a, limb) - limb.offset) * (rate * rate * dt)
        limb.offset_velocity = (limb.offset_velocity + pull) / (1.0 + rate * dt * (1.2 + rate * dt))
        way, span = normalize(limb.offset + limb.offset_velocity * dt)
        place, span = place_of_joint(s, a.joints.first + limb.joint), min(span, reach_of(a, limb))
        found = cast(s, place, -w.up, reach_of(a, limb), hit)
        limb.offset, limb.normal = way * span, hit.normal
        limb.clearance = hit.distance * dot(hit.normal, w.up) if found else inf
        if cast(s, place, way, span, hit):  # it slides out along the ground
            limb.offset -= hit.normal * dot(place + limb.offset - hit.point, hit.normal)
            limb.offset_velocity -= hit.normal * min(dot(limb.offset_velocity, hit.normal), 0.0)
            limb.offset *= min(reach_of(a, limb) / (norm(limb.offset) + 1e-300), 1.0)
