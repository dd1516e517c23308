"""Surfaces that hold a strand up, as stiff blocks in its matrix with an active set.

Friction is a spring back to the starting point whose stiffness is the limiting force over the
last slip found (iteratively reweighted least squares), so it never exceeds that force by much.
"""

from pliant._kernels.lang import inline, kernel
from pliant._kernels.layout.state import State
from pliant._kernels.layout.work import Prop, Strand
from pliant._kernels.maths import dot, perp
from pliant._kernels.solve.bounds import owe_bounce
from pliant._kernels.solve.integrate import roughen
from pliant._kernels.solve.matrix import LAST_RELEASE, add_stiffness

LEAST_ITERATIONS = 3
"""One finds the normal forces, one applies friction, and one corrects it."""


@inline
def _slip(s: State, prop: Prop) -> float:
    p = s.nodes[prop.node].particle
    return dot(perp(prop.normal), s.x[p] - s.motion[p].start)


@kernel
def add_props(s: State, strand: Strand, rigid: float) -> None:
    for k in range(strand.props.first, strand.props.end):
        prop = s.props[k]
        if prop.active:
            node = s.nodes[prop.node]
            add_stiffness(node, prop.normal, rigid)
            node.force += prop.normal * (rigid * prop.depth)
            limit = prop.friction * prop.force
            if limit > 0.0:
                grip = limit / max(abs(prop.slip), limit / rigid)
                add_stiffness(node, perp(prop.normal), grip)
                node.force -= perp(prop.normal) * (grip * _slip(s, prop))


@kernel
def update_props(s: State, strand: Strand, rigid: float, iteration: int) -> bool:
    """Take the forces that the solve implies. True once the set of active props stands."""
    settled = True
    for k in range(strand.props.first, strand.props.end):
        prop = s.props[k]
        node = s.nodes[prop.node]
        # Kept as a running sum: positions are too coarse to give a force at this stiffness.
        prop.depth = depth = prop.depth - dot(prop.normal, node.force)
        if prop.force > 0.0:
            prop.slip = _slip(s, prop)
        prop.force = rigid * max(depth, 0.0) if prop.active else 0.0
        if prop.active != (depth >= 0.0) and (iteration < LAST_RELEASE or not prop.active):
            prop.active, settled = depth >= 0.0, False
        if prop.active and iteration + 1 < LEAST_ITERATIONS:
            settled = False
    return settled


@kernel
def finish_props(s: State, strand: Strand) -> None:
    for k in range(strand.props.first, strand.props.end):
        prop = s.props[k]
        if prop.force > 0.0:
            p = s.nodes[prop.node].particle
            roughen(s, p)
            owe_bounce(s, p, prop.normal)
