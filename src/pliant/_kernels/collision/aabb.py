"""Fat axis-aligned bounding boxes (AABBs), and the broad phase's test of a point against a leaf.

A point's box holds its predicted path, v dt + a dt^2 / 2, with padding.

The tree is in single precision, and misses nothing for that. Rounding keeps the order of numbers,
so boxes that meet still do, and a point's travel is measured from its rounded place.
"""

from pliant._compiler.lang import (
    above,
    at_least,
    at_most,
    count_bits,
    exceeds,
    inline,
    kernel,
    load_singles,
    matches,
    maximum,
    minimum,
    parallel_for,
    stage,
    vec,
)
from pliant._kernels.maths import dot, norm, vmax, vmin
from pliant._layout.broad_phase import VACANT, BvhNode, Collider, PointQuery
from pliant._layout.contact_scratch import MOVES
from pliant._layout.rows import ALL_LANES, WIDTH, Lanes, Vec
from pliant._layout.scheduler import FEW_ROWS
from pliant._layout.state import State

PADDING = 0.3
"""Round a point's expected path, as a share of its radius and of its path's length."""
NEAR = 0.15
"""A gap below this share of the reach may close while other contacts are solved."""
FARTHEST = 3e38
"""An endless box would meet even a node's empty lanes."""
ROUNDING = 1e-6
"""More than single precision can lose of a distance, as a share of it and of the edge's length."""
SAMPLES = 16


@inline
def moves(s: State, p: int) -> bool:
    return s.traits[p] & MOVES != 0


@inline
def path_box(s: State, p: int, path: Vec) -> tuple[Vec, Vec]:
    pad = PADDING * (s.radius[p] + max(abs(path.x), abs(path.y))) * moves(s, p)
    start, end = s.x[p], s.x[p] + path
    return vmin(start, end) - vec(pad, pad), vmax(start, end) + vec(pad, pad)


@inline
def tree_box(s: State, low: Vec, high: Vec) -> tuple[Vec, Vec]:
    return low - s.tree_origin, minimum(high - s.tree_origin, FARTHEST)


@inline
def query_box(query: PointQuery) -> tuple[Vec, Vec]:
    return vec(query.low_x, query.low_y), vec(query.high_x, query.high_y)


@inline
def max_travel(s: State, p: int) -> float:
    """The furthest that a point can go within its box."""
    origin = s.tree_origin + vec(s.queries[p].x, s.queries[p].y)
    return norm(vmax(s.aabbs[p].high - origin, origin - s.aabbs[p].low))


@inline
def prepare_query(s: State, p: int) -> None:
    query, extent = s.queries[p], vec(s.radius[p], s.radius[p])
    radius = s.radius[p] * (1.0 + NEAR) + max_travel(s, p)
    low, high = tree_box(s, s.aabbs[p].low - extent, s.aabbs[p].high + extent)
    query.low_x, query.low_y, query.high_x, query.high_y = low.x, low.y, high.x, high.y
    query.radius = radius * (1.0 + ROUNDING)


@inline
def listed(items: Lanes[int]) -> int:
    """The length of a list of neighbours."""
    return WIDTH - count_bits(matches(items, VACANT))


@kernel
def _predict_aabbs(s: State, first: int, end: int) -> None:
    dt = s.settings.dt
    for p in range(first, end):
        m, neighbours = s.motion[p], s.neighbours[p]
        path = m.velocity * dt + m.acceleration * (0.5 * dt * dt * (s.w[p] > 0.0))
        s.origins[p], (s.aabbs[p].low, s.aabbs[p].high) = s.x[p], path_box(s, p, path)
        place = s.x[p] - s.tree_origin
        s.queries[p].x, s.queries[p].y = place.x, place.y
        prepare_query(s, p)
        neighbours.crowded = False
        for lane in range(WIDTH):
            neighbours.colliders[lane] = neighbours.grains[lane] = VACANT


@inline
def _choose_origin(s: State) -> Vec:
    """The sample nearest zero: near a scene that is far from there, and not what has fallen off."""
    nearest = s.x[0]
    for sample in range(1, SAMPLES):
        point = s.x[(len(s.x) - 1) * sample // SAMPLES]
        nearest = point if dot(point, point) < dot(nearest, nearest) else nearest
    return nearest


@stage("neighbours")
def predict_aabbs(s: State) -> None:
    s.tree_origin = _choose_origin(s)
    parallel_for(s, _predict_aabbs, len(s.x) - 1, FEW_ROWS)


@inline
def box_of(s: State, collider: Collider) -> tuple[Vec, Vec]:
    a, b = s.aabbs[collider.a], s.aabbs[collider.b]
    radius = min(s.radius[collider.a], s.radius[collider.b])
    return vmin(a.low, b.low) - vec(radius, radius), vmax(a.high, b.high) + vec(radius, radius)


@inline
def lane_box(branch: BvhNode, lane: int) -> tuple[Vec, Vec]:
    return vec(branch.low_x[lane], branch.low_y[lane]), vec(
        branch.high_x[lane], branch.high_y[lane]
    )


@inline
def set_lane(branch: BvhNode, lane: int, low: Vec, high: Vec) -> None:
    branch.low_x[lane], branch.low_y[lane] = low.x, low.y
    branch.high_x[lane], branch.high_y[lane] = high.x, high.y


@inline
def overlaps(branch: BvhNode, low: Vec, high: Vec) -> int:
    """A bit for each child whose box meets this one."""
    left, right = (
        at_most(load_singles(branch.low_x), high.x),
        at_least(load_singles(branch.high_x), low.x),
    )
    top, bottom = (
        at_most(load_singles(branch.low_y), high.y),
        at_least(load_singles(branch.high_y), low.y),
    )
    return left & right & top & bottom


@inline
def whole_box(branch: BvhNode) -> tuple[Vec, Vec]:
    low, high = lane_box(branch, 0)
    for lane in range(1, WIDTH):
        lane_low, lane_high = lane_box(branch, lane)
        low, high = vmin(low, lane_low), vmax(high, lane_high)
    return low, high


@inline
def may_collide(s: State, p: int, query: PointQuery, number: int) -> int:
    """A bit for each collider of a leaf that the point may meet, if both stay in their boxes.

    Of two discs the earlier finds the later, and it is a disc that finds an edge's end.
    """
    leaf = s.bvh_leaves[number]
    x, y = query.x - load_singles(leaf.x), query.y - load_singles(leaf.y)
    hits = ~leaf.discs | exceeds(leaf.a, query.rank)
    if leaf.discs != ALL_LANES:
        edge_x, edge_y = load_singles(leaf.edge_x), load_singles(leaf.edge_y)
        t = minimum(maximum((x * edge_x + y * edge_y) * load_singles(leaf.per_length2), 0.0), 1.0)
        x, y = x - edge_x * t, y - edge_y * t
        hits &= ~(matches(leaf.a, p) | matches(leaf.b, p))
    reach, (low, high) = load_singles(leaf.radius) + query.radius, query_box(query)
    return hits & ~above(x * x + y * y, reach * reach) & overlaps(s.bvh_nodes[number], low, high)
