"""What the query kernels read and write. All of it follows from the tables.

The tree has two tiers: one bounding volume hierarchy over the things, and one over the capsules of
each thing that has more than `WIDTH`.
"""

from pliant._layout.broad_phase import Aabb
from pliant._layout.rows import Lanes, Long, Row, Rows, Vec, WideRow
from pliant._layout.span import Span

AT_POINT, IN_BOX, ALONG_RAY, AT_POINTS, ALONG_RAYS, NEAR_THING = range(6)
THING_TABLES = ("obstacles", "bodies", "particles")
OBSTACLE, BODY, PARTICLE = range(3)
NO_ROOM = -1
"""In place of a number of hits: grow the arrays, and ask again."""


class Capsule(Row):
    """A segment with a radius. A disc is one of no length."""

    a: Vec
    b: Vec
    radius: float
    layer: Long
    p: int  # the particles or the obstacle's points at a and b
    q: int
    closed: bool  # it is an edge of something with an inside


class Thing(Aabb):
    """An obstacle, a body, a loose particle, or the bounds."""

    one_way: Vec  # the way that its solid side faces now, or zero
    id: Long
    capsules: Span
    nodes: Span  # the last is the root
    table: int  # index into `THING_TABLES`; `NONE` for the bounds
    row: int
    radius: float  # this and the next two are the greatest among its particles
    layer: Long
    mask: Long
    sensor: bool


class Boxes(Row):
    """Of a node's children, side by side. Unlike the broad phase's, they are exact."""

    low_x: Lanes[float]
    low_y: Lanes[float]
    high_x: Lanes[float]
    high_y: Lanes[float]


class QueryNode(WideRow):
    boxes: Boxes
    first: int  # child: a node, or in a leaf an item
    count: int
    leaf: bool


class TreeWalk(Aabb):
    """A box that sweeps through a tree, and meets the nearest child of each node first."""

    per_way: Vec  # the reciprocal of its direction
    limit: float  # how far it goes
    node: int  # in hand
    pending: int  # a bit for each of its children that is yet to be met
    depth: int
    ancestors: Lanes[int]  # a stack of those that have children pending
    ancestors_pending: Lanes[int]
    entries: Lanes[float]  # how far along it enters each child of the node in hand
    found: int  # the thing or the capsule that it has come to
    run_end: int  # past the last capsule of the item that it is in


class QueryHit(Row):
    point: Vec
    normal: Vec
    distance: float
    id: Long
    table: Long  # `NONE` for the bounds, or for a miss


class NearPoint(Row):
    """Where a capsule of another thing is nearest one of the thing that is asked about."""

    point: Vec
    normal: Vec
    gap: float
    thing: int
    rank: Long  # decides between equal gaps, whatever the shape of the tree


class Request(Row):
    """Python packs this in one call, so every field has eight bytes."""

    kind: Long
    start: Vec  # or the point, or the low corner
    end: Vec
    radius: float
    mask: Long
    subject: Long  # the row that `NEAR_THING` asks about; or the layers of `AT_POINTS`, or 0
    table: Long  # its table; for a ray, the only one that counts, or `NONE`
    edits: Long  # the store's counts, which say whether the tree is stale
    moves: Long


class Queries(Row):
    request: Request
    state: Long  # the address of the world's `State`
    edits: Long  # as they were when the tree was made, and when it was fitted
    moves: Long
    steps: Long
    visits: Long  # to nodes, since the things were sorted
    sorted: bool  # and nothing has moved since
    top: Span  # the nodes of the tree over the things
    starts: Rows[Vec]  # of a batch
    ends: Rows[Vec]
    hits: Rows[QueryHit]
    things: Rows[Thing]
    thing_of: Rows[int]  # for each particle
    covered: Rows[bool]  # for each particle, whether an edge holds the whole of its disc
    order: Rows[int]  # the things that have capsules, as the tree holds them
    capsules: Rows[Capsule]
    nodes: Rows[QueryNode]
    near_points: Rows[NearPoint]
