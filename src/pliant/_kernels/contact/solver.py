"""The scalar contact solver: projected Gauss-Seidel with Coulomb friction.

For a point p against the place t of an edge ab, each sweep updates the multipliers

    w = w_p + (1 - t)^2 w_a + t^2 w_b
    normal = max(normal + depth / w, -adhesion)
    tangent = clamp(tangent - slip / w, +- friction (normal + adhesion))
"""

from math import inf

from pliant._compiler.lang import append, inline, kernel, overflowed, resize, stage, vec
from pliant._kernels.collision.aabb import NEAR
from pliant._kernels.collision.narrow_phase import measure
from pliant._kernels.contact.bounds import meets_walls, nearer_wall
from pliant._kernels.contact.edges_wide import sweep_edges
from pliant._kernels.contact.impulses import (
    depth_of,
    inv_mass_along,
    push_apart,
    slip_of,
)
from pliant._kernels.contact.setup import (
    close_contact,
    contact_distance,
    open_contact,
    open_wall_contact,
    pair_adhesion,
    pressure_of,
    swept_h2,
    wall_in_slot,
)
from pliant._kernels.direct.contacts import CURVATURE_ERROR, SOFT_LAYER
from pliant._kernels.direct.fallback import is_swept
from pliant._kernels.direct.systems import system_of
from pliant._kernels.dynamics.sleep import wake_pair
from pliant._kernels.maths import clamp, dot, perp
from pliant._kernels.rigid.backstop import backstop_distance, find_restless, is_restless
from pliant._kernels.rigid.manifolds import DEEP
from pliant._kernels.rigid.pose import place_bodies
from pliant._kernels.rigid.solver import sweep_manifolds
from pliant._layout.rigid_scratch import RigidBody
from pliant._layout.rows import NONE
from pliant._layout.solver_scratch import Contact
from pliant._layout.state import State

NEAR_RIGID = 2.0
"""The same as `NEAR` for a rigid body, whose far corner moves when its near one is pushed."""
RESOLVE_PUSH = 1e-3
"""A push of this share of its radius is enough to have a node's system solved again."""
EXTRA_SWEEPS = 3
"""Extra sweeps, there and back, for contacts with rigid bodies and with what cannot move."""


@inline
def _prepare_contact(s: State, k: int, fixed: bool) -> None:
    c = s.contacts[k]
    if c.adhesion > 0.0:
        c.adhesion *= swept_h2(s, c) / (s.h * s.h)
    if c.rigid:
        c.inv_mass_normal, c.inv_mass_tangent = (
            inv_mass_along(s, c, c.normal),
            inv_mass_along(s, c, perp(c.normal)),
        )
    else:
        c.inv_mass_normal = c.inv_mass_tangent = (
            s.w[c.p] + (1.0 - c.t) ** 2 * s.w[c.a] + c.t * c.t * s.w[c.b]
        )
    # Clamp the inverse effective mass: near a pinned end it tends to zero.
    floor = 0.01 * (s.w[c.a] + s.w[c.b]) if not c.rigid else 0.0
    c.inv_mass_normal, c.inv_mass_tangent = (
        max(c.inv_mass_normal, floor),
        max(c.inv_mass_tangent, floor),
    )
    if c.rigid or fixed:
        s.extra_sweep_contacts[append(s.extra_sweep_contacts)] = k


@kernel
def _find_wall_bonds(s: State) -> None:
    """Those that no system has."""
    for k in range(len(s.bonds)):
        slot = ~s.bonds[k].slot
        p, normal = wall_in_slot(slot)
        if slot >= 0 and (
            s.node_of[p] == NONE or (s.systems[system_of(s, p)].refuses_swept and is_swept(s, p))
        ):
            normal, least = nearer_wall(s, p, normal * normal)
            open_wall_contact(s, s.contacts[append(s.contacts)], p, normal, least)
            _prepare_contact(s, len(s.contacts) - 1, True)


