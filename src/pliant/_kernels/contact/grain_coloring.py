"""Packs the pairs of grains into vector batches, in stages that keep the order of their particles.

A large world is cut into patches and seams, as for links in `topology.link_batches`.
"""

from pliant._compiler.lang import (
    inline,
    kernel,
    overflowed,
    parallel_for,
    pick,
    resize,
    stage,
    store,
    wide,
)
from pliant._kernels.collision.aabb import listed
from pliant._kernels.contact.setup import mix_friction, mix_frictions
from pliant._kernels.dynamics.order import report_batched_contact
from pliant._layout.pairs import GrainPair
from pliant._layout.rows import NONE, WIDTH
from pliant._layout.scheduler import FEW_ROWS
from pliant._layout.span import Span
from pliant._layout.state import State


@kernel
def _fill_batches(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        batch, flags = s.grain_batches[k], s.grain_flags[k]
        for lane in range(flags.count, WIDTH):
            batch.p[lane], batch.q[lane] = batch.p[0], batch.q[0]
        store(batch.distance, pick(s.radius, batch.p) + pick(s.radius, batch.q))
        store(batch.friction, mix_frictions(s, batch.p, batch.q))
        w = pick(s.w, batch.p)
        store(batch.share, w / (w + pick(s.w, batch.q)))
        store(batch.total, wide(0.0))


@kernel
def _report_grains(s: State, first: int, end: int) -> None:
    """Those that have been given a stage, which is then forgotten."""
    for p in range(first, end):
        if s.colors[p] != 0:
            s.colors[p] = 0
            group = s.groups[s.group_of[p]]
            report_batched_contact(s, group, s.settings.substeps)
            if mix_friction(s, s.friction[p], -1.0) > 0.0:
                group.had_friction = True


@kernel
def _list_pairs(s: State, first: int, end: int) -> None:
    """A grain writes its whole list, to save a branch. The next overwrites the vacant part."""
    limit = s.neighbours[end].first_grain_pair
    for p in range(first, end):
        own, s.colors[p] = s.neighbours[p], 0
        for k in range(WIDTH if own.first_grain_pair + WIDTH <= limit else listed(own.grains)):
            pair = s.grain_pairs[own.first_grain_pair + k]
            pair.p, pair.q, pair.slot, pair.known = p, own.grains[k], NONE, False


@inline
def _first_grain(s: State, patch: int) -> int:
    return len(s.particles) * patch // len(s.grain_patches)


@kernel
def _stage_pairs(s: State, first: int, end: int, limit: int, counts: int) -> int:
    """Stage those of these pairs that are left and lie below a particle, and count their batches.

    Each stage's first slot, from 0, goes into `grain_stages` at `counts` and on.
    """
    stages = used = 0
    for k in range(first, end):
        pair = s.grain_pairs[k]
        if pair.slot == NONE and pair.q < limit:
            turn = max(s.colors[pair.p], s.colors[pair.q])
            s.colors[pair.p] = s.colors[pair.q] = turn + 1
            s.grain_stages[counts + turn] = (
                1 if turn == stages else s.grain_stages[counts + turn] + 1
            )
            pair.slot, stages = counts + turn, max(stages, turn + 1)
    for turn in range(counts, counts + stages):
        s.grain_stages[turn], used = (
            used * WIDTH,
            used + (s.grain_stages[turn] + WIDTH - 1) // WIDTH,
        )
    return used


@kernel
def _stage_patches(s: State, first_patch: int, end_patch: int) -> None:
    for patch in range(first_patch, end_patch):
        first, end = _first_grain(s, patch), _first_grain(s, patch + 1)
        _list_pairs(s, first, end)
        start, stop = s.neighbours[first].first_grain_pair, s.neighbours[end].first_grain_pair
        s.grain_patches[patch].end = _stage_pairs(s, start, stop, end, start)
        _report_grains(s, first, end)


@kernel
def _place_patches(s: State, first_patch: int, end_patch: int) -> None:
    for patch in range(first_patch, end_patch):
        first, end, span = (
            _first_grain(s, patch),
            _first_grain(s, patch + 1),
            s.grain_patches[patch],
        )
        for k in range(s.neighbours[first].first_grain_pair, s.neighbours[end].first_grain_pair):
            pair = s.grain_pairs[k]
            if pair.q < end:
                _place(s, pair, span)
        _fill_batches(s, span.first, span.end)


@inline
def _place(s: State, pair: GrainPair, span: Span) -> None:
    slot = span.first * WIDTH + s.grain_stages[pair.slot]
    s.grain_stages[pair.slot] += 1
    batch, lane, pair.slot = s.grain_batches[slot >> 3], slot & 7, slot
    batch.p[lane], batch.q[lane], s.grain_flags[slot >> 3].count = pair.p, pair.q, lane + 1


@stage("neighbours")
def pack_grains(s: State) -> None:
    pairs, patches, seams = len(s.grain_pairs), len(s.grain_patches), s.grain_seams
    if pairs == 0 or overflowed(s.grain_pairs) or not resize(s.grain_stages, 2 * pairs):
        return
    parallel_for(s, _stage_patches, patches, 2)
    seamed, used = pairs if patches > 1 else 0, 0
    for patch in range(patches):
        span = s.grain_patches[patch]
        span.first, span.end, used = used, used + span.end, used + span.end
    seams.first, seams.end = used, used + _stage_pairs(s, 0, seamed, len(s.particles), pairs)
    if not resize(s.grain_batches, seams.end) & resize(s.grain_flags, seams.end):
        return
    for k in range(seamed):
        if s.grain_pairs[k].slot >= pairs:
            _place(s, s.grain_pairs[k], seams)
    _fill_batches(s, seams.first, seams.end)
    parallel_for(s, _place_patches, patches, 2)
    parallel_for(s, _report_grains, len(s.particles) if patches > 1 else 0, FEW_ROWS)
