"""Contacts between lone discs, a vector of them at a time. The method is that of `contacts`."""

from pliant._kernels.contact.boxes import listed
from pliant._kernels.contact.coloring import (
    choose_color,
    clear_colors,
    count_colors,
    place_colors,
    take_slot,
)
from pliant._kernels.contact.pairs import add_pair
from pliant._kernels.lang import (
    below,
    divide,
    gather,
    greater,
    inline,
    kernel,
    lesser,
    load,
    pick,
    resize,
    scatter,
    stage,
    store,
    where,
    wide,
)
from pliant._kernels.layout.broad import OWNS_A
from pliant._kernels.layout.crew import FEW_BATCHES, FEW_ROWS
from pliant._kernels.layout.pairs import GrainBatch
from pliant._kernels.layout.rows import NONE, WIDTH, Rows, Vec, Wide
from pliant._kernels.layout.state import State
from pliant._kernels.maths import crosses, dots, perps, splits
from pliant._kernels.solve.integrate import ROUGH_SUBSTEPS, roughen_for
from pliant._kernels.solve.pairing import mix_friction, mix_frictions


@kernel
def _fill_batches(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        batch = s.grain_batches[k]
        for lane in range(WIDTH):
            if lane >= batch.count:
                batch.p[lane], batch.q[lane] = batch.p[0], batch.q[0]
            batch.known[lane] = False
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


@stage("neighbours")
def pack_grains(s: State) -> None:
    clear_colors(s, s.grain_colors)
    for p in range(len(s.particles)):
        own = s.neighbours[p]
        for k in range(listed(own.grains)):
            own.slots[k] = choose_color(s, s.grain_colors, p, own.grains[k], own.grains[k])
            if own.slots[k] == NONE:
                add_pair(s, p, own.grains[k], own.grains[k], OWNS_A)
    if not resize(s.grain_batches, place_colors(s, s.grain_colors)) or len(s.grain_batches) == 0:
        return
    for p in range(len(s.particles)):
        own = s.neighbours[p]
        for k in range(listed(own.grains)):
            if own.slots[k] != NONE:
                own.slots[k] = slot = take_slot(s, own.slots[k])
                batch, lane = s.grain_batches[slot >> 3], slot & 7
                batch.p[lane], batch.q[lane], batch.count = p, own.grains[k], lane + 1
    divide(s, _fill_batches, len(s.grain_batches), FEW_BATCHES)
    divide(s, _roughen_grains, len(s.particles), FEW_ROWS)


@inline
def _relax(x: Rows[Vec], batch: GrainBatch, pushed: Wide, gripped: Wide) -> None:
    p, q, reach = gather(x, batch.p), gather(x, batch.q), load(batch.reach)
    gap = p - q
    move = gap - batch.start
    # A disc that was kicked hard in this step is held to the side that it started on.
    normal = splits(where(below(dots(move, move) * 4.0, reach * reach), gap, batch.start))[0]
    batch.push = push = greater(pushed + (reach - dots(normal, gap)), 0.0)
    limit = push * load(batch.friction)
    batch.grip = grip = greater(lesser(gripped - crosses(normal, move), limit), -limit)
    shift = normal * (push - pushed) + perps(normal) * (grip - gripped)
    own = shift * load(batch.share)
    scatter(x, batch.p, p + own)
    scatter(x, batch.q, q + own - shift)


@kernel
def _sweep(s: State, first: int, end: int) -> None:
    first, end = first + s.first_batch, end + s.first_batch
    if s.backward:
        for k in range(end - 1, first - 1, -1):
            batch = s.grain_batches[k]
            _relax(s.x, batch, batch.push, batch.grip)
            store(batch.total, load(batch.total) + batch.push)
    else:
        for k in range(first, end):
            batch = s.grain_batches[k]
            batch.start = gather(s.start, batch.p) - gather(s.start, batch.q)
            _relax(s.x, batch, wide(0.0), wide(0.0))


@stage("contacts")
def solve_grains(s: State) -> None:
    colors = count_colors(s.grain_colors)
    for turn in range(2 * colors):
        s.backward = turn >= colors
        span = s.grain_colors[2 * colors - 1 - turn if s.backward else turn]
        s.first_batch = span.first
        divide(s, _sweep, span.end - span.first, FEW_BATCHES)
