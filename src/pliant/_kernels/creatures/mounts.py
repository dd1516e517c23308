"""Moves the roots of streamers (tails, hair, capes), and adds the forces that pose them.

Each free particle gets a spring-damper toward its place in a straight pose, and air drag, by
implicit Euler. With the angular frequency w:

    a = (w^2 (pose - x) + w (v_root - v) - drag v) / (1 + (drag + w + w^2 dt) dt)

The solver then keeps the rope's lengths and contacts.
"""

from math import floor, pi

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.creatures.spine import facing
from pliant._kernels.maths import cross, direction, dot, norm, normalize, perp, rotate
from pliant._layout.creatures import Mount
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

RIPPLES = 1.3
"""The number of waves along a fluttering rope."""
RESTING_AIRSPEED = 0.3
"""A resting creature's ropes ripple as if it covered this share of their length in a second."""
HALF_RIGID_POSTURE = 2.0
"""The posture at which a rope is half way to being a rod."""
BEND_FREQUENCY = 24.0
"""The angular frequency with which a kink straightens."""


@inline
def _follow_carrier(s: State, mount: Mount) -> None:
    if mount.creature != NONE:
        a = s.creature_scratch[mount.creature]
        joint = s.vertebrae[a.spine.first + mount.joint]
        mount.place, mount.facing = joint.shown, facing(s, a, a.spine.first + mount.joint)
        pin = s.particles[joint.particle]
        mount.jumps |= pin.teleported and norm(pin.position - s.particles[mount.root].position) > (
            norm(mount.offset) + 1e-6 * mount.length
        )
    elif mount.part != NONE:
        part = s.follower_parts[mount.part]
        mount.place, mount.facing = part.position, part.facing
    elif mount.particle != NONE:
        carrier = s.particles[mount.particle]
        coasted = carrier.position + carrier.velocity * s.settings.dt
        mount.place = carrier.target if carrier.pinned else coasted


@kernel
def move_mounts(s: State) -> None:
    for k in range(len(s.mounts)):
        mount = s.mounts[k]
        _follow_carrier(s, mount)
        root, place = s.particles[mount.root], mount.place + rotate(mount.offset, mount.facing)
        jerk = place - root.position - mount.move
        mount.shift = jerk if mount.jumps or norm(jerk) > mount.jump else vec(0.0, 0.0)
        if mount.jumps or norm(jerk) > mount.jump:
            # A carrier that stops dead has not jumped back.
            if not mount.jumps and norm(place - root.position) <= mount.jump:
                mount.shift = vec(0.0, 0.0)
            root.position += mount.shift
        mount.jolt = place - root.position - mount.move
        mount.move, mount.jumps, root.target = place - root.position, False, place
        mount.phase += RIPPLES * 0.8 * norm(mount.move) / mount.length + 0.3 * s.settings.dt
        mount.phase -= floor(mount.phase)
    for i in range(len(s.mounted_particles)):
        shift, p = (
            s.mounts[s.mounted_particles[i].mount].shift,
            s.particles[s.mounted_particles[i].particle],
        )
        if dot(shift, shift) > 0.0 and not s.mounted_particles[i].loose:
            p.position, p.previous = p.position + shift, p.previous + shift
            p.target, p.teleported = p.position, True


@inline
def _bend_force(s: State, i: int) -> Vec:
    """A pull toward the middle of its neighbours, or a rope that is pushed would crumple."""
    mounted, dt = s.mounted_particles[i], s.settings.dt
    if (
        i + 1 == len(s.mounted_particles)
        or s.mounted_particles[i + 1].mount != mounted.mount
        or s.mounted_particles[i + 1].loose
    ):
        return vec(0.0, 0.0)
    before, p = s.particles[mounted.particle - 1], s.particles[mounted.particle]
    after = s.particles[s.mounted_particles[i + 1].particle]
    bow = (before.position + after.position) * 0.5 - p.position
    bowing = (before.velocity + after.velocity) * 0.5 - p.velocity
    rate = BEND_FREQUENCY / (1.0 + 2.0 * BEND_FREQUENCY * dt)
    return (bow * rate + bowing) * rate


@kernel
def add_rope_forces(s: State) -> None:
    """Drag, a pull toward the rope's pose and a ripple, as forces for the solver's next step."""
    dt = s.settings.dt
    for i in range(len(s.mounted_particles)):
        mounted = s.mounted_particles[i]
        mount, p = s.mounts[mounted.mount], s.particles[mounted.particle]
        root, carried = s.particles[mount.root].position, mount.move / dt
        outward, way = normalize(p.position - root)[0], rotate(mount.way, mount.facing)
        if dot(outward, way) < 0.0:  # it swings round to its pose, and not through its root
            way = perp(outward) * (1.0 if cross(outward, way) > -0.02 else -1.0)
        pose = root + way * (mounted.along * mount.length)
        # Stiffest at the root, and implicit, so that no strength of it overshoots.
        rate = 0.0 if mounted.loose else mount.posture * (1.0 - 0.75 * mounted.along)
        push = (pose - p.position) * (rate * rate) + (carried - p.velocity) * rate
        push = (push - p.velocity * mount.drag) / (
            1.0 + (mount.drag + rate + rate * rate * dt) * dt
        )
        push += _bend_force(s, i)
        if not mounted.loose:
            # A stiff one takes a push along its length as a rod does, and does not buckle.
            thrust = max(dot(mount.jolt, outward), 0.0) / (dt * dt)
            push += outward * (thrust * mount.posture / (mount.posture + HALF_RIGID_POSTURE))
        if mount.flutter > 0.0 and not mounted.loose:
            ripple = direction(2.0 * pi * (mount.phase - RIPPLES * mounted.along)).y
            least_airspeed = RESTING_AIRSPEED * mount.length if mount.creature != NONE else 0.0
            gust = max(norm(carried), least_airspeed) * mount.drag / (1.0 + mount.drag * dt)
            push += perp(outward) * (mount.flutter * gust * ripple)
        p.banked_force += (
            push - s.settings.gravity * (p.gravity_scale * (1.0 - mount.weight))
        ) * p.mass
