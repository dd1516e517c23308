"""The broad phase: each point finds what it may meet in this step.

The leaves of one parent share one traversal of the tree, and their points then test what it found.
Each writes only its own lists, so any number of threads can do this at once.
"""

from pliant._compiler.lang import (
    count_bits,
    exceeds,
    inline,
    insert,
    kernel,
    lowest_bit,
    parallel_for,
    prefetch,
    scratch,
    stage,
)
from pliant._kernels.collision.aabb import may_collide, overlaps, query_box, set_lane
from pliant._kernels.collision.bvh import begin_search, branch_box, new_search, next_branch
from pliant._kernels.collision.filter import layers_collide, radius_between
from pliant._kernels.maths import (
    dot,
)
from pliant._layout.broad_phase import (
    MOST_NEIGHBOURS,
    NEIGHBOURS_OF_A_POINT,
    OWNS_A,
    OWNS_B,
    VACANT,
    LeafSearch,
)
from pliant._layout.contact_scratch import GRAIN, MOVES
from pliant._layout.rows import ALL_LANES, NONE, WIDTH
from pliant._layout.state import State

_new_leaf_search = scratch(LeafSearch)


@inline
def _are_grains(s: State, p: int, q: int) -> bool:
    """Whether two plain, lone discs collide, and are too slow to need a swept test."""
    closing, radius = (s.motion[p].velocity - s.motion[q].velocity) * s.h, s.radius[p] + s.radius[q]
    slow = 16.0 * dot(closing, closing) < radius * radius
    return slow and (not s.any_layers or layers_collide(s.points[p], s.points[q]))


@inline
def _list_hits(s: State, p: int, search_state: LeafSearch, hits: int, grains: int) -> None:
    own, discs = s.neighbours[p], hits & grains
    while discs != 0:
        bit, discs = lowest_bit(discs), discs & (discs - 1)
        q = s.bvh_leaves[search_state.leaves[bit >> 3]].a[bit & 7]
        if _are_grains(s, p, q):
            own.crowded |= insert(own.grains, q) != VACANT
            hits ^= 1 << bit
    while hits != 0 and not own.crowded:  # or else it searches again by itself
        bit, hits = lowest_bit(hits), hits & (hits - 1)
        leaf, lane = s.bvh_leaves[search_state.leaves[bit >> 3]], bit & 7
        if radius_between(s, p, leaf.a[lane], leaf.b[lane]) >= 0.0:
            own.crowded |= insert(own.colliders, leaf.colliders[lane]) != VACANT


@kernel
def _test_leaves(s: State, search_state: LeafSearch, count: int) -> None:
    """All the tests come before any branch on their results, which would have to wait for them."""
    movers = grains = tests = 0
    for f in range(count):
        movers |= s.bvh_nodes[search_state.leaves[f]].movers << f * WIDTH
        grains |= s.bvh_leaves[search_state.leaves[f]].grains << f * WIDTH
    for i in range(search_state.count):
        (low, high), search_state.hits[i] = query_box(s.queries[search_state.points[i]]), 0
        tests |= (overlaps(search_state.aabbs, low, high) & ~(-1 << count)) << i * WIDTH
    while tests != 0:
        bit, tests = lowest_bit(tests), tests & (tests - 1)
        p, f = search_state.points[bit >> 3], bit & 7
        search_state.hits[bit >> 3] |= (
            may_collide(s, p, s.queries[p], search_state.leaves[f]) << f * WIDTH
        )
    for i in range(search_state.count):
        p, traits = search_state.points[i], s.traits[search_state.points[i]]
        hits = search_state.hits[i] & (-1 if traits & MOVES else movers)
        _list_hits(s, p, search_state, hits, grains if traits & GRAIN else 0)


