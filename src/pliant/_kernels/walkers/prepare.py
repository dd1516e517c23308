"""Indexes each walker's rows, and works out its scales and its motion as a whole."""

from math import sqrt

from pliant._compiler.lang import indices, inline, kernel, resize, vec
from pliant._compiler.lang.tables import reserve
from pliant._kernels.maths import normalize, perp
from pliant._kernels.walkers.terrain import most_grounds
from pliant._layout.rows import Vec
from pliant._layout.state import State
from pliant._layout.walkers import WEIGHTLESS_TIME, Limb, Walker, WalkerJoint, WalkerScratch

LEAST_STEPS = 6.0
"""In a unit of time. One that is small for the step moves more slowly than its size suggests."""


@kernel
def reserve_walker_scratch(s: State) -> bool:
    fits = resize(s.walker_scratch, len(s.walkers)) & resize(s.footholds, len(s.limbs))
    fits &= reserve(s.servos, len(s.walkers) + 2 * len(s.walker_joints) + len(s.limbs))
    return fits & reserve(s.grounds, most_grounds(s) if len(s.walkers) > 0 else 0)


@kernel
def index_walkers(s: State) -> None:
    joint = limb = 0
    for k in range(len(s.walkers)):
        a = s.walker_scratch[k]
        a.joints.first, a.limbs.first = joint, limb
        while joint < len(s.walker_joints) and s.walker_joints[joint].owner == k:
            joint += 1
        a.first_hip, a.last_hip = joint, a.joints.first
        while limb < len(s.limbs) and s.limbs[limb].owner == k:
            if s.limbs[limb].is_leg:
                hip = a.joints.first + s.limbs[limb].joint
                a.first_hip, a.last_hip = min(a.first_hip, hip), max(a.last_hip, hip)
            limb += 1
        a.joints.end, a.limbs.end = joint, limb
        a.particles.first = s.walker_joints[a.joints.first].particle
        a.particles.end = a.particles.first + joint - a.joints.first


@inline
def place_of_joint(s: State, j: int) -> Vec:
    return s.particles[s.walker_joints[j].particle].position


@inline
def velocity_of_joint(s: State, j: int) -> Vec:
    return s.particles[s.walker_joints[j].particle].velocity


@inline
def reach_of(a: WalkerScratch, limb: Limb) -> float:
    return (limb.upper + limb.lower) * a.size


@inline
def leg_up(s: State, w: Walker, j: int) -> Vec:
    """The way that the legs of a joint push."""
    return s.walker_joints[j].up if w.climbs else w.up


@inline
def joint_of(s: State, a: WalkerScratch, limb: Limb) -> WalkerJoint:
    return s.walker_joints[a.joints.first + limb.joint]


@inline
def in_world(a: WalkerScratch, joint: WalkerJoint, up: Vec, local: Vec) -> Vec:
    return (perp(up) * (local.x * joint.spread) + up * local.y) * a.size


@inline
def rest_ahead(s: State, a: WalkerScratch, limb: Limb) -> float:
    """How far along `perp(up)` its end is at rest."""
    return limb.rest.x * joint_of(s, a, limb).spread * a.size


@kernel
def measure(s: State, w: Walker, a: WalkerScratch) -> None:
    moment = momentum = weight = vec(0.0, 0.0)
    mass, head = 0.0, s.particles[a.particles.first]
    for p in indices(a.particles):
        particle = s.particles[p]
        moment += (particle.position - head.position) * particle.mass
        momentum += particle.velocity * particle.mass
        weight += s.settings.gravity * (particle.mass * particle.gravity_scale)
        mass, particle.sleep_time = mass + particle.mass, 0.0
    a.mass, a.center, a.velocity = mass, head.position + moment / mass, momentum / mass
    a.layer, a.mask, a.size, a.weight, a.is_held = head.layer, head.mask, w.size, weight, False
    for m in range(len(s.grab_members)):
        a.is_held |= a.particles.first <= s.grab_members[m].particle < a.particles.end
    down, a.gravity = normalize(weight / mass)
    if weight.x == 0.0 and weight.y == 0.0:
        a.gravity = a.size / (WEIGHTLESS_TIME * WEIGHTLESS_TIME)
    else:
        w.up = -down
    a.unit_time = max(sqrt(a.size / a.gravity), LEAST_STEPS * s.settings.dt)
    a.unit_speed = a.size / a.unit_time
