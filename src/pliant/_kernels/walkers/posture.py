"""A servo for each bone, which keeps its length and turns it toward its place in the pose."""

from math import inf, pi

from pliant._compiler.lang import append, inline, kernel, vec
from pliant._kernels.maths import clamp, direction, dot, normalize, perp, rotate
from pliant._kernels.walkers.balance import fit_pose
from pliant._kernels.walkers.gait import hip_speed
from pliant._kernels.walkers.prepare import in_world, place_of_joint
from pliant._layout.rows import Vec
from pliant._layout.state import State
from pliant._layout.walkers import CROUCHING, Walker, WalkerScratch

LENGTH_RATE = 25.0
"""The angular frequency of a bone's length, times the unit of time."""
LIMP = 0.2
"""The share of its firmness that a limp bone keeps."""
SPIN_DRAG = 0.25
"""The share of its spin that a limp body's servos ask it to lose, in a unit of time."""
WAG, IDLE_PERIOD = 0.2, 11.0
"""The angle by which a tail swings, and the units of time that a swing takes at rest."""


@kernel
def update_stoop(s: State, w: Walker, a: WalkerScratch) -> None:
    """It leans into its speed and its acceleration, and bends over as its legs give."""
    speed, hip = hip_speed(s, w, a, a.first_hip), s.walker_joints[a.first_hip]
    goal = clamp((speed + 2.5 * (w.pace - speed) * (w.pace != 0.0)) / a.unit_speed, -1.2, 1.2) * 1.6
    height = 0.0
    for i in range(a.limbs.first, a.limbs.end):
        if s.limbs[i].is_leg and a.joints.first + s.limbs[i].joint == a.first_hip:
            height = max(height, -dot(s.limbs[i].offset, w.up) / (hip.pose.y * a.size))
    bent = 0.5 if w.jump == CROUCHING else clamp(0.85 - height, 0.0, 0.5) * (w.airtime == 0.0)
    goal = w.lean * (goal + 5.0 * bent * hip.spread)
    w.stoop += (goal - w.stoop) * min(3.5 * s.settings.dt / a.unit_time, 1.0)


@inline
def _posed_bone(s: State, w: Walker, a: WalkerScratch, j: int) -> Vec:
    """From this joint to the one before. A neck leans less than the back does, and a tail wags."""
    joint, before = s.walker_joints[j], s.walker_joints[j - 1]
    bone, turn = (
        in_world(a, joint, normalize(joint.up + before.up)[0], before.pose - joint.pose),
        0.0,
    )
    if j <= a.first_hip:
        turn = w.stoop * (j - a.joints.first) / (a.first_hip - a.joints.first) - 0.5 * w.tilt
    elif j > a.last_hip:
        lag, seconds = 0.12 * (j - a.last_hip), s.settings.steps * s.settings.dt
        idle = direction(2.0 * pi * (seconds / (IDLE_PERIOD * a.unit_time) - lag)).y * lag
        wave = direction(2.0 * pi * (w.cycle - lag)).y
        turn = WAG * (idle + (wave - idle) * w.vigor) * joint.spread * w.tone
    return rotate(bone, direction(turn))


@kernel
def add_bone_servos(s: State, w: Walker, a: WalkerScratch) -> None:
    dt, tail = s.settings.dt, 0.0
    spin = fit_pose(s, a)[1] * (1.0 - SPIN_DRAG * dt / a.unit_time) if w.tone == 0.0 else 0.0
    for j in range(a.joints.end - 1, a.joints.first, -1):
        joint, servo = s.walker_joints[j], s.servos[append(s.servos)]
        bone, is_tail = place_of_joint(s, j - 1) - place_of_joint(s, j), j > a.last_hip
        goal = _posed_bone(s, w, a, j)
        jumped = w.tone == 0.0 or dot(goal - joint.bone, goal - joint.bone) > 0.02 * a.size * a.size
        before, joint.bone = goal if jumped else joint.bone, goal
        servo.particles.first, servo.particles.end = joint.particle - 1, joint.particle
        servo.a, servo.b, servo.t, servo.most_kick = joint.particle, joint.particle, 0.0, inf
        servo.axis, servo.error = normalize(bone + goal * 0.1)[0], before - bone
        servo.velocity = (goal - before) / dt + perp(bone) * spin
        tail += s.particles[joint.particle].mass * is_tail
        mass = tail if is_tail else 0.25 * a.mass
        rates = vec(LENGTH_RATE, joint.firmness * (LIMP + (1.0 - LIMP) * w.tone)) / a.unit_time
        servo.stiffness, servo.damping = rates * rates * mass, rates * (1.2 * mass)
        held = a.weight * (w.tone * is_tail * tail / a.mass)
        servo.force = rotate(held, vec(servo.axis.x, -servo.axis.y))
        servo.high = vec(inf, 3.0 * w.strength * a.gravity * mass)
        servo.low = -servo.high