@kernel
def _test_parents(s: State, number: int, search_state: LeafSearch) -> None:
    own, (low, high), least_rank, count = s.bvh_nodes[number], branch_box(s, 0, number), VACANT, 0
    for i in range(search_state.count):
        least_rank = min(least_rank, s.queries[search_state.points[i]].rank)
    for first in range(0, search_state.parent_count, WIDTH):
        parents, near = search_state.parents[first >> 3], 0
        for f in range(min(WIDTH, search_state.parent_count - first)):
            parent = s.bvh_nodes[s.levels[1] + parents[f]]
            wanted = -1 if own.movers != 0 else parent.movers
            near |= (overlaps(parent, low, high) & wanted) << f * WIDTH
        while near != 0:
            bit, near = lowest_bit(near), near & (near - 1)
            search_state.leaves[count] = other = parents[bit >> 3] * WIDTH + (bit & 7)
            corner, far_corner = branch_box(s, 0, other)
            set_lane(search_state.aabbs, count, corner, far_corner)
            leaf, apart = s.bvh_leaves[other], s.bvh_nodes[other].filter_group != own.filter_group
            any_later = (~leaf.discs | exceeds(leaf.a, least_rank)) & ALL_LANES != 0
            count += any_later & (apart | (own.filter_group == NONE))
            if count == WIDTH:
                _test_leaves(s, search_state, count)
                count = 0
    if count > 0:
        _test_leaves(s, search_state, count)
    search_state.count = 0


@inline
def _search_leaf(s: State, number: int, search_state: LeafSearch) -> None:
    for lane in range(WIDTH if number + 3 < len(s.bvh_leaves) else 0):
        soon = s.bvh_leaves[number + 2].a[lane]
        prefetch(s.queries, soon)
        prefetch(s.neighbours, soon)
        prefetch(s.motion, soon)
        prefetch(s.colliders, s.bvh_leaves[number + 2].colliders[lane])
    prefetch(s.bvh_leaves, number + 8)
    for lane in range(min(WIDTH, len(s.colliders) - number * WIDTH)):
        collider = s.colliders[s.bvh_leaves[number].colliders[lane]]
        for p, bit in ((collider.a, OWNS_A), (collider.b, OWNS_B)):
            if collider.owns & bit:
                if search_state.count == WIDTH:
                    _test_parents(s, number, search_state)
                search_state.points[search_state.count], search_state.count = (
                    p,
                    search_state.count + 1,
                )
    if search_state.count > 0:
        _test_parents(s, number, search_state)


@kernel
def _search_parents(s: State, first: int, end: int) -> None:
    search, search_state = new_search(), _new_leaf_search()
    for number in range(first, end):
        parent, (low, high) = s.bvh_nodes[s.levels[1] + number], branch_box(s, 1, number)
        begin_search(s, search, low, high, parent.filter_group, parent.movers != 0)
        other = next_branch(s, search, 1)
        while other != NONE:
            count = search_state.count = 0
            while other != NONE and count < WIDTH * WIDTH:
                search_state.parents[count >> 3][count & 7] = other
                count, other = count + 1, next_branch(s, search, 1)
            search_state.parent_count = count
            for leaf in range(number * WIDTH, min((number + 1) * WIDTH, len(s.bvh_leaves))):
                _search_leaf(s, leaf, search_state)


@stage("neighbours")
def find_crowding(s: State) -> bool:
    """Whether what has just been placed has too many neighbours. If so, it names the `culprit`."""
    room, most, search = MOST_NEIGHBOURS + NEIGHBOURS_OF_A_POINT * (len(s.x) - 1), 0, new_search()
    for p in range(len(s.x) - 1 if len(s.x) * len(s.colliders) > room else 0):
        if s.points[p].may_overlap and s.points[p].owned:
            query, count, (low, high) = s.queries[p], 0, query_box(s.queries[p])
            begin_search(s, search, low, high, s.points[p].filter_group, True)
            number = next_branch(s, search, 0)
            while number != NONE:
                count += count_bits(may_collide(s, p, query, number))
                number = next_branch(s, search, 0)
            if count > most:
                most, s.culprit = count, p
            room -= count
            if room < 0:
                return True
    return False


@stage("neighbours")
def find_neighbours(s: State) -> None:
    parallel_for(s, _search_parents, s.levels[2] - s.levels[1], 2)
