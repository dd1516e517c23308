"""Finds the connected components of the direct constraints, and gives each its nodes."""

from pliant._compiler.lang import indices, inline, kernel, resize
from pliant._compiler.lang.spans import restore_lengths, save_lengths
from pliant._kernels.direct.ordering import analyse, copy_pattern
from pliant._kernels.direct.systems import (
    NO_BUDGET,
    add_nodes,
    direct_overflowed,
    new_component,
    separate,
)
from pliant._kernels.joints.plan import add_turn_nodes, count_turn_nodes
from pliant._kernels.rigid.pose import first_point
from pliant._kernels.topology.graph import far_end, joins_movers
from pliant._kernels.topology.groups import find_root, unite
from pliant._kernels.topology.solver_choice import choose_solvers, group_of_triangle, is_direct
from pliant._kernels.topology.terms import (
    component_at,
    list_terms,
    mover_of_anchor,
    mover_of_bend,
    place_span,
)
from pliant._layout.plan import Part
from pliant._layout.rigid_scratch import JointState
from pliant._layout.rows import NONE
from pliant._layout.state import State
from pliant._layout.tables import Joint

UPDATES_PER_LINK = 30
"""A mesh that needs more block updates than this, in one factorisation, is quicker swept."""


@kernel
def _join(s: State, p: int, q: int) -> None:
    s.vertices[p].direct, s.vertices[q].direct = s.w[p] > 0.0, s.w[q] > 0.0
    unite(s, p, q)


@kernel
def _join_links(s: State, part: Part) -> None:
    for p in indices(part.particles):
        vertex = s.vertices[p]
        vertex.root, vertex.direct, vertex.valence, vertex.component = p, False, 0, NONE
        s.node_of[p] = s.anchor_of[p] = NONE
    for i in indices(part.links):
        link, s.direct_link_of[i] = s.links[i], NONE
        if joins_movers(s, link):
            if is_direct(s, link):
                _join(s, link.a, link.b)
                s.direct_link_of[i] = 0
                s.vertices[link.a].valence += 1
                s.vertices[link.b].valence += 1
        elif not link.broken:
            mover = link.a if s.w[link.a] > 0.0 else link.b
            if s.vertices[mover].peeled:
                _join(s, mover, mover)


@kernel
def _join_sides(s: State, joint: Joint, state: JointState) -> int:
    """Returns one of their particles that moves, or `NONE`."""
    mover = NONE
    for anchor, side in ((joint.a, state.a), (joint.b, state.b)):
        for p in (anchor, NONE if side.rigid == NONE else first_point(s, side.rigid)):
            if p != NONE and s.w[p] > 0.0 and not joint.broken:
                mover = p if mover == NONE else mover
                _join(s, mover, p)
    return mover


@kernel
def _join_bodies(s: State, part: Part) -> None:
    """A rigid body is direct as a whole. An anchor on what is direct has no node of its own."""
    for i in indices(part.triangles):
        triangle = s.triangles[i]
        if s.mesh_choices[group_of_triangle(s, triangle)].direct_triangles:
            for p, q in (
                (triangle.a, triangle.b),
                (triangle.b, triangle.c),
                (triangle.c, triangle.a),
            ):
                _join(s, p, q)
    for k in indices(part.joints):
        s.joint_states[k].mover = _join_sides(s, s.joints[k], s.joint_states[k])
    for k in range(s.totals.anchors, len(s.anchors)):
        if s.anchors[k].rigid != NONE:
            _join(s, first_point(s, s.anchors[k].rigid), s.anchors[k].particle)
    for k in indices(part.rigids):
        points, direct = s.rigids[k].points, False
        for i in range(points.first, points.end):
            direct |= s.vertices[s.rigid_points[i].particle].direct
        for i in range(points.first, points.end if direct else 0):
            _join(s, first_point(s, k), s.rigid_points[i].particle)
    for k in range(s.totals.anchors, len(s.anchors)):
        anchor, mover = s.anchors[k], mover_of_anchor(s, s.anchors[k])
        anchor.row = NONE
        if mover != NONE:
            s.anchor_of[anchor.particle] = k if s.w[anchor.particle] > 0.0 else NONE
            _join(s, mover, anchor.particle)
            for i in range(anchor.members.first, anchor.members.end):
                _join(s, mover, s.anchor_members[i].particle)
    for i in indices(part.bends):
        mover = mover_of_bend(s, s.bends[i])
        for p in (s.bends[i].a, s.bends[i].b, s.bends[i].c):
            if mover != NONE:
                _join(s, mover, p)


