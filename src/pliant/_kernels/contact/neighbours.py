"""The broad phase: each point finds what it may meet in this step.

The points of a leaf search the tree together. Each then writes only its own lists, so any number of
threads can do this at once.
"""

from math import inf

from pliant._kernels.contact.boxes import may_meet
from pliant._kernels.contact.rules import layers_meet, radius_between
from pliant._kernels.contact.tree import begin_search, leaf_box, new_search, next_leaf
from pliant._kernels.lang import (
    above,
    divide,
    inline,
    insert,
    kernel,
    load,
    lowest_bit,
    scratch,
    stage,
)
from pliant._kernels.layout.broad import OWNS_A, OWNS_B, VACANT, Finds
from pliant._kernels.layout.crew import FEW_BODIES
from pliant._kernels.layout.meeting import GRAIN, MOVES
from pliant._kernels.layout.rows import ALL_LANES, NONE, WIDTH
from pliant._kernels.layout.state import State
from pliant._kernels.maths import (
    dot,
)

_new_finds = scratch(Finds)


@inline
def _are_grains(s: State, p: int, q: int) -> bool:
    """Whether two plain, lone discs collide, and are too slow to need a swept test."""
    closing, radius = (s.motion[p].velocity - s.motion[q].velocity) * s.h, s.radius[p] + s.radius[q]
    slow = 16.0 * dot(closing, closing) < radius * radius
    return slow and (not s.any_layers or layers_meet(s.dots[p], s.dots[q]))


@inline
def _list_hits(s: State, p: int, finds: Finds, hits: int, grains: int) -> None:
    own, discs = s.neighbours[p], hits & grains
    while discs != 0:
        bit, discs = lowest_bit(discs), discs & (discs - 1)
        q = int(s.leaves[finds.leaves[bit >> 3]].a[bit & 7])
        if _are_grains(s, p, q):
            own.crowded |= insert(own.grains, q) != VACANT
            hits ^= 1 << bit
    while hits != 0:
        bit, hits = lowest_bit(hits), hits & (hits - 1)
        leaf, lane = s.leaves[finds.leaves[bit >> 3]], bit & 7
        if radius_between(s, p, int(leaf.a[lane]), int(leaf.b[lane])) >= 0.0:
            own.crowded |= insert(own.colliders, leaf.colliders[lane]) != VACANT


@inline
def _meet_leaves(s: State, finds: Finds, count: int) -> None:
    """All the tests come before any branch on their results, which would have to wait for them."""
    movers = grains = 0
    for i in range(WIDTH):
        finds.hits[i] = 0
    for f in range(count):
        number = finds.leaves[f]
        movers |= s.branches[number].movers << f * WIDTH
        grains |= s.leaves[number].grains << f * WIDTH
        for i in range(finds.count):
            p = finds.points[i]
            finds.hits[i] |= may_meet(s, p, s.probes[p], number) << f * WIDTH
    for i in range(finds.count):
        p, traits = finds.points[i], s.traits[finds.points[i]]
        hits = finds.hits[i] & (-1 if traits & MOVES else movers)
        _list_hits(s, p, finds, hits, grains if traits & GRAIN else 0)


@kernel
def _search_from(s: State, number: int, finds: Finds) -> None:
    search, branch, (low, high) = new_search(), s.branches[number], leaf_box(s, number)
    begin_search(s, search, low, high, branch.clique, branch.movers != 0)
    other, least_rank = next_leaf(s, search), inf
    for i in range(finds.count):
        least_rank = min(least_rank, s.probes[finds.points[i]].rank)
    while other != NONE:
        count = 0
        while other != NONE and count < WIDTH:
            leaf, finds.leaves[count] = s.leaves[other], other
            count += (~leaf.discs | above(load(leaf.a), least_rank)) & ALL_LANES != 0
            other = next_leaf(s, search)
        _meet_leaves(s, finds, count)
    finds.count = 0


@kernel
def _search_leaves(s: State, first: int, end: int) -> None:
    finds = _new_finds()
    finds.count = 0
    for number in range(first, end):
        for lane in range(min(WIDTH, len(s.colliders) - number * WIDTH)):
            collider = s.colliders[s.leaves[number].colliders[lane]]
            for p, bit in ((collider.a, OWNS_A), (collider.b, OWNS_B)):
                if collider.owns & bit:
                    if finds.count == WIDTH:
                        _search_from(s, number, finds)
                    finds.points[finds.count], finds.count = p, finds.count + 1
        if finds.count > 0:
            _search_from(s, number, finds)


@stage("neighbours")
def find_neighbours(s: State) -> None:
    divide(s, _search_leaves, len(s.leaves), FEW_BODIES)
