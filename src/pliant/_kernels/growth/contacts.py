"""The radii of growing bodies, and their contacts.

Those are given a trace of allowed overlap. So they are solved one by one and not from manifolds,
and they push things aside without adding speed, as `depenetration_speed` sees to. A rigid
body also has a `pace`, by which `separation` calms the whole pile. A soft one has none: a pile that
was held still would squeeze it, and be thrown when it sprang back.
"""

from pliant._compiler.lang import inline, kernel, stage, vec
from pliant._kernels.collision.filter import radius_between
from pliant._kernels.contact.friction_drift import is_first_substep
from pliant._kernels.contact.prepare import TRACE
from pliant._kernels.growth.factors import step_factor
from pliant._kernels.maths import vmax
from pliant._layout.contact_scratch import GRAIN, MOVES, PLAIN
from pliant._layout.state import State


@kernel
def load_growing_points(s: State) -> None:
    """The broad phase is given the greatest radius that each will have in this step."""
    for p in range(s.first_growing, len(s.particles)):
        factor, point = step_factor(s, s.particles[p].body), s.points[p]
        if factor != 1.0:
            trace = 0.5 * TRACE * s.particles[p].radius
            point.allowed_overlap = vmax(point.allowed_overlap, vec(trace, trace))
            s.traits[p], s.any_allowance = s.traits[p] & ~(PLAIN | GRAIN) | MOVES, True
            s.radius[p] *= max(factor, 1.0)


@inline
def _grows(s: State, p: int) -> bool:
    return step_factor(s, s.points[p].body) != 1.0


@stage("contacts")
def grow_radii(s: State) -> None:
    for p in range(s.first_growing, len(s.particles)):
        if _grows(s, p):
            state = s.growth_states[s.points[p].body]
            s.radius[p] *= state.ratio / (max(state.factor, 1.0) if is_first_substep(s) else 1.0)
            s.points[p].core_radius *= state.ratio
    for k in range(len(s.pairs)):
        pair = s.pairs[k]
        if pair.allowed_overlap > 0.0:
            radius = radius_between(s, pair.p, pair.a, pair.b)
            pair.radius = radius if radius > 0.0 else pair.radius
