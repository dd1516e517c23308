"""Sorts the direct constraints by component, and declares their rows of the Jacobian."""

from math import inf

from pliant._compiler.lang import indices, inline, kernel, resize
from pliant._kernels.direct.bends import bend_row_count
from pliant._kernels.direct.jacobian import declare_members, declare_rows, is_plain, new_row
from pliant._kernels.direct.links import row_count
from pliant._kernels.joints.plan import declare_joint
from pliant._kernels.rigid.pose import first_point
from pliant._kernels.topology.graph import far_end
from pliant._kernels.topology.solver_choice import group_of_triangle
from pliant._layout.direct_scratch import Component
from pliant._layout.plan import Part
from pliant._layout.rows import NONE
from pliant._layout.solver_scratch import AnchorState
from pliant._layout.span import Span
from pliant._layout.state import State
from pliant._layout.tables import Bend


@kernel
def mover_of_anchor(s: State, anchor: AnchorState) -> int:
    """A member that moves, if all that do are direct."""
    mover = NONE if anchor.rigid == NONE else first_point(s, anchor.rigid)
    for i in range(anchor.members.first, anchor.members.end if mover == NONE else 0):
        p = s.anchor_members[i].particle
        if s.w[p] > 0.0:
            mover = p if mover == NONE else mover
            if not s.vertices[p].direct:
                return NONE
    return mover


@kernel
def mover_of_bend(s: State, bend: Bend) -> int:
    """An end that moves, if all that do are direct."""
    mover = NONE
    for p in (bend.a, bend.b, bend.c):
        if s.w[p] > 0.0:
            if not s.vertices[p].direct:
                return NONE
            mover = p
    return mover


@inline
def place_span(span: Span, used: int) -> int:
    """For a counting sort: turn the count in `end` into an empty span, and return the next free."""
    span.first, span.end, used = used, used, used + span.end
    return used


@inline
def _take(span: Span) -> int:
    span.end += 1
    return span.end - 1


@inline
def component_at(s: State, p: int) -> Component:
    return s.components[s.vertices[p].component]


@kernel
def _sort_terms(s: State, part: Part, placing: bool) -> None:
    """Count each component's terms, or put them in their places."""
    any_direct = len(s.components) > s.planned.components
    for i in range(part.links.first, part.links.end if any_direct else 0):
        link = s.links[i]
        mover = link.a if s.w[link.a] > 0.0 else link.b
        to_pin = not link.broken and min(s.w[link.a], s.w[link.b]) == 0.0
        if s.direct_link_of[i] != NONE or (to_pin and s.vertices[mover].direct):
            s.direct_link_of[i] = t = _take(component_at(s, mover).links)
            if placing:
                own = s.direct_links[t]
                own.link, own.a, own.b = i, mover, far_end(link, mover)
    for i in indices(part.bends):
        mover = mover_of_bend(s, s.bends[i])
        t = _take(part.swept_bends if mover == NONE else component_at(s, mover).bends)
        if placing:
            s.bend_states[t].bend = i
    for i in indices(part.triangles):
        triangle = s.triangles[i]
        if s.mesh_choices[group_of_triangle(s, triangle)].direct_triangles:
            mover = triangle.a if s.w[triangle.a] > 0.0 else triangle.b
            t = _take(component_at(s, mover if s.w[mover] > 0.0 else triangle.c).triangles)
            if placing:
                s.direct_triangles[t].triangle = i
    for k in range(s.totals.anchors, len(s.anchors)):
        mover = mover_of_anchor(s, s.anchors[k])
        if mover != NONE and s.w[s.anchors[k].particle] == 0.0:
            t = _take(component_at(s, mover).pins)
            if placing:
                s.direct_pins[t] = k
    for k in indices(part.joints):
        if s.joint_states[k].component != NONE:
            t = _take(s.components[s.joint_states[k].component].joints)
            if placing:
                s.direct_joints[t] = k


@kernel
def _declare_terms(s: State, component: Component) -> None:
    component.rows.first = len(s.jacobian_rows)
    for t in range(component.links.first, component.links.end):
        own = s.direct_links[t]
        link = s.links[own.link]
        if NONE != s.node_of[own.b] < s.node_of[own.a]:
            own.a, own.b = own.b, own.a
        own.node_a, own.node_b = s.node_of[own.a], s.node_of[own.b]
        own.length, own.stiffness = link.length, link.stiffness
        own.plain, own.reeled = is_plain(s, own.a) & is_plain(s, own.b), link.reel_force < inf
        watched = s.mesh_choices[s.group_of[own.a]].watch_links and not s.vertices[own.a].peeled
        own.thread = watched and link.slack and link.stiffness == inf
        count = row_count(own, link.slack)
        own.row = declare_rows(s, count, own.a, own.b, own.b) if count > 0 else NONE
    for t in range(component.bends.first, component.bends.end):
        bend = s.bends[s.bend_states[t].bend]
        s.bend_states[t].row = declare_rows(s, bend_row_count(bend), bend.a, bend.b, bend.c)
    for t in range(component.triangles.first, component.triangles.end):
        triangle = s.triangles[s.direct_triangles[t].triangle]
        s.direct_triangles[t].row = declare_rows(s, 1, triangle.a, triangle.b, triangle.c)
    for t in range(component.pins.first, component.pins.end):
        s.anchors[s.direct_pins[t]].row = len(s.jacobian_rows)
        for _ in range(2):
            declare_members(s, new_row(s), s.anchors[s.direct_pins[t]])
    for t in range(component.joints.first, component.joints.end):
        declare_joint(s, s.direct_joints[t])
    component.rows.end = len(s.jacobian_rows)


@inline
def list_terms(s: State, part: Part) -> bool:
    """False if some array needs more room first."""
    links, bends, triangles = s.planned.direct_links, part.bends.first, part.triangles.first
    pins, joints, part.swept_bends.end = part.particles.first, part.joints.first, 0
    _sort_terms(s, part, False)
    for k in range(s.planned.components, len(s.components)):
        component = s.components[k]
        links, bends = place_span(component.links, links), place_span(component.bends, bends)
        triangles, pins = (
            place_span(component.triangles, triangles),
            place_span(component.pins, pins),
        )
        joints = place_span(component.joints, joints)
    place_span(part.swept_bends, bends)
    if not resize(s.direct_links, links) & resize(s.winches, links):
        return False
    _sort_terms(s, part, True)
    for k in range(s.planned.components, len(s.components)):
        _declare_terms(s, s.components[k])
    return True
