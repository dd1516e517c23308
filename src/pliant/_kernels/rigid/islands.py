"""Chooses, in each step, which rigid bodies have their contacts solved directly.

A body with a link or a joint always does. So does an island of bodies that may touch, unless it is
too large, if it holds or meets such a body, or if the sweeps could not keep it standing: a tall
stack, or heavy things among light ones. A manifold cannot pull, so what may stick is direct too.
"""

from math import sqrt

from pliant._compiler.lang import inline, kernel
from pliant._kernels.contact.adhesion import stickiness_between
from pliant._kernels.direct.systems import add_body
from pliant._kernels.maths import norm, vmax, vmin
from pliant._kernels.rigid.pose import first_point
from pliant._kernels.rigid.solids import frame_of_edge, is_body
from pliant._layout.rigid_scratch import RigidIsland
from pliant._layout.rows import NONE
from pliant._layout.state import State

MOST_BODIES = 48
MOST_MASS_RATIO = 4.0
TALL = 14.0
"""In radii of gyration, between the centres of the top and the bottom: seven squares."""
SLENDER = 2.0


@inline
def _root(s: State, k: int) -> int:
    while s.rigids[k].island != k:
        above = s.rigids[s.rigids[k].island].island
        s.rigids[k].island = above
        k = above
    return k


@inline
def _is_awake_body(s: State, frame: int) -> bool:
    return is_body(s, frame) and s.rigids[frame].inv_mass > 0.0


@inline
def _is_hard_to_sweep(s: State, island: RigidIsland) -> bool:
    gravity, size = s.settings.gravity, island.high - island.low
    height = abs(gravity.x) * size.x + abs(gravity.y) * size.y
    width = abs(gravity.y) * size.x + abs(gravity.x) * size.y
    tall = height > max(TALL * island.smallest * norm(gravity), SLENDER * width)
    return tall or island.heaviest > MOST_MASS_RATIO * island.lightest


@kernel
def find_rigid_islands(s: State) -> bool:
    """From the candidates. True if any is to be direct for what it holds."""
    for k in range(len(s.rigids)):
        s.rigids[k].island = k
    for i in range(len(s.solids)):
        frame, c = s.solids[i].frame, s.solids[i].first_candidate
        while c != NONE:
            other, c = s.solids[s.candidates[c].solid].frame, s.candidates[c].next
            if _is_awake_body(s, frame) and _is_awake_body(s, other):
                first, second = _root(s, frame), _root(s, other)
                s.rigids[max(first, second)].island = min(first, second)
    for k in range(len(s.rigids)):
        body, own, island = s.rigids[k], s.rigid_islands[k], s.rigid_islands[_root(s, k)]
        own.low = own.high = body.start
        own.lightest = own.heaviest = body.mass
        own.smallest, own.count, own.wants_direct = sqrt(body.inertia / body.mass), 0, False
        body.direct = False
        if body.inv_mass > 0.0:
            p = first_point(s, k)
            body.direct = s.node_of[p] != NONE or s.frame_of[p] == NONE
            island.low, island.high = vmin(island.low, body.start), vmax(island.high, body.start)
            island.lightest = min(island.lightest, body.mass)
            island.heaviest = max(island.heaviest, body.mass)
            island.smallest = min(island.smallest, own.smallest)
            island.count, island.wants_direct = (
                island.count + (not body.direct),
                island.wants_direct | body.direct,
            )
    found = False
    for k in range(len(s.rigids)):
        island = s.rigid_islands[k]
        if s.rigids[k].island == k and 0 < island.count <= MOST_BODIES:
            island.wants_direct |= _is_hard_to_sweep(s, island)
            found |= island.wants_direct
    return found


@inline
def _needs_matrix(s: State, a: int, b: int) -> bool:
    """Whether a body that meets this side should be direct: it is direct itself, or a pin."""
    if frame_of_edge(s, a, b) != NONE:
        return False
    pinned = s.w[a] + s.w[b] == 0.0 and not s.points[a].asleep
    return pinned or max(s.node_of[a], s.node_of[b]) != NONE


@inline
def _make_direct(s: State, p: int) -> None:
    k = s.rigid_of[p]
    if k != NONE:
        s.rigids[k].direct = s.rigid_islands[_root(s, k)].wants_direct = True


@kernel
def _choose_sticky_bodies(s: State) -> None:
    for i in range(len(s.pairs)):
        if stickiness_between(s, s.pairs[i]) > 0.0:
            _make_direct(s, s.pairs[i].p)
            _make_direct(s, s.pairs[i].a)
    for p in range(len(s.particles) if s.settings.bounded else 0):
        if s.points[p].stickiness > 0.0:
            _make_direct(s, p)


@kernel
def choose_direct_bodies(s: State) -> None:
    """From the islands and the pairs."""
    if s.contact_totals.any_sticky:
        _choose_sticky_bodies(s)
    for i in range(len(s.pairs) if len(s.rigids) > 0 else 0):
        pair = s.pairs[i]
        for p, a, b in ((pair.p, pair.a, pair.b), (pair.a, pair.p, pair.p)):
            if s.rigid_of[p] != NONE and _needs_matrix(s, a, b):
                s.rigid_islands[_root(s, s.rigid_of[p])].wants_direct = True
    for k in range(len(s.rigids)):
        body, island = s.rigids[k], s.rigid_islands[_root(s, k)]
        if body.inv_mass > 0.0:
            body.direct |= island.wants_direct and island.count <= MOST_BODIES
            if body.direct and s.node_of[first_point(s, k)] == NONE:
                add_body(s, first_point(s, k))
