"""Contacts between loose discs, a vector of them at a time. The method is that of `contacts`."""

from pliant._kernels.lang import (
    gather,
    if_less,
    inline,
    load,
    resize,
    root,
    scatter,
    stage,
    store,
)
from pliant._kernels.layout.meeting import GrainBatch
from pliant._kernels.layout.rows import WIDTH, Rows, Vec
from pliant._kernels.layout.state import State
from pliant._kernels.maths import TINY, wide_max
from pliant._kernels.solve.integrate import ROUGH_SUBSTEPS, roughen
from pliant._kernels.solve.pairing import mix_friction


@stage("neighbours")
def pack_grains(s: State) -> None:
    """Each pair goes in the stage after those of the earlier pairs that it touches."""
    count, next_lane = len(s.grains), s.stage_starts
    resize(s.grain_batches, 0)
    if count == 0 or not resize(s.grain_stages, count) & resize(next_lane, count):
        return
    stages = 0
    for k in range(count):
        first, second = s.dots[s.grains[k].p], s.dots[s.grains[k].a]
        s.grain_stages[k] = turn = max(first.stage, second.stage)
        first.stage = second.stage = turn + 1
        next_lane[turn] = 1 if turn == stages else next_lane[turn] + 1
        stages = max(stages, turn + 1)
    used = 0
    for turn in range(stages):
        next_lane[turn], used = used * WIDTH, used + (next_lane[turn] + WIDTH - 1) // WIDTH
    if not resize(s.grain_batches, used):
        resize(s.grains, 0)
        return
    for k in range(used):
        batch = s.grain_batches[k]
        for lane in range(WIDTH):
            batch.p[lane] = batch.q[lane] = len(s.x) - 1
            batch.reach[lane] = batch.friction[lane] = batch.share[lane] = 0.0
            batch.total[lane] = 0.0
    for k in range(count):
        p, q, slot = s.grains[k].p, s.grains[k].a, next_lane[s.grain_stages[k]]
        next_lane[s.grain_stages[k]], s.grain_stages[k] = slot + 1, slot
        batch, lane = s.grain_batches[slot // WIDTH], slot % WIDTH
        batch.p[lane], batch.q[lane], batch.reach[lane] = p, q, s.grains[k].radius
        batch.friction[lane] = mix_friction(s, s.dots[p].friction, s.dots[q].friction)
        batch.share[lane] = s.w[p] / (s.w[p] + s.w[q])
    for p in range(len(s.particles)):
        if s.dots[p].stage > 0:
            roughen(s, p)
            group = s.groups[s.group_of[p]]
            group.rough = s.settings.substeps + ROUGH_SUBSTEPS
            group.rubbed = mix_friction(s, s.dots[p].friction, -1.0) > 0.0


@inline
def _relax(x: Rows[Vec], batch: GrainBatch, last: bool) -> None:
    px, py = gather(x, batch.p)
    qx, qy = gather(x, batch.q)
    dx, dy, sx, sy, reach = (
        px - qx,
        py - qy,
        load(batch.start_x),
        load(batch.start_y),
        load(batch.reach),
    )
    mx, my, zero = dx - sx, dy - sy, reach * 0.0
    # A disc that was kicked hard in this step is held to the side that it started on.
    moved, far = (mx * mx + my * my) * 4.0, reach * reach
    nx, ny = if_less(moved, far, dx, sx) + TINY, if_less(moved, far, dy, sy)
    per_length = (zero + 1.0) / root(nx * nx + ny * ny)
    nx, ny = nx * per_length, ny * per_length
    pushed, gripped = (load(batch.push), load(batch.grip)) if last else (zero, zero)
    push = wide_max(pushed + reach - (nx * dx + ny * dy), zero)
    limit, slip = push * load(batch.friction), nx * my - ny * mx
    grip = wide_max(if_less(gripped - slip, limit, gripped - slip, limit), zero - limit)
    store(batch.push, push)
    store(batch.grip, grip)
    out, across, share = push - pushed, grip - gripped, load(batch.share)
    fx, fy = nx * out - ny * across, ny * out + nx * across
    scatter(x, batch.p, px + fx * share, py + fy * share)
    scatter(x, batch.q, qx + fx * share - fx, qy + fy * share - fy)
    if last:
        store(batch.total, load(batch.total) + push)


@stage("contacts")
def solve_grains(s: State) -> None:
    count = len(s.grain_batches)
    for p in range(len(s.x) if count > 0 else 0):
        s.starts[p] = s.motion[p].start
    for k in range(count):
        batch = s.grain_batches[k]
        px, py = gather(s.starts, batch.p)
        qx, qy = gather(s.starts, batch.q)
        store(batch.start_x, px - qx)
        store(batch.start_y, py - qy)
        _relax(s.x, batch, False)
    for k in range(count - 1, -1, -1):
        _relax(s.x, s.grain_batches[k], True)
