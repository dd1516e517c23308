"""Sweeps the manifolds, a vector of them at a time and warm-started.

With the bodies' moves u, the inverse effective mass K = J M^-1 J^T, and the gaps g at the start of
the substep, the two normal multipliers are found together, and then the friction:

    b = g if g > 0, else RECOVERY g
    (K + LEAK diag K) normal' = K normal - (J u + b),   normal' >= 0
    tangent' = clamp(tangent - J_t u / K_t, +- friction (normal_0 + normal_1))

The leak damps a pile, which shakes unless it exceeds the recovery divided by the number of sweeps.
At rest a contact sinks by K normal LEAK / RECOVERY.
"""

from pliant._compiler.lang import (
    above,
    below,
    gather,
    gather_gaps,
    inline,
    kernel,
    load,
    lowest_bit,
    maximum,
    minimum,
    scatter_add,
    stage,
    store,
    wide_vec,
)
from pliant._kernels.dynamics.order import report_batched_contact
from pliant._kernels.dynamics.sleep import wake
from pliant._kernels.maths import TINY, cross_wide, dot_wide, perp_wide
from pliant._kernels.rigid.manifolds import DEEP
from pliant._layout.rigid_scratch import ManifoldBatch
from pliant._layout.rows import NONE, Wide, WideVec
from pliant._layout.state import State

RECOVERY, LEAK = 0.05, 0.015
MOST_RECOVERY = 60.0
"""In thicknesses a second."""
SETTLED, LEAST_SWEEPS, MOST_SWEEPS = 0.05, 4, 8
"""An impact gets more sweeps, until no body moves by this share of the thickness."""
FIRST_KEPT = 0.025
"""A warm start at most doubles in a substep, and gains what would move the bodies by this share of
the thickness. So an impact's multiplier does not push a second time."""


@inline
def _normal(batch: ManifoldBatch) -> WideVec:
    return wide_vec(load(batch.normal_x), load(batch.normal_y))


@inline
def _openings(batch: ManifoldBatch, travel: WideVec, a: Wide, b: Wide) -> tuple[Wide, Wide]:
    """J u, for this relative travel and these turns."""
    along = dot_wide(_normal(batch), travel)
    return (
        along + a * load(batch.lever_a0) - b * load(batch.lever_b0),
        along + a * load(batch.lever_a1) - b * load(batch.lever_b1),
    )


@inline
def _push(s: State, batch: ManifoldBatch, first: Wide, second: Wide, grip: Wide) -> None:
    """A frame that cannot move may be in several lanes, and is written back unchanged."""
    push = _normal(batch) * (first + second) + perp_wide(_normal(batch)) * grip
    twist_a = first * load(batch.lever_a0) + second * load(batch.lever_a1)
    twist_b = first * load(batch.lever_b0) + second * load(batch.lever_b1)
    turn_a = (twist_a + grip * load(batch.tangent_lever_a)) * load(batch.inv_inertia_a)
    turn_b = (twist_b + grip * load(batch.tangent_lever_b)) * load(batch.inv_inertia_b)
    scatter_add(s.travels, batch.a, push * load(batch.inv_mass_a))
    scatter_add(s.travels, batch.b, push * -load(batch.inv_mass_b))
    scatter_add(s.turns, batch.a, wide_vec(turn_a, 0.0))
    scatter_add(s.turns, batch.b, wide_vec(-turn_b, 0.0))


@inline
def kept_share(batch: ManifoldBatch) -> Wide:
    return minimum(batch.most_kept / (load(batch.lambda0) + load(batch.lambda1) + TINY), 1.0)


@stage("contacts")
def warm_start_manifolds(s: State) -> None:
    for k in range(len(s.manifold_batches)):
        batch = s.manifold_batches[k]
        share = kept_share(batch)
        first, second = load(batch.lambda0) * share, load(batch.lambda1) * share
        grip = load(batch.tangent_lambda) * share
        store(batch.lambda0, first)
        store(batch.lambda1, second)
        store(batch.tangent_lambda, grip)
        batch.most_kept = (first + second) * 2.0 + load(batch.thickness) * batch.mass0 * FIRST_KEPT
        store(batch.total, load(batch.total) + first + second)
        _push(s, batch, first, second, grip)


