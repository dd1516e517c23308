"""Anchors, which let a link or a joint take hold of any point of a body."""

from typing import Any

import numpy as np

from pliant._base.check import Floats, Ints
from pliant._base.geometry import along_segments, dot, norm, rolled, windings
from pliant._base.rings import as_array, as_ring, convex_hull
from pliant._base.segments import come_within
from pliant._layout.rows import NONE
from pliant._world.handles.scope import Scope

NEGLIGIBLE = 1e-4
"""Particles that would count for less than this share of the nearest are left out."""


def blend_weights(positions: Floats, masses: Floats, point: Floats, spread: float) -> Floats:
    """Weights that blend the positions into the point, favouring those within `spread` of it.

    This is a moving least-squares fit, so a pull on the point spreads out and raises no spike.
    """
    arms = positions - point
    far = dot(arms, arms) / spread**2
    closeness = np.exp(far.min() - far)
    near = masses * np.where(closeness < NEGLIGIBLE, 0, closeness)
    near /= near.sum()
    middle = near @ arms
    arms = arms - middle
    slope = np.linalg.pinv((arms.T * near) @ arms, rcond=1e-6) @ middle
    return near * (1 - arms @ slope)


def host_anchor(scope: Scope, anchor: int, hosts: Ints, weights: Floats) -> None:
    used, particles = weights != 0, scope.store["particles"]
    hosts, weights = hosts[used], weights[used]
    scope.store.add("anchor_members", len(hosts), owner=anchor, particle=hosts, weight=weights)
    particles["mass"][anchor] = 1 / (weights**2 / particles["mass"][hosts]).sum()
    refresh_anchors(scope, anchor)


def refresh_anchors(scope: Scope, rows: Any) -> None:
    """Recompute the free anchors that are among these particles, or that are blends of them."""
    members, particles = scope.store["anchor_members"].rows, scope.store["particles"]
    if not len(members):
        return
    owners = members["owner"]
    stale = owners[np.isin(owners, rows) | np.isin(members["particle"], rows)]
    members = members[np.isin(owners, stale) & ~particles["pinned"][owners]]
    for name in ("position", "previous", "velocity"):
        column = particles[name]
        column[members["owner"]] = 0
        np.add.at(
            column, members["owner"], column[members["particle"]] * members["weight"][:, None]
        )


def distribute_to_hosts(scope: Scope, rows: Any, pushes: Floats) -> tuple[Any, Floats]:
    """Replace impulses or forces on anchors with weighted ones on their host particles."""
    if not scope.store["particles"]["anchor"][rows].any():
        return rows, pushes
    members, total = scope.store["anchor_members"], np.zeros((len(scope.store["particles"]), 2))
    np.add.at(total, rows, pushes)
    np.add.at(total, members["particle"], total[members["owner"]] * members["weight"][:, None])
    total[members["owner"]] = 0
    pushed = np.flatnonzero(total.any(axis=1))
    return pushed, total[pushed]


def host_body(scope: Scope, particle: int) -> int:
    """The body that a particle belongs to, or that it is an anchor of."""
    particles, members = scope.store["particles"], scope.store["anchor_members"]
    if particles["anchor"][particle]:
        particle = members["particle"][members["owner"] == particle][0]
    return int(particles["body"][particle])


def add_collision_exceptions(scope: Scope, links: Ints) -> None:
    """Turn off contacts that would fight these links, which hold particles inside a body."""
    table, particles = scope.store["links"], scope.store["particles"]
    a, b = table["a"][links].astype(np.intp), table["b"][links].astype(np.intp)
    if len(scope.store["carried_pins"]):
        _add_exceptions_at_obstacles(scope, links)
    apart = particles["body"][a] != particles["body"][b]
    if not np.count_nonzero(apart) and not len(scope.store["anchor_members"]):
        return
    anchored = particles["anchor"][a] | particles["anchor"][b]
    overlapping = table["length"][links] < particles["radius"][a] + particles["radius"][b]
    for link in links[anchored | (overlapping & apart)]:
        ends = table["a"][link], table["b"][link]
        add_exceptions_between(scope, *ends, table["length"][link], link=link)


