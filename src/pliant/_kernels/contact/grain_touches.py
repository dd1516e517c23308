"""The touches between grains. A pile has so many that they are looked up through the grains' own
lists of neighbours, and not in the table of encounters.
"""

from pliant._kernels.contact.boxes import NEAR
from pliant._kernels.lang import (
    above,
    append,
    below,
    count_bits,
    divide,
    gather,
    kernel,
    load,
    lowest_bit,
    matches,
    resize,
    stage,
)
from pliant._kernels.layout.crew import FEW_BATCHES, FEW_ROWS
from pliant._kernels.layout.pairs import GrainBatch
from pliant._kernels.layout.rows import NONE, WIDTH
from pliant._kernels.layout.state import State
from pliant._kernels.maths import dots, split


@kernel
def _measure_gaps(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        batch = s.grain_batches[k]
        gap, far = gather(s.x, batch.p) - gather(s.x, batch.q), load(batch.reach) * (1.0 + NEAR)
        batch.pressed = above(load(batch.total), 0.0) & ((1 << batch.count) - 1)
        batch.near = batch.pressed | below(dots(gap, gap), far * far)


@kernel
def _carry_touches(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        own = s.neighbours[s.touches[k].p]
        lanes = matches(own.grains, s.touches[k].q)
        slot = own.slots[lowest_bit(lanes)] if lanes != 0 else NONE
        s.carried[k] = slot != NONE and s.grain_batches[slot >> 3].near >> (slot & 7) & 1 != 0
        if s.carried[k]:
            s.grain_batches[slot >> 3].known[slot & 7] = True


@kernel
def _join_touches(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        batch, known = s.grain_batches[k], 0
        for lane in range(WIDTH):
            known |= int(batch.known[lane]) << lane
        batch.touching, batch.pressed = batch.pressed | known, batch.pressed & ~known


@kernel
def _write_touches(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        batch = s.grain_batches[k]
        lanes = batch.touching
        for row in range(batch.first_touch, batch.first_touch + count_bits(lanes)):
            touch, lane, lanes = s.next_touches[row], lowest_bit(lanes), lanes & (lanes - 1)
            touch.p, touch.q, touch.obstacle = batch.p[lane], batch.q[lane], NONE
            touch.a, touch.b = s.things[touch.p], s.things[touch.q]


@kernel
def _announce(s: State, batch: GrainBatch, lane: int) -> None:
    p, q, notice = batch.p[lane], batch.q[lane], s.notices[append(s.notices)]
    notice.a, notice.b, notice.began = s.things[p], s.things[q], True
    notice.normal = split(s.x[q] - s.x[p])[0]
    notice.point = s.x[p] + notice.normal * s.radius[p]
    notice.impulse = batch.total[lane] / ((s.w[p] + s.w[q]) * s.h)


@stage("events")
def review_grains(s: State) -> bool:
    """Fill `carried`, and start `next_touches` and `notices`. False if there is no room."""
    batches, count = len(s.grain_batches), 0
    divide(s, _measure_gaps, batches, FEW_BATCHES)
    divide(s, _carry_touches, len(s.touches), FEW_ROWS)
    divide(s, _join_touches, batches, FEW_BATCHES)
    for k in range(batches):
        batch = s.grain_batches[k]
        batch.first_touch, count, began = count, count + count_bits(batch.touching), batch.pressed
        while began != 0:
            _announce(s, batch, lowest_bit(began))
            began &= began - 1
    if not resize(s.next_touches, count):
        return False
    divide(s, _write_touches, batches, FEW_BATCHES)
    return True
