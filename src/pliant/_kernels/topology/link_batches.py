"""Graph colouring: sorts the swept links into stages, and packs each stage into vector lanes.

No moving particle appears twice in a stage. Springs are coloured greedily, for few and full
stages. A rigid link goes in the stage after those of the earlier links that it touches, which
gives the result of sweeping them one by one. In that order a sweep carries a pull right across
a mesh, and over-relaxation pays; in a chequered order it does not.

A large part is cut into patches of consecutive particles, which threads sweep at once, and the
seams between them are swept afterward. The cut depends on the part alone, not on the threads.
"""

from math import inf

from pliant._compiler.lang import indices, inline, kernel, resize
from pliant._layout.plan import Part
from pliant._layout.rows import NONE, WIDTH
from pliant._layout.solver_scratch import LinkBatch
from pliant._layout.span import Span
from pliant._layout.state import State
from pliant._layout.tables import Link

COLORS = 62
"""The stages kept for springs. One that finds them all taken, at a hub, queues as if rigid."""
PATCH = 8192
"""The fewest particles in a patch."""
MOST_PATCHES = 64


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


@inline
def count_patches(particles: int) -> int:
    patches = 1
    while 2 * patches * PATCH <= particles and patches < MOST_PATCHES:
        patches *= 2
    return patches


@inline
def _patch_of(s: State, part: Part, link: Link, per_particle: float) -> int:
    """The seams count as one more patch. A pin belongs to none."""
    a = s.totals.patches + int((link.a - part.particles.first) * per_particle)
    b = s.totals.patches + int((link.b - part.particles.first) * per_particle)
    return a if a == b or s.w[link.b] == 0.0 else b if s.w[link.a] == 0.0 else len(s.patches)


@kernel
def _stage_links(s: State, part: Part, per_particle: float, seams: bool) -> None:
    """Put each link's stage in `lane_of`, and each patch's number of stages in its `end`."""
    for p in indices(part.particles):
        s.vertices[p].colors, s.vertices[p].stage = 0, COLORS
    for i in indices(part.links):
        link = s.links[i]
        if s.direct_link_of[i] != NONE or link.broken or s.w[link.a] + s.w[link.b] == 0.0:
            s.lane_of[i] = NONE
            continue
        patch = _patch_of(s, part, link, per_particle)
        if seams == (patch == len(s.patches)):
            s.lane_of[i] = _choose_stage(s, link)
            span = _span_of(s, part, patch)
            span.end = max(span.end, s.lane_of[i] + 1)


@inline
def _span_of(s: State, part: Part, patch: int) -> Span:
    return part.seams if patch == len(s.patches) else s.patches[patch]


@kernel
def _place_stages(s: State, part: Part, per_particle: float) -> int:
    """Number the stages of all patches in turn, give each its first slot, and count the batches."""
    stages, count = 0, len(s.link_batches)
    for patch in range(s.totals.patches, len(s.patches) + 1):
        span = _span_of(s, part, patch)
        span.first, span.end, stages = stages, stages + span.end, stages + span.end
    for stage in range(stages):
        s.stage_slots[stage] = 0
    for i in indices(part.links):
        if s.lane_of[i] != NONE:
            s.lane_of[i] += _span_of(s, part, _patch_of(s, part, s.links[i], per_particle)).first
            s.stage_slots[s.lane_of[i]] += 1
    for patch in range(s.totals.patches, len(s.patches) + 1):
        span, first = _span_of(s, part, patch), count
        for stage in indices(span):
            s.stage_slots[stage], count = (
                count * WIDTH,
                count + (s.stage_slots[stage] + WIDTH - 1) // WIDTH,
            )
        span.first, span.end = first, count
    return count


@kernel
def pack_batches(s: State, part: Part) -> bool:
    """False if some array needs more room first."""
    particles = part.particles.end - part.particles.first
    patches = count_patches(particles)
    per_particle = patches / (particles + 1)
    resize(s.patches, s.totals.patches + patches)
    for patch in range(s.totals.patches, len(s.patches) + 1):
        _span_of(s, part, patch).end = 0
    for turn in range(min(patches, 2)):
        _stage_links(s, part, per_particle, turn == 1)
    count = _place_stages(s, part, per_particle)
    if count == s.totals.link_batches:
        resize(s.patches, s.totals.patches)
    fits = resize(s.link_batches, count) & resize(s.link_weights, count)
    if not fits & resize(s.weights_users, count):
        return False
    for i in indices(part.links):
        link, stage = s.links[i], s.lane_of[i]
        if stage != NONE:
            s.lane_of[i] = slot = s.stage_slots[stage]
            s.stage_slots[stage] += 1
            batch, lane = s.link_batches[slot // WIDTH], slot % WIDTH
            if lane == 0:
                _idle_lanes(batch, link)
            batch.a[lane], batch.b[lane], batch.length[lane] = link.a, link.b, link.length
            batch.links[lane], batch.count = i, lane + 1
            batch.driven |= link.damping > 0.0 and link.stiffness < inf
    _share_weights(s)
    s.stale_masses = True
    return True


@inline
def _idle_lanes(batch: LinkBatch, first: Link) -> None:
    """A lane with no link repeats the first, whose result overwrites its own."""
    batch.driven = False
    for lane in range(WIDTH):
        batch.a[lane], batch.b[lane], batch.length[lane] = first.a, first.b, 0.0


@inline
def _have_one_mobility(s: State, p: int, q: int) -> bool:
    return (s.w[p] == s.w[q]) & (s.group_of[p] == s.group_of[q])


@inline
def _can_share(s: State, batch: LinkBatch, other: LinkBatch) -> bool:
    if batch.driven or other.driven or batch.count > other.count:
        return False
    for lane in range(batch.count):
        own, theirs = s.links[batch.links[lane]], s.links[other.links[lane]]
        alike = _have_one_mobility(s, own.a, theirs.a) and _have_one_mobility(s, own.b, theirs.b)
        if not (alike and own.stiffness == theirs.stiffness and own.slack == theirs.slack):
            return False
    return True


@kernel
def _share_weights(s: State) -> None:
    """A batch takes the weights of one of the two before it, if they are the same."""
    count, first = s.totals.link_weights, s.totals.link_batches
    for k in range(first, len(s.link_batches)):
        batch, found = s.link_batches[k], NONE
        for before in range(k - 1, max(k - 3, first - 1), -1):
            weights = s.link_batches[before].weights
            if found == NONE and _can_share(s, batch, s.link_batches[s.weights_users[weights]]):
                found = weights
        if found == NONE:
            found, s.weights_users[count], count = count, k, count + 1
            own = s.link_weights[found]
            for lane in range(WIDTH):
                link = s.links[batch.links[lane if lane < batch.count else 0]]
                own.compliance[lane], own.floor[lane] = (
                    1.0 / link.stiffness,
                    0.0 if link.slack else -inf,
                )
        batch.weights = found
    resize(s.link_weights, count)
