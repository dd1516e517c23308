"""Packs the pairs of grains into vector batches."""

from pliant._kernels.contact.boxes import listed
from pliant._kernels.contact.coloring import (
    choose_first_color,
    clear_colors,
    place_colors,
    take_slot,
)
from pliant._kernels.contact.pairs import add_pair
from pliant._kernels.lang import (
    divide,
    kernel,
    overflowed,
    pick,
    resize,
    stage,
    store,
    wide,
)
from pliant._kernels.layout.broad import OWNS_A
from pliant._kernels.layout.crew import FEW_BATCHES, FEW_ROWS
from pliant._kernels.layout.rows import NONE, WIDTH
from pliant._kernels.layout.state import State
from pliant._kernels.solve.integrate import ROUGH_SUBSTEPS, roughen_for
from pliant._kernels.solve.pairing import mix_friction, mix_frictions


@kernel
def _fill_batches(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        batch, marks = s.grain_batches[k], s.grain_marks[k]
        for lane in range(marks.count, WIDTH):
            batch.p[lane], batch.q[lane] = batch.p[0], batch.q[0]
        for lane in range(WIDTH):
            marks.known[lane] = False
        store(batch.reach, pick(s.radius, batch.p) + pick(s.radius, batch.q))
        store(batch.friction, mix_frictions(s, batch.p, batch.q))
        w = pick(s.w, batch.p)
        store(batch.share, w / (w + pick(s.w, batch.q)))
        store(batch.total, wide(0.0))


@kernel
def _roughen_grains(s: State, first: int, end: int) -> None:
    for p in range(first, end):
        if s.colors[p] != 0:
            group = s.groups[s.group_of[p]]
            roughen_for(s, group, s.settings.substeps + ROUGH_SUBSTEPS)
            if mix_friction(s, s.friction[p], -1.0) > 0.0:
                group.rubbed = True


@kernel
def _list_pairs(s: State, first: int, end: int) -> None:
    """A grain writes its whole list, to save a branch. The next overwrites the vacant part."""
    limit = s.neighbours[end].first_grain_pair
    for p in range(first, end):
        own = s.neighbours[p]
        for k in range(WIDTH if own.first_grain_pair + WIDTH <= limit else listed(own.grains)):
            pair = s.grain_pairs[own.first_grain_pair + k]
            pair.p, pair.q = p, own.grains[k]


@kernel
def _color_pairs(s: State) -> None:
    clear_colors(s, s.grain_colors)
    for k in range(len(s.grain_pairs)):
        pair = s.grain_pairs[k]
        pair.slot = choose_first_color(s, s.grain_colors, pair.p, pair.q)
        if pair.slot == NONE:
            add_pair(s, pair.p, pair.q, pair.q, OWNS_A)


@stage("neighbours")
def pack_grains(s: State) -> None:
    if overflowed(s.grain_pairs):
        return
    divide(s, _list_pairs, len(s.particles) if len(s.grain_pairs) > 0 else 0, FEW_ROWS)
    _color_pairs(s)
    count = place_colors(s, s.grain_colors)
    if not resize(s.grain_batches, count) & resize(s.grain_marks, count) or count == 0:
        return
    for k in range(len(s.grain_pairs)):
        pair = s.grain_pairs[k]
        if pair.slot != NONE:
            pair.slot = slot = take_slot(s, pair.slot)
            batch, lane = s.grain_batches[slot >> 3], slot & 7
            batch.p[lane], batch.q[lane], s.grain_marks[slot >> 3].count = pair.p, pair.q, lane + 1
    divide(s, _fill_batches, len(s.grain_batches), FEW_BATCHES)
    divide(s, _roughen_grains, len(s.particles), FEW_ROWS)