@stage("contacts")
def find_contacts(s: State) -> None:
    if not (overflowed(s.contacts) or overflowed(s.extra_sweep_contacts)):
        resize(s.contacts, 0)
        resize(s.extra_sweep_contacts, 0)
    for i in range(len(s.scalar_pairs)):
        k = s.scalar_pairs[i]
        pair = s.pairs[k]
        reach = contact_distance(s, pair)
        if pair.direct_contact > NONE:  # only what its system has missed is left
            reach *= 1.0 - SOFT_LAYER - CURVATURE_ERROR
        margin, rigid = NEAR * reach, max(s.rigid_of[pair.p], s.rigid_of[pair.a])
        if rigid != NONE and s.rigids[rigid].core == NONE and pair.direct_contact < 0:
            margin = NEAR_RIGID * reach
        bonded = pair_adhesion(s, k) > 0.0
        pulls = bonded and pair.direct_contact < 0
        depth, normal, t = measure(s, pair, reach, inf if pulls else margin)
        pair.near = depth > -NEAR * reach or bonded
        if depth > -inf:
            if depth > 0.0 or bonded:
                wake_pair(s, pair)
            if s.w[pair.p] + s.w[pair.a] + s.w[pair.b] > 0.0:
                c = s.contacts[append(s.contacts)]
                open_contact(s, c, k, reach, normal, t)
                c.adhesion *= pulls
                _prepare_contact(s, len(s.contacts) - 1, pair.fixed)
    if len(s.wall_adhesions) > 0:
        _find_wall_bonds(s)


@kernel
def _find_wall_backstops(s: State, body: RigidBody) -> None:
    allowed = (SOFT_LAYER if body.direct else DEEP) * body.skin
    for i in range(body.points.first, body.points.end):
        p = s.rigid_points[i].particle
        for axis in range(2 if meets_walls(s, body, p) else 0):
            normal, least = nearer_wall(s, p, vec(1.0 - axis, 0.0 + axis))
            if dot(normal, s.x[p]) < least - allowed:
                c = s.contacts[append(s.contacts)]
                open_wall_contact(s, c, p, normal, least - allowed)
                c.adhesion = 0.0
                _prepare_contact(s, len(s.contacts) - 1, True)


@kernel
def _find_backstops(s: State) -> None:
    """Contacts for what a manifold or a direct solve has let sink too far."""
    for i in range(len(s.manifold_pairs) if find_restless(s) else 0):
        k = s.manifold_pairs[i]
        if is_restless(s, s.pairs[k]):
            reach = backstop_distance(s, s.pairs[k])
            depth, normal, t = measure(s, s.pairs[k], reach, 0.0)
            if depth > 0.0 and s.w[s.pairs[k].p] + s.w[s.pairs[k].a] > 0.0:
                wake_pair(s, s.pairs[k])
                open_contact(s, s.contacts[append(s.contacts)], k, reach, normal, t)
                _prepare_contact(s, len(s.contacts) - 1, True)
    for k in range(len(s.rigids) if s.settings.bounded else 0):
        if s.restless[k] or s.rigids[k].direct:
            _find_wall_backstops(s, s.rigids[k])


@inline
def _relax(s: State, c: Contact) -> None:
    push = max(c.normal_lambda + depth_of(s, c) / c.inv_mass_normal, 0.0 - c.adhesion)
    if push == 0.0 and pressure_of(c) == 0.0:
        return
    if c.rigid:  # a push turns the body, which changes the slip
        push_apart(s, c, c.normal * (push - c.normal_lambda))
        c.normal_lambda = push
    pressure = push + c.adhesion
    if c.depenetration_depth != 0.0:
        pressure = max(pressure - c.depenetration_depth / c.inv_mass_normal, 0.0)
    limit = c.friction * pressure
    grip = clamp(c.tangent_lambda - slip_of(s, c) / c.inv_mass_tangent, -limit, limit)
    push_apart(
        s, c, c.normal * (push - c.normal_lambda) + perp(c.normal) * (grip - c.tangent_lambda)
    )
    c.normal_lambda, c.tangent_lambda = push, grip


@kernel
def _sweep(s: State, extra: bool, backward: bool) -> None:
    count = len(s.extra_sweep_contacts) if extra else len(s.contacts)
    for n in range(count):
        k = count - 1 - n if backward else n
        _relax(s, s.contacts[s.extra_sweep_contacts[k] if extra else k])


@stage("contacts")
def solve_contacts(s: State) -> bool:
    """What cannot move comes last, so that walls win. True if a direct system was moved."""
    for sweep in range(2 + 2 * EXTRA_SWEEPS):
        if sweep == 2 and len(s.rigids) > 0:
            sweep_manifolds(s)
            place_bodies(s)
            _find_backstops(s)
        if sweep == 0 or sweep == 2:
            sweep_edges(s, sweep == 2)
        _sweep(s, sweep >= 2, sweep % 2 == 1)
    place_bodies(s)
    disturbed = False
    for k in range(len(s.contacts)):
        c = s.contacts[k]
        if c.normal_lambda != 0.0:
            close_contact(s, c, False)
            for p in (c.p, c.a, c.b):
                if (
                    len(s.nodes) > 0
                    and s.node_of[p] != NONE
                    and abs(c.normal_lambda) * s.w[p] > RESOLVE_PUSH * s.radius[p]
                ):
                    s.systems[system_of(s, p)].disturbed = disturbed = True
    return disturbed
