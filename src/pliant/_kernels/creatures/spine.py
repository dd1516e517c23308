"""Poses a spine by follow-the-leader: each joint keeps its bone's length and its bend limit.

    x[i] = x[i - 1] + bone limit(normalize(aim[i] - x[i - 1]))

That gives the `guide`, the line that the body travels along. The `shown` spine adds a travelling
wave, whose offset to the side is sway sin(2 pi cycle - lag). The wave is added to the angles of the
bones, so it cannot change their lengths.
"""

from math import inf, pi, sqrt

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.creatures.obstacles import slide_off_edges, within_bounds
from pliant._kernels.maths import (
    clamp,
    cross,
    direction,
    dot,
    norm,
    normalize,
    perp,
    rotate,
    vmax,
    vmin,
)
from pliant._layout.creatures import MOST_INNER_SHORTENING, Creature, CreatureScratch, Vertebra
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

ROUNDS = 4
"""Iterations of sliding a joint off the walls and restoring its bone's length."""
STEEPEST = 0.85
"""The sine of the greatest angle between a bone and the guide."""
WAVE_CORRECTION = 0.4
"""The share of its error from the wave that each bone corrects."""


@inline
def _bend_limit(c: Creature, pivot: Vertebra, owner: Vertebra) -> float:
    """Before the bone of `owner`. It is less for one that has grown so fat that it would fold."""
    bend = pivot.bend
    if c.girth > 1.0 and pivot.radius > 0.0:
        bend = min(bend, MOST_INNER_SHORTENING * min(pivot.full, owner.full) / (2.0 * pivot.radius))
    return bend * owner.bone / owner.full


@inline
def _limited(way: Vec, last: Vec, bend: float) -> Vec:
    """The direction nearest `way` that turns from `last` by no more than the limit."""
    side = cross(last, way)
    if bend == inf or abs(side) < bend * (1.0 + dot(last, way)):
        return way
    half = vec(1.0, bend if side >= 0.0 else -bend)
    return rotate(last, rotate(half, half)) / (1.0 + bend * bend)


@kernel
def _cleared(s: State, root: Vec, way: Vec, last: Vec, bend: float, bone: float, r: float) -> Vec:
    for _ in range(ROUNDS):
        end = root + way * bone
        free = slide_off_edges(s, root, end, r)
        if free.x == end.x and free.y == end.y:
            break
        way = _limited(normalize(free - root)[0], last, bend)
    return way


@kernel
def _shift_leaders(s: State, lead: int, i: int, step: int, shown: bool) -> None:
    """Where a joint cannot bend clear of a wall, those that lead it are moved off with it."""
    joint, leader, first = s.vertebrae[i], s.vertebrae[i - step], s.vertebrae[lead]
    root, end, start = leader.guide, joint.guide, first.guide
    if shown:
        root, end, start = leader.shown, joint.shown, first.shown
    push = slide_off_edges(s, root, end, joint.radius) - end
    if dot(push, push) > 1e-12 * joint.radius * joint.radius:
        push = slide_off_edges(s, start, start + push, first.radius) - start
        for j in range(lead, i + step, step):
            if shown:
                s.vertebrae[j].shown += push
            else:
                s.vertebrae[j].guide += push


@kernel
def _follow_leader(
    s: State, c: Creature, a: CreatureScratch, lead: int, was: Vec, step: int, last: Vec
) -> Vec:
    """Drag the joints on one side of `lead` after it. Returns the first bone's direction.

    A joint aims for the place on the old curve that is as far on as its leader has moved. The
    parabola through it and its neighbours keeps to the track; their chord would cut corners.
    """
    stop, first = a.spine.end if step > 0 else a.spine.first - 1, last
    for i in range(lead + step, stop, step):
        joint, leader = s.vertebrae[i], s.vertebrae[i - step]
        owner = joint if step > 0 else leader
        bone, aim = owner.bone * owner.tuck, joint.guide
        share = clamp(dot(leader.guide - was, was - aim) / (bone * bone), 0.0, 1.0)
        bow = vec(0.0, 0.0)
        if i + step != stop and owner.bone == owner.full:
            bow = was + s.vertebrae[i + step].guide - aim * 2.0
        aim += ((was - aim) - bow * (0.5 * (1.0 - share))) * (share * c.grip)
        bend = _bend_limit(c, leader, owner) if dot(last, last) > 0.0 else inf
        way = _limited(normalize(aim - leader.guide)[0], last, bend)
        if a.near_walls:
            way = _cleared(s, leader.guide, way, last, bend, bone, joint.radius + joint.sway)
        was, joint.guide, last = joint.guide, leader.guide + way * bone, way
        if a.near_walls:
            _shift_leaders(s, lead if step > 0 else a.spine.end - 1, i, step, False)
        first = way if i == lead + step else first
    return first


