"""Loads a step's working arrays from the tables, and sums the outside forces."""

from math import inf

from pliant._compiler.lang import indices, inline, kernel, parallel_for, resize, stage, vec
from pliant._kernels.direct.systems import reset_rows
from pliant._kernels.dynamics.force_fields import field_acceleration
from pliant._kernels.dynamics.integrate import particles_of
from pliant._kernels.dynamics.order import set_order
from pliant._kernels.maths import dot
from pliant._layout.rows import NONE
from pliant._layout.scheduler import FEW_BLOCKS, FEW_BODIES, FEW_GROUPS
from pliant._layout.solver_scratch import PINNED
from pliant._layout.state import State


@inline
def _load_motion(s: State, p: int) -> None:
    """As if for BDF2. `_load_groups` mends those that are at first order."""
    particle, m = s.particles[p], s.motion[p]
    s.start[p] = s.x[p] = particle.position
    fall = s.settings.gravity * particle.gravity_scale
    fall += (particle.force + particle.banked_force) * s.w[p]
    if len(s.fields) > 0:
        fall += field_acceleration(s, particle.position, particle.velocity, particle.layer, 1.0)
    # Outside forces enter as if they had always acted, so a change in them is no jolt.
    remembered = 0.0 if particle.teleported else 1.0
    m.velocity, m.acceleration = particle.velocity, fall
    m.delta_v = particle.bdf_delta_v * remembered + fall * s.h
    offset = particle.bdf_velocity_offset * remembered - fall * (0.5 * s.h)
    m.mean_velocity = particle.velocity + offset


@kernel
def _load_blocks(s: State, first: int, end: int) -> None:
    """What it can, it does for a whole block, since a grain's range is too short to loop over."""
    for block in range(first, end):
        particles, any_restitution, any_drag = particles_of(s, block), False, False
        for p in particles:
            _load_motion(s, p)
        for p in particles:
            any_restitution |= s.particles[p].restitution > 0.0
            any_drag |= s.particles[p].drag > 0.0
        if any_restitution:
            s.any_restitution = True
        if any_drag:
            s.any_drag = True
        if s.settings.bounded:
            for p in particles:
                s.wall_push[p] = vec(0.0, 0.0)
        for r in indices(s.blocks[block]):
            run, rough, fresh, energy = s.ranges[r], 0, False, 0.0
            for p in range(run.first, run.end):
                particle, m = s.particles[p], s.motion[p]
                rough, fresh = (
                    max(rough, particle.first_order_substeps),
                    fresh | particle.teleported,
                )
                energy += m.mass * dot(m.velocity, m.velocity)
            run.first_order_substeps, run.teleported, run.energy = rough, fresh, energy


@kernel
def _load_groups(s: State, first: int, end: int) -> None:
    for g in range(first, end):
        group = s.groups[g]
        rough, fresh, r = 0, False, group.first_range
        while r != NONE:
            rough, fresh, r = (
                max(rough, s.ranges[r].first_order_substeps),
                fresh | s.ranges[r].teleported,
                s.ranges[r].next,
            )
        group.first_order_substeps, group.teleported, group.had_friction, group.held = (
            rough,
            fresh,
            False,
            False,
        )
        group.inexact, group.driven, group.leader = False, False, g
        if fresh:
            s.any_teleported = True
        set_order(s, group, g == PINNED or rough > 0 or not s.settings.second_order)
        r = group.first_range if group.first_order else NONE
        while r != NONE:
            for p in range(s.ranges[r].first, s.ranges[r].end):
                s.motion[p].mean_velocity = s.motion[p].velocity
            r = s.ranges[r].next


@stage("transfer")
def load_particles(s: State) -> None:
    s.any_teleported = s.any_restitution = s.any_drag = False
    parallel_for(s, _load_blocks, len(s.blocks), FEW_BLOCKS)
    parallel_for(s, _load_groups, len(s.groups), FEW_GROUPS)


@kernel
def _load_components(s: State, first: int, end: int) -> None:
    any_breakable = False
    for k in range(first, end):
        component = s.components[k]
        for t in range(component.links.first, component.links.end):
            own = s.direct_links[t]
            link = s.links[own.link]
            own.tension, own.total = link.last_tension, 0.0
            any_breakable |= min(link.break_force, link.crush_force) < inf
            if own.reeled:
                winch = s.winches[t]
                winch.scheduled, winch.stroke, winch.behind, winch.stalled = (
                    link.length,
                    0.0,
                    0.0,
                    0.0,
                )
        if component.rows.end > component.rows.first:
            reset_rows(s, component)
    if any_breakable:
        s.any_breakable = True


@stage("transfer")
def load_links(s: State) -> None:
    resize(s.impacts, 0)
    resize(s.depenetrations, 0)
    s.any_breakable = False
    parallel_for(s, _load_components, len(s.components), FEW_BODIES)
