"""Lists what can collide."""

from math import inf

from pliant._compiler.lang import append, indices, inline, kernel, resize
from pliant._kernels.topology.groups import find_root
from pliant._layout.broad_phase import OWNS_A, OWNS_B
from pliant._layout.contact_scratch import HELD, STEERED, CollisionPoint
from pliant._layout.plan import Part
from pliant._layout.rows import NONE
from pliant._layout.state import State


@inline
def list_colliders(s: State, part: Part) -> None:
    _describe_points(s, part)
    _find_link_components(s, part)
    sum_up_surfaces(s, part.particles.first, part.particles.end)
    _list_outlines(s, part)
    _list_the_rest(s, part)


@kernel
def _describe(dot: CollisionPoint, p: int, body: int, obstacle: int) -> None:
    dot.body, dot.obstacle, dot.inner = body, obstacle, False
    dot.boundary, dot.exception, dot.owned, dot.asleep = NONE, NONE, False, False
    dot.lone, dot.on_rim, dot.before, dot.after = False, False, p, p
    dot.core_radius, dot.carried = 0.0, False


@kernel
def _describe_points(s: State, part: Part) -> None:
    for p in indices(part.particles):
        particle = s.particles[p]
        s.things[p] = particle.id if particle.body == NONE else s.bodies[particle.body].id
        dot = s.points[p]
        _describe(dot, p, particle.body, NONE)
        dot.steered = particle.body != NONE and s.bodies[particle.body].steered
        no_self_collision = particle.body != NONE and not s.bodies[particle.body].meets_itself
        dot.filter_group = STEERED if dot.steered else particle.body if no_self_collision else NONE
        if particle.body != NONE and s.bodies[particle.body].hold > 0.0:
            dot.filter_group = HELD
        s.friction[p], dot.restitution = particle.friction, particle.restitution
        dot.layer, dot.mask, dot.asleep = particle.layer, particle.mask, particle.asleep
        dot.core_radius = s.radius[p] - particle.radius
        dot.stickiness = particle.stickiness
        s.contact_totals.any_sleeper |= particle.asleep
    for i in indices(part.collision_exceptions):
        row, dot = s.collision_exceptions[i], s.points[s.collision_exceptions[i].particle]
        lapsed = row.link != NONE and s.links[row.link].broken
        if not (lapsed or (row.joint != NONE and s.joints[row.joint].broken)):
            s.next_exception[i], dot.exception = dot.exception, i
    for k in indices(part.rigids):
        members, core = s.shape_states[s.rigids[k].shape].members, s.rigids[k].core
        for i in range(members.first, members.end - 1 if core != NONE else 0):
            s.points[s.shape_members[i].particle].on_rim = True


@kernel
def _find_link_components(s: State, part: Part) -> None:
    """Components of the graph of rigid and solid links. They run through pins and sleepers."""
    for p in indices(part.particles):
        s.vertices[p].root = p
    for i in indices(part.links):
        link = s.links[i]
        if not link.broken and (link.stiffness == inf or link.solid):
            p, q = find_root(s, link.a), find_root(s, link.b)
            s.vertices[max(p, q)].root = min(p, q)
    for p in indices(part.particles):
        dot = s.points[p]
        dot.link_component = find_root(s, p)
        dot.lone = dot.body == NONE and dot.exception == NONE and s.radius[p] > 0.0
        if dot.link_component != p:
            dot.lone = s.points[dot.link_component].lone = False


@kernel
def sum_up_surfaces(s: State, first: int, end: int) -> None:
    totals = s.contact_totals
    shared, layers, masks = totals.shared_layers, totals.layers, totals.masks
    for p in range(first, end):
        shared &= s.points[p].layer & s.points[p].mask
        totals.any_sticky |= s.points[p].stickiness > 0.0
        if p >= len(s.particles) or not s.particles[p].anchor:
            layers, masks = layers | s.points[p].layer, masks | s.points[p].mask
    totals.shared_layers, totals.layers, totals.masks = shared, layers, masks


