"""The broad phase's index: a bounding volume tree over the colliders, rebuilt in each step.

Colliders are sorted along a Morton curve, large ones apart from small, and cut into leaves of
`WIDTH`. A branch tests all its children in one vector comparison. Nothing depends on the bounds.
"""

from math import inf, sqrt

from pliant._kernels.contact.colliders import RADIX
from pliant._kernels.lang import (
    append,
    at_least,
    at_most,
    inline,
    kernel,
    load,
    lowest_bit,
    resize,
    stage,
    vec,
)
from pliant._kernels.layout.meeting import Branch, Collider
from pliant._kernels.layout.rows import NONE, WIDTH, Long, Rows, Vec
from pliant._kernels.layout.state import State
from pliant._kernels.maths import TINY, lower, upper

INDEX_BITS = 30
"""A key holds a collider's index in its low bits, and three digits of `RADIX` above."""
FARTHEST = 1e308


@inline
def box_of(s: State, collider: Collider) -> tuple[Vec, Vec]:
    a, b = s.boxes[collider.a], s.boxes[collider.b]
    radius = min(s.radius[collider.a], s.radius[collider.b])
    return lower(a.low, b.low) - vec(radius, radius), upper(a.high, b.high) + vec(radius, radius)


@inline
def lane_box(branch: Branch, lane: int) -> tuple[Vec, Vec]:
    return vec(branch.low_x[lane], branch.low_y[lane]), vec(
        branch.high_x[lane], branch.high_y[lane]
    )


@inline
def _set_lane(branch: Branch, lane: int, low: Vec, high: Vec) -> None:
    branch.low_x[lane], branch.low_y[lane] = low.x, low.y
    branch.high_x[lane], branch.high_y[lane] = high.x, high.y


@inline
def _add_to_clique(branch: Branch, lane: int, clique: int) -> None:
    branch.clique = clique if lane == 0 or clique == branch.clique else NONE


@inline
def overlaps(branch: Branch, low: Vec, high: Vec) -> int:
    """A bit for each child whose box meets this one."""
    right = min(high.x, FARTHEST)  # an endless box would meet even the empty lanes
    across = at_most(load(branch.low_x), right) & at_least(load(branch.high_x), low.x)
    return across & at_most(load(branch.low_y), high.y) & at_least(load(branch.high_y), low.y)


@inline
def whole_box(branch: Branch) -> tuple[Vec, Vec]:
    low, high = lane_box(branch, 0)
    for lane in range(1, WIDTH):
        lane_low, lane_high = lane_box(branch, lane)
        low, high = lower(low, lane_low), upper(high, lane_high)
    return low, high


@inline
def _interleave(cell: float) -> int:
    """Spread 15 bits out to every other one. Far cells wrap round, which costs only time."""
    bits = int(min(cell, 1e15)) & 0x7FFF
    bits = (bits | bits << 8) & 0x00FF00FF
    bits = (bits | bits << 4) & 0x0F0F0F0F
    bits = (bits | bits << 2) & 0x33333333
    return (bits | bits << 1) & 0x55555555


@kernel
def _sort_digit(s: State, keys: Rows[Long], into: Rows[Long], shift: int) -> None:
    for digit in range(RADIX):
        s.tally[digit] = 0
    for k in range(len(s.colliders)):
        s.tally[(keys[k] >> shift) & (RADIX - 1)] += 1
    used = 0
    for digit in range(RADIX):
        s.tally[digit], used = used, used + s.tally[digit]
    for k in range(len(s.colliders)):
        digit = (keys[k] >> shift) & (RADIX - 1)
        into[s.tally[digit]] = keys[k]
        s.tally[digit] += 1


@kernel
def _sort_colliders(s: State) -> None:
    count, corner, roots = len(s.colliders), vec(inf, inf), 0.0
    for k in range(count):
        low, high = box_of(s, s.colliders[k])
        corner = lower(corner, low)
        roots += sqrt(max(high.x - low.x, high.y - low.y))
        s.order[k] = k
    if count <= WIDTH * WIDTH:
        return
    per_cell = 2.0 / ((roots / count) ** 2 + TINY)  # a mean that a few giants hardly move
    for k in range(count):
        low, high = box_of(s, s.colliders[k])
        cell, size = ((low + high) * 0.5 - corner) * per_cell, (high - low) * per_cell
        largest = max(size.x, size.y)
        rank = (largest > 12.0) + (largest > 72.0) + (largest > 432.0)
        code = rank << 30 | _interleave(cell.y) << 1 | _interleave(cell.x)
        s.keys[k] = code << INDEX_BITS | k
    _sort_digit(s, s.keys, s.spare_keys, INDEX_BITS)
    _sort_digit(s, s.spare_keys, s.keys, INDEX_BITS + 11)
    _sort_digit(s, s.keys, s.spare_keys, INDEX_BITS + 22)
    for k in range(count):
        s.order[k] = s.spare_keys[k] & ((1 << INDEX_BITS) - 1)


@stage("neighbours")
def build_tree(s: State) -> None:
    """`levels` holds where each level starts in `branches`; the last is the root."""
    _sort_colliders(s)
    resize(s.levels, 0)
    children, first = len(s.colliders), 0
    while len(s.levels) == 0 or children > 1:
        below = s.levels[len(s.levels) - 1] if len(s.levels) > 0 else -1
        s.levels[append(s.levels)] = first
        count = max((children + WIDTH - 1) // WIDTH, 1)
        for k in range(count):
            branch = s.branches[first + k]
            branch.movers, branch.clique = 0, NONE
            for lane in range(WIDTH):
                child, low, high = k * WIDTH + lane, vec(inf, inf), vec(-inf, -inf)
                if child < children and below >= 0:
                    low, high = whole_box(s.branches[below + child])
                    _add_to_clique(branch, lane, s.branches[below + child].clique)
                elif child < children:
                    collider = s.colliders[s.order[child]]
                    collider.slot = child
                    _add_to_clique(branch, lane, s.dots[collider.a].clique)
                    low, high = box_of(s, collider)
                    branch.movers |= (
                        int(s.dots[collider.a].moves | s.dots[collider.b].moves) << lane
                    )
                _set_lane(branch, lane, low, high)
        children, first = count, first + count


@kernel
def widen(s: State, slot: int, low: Vec, high: Vec) -> None:
    """Grow a collider's box, and those above it."""
    for level in range(len(s.levels)):
        branch = s.branches[s.levels[level] + slot // WIDTH]
        old_low, old_high = lane_box(branch, slot % WIDTH)
        _set_lane(branch, slot % WIDTH, lower(low, old_low), upper(high, old_high))
        slot //= WIDTH


@kernel
def find_leaves(s: State, low: Vec, high: Vec, clique: int) -> None:
    """Fill `found` with the leaves whose boxes meet this one, less those wholly of a clique."""
    resize(s.found, 0)
    s.stack[0], depth = len(s.levels) - 1, 1  # an entry is a branch's number * 32 + its level
    while depth > 0:
        depth -= 1
        number, level = s.stack[depth] >> 5, s.stack[depth] & 31
        if clique != NONE and s.branches[s.levels[level] + number].clique == clique:
            continue
        if level == 0:
            s.found[append(s.found)] = number
            continue
        hits = overlaps(s.branches[s.levels[level] + number], low, high)
        while hits != 0:
            s.stack[depth] = (number * WIDTH + lowest_bit(hits)) << 5 | (level - 1)
            hits, depth = hits & (hits - 1), depth + 1
