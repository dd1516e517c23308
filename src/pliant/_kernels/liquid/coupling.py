"""How the liquid pushes the things that can move.

Before their own constraints are solved, each is given the push of the last substep again, so that
a light rope can hold a heavy pool by its tension. Afterward each push is mended by Gauss-Seidel:
with the move c that the particle needs, and the ratio m of the thing's mobility to its own,

    push += (c - push) / (1 + m),  push >= 0

The particle itself is moved by `confine`, once the things have stopped.
"""

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.dynamics.integrate import mobility
from pliant._kernels.liquid.colliders import point_now
from pliant._kernels.liquid.near import is_moved, surface_move
from pliant._kernels.liquid.units import back, front, liquid_of, set_quad
from pliant._kernels.maths import cross, dot, normalize, perp, rotate
from pliant._kernels.rigid.pose import move_body, place_bodies, push_point
from pliant._layout.liquid_scratch import LiquidCollider, NearParticle, WallTouch
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

WALL_DRAG = 0.5
"""The share of its viscosity with which a particle takes up the velocity of a wall."""
SOFT_DRAG = 10.0
"""A soft thing takes up at most one over this of the slip, or a light rope would bunch and whip."""
HEAVIEST = 25.0
"""To a soft thing, a particle counts for at most so many of its own, or it would tremble."""


@inline
def mass_of(s: State, near: NearParticle, collider: LiquidCollider) -> float:
    mass = liquid_of(s, near.particle).density * s.liquid.spacing * s.liquid.spacing
    if s.rigid_of[collider.p] != NONE:
        return mass
    return min(mass, HEAVIEST / (max(s.w[collider.p], s.w[collider.q]) + 1e-300))


@inline
def _is_rigid(s: State, collider: LiquidCollider) -> bool:
    return NONE != s.rigid_of[collider.p] == s.rigid_of[collider.q]


@inline
def _arm_of(s: State, collider: LiquidCollider, t: float) -> Vec:
    """At the start of the substep, as the normal is, or pressure would spin a wheel up."""
    p, q = collider.p, collider.q
    return s.start[p] + (s.start[q] - s.start[p]) * t - s.rigids[s.rigid_of[p]].start


@inline
def _mobility_along(s: State, collider: LiquidCollider, t: float, way: Vec) -> float:
    p, q = collider.p, collider.q
    if not _is_rigid(s, collider):
        return mobility(s, p) * (1.0 if p == q else (1.0 - t) * (1.0 - t)) + mobility(s, q) * t * t
    body, lever = s.rigids[s.rigid_of[p]], cross(_arm_of(s, collider, t), way)
    return (body.inv_mass + lever * lever * body.inv_inertia) * s.groups[s.group_of[p]].h2


@kernel
def push_back(s: State, collider: LiquidCollider, t: float, move: Vec, mass: float) -> None:
    """The reaction to a particle's move. On a soft thing it turns with the edge."""
    force, p = move * (-mass * s.liquid.spacing / (s.h * s.h)), collider.p
    if _is_rigid(s, collider):
        body, push = s.rigids[s.rigid_of[p]], force * s.groups[s.group_of[p]].h2
        turn = cross(_arm_of(s, collider, t), push) * body.inv_inertia
        move_body(s, s.rigid_of[p], push * body.inv_mass, turn)
        return
    if p != collider.q:
        before, edge = collider.b - collider.a, collider.next_b - collider.next_a
        force = rotate(force, normalize(vec(dot(before, edge), cross(before, edge)))[0])
    for end in range(2):
        p, share = (collider.q, t) if end else (collider.p, 1.0 - t)
        if s.w[p] > 0.0:
            push_point(s, p, force * (share * s.groups[s.group_of[p]].h2), 0.0)


@kernel
def warm_start(s: State) -> None:
    for row in range(len(s.near_particles)):
        near = s.near_particles[row]
        left = back(s.liquid_outside[near.particle]) * (s.h * s.h)
        for touch in (near.nearest, near.second):
            touch.push = 0.0
            if is_moved(s, touch) and touch.slope > 0.0:
                collider, touch.push = s.liquid_colliders[touch.collider], dot(left, touch.normal)
                touch.push = max(touch.push, 0.0)
                left -= touch.normal * touch.push
                mass = mass_of(s, near, collider)
                push_back(s, collider, touch.t, touch.normal * touch.push, mass)
    place_bodies(s)


@inline
def _relax(s: State, near: NearParticle, touch: WallTouch) -> None:
    collider, i = s.liquid_colliders[touch.collider], near.particle
    mass = mass_of(s, near, collider)
    collider.next_a, collider.next_b = point_now(s, collider.p), point_now(s, collider.q)
    move = front(s.liquid_motion[i]) - near.start - surface_move(collider, touch.t)
    soft = s.liquid_pressures[i].z * s.liquid_matter[i].x * touch.slope
    needed = -max(touch.gap, 0.0) - dot(move, touch.normal)
    ratio = mass * _mobility_along(s, collider, touch.t, touch.normal) / (s.h * s.h)
    hard = touch.push - soft
    change = max((needed - hard) / (1.0 + ratio), -hard if hard > 0.0 else -hard / (1.0 + ratio))
    touch.push += change
    if change != 0.0:
        push_back(s, collider, touch.t, touch.normal * change, mass)


@inline
def _drag(s: State, near: NearParticle, touch: WallTouch) -> None:
    collider, motion = s.liquid_colliders[touch.collider], s.liquid_motion[near.particle]
    along, share = perp(touch.normal), s.liquid_matter[near.particle].y * WALL_DRAG
    slip = dot(back(motion) - surface_move(collider, touch.t) / s.h, along) - collider.surface_speed
    change = along * (-slip * share * min(1.0 - 2.0 * touch.gap, 1.0))
    if collider.can_move:
        mass = mass_of(s, near, collider)
        ratio = share * mass * _mobility_along(s, collider, touch.t, along) / (s.h * s.h)
        change /= 1.0 + ratio * (1.0 if _is_rigid(s, collider) else SOFT_DRAG)
        push_back(s, collider, touch.t, change * s.h, mass)
        collider.next_a, collider.next_b = point_now(s, collider.p), point_now(s, collider.q)
    set_quad(motion, front(motion) + change * s.h, back(motion) + change)


@kernel
def push_things(s: State) -> None:
    """There and back, so that neither end of a thing is favoured."""
    count = len(s.near_particles)
    for row in range(count):
        if s.near_particles[row].nearest.gap < 0.5:
            _drag(s, s.near_particles[row], s.near_particles[row].nearest)
    for k in range(2 * count if s.liquid.any_mover else 0):
        near, total = s.near_particles[k if k < count else 2 * count - 1 - k], vec(0.0, 0.0)
        for touch in (near.nearest, near.second):
            if is_moved(s, touch):
                _relax(s, near, touch)
                total += touch.normal * touch.push
        outside = s.liquid_outside[near.particle]
        set_quad(outside, front(outside), total / (s.h * s.h))
    place_bodies(s)