def _add_exceptions_at_obstacles(scope: Scope, links: Ints) -> None:
    """For what hangs from a point of an obstacle."""
    table, particles, pins = (scope.store[name] for name in ("links", "particles", "carried_pins"))
    carriers = dict(zip(pins["owner"].tolist(), pins["obstacle"].tolist(), strict=True))
    for end, far_end in ("ab", "ba"):
        for link in links[np.isin(table[end][links], pins["owner"])]:
            pin, other = int(table[end][link]), table[far_end][link]
            obstacle, point = scope.handle("obstacles", carriers[pin]), particles["position"][pin]
            a, b = _edges_of(obstacle)
            depth = along_segments(point, a, b)[1].min()
            inside = obstacle.closed and windings(point, a, b).sum()
            depth = obstacle.radius + (depth if inside else -depth)
            rows = _held_within(scope, other, depth, table["length"][link])
            scope.store.add(
                "collision_exceptions", len(rows), link=link, particle=rows, obstacle=carriers[pin]
            )


def _edges_of(obstacle: Any) -> tuple[Floats, Floats]:
    line = obstacle.points
    return line, rolled(line, -1) if obstacle.closed else np.vstack([line[1:], line[-1]])


def add_exceptions_between(scope: Scope, a: int, b: int, length: float, **owner: int) -> None:
    """For two particles that the `link` or the `joint` keeps so far apart."""
    for end, other in ((a, b), (b, a)):
        body = host_body(scope, end)
        if scope.store["particles"]["anchor"][end]:
            rows = _held_inside(scope, body, end, other, length)
        else:
            rows = _held_against(scope, end, other, length)
        loose = end if body == NONE else NONE
        scope.store.add(
            "collision_exceptions", len(rows), particle=rows, body=body, loose=loose, **owner
        )


def _held_against(scope: Scope, end: int, other: int, length: float) -> Ints:
    """The particles of `other`'s body that the link holds within the radius of `end`."""
    particles, closed = scope.store["particles"], scope.store["outlines"]["body"]
    body, tied_to = particles["body"][other], particles["body"][end]
    # Between an outline and a rope, exempt the rope, so that the outline stays closed.
    if body == NONE or (body in closed and tied_to != NONE and tied_to not in closed):
        return np.empty(0, np.intp)
    rows = np.flatnonzero(particles["body"] == body)
    within = 1.5 * particles["radius"][[end, other]].sum() - length
    rest = particles["rest_position"]
    return rows[norm(rest[rows] - rest[other]) < within]  # type: ignore[no-any-return]


def _hull_of_sheet(scope: Scope, body: int) -> list[Floats]:
    """A cloth has no outline, but what is tied to its middle would be caught in its threads."""
    if body not in scope.store["faces"]["body"]:
        return []
    particles = scope.store["particles"]
    return [as_array(convex_hull(as_ring(particles["position"][particles["body"] == body])))]


def _held_inside(scope: Scope, body: int, anchor: int, other: int, length: float) -> Ints:
    particles = scope.store["particles"]
    if host_body(scope, other) == body:
        return np.empty(0, np.intp)
    point, depth = particles["position"][anchor], 0.0
    rings = scope.handle("bodies", body)._rings or _hull_of_sheet(scope, body)
    if rings:
        a, b = np.concatenate(rings), np.concatenate([np.roll(ring, -1, axis=0) for ring in rings])
        depth = along_segments(point, a, b)[1].min() * (windings(point, a, b).sum() != 0)
    skin = particles["radius"][particles["body"] == body].max()
    return _held_within(scope, other, depth + skin, length)


def _held_within(scope: Scope, other: int, depth: float, length: float) -> Ints:
    """Those of `other`'s thing that a link holds under a surface, from a point so deep below it."""
    particles, other_body = scope.store["particles"], host_body(scope, other)
    rows = (
        np.array([other]) if other_body == NONE else np.flatnonzero(particles["body"] == other_body)
    )
    within = 1.5 * (depth + particles["radius"][rows].max()) - length
    if other_body in scope.store["outlines"]["body"]:
        return rows if within > 0 else rows[:0]
    source = (
        other
        if not particles["anchor"][other]
        else rows[norm(particles["position"][rows] - particles["position"][other]).argmin()]
    )
    rest = particles["rest_position"]
    return rows[norm(rest[rows] - rest[source]) < within]  # type: ignore[no-any-return]


def add_obstacle_exceptions(scope: Scope, joint: int, body: Any, obstacle: Any) -> None:
    """A body passes through an obstacle that it is joined to, if the two touch already."""
    rings, members, (p, q) = body._rings, body._members, _edges_of(obstacle)
    a, b = (rings[0], rolled(rings[0], -1)) if rings else (members["position"],) * 2
    inside = windings(p[0], a, b).sum() or (obstacle.closed and windings(a[0], p, q).sum())
    if inside or come_within(1.5 * members["radius"].max() + obstacle.radius, a, b, p, q):
        rows = body._part_rows("particles")
        scope.store.add(
            "collision_exceptions", len(rows), joint=joint, particle=rows, obstacle=obstacle._row
        )
