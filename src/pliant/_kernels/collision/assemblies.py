"""Assemblies: what goes through a one-way obstacle as a whole, so that no part is left behind.

One is a body, a piece of a cut rope or cloth, loose particles that are tied together, or bodies
that joints hold. A link between two bodies does not make them one, or a hero who trailed a rope
through a ledge could never land on it. Its segments leave no gap that an obstacle could lie in.
"""

from pliant._compiler.lang import append, inline, kernel, overflowed, resize
from pliant._kernels.collision.boundaries import boundary_of_body
from pliant._kernels.collision.obstacles import is_one_way
from pliant._kernels.topology.groups import find_root
from pliant._layout.rows import NONE
from pliant._layout.state import State


@kernel
def _add_segment(s: State, a: int, b: int, in_outline: bool) -> None:
    segment = s.segments[append(s.segments)]
    segment.a, segment.b, segment.in_outline = a, b, in_outline
    p, q = find_root(s, a), find_root(s, b)
    s.vertices[max(p, q)].root = min(p, q)


@kernel
def _add_tie(s: State, p: int, q: int) -> None:
    """For two particles of a constraint. A body's outline stands for all that is within it."""
    first, second = s.particles[p], s.particles[q]
    free = not (first.anchor or first.pinned or second.anchor or second.pinned)
    if free and first.body == second.body and boundary_of_body(s, p) == NONE:
        _add_segment(s, p, q, False)


@inline
def _add_surfaces(s: State) -> None:
    for e in range(len(s.colliders)):
        a, b = s.colliders[e].a, s.colliders[e].b
        if a < len(s.particles) and not s.points[a].inner:
            k = s.points[a].boundary
            _add_segment(s, a, b, k != NONE and e < s.boundaries[k].edges.end)
    for p in range(len(s.particles)):
        k = boundary_of_body(s, p)
        if k != NONE:
            own, other = find_root(s, p), find_root(s, s.colliders[s.boundaries[k].edges.first].a)
            s.vertices[max(own, other)].root = min(own, other)


@inline
def _add_constraints(s: State) -> None:
    for i in range(len(s.links)):
        if not (s.links[i].broken or s.links[i].solid):
            _add_tie(s, s.links[i].a, s.links[i].b)
    for i in range(len(s.constraint_edges)):
        _add_tie(s, s.constraint_edges[i].p, s.constraint_edges[i].q)
    for i in range(1, len(s.shape_members)):
        if s.shape_members[i - 1].owner == s.shape_members[i].owner:
            _add_tie(s, s.shape_members[i - 1].particle, s.shape_members[i].particle)


@inline
def _add_joints(s: State) -> None:
    """From one anchor to the other, and to their bodies. `first_segment` marks them meanwhile."""
    for k in range(len(s.joints)):
        joint = s.joints[k]
        if joint.b != NONE and not joint.broken:
            _add_segment(s, joint.a, joint.b, False)
            s.assemblies[joint.a].first_segment = s.assemblies[joint.b].first_segment = k
    for i in range(len(s.anchor_members)):
        member = s.anchor_members[i]
        if s.assemblies[member.owner].first_segment != NONE and member.weight > 0.0:
            _add_segment(s, member.owner, member.particle, False)


@inline
def _gather_at_roots(s: State) -> None:
    for p in range(len(s.particles)):
        own = s.assemblies[p]
        own.root, own.first_segment, own.next_thing = find_root(s, p), NONE, NONE
        if own.root != p and (
            s.things[p] != s.things[p - 1] or own.root != s.assemblies[p - 1].root
        ):
            root = s.assemblies[own.root]
            own.next_thing, root.next_thing = root.next_thing, p
    for k in range(len(s.segments)):
        root = s.assemblies[s.assemblies[s.segments[k].a].root]
        s.segments[k].next, root.first_segment = root.first_segment, k


@kernel
def list_assemblies(s: State) -> bool:
    """Part of the plan, if any obstacle is one-way. False if some array needs more room first."""
    wanted = False
    for k in range(len(s.obstacles)):
        wanted |= is_one_way(s.obstacles[k])
    resize(s.segments, 0)
    if not resize(s.assemblies, len(s.particles) if wanted else 0):
        return False
    if wanted:
        for p in range(len(s.particles)):
            s.vertices[p].root, s.assemblies[p].first_segment = p, NONE
        _add_surfaces(s)
        _add_constraints(s)
        _add_joints(s)
        if overflowed(s.segments):
            return False
        _gather_at_roots(s)
    return True
