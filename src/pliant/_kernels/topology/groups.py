"""Integrator groups: the components that stiff constraints join, found by union-find.

A group changes between first and second order as one.
"""

from math import inf

from pliant._compiler.lang import append, indices, inline, kernel
from pliant._layout.plan import Part
from pliant._layout.rows import NONE
from pliant._layout.solver_scratch import BLOCK, PINNED
from pliant._layout.state import State
from pliant._layout.tables import Link

SOFT = 0.1
"""Below this (angular frequency * substep) squared, a spring passes on no jolt."""


@inline
def is_stiff(s: State, link: Link) -> bool:
    return (link.stiffness * s.h + link.damping) * s.h * (s.w[link.a] + s.w[link.b]) > SOFT


@inline
def find_root(s: State, p: int) -> int:
    while s.vertices[p].root != p:
        above = s.vertices[s.vertices[p].root].root
        s.vertices[p].root = above
        p = above
    return p


@kernel
def unite(s: State, p: int, q: int) -> None:
    """Union by least index. Nothing is joined through a pin."""
    if s.w[p] > 0.0 and s.w[q] > 0.0:
        p, q = find_root(s, p), find_root(s, q)
        s.vertices[max(p, q)].root = min(p, q)


@kernel
def join_stiff(s: State, part: Part) -> None:
    for p in indices(part.particles):
        s.vertices[p].root = p
    for i in indices(part.links):
        link = s.links[i]
        if not link.broken and is_stiff(s, link):
            unite(s, link.a, link.b)
    for i in indices(part.constraint_edges):
        unite(s, s.constraint_edges[i].p, s.constraint_edges[i].q)
    for i in indices(part.anchor_members):
        unite(s, s.anchor_members[i].owner, s.anchor_members[i].particle)
    for k in indices(part.joints):
        if s.joints[k].b != NONE and not s.joints[k].broken:
            unite(s, s.joints[k].a, s.joints[k].b)
    for k in indices(part.areas):
        mover = NONE
        for i in range(s.area_states[k].members.first, s.area_states[k].members.end):
            mover = _join_on(s, mover, s.area_members[i].particle)
    for k in indices(part.shapes):
        mover = NONE
        for i in range(s.shape_states[k].members.first, s.shape_states[k].members.end):
            mover = _join_on(s, mover, s.shape_members[i].particle)


@inline
def _join_on(s: State, mover: int, p: int) -> int:
    """Join `p` to the last moving particle of a list, and return the new last one."""
    if mover != NONE:
        unite(s, mover, p)
    return p if s.w[p] > 0.0 else mover


@kernel
def find_groups(s: State, part: Part) -> None:
    """Add to `groups`, `group_of`, `ranges` and `blocks`, which already have room."""
    join_stiff(s, part)
    for p in indices(part.particles):
        leader = find_root(s, p)
        if s.w[p] == 0.0:
            s.group_of[p] = PINNED
        elif leader == p:
            s.group_of[p] = append(s.groups)
            group = s.groups[s.group_of[p]]
            group.can_impact = group.has_slack_mesh = group.swept = group.tethered = False
            group.h2, group.first_range = 0.0, NONE
        else:
            s.group_of[p] = s.group_of[leader]
        new_block = (p - part.particles.first) % BLOCK == 0
        if new_block:
            s.blocks[append(s.blocks)].first = len(s.ranges)
        if new_block or s.group_of[p] != s.group_of[p - 1] or s.rigid_of[p] != s.rigid_of[p - 1]:
            run = s.ranges[append(s.ranges)]
            run.first, run.group, run.rigid = p, s.group_of[p], s.rigid_of[p]
        s.ranges[len(s.ranges) - 1].end, s.blocks[len(s.blocks) - 1].end = p + 1, len(s.ranges)
    s.groups[PINNED].first_range = s.totals.first_pinned_range
    for r in range(len(s.ranges) - 1, s.totals.ranges - 1, -1):
        group = s.groups[s.ranges[r].group]
        s.ranges[r].next, group.first_range = group.first_range, r
        if s.ranges[r].rigid != NONE:
            body = s.rigids[s.ranges[r].rigid]
            body.group, body.range = s.ranges[r].group, r
    s.totals.first_pinned_range = s.groups[PINNED].first_range


@inline
def _on_loop(s: State, link: Link) -> bool:
    return not (s.vertices[link.a].peeled or s.vertices[link.b].peeled)


@kernel
def describe_groups(s: State, part: Part) -> None:
    for k in indices(part.areas):
        area_state, s.area_states[k].group = s.area_states[k], PINNED
        for i in range(area_state.members.first, area_state.members.end):
            area_state.group = max(area_state.group, s.group_of[s.area_members[i].particle])
    for k in indices(part.shapes):
        shape_state, s.shape_states[k].group = s.shape_states[k], PINNED
        for i in range(shape_state.members.first, shape_state.members.end):
            shape_state.group = max(shape_state.group, s.group_of[s.shape_members[i].particle])
    for i in indices(part.links):
        link = s.links[i]
        if not link.broken:
            group = s.groups[max(s.group_of[link.a], s.group_of[link.b])]
            group.tethered |= s.w[link.a] == 0.0 or s.w[link.b] == 0.0
            if is_stiff(s, link):
                group.can_impact |= s.direct_link_of[i] != NONE
                group.has_slack_mesh |= link.slack and (
                    s.direct_link_of[i] == NONE or _on_loop(s, link)
                )
    for i in indices(part.grab_members):
        s.groups[s.group_of[s.grab_members[i].particle]].can_impact = True
    for i in indices(part.anchor_members):  # which may be pinned, or have a joint
        s.groups[s.group_of[s.anchor_members[i].particle]].can_impact = True
    for k in range(s.totals.anchors, len(s.anchors)):
        if s.anchors[k].rigid != NONE:
            s.groups[s.rigids[s.anchors[k].rigid].group].can_impact = True
    for i in indices(part.bends):
        bend = s.bends[i]
        for p in (bend.a, bend.b, bend.c):
            s.groups[s.group_of[p]].can_impact |= bend.high < inf


@kernel
def join_soft(s: State, part: Part) -> None:
    for i in indices(part.links):
        if not s.links[i].broken:
            unite(s, s.links[i].a, s.links[i].b)


@kernel
def find_grab_masses(s: State, part: Part) -> None:
    """Find the mass that hangs from each grab, through soft springs too."""
    if part.grabs.first == part.grabs.end:
        return
    join_soft(s, part)
    for k in indices(part.grabs):
        grab_state = s.grab_states[k]
        held = NONE
        for i in range(grab_state.members.first, grab_state.members.end):
            if held == NONE or s.w[s.grab_members[i].particle] > 0.0:
                held = find_root(s, s.grab_members[i].particle)
        grab_state.mass = 0.0
        for p in indices(part.particles):
            if find_root(s, p) == held and not s.particles[p].anchor:
                grab_state.mass += s.particles[p].mass
