"""Closes the joints that a substep has left apart, by nonlinear Gauss-Seidel on their points.

That happens only when a system has not converged, or a swept contact has pushed on it afterward.
"""

from math import inf

from pliant._compiler.lang import inline, kernel, stage
from pliant._kernels.constraints.anchors import weighted_place
from pliant._kernels.dynamics.order import report_inexact
from pliant._kernels.joints.coordinates import axis_and_gap
from pliant._kernels.joints.plan import has_axis
from pliant._kernels.maths import cross, dot, normalize
from pliant._kernels.rigid.pose import first_point, move_body, place_points
from pliant._layout.rigid_scratch import JointState
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State
from pliant._layout.tables import Joint

TOLERANCE = 2e-3
"""As a share of the joint's size."""
TURNING_SWEEPS = 12
"""Each closes at most half a joint's size. As many again then only translate, by any distance."""


@inline
def _inv_mass(s: State, k: int, point: Vec, way: Vec, turns: bool) -> float:
    if k == NONE:
        return 0.0
    body = s.rigids[k]
    return body.inv_mass + cross(point - body.center, way) ** 2 * body.inv_inertia * turns


@kernel
def _push(s: State, k: int, point: Vec, push: Vec, turns: bool) -> None:
    if k != NONE:
        body = s.rigids[k]
        turn = cross(point - body.center, push) * body.inv_inertia if turns else 0.0
        move_body(s, k, push * body.inv_mass, turn)
        place_points(s, k)
        report_inexact(s, first_point(s, k))


@inline
def _ends(s: State, joint: Joint, state: JointState) -> tuple[Vec, Vec]:
    """Where side a has its point, and where that should be."""
    if state.pin != NONE:
        return weighted_place(s, s.anchors[state.pin]), s.x[joint.a]
    axis, gap = axis_and_gap(s, joint, state)
    return s.x[joint.a], s.x[joint.a] - gap + axis * dot(axis, gap)


@inline
def _is_hard(s: State, joint: Joint, state: JointState) -> bool:
    """Whether it holds a rigid body to another, or to what cannot move."""
    if state.component == NONE or state.a.rigid == NONE:
        return False
    if joint.link != NONE:
        link = s.links[joint.link]
        return state.b.rigid != NONE and link.length == 0.0 and link.stiffness == inf
    return state.pin != NONE or (has_axis(joint) and (joint.b == NONE or state.b.rigid != NONE))


@stage("strands")
def close_gaps(s: State) -> None:
    for sweep in range(2 * TURNING_SWEEPS):
        closed, turns = True, sweep < TURNING_SWEEPS
        for k in range(len(s.joints)):
            joint, state = s.joints[k], s.joint_states[k]
            if not _is_hard(s, joint, state):
                continue
            own, goal = _ends(s, joint, state)
            if dot(goal - own, goal - own) > (TOLERANCE * state.size) ** 2:
                way, distance = normalize(goal - own)
                inv_mass = _inv_mass(s, state.a.rigid, own, way, turns)
                inv_mass += _inv_mass(s, state.b.rigid, goal, way, turns)
                distance = min(distance, 0.5 * state.size) if turns else distance
                push, closed = way * (distance / inv_mass), False
                _push(s, state.a.rigid, own, push, turns)
                _push(s, state.b.rigid, goal, -push, turns)
        if closed:
            return