@stage("contacts")
def measure_gaps(s: State) -> bool:
    """At the start of a substep, from the drifts. True if any has sunk too far."""
    found = False
    for frame in range(len(s.sunk)):
        s.sunk[frame] = False
    for k in range(len(s.manifold_batches)):
        batch = s.manifold_batches[k]
        drift = gather_gaps(s.drifts, batch.b, batch.a)
        opened = _openings(batch, drift, gather(s.turns, batch.a).y, gather(s.turns, batch.b).y)
        first, second = load(batch.first_gap0) + opened[0], load(batch.first_gap1) + opened[1]
        store(batch.gap0, first)
        store(batch.gap1, second)
        lanes = below(minimum(first, second), load(batch.thickness) * -DEEP)
        while lanes != 0:
            lane, lanes, found = lowest_bit(lanes), lanes & (lanes - 1), True
            s.sunk[batch.a[lane]] = True
    return found


@inline
def _bias(batch: ManifoldBatch, gap: Wide, h: float) -> Wide:
    sunk = minimum(gap + load(batch.curvature_gap), 0.0)
    return gap - sunk + maximum(sunk * RECOVERY, load(batch.thickness) * (-MOST_RECOVERY * h))


@kernel
def _begin_pressing(s: State, batch: ManifoldBatch, lanes: int) -> None:
    substeps = int((1.0 - s.progress) * s.settings.substeps + 0.5) + 1
    batch.pressed |= lanes
    while lanes != 0:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        m = s.manifold_states[batch.manifolds[lane if lane < batch.count else 0]]
        for p in (m.p, m.q):
            if p != NONE and s.w[p] > 0.0:
                group = s.groups[s.group_of[p]]
                report_batched_contact(s, group, substeps)
                group.had_friction |= m.friction > 0.0
            elif p != NONE and s.points[p].asleep:
                wake(s, p)


@kernel
def _sweep(s: State) -> bool:
    """True if some multiplier changed by much."""
    unsettled = 0
    for k in range(len(s.manifold_batches)):
        batch = s.manifold_batches[k]
        travel = gather_gaps(s.travels, batch.b, batch.a)
        turn_a, turn_b = gather(s.turns, batch.a).x, gather(s.turns, batch.b).x
        opened = _openings(batch, travel, turn_a, turn_b)
        old0, old1, old_grip = load(batch.lambda0), load(batch.lambda1), load(batch.tangent_lambda)
        need0 = (
            batch.k00 * old0 + batch.k01 * old1 - opened[0] - _bias(batch, load(batch.gap0), s.h)
        )
        need1 = (
            batch.k01 * old0 + batch.k11 * old1 - opened[1] - _bias(batch, load(batch.gap1), s.h)
        )
        # Both at once, then each given the other, which is exact for every active set.
        first = maximum(batch.inverse00 * need0 + batch.inverse01 * need1, 0.0)
        second = maximum((need1 - batch.k01 * first) * batch.mass1, 0.0)
        first = maximum((need0 - batch.k01 * second) * batch.mass0, 0.0)
        more0, more1 = first - old0, second - old1
        turn_a += (more0 * load(batch.lever_a0) + more1 * load(batch.lever_a1)) * load(
            batch.inv_inertia_a
        )
        turn_b -= (more0 * load(batch.lever_b0) + more1 * load(batch.lever_b1)) * load(
            batch.inv_inertia_b
        )
        slip = cross_wide(_normal(batch), travel) + turn_a * load(batch.tangent_lever_a)
        slip -= turn_b * load(batch.tangent_lever_b) + load(batch.surface_motion)
        limit = (first + second) * load(batch.friction)
        grip = maximum(minimum(old_grip - slip * batch.tangent_mass, limit), -limit)
        store(batch.lambda0, first)
        store(batch.lambda1, second)
        store(batch.tangent_lambda, grip)
        store(batch.total, load(batch.total) + more0 + more1)
        change = (maximum(more0, -more0) + maximum(more1, -more1)) * batch.k00
        unsettled |= above(change, load(batch.thickness) * SETTLED)
        _push(s, batch, more0, more1, grip - old_grip)
        lanes = above(first + second, 0.0) & ~batch.pressed
        if lanes != 0:
            _begin_pressing(s, batch, lanes)
    return unsettled != 0


@stage("contacts")
def sweep_manifolds(s: State) -> None:
    sweeps = 1
    while (_sweep(s) or sweeps < LEAST_SWEEPS) and sweeps < MOST_SWEEPS:
        sweeps += 1
