"""A particle's own drag. Like the world's, it keeps exp(-drag h) of a velocity in each substep."""

from pliant._compiler.lang import indices, inline, kernel, parallel_for, stage
from pliant._layout.rigid_scratch import RigidBody
from pliant._layout.rows import NONE
from pliant._layout.scheduler import FEW_BLOCKS
from pliant._layout.solver_scratch import PINNED, IntegratorState
from pliant._layout.state import State


@inline
def _decay(x: float) -> float:
    """exp(-x), as the 16th power of a series. It falls steadily to 0 for any x."""
    y = x / 16.0
    kept = 1.0 / (1.0 + y * (1.0 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24)))))
    for _ in range(4):
        kept *= kept
    return kept


@inline
def scale_motion(m: IntegratorState, kept: float) -> None:
    m.velocity, m.mean_velocity = m.velocity * kept, m.mean_velocity * kept
    m.delta_v *= kept


@inline
def _drag_rigid_body(s: State, body: RigidBody) -> None:
    """By its members' mean."""
    drag = 0.0
    for i in indices(s.shape_states[body.shape].members):
        particle = s.particles[s.shape_members[i].particle]
        drag += particle.drag * particle.mass * body.inv_mass
    if drag > 0.0:
        kept = _decay(drag * s.h)
        scale_motion(body.linear, kept)
        scale_motion(body.angular, kept)


@kernel
def _drag_particles(s: State, first: int, end: int) -> None:
    drag, kept = 0.0, 1.0
    for r in range(s.blocks[first].first, s.blocks[end - 1].end):
        run = s.ranges[r]
        for p in range(run.first, run.end if run.group != PINNED and run.rigid == NONE else 0):
            if s.particles[p].drag != drag:
                drag, kept = s.particles[p].drag, _decay(s.particles[p].drag * s.h)
            if drag > 0.0:
                scale_motion(s.motion[p], kept)


@stage("integration")
def _drag_all(s: State) -> None:
    parallel_for(s, _drag_particles, len(s.blocks), FEW_BLOCKS)
    for k in range(len(s.rigids)):
        _drag_rigid_body(s, s.rigids[k])


@inline
def apply_drag(s: State) -> None:
    if s.any_drag:
        _drag_all(s)
