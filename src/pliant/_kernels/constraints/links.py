"""Swept links: extended position-based dynamics (XPBD), in vector batches.

With the distance d, the rest length L, the compliance c = 1 / stiffness, and each end's mobility
w = h^2 / mass, a sweep changes the tension T by

    dT = (d - L - c T) / (w_a + w_b + c)

and moves each end toward the other by w dT. A slack link's T is kept at or above 0.
"""

from math import inf, pi

from pliant._compiler.lang import (
    at_most,
    gather_gaps,
    inline,
    kernel,
    load,
    maximum,
    parallel_for,
    scatter_add,
    sqrt_wide,
    stage,
    store,
    where,
    wide,
    wide_vec,
)
from pliant._kernels.dynamics.integrate import mobility
from pliant._kernels.growth.factors import substep_factor
from pliant._kernels.maths import TINY, clamp, direction, dot_wide, norm
from pliant._layout.rows import NONE, WIDTH, Wide
from pliant._layout.scheduler import FEW_BATCHES, NEVER
from pliant._layout.solver_scratch import LinkBatch, LinkWeights
from pliant._layout.state import State
from pliant._layout.tables import Link

OVER_RELAXATION = 1.6
"""For rigid links. There and back, any factor below 2 is stable, and a large mesh is stiffer by
factor / (2 - factor); but a lone link keeps (factor - 1) squared of its error."""


@inline
def _set_compliance(own: LinkWeights, lane: int, compliance: float) -> None:
    inv_mass = own.mobility_a[lane] + own.mobility_b[lane] + compliance
    own.compliance[lane] = compliance
    own.gain[lane] = (OVER_RELAXATION if compliance == 0.0 else 1.0) / inv_mass


@inline
def fold_damping(s: State, now: float, before: float, damping: float) -> tuple[float, float]:
    """A damper as a spring for this substep: its stiffness, and the value that it pulls toward.

    It is the integrator's own formula for a rate of change, given the last two values.
    """
    if s.settings.second_order:
        return 1.5 * damping / s.h, now + (now - before) / 3.0
    return damping / s.h, now


@inline
def rest_length(link: Link, progress: float, dt: float) -> float:
    """The rest length this far through the step."""
    most = link.reel_speed * dt
    by_end = clamp(link.next_length, link.length - most, link.length + most)
    return by_end + (link.length - by_end) * (1.0 - progress)


@inline
def is_stalled(s: State, i: int) -> bool:
    """A swept link's winch stops for a whole step. A direct one's force is limited exactly."""
    link = s.links[i]
    reeling = link.next_length < link.length and s.direct_link_of[i] == NONE
    return reeling and link.tension > link.reel_force


@stage("links")
def prepare_links(s: State) -> None:
    """Give driven and damped links their length and stiffness for this substep."""
    for k in range(len(s.driven_links)):
        i = s.driven_links[k]
        link = s.links[i]
        length = link.length if is_stalled(s, i) else rest_length(link, s.progress, s.settings.dt)
        length *= substep_factor(s, link.body)
        if link.amplitude > 0.0:
            time = (s.settings.steps + s.progress) * s.settings.dt
            length *= (
                1.0 + link.amplitude * direction(2.0 * pi * link.frequency * time + link.phase).y
            )
        stiffness = link.stiffness
        if link.damping > 0.0 and stiffness < inf:
            a, b = s.motion[link.a], s.motion[link.b]
            gap = s.start[link.b] - s.start[link.a]
            now, before = norm(gap), norm(gap - (b.mean_velocity - a.mean_velocity) * s.h)
            if now > length or not link.slack:
                viscosity, coasting = fold_damping(s, now, before, link.damping)
                stiffness += viscosity
                length += (coasting - length) * viscosity / stiffness
        if s.direct_link_of[i] != NONE:
            own = s.direct_links[s.direct_link_of[i]]
            own.length, own.stiffness = length, stiffness
            if own.reeled:
                winch, scheduled = (
                    s.winches[s.direct_link_of[i]],
                    rest_length(link, s.progress, s.settings.dt),
                )
                winch.behind, winch.stalled = winch.behind + winch.stalled, 0.0
                winch.scheduled, winch.stroke = scheduled, max(winch.scheduled - scheduled, 0.0)
        elif s.lane_of[i] != NONE:
            batch, lane = s.link_batches[s.lane_of[i] // WIDTH], s.lane_of[i] % WIDTH
            batch.length[lane] = length
            if batch.driven:
                _set_compliance(s.link_weights[batch.weights], lane, 1.0 / stiffness)


@kernel
def _update_link_masses(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        own, batch = s.link_weights[k], s.link_batches[s.weights_users[k]]
        for lane in range(WIDTH):
            own.mobility_a[lane] = mobility(s, batch.a[lane])
            own.mobility_b[lane] = mobility(s, batch.b[lane])
        compliance = load(own.compliance)
        inv_mass = load(own.mobility_a) + load(own.mobility_b) + compliance
        store(own.gain, where(at_most(compliance, 0.0), wide(OVER_RELAXATION), 1.0) / inv_mass)


@stage("links")
def update_link_masses(s: State) -> None:
    s.stale_masses = False
    parallel_for(s, _update_link_masses, len(s.link_weights), FEW_BATCHES)


@inline
def _relax(s: State, batch: LinkBatch, before: Wide) -> Wide:
    """Find the tension at which each link's stretch obeys Hooke's law, and move its ends."""
    gap, own = gather_gaps(s.x, batch.a, batch.b), s.link_weights[batch.weights]
    gap = wide_vec(gap.x + TINY, gap.y)
    distance = sqrt_wide(dot_wide(gap, gap))
    excess = distance - load(batch.length) - load(own.compliance) * before
    tension = maximum(before + excess * load(own.gain), load(own.floor))
    store(batch.tension, tension)
    pull = gap * ((tension - before) * (1.0 / distance))  # the division waits for nothing else
    scatter_add(s.x, batch.a, pull * load(own.mobility_a))
    scatter_add(s.x, batch.b, pull * -load(own.mobility_b))
    return tension


@kernel
def _sweep(s: State, first: int, end: int) -> None:
    if s.backward:
        summed = 0 if s.progress * s.settings.substeps < 1.5 else -1
        for k in range(end - 1, first - 1, -1):
            batch = s.link_batches[k]
            tension = _relax(s, batch, load(batch.tension))
            store(batch.total, where(summed, load(batch.total), 0.0) + tension)
    else:
        for k in range(first, end):
            _relax(s, s.link_batches[k], wide(0.0))


@kernel
def _sweep_patches(s: State, first: int, end: int) -> None:
    for n in range(first, end):
        patch = s.patches[first + end - 1 - n if s.backward else n]
        _sweep(s, patch.first, patch.end)


@kernel
def _sweep_seams(s: State) -> None:
    for k in range(len(s.parts)):
        if s.parts[k].seams.end > s.parts[k].seams.first:
            _sweep(s, s.parts[k].seams.first, s.parts[k].seams.end)


@stage("links")
def sweep_links(s: State, backward: bool) -> None:
    """The return sweep makes the solve symmetric. Without it, stiff meshes gain energy."""
    s.backward = backward
    if backward:
        _sweep_seams(s)
    parallel_for(
        s, _sweep_patches, len(s.patches), 2 if len(s.link_batches) > FEW_BATCHES else NEVER
    )
    if not backward:
        _sweep_seams(s)