@kernel
def move_guide(s: State, c: Creature, a: CreatureScratch, lead: int, place: Vec) -> None:
    """Move one joint of the guide, and have the others follow."""
    was, s.vertebrae[lead].guide = s.vertebrae[lead].guide, place
    tailward = _follow_leader(s, c, a, lead, was, 1, vec(0.0, 0.0))
    _follow_leader(s, c, a, lead, was, -1, -tailward)


@kernel
def _sway(
    s: State,
    c: Creature,
    a: CreatureScratch,
    lead: int,
    step: int,
    wave: Vec,
    aside: float,
    last: Vec,
) -> Vec:
    """Add the wave to the joints on one side of `lead`. Returns the first bone's direction."""
    stop, first = a.spine.end if step > 0 else a.spine.first - 1, last
    for i in range(lead + step, stop, step):
        joint, leader = s.vertebrae[i], s.vertebrae[i - step]
        owner = joint if step > 0 else leader
        offset = joint.sway * cross(joint.lag, wave)
        onward = normalize(joint.guide - leader.guide)[0]
        # Limits and walls push joints off the wave. Correct that, or the error would add up.
        strayed = cross(onward, leader.shown - leader.guide) + aside * step
        sine = ((aside - offset) * step - WAVE_CORRECTION * strayed) / owner.full
        sine = clamp(sine, -STEEPEST, STEEPEST)
        way = rotate(onward, vec(sqrt(1.0 - sine * sine), sine))
        bend = _bend_limit(c, leader, owner) if dot(last, last) > 0.0 else inf
        way = _limited(way, last, bend)
        if a.near_walls:
            way = _cleared(s, leader.shown, way, last, bend, owner.bone, joint.radius)
        joint.shown, aside, last = leader.shown + way * owner.bone, offset, way
        if a.near_walls:
            _shift_leaders(s, lead if step > 0 else a.spine.end - 1, i, step, True)
        first = way if i == lead + step else first
    return first


@inline
def facing(s: State, a: CreatureScratch, i: int) -> Vec:
    """The direction toward the head, at a joint of the shown spine."""
    ahead, behind = max(i - 1, a.spine.first), min(i + 1, a.spine.end - 1)
    return normalize(s.vertebrae[ahead].shown - s.vertebrae[behind].shown)[0]


@inline
def guide_facing(s: State, a: CreatureScratch, i: int) -> Vec:
    ahead, behind = max(i - 1, a.spine.first), min(i + 1, a.spine.end - 1)
    return normalize(s.vertebrae[ahead].guide - s.vertebrae[behind].guide)[0]


@kernel
def shift_spine(s: State, a: CreatureScratch, shift: Vec) -> None:
    for i in range(a.spine.first, a.spine.end):
        s.vertebrae[i].guide += shift
        s.vertebrae[i].shown += shift


@kernel
def undulate_spine(s: State, c: Creature, a: CreatureScratch) -> None:
    lead = a.spine.first if a.held == NONE else a.held
    joint, zero = s.vertebrae[lead], vec(0.0, 0.0)
    phase = direction(2.0 * pi * c.cycle)
    wave = phase * (c.poise + (1.0 - c.poise) * c.vigor)
    # At rest the head is on the guide, so that it can be on its target.
    aside = joint.sway * cross(joint.lag, phase) * c.vigor if a.held == NONE else 0.0
    joint.shown = joint.guide + perp(guide_facing(s, a, lead)) * aside
    if a.near_walls:
        joint.shown = slide_off_edges(s, joint.guide, joint.shown, joint.radius)
    if a.held != NONE:
        aside = joint.sway * cross(joint.lag, wave)
    _sway(s, c, a, lead, -1, wave, aside, -_sway(s, c, a, lead, 1, wave, aside, zero))
    if a.near_walls:
        # What cannot bend into the bounds is moved into them whole.
        most = least = zero
        for i in range(a.spine.first, a.spine.end):
            joint = s.vertebrae[i]
            push = within_bounds(s, joint.shown, joint.radius) - joint.shown
            most, least = vmax(most, push), vmin(least, push)
        if norm(most + least) > 1e-9 * c.scale:
            shift_spine(s, a, most + least)
    for i in range(a.spine.first, a.spine.end):
        s.particles[s.vertebrae[i].particle].target = s.vertebrae[i].shown
