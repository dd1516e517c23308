"""`narrow_phase` for plain points and edges, a vector at a time."""

from pliant._compiler.lang import (
    above,
    at_least,
    at_most,
    below,
    differs,
    gather,
    gather_gaps,
    inline,
    kernel,
    load,
    maximum,
    minimum,
    parallel_for,
    prefetch,
    sqrt_wide,
    stage,
    store,
    where,
    wide,
)
from pliant._kernels.collision.aabb import NEAR
from pliant._kernels.collision.narrow_phase import GRAZE, SEAM, thinnest_end
from pliant._kernels.contact.friction_drift import is_first_substep, lane_drift
from pliant._kernels.maths import (
    closest_t_wide,
    cross_wide,
    dot_wide,
    normalize_wide,
    perp_wide,
)
from pliant._layout.pairs import EdgeBatch
from pliant._layout.rows import Rows, Vec, Wide, WideVec
from pliant._layout.scheduler import FEW_BATCHES
from pliant._layout.state import State


@inline
def gaps_and_edges(places: Rows[Vec], batch: EdgeBatch) -> tuple[WideVec, WideVec]:
    """The points less their edges' starts, and the edges."""
    return gather_gaps(places, batch.a, batch.p), gather_gaps(places, batch.a, batch.b)


@inline
def may_cross(gap0: WideVec, edge0: WideVec, gap: WideVec, edge: WideVec) -> int:
    """The lanes that fail Bernstein's test, as in `crossing`."""
    before, between = cross_wide(edge0, gap0), cross_wide(edge0, gap) + cross_wide(edge, gap0)
    return ~(above(before * cross_wide(edge, gap), 0.0) & above(before * between, 0.0))


@inline
def _crossings(gap0: WideVec, edge0: WideVec, gap: WideVec, edge: WideVec) -> Wide:
    """As `crossing`."""
    move, stretch = gap - gap0, edge - edge0
    c0, c1, c2 = (
        cross_wide(edge0, gap0),
        cross_wide(edge0, move) + cross_wide(stretch, gap0),
        cross_wide(stretch, move),
    )
    span = sqrt_wide(c1 * c1 - c2 * c0 * 4.0)  # with no root, it and all that follows is no number
    q, came_from = (c1 + where(above(c1, 0.0), span, -span)) * -0.5, wide(0.0)
    for time in (c0 / q, q / c2):
        then = edge0 + stretch * time
        place, length2 = dot_wide(gap0 + move * time, then), dot_wide(then, then)
        hit = at_least(time, 0.0) & at_most(time, 1.0 + SEAM)
        hit &= at_least(place, length2 * -SEAM) & at_most(place, length2 * (1.0 + SEAM))
        came_from += where(hit, where(below(c1 + c2 * time * 2.0, 0.0), wide(1.0), -1.0), 0.0)
    return came_from


@inline
def _sides(gap0: WideVec, edge0: WideVec, gap: WideVec, edge: WideVec, lanes: int) -> Wide:
    """As `_crossings` in these lanes. Most need no roots.

    The point's place along the edge and the edge's square are quadratics in time. Their Bernstein
    coefficients show that it is all the while past an end, or between them, where only a change
    of side is a crossing.
    """
    start, end, length0, length = (
        dot_wide(gap0, edge0),
        dot_wide(gap, edge),
        dot_wide(edge0, edge0),
        dot_wide(edge, edge),
    )
    middle, between = (dot_wide(gap0, edge) + dot_wide(gap, edge0)) * 0.5, dot_wide(edge0, edge)
    rest0, rest, rest_between = length0 - start, length - end, between - middle
    least = minimum(
        minimum(minimum(start, end), middle), minimum(minimum(rest0, rest), rest_between)
    )
    most = minimum(
        maximum(maximum(start, end), middle), maximum(maximum(rest0, rest), rest_between)
    )
    before = cross_wide(edge0, gap0)
    change = before * cross_wide(edge, gap)
    inside = above(least, 0.0) & differs(change, 0.0)
    if lanes & ~inside & ~below(most, (length0 + length) * -SEAM) != 0:
        return _crossings(gap0, edge0, gap, edge)
    return where(inside & below(change, 0.0), where(above(before, 0.0), wide(1.0), -1.0), 0.0)


