"""Contacts in a system's matrix: rows that push, and one for Coulomb friction.

Two polygons that lie on each other touch at more points than they have unknowns. Were those all
rigid, the forces would jump among them at every small move. So a contact has a thin soft layer,
which shares the load out, and is rigid only beneath that.

The friction row is a stiff spring on the slip, within +- friction times the normal force. That
limit is from the last iteration, so that each linearisation is a convex problem.
A sticky contact's soft layer can also pull, with at most its adhesion.
"""

from math import inf

from pliant._compiler.lang import inline, kernel
from pliant._kernels.collision.narrow_phase import measure
from pliant._kernels.contact.adhesion import stickiness_between
from pliant._kernels.contact.impulses import depth_of, edge_radius, point_radius, slip_of
from pliant._kernels.contact.setup import close_contact
from pliant._kernels.direct.contact_cache import find_cached
from pliant._kernels.direct.jacobian import add_gradient, add_turn_gradient, begin_row
from pliant._kernels.direct.limits import rigid_stiffness
from pliant._kernels.maths import TINY, clamp, dot, perp
from pliant._layout.direct_scratch import AT_HIGH, AT_LOW, FREE, DirectContact, JacobianRow, System
from pliant._layout.rows import NONE, Vec
from pliant._layout.solver_scratch import Contact
from pliant._layout.state import State

NORMAL, BACKSTOP, FRICTION, ROCKING, SLIPPING = range(5)
"""A contact's rows."""
CONTACT_ROWS = 5
SOFT_LAYER = 0.01
"""As a share of the contact's distance. The bounds have none."""
SOFT, HARD, STICKING = 1e-6, 1e-4, 1e-6
"""Stiffnesses, against a rigid link's: in that layer, beneath it, and against slipping."""
BOND_STRETCH = 0.05
"""At its full pull, as a share of the skin."""
SLOP = 1e-5
"""The share of its distance by which a contact may be wrongly open or closed."""
FRICTION_ERROR = 0.02
"""The share of its limit by which a system's friction may be wrong after one iteration."""
CURVATURE_ERROR = 0.01
"""The share of its distance by which a curved surface may differ from the plane taken for it."""
LAST_CORRECTION = 8
"""After this many iterations, those two errors are let stand."""


@inline
def _slop(s: State, c: Contact) -> float:
    return SLOP * (s.radius[c.p] if c.pair == NONE else c.distance)


@kernel
def warm_start(s: State, system: System, own: DirectContact) -> None:
    c, k, normal, friction = own.contact, find_cached(s, own.contact), 0.0, 0.0
    if k != NONE:
        normal, friction = s.contact_cache[k].normal_force, s.contact_cache[k].friction_force
    own.friction_limit, normal = c.friction * normal, max(normal - c.adhesion / (s.h * s.h), 0.0)
    c.normal_lambda = normal * s.h * s.h
    own.friction_base, sliding = friction, abs(friction) >= 0.999 * own.friction_limit
    layer_bears = SOFT * rigid_stiffness(s, system) * SOFT_LAYER * c.distance
    s.jacobian_rows[own.row + NORMAL].state = FREE if normal > 0.0 else AT_LOW
    beneath = normal > layer_bears and c.pair != NONE
    s.jacobian_rows[own.row + BACKSTOP].state = FREE if beneath else AT_LOW
    state = AT_HIGH if friction > 0.0 else AT_LOW
    s.jacobian_rows[own.row + FRICTION].state = state if sliding else FREE


@kernel
def measure_contact(s: State, own: DirectContact) -> bool:
    """Activate the rows that now overlap. True if any was not active."""
    c, normal_row = own.contact, s.jacobian_rows[own.row + NORMAL]
    backstop, missed = s.jacobian_rows[own.row + BACKSTOP], False
    if c.pair == NONE:
        own.depth = depth_of(s, c)
    else:
        own.depth, normal, t = measure(s, s.pairs[c.pair], c.distance, inf)
        if own.depth == -inf:
            c.normal_lambda = c.tangent_lambda = own.friction_limit = own.friction_base = 0.0
            normal_row.state = backstop.state = AT_LOW
            return False
        c.normal, c.t = normal, t
        if backstop.state == AT_LOW and own.depth > (SOFT_LAYER + SLOP) * c.distance:
            backstop.state, missed = FREE, True
    if normal_row.state == AT_LOW and own.depth > _slop(s, c):
        normal_row.state, missed = FREE, True
    return missed


@kernel
def _add_sides(s: State, system: System, row: JacobianRow, c: Contact, way: Vec) -> None:
    """The gradient of the particle's place along `way`, as seen from the point of the edge."""
    row.slop = _slop(s, c)
    add_gradient(s, system, row, c.p, way)
    if s.w[c.a] + s.w[c.b] > 0.0:
        add_gradient(s, system, row, c.a, way * (c.t - 1.0))
        add_gradient(s, system, row, c.b, way * -c.t)


@inline
def _is_between_structures(s: State, c: Contact) -> bool:
    own, other = s.node_of[c.p], max(s.node_of[c.a], s.node_of[c.b])
    return min(own, other) != NONE and max(own, other) < s.planned.nodes


