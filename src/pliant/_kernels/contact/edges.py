"""Contacts between plain points and edges, a vector at a time. The method is that of `contacts`.

The few lanes in which a point may have gone through its edge get the full swept test, one by one.
"""

from math import inf

from pliant._kernels.contact.boxes import NEAR
from pliant._kernels.lang import (
    above,
    at_least,
    at_most,
    divide,
    gather,
    greater,
    inline,
    kernel,
    lesser,
    load,
    lowest_bit,
    scatter,
    stage,
    store,
    where,
    wide,
    wide_vec,
)
from pliant._kernels.layout.crew import FEW_BATCHES
from pliant._kernels.layout.pairs import EdgeBatch
from pliant._kernels.layout.rows import Rows, Vec, WideVec
from pliant._kernels.layout.state import State
from pliant._kernels.maths import (
    alongs,
    crosses,
    dots,
    perps,
    splits,
)
from pliant._kernels.solve.integrate import ROUGH_SUBSTEPS, roughen_for
from pliant._kernels.solve.swept import measure


@inline
def gaps_and_edges(places: Rows[Vec], batch: EdgeBatch) -> tuple[WideVec, WideVec]:
    """The points less their edges' starts, and the edges."""
    a = gather(places, batch.a)
    return gather(places, batch.p) - a, gather(places, batch.b) - a


@inline
def may_cross(gap0: WideVec, edge0: WideVec, gap: WideVec, edge: WideVec) -> int:
    """The lanes that fail Bernstein's test, as in `crossing`."""
    before, between = crosses(edge0, gap0), crosses(edge0, gap) + crosses(edge, gap0)
    return ~(above(before * crosses(edge, gap), 0.0) & above(before * between, 0.0))


@kernel
def _measure_lanes(s: State, batch: EdgeBatch, lanes: int) -> None:
    while lanes != 0:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        reach = batch.reach[lane]
        depth, normal, t = measure(s, s.pairs[batch.pairs[lane]], reach, NEAR * reach)
        batch.near &= ~(1 << lane)
        if depth > -inf:
            batch.near |= 1 << lane
            batch.t[lane], batch.normal_x[lane], batch.normal_y[lane] = t, normal.x, normal.y


@inline
def _measure(s: State, batch: EdgeBatch) -> None:
    gap, edge = gaps_and_edges(s.x, batch)
    (gap0, edge0), t, reach = gaps_and_edges(s.start, batch), alongs(gap, edge), load(batch.reach)
    offset = gap - edge * t
    (normal, distance), move = splits(offset), offset - (gap0 - edge0 * t)
    at_a, at_b = at_most(t, 0.0), at_least(t, 1.0)
    owned = ((1 << batch.count) - 1) & ~(at_a & ~batch.owns_a) & ~(at_b & ~batch.owns_b)
    batch.near = owned & at_most(distance, reach * (1.0 + NEAR))
    store(batch.t, t)
    store(batch.normal_x, normal.x)
    store(batch.normal_y, normal.y)
    fast = owned & (at_a | at_b) & above(dots(move, move) * 4.0, reach * reach)
    lanes = fast | (batch.edges & may_cross(gap0, edge0, gap, edge))
    if lanes != 0:
        _measure_lanes(s, batch, lanes)
    t, normal = load(batch.t), wide_vec(load(batch.normal_x), load(batch.normal_y))
    give = load(batch.w_p) + (1.0 - t) * (1.0 - t) * load(batch.w_a) + t * t * load(batch.w_b)
    batch.mass = where(batch.near, 1.0 / give, 0.0)
    batch.sideways = crosses(normal, gap0 - edge0 * t)
    batch.push = batch.grip = wide(0.0)


@kernel
def _measure_batches(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        _measure(s, s.edge_batches[k])


@stage("contacts")
def measure_edges(s: State) -> None:
    """All before any is solved. Otherwise two edges might both claim a corner, or neither."""
    divide(s, _measure_batches, len(s.edge_batches), FEW_BATCHES)


@inline
def _relax(x: Rows[Vec], batch: EdgeBatch) -> None:
    p, a, b = gather(x, batch.p), gather(x, batch.a), gather(x, batch.b)
    t, normal = load(batch.t), wide_vec(load(batch.normal_x), load(batch.normal_y))
    offset = p - a - (b - a) * t
    push = greater(batch.push + (load(batch.reach) - dots(normal, offset)) * batch.mass, 0.0)
    limit, slip = push * load(batch.friction), crosses(normal, offset) - batch.sideways
    grip = greater(lesser(batch.grip - slip * batch.mass, limit), -limit)
    change = normal * (push - batch.push) + perps(normal) * (grip - batch.grip)
    batch.push, batch.grip = push, grip
    scatter(x, batch.p, p + change * load(batch.w_p))
    scatter(x, batch.b, b - change * (t * load(batch.w_b)))
    scatter(x, batch.a, a - change * ((1.0 - t) * load(batch.w_a)))  # last, for a disc's sake


@kernel
def _begin_pressing(s: State, batch: EdgeBatch, lanes: int) -> None:
    """What a contact has pushed stays at first order to the end of the step, and a little after."""
    substeps = int((1.0 - s.progress) * s.settings.substeps + 0.5) + ROUGH_SUBSTEPS + 1
    batch.pressed |= lanes
    while lanes != 0:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        for p in (batch.p[lane], batch.a[lane], batch.b[lane]):
            group = s.groups[s.group_of[p]]
            roughen_for(s, group, substeps)
            if not group.rubbed and batch.friction[lane] > 0.0:
                group.rubbed = True


@kernel
def _sweep(s: State, first: int, end: int) -> None:
    x, backward = s.x, s.backward
    for n in range(first, end):
        batch = s.edge_batches[s.first_batch + (first + end - 1 - n if backward else n)]
        _relax(x, batch)
        if backward:
            store(batch.total, load(batch.total) + batch.push)
            lanes = above(batch.push, 0.0) & ~batch.pressed
            if lanes != 0:
                _begin_pressing(s, batch, lanes)


@stage("contacts")
def sweep_edges(s: State, backward: bool) -> None:
    colors, s.backward = len(s.edge_colors), backward
    for turn in range(colors):
        span = s.edge_colors[colors - 1 - turn if backward else turn]
        s.first_batch = span.first
        divide(s, _sweep, span.end - span.first, FEW_BATCHES // 2)
