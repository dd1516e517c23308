"""Working memory for the broad phase, which finds what may meet."""

from pliant._layout.rows import Lanes, Long, Row, Single, Vec, WideRow

OWNS_A, OWNS_B = 1, 2
MOST_NEIGHBOURS, NEIGHBOURS_OF_A_POINT = 2_000_000, 32
"""In all, of what has just been placed. In a heap, they grow as the square of its size."""
VACANT = 2**31 - 1
"""Fills the end of a sorted list of neighbours."""


class Aabb(Row):
    low: Vec
    high: Vec


class Collider(Row):
    """An edge, or a disc if `a` is `b`. Every point that collides is owned by exactly one."""

    a: int
    b: int
    owns: int
    slot: int  # among the tree's leaves
    next: int  # of its overlap group


class BvhNode(WideRow):
    """A node of the bounding volume tree, with the boxes of its children side by side.

    All in the tree is in single precision, and measured from `tree_origin`.
    """

    low_x: Lanes[Single]
    low_y: Lanes[Single]
    high_x: Lanes[Single]
    high_y: Lanes[Single]
    filter_group: int  # that all below it share, or `NONE`
    movers: int  # a bit for each child that can move


class BvhLeaf(WideRow):
    """The colliders of a lowest node, where they lie at the start of the step."""

    a: Lanes[int]
    b: Lanes[int]
    x: Lanes[Single]
    y: Lanes[Single]
    edge_x: Lanes[Single]
    edge_y: Lanes[Single]
    radius: Lanes[Single]  # as a `PointQuery`'s
    per_length2: Lanes[Single]
    colliders: Lanes[int]
    discs: int  # a bit for each
    grains: int
    least_size: float  # its width plus its height, since the colliders were sorted


class PointQuery(Row):
    """A point as it looks for colliders in the tree. Its box takes in its radius."""

    low_x: Single
    low_y: Single
    high_x: Single
    high_y: Single
    x: Single  # where it is at the start of the step
    y: Single
    radius: Single  # its radius, with a margin, and the furthest that it can go within its box
    rank: int  # it meets only discs of a higher index than this


class Traversal(Aabb):
    """A walk through the tree."""

    filter_group: int
    still: int  # -1 if children that keep still are wanted too, else 0
    level: int
    number: int  # of the node that it has come to, within its level
    pending: Lanes[int]  # the children yet to be visited, at each level above the leaves


class LeafSearch(Row):
    """A thread's state while the points of one leaf search together."""

    aabbs: BvhNode  # of `leaves`
    parents: Lanes[Lanes[int]]  # nodes just above the leaves, near the leaf's own
    parent_count: int
    points: Lanes[int]
    count: int
    leaves: Lanes[int]
    hits: Lanes[Long]  # for each point, a byte for each of those leaves


class Neighbours(Row):
    """What a point may meet. Both lists are sorted, so that the order of solving holds steady."""

    colliders: Lanes[int]
    grains: Lanes[int]  # particles
    first_pair: int
    first_grain_pair: int
    crowded: bool  # there were more than the lists could hold
