"""Turns what the points have found into pairs."""

from math import inf

from pliant._compiler.lang import (
    append,
    inline,
    kernel,
    lowest_bit,
    matches,
    parallel_for,
    resize,
    scratch,
    stage,
)
from pliant._compiler.lang.tables import clear_row
from pliant._kernels.collision.aabb import listed, may_collide, moves, query_box
from pliant._kernels.collision.bvh import begin_search, new_search, next_branch, sort_found
from pliant._kernels.collision.filter import radius_between
from pliant._kernels.maths import (
    vmax,
)
from pliant._layout.broad_phase import PointQuery
from pliant._layout.pairs import Pair
from pliant._layout.rows import NONE
from pliant._layout.scheduler import FEW_ROWS
from pliant._layout.state import State

new_query = scratch(PointQuery)


@inline
def set_allowance(s: State, pair: Pair) -> None:
    most = vmax(
        s.points[pair.p].allowed_overlap,
        vmax(s.points[pair.a].allowed_overlap, s.points[pair.b].allowed_overlap),
    )
    pair.allowed_overlap = most.y if pair.fixed else most.x


@inline
def _open_pair(s: State, pair: Pair, p: int, a: int, b: int, owns: int) -> None:
    pair.p, pair.a, pair.b, pair.owns, pair.radius = p, a, b, owns, radius_between(s, p, a, b)
    pair.fixed = s.w[p] == 0.0 or s.w[a] + s.w[b] == 0.0
    pair.impulse, pair.allowed_overlap, pair.direct_contact, pair.near = 0.0, 0.0, NONE, False
    pair.friction_drift = 0.0
    if s.any_allowance:
        set_allowance(s, pair)


@kernel
def add_pair(s: State, p: int, a: int, b: int, owns: int) -> bool:
    """False if the two pass through each other."""
    collides = radius_between(s, p, a, b) >= 0.0
    if collides:
        _open_pair(s, s.pairs[append(s.pairs)], p, a, b, owns)
    return collides


@kernel
def _open_pairs(s: State, first: int, end: int) -> None:
    for p in range(first, end):
        own = s.neighbours[p]
        for k in range(0 if own.crowded else listed(own.colliders)):
            collider = s.colliders[own.colliders[k]]
            _open_pair(s, s.pairs[own.first_pair + k], p, collider.a, collider.b, collider.owns)


@kernel
def list_near(s: State, p: int, known: PointQuery, still: bool) -> None:
    """Fill `found`, in order, with the colliders that a point may meet and `known` would not."""
    resize(s.found, 0)
    search, query, (low, high) = new_search(), s.queries[p], query_box(s.queries[p])
    begin_search(s, search, low, high, s.points[p].filter_group, still)
    number = next_branch(s, search, 0)
    while number != NONE:
        hits = may_collide(s, p, query, number) & ~may_collide(s, p, known, number)
        hits &= -1 if still else s.bvh_nodes[number].movers
        while hits != 0:
            s.found[append(s.found)] = s.bvh_leaves[number].colliders[lowest_bit(hits)]
            hits &= hits - 1
        number = next_branch(s, search, 0)
    sort_found(s)


@kernel
def _pair_crowded(s: State, p: int) -> None:
    """Search again, for all but the grains that its list did hold."""
    nowhere = new_query()
    clear_row(nowhere)
    nowhere.low_x = inf
    list_near(s, p, nowhere, moves(s, p))
    for f in range(len(s.found)):
        collider = s.colliders[s.found[f]]
        if not matches(s.neighbours[p].grains, collider.a):
            add_pair(s, p, collider.a, collider.b, collider.owns)


@stage("neighbours")
def list_pairs(s: State) -> None:
    count, grains, crowded = 0, 0, False
    for p in range(len(s.x) - 1):
        own = s.neighbours[p]
        own.first_grain_pair, grains = grains, grains + listed(own.grains)
        own.first_pair, crowded = count, crowded | own.crowded
        count += 0 if own.crowded else listed(own.colliders)
    s.neighbours[len(s.x) - 1].first_grain_pair = grains
    resize(s.grain_pairs, grains)
    if resize(s.pairs, count):
        parallel_for(s, _open_pairs, len(s.x) - 1 if count > 0 else 0, FEW_ROWS)
        for p in range(len(s.x) - 1 if crowded else 0):
            if s.neighbours[p].crowded:
                _pair_crowded(s, p)
