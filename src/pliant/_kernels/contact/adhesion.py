"""Adhesion: sticky contacts can pull, as in a cohesive zone of constant strength (Dugdale's).

A contact that begins a substep closed, to within `RANGE`, is a bond. The bonds between two things
share the greater stickiness F equally, so each of n has

    -F / n <= normal force,    |friction| <= mu (normal force + F / n)

One that cannot hold opens and leaves its share to the rest. So a thing peels, and holds F in all
however finely it is meshed.
"""

from pliant._compiler.lang import append, inline, kernel, overflowed, resize, stage, vec
from pliant._kernels.collision.aabb import NEAR
from pliant._kernels.contact.bounds import meets_walls, nearer_wall
from pliant._kernels.contact.setup import contact_distance, wall_slot
from pliant._kernels.maths import closest_t, dot, norm
from pliant._layout.broad_phase import OWNS_A, OWNS_B
from pliant._layout.pairs import Pair
from pliant._layout.rows import NONE
from pliant._layout.state import State
from pliant._layout.tables import BOUNDS

RANGE = NEAR
"""As a share of the skins of what can move. The broad phase finds no wider gap for certain."""


@inline
def bonds_overflowed(s: State) -> bool:
    full = overflowed(s.bonds) | overflowed(s.bond_groups) | overflowed(s.first_bond_group)
    return full | overflowed(s.pair_adhesions) | overflowed(s.wall_adhesions)


@inline
def stickiness_between(s: State, pair: Pair) -> float:
    """Nothing sticks to itself."""
    edge = max(s.points[pair.a].stickiness, s.points[pair.b].stickiness)
    return max(s.points[pair.p].stickiness, edge) * (s.things[pair.p] != s.things[pair.a])


@inline
def _skin(s: State, p: int) -> float:
    return s.radius[p] - s.points[p].core_radius if p < len(s.particles) else 0.0


@inline
def _is_closed(s: State, pair: Pair) -> bool:
    gap, edge = s.start[pair.p] - s.start[pair.a], s.start[pair.b] - s.start[pair.a]
    t, distance = closest_t(gap, edge), contact_distance(s, pair)
    gap -= edge * t
    fall = norm(s.settings.gravity) * s.h * s.h  # for a point of no radius
    if norm(gap) > distance + RANGE * (_skin(s, pair.p) + _skin(s, pair.a) + fall):
        return False
    if 0.0 < t < 1.0 or pair.a == pair.b:
        return True
    # A corner counts only if no edge at it is nearer, or it would pull sideways.
    end, closed = pair.a if t == 0.0 else pair.b, pair.owns & (OWNS_A if t == 0.0 else OWNS_B) != 0
    for q in (s.points[end].before, s.points[end].after):
        closed &= dot(s.start[q] - s.start[end], gap) <= 0.0
    return closed


@kernel
def _add_bond(s: State, slot: int, p: int, other: int, stickiness: float) -> None:
    """Between the thing of particle `p` and that of this id."""
    key = len(s.bodies) + p if s.points[p].body == NONE else s.points[p].body
    g = s.first_bond_group[key]
    while g != NONE and s.bond_groups[g].other != other:
        g = s.bond_groups[g].next
    if g == NONE:
        g = append(s.bond_groups)
        group = s.bond_groups[g]
        group.other, group.count = other, 0
        if not overflowed(s.bond_groups):
            group.next, s.first_bond_group[key] = s.first_bond_group[key], g
    s.bond_groups[g].count += 1
    bond = s.bonds[append(s.bonds)]
    bond.slot, bond.group, bond.stickiness = slot, g, stickiness


@inline
def _bond_pairs(s: State) -> None:
    for i in range(len(s.scalar_pairs)):
        pair = s.pairs[s.scalar_pairs[i]]
        stickiness = stickiness_between(s, pair)
        if (
            stickiness > 0.0
            and s.w[pair.p] + s.w[pair.a] + s.w[pair.b] > 0.0
            and _is_closed(s, pair)
        ):
            p, q = pair.p, pair.a
            if p >= len(s.particles) or (q < len(s.particles) and s.things[q] < s.things[p]):
                p, q = q, p
            _add_bond(s, s.scalar_pairs[i], p, s.things[q], stickiness)


@inline
def _bond_walls(s: State) -> None:
    for p in range(len(s.particles) if s.settings.bounded else 0):
        stickiness, k = s.points[p].stickiness, s.rigid_of[p]
        if stickiness == 0.0 or s.w[p] == 0.0 or s.radius[p] == 0.0:
            continue
        for axis in range(2 if k == NONE or meets_walls(s, s.rigids[k], p) else 0):
            normal, least = nearer_wall(s, p, vec(1.0 - axis, 0.0 + axis))
            if dot(normal, s.start[p]) <= least + RANGE * _skin(s, p):
                _add_bond(s, ~wall_slot(p, normal), p, BOUNDS, stickiness)


@inline
def _clear_bonds(s: State) -> bool:
    """False if some array needs more room first."""
    fits = resize(s.first_bond_group, len(s.bodies) + len(s.particles))
    fits &= resize(s.pair_adhesions, len(s.pairs))
    if not fits & resize(s.wall_adhesions, 4 * len(s.particles) * s.settings.bounded):
        return False
    for adhesions in (s.pair_adhesions, s.wall_adhesions):
        for slot in range(len(adhesions)):
            adhesions[slot] = 0.0
    for key in range(len(s.first_bond_group)):
        s.first_bond_group[key] = NONE
    resize(s.bonds, 0)
    resize(s.bond_groups, 0)
    return True


@stage("contacts")
def find_bonds(s: State) -> bool:
    """Give each contact its adhesion for this substep. False if some array needs more room."""
    if not s.contact_totals.any_sticky:
        return True
    if not _clear_bonds(s):
        return False
    _bond_pairs(s)
    _bond_walls(s)
    for k in range(len(s.bonds)):
        bond = s.bonds[k]
        share = bond.stickiness / s.bond_groups[bond.group].count
        if bond.slot >= 0:
            s.pair_adhesions[bond.slot] = share
        else:
            s.wall_adhesions[~bond.slot] = share
    return not bonds_overflowed(s)
