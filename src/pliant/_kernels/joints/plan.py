"""Gives each joint its sides, its nodes and its rows.

A joint turns a rigid body by that body's own node. For a soft body it has a node with the inertia
of the whole, whose turn is handed to all the particles, as an anchor's move is to its members.
"""

from math import inf, sqrt

from pliant._compiler.lang import indices, inline, kernel
from pliant._kernels.direct.jacobian import declare_node, declare_point, new_row
from pliant._kernels.direct.systems import add_node
from pliant._kernels.rigid.pose import first_point
from pliant._layout.plan import Part
from pliant._layout.rigid_scratch import JointSide, JointState
from pliant._layout.rows import NONE
from pliant._layout.state import State
from pliant._layout.tables import SLIDER, WHEEL_JOINT, Joint

LOCK, MOTOR, SPRING, LOW_LIMIT, HIGH_LIMIT, ACROSS = range(6)
"""A joint's rows. `LOCK` holds its angle, and `ACROSS` its point on the axis."""
JOINT_ROWS = 6


@inline
def has_axis(joint: Joint) -> bool:
    return joint.kind == SLIDER or joint.kind == WHEEL_JOINT


@inline
def is_linear(joint: Joint, row: int) -> bool:
    """Whether this row of the joint holds a length, and not an angle."""
    return joint.kind == SLIDER if row == MOTOR else row != LOCK and has_axis(joint)


@inline
def is_soft(s: State, side: JointSide) -> bool:
    return side.shape != NONE and side.rigid == NONE and s.shape_states[side.shape].moves


@kernel
def _describe_side(s: State, state: JointState, side: JointSide, shape: int) -> None:
    side.shape = side.rigid = side.node = NONE
    if shape != NONE and s.shape_states[shape].members.end > s.shape_states[shape].members.first:
        own, side.shape = s.shape_states[shape], shape
        if own.moves:
            side.rigid, own.joints = own.rigid, own.joints + 1
            mass, inertia = own.mass, own.inertia
            if own.rigid != NONE:
                mass, inertia = s.rigids[own.rigid].mass, s.rigids[own.rigid].inertia
            state.size = min(state.size, sqrt(inertia / mass))


@kernel
def describe_joints(s: State, part: Part) -> None:
    for k in indices(part.shapes):
        s.shape_states[k].joints = 0
    for k in indices(part.joints):
        s.uses[s.joints[k].a] = NONE
    for i in range(s.totals.anchors, len(s.anchors)):
        s.uses[s.anchors[i].particle] = i
    for k in indices(part.joints):
        joint, state = s.joints[k], s.joint_states[k]
        pinned = s.particles[joint.a].pinned and joint.link == NONE
        state.size, state.pin = inf, s.uses[joint.a] if pinned else NONE
        _describe_side(s, state, state.a, NONE if joint.broken else joint.shape_a)
        _describe_side(s, state, state.b, NONE if joint.broken else joint.shape_b)
        state.size = 0.0 if state.size == inf else state.size
        s.totals.any_soft_joint |= is_soft(s, state.a) or is_soft(s, state.b)


@inline
def count_turn_nodes(s: State, state: JointState) -> int:
    return int(is_soft(s, state.a)) + int(is_soft(s, state.b))


@kernel
def add_turn_nodes(s: State, state: JointState) -> None:
    for side in (state.a, state.b):
        if is_soft(s, side):
            side.node = add_node(s, state.component, NONE, NONE, s.shape_states[side.shape].mass)
        elif side.rigid != NONE:
            side.node = s.node_of[first_point(s, side.rigid)] + 1


@kernel
def declare_joint(s: State, k: int) -> None:
    joint, state = s.joints[k], s.joint_states[k]
    state.row = len(s.jacobian_rows)
    for r in range(JOINT_ROWS):
        row = new_row(s)
        for p in (joint.a, joint.b):
            if p != NONE and is_linear(joint, r):
                declare_point(s, row, p)
        declare_node(s, row, state.a.node)
        declare_node(s, row, state.b.node)
