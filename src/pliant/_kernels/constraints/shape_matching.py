"""Shape matching (Müller et al., 2005): particles are pulled toward the best fit of a rest shape.

With places p and rest places q as complex numbers about their centres of mass, the best rotation
is R = normalize(sum(m p conj(q))). Each particle goes the share k / (1 + k) of the way to R q,
where k = (2 pi frequency h)^2.
"""

from math import inf, pi

from pliant._compiler.lang import inline, kernel, parallel_for, stage, vec
from pliant._kernels.dynamics.order import report_inexact
from pliant._kernels.growth.factors import morph_share, substep_factor
from pliant._kernels.maths import (
    TINY,
    angle_between,
    cross,
    direction,
    dot,
    normalize,
    perp,
    rotate,
)
from pliant._layout.rows import NONE, Vec
from pliant._layout.scheduler import FEW_BODIES, NEVER
from pliant._layout.solver_scratch import ShapeState
from pliant._layout.state import State

CRUSH_LOSS = 4.0
MORPH_LOSS = 8.0
"""A merged blob is viscous while it rounds off, or its rim would snap the neck open."""
KNOTTED = 0.1
"""Inverted triangles for each particle. Fewer are a crease in a bent limb, which rights itself."""


@inline
def _recovery_share(state: ShapeState) -> float:
    """A mesh that is inside out or knotted may find no way back by itself, so its shape helps."""
    inverted = state.inverted / max(state.members.end - state.members.first, 1)
    state.inverted_substeps = state.inverted_substeps + 1 if inverted > 0.0 else 0
    share, state.inverted = min(inverted + 0.005 * state.inverted_substeps**2, 0.3), 0.0
    return max(share if inverted > KNOTTED else 0.0, 0.05 if state.overlaps else 0.0)


@inline
def _moments(s: State, state: ShapeState) -> tuple[Vec, Vec]:
    """Its centre, and the sum of the weighted places times the rest arms' conjugates."""
    origin = s.x[s.shape_members[state.members.first].particle]
    moment = by_x = by_y = vec(0.0, 0.0)
    for i in range(state.members.first, state.members.end):
        member = s.shape_members[i]
        p = member.particle
        arm, weighted = member.rest - state.center, (s.x[p] - origin) * s.motion[p].mass
        moment += weighted
        by_x, by_y = by_x + weighted * arm.x, by_y + weighted * arm.y
    return origin + moment / state.mass, by_x - perp(by_y)


@kernel
def fit_shape(s: State, k: int) -> tuple[Vec, Vec, float]:
    """Its centre, its best rotation, and its moment of inertia now."""
    state, inertia = s.shape_states[k], TINY
    center, fit = _moments(s, state)
    for i in range(state.members.first, state.members.end):
        p = s.shape_members[i].particle
        inertia += s.motion[p].mass * dot(s.x[p] - center, s.x[p] - center)
    return center, normalize(fit)[0], inertia


@kernel
def turn_shape(s: State, k: int, center: Vec, angle: float) -> None:
    turn = direction(angle) - vec(1.0, 0.0)
    for i in range(s.shape_states[k].members.first, s.shape_states[k].members.end):
        p = s.shape_members[i].particle
        if s.w[p] > 0.0:
            s.x[p] += rotate(s.x[p] - center, turn)


@kernel
def _match_shapes(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        shape_state, shape = s.shape_states[k], s.shapes[k]
        if shape_state.rigid != NONE or not shape_state.moves:
            continue
        if shape.upright:
            center, facing, _ = fit_shape(s, k)
            turn_shape(s, k, center, angle_between(facing, direction(shape.upright_angle)))
        rescue = _recovery_share(shape_state)
        if shape.frequency + rescue == 0.0:
            continue
        center, fit = _moments(s, shape_state)
        if shape.scales:
            pose = fit / (shape_state.inertia + TINY)
        else:
            pose = normalize(fit)[0] * substep_factor(s, shape.body)
        pull = (2.0 * pi * shape.frequency) ** 2 * s.groups[shape_state.group].h2
        share = 1.0 if shape.frequency == inf else max(pull / (1.0 + pull), rescue)
        for i in range(shape_state.members.first, shape_state.members.end):
            member = s.shape_members[i]
            p = member.particle
            if s.w[p] > 0.0:
                s.x[p] += (center + rotate(member.rest - shape_state.center, pose) - s.x[p]) * share
                if rescue > 0.0:
                    report_inexact(s, p)


@stage("shapes")
def match_shapes(s: State) -> None:
    parallel_for(
        s, _match_shapes, len(s.shape_states), NEVER if s.totals.shared_members else FEW_BODIES
    )


@kernel
def _damp_shapes(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        shape_state, loss = s.shape_states[k], s.shapes[k].damping * s.settings.dt
        loss += MORPH_LOSS * morph_share(s, s.shapes[k].body)
        if s.only_crushed:
            members = shape_state.members.end - shape_state.members.first + 1
            loss, shape_state.flattened = min(CRUSH_LOSS * shape_state.flattened / members, 1.0), 0
        if loss == 0.0 or not shape_state.moves or shape_state.rigid != NONE:
            continue
        origin = s.start[s.shape_members[shape_state.members.first].particle]
        center = travel = vec(0.0, 0.0)
        for i in range(shape_state.members.first, shape_state.members.end):
            p = s.shape_members[i].particle
            center += (s.start[p] - origin) * s.motion[p].mass
            travel += s.motion[p].velocity * s.motion[p].mass
        center, travel = origin + center / shape_state.mass, travel / shape_state.mass
        spin, inertia = 0.0, TINY
        for i in range(shape_state.members.first, shape_state.members.end):
            p = s.shape_members[i].particle
            m, arm = s.motion[p], s.start[p] - center
            spin += m.mass * cross(arm, m.velocity - travel)
            inertia += m.mass * dot(arm, arm)
        share = 1.0 - 1.0 / (1.0 + loss + 0.5 * loss * loss)  # close to 1 - exp(-loss)
        for i in range(shape_state.members.first, shape_state.members.end):
            p = s.shape_members[i].particle
            m = s.motion[p]
            if s.w[p] > 0.0:
                change = (
                    travel + perp(s.start[p] - center) * (spin / inertia) - m.velocity
                ) * share
                m.velocity += change
                m.mean_velocity += change


@stage("shapes")
def damp_shapes(s: State, only_crushed: bool) -> None:
    """Shrink what differs from the rigid motion of the same momentum and spin.

    That is done once a step, and in each substep for a mesh that is crushed flat, which would
    otherwise rebound as hard as it struck.
    """
    s.only_crushed = only_crushed
    parallel_for(
        s, _damp_shapes, len(s.shape_states), NEVER if s.totals.shared_members else FEW_BODIES
    )
