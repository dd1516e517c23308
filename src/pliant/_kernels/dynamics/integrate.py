"""Time stepping: BDF2 where motion is smooth, and backward Euler where `order` says it is not.

With the mean velocity d = (x - x_old) / h and the change u = v - v_old, the two predict

    first order:  x + h d + h^2 a                          and take  v = d
    BDF2:         x + h (d/3 + 2v/3 + 2u/9) + (2h/3)^2 a   and take  v = 3d/2 - d_old/2
"""

from pliant._compiler.lang import inline, kernel, parallel_for, stage, vec
from pliant._layout.rows import NONE, Vec
from pliant._layout.scheduler import FEW_BLOCKS
from pliant._layout.solver_scratch import PINNED, IntegratorState
from pliant._layout.state import State

NEGLIGIBLE = 2e-3
"""A jolt whose square is below this share of the squared speed is no impact. A vibration that
BDF2 can follow gives one that large each time its acceleration passes through zero."""


@inline
def mobility(s: State, p: int) -> float:
    """How far a unit force moves the particle in this substep."""
    return s.w[p] * s.groups[s.group_of[p]].h2


@inline
def particles_of(s: State, block: int) -> range:
    return range(s.ranges[s.blocks[block].first].first, s.ranges[s.blocks[block].end - 1].end)


@inline
def free_move(m: IntegratorState, h: float, first_order: bool) -> Vec:
    if first_order:
        return (m.mean_velocity + m.acceleration * h) * h
    coast = m.mean_velocity * (1 / 3) + m.velocity * (2 / 3) + m.delta_v * (2 / 9)
    return (coast + m.acceleration * (h * 4 / 9)) * h


@kernel
def _predict(s: State, first: int, end: int) -> None:
    h = s.h
    for r in range(s.blocks[first].first, s.blocks[end - 1].end):
        run = s.ranges[r]
        if run.group == PINNED:
            for p in range(run.first, run.end):
                pin = s.particles[p]
                s.x[p] = pin.target + (pin.position - pin.target) * (1.0 - s.progress)
        elif run.rigid == NONE:
            first_order = s.groups[run.group].first_order
            for p in range(run.first, run.end):
                s.x[p] = s.start[p] + free_move(s.motion[p], h, first_order)


@stage("integration")
def predict(s: State) -> None:
    """Move every particle as if nothing held it."""
    parallel_for(s, _predict, len(s.blocks), FEW_BLOCKS)


@inline
def take_move(
    m: IntegratorState, move: Vec, h: float, lead: float, drag: float, can_impact: bool
) -> tuple[Vec, Vec]:
    """Take the velocities that a move implies. Returns its terms of `jolt` and `smooth`."""
    mean_velocity, jolt, smooth = move * (1.0 / h), vec(0.0, 0.0), vec(0.0, 0.0)
    velocity = mean_velocity + (mean_velocity - m.mean_velocity) * lead
    delta_v = velocity - m.velocity
    if can_impact:
        jerk, fall = delta_v - m.delta_v, m.acceleration * h
        jolt = jerk * jerk * m.mass
        smooth = (
            m.delta_v * m.delta_v + fall * fall + mean_velocity * mean_velocity * NEGLIGIBLE
        ) * m.mass
    m.mean_velocity, m.velocity, m.delta_v = mean_velocity * drag, velocity * drag, delta_v * drag
    return jolt, smooth


@kernel
def _update_velocities(s: State, first: int, end: int) -> None:
    h, drag = s.h, s.settings.drag_factor
    for r in range(s.blocks[first].first, s.blocks[end - 1].end):
        run = s.ranges[r]
        group = s.groups[run.group]
        kept, can_impact = 1.0 if run.group == PINNED else drag, group.can_impact
        lead = 0.0 if group.first_order else 0.5
        jolt = smooth = vec(0.0, 0.0)
        for p in range(run.first, run.end if run.rigid == NONE else 0):
            terms = take_move(s.motion[p], s.x[p] - s.start[p], h, lead, kept, can_impact)
            s.start[p] = s.x[p]
            if can_impact:
                jolt, smooth = jolt + terms[0], smooth + terms[1]
        if can_impact:
            run.jolt, run.smooth = jolt.x + jolt.y, smooth.x + smooth.y


@stage("integration")
def update_velocities(s: State) -> None:
    """Take velocities from the moves, apply drag, and measure how smooth each range's motion is."""
    parallel_for(s, _update_velocities, len(s.blocks), FEW_BLOCKS)
