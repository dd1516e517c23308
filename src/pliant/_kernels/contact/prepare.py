"""Loads and commits what only contacts need to know about a point."""

from pliant._compiler.lang import inline, kernel, parallel_for, resize, stage, vec
from pliant._kernels.collision.obstacles import is_moving
from pliant._kernels.contact.friction_drift import collect_drift
from pliant._kernels.contact.setup import decayed_allowance
from pliant._kernels.maths import dot
from pliant._layout.contact_scratch import GRAIN, MOVES, PLAIN, SOFT_OUTLINE
from pliant._layout.rows import NONE
from pliant._layout.scheduler import FEW_ROWS
from pliant._layout.state import State

TRACE = 1e-9


@kernel
def _load_points(s: State, first: int, end: int) -> None:
    for p in range(first, end):
        point = s.points[p]
        point.overlap_group = NONE
        if p < len(s.particles):
            particle = s.particles[p]
            glide = particle.target - particle.position
            point.may_overlap = particle.may_overlap or (
                s.groups[s.group_of[p]].teleported and s.w[p] > 0.0
            )
            point.may_overlap |= particle.teleported
            traits = MOVES if s.w[p] > 0.0 or dot(glide, glide) > 0.0 or particle.teleported else 0
            point.allowed_overlap = particle.allowed_overlap
            plain = not point.may_overlap and point.allowed_overlap.x + point.restitution == 0.0
            plain &= not (s.contact_totals.any_sticky and point.stickiness > 0.0)
            if plain and s.w[p] > 0.0 and max(s.node_of[p], s.rigid_of[p]) == NONE:
                traits |= PLAIN | (GRAIN if point.lone else 0)
            s.traits[p] = traits | (
                SOFT_OUTLINE if point.boundary != NONE and s.rigid_of[p] == NONE else 0
            )
            kept = s.traits[p] & SOFT_OUTLINE != 0 and not particle.teleported
            s.friction_drift[p] = particle.friction_drift if kept else vec(0.0, 0.0)
            if s.w[p] == 0.0:
                s.motion[p].velocity = glide / s.settings.dt
        else:
            obstacle = s.obstacles[point.obstacle]
            point.may_overlap = obstacle.teleported
            s.traits[p] = MOVES if obstacle.teleported or is_moving(obstacle) else 0
            point.allowed_overlap = vec(0.0, 0.0)
        if point.may_overlap:
            s.any_may_overlap = True
        if point.may_overlap or point.allowed_overlap.x + point.allowed_overlap.y > 0.0:
            s.any_allowance = True


@stage("transfer")
def load_points(s: State) -> None:
    s.any_may_overlap = s.any_allowance = False
    parallel_for(s, _load_points, len(s.x) - 1, FEW_ROWS)
    s.any_filter_exception = len(s.collision_exceptions) + len(s.encounters) > 0
    for k in range(len(s.obstacles)):
        s.any_filter_exception |= s.obstacles[k].sensor
    for k in range(len(s.shape_states)):
        shape_state = s.shape_states[k]
        shape_state.flattened = shape_state.inverted_substeps = 0
        shape_state.inverted, shape_state.overlaps = 0.0, False
    resize(s.intrusions, 0)
    resize(s.overlapping_pairs, 0)
    resize(s.contacts, 0)
    resize(s.extra_sweep_contacts, 0)


@inline
def _left_of(s: State, allowance: float, radius: float) -> float:
    """A trace stays for one more step, so that the last of an overlap adds no speed either."""
    trace = TRACE * radius
    return max(
        decayed_allowance(s, allowance, radius, s.settings.dt), trace if allowance > trace else 0.0
    )


@kernel
def _commit_points(s: State, first: int, end: int) -> None:
    for p in range(first, end):
        particle, point = s.particles[p], s.points[p]
        particle.may_overlap = point.may_overlap
        if not point.asleep:
            particle.friction_drift = s.friction_drift[p]
        if point.allowed_overlap.x + point.allowed_overlap.y > 0.0:
            movers, fixed = point.allowed_overlap.x, point.allowed_overlap.y
            radius = s.radius[p]
            particle.allowed_overlap = vec(_left_of(s, movers, radius), _left_of(s, fixed, radius))


@stage("transfer")
def commit_points(s: State) -> None:
    collect_drift(s)
    parallel_for(s, _commit_points, len(s.particles), FEW_ROWS)
