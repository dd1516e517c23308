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
        marks = s.grain_marks[k]
        marks.pressed = above(load(batch.total), 0.0) & ((1 << marks.count) - 1)
        marks.near = marks.pressed | below(dots(gap, gap), far * far)


@kernel
def _carry_touches(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        own = s.neighbours[s.touches[k].p]
        lanes = matches(own.grains, s.touches[k].q)
        slot = s.grain_pairs[own.first_grain_pair + lowest_bit(lanes)].slot if lanes != 0 else NONE
        s.carried[k] = slot != NONE and s.grain_marks[slot >> 3].near >> (slot & 7) & 1 != 0
        if s.carried[k]:
            s.grain_marks[slot >> 3].known[slot & 7] = True


@kernel
def _write_touches(s: State, first: int, end: int) -> None:
    for k in range(first, end):
        batch, marks = s.grain_batches[k], s.grain_marks[k]
        lanes = marks.touching
        for row in range(marks.first_touch, marks.first_touch + count_bits(lanes)):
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
    for k in range(batches):
        marks, known = s.grain_marks[k], 0
        for lane in range(WIDTH):
            known |= int(marks.known[lane]) << lane
        marks.touching, began = marks.pressed | known, marks.pressed & ~known
        marks.first_touch, count = count, count + count_bits(marks.touching)
        while began != 0:
            _announce(s, s.grain_batches[k], lowest_bit(began))
            began &= began - 1
    if not resize(s.next_touches, count):
        return False
    divide(s, _write_touches, batches, FEW_BATCHES)
    return True
