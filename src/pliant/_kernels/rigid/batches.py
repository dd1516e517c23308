"""Packs the manifolds into vector batches, and takes their forces out again.

Each goes in the first batch with room after those of the earlier ones that it touches, which gives
the result of sweeping them in order.
"""

from math import inf

from pliant._compiler.lang import (
    append,
    inline,
    load,
    overflowed,
    resize,
    stage,
    store,
    vec,
    wide,
)
from pliant._kernels.rigid.solids import is_body
from pliant._kernels.rigid.solver import LEAK, kept_share
from pliant._layout.rigid_scratch import ManifoldBatch, ManifoldState
from pliant._layout.rows import WIDTH
from pliant._layout.state import State

NO_POINT = 1e30
"""The gap of a point that is not there."""


@inline
def _inverse_masses(s: State, frame: int) -> tuple[float, float]:
    if is_body(s, frame):
        return s.rigids[frame].inv_mass, s.rigids[frame].inv_inertia
    return 0.0, 0.0


@inline
def _fill_lane(s: State, batch: ManifoldBatch, lane: int, m: ManifoldState) -> None:
    kept, h2 = m.kept, s.h * s.h
    batch.a[lane], batch.b[lane] = m.a, m.b
    batch.normal_x[lane], batch.normal_y[lane] = kept.normal.x, kept.normal.y
    batch.lever_a0[lane], batch.lever_a1[lane] = kept.levers.x, kept.levers.y
    batch.lever_b0[lane], batch.lever_b1[lane] = m.other_levers.x, m.other_levers.y
    batch.tangent_lever_a[lane], batch.tangent_lever_b[lane] = (
        m.tangent_lever,
        m.other_tangent_lever,
    )
    batch.first_gap0[lane], batch.first_gap1[lane] = (
        m.gaps.x,
        m.gaps.y if m.count == 2 else NO_POINT,
    )
    batch.curvature_gap[lane], batch.thickness[lane] = m.curvature_gap, m.thickness
    batch.inv_mass_a[lane], batch.inv_inertia_a[lane] = _inverse_masses(s, m.a)
    batch.inv_mass_b[lane], batch.inv_inertia_b[lane] = _inverse_masses(s, m.b)
    batch.lambda0[lane], batch.lambda1[lane] = kept.forces.x * h2, kept.forces.y * h2
    batch.friction[lane], batch.tangent_lambda[lane] = m.friction, kept.friction_force * h2
    batch.surface_motion[lane] = m.surface_motion


@inline
def _find_masses(batch: ManifoldBatch) -> None:
    linear = load(batch.inv_mass_a) + load(batch.inv_mass_b) + 1e-100
    turn_a, turn_b = load(batch.inv_inertia_a), load(batch.inv_inertia_b)
    a0, a1, b0, b1 = (
        load(batch.lever_a0),
        load(batch.lever_a1),
        load(batch.lever_b0),
        load(batch.lever_b1),
    )
    batch.k00 = linear + turn_a * a0 * a0 + turn_b * b0 * b0
    batch.k01 = linear + turn_a * a0 * a1 + turn_b * b0 * b1
    batch.k11 = linear + turn_a * a1 * a1 + turn_b * b1 * b1
    first, second = batch.k00 * (1.0 + LEAK), batch.k11 * (1.0 + LEAK)
    inverse = 1.0 / (first * second - batch.k01 * batch.k01)
    batch.inverse00, batch.inverse01 = second * inverse, -batch.k01 * inverse
    batch.mass0, batch.mass1 = 1.0 / first, 1.0 / second
    a0, b0 = load(batch.tangent_lever_a), load(batch.tangent_lever_b)
    batch.tangent_mass = 1.0 / (linear + turn_a * a0 * a0 + turn_b * b0 * b0)
    batch.most_kept, batch.pressed = wide(inf), 0
    store(batch.total, wide(0.0))


@stage("neighbours")
def pack_manifolds(s: State) -> None:
    for frame in range(len(s.next_batch)):
        s.next_batch[frame] = 0
    resize(s.manifold_batches, 0)
    first_open = 0
    for k in range(len(s.manifold_states)):
        m = s.manifold_states[k]
        if m.count == 0:
            continue
        number = max(s.next_batch[m.a], s.next_batch[m.b], first_open)
        while number < len(s.manifold_batches) and s.manifold_batches[number].count == WIDTH:
            number, first_open = number + 1, first_open + (number == first_open)
        if number == len(s.manifold_batches):
            s.manifold_batches[append(s.manifold_batches)].count = 0
            if overflowed(s.manifold_batches):
                resize(s.manifold_batches, 2 * number)
                return
        batch = s.manifold_batches[number]
        batch.manifolds[batch.count], batch.count = k, batch.count + 1
        for frame in (m.a, m.b):
            if _inverse_masses(s, frame)[0] > 0.0:
                s.next_batch[frame] = number + 1
    for k in range(len(s.manifold_batches)):
        batch = s.manifold_batches[k]
        for lane in range(WIDTH):  # an idle lane repeats the first, which is written last
            _fill_lane(
                s,
                batch,
                lane,
                s.manifold_states[batch.manifolds[lane if lane < batch.count else 0]],
            )
        _find_masses(batch)


@stage("neighbours")
def unpack_manifolds(s: State) -> None:
    """Give them their forces, their impulses, and their gaps at the start of the substep."""
    per_h2 = 1.0 / (s.h * s.h)
    for k in range(len(s.manifold_batches)):
        batch = s.manifold_batches[k]
        share = kept_share(batch) * per_h2
        for lanes in (batch.lambda0, batch.lambda1, batch.tangent_lambda):
            store(lanes, load(lanes) * share)
        for lane in range(batch.count):
            m = s.manifold_states[batch.manifolds[lane]]
            m.kept.forces = vec(batch.lambda0[lane], batch.lambda1[lane])
            m.kept.friction_force = batch.tangent_lambda[lane]
            m.gaps = vec(batch.gap0[lane], batch.gap1[lane])
            m.impulse += batch.total[lane] / s.h
    resize(s.manifold_batches, 0)