@kernel
def _add_collider(s: State, a: int, b: int, in_ring: bool) -> None:
    """An edge is as thick as its thinner end. A thicker end is left for a disc to own."""
    collider = s.colliders[append(s.colliders)]
    collider.a, collider.b, collider.owns = a, b, 0
    if in_ring or s.points[a].obstacle != NONE:
        s.points[a].after, s.points[b].before = b, a
    for p, bit in ((a, OWNS_A), (b, OWNS_B)):
        thin = s.radius[p] <= min(s.radius[a], s.radius[b])
        if thin and not (s.points[p].owned or s.points[p].on_rim or (in_ring and bit == OWNS_B)):
            s.points[p].owned = True
            collider.owns |= bit


@kernel
def list_obstacles(s: State) -> None:
    resize(s.colliders, 0)
    resize(s.boundaries, 0)
    for i in range(len(s.obstacle_points)):
        k, p = s.obstacle_points[i].owner, len(s.particles) + i
        dot, obstacle = s.points[p], s.obstacles[k]
        _describe(dot, p, NONE, k)
        s.things[p] = obstacle.id
        dot.steered, dot.filter_group, dot.stickiness = True, STEERED, obstacle.stickiness
        s.friction[p], dot.restitution = obstacle.friction, obstacle.restitution
        dot.layer, dot.mask, s.radius[p] = obstacle.layer, obstacle.mask, obstacle.radius
        if i == 0 or s.obstacle_points[i - 1].owner != k:
            s.obstacle_spans[k].first = p
        s.obstacle_spans[k].end = p + 1
    for k in range(len(s.obstacles)):
        boundary, points = s.boundaries[append(s.boundaries)], s.obstacle_spans[k]
        boundary.edges.first, boundary.closed = len(s.colliders), s.obstacles[k].closed
        for p in range(points.first, points.end):
            s.points[p].boundary = k
            if p + 1 < points.end:
                _add_collider(s, p, p + 1, boundary.closed)
            elif boundary.closed or p == points.first:
                _add_collider(s, p, points.first, boundary.closed)
        boundary.edges.end = len(s.colliders)


@kernel
def _list_outlines(s: State, part: Part) -> None:
    members, first = s.outline_members, part.outline_members.first
    for body in indices(part.bodies):
        s.body_boundaries[body] = NONE
    for i in indices(part.outline_members):
        owner = members[i].owner
        if i == 0 or s.outlines[owner].body != s.outlines[members[i - 1].owner].body:
            boundary = s.boundaries[append(s.boundaries)]
            boundary.edges.first, boundary.closed = len(s.colliders), True
        last = i + 1 == len(members) or members[i + 1].owner != owner
        _add_collider(s, members[i].particle, members[first if last else i + 1].particle, True)
        s.points[members[i].particle].boundary = s.body_boundaries[s.outlines[owner].body] = (
            len(s.boundaries) - 1
        )
        s.boundaries[len(s.boundaries) - 1].edges.end = len(s.colliders)
        first = i + 1 if last else first


@kernel
def _list_the_rest(s: State, part: Part) -> None:
    """Solid links, then discs. Particles within a body's outline meet only obstacles."""
    for i in indices(part.links):
        link = s.links[i]
        if (
            link.solid
            and not link.broken
            and (link.body == NONE or s.body_boundaries[link.body] == NONE)
        ):
            _add_collider(s, link.a, link.b, False)
    for p in indices(part.particles):
        dot = s.points[p]
        dot.inner = (
            dot.body != NONE and s.body_boundaries[dot.body] != NONE and dot.boundary == NONE
        )
        k = s.frame_of[p]
        dot.inner &= k == NONE or s.rigids[k].core != p
        meets_any = (s.radius[p] > 0.0 and not dot.inner) or len(s.obstacles) > 0
        if meets_any and not (
            dot.owned or dot.on_rim or s.particles[p].anchor or (dot.inner and k != NONE)
        ):
            _add_collider(s, p, p, False)
