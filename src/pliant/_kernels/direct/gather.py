"""Gives the direct systems their contacts, before each solve.

A pair joins when it comes within reach of a system's move, and stays until the step ends, so its
forces start each later substep.
"""

from math import inf, sqrt

from pliant._compiler.lang import append, inline, kernel, overflowed, stage, vec
from pliant._kernels.collision.aabb import NEAR
from pliant._kernels.collision.narrow_phase import measure
from pliant._kernels.contact.bounds import meets_walls, nearer_wall
from pliant._kernels.contact.setup import (
    contact_distance,
    open_contact,
    open_wall_contact,
    pair_adhesion,
    wall_adhesion,
)
from pliant._kernels.direct.contacts import (
    CONTACT_ROWS,
    NORMAL,
    measure_contact,
    warm_start,
)
from pliant._kernels.direct.fallback import is_swept
from pliant._kernels.direct.jacobian import declare_rows
from pliant._kernels.direct.ordering import find_entry
from pliant._kernels.direct.systems import (
    add_body,
    can_join,
    direct_overflowed,
    join_systems,
    system_of,
)
from pliant._kernels.dynamics.order import report_contact
from pliant._kernels.dynamics.sleep import wake_pair
from pliant._kernels.maths import dot
from pliant._kernels.rigid.pose import surface_move
from pliant._layout.direct_scratch import FREE, SWEPT, DirectContact
from pliant._layout.pairs import Pair
from pliant._layout.rows import NONE
from pliant._layout.state import State


@kernel
def _note_moves(s: State, k: int) -> None:
    """A solve may move a point about twice as far as any of the system has moved freely."""
    component, furthest2 = s.components[k], 0.0
    for i in range(component.nodes.first, component.nodes.end):
        node = s.nodes[i]
        if node.particle == NONE:
            continue
        move = s.x[node.particle] - s.start[node.particle]
        if node.rigid != NONE:
            k = node.rigid
            move = vec(surface_move(s.rigids[k], s.travels[k], s.turns[k].x), 0.0)
        furthest2 = max(furthest2, dot(move, move))
    system = s.systems[component.system]
    system.max_move = max(system.max_move, 2.0 * sqrt(furthest2))


@kernel
def _adopt(s: State, k: int) -> None:
    """Put the newest contact, which has been opened, in system `k`."""
    system, own = s.systems[k], s.direct_contacts[len(s.direct_contacts) - 1]
    c, system.disturbed = own.contact, True
    own.next, system.first_contact = system.first_contact, len(s.direct_contacts) - 1
    own.row = declare_rows(s, CONTACT_ROWS, c.p, c.a, c.b)
    if direct_overflowed(s):
        return
    gradients = s.jacobian_rows[own.row].gradients
    for g in range(gradients.first, 0 if system.stale else gradients.end):
        for other in range(g + 1, gradients.end):
            system.stale |= find_entry(s, s.gradients[g].node, s.gradients[other].node) == NONE
    warm_start(s, system, own)


@kernel
def _add_walls(s: State, p: int, k: int) -> None:
    if s.systems[k].refuses_swept and is_swept(s, p):
        return
    for axis in range(2):
        normal, least = nearer_wall(s, p, vec(1.0 - axis, 0.0 + axis))
        depth, known = least - dot(normal, s.x[p]), s.wall_contacts[2 * p + axis]
        if depth > -s.systems[k].max_move or wall_adhesion(s, p, normal) > 0.0:
            if 0 <= known < len(s.direct_contacts):
                c = s.direct_contacts[known].contact
                if c.p == p and c.pair == NONE and dot(c.normal, normal) > 0.0:
                    continue
            s.wall_contacts[2 * p + axis] = known = append(s.direct_contacts)
            s.any_direct_contact = True
            if not overflowed(s.direct_contacts):
                open_wall_contact(s, s.direct_contacts[known].contact, p, normal, least)
                _adopt(s, k)


@kernel
def begin_gathering(s: State) -> None:
    for k in range(len(s.systems)):
        s.systems[k].max_move = 0.0
    for k in range(len(s.components)):
        _note_moves(s, k)


@stage("strands")
def gather_walls(s: State) -> None:
    for i in range(len(s.nodes) if s.settings.bounded else 0):
        node = s.nodes[i]
        k = s.components[node.component].system
        if node.particle == NONE:
            continue
        if node.rigid == NONE:
            _add_walls(s, node.particle, k)
        elif s.rigids[node.rigid].direct:
            body = s.rigids[node.rigid]
            for m in range(body.points.first, body.points.end):
                if meets_walls(s, body, s.rigid_points[m].particle):
                    _add_walls(s, s.rigid_points[m].particle, k)


