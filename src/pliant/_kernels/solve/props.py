"""Contacts that hold a strand up, as stiff blocks in its matrix with an active set.

The other side enters as a spring with its own inertia, so a light rope can carry a heavy crate.
Friction is a spring back to the starting point whose stiffness is the limiting force over the
last slip found (iteratively reweighted least squares), so it never exceeds that force by much.
"""

from math import inf, sqrt

from pliant._kernels.lang import append, inline, kernel
from pliant._kernels.layout.rows import NONE, Vec
from pliant._kernels.layout.state import State
from pliant._kernels.layout.work import Prop, Strand
from pliant._kernels.maths import dot, perp
from pliant._kernels.solve.matrix import LAST_RELEASE, add_coupling, add_stiffness
from pliant._kernels.solve.pairing import close_contact
from pliant._kernels.solve.response import depth_of, push_side, side_give, slip_of
from pliant._kernels.solve.swept import measure

LEAST_ITERATIONS = 3
"""One finds the normal forces, one applies friction, and one corrects it."""
CURVATURE_ERROR = 0.01
"""The share of its reach by which a curved surface may differ from the plane that stood for it."""


@kernel
def gauge_strands(s: State) -> None:
    """Clear each strand's props, and say how far around it to look for new ones."""
    for k in range(len(s.strands)):
        strand, furthest2 = s.strands[k], 0.0
        for i in range(strand.nodes.first, strand.nodes.end):
            p = s.nodes[i].particle
            furthest2 = max(furthest2, dot(s.x[p] - s.motion[p].start, s.x[p] - s.motion[p].start))
        strand.first_prop, strand.reach = NONE, 2.0 * sqrt(furthest2)


@inline
def new_prop(s: State, strand: Strand) -> Prop:
    k = append(s.props)
    # When the list is full, the last row is given out again, and must not follow itself.
    s.props[k].next, strand.first_prop = min(strand.first_prop, k - 1), k
    return s.props[k]


@kernel
def start_prop(s: State, prop: Prop, on_edge: bool, depth: float, pressed: bool) -> None:
    c = prop.contact
    prop.node_a = s.node_of[c.a if on_edge else c.p]
    prop.node_b = s.node_of[c.b] if on_edge and c.a != c.b else NONE
    prop.on_edge, prop.depth, prop.active, prop.share = on_edge, depth, depth > 0.0 or pressed, 1.0
    a, b, p = s.motion[c.a].velocity, s.motion[c.b].velocity, s.motion[c.p].velocity
    prop.slip = s.h * dot(p - a - (b - a) * c.t, perp(c.normal)) - c.conveyed


@inline
def _weights(prop: Prop) -> tuple[float, float]:
    """How the two nodes' moves open the contact."""
    return (prop.contact.t - 1.0, -prop.contact.t) if prop.on_edge else (1.0, 0.0)


@kernel
def _other_give(s: State, prop: Prop, direction: Vec) -> float:
    c = prop.contact
    give = (
        side_give(s, c.p, c.p, 0.0, direction)
        if prop.on_edge
        else side_give(s, c.a, c.b, c.t, direction)
    )
    return give * prop.share * s.h * s.h


@kernel
def _add_spring(s: State, prop: Prop, direction: Vec, stiffness: float, stretch: float) -> None:
    first, second = _weights(prop)
    for node, weight in ((prop.node_a, first), (prop.node_b, second)):
        if node != NONE:
            add_stiffness(s.nodes[node], direction * weight, stiffness)
            s.nodes[node].force += direction * (weight * stiffness * stretch)
    add_coupling(
        s.nodes, prop.node_a, direction * first, prop.node_b, direction * second, stiffness
    )


@kernel
def add_props(s: State, strand: Strand, rigid: float) -> None:
    k = strand.first_prop
    while k != NONE:
        prop = s.props[k]
        c, k = prop.contact, prop.next
        prop.grip = 0.0
        if prop.active:
            prop.stiffness = 1.0 / (1.0 / rigid + _other_give(s, prop, c.normal))
            _add_spring(s, prop, c.normal, prop.stiffness, prop.depth)
            limit = c.friction * c.push / (s.h * s.h)
            if limit > 0.0:
                stuck = 1.0 / rigid + _other_give(s, prop, perp(c.normal))
                prop.grip = 1.0 / max(abs(prop.slip) / limit, stuck)
                _add_spring(s, prop, perp(c.normal), prop.grip, -slip_of(s, c))


@kernel
def update_props(s: State, strand: Strand, iteration: int) -> bool:
    """Take the forces that the solve implies. True once the set of active props stands."""
    settled, k = True, strand.first_prop
    while k != NONE:
        prop = s.props[k]
        c, k = prop.contact, prop.next
        # From the moves, since positions are too coarse to give a force at this stiffness.
        expected, (first, second) = prop.depth, _weights(prop)
        for node, weight in ((prop.node_a, first), (prop.node_b, second)):
            if node != NONE:
                expected -= weight * dot(c.normal, s.nodes[node].force)
        if prop.grip > 0.0:
            prop.slip = slip_of(s, c)
        c.grip = -prop.grip * prop.slip * s.h * s.h
        c.push = prop.stiffness * max(expected, 0.0) * s.h * s.h if prop.active else 0.0
        if c.pair == NONE:
            prop.depth = depth_of(s, c)
        else:
            prop.depth, normal, t = measure(s, s.pairs[c.pair], c.reach, inf)
            if prop.depth > -inf:
                c.normal, c.t = normal, t
        if not prop.active:
            if prop.depth > 0.0:
                prop.active, settled = True, False
        elif prop.depth == -inf or (expected < 0.0 and iteration < LAST_RELEASE):
            prop.active, settled, c.push = False, False, 0.0
        elif iteration + 1 < LEAST_ITERATIONS:
            settled = False
        elif iteration < LAST_RELEASE and c.pair != NONE:
            settled &= abs(prop.depth - expected) < CURVATURE_ERROR * c.reach
    return settled


@kernel
def finish_props(s: State, strand: Strand) -> None:
    """Give the other sides their share of each push."""
    k = strand.first_prop
    while k != NONE:
        prop = s.props[k]
        c, k = prop.contact, prop.next
        if c.push > 0.0:
            limit = c.friction * c.push
            push = c.normal * c.push + perp(c.normal) * min(max(c.grip, -limit), limit)
            if prop.on_edge:
                push_side(s, c.p, c.p, 0.0, push, False)
            else:
                push_side(s, c.a, c.b, c.t, -push, False)
            close_contact(s, c)