@kernel
def _add_curvature(s: State, system: System, own: DirectContact) -> None:
    """The geometric stiffness F/d ((d turn - slip)^2 - slip^2), where `turn` is the edge's.

    An edge that rocks on a round surface is lifted by it, and Newton would overshoot. The terms
    in the slip matter where a mechanism is stressed against itself, as by a tight belt. Without
    them its links' tensions would resist a turn of the whole, and so act on it as a torque.
    """
    c = own.contact
    stiffness = c.normal_lambda / (s.h * s.h * c.distance)
    whole = _is_between_structures(s, c) and not system.convex
    if 0.0 < c.t < 1.0:
        edge = s.x[c.b] - s.x[c.a]
        lift = perp(edge) * (c.distance / (dot(edge, edge) + TINY))
        row = begin_row(s, system, own.row + ROCKING, 0.0, stiffness, -inf, inf)
        add_gradient(s, system, row, c.a, -lift)
        add_gradient(s, system, row, c.b, lift)
        if whole:
            _add_sides(s, system, row, c, -perp(c.normal))
    if whole:
        row = begin_row(s, system, own.row + SLIPPING, 0.0, -stiffness, -inf, inf)
        _add_sides(s, system, row, c, perp(c.normal))


@inline
def _is_sticky_disc(s: State, c: Contact) -> bool:
    """A disc's soft layer is deep, and after an impact would spring it out of a bond's range."""
    disc = c.pair != NONE and s.points[c.p].core_radius + s.points[c.a].core_radius > 0.0
    return disc and stickiness_between(s, s.pairs[c.pair]) > 0.0


@kernel
def assemble_contacts(s: State, system: System) -> None:
    k, rigid = system.first_contact, system.stiffness
    while k != NONE:
        own = s.direct_contacts[k]
        c, k, limit = own.contact, own.next, own.friction_limit
        if own.depth == -inf:
            continue
        stiffness, pull = rigid * (HARD if c.pair == NONE else SOFT), c.adhesion / (s.h * s.h)
        if pull > 0.0:  # a bond must not stretch out of its range before it has given its all
            stretch = BOND_STRETCH * s.particles[min(c.p, c.a)].radius + TINY
            stiffness = clamp(pull / stretch, stiffness, rigid * HARD)
        elif len(s.pair_adhesions) > 0 and _is_sticky_disc(s, c):
            stiffness = rigid * HARD
        row = begin_row(s, system, own.row + NORMAL, own.depth, stiffness, 0.0 - pull, inf)
        _add_sides(s, system, row, c, -c.normal)
        s.jacobian_rows[own.row + BACKSTOP].force *= (
            s.jacobian_rows[own.row + BACKSTOP].state == FREE
        )
        if s.jacobian_rows[own.row + BACKSTOP].state == FREE:
            beneath = own.depth - SOFT_LAYER * c.distance
            row = begin_row(s, system, own.row + BACKSTOP, beneath, rigid * HARD, 0.0, inf)
            _add_sides(s, system, row, c, -c.normal)
        if limit > 0.0:
            slip = slip_of(s, c) + own.friction_base / (rigid * STICKING)
            row = begin_row(s, system, own.row + FRICTION, slip, rigid * STICKING, -limit, limit)
            _add_sides(s, system, row, c, perp(c.normal))
            for p, radius in ((c.p, point_radius(s, c)), (c.a, edge_radius(s, c))):
                if s.rigid_of[p] != NONE:  # friction acts a radius away
                    add_turn_gradient(s, row, s.node_of[p] + 1, -radius)
        if c.normal_lambda > 0.0 and s.w[c.a] + s.w[c.b] > 0.0:
            _add_curvature(s, system, own)


@inline
def _update_friction(s: State, own: DirectContact, normal: float) -> float:
    """Give it the limit that its normal force allows. Returns how far its force is from right."""
    c, row = own.contact, s.jacobian_rows[own.row + FRICTION]
    wanted = row.stiffness * row.reached
    if own.friction_limit == 0.0:
        row.force, wanted = 0.0, inf if slip_of(s, c) > 0.0 else -inf
    limit = own.friction_limit = c.friction * normal
    right = clamp(wanted, -limit, limit)
    row.state = FREE if right == wanted else AT_HIGH if wanted > 0.0 else AT_LOW
    c.tangent_lambda = -right * s.h * s.h
    return abs(right - row.force)


@kernel
def update_contacts(s: State, system: System, iteration: int) -> bool:
    """Take their forces, and measure them after the moves. True if the solve was right for all."""
    k, missed, curved, error, limits = system.first_contact, False, False, 0.0, 0.0
    while k != NONE:
        own = s.direct_contacts[k]
        c, k, row, force = own.contact, own.next, s.jacobian_rows[own.row + NORMAL], 0.0
        if own.depth > -inf:
            force = row.force + s.jacobian_rows[own.row + BACKSTOP].force
            c.normal_lambda = force * s.h * s.h
            error += _update_friction(s, own, force + c.adhesion / (s.h * s.h))
            limits += own.friction_limit
        missed |= measure_contact(s, own)
        if force > 0.0 and c.pair != NONE:
            curved |= abs(own.depth - row.reached) > CURVATURE_ERROR * c.distance
    accurate = error <= FRICTION_ERROR * (1 + iteration) * limits and not curved
    return not missed and (accurate or iteration >= LAST_CORRECTION)


@kernel
def close_direct_contacts(s: State) -> None:
    """A stuck point keeps its friction, so that it need not slip again to get it."""
    for k in range(len(s.direct_contacts)):
        own = s.direct_contacts[k]
        own.friction_base = -own.contact.tangent_lambda / (s.h * s.h)
        if own.contact.normal_lambda != 0.0:
            close_contact(s, own.contact, True)
