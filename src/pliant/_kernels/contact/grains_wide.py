"""Contacts between lone discs, a vector of them at a time. The method is that of `solver`."""

from pliant._compiler.lang import (
    below,
    gather_gaps,
    inline,
    kernel,
    load,
    maximum,
    minimum,
    parallel_for,
    scatter_add,
    sqrt_wide,
    stage,
    store,
    where,
    wide,
    wide_vec,
)
from pliant._kernels.maths import TINY, cross_wide, dot_wide, perp_wide
from pliant._layout.pairs import GrainBatch
from pliant._layout.rows import ALL_LANES, Rows, Vec, Wide, WideVec
from pliant._layout.state import State


@inline
def _push(
    x: Rows[Vec], batch: GrainBatch, gap: WideVec, calm: int, pushed: Wide, gripped: Wide
) -> tuple[Wide, Wide]:
    """The root and the division wait for nothing but the gap, and not for each other."""
    along = where(calm, gap, batch.start)
    along = wide_vec(along.x + TINY, along.y)
    length2 = dot_wide(along, along)
    length = sqrt_wide(length2)
    per_length = length * (1.0 / length2)
    distance = where(calm, length, dot_wide(along, gap) * per_length)
    push = maximum(pushed + load(batch.distance) - distance, 0.0)
    limit, slip = push * load(batch.friction), cross_wide(along, gap - batch.start) * per_length
    grip = maximum(minimum(gripped - slip, limit), -limit)
    shift = along * (push - pushed) + perp_wide(along) * (grip - gripped)
    own = load(batch.share) * per_length
    scatter_add(x, batch.p, shift * own)
    scatter_add(x, batch.q, shift * (own - per_length))
    return push, grip


@inline
def _relax(x: Rows[Vec], batch: GrainBatch, pushed: Wide, gripped: Wide) -> tuple[Wide, Wide]:
    """The normal is measured afresh on the way back too, which calms a deep pile.

    But a disc that was kicked hard in this substep is held to the side that it started on.
    """
    gap, reach = gather_gaps(x, batch.q, batch.p), load(batch.distance)
    move = gap - batch.start
    calm = below(dot_wide(move, move) * 4.0, reach * reach)
    if calm == ALL_LANES:  # compiled apart, with no choices to make
        return _push(x, batch, gap, ALL_LANES, pushed, gripped)
    return _push(x, batch, gap, calm, pushed, gripped)


@kernel
def _sweep(s: State, first: int, end: int) -> None:
    if s.backward:
        for k in range(end - 1, first - 1, -1):
            batch = s.grain_batches[k]
            store(
                batch.total,
                load(batch.total)
                + _relax(s.x, batch, batch.normal_lambda, batch.tangent_lambda)[0],
            )
    else:
        for k in range(first, end):
            batch = s.grain_batches[k]
            batch.start = gather_gaps(s.start, batch.q, batch.p)
            batch.normal_lambda, batch.tangent_lambda = _relax(s.x, batch, wide(0.0), wide(0.0))


@kernel
def _sweep_patches(s: State, first: int, end: int) -> None:
    _sweep(s, s.grain_patches[first].first, s.grain_patches[end - 1].end)


@stage("contacts")
def solve_grains(s: State) -> None:
    if len(s.grain_batches) > 0:
        s.backward = False
        parallel_for(s, _sweep_patches, len(s.grain_patches), 2)
        _sweep(s, s.grain_seams.first, s.grain_seams.end)
        s.backward = True
        _sweep(s, s.grain_seams.first, s.grain_seams.end)
        parallel_for(s, _sweep_patches, len(s.grain_patches), 2)