@inline
def _first_touches(gap0: WideVec, move: WideVec, reach: Wide, lanes: int) -> tuple[int, WideVec]:
    """As `_first_touch`: those of the lanes in which the point met the disc, and where."""
    closing, speed2, start2 = -dot_wide(gap0, move), dot_wide(move, move), dot_wide(gap0, gap0)
    reach2, per_speed2 = minimum(reach * reach, start2), 1.0 / speed2
    nearest = gap0 + move * minimum(closing * per_speed2, 1.0)
    lanes &= above(closing, 0.0) & at_most(dot_wide(nearest, nearest), reach2 * (GRAZE * GRAZE))
    discriminant = maximum(closing * closing - speed2 * (start2 - reach2), 0.0)
    return lanes, gap0 + move * ((closing - sqrt_wide(discriminant)) * per_speed2)


@inline
def _measure(s: State, batch: EdgeBatch, thin: float) -> None:
    gap, edge = gaps_and_edges(s.x, batch)
    (gap0, edge0), t, reach = (
        gaps_and_edges(s.start, batch),
        closest_t_wide(gap, edge),
        load(batch.distance),
    )
    first = is_first_substep(s)
    drift = wide(0.0) if first else lane_drift(batch, gap0, edge0)
    offset, offset0 = gap - edge * t, gap0 - edge0 * t
    crossed, ccd_candidates, away = 0, batch.edges & may_cross(gap0, edge0, gap, edge), offset
    if ccd_candidates != 0:
        side = _sides(gap0, edge0, gap, edge, ccd_candidates)
        crossed = ccd_candidates & differs(side, 0.0)
        away = where(crossed, perp_wide(edge) * side, offset)
    at_a, at_b, move = at_most(t, 0.0), at_least(t, 1.0), offset - offset0
    owned = ((1 << batch.count) - 1) & ~(at_a & ~batch.owns_a) & ~(at_b & ~batch.owns_b) & ~crossed
    fast = owned & (at_a | at_b) & above(dot_wide(move, move) * 4.0, reach * reach)
    if fast != 0:
        fast, touch = _first_touches(
            offset0, move, reach, fast & (~batch.edges | above(reach, thin))
        )
        away = where(fast, touch, away)
    normal, distance = normalize_wide(away)
    swung = below(dot_wide(normal, offset0), -reach)
    batch.near = owned & at_most(distance, reach * (1.0 + NEAR)) | crossed & ~swung
    store(batch.t, t)
    store(batch.normal_x, normal.x)
    store(batch.normal_y, normal.y)
    inv_mass = load(batch.w_p) + (1.0 - t) * (1.0 - t) * load(batch.w_a) + t * t * load(batch.w_b)
    batch.mass = where(batch.near, 1.0 / inv_mass, 0.0)
    if first:
        drift = cross_wide(normal, gather(s.friction_drift, batch.keeper))
    batch.sideways = cross_wide(normal, gap0 - edge0 * t) - drift
    batch.normal_lambda = batch.tangent_lambda = wide(0.0)


@kernel
def _measure_batches(s: State, first: int, end: int) -> None:
    thin = thinnest_end(s)
    for k in range(first, end):
        prefetch(s.edge_batches, k + 3)
        _measure(s, s.edge_batches[k], thin)


@stage("contacts")
def measure_edges(s: State) -> None:
    """All before any is solved. Otherwise two edges might both claim a corner, or neither."""
    parallel_for(s, _measure_batches, len(s.edge_batches), FEW_BATCHES)
