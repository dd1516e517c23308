"""Static friction for soft bodies: a contact makes up the slip that the sweeps left it.

A contact is solved, and then its points are moved by the contacts that come after it. Were that
slip forgotten in each substep, a pile would flow like a viscous liquid and never rest. So it is
carried to the next substep, in the pair or its lane, and to the next step, in one of its particles.
"""

from pliant._compiler.lang import (
    above,
    gather,
    gather_gaps,
    inline,
    kernel,
    load,
    maximum,
    minimum,
    scatter,
    stage,
    vec,
    where,
    wide_vec,
)
from pliant._kernels.contact.impulses import slip_of
from pliant._kernels.contact.setup import pressure_of
from pliant._kernels.maths import clamp, cross, cross_wide, perp, perp_wide
from pliant._layout.contact_scratch import SOFT_OUTLINE
from pliant._layout.pairs import EdgeBatch
from pliant._layout.rows import NONE, Wide, WideVec
from pliant._layout.solver_scratch import Contact
from pliant._layout.state import State


@inline
def keeper_of(s: State, p: int, a: int) -> int:
    """The particle that keeps a pair's drift. A disc touches many edges, so each keeps its own."""
    return p if s.traits[p] & SOFT_OUTLINE else a


@inline
def is_first_substep(s: State) -> bool:
    return s.progress * s.settings.substeps < 1.5


@inline
def lane_drift(batch: EdgeBatch, gap: WideVec, edge: WideVec) -> Wide:
    """The slip of each lane since it was last solved, if it pushed; at most its reach."""
    normal, reach = wide_vec(load(batch.normal_x), load(batch.normal_y)), load(batch.distance)
    slip = cross_wide(normal, gap - edge * load(batch.t)) - batch.sideways
    pushed = above(batch.normal_lambda, 0.0) & batch.soft
    return where(pushed, maximum(minimum(slip, reach), -reach), 0.0)


@inline
def _is_soft(s: State, c: Contact) -> bool:
    return c.pair != NONE and s.traits[keeper_of(s, c.p, c.a)] & SOFT_OUTLINE != 0


@stage("contacts")
def recall_drift(s: State) -> None:
    """For the contacts that are solved one by one."""
    for k in range(len(s.contacts)):
        c = s.contacts[k]
        if _is_soft(s, c):
            pair = s.pairs[c.pair]
            if is_first_substep(s):
                pair.friction_drift = cross(c.normal, s.friction_drift[keeper_of(s, c.p, c.a)])
            c.surface_motion -= pair.friction_drift


@stage("contacts")
def measure_drift(s: State) -> None:
    for k in range(len(s.contacts)):
        c = s.contacts[k]
        if _is_soft(s, c):
            sticks = abs(c.tangent_lambda) < c.friction * pressure_of(c)
            drift = clamp(slip_of(s, c), -c.distance, c.distance) if sticks else 0.0
            s.pairs[c.pair].friction_drift = drift


@kernel
def collect_drift(s: State) -> None:
    """Leave the drift of each contact that pushed with its keeper, at the end of the step."""
    for p in range(len(s.particles) if len(s.outlines) > 0 else 0):
        s.friction_drift[p] = vec(0.0, 0.0)
    for k in range(len(s.contacts)):
        c = s.contacts[k]
        if _is_soft(s, c) and pressure_of(c) > 0.0:
            drift = perp(c.normal) * s.pairs[c.pair].friction_drift
            s.friction_drift[keeper_of(s, c.p, c.a)] = drift
    for k in range(len(s.edge_batches)):
        batch = s.edge_batches[k]
        pushed = above(batch.normal_lambda, 0.0) & batch.soft
        if pushed != 0:
            gap, edge = gather_gaps(s.x, batch.a, batch.p), gather_gaps(s.x, batch.a, batch.b)
            slip = lane_drift(batch, gap, edge)
            drifts = perp_wide(wide_vec(load(batch.normal_x), load(batch.normal_y))) * slip
            before = gather(s.friction_drift, batch.keeper)
            scatter(s.friction_drift, batch.keeper, where(pushed, drifts, before))
