"""Walks through a tree with a box, which may be swept along a ray (the slab method)."""

from math import inf

from pliant._compiler.lang import (
    at_most,
    inline,
    kernel,
    load,
    lowest_bit,
    maximum,
    minimum,
    scratch,
    store,
    vec,
    where,
    wide,
)
from pliant._kernels.maths import TINY
from pliant._kernels.queries.tree import run_of
from pliant._layout.queries import Queries, QueryNode, Thing, TreeWalk
from pliant._layout.rows import ALL_LANES, NONE, Vec, Wide
from pliant._layout.span import Span

ROUNDING = 1e-12
"""A walk's box grows by this share of its coordinates, so that it misses nothing that it grazes."""

new_walk = scratch(TreeWalk)


@inline
def aim(walk: TreeWalk, low: Vec, high: Vec, way: Vec, limit: float) -> None:
    room = ROUNDING * (abs(low.x) + abs(low.y) + abs(high.x) + abs(high.y) + limit)
    walk.low, walk.high, walk.limit = low - vec(room, room), high + vec(room, room), limit
    walk.per_way = vec(
        1.0 / (way.x if abs(way.x) > TINY else TINY), 1.0 / (way.y if abs(way.y) > TINY else TINY)
    )


@kernel
def aim_at_box(walk: TreeWalk, low: Vec, high: Vec, radius: float) -> None:
    aim(walk, low - vec(radius, radius), high + vec(radius, radius), vec(1.0, 1.0), 0.0)


@inline
def enter(walk: TreeWalk, nodes: Span) -> None:
    walk.node, walk.depth = nodes.end - 1, 0
    walk.pending = ALL_LANES if nodes.end > nodes.first else 0


@inline
def enter_thing(walk: TreeWalk, thing: Thing) -> None:
    """Its items are then runs of its capsules. If it has no tree, its one run is in hand."""
    enter(walk, thing.nodes)
    walk.found = thing.capsules.first - 1
    walk.run_end = thing.capsules.first if walk.pending != 0 else thing.capsules.end


@inline
def _children_met(walk: TreeWalk, node: QueryNode) -> tuple[int, Wide]:
    """A bit for each pending child that the box meets, and how far along it enters each."""
    left = (load(node.boxes.low_x) - walk.high.x) * walk.per_way.x
    right = (load(node.boxes.high_x) - walk.low.x) * walk.per_way.x
    top = (load(node.boxes.low_y) - walk.high.y) * walk.per_way.y
    bottom = (load(node.boxes.high_y) - walk.low.y) * walk.per_way.y
    enters = maximum(maximum(minimum(left, right), minimum(top, bottom)), 0.0)
    leaves = minimum(minimum(maximum(left, right), maximum(top, bottom)), walk.limit)
    return at_most(enters, leaves) & walk.pending & ~(-1 << node.count), enters


@inline
def _nearest_child(walk: TreeWalk, enters: Wide) -> int:
    """Of those that are pending. Most often the box starts in one."""
    nearest = at_most(enters, 0.0) & walk.pending
    if nearest == 0:
        store(walk.entries, where(walk.pending, enters, wide(inf)))
        each = walk.entries
        even = min(min(each[0], each[4]), min(each[2], each[6]))
        odd = min(min(each[1], each[5]), min(each[3], each[7]))
        nearest = at_most(enters, min(even, odd)) & walk.pending
    return lowest_bit(nearest)


@inline
def _next_item(q: Queries, walk: TreeWalk) -> int:
    """`NONE` at the end. The walk's `limit` may be lowered between calls."""
    while True:
        if walk.pending == 0:
            if walk.depth == 0:
                return NONE
            walk.depth -= 1
            walk.node, walk.pending = walk.ancestors[walk.depth], walk.ancestors_pending[walk.depth]
        node = q.nodes[walk.node]
        walk.pending, enters = _children_met(walk, node)
        if walk.pending != 0:
            lane = _nearest_child(walk, enters)
            walk.pending &= ~(1 << lane)
            if node.leaf:
                return node.first + lane
            walk.ancestors[walk.depth], walk.ancestors_pending[walk.depth] = walk.node, walk.pending
            walk.depth += walk.pending != 0
            walk.node, walk.pending = node.first + lane, ALL_LANES
            q.visits += 1


@inline
def next_capsule(q: Queries, walk: TreeWalk, thing: Thing) -> bool:
    """Put in `found` the next of a thing that the walk has entered. False at the end."""
    walk.found += 1
    if walk.found < walk.run_end:
        return True
    item = _next_item(q, walk) if walk.pending | walk.depth != 0 else NONE
    walk.found, walk.run_end = run_of(thing, item)
    return item != NONE


@inline
def next_thing(q: Queries, walk: TreeWalk) -> bool:
    """The same, for a walk that has entered `top`."""
    item = _next_item(q, walk)
    if item != NONE:
        walk.found = q.order[item]
    return item != NONE
