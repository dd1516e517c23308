"""Finds each list-like constraint's span of members, which are stored in their owners' order."""

from pliant._compiler.lang import append, indices, kernel, vec
from pliant._kernels.maths import TINY, dot
from pliant._kernels.spans import empty, extend
from pliant._layout.plan import Part
from pliant._layout.rows import NONE
from pliant._layout.state import State


@kernel
def span_members(s: State, kept: Part) -> None:
    """For all that follows this part."""
    for k in range(kept.areas.end, len(s.area_states)):
        empty(s.area_states[k].members)
    for i in range(kept.area_members.end, len(s.area_members)):
        extend(s.area_states[s.area_members[i].owner].members, i)
    for k in range(kept.shapes.end, len(s.shape_states)):
        empty(s.shape_states[k].members)
    for i in range(kept.shape_members.end, len(s.shape_members)):
        extend(s.shape_states[s.shape_members[i].owner].members, i)
    for k in range(kept.grabs.end, len(s.grab_states)):
        empty(s.grab_states[k].members)
    for i in range(kept.grab_members.end, len(s.grab_members)):
        extend(s.grab_states[s.grab_members[i].owner].members, i)
    for k in range(len(s.paths)):
        empty(s.paths[k])
    for i in range(len(s.waypoints)):
        extend(s.paths[s.waypoints[i].owner], i)


@kernel
def find_anchor_masses(s: State, part: Part) -> None:
    """An anchor's inverse mass is sum(weight^2 w). Those that share a particle split its mass."""
    for i in indices(part.anchor_members):
        s.uses[s.anchor_members[i].particle] = 0
    for i in indices(part.anchor_members):
        s.uses[s.anchor_members[i].particle] += 1
    for i in indices(part.anchor_members):
        member = s.anchor_members[i]
        if i == 0 or member.owner != s.anchor_members[i - 1].owner:
            anchor = s.anchors[append(s.anchors)]
            anchor.members.first, anchor.particle, anchor.inv_mass = i, member.owner, 0.0
            anchor.rigid = NONE
        anchor = s.anchors[len(s.anchors) - 1]
        anchor.members.end = i + 1
        anchor.inv_mass += (
            member.weight * member.weight * s.w[member.particle] * s.uses[member.particle]
        )
        if not s.particles[member.owner].pinned:
            s.w[member.owner], s.motion[member.owner].mass = (
                anchor.inv_mass,
                1.0 / (anchor.inv_mass + TINY),
            )


@kernel
def find_shape_masses(s: State, part: Part) -> None:
    """The mass, centre and moment of inertia of each rest shape."""
    for k in indices(part.shapes):
        shape_state = s.shape_states[k]
        shape_state.mass, shape_state.inertia, moment = 0.0, 0.0, vec(0.0, 0.0)
        (
            shape_state.moves,
            shape_state.overlaps,
            shape_state.inverted,
            shape_state.inverted_substeps,
        ) = False, False, 0.0, 0
        for i in range(shape_state.members.first, shape_state.members.end):
            member = s.shape_members[i]
            if s.w[member.particle] > 0.0:
                shape_state.moves, s.shape_of[member.particle] = True, k
            shape_state.mass += s.motion[member.particle].mass
            moment += member.rest * s.motion[member.particle].mass
        shape_state.center = moment / shape_state.mass
        for i in range(shape_state.members.first, shape_state.members.end):
            member = s.shape_members[i]
            arm = member.rest - shape_state.center
            shape_state.inertia += s.motion[member.particle].mass * dot(arm, arm)


@kernel
def assign_grabs(s: State, part: Part) -> None:
    """A grab on one particle of a direct system goes into its matrix."""
    for k in indices(part.grabs):
        grab_state = s.grab_states[k]
        members, node = grab_state.members, NONE
        if members.end == members.first + 1:  # one that holds liquid has none
            node = s.node_of[s.grab_members[members.first].particle]
        grab_state.in_system = node != NONE and s.nodes[node].grab == s.nodes[node].rigid == NONE
        if grab_state.in_system:
            s.nodes[node].grab = k


@kernel
def find_shared_members(s: State, part: Part) -> None:
    """Areas, and shapes, can be shared out among threads if no particle is in two."""
    for p in indices(part.particles):
        s.uses[p] = 0
    for i in indices(part.area_members):
        s.totals.shared_members |= s.uses[s.area_members[i].particle] == 1
        s.uses[s.area_members[i].particle] = 1
    for i in indices(part.shape_members):
        s.totals.shared_members |= s.uses[s.shape_members[i].particle] == 2
        s.uses[s.shape_members[i].particle] = 2
