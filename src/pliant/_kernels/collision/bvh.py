"""A bounding volume hierarchy (BVH) over the colliders, refitted in each step.

The sorted colliders are cut into leaves of `WIDTH`, and sorted again when the leaves have grown.
A node tests all its children in one vector comparison. Nothing depends on the bounds, and since
what a search finds is put in order, no result depends on when the colliders were last sorted.
"""

from math import inf

from pliant._compiler.lang import (
    append,
    inline,
    kernel,
    lowest_bit,
    parallel_for,
    prefetch,
    resize,
    scratch,
    stage,
    vec,
)
from pliant._kernels.collision.aabb import (
    FARTHEST,
    NEAR,
    ROUNDING,
    box_of,
    lane_box,
    max_travel,
    moves,
    overlaps,
    set_lane,
    tree_box,
    whole_box,
)
from pliant._kernels.collision.hilbert import INDEX, sort_colliders
from pliant._kernels.maths import (
    TINY,
    dot,
    vmax,
    vmin,
)
from pliant._layout.broad_phase import OWNS_A, OWNS_B, VACANT, BvhNode, Collider, Traversal
from pliant._layout.contact_scratch import GRAIN
from pliant._layout.rows import NONE, WIDTH, Vec
from pliant._layout.scheduler import FEW_BATCHES
from pliant._layout.state import State

STALE, USELESS = 1.05, 2.0
"""The mean growth of the leaves at which they are sorted in the next step, and at once."""

new_search = scratch(Traversal)


@inline
def _merge_filter_group(branch: BvhNode, lane: int, filter_group: int) -> None:
    branch.filter_group = filter_group if lane == 0 or filter_group == branch.filter_group else NONE


@inline
def _tree_box_of(s: State, collider: Collider) -> tuple[Vec, Vec]:
    low, high = box_of(s, collider)
    return tree_box(s, low, high)


@inline
def _reach(s: State, collider: Collider, travel: float, edge: Vec) -> float:
    thickness = min(s.radius[collider.a], s.radius[collider.b]) * (1.0 + NEAR)
    return thickness + travel + ROUNDING * (abs(edge.x) + abs(edge.y))


@inline
def _max_travel(s: State, p: int) -> float:
    return s.queries[p].radius - s.radius[p] * (1.0 + NEAR)


@inline
def _place(s: State, k: int, number: int, lane: int) -> None:
    collider, branch, leaf = s.colliders[k], s.bvh_nodes[number], s.bvh_leaves[number]
    a, b, collider.slot = collider.a, collider.b, number * WIDTH + lane
    low, high = _tree_box_of(s, collider)
    set_lane(branch, lane, low, high)
    _merge_filter_group(branch, lane, NONE if s.traits[a] & GRAIN else s.points[a].filter_group)
    branch.movers |= int(moves(s, a) | moves(s, b)) << lane
    start = vec(s.queries[a].x, s.queries[a].y)
    edge = vec(s.queries[b].x, s.queries[b].y) - start
    leaf.colliders[lane], leaf.a[lane], leaf.b[lane] = k, a, b
    leaf.x[lane], leaf.y[lane], leaf.edge_x[lane], leaf.edge_y[lane] = (
        start.x,
        start.y,
        edge.x,
        edge.y,
    )
    leaf.radius[lane] = _reach(s, collider, max(_max_travel(s, a), _max_travel(s, b)), edge)
    leaf.per_length2[lane] = min(1.0 / dot(edge, edge), FARTHEST)
    leaf.discs |= int(a == b) << lane
    leaf.grains |= int(s.traits[a] & GRAIN != 0) << lane
    if collider.owns & OWNS_A:
        s.queries[a].rank = a if a == b else VACANT
    if collider.owns & OWNS_B:
        s.queries[b].rank = VACANT


@kernel
def _fill_leaves(s: State, first: int, end: int) -> None:
    for number in range(first, end):
        branch, leaf = s.bvh_nodes[number], s.bvh_leaves[number]
        branch.movers, branch.filter_group, leaf.discs, leaf.grains = 0, NONE, 0, 0
        for lane in range(WIDTH):
            slot = number * WIDTH + lane
            if slot + 24 < len(s.colliders):
                soon = s.colliders[s.keys[slot + 12] & INDEX].a
                prefetch(s.colliders, s.keys[slot + 24] & INDEX)
                prefetch(s.aabbs, soon)
                prefetch(s.queries, soon)
            if slot < len(s.colliders):
                _place(s, s.keys[slot] & INDEX, number, lane)
            else:
                set_lane(branch, lane, vec(inf, inf), vec(-inf, -inf))


