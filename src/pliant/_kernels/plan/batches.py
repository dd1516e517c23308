"""Colours the links that no strand took, and packs each colour into vector lanes."""

from math import inf

from pliant._kernels.lang import kernel, resize
from pliant._kernels.layout.rows import NONE, WIDTH
from pliant._kernels.layout.state import State

COLORS = 62
"""A link that finds them all taken, at a hub, gets a batch to itself."""


@kernel
def pack_batches(s: State) -> bool:
    """Greedy edge colouring. Pins are never moved, so they may appear twice in a colour."""
    next_lane = s.queue
    for color in range(COLORS + 1):
        next_lane[color] = 0
    for p in range(len(s.vertices)):
        s.vertices[p].colors = 0
    for i in range(len(s.links)):
        link = s.links[i]
        s.lane_of[i] = NONE
        if s.tie_of[i] == NONE and not link.broken and s.w[link.a] + s.w[link.b] > 0.0:
            taken = s.vertices[link.a].colors | s.vertices[link.b].colors
            color = 0
            while color < COLORS and (taken >> color) & 1:
                color += 1
            for p in (link.a, link.b):
                if s.w[p] > 0.0:
                    s.vertices[p].colors |= 1 << color
                    s.groups[s.group_of[p]].swept = True
            s.lane_of[i] = color
            next_lane[color] += WIDTH if color == COLORS else 1
    count = 0
    for color in range(COLORS + 1):
        next_lane[color], count = count * WIDTH, count + (next_lane[color] + WIDTH - 1) // WIDTH
    if not resize(s.batches, count) & resize(s.batch_notes, count):
        return False
    _idle_lanes(s)
    for i in range(len(s.links)):
        link, color = s.links[i], s.lane_of[i]
        if color != NONE:
            s.lane_of[i] = slot = next_lane[color]
            next_lane[color] += WIDTH if color == COLORS else 1
            batch, lane = s.batches[slot // WIDTH], slot % WIDTH
            batch.a[lane], batch.b[lane], batch.length[lane] = link.a, link.b, link.length
            batch.compliance[lane] = 1.0 / link.stiffness
            batch.floor[lane] = 0.0 if link.slack else -inf
            s.batch_notes[slot // WIDTH].link[lane] = i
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
            s.batch_notes[k].link[lane] = NONE
