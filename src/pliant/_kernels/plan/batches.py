"""Sorts the links that no strand took into stages, and packs each stage into vector lanes.

No moving particle appears twice in a stage. Springs are coloured greedily, for few and full
stages. A rigid link goes in the stage after those of the earlier links that it touches, which
gives the result of sweeping them one by one. In that order a sweep carries a pull right across
a mesh, and over-relaxation pays; in a chequered order it does not.
"""

from math import inf

from pliant._kernels.lang import inline, kernel, resize
from pliant._kernels.layout.rows import NONE, WIDTH
from pliant._kernels.layout.state import State
from pliant._kernels.layout.tables import Link

COLORS = 62
"""The stages kept for springs. One that finds them all taken, at a hub, queues as if rigid."""


@inline
def _choose_stage(s: State, link: Link) -> int:
    a, b = s.vertices[link.a], s.vertices[link.b]
    stage = 0 if link.stiffness < inf else COLORS
    while stage < COLORS and ((a.colors | b.colors) >> stage) & 1:
        stage += 1
    if stage == COLORS:
        stage = max(a.stage, b.stage)
    for p in (link.a, link.b):
        if s.w[p] > 0.0:
            s.groups[s.group_of[p]].swept = True
            if stage < COLORS:
                s.vertices[p].colors |= 1 << stage
            else:
                s.vertices[p].stage = stage + 1
    return stage


@kernel
def pack_batches(s: State) -> bool:
    next_lane, stages = s.queue, COLORS
    for stage in range(len(next_lane)):
        next_lane[stage] = 0
    for p in range(len(s.vertices)):
        s.vertices[p].colors, s.vertices[p].stage = 0, COLORS
    for i in range(len(s.links)):
        link = s.links[i]
        s.lane_of[i] = NONE
        if s.tie_of[i] == NONE and not link.broken and s.w[link.a] + s.w[link.b] > 0.0:
            s.lane_of[i] = stage = _choose_stage(s, link)
            next_lane[stage] += 1
            stages = max(stages, stage + 1)
    count = 0
    for stage in range(stages):
        next_lane[stage], count = count * WIDTH, count + (next_lane[stage] + WIDTH - 1) // WIDTH
    if not resize(s.batches, count):
        return False
    _idle_lanes(s)
    for i in range(len(s.links)):
        link, stage = s.links[i], s.lane_of[i]
        if stage != NONE:
            s.lane_of[i] = slot = next_lane[stage]
            next_lane[stage] += 1
            batch, lane = s.batches[slot // WIDTH], slot % WIDTH
            batch.a[lane], batch.b[lane], batch.length[lane] = link.a, link.b, link.length
            batch.compliance[lane] = 1.0 / link.stiffness
            batch.floor[lane] = 0.0 if link.slack else -inf
    s.stale_weights = True
    return True


@kernel
def _idle_lanes(s: State) -> None:
    """Point every lane at the spare particle, where it does no harm."""
    spare = len(s.x) - 1
    for k in range(len(s.batches)):
        batch = s.batches[k]
        for lane in range(WIDTH):
            batch.a[lane] = batch.b[lane] = spare
            batch.length[lane] = batch.floor[lane] = batch.tension[lane] = 0.0
            batch.compliance[lane] = 1.0
