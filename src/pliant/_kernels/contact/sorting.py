"""Sorts the broad phase's candidates into pairs, grains, and those too far apart to meet."""

from pliant._kernels.lang import append, inline, kernel, overflowed, resize, stage
from pliant._kernels.layout.meeting import Candidate, Pair
from pliant._kernels.layout.rows import NONE
from pliant._kernels.layout.state import State
from pliant._kernels.maths import along, dot, norm, upper

NEAR = 0.15
"""A gap below this share of the reach may close while other contacts are solved."""
KIN = 0.7
"""Within one body, points keep at most this share of their distance at rest."""


@inline
def _copy(source: Candidate, into: Candidate) -> None:
    into.p, into.a, into.b = source.p, source.a, source.b
    into.owns, into.radius = source.owns, source.radius


@inline
def set_allowance(s: State, pair: Pair) -> None:
    most = upper(
        s.dots[pair.p].allowance, upper(s.dots[pair.a].allowance, s.dots[pair.b].allowance)
    )
    pair.allowance = most.y if pair.fixed else most.x


@inline
def _admit(s: State, found: Candidate) -> None:
    pair = s.pairs[append(s.pairs)]
    pair.p, pair.a, pair.b, pair.owns, pair.radius = (
        found.p,
        found.a,
        found.b,
        found.owns,
        found.radius,
    )
    pair.fixed = s.w[found.p] == 0.0 or s.w[found.a] + s.w[found.b] == 0.0
    pair.impulse, pair.allowance, pair.pressed, pair.near = 0.0, 0.0, False, False
    if s.any_allowance:
        set_allowance(s, pair)
    s.edge_pairs += found.a != found.b


@kernel
def _allow_for_kinship(s: State, found: Candidate) -> bool:
    """Joined things keep less distance where they lie close at rest. False if they keep none."""
    point, start = s.dots[found.p], s.dots[found.a]
    if max(point.obstacle, start.obstacle) != NONE:
        return True
    if point.kin != start.kin and point.kin != s.dots[found.b].kin and point.thing != start.thing:
        return True
    home, radius = s.particles[found.a].home, found.radius
    gap, edge = s.particles[found.p].home - home, s.particles[found.b].home - home
    apart = KIN * norm(gap - edge * along(gap, edge))
    found.radius = max(min(radius, apart), 0.1 * radius)
    return apart > 0.3 * radius or (point.shell != NONE and point.shell == start.shell)


@inline
def _is_distant(s: State, found: Candidate) -> bool:
    gap, edge = s.x[found.p] - s.x[found.a], s.x[found.b] - s.x[found.a]
    gap -= edge * along(gap, edge)
    roaming = s.dots[found.p].roaming + max(s.dots[found.a].roaming, s.dots[found.b].roaming)
    return dot(gap, gap) > (found.radius * (1.0 + NEAR) + roaming) ** 2


@inline
def _are_grains(s: State, found: Candidate) -> bool:
    """Two plain discs, too slow to need a swept test."""
    closing = (s.motion[found.p].velocity - s.motion[found.a].velocity) * s.h
    slow = 16.0 * dot(closing, closing) < found.radius * found.radius
    return (found.a == found.b) & s.dots[found.p].grain & s.dots[found.a].grain & slow


@inline
def _bucket(s: State, p: int) -> int:
    """Every fourth point in turn, so that one contact need not wait for its neighbour's result."""
    return (p & 3) * (len(s.pair_starts) >> 2) + (p >> 2)


@stage("neighbours")
def sort_candidates(s: State) -> None:
    """The order is by point, then by collider. The tree's own order changes from step to step,
    and solving in an order that changes keeps a pile trembling."""
    starts, kept = s.pair_starts, 0
    resize(s.distant, 0)
    for bucket in range(len(starts)):
        starts[bucket] = 0
    for k in range(len(s.candidates)):
        found = s.candidates[k]
        if _is_distant(s, found):
            _copy(found, s.distant[append(s.distant)])
        elif _allow_for_kinship(s, found):
            starts[_bucket(s, found.p)] += 1
            _copy(found, s.candidates[kept])
            kept += 1
    resize(s.pairs, 0)
    resize(s.grains, 0)
    s.edge_pairs = used = 0
    if not resize(s.ordered, kept):
        return
    for bucket in range(len(starts)):
        starts[bucket], used = used, used + starts[bucket]
    for k in range(kept):
        s.ordered[k].p = -1
    for k in range(kept):
        found = s.candidates[k]
        place = starts[_bucket(s, found.p)]
        starts[_bucket(s, found.p)] += 1
        while (
            place > 0
            and s.ordered[place - 1].p == found.p
            and _comes_after(s.ordered[place - 1], found)
        ):
            _copy(s.ordered[place - 1], s.ordered[place])
            place -= 1
        _copy(found, s.ordered[place])
    for k in range(kept):
        if _are_grains(s, s.ordered[k]):
            _copy(s.ordered[k], s.grains[append(s.grains)])
        else:
            _admit(s, s.ordered[k])


@inline
def _comes_after(first: Candidate, second: Candidate) -> bool:
    return first.a > second.a or (first.a == second.a and first.b > second.b)


@kernel
def admit_latecomers(s: State) -> None:
    """The new candidates that strays have brought, and the distant ones that they are part of."""
    for k in range(len(s.candidates)):
        if _allow_for_kinship(s, s.candidates[k]):
            _admit(s, s.candidates[k])
    kept = 0
    for k in range(len(s.distant)):
        found = s.distant[k]
        if s.strayed[found.p] | s.strayed[found.a] | s.strayed[found.b]:
            if _allow_for_kinship(s, found):
                _admit(s, found)
        else:
            _copy(found, s.distant[kept])
            kept += 1
    if not overflowed(s.distant):
        resize(s.distant, kept)
