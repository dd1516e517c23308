"""Scales growing bodies in each substep.

A body's lengths at rest are multiplied by a ratio f, and each point moves by (f - 1) (x - centre),
so no constraint is strained. That move comes after the prediction, so contacts see it as any other.
It is added to the start of the substep before velocities are taken, so it gives the body no speed.

This changes the plan, which the driver therefore drops after each attempt at such a step.
"""

from pliant._compiler.lang import append, indices, inline, kernel, resize, stage, vec
from pliant._kernels.dynamics.drag import scale_motion
from pliant._kernels.growth.factors import step_factor, substep_factor
from pliant._kernels.maths import TINY
from pliant._kernels.rigid.pose import place_points
from pliant._layout.growth import GrowthState
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State


@inline
def _body_of_rigid(s: State, k: int) -> int:
    members = s.shape_states[s.rigids[k].shape].members
    return s.particles[s.shape_members[members.first].particle].body


@inline
def _add_pin(s: State, body: int, p: int) -> None:
    if step_factor(s, body) != 1.0 and s.particles[p].pinned:
        state = s.growth_states[body]
        state.pins, state.pin = state.pins + (state.pin != p), p


@kernel
def load_growth(s: State) -> None:
    """Find the pins of what grows, and have its links' lengths set in each substep."""
    for body in range(len(s.bodies)):
        s.growth_states[body].pins, s.growth_states[body].pin = 0, NONE
    for p in range(s.first_growing, len(s.particles)):
        _add_pin(s, s.particles[p].body, p)
    for i in range(len(s.anchor_members)):
        member = s.anchor_members[i]
        _add_pin(s, s.particles[member.particle].body, member.owner)
    resize(s.driven_links, s.totals.driven_links)
    for i in range(len(s.links)):
        link = s.links[i]
        listed = link.driven or link.damping > 0.0 or link.amplitude > 0.0
        if step_factor(s, link.body) != 1.0 and not (link.broken or listed):
            s.driven_links[append(s.driven_links)] = i


@kernel
def _find_center(s: State, body: int, state: GrowthState) -> None:
    """Its pin, or else its centre of mass."""
    span, mass, moment = s.body_spans[body], TINY, vec(0.0, 0.0)
    for p in indices(span):
        if s.particles[p].body == body:
            mass += s.particles[p].mass
            moment += (s.start[p] - s.start[span.first]) * s.particles[p].mass
    state.center = s.start[span.first] + moment / mass if state.pins == 0 else s.start[state.pin]


@inline
def _move_of(state: GrowthState, point: Vec) -> Vec:
    """A body that several pins hold cannot keep its shape, so only its lengths at rest change."""
    return (point - state.center) * (state.ratio - 1.0 if state.pins < 2 else 0.0)


@stage("integration")
def grow_particles(s: State) -> None:
    """After the prediction."""
    for body in range(len(s.bodies)):
        state, now = s.growth_states[body], substep_factor(s, body)
        if state.factor == 1.0:
            continue
        state.ratio = now / (now - (state.factor - 1.0) / s.settings.substeps)
        _find_center(s, body, state)
        for p in indices(s.body_spans[body]):
            if s.particles[p].body == body and s.w[p] > 0.0 and s.rigid_of[p] == NONE:
                s.x[p] += _move_of(state, s.start[p])


@stage("integration")
def grow_rigid_bodies(s: State) -> None:
    """After their prediction. Each of their points keeps its speed, as a soft body's do."""
    for k in range(len(s.rigids)):
        rigid, body = s.rigids[k], _body_of_rigid(s, k)
        if step_factor(s, body) == 1.0 or rigid.inv_mass == 0.0:
            continue
        state = s.growth_states[body]
        for i in indices(rigid.points):
            s.rigid_points[i].arm *= state.ratio
        rigid.reach *= state.ratio
        reach = rigid.reach if rigid.core == NONE else s.radius[rigid.core]
        state.pace = reach * abs(state.factor - 1.0) / s.settings.dt
        move = _move_of(state, rigid.start)
        s.travels[k], rigid.extra_travel = s.travels[k] + move, rigid.extra_travel - move
        s.turns[k] = vec(s.turns[k].x / state.ratio, s.turns[k].y)
        scale_motion(rigid.angular, 1.0 / state.ratio)
        place_points(s, k)
        rigid.drift = vec(rigid.skin, 0.0) - s.drifts[k] - s.travels[k]  # its manifolds are stale
    for i in range(len(s.anchors)):
        anchor = s.anchors[i]
        if anchor.rigid != NONE and step_factor(s, _body_of_rigid(s, anchor.rigid)) != 1.0:
            anchor.arm *= s.growth_states[_body_of_rigid(s, anchor.rigid)].ratio


@stage("integration")
def hide_growth(s: State) -> None:
    """Moving the start of a substep changes the velocity and leaves the position."""
    for p in range(s.first_growing, len(s.particles)):
        body = s.particles[p].body
        if step_factor(s, body) != 1.0 and s.w[p] > 0.0:
            s.start[p] += _move_of(s.growth_states[body], s.start[p])


@kernel
def undo_growth(s: State) -> None:
    """After the last substep, so that they can all be taken again with the same plan."""
    for p in range(s.first_growing, len(s.particles)):
        factor = step_factor(s, s.particles[p].body)
        s.radius[p] /= factor
        s.points[p].core_radius /= factor
    for k in range(len(s.rigids)):
        rigid, factor = s.rigids[k], step_factor(s, _body_of_rigid(s, k))
        if factor != 1.0 and rigid.inv_mass > 0.0:
            rigid.reach /= factor
            for i in indices(rigid.points):
                s.rigid_points[i].arm = s.arms[s.rigid_points[i].particle]
    for i in range(len(s.anchors)):
        anchor = s.anchors[i]
        if anchor.rigid != NONE:
            anchor.arm = anchor.arm / step_factor(s, _body_of_rigid(s, anchor.rigid))
