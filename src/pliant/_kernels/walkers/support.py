"""The servos of planted legs, which carry a walker and drive it along, and push the ground back.

A hip's legs bear the joints from the hip before it to itself.
"""

from math import inf, sqrt

from pliant._compiler.lang import append, indices, inline, kernel, scratch, vec
from pliant._compiler.lang.tables import copy_row
from pliant._kernels.maths import angle_between, clamp, dot, normalize, perp, rotate
from pliant._kernels.walkers.balance import FEEL
from pliant._kernels.walkers.gait import swing_level
from pliant._kernels.walkers.jumping import jump_way, launch_speed, thrust_of
from pliant._kernels.walkers.prepare import in_world, leg_up, place_of_joint, reach_of, rest_ahead
from pliant._kernels.walkers.terrain import smooth_normal
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State
from pliant._layout.walkers import (
    CROUCHING,
    FREE,
    PLANTED,
    PUSHING,
    Limb,
    Servo,
    Walker,
    WalkerScratch,
)

HEIGHT_RATE, PLACE_RATE, PACE_RATE = 6.0, 3.0, 9.0
"""The angular frequencies of a hip's height and of its place at rest, and how fast it takes up its
pace; each times the unit of time."""
STEEPEST_TILT = 0.9
AIR_CONTROL = 0.6
"""The share of its agility with which it steers in the air."""

new_servo = scratch(Servo)


@inline
def _load_of(limb: Limb) -> float:
    """A foot takes up its share of the weight gradually."""
    return min(0.1 + 3.0 * limb.progress, 1.0) if limb.state == PLANTED else 0.0


@kernel
def _total_load(s: State, a: WalkerScratch, j: int) -> float:
    """Of one joint's feet, or of all."""
    total = 0.0
    for i in indices(a.limbs):
        total += _load_of(s.limbs[i]) * (j == NONE or a.joints.first + s.limbs[i].joint == j)
    return total


@inline
def _standing_height(s: State, w: Walker, a: WalkerScratch, j: int) -> float:
    risen = clamp(2.0 * w.tone - 1.0, 0.0, 1.0)
    share = (0.4 + 0.6 * risen * risen * (3.0 - 2.0 * risen)) * (1.0 - 0.06 * w.vigor)
    return s.walker_joints[j].pose.y * a.size * share * (0.6 if w.jump == CROUCHING else 1.0)


@kernel
def _height_error(s: State, w: Walker, a: WalkerScratch, j: int) -> float:
    """It favours its lower foot, and sinks until a foot that is coming down can reach."""
    hip, height = place_of_joint(s, j), _standing_height(s, w, a, j)
    if w.climbs:
        joint = s.walker_joints[j]
        gap = smooth_normal(s, hip, joint.up, FEEL * joint.pose.y * a.size)[1]
        return height - min(gap, 2.0 * height)
    total, count, lowest, most = 0.0, 0, inf, inf
    for i in indices(a.limbs):
        limb = s.limbs[i]
        if limb.state != FREE and a.joints.first + limb.joint == j:
            level = dot((limb.goal if limb.state == PLANTED else swing_level(limb)) - hip, w.up)
            total, count, lowest = total + level, count + 1, min(lowest, level)
            is_landing = limb.progress < 0.3 if limb.state == PLANTED else limb.progress > 0.6
            if is_landing:
                run = min(abs(dot(limb.goal - hip, perp(w.up))), 0.5 * w.sweep * a.size)
                reach = 0.97 * reach_of(a, limb)
                span = sqrt(max(reach * reach - run * run, 0.3 * height * height))
                most = min(most, dot(limb.goal - hip, w.up) + span)
    return -0.3 * height if count == 0 else min(0.5 * (total / count + lowest) + height, most)


@kernel
def follow_slope(s: State, w: Walker, a: WalkerScratch) -> None:
    """Tilts a body that has hips at both ends: as the ground is, or in the air as its path is."""
    if w.climbs or a.first_hip == a.last_hip or abs(w.facing) < 1.0:
        return
    if w.airtime > 0.4 * a.unit_time or w.jump == PUSHING:
        goal = -0.3 * w.facing * dot(a.velocity - w.ground_velocity, w.up) / a.unit_speed
        goal = clamp(goal, -0.4, 0.4)
    else:
        rise = _height_error(s, w, a, a.first_hip) - _height_error(s, w, a, a.last_hip)
        line = place_of_joint(s, a.first_hip) - place_of_joint(s, a.last_hip) + w.up * rise
        posed = s.walker_joints[a.first_hip].pose - s.walker_joints[a.last_hip].pose
        goal = clamp(
            angle_between(in_world(a, s.walker_joints[a.first_hip], w.up, posed), line),
            -STEEPEST_TILT,
            STEEPEST_TILT,
        )
    w.tilt += (goal - w.tilt) * min(4.0 * s.settings.dt / a.unit_time, 1.0)