@kernel
def _fill_nodes(s: State) -> None:
    """`levels` holds where each level starts in `bvh_nodes`; the last is the root."""
    parallel_for(s, _fill_leaves, len(s.bvh_leaves), FEW_BATCHES)
    resize(s.levels, 0)
    s.levels[append(s.levels)], children, first = 0, len(s.bvh_leaves), len(s.bvh_leaves)
    while len(s.levels) < 3 or children > 1:
        beneath, count = s.levels[len(s.levels) - 1], (children + WIDTH - 1) // WIDTH
        s.levels[append(s.levels)] = first
        for k in range(count):
            branch = s.bvh_nodes[first + k]
            branch.movers = 0
            for lane in range(WIDTH):
                low, high = vec(inf, inf), vec(-inf, -inf)
                if k * WIDTH + lane < children:
                    child = s.bvh_nodes[beneath + k * WIDTH + lane]
                    low, high = whole_box(child)
                    _merge_filter_group(branch, lane, child.filter_group)
                    branch.movers |= int(child.movers != 0) << lane
                set_lane(branch, lane, low, high)
        children, first = count, first + count


@inline
def _leaf_growth(s: State, just_sorted: bool) -> float:
    """The mean ratio of a leaf's size to the least that it has had since they were sorted."""
    total = 0.0
    for number in range(len(s.bvh_leaves)):
        (low, high), leaf = branch_box(s, 0, number), s.bvh_leaves[number]
        size = max(high.x - low.x + high.y - low.y, TINY)
        leaf.least_size = size if just_sorted else min(size, leaf.least_size)
        total += size / leaf.least_size
    return total / len(s.bvh_leaves)


@stage("neighbours")
def update_tree(s: State) -> None:
    sorting = not s.leaf_growth < STALE
    while True:
        if sorting:
            sort_colliders(s)
        _fill_nodes(s)
        s.leaf_growth = _leaf_growth(s, sorting)
        if sorting or s.leaf_growth < USELESS:
            return
        sorting = True


@kernel
def refit(s: State, collider: Collider) -> None:
    """Bring a collider's place in the tree up to date with its points' boxes."""
    (low, high), slot = _tree_box_of(s, collider), collider.slot
    leaf, lane = s.bvh_leaves[slot // WIDTH], slot % WIDTH
    travel = max(max_travel(s, collider.a), max_travel(s, collider.b)) * (1.0 + ROUNDING)
    reach = _reach(s, collider, travel, vec(leaf.edge_x[lane], leaf.edge_y[lane]))
    leaf.radius[lane] = max(leaf.radius[lane], reach)
    for level in range(len(s.levels)):
        branch = s.bvh_nodes[s.levels[level] + slot // WIDTH]
        old_low, old_high = lane_box(branch, slot % WIDTH)
        set_lane(branch, slot % WIDTH, vmin(low, old_low), vmax(high, old_high))
        slot //= WIDTH


@inline
def branch_box(s: State, level: int, number: int) -> tuple[Vec, Vec]:
    return lane_box(s.bvh_nodes[s.levels[level + 1] + number // WIDTH], number % WIDTH)


@inline
def _enter(s: State, search: Traversal, level: int, number: int) -> None:
    branch = s.bvh_nodes[s.levels[level] + number]
    search.level, search.number = level, number
    hits = overlaps(branch, search.low, search.high)
    search.pending[level - 1] = hits & (branch.movers | search.still)


@inline
def begin_search(
    s: State, search: Traversal, low: Vec, high: Vec, filter_group: int, still: bool
) -> None:
    """For the nodes that meet a `tree_box`, less those all in one filter group, or at rest."""
    search.low, search.high, search.filter_group, search.still = (
        low,
        high,
        filter_group,
        -1 if still else 0,
    )
    _enter(s, search, len(s.levels) - 1, 0)


@kernel
def next_branch(s: State, search: Traversal, wanted: int) -> int:
    """Its number within the level wanted, which is 0 for leaves; at the end, `NONE`."""
    while search.level < len(s.levels):
        level, hits = search.level, search.pending[search.level - 1]
        if hits == 0:
            search.level, search.number = level + 1, search.number // WIDTH
            continue
        search.pending[level - 1] = hits & (hits - 1)
        child = search.number * WIDTH + lowest_bit(hits)
        if (
            search.filter_group == NONE
            or s.bvh_nodes[s.levels[level - 1] + child].filter_group != search.filter_group
        ):
            if level - 1 == wanted:
                return child
            _enter(s, search, level - 1, child)
    return NONE


@kernel
def sort_found(s: State) -> None:
    """Shell's sort, which for a short list is an insertion sort."""
    gap = 1
    while 9 * gap < len(s.found):
        gap = 3 * gap + 1
    while gap > 0:
        for last in range(gap, len(s.found)):
            k, place = s.found[last], last
            while place >= gap and s.found[place - gap] > k:
                s.found[place], place = s.found[place - gap], place - gap
            s.found[place] = k
        gap //= 3


@kernel
def find_colliders(s: State, low: Vec, high: Vec, filter_group: int) -> None:
    """Fill `found`, in order, with the colliders whose boxes meet this one.

    Those of the filter group may be left out.
    """
    resize(s.found, 0)
    search, (low, high) = new_search(), tree_box(s, low, high)
    begin_search(s, search, low, high, filter_group, True)
    number = next_branch(s, search, 0)
    while number != NONE:
        hits = overlaps(s.bvh_nodes[number], low, high)
        while hits != 0:
            s.found[append(s.found)] = s.bvh_leaves[number].colliders[lowest_bit(hits)]
            hits &= hits - 1
        number = next_branch(s, search, 0)
    sort_found(s)
