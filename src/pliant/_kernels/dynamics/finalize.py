"""Checks that a step was good, and writes it into the tables."""

from math import inf

from pliant._compiler.lang import (
    append,
    at_most,
    inline,
    kernel,
    load,
    parallel_for,
    resize,
    stage,
    store,
    vec,
    where,
)
from pliant._kernels.constraints.links import is_stalled, rest_length
from pliant._kernels.dynamics.integrate import particles_of
from pliant._kernels.maths import norm
from pliant._layout.rows import NONE
from pliant._layout.scheduler import FEW_BATCHES, FEW_BLOCKS, FEW_ROWS
from pliant._layout.solver_scratch import PINNED
from pliant._layout.state import State
from pliant._layout.tables import Link


@inline
def _is_finite(s: State, first: int, end: int) -> bool:
    check = vec(0.0, 0.0)
    for p in range(first, end):
        check += s.start[p] * 0.0 + s.motion[p].velocity * 0.0
    return check.x + check.y == 0.0


@kernel
def _check_particles(s: State, first: int, end: int) -> None:
    if not _is_finite(s, first, end):
        s.culprit = 0


@stage("transfer")
def find_nonfinite(s: State) -> bool:
    """Whether any particle's motion has left the finite numbers."""
    s.culprit = NONE
    parallel_for(s, _check_particles, len(s.particles), FEW_ROWS)
    while s.culprit != NONE and _is_finite(s, s.culprit, s.culprit + 1):
        s.culprit += 1
    return s.culprit != NONE


@inline
def _reported_tension(s: State, link: Link, last: float, total: float) -> float:
    """A rigid link's force in a jolt depends on the substep, but its mean over a step does not."""
    return total / s.settings.substeps if link.stiffness == inf else last


@inline
def _overload(link: Link, tension: float) -> float:
    """Its force over that which breaks it."""
    return max(tension / link.break_force, -tension / link.crush_force)


@stage("transfer")
def break_direct_links(s: State) -> bool:
    """Break the most overloaded link of each component, which unloads the rest."""
    resize(s.snapped, 0)
    for k in range(len(s.components) if s.any_breakable else 0):
        weakest, worst = NONE, 1.0
        for t in range(s.components[k].links.first, s.components[k].links.end):
            own = s.direct_links[t]
            link = s.links[own.link]
            share = _overload(link, _reported_tension(s, link, own.tension, own.total))
            if share > worst:
                weakest, worst = own.link, share
        if weakest != NONE:
            s.snapped[append(s.snapped)] = weakest
    return len(s.snapped) > 0


@kernel
def _commit_direct_links(s: State, first: int, end: int) -> None:
    for t in range(first, end):
        own = s.direct_links[t]
        link = s.links[own.link]
        if own.reeled:
            link.length += s.winches[t].behind + s.winches[t].stalled
        link.last_tension = own.tension
        link.tension = _reported_tension(s, link, own.tension, own.total)


@kernel
def _commit_batches(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        batch = s.link_batches[k]
        rigid = at_most(load(s.link_weights[batch.weights].compliance), 0.0)
        store(
            batch.total, where(rigid, load(batch.total) / s.settings.substeps, load(batch.tension))
        )


@kernel
def _commit_swept_links(s: State, first: int, end: int) -> None:
    snapping = False
    for i in range(first, end):
        link, slot = s.links[i], s.lane_of[i]
        if slot != NONE:
            batch = s.link_batches[slot >> 3]
            link.last_tension, link.tension = batch.tension[slot & 7], batch.total[slot & 7]
        elif s.direct_link_of[i] != NONE or link.broken:
            continue
        elif not (s.particles[link.a].asleep or s.particles[link.b].asleep):
            link.tension = _tension_between_pins(s, link)
        snapping |= (link.tension > link.break_force) | (-link.tension > link.crush_force)
    if snapping:
        s.any_snapping = True


@stage("transfer")
def commit_links(s: State) -> None:
    s.any_snapping = False
    for k in range(len(s.driven_links)):
        link = s.links[s.driven_links[k]]
        if link.length != link.next_length and not is_stalled(s, s.driven_links[k]):
            link.length = rest_length(link, 1.0, s.settings.dt)
    parallel_for(s, _commit_direct_links, len(s.direct_links), FEW_ROWS)
    parallel_for(s, _commit_batches, len(s.link_batches), FEW_BATCHES)
    if len(s.direct_links) < len(s.links):
        parallel_for(s, _commit_swept_links, len(s.links), FEW_ROWS)
    for i in range(len(s.links) if s.any_snapping else 0):
        link = s.links[i]
        if s.direct_link_of[i] == NONE and not link.broken and _overload(link, link.tension) > 1.0:
            s.snapped[append(s.snapped)] = i


@inline
def _tension_between_pins(s: State, link: Link) -> float:
    """Hooke's law. The force in a rigid link between two pins is undetermined, and reads 0."""
    stretch = norm(s.x[link.b] - s.x[link.a]) - link.length
    if link.stiffness == inf or (link.slack and stretch < 0.0):
        return 0.0
    return link.stiffness * stretch


@kernel
def _commit_blocks(s: State, first: int, end: int) -> None:
    zero, h = vec(0.0, 0.0), s.h
    for block in range(first, end):
        particles = particles_of(s, block)
        for p in particles:
            particle, m = s.particles[p], s.motion[p]
            particle.previous, particle.position = particle.position, s.start[p]
            particle.velocity, particle.target = m.velocity, s.start[p]
            particle.bdf_velocity_offset = m.mean_velocity - m.velocity + m.acceleration * (0.5 * h)
            particle.bdf_delta_v = m.delta_v - m.acceleration * h
        for p in particles:
            particle, g = s.particles[p], s.group_of[p]
            pushes = particle.force * particle.force + particle.banked_force * particle.banked_force
            if pushes.x + pushes.y != 0.0:  # so that columns that are never used take no memory
                particle.force = particle.banked_force = zero
            rough = s.groups[g].first_order_substeps
            particle.first_order_substeps, particle.teleported = 0 if g == PINNED else rough, False


@stage("transfer")
def commit_particles(s: State) -> None:
    parallel_for(s, _commit_blocks, len(s.blocks), FEW_BLOCKS)
    for k in range(len(s.grabs)):
        s.grabs[k].start = s.grabs[k].target
    s.settings.steps += 1