@inline
def _aim_hip(s: State, w: Walker, a: WalkerScratch, j: int, mass: float, servo: Servo) -> None:
    """For a hip that bears so much mass. At rest, it also keeps over its feet."""
    up, normal, behind, count = leg_up(s, w, j), vec(0.0, 0.0), 0.0, 0
    for i in indices(a.limbs):
        limb = s.limbs[i]
        if limb.state != FREE and a.joints.first + limb.joint == j:
            normal, count = normal + limb.normal, count + 1
            behind += dot(limb.offset, perp(up)) - rest_ahead(s, a, limb)
    along, per_time = perp(up if w.climbs else normalize(normal)[0]), 1.0 / a.unit_time
    pace = w.pace * (1.0 - 0.4 * max(dot(along, up) * w.heading, 0.0))  # slower uphill
    is_still = w.pace == 0.0 and abs(w.facing) == 1.0
    servo.axis, servo.velocity = up, along * (pace + s.walker_joints[j].turning)
    servo.error = up * _height_error(s, w, a, j) + perp(up) * (behind / count)
    rates = vec(HEIGHT_RATE, PLACE_RATE if is_still and not w.stepping else 0.0) * per_time
    servo.stiffness = rates * rates * mass
    servo.damping = vec(1.6 * HEIGHT_RATE, PACE_RATE) * (per_time * mass)
    flights = max(0.5 + 0.5 * a.swing_time / a.stance_time, 1.0)  # to make up for
    servo.force = rotate(a.weight, vec(up.x, -up.y)) * (-flights * mass / a.mass)
    grip = w.strength if w.climbs or abs(w.facing) < 1.0 else w.agility
    most = vec(w.strength, grip) * (flights * mass * a.gravity)
    servo.low, servo.high = vec(-most.x if w.climbs else 0.0, -most.y), most


@kernel
def _aim_at_velocity(a: WalkerScratch, up: Vec, velocity: Vec, most: Vec, servo: Servo) -> None:
    """Of the whole body, with at most these accelerations."""
    servo.particles.first, servo.particles.end = a.particles.first, a.particles.end
    servo.axis, servo.velocity, servo.error = up, velocity, vec(0.0, 0.0)
    servo.force = servo.stiffness = vec(0.0, 0.0)
    servo.damping = vec(200.0, 20.0) * (a.mass / a.unit_time)
    servo.low, servo.high = vec(0.0, -most.y * a.mass), most * a.mass


@kernel
def _share_out(s: State, a: WalkerScratch, j: int, whole: Servo) -> None:
    """Among one joint's planted feet, or all."""
    total = _total_load(s, a, j)
    for i in indices(a.limbs):
        limb, hold = s.limbs[i], s.footholds[i]
        if limb.state == PLANTED and (j == NONE or a.joints.first + limb.joint == j):
            servo, share = s.servos[append(s.servos)], _load_of(limb) / total
            copy_row(whole, servo)
            servo.a, servo.b, servo.t = hold.p, hold.q, hold.t
            servo.velocity += hold.velocity * (1.0 if hold.p == NONE else 0.0)
            servo.force, servo.stiffness = whole.force * share, whole.stiffness * share
            servo.damping, servo.most_kick = whole.damping * share, 2.0 * a.unit_speed
            servo.low, servo.high = whole.low * share, whole.high * share


@inline
def _stand(s: State, w: Walker, a: WalkerScratch) -> None:
    """The hips that have a foot down share the whole weight, by the mass that each bears."""
    servo, borne = new_servo(), 0.0
    for is_aiming in range(2):
        servo.particles.first, mass = a.particles.first, 0.0
        for j in range(a.joints.first, a.last_hip + 1):
            servo.particles.end = s.walker_joints[j].particle + 1
            mass += s.particles[s.walker_joints[j].particle].mass
            if not s.walker_joints[j].has_legs:
                continue
            if _total_load(s, a, j) > 0.0:
                if is_aiming:
                    _aim_hip(s, w, a, j, mass * a.mass / borne, servo)
                    _share_out(s, a, j, servo)
                else:
                    borne += mass
            servo.particles.first, mass = servo.particles.end, 0.0


@kernel
def add_leg_servos(s: State, w: Walker, a: WalkerScratch) -> None:
    pace = w.leap if w.leap != 0.0 else w.pace
    if w.jump == PUSHING and w.airtime == 0.0:
        servo, up = new_servo(), jump_way(s, w, a)
        most = vec(thrust_of(w, a), 8.0 * a.gravity)
        _aim_at_velocity(a, up, up * launch_speed(s, w, a) + perp(up) * pace, most, servo)
        _share_out(s, a, NONE, servo)
    elif w.airtime == 0.0:
        _stand(s, w, a)
    elif pace != 0.0 and not w.climbs:
        servo, most = s.servos[append(s.servos)], vec(0.0, AIR_CONTROL * w.agility * a.gravity)
        _aim_at_velocity(a, w.up, w.ground_velocity + perp(w.up) * pace, most, servo)
        servo.a, servo.b, servo.most_kick = NONE, NONE, 0.0