@inline
def _needs_node(s: State, p: int) -> bool:
    return s.vertices[p].direct and s.node_of[p] == NONE and s.anchor_of[p] == NONE


@kernel
def _find_joint_component(s: State, state: JointState) -> None:
    """A soft body that is hinged to the world has no node but that of its turn."""
    turns = count_turn_nodes(s, state)
    state.component = NONE if state.mover == NONE else s.vertices[state.mover].component
    if turns > 0:
        state.component = new_component(s) if state.component == NONE else state.component
        s.components[state.component].nodes.end += turns


@kernel
def _number_nodes(s: State, part: Part) -> None:
    """Each path of links is numbered from an end, so that a chain's nodes are consecutive."""
    used = s.planned.nodes
    for p in indices(part.particles):
        vertex = s.vertices[p]
        if vertex.direct:
            root = find_root(s, p)
            vertex.component = new_component(s) if root == p else s.vertices[root].component
            s.components[vertex.component].nodes.end += s.rigid_of[p] == NONE and _needs_node(s, p)
    for k in indices(part.rigids):
        if s.rigids[k].inv_mass > 0.0 and s.vertices[first_point(s, k)].direct:
            component_at(s, first_point(s, k)).nodes.end += 2
    for k in indices(part.joints):
        _find_joint_component(s, s.joint_states[k])
    for k in range(s.planned.components, len(s.components)):
        used = place_span(s.components[k].nodes, used)
    resize(s.nodes, used)
    for only_ends in (True, False):
        for first in range(
            part.particles.first, part.particles.end if used > s.planned.nodes else 0
        ):
            p = first if s.vertices[first].valence <= 1 or not only_ends else NONE
            while p != NONE and _needs_node(s, p):
                vertex, here, p = s.vertices[p], p, NONE
                add_nodes(s, vertex.component, here)
                for e in range(vertex.edges.first, vertex.edges.end):
                    other = far_end(s.links[s.edges[e]], here)
                    if s.direct_link_of[s.edges[e]] != NONE and _needs_node(s, other):
                        p = other
    for k in indices(part.joints):
        add_turn_nodes(s, s.joint_states[k])


@inline
def _find_components(s: State, part: Part) -> bool:
    _join_links(s, part)
    _join_bodies(s, part)
    _number_nodes(s, part)
    for k in range(s.planned.components, len(s.components)):
        separate(s, k)
    return list_terms(s, part)


@inline
def _analyse_component(s: State, k: int) -> bool:
    """False if it is too dense, and its meshes are then marked so."""
    component, optional = s.components[k], False
    for i in range(component.nodes.first, component.nodes.end):
        if s.nodes[i].particle != NONE:
            choice = s.mesh_choices[s.group_of[s.nodes[i].particle]]
            optional |= choice.direct_links and not choice.watch_links
    optional &= component.triangles.end == component.triangles.first
    budget = UPDATES_PER_LINK * (component.links.end - component.links.first + 10)
    if analyse(s, k, budget if optional else NO_BUDGET):
        copy_pattern(s.systems[k].pattern, component.pattern)
        return True
    for i in range(component.nodes.first, component.nodes.end):
        if s.nodes[i].particle != NONE:
            s.mesh_choices[s.group_of[s.nodes[i].particle]].too_dense = True
    return False


@kernel
def plan_direct(s: State, part: Part) -> bool:
    """False if some array needs more room first."""
    done = False
    while not done:
        restore_lengths(s, s.planned)
        choose_solvers(s, part)
        if not _find_components(s, part):
            return False
        done = True
        for k in range(s.planned.components, len(s.components)):
            if direct_overflowed(s):
                return False
            done &= _analyse_component(s, k)
        if direct_overflowed(s):
            return False
    save_lengths(s, s.planned)
    return True