@kernel
def start_contacts(s: State) -> None:
    """Measure them all for this substep. What overlaps or is bonded starts active."""
    for k in range(len(s.direct_contacts)):
        own = s.direct_contacts[k]
        if own.next == SWEPT:
            continue
        c = own.contact
        if c.pair == NONE:
            c.adhesion = wall_adhesion(s, c.p, c.normal) * s.h * s.h
        if c.adhesion > 0.0:
            s.jacobian_rows[own.row + NORMAL].state = FREE
        measure_contact(s, own)
        if s.jacobian_rows[own.row + NORMAL].state == FREE:
            report_contact(s, c, True)


@inline
def _reopen(s: State, own: DirectContact, k: int) -> None:
    c = own.contact
    normal_lambda, tangent_lambda = c.normal_lambda, c.tangent_lambda
    open_contact(s, c, k, contact_distance(s, s.pairs[k]), c.normal, c.t)
    c.normal_lambda, c.tangent_lambda = normal_lambda, tangent_lambda


@inline
def _margin(s: State, pair: Pair) -> float:
    """How much nearer a solve might bring them, or -1 if they do not belong in a matrix."""
    margin, planned, missing, refusing = 0.0, False, False, False
    for p in (pair.p, pair.a, pair.b):
        if s.node_of[p] != NONE:
            margin = max(margin, s.systems[system_of(s, p)].max_move)
            refusing |= s.systems[system_of(s, p)].refuses_swept
            rigid = s.rigid_of[p]
            planned |= s.node_of[p] < s.planned.nodes if rigid == NONE else s.rigids[rigid].direct
        elif s.anchor_of[p] != NONE:
            return -1.0
        else:
            missing |= s.w[p] > 0.0
    first, second = s.node_of[pair.p], max(s.node_of[pair.a], s.node_of[pair.b])
    if max(first, second) == NONE:
        return -1.0
    if refusing and (is_swept(s, pair.p) or is_swept(s, pair.a) or is_swept(s, pair.b)):
        return -1.0
    if missing and not planned:
        return -1.0
    # Between movers, each contact fills in the matrix, so only those about to touch are taken.
    if min(first, second) != NONE and s.nodes[first].component == s.nodes[second].component:
        return 0.0
    return margin if pair.fixed else min(margin, pair.radius)


@inline
def _add_pair(s: State, k: int, margin: float) -> None:
    pair, system = s.pairs[k], NONE
    distance = contact_distance(s, pair)
    margin = inf if pair_adhesion(s, k) > 0.0 else NEAR * distance + margin
    depth, normal, t = measure(s, pair, distance, margin)
    if depth == -inf:
        return
    edge = max(system_of(s, pair.a), system_of(s, pair.b))
    if not can_join(s, system_of(s, pair.p), edge):
        return
    pair.direct_contact, s.any_direct_contact = append(s.direct_contacts), True
    if overflowed(s.direct_contacts):
        return
    for p in (pair.p, pair.a, pair.b):
        if s.w[p] > 0.0 and s.node_of[p] == NONE:
            add_body(s, p)
            _note_moves(s, len(s.components) - 1)
        system = join_systems(s, system, system_of(s, p))
    open_contact(s, s.direct_contacts[pair.direct_contact].contact, k, distance, normal, t)
    _adopt(s, system)


@stage("strands")
def gather_pairs(s: State) -> None:
    for k in range(len(s.direct_contacts)):
        own = s.direct_contacts[k]
        if own.contact.pair != NONE:
            _reopen(s, own, own.contact.pair)
    nodes = -1
    while nodes != len(s.nodes):
        nodes = len(s.nodes)
        for i in range(len(s.scalar_pairs)):
            pair = s.pairs[s.scalar_pairs[i]]
            margin = _margin(s, pair) if pair.direct_contact == NONE else -1.0
            if margin >= 0.0:
                _add_pair(s, s.scalar_pairs[i], margin)


@kernel
def wake_touched(s: State) -> None:
    for k in range(len(s.direct_contacts)):
        c = s.direct_contacts[k].contact
        if c.pair != NONE and s.pairs[c.pair].fixed and c.normal_lambda > 0.0:
            wake_pair(s, s.pairs[c.pair])
