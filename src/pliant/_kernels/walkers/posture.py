"""A servo for each bone, which keeps its length and turns it toward its place in the pose."""

from math import inf, pi

from pliant._compiler.lang import append, inline, kernel, vec
from pliant._kernels.maths import clamp, cross, direction, dot, norm, normalize, perp, rotate
from pliant._kernels.walkers.gait import hip_speed
from pliant._kernels.walkers.prepare import in_world, place_of_joint, velocity_of_joint
from pliant._layout.rows import Vec
from pliant._layout.state import State
from pliant._layout.walkers import CROUCHING, Servo, Walker, WalkerScratch

LENGTH_RATE, CHORD_RATE = 25.0, 10.0
"""The angular frequencies of a bone's length and of a limp pair's, times the unit of time."""
JOINT_DAMPING, SPIN_KEPT = 3.0, 0.85
"""How fast a limp bone takes up the spin of the others, and the share of it that it takes."""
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
def _between(s: State, j: int, k: int) -> Vec:
    return place_of_joint(s, j) - place_of_joint(s, k)


@kernel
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
def _join(s: State, j: int, k: int, mass: float, rates: Vec) -> Servo:
    """A servo from joint k to the earlier joint j, with these angular frequencies for that mass."""
    servo, p = s.servos[append(s.servos)], s.walker_joints[j].particle
    servo.particles.first, servo.particles.end, servo.t, servo.most_kick = p, p + 1, 0.0, inf
    servo.a = servo.b = s.walker_joints[k].particle
    servo.stiffness, servo.damping = rates * rates * mass, rates * (1.2 * mass)
    servo.force, servo.low, servo.high = vec(0.0, 0.0), vec(-inf, -inf), vec(inf, inf)
    return servo


@inline
def _hold_pose(s: State, w: Walker, a: WalkerScratch) -> None:
    tail = 0.0
    for j in range(a.joints.end - 1, a.joints.first, -1):
        joint, is_tail = s.walker_joints[j], j > a.last_hip
        tail += s.particles[joint.particle].mass * is_tail
        mass, goal = tail if is_tail else 0.25 * a.mass, _posed_bone(s, w, a, j)
        rates = vec(LENGTH_RATE, joint.firmness * (0.2 + 0.8 * w.tone)) / a.unit_time
        servo, bone = _join(s, j - 1, j, mass, rates), _between(s, j - 1, j)
        before = goal if norm(goal - joint.bone) > 0.15 * a.size else joint.bone
        servo.axis, servo.error = normalize(bone + goal * 0.1)[0], before - bone
        servo.velocity, joint.bone = (goal - before) / s.settings.dt, goal
        held = a.weight * (w.tone * is_tail * tail / a.mass)
        servo.force = rotate(held, vec(servo.axis.x, -servo.axis.y))
        servo.high = vec(inf, 3.0 * w.strength * a.gravity * mass)
        servo.low = -servo.high


@inline
def _mean_spin(s: State, a: WalkerScratch) -> float:
    """Of its bones, by the weights that their dampers have, so that those give no torque."""
    total = weight = 0.0
    for j in range(a.joints.first + 1, a.joints.end):
        bone, mass = _between(s, j - 1, j), s.particles[s.walker_joints[j].particle].mass
        total += mass * cross(bone, velocity_of_joint(s, j - 1) - velocity_of_joint(s, j))
        weight += mass * dot(bone, bone)
    return total / (weight + 1e-9 * a.mass * a.size * a.size)


@inline
def _go_limp(s: State, w: Walker, a: WalkerScratch) -> None:
    """Each joint only keeps its distance from the two before it, so nothing can drive a spin."""
    spin = SPIN_KEPT * _mean_spin(s, a)
    for j in range(a.joints.first + 1, a.joints.end):
        mass, posed = s.particles[s.walker_joints[j].particle].mass, vec(0.0, 0.0)
        s.walker_joints[j].bone = _posed_bone(s, w, a, j)
        for k in range(j - 1, max(j - 3, a.joints.first - 1), -1):
            posed += s.walker_joints[k + 1].bone
            rate = LENGTH_RATE if k == j - 1 else CHORD_RATE
            servo, line = _join(s, k, j, mass, vec(rate / a.unit_time, 0.0)), _between(s, k, j)
            move = (velocity_of_joint(s, k) - velocity_of_joint(s, j)) * s.settings.dt
            servo.axis = normalize(line + move * 0.5)[0]
            servo.error = servo.axis * (norm(posed) - norm(line))
            servo.velocity = perp(servo.axis) * (spin * norm(line))
            servo.damping += vec(0.0, JOINT_DAMPING * mass / a.unit_time * (k == j - 1))


@kernel
def add_bone_servos(s: State, w: Walker, a: WalkerScratch) -> None:
    if w.tone == 0.0:
        _go_limp(s, w, a)
    else:
        _hold_pose(s, w, a)
