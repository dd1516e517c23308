"""The broad phase: the pairs that may meet in this step.

Each point has a box that it is expected to stay in. One that leaves gets a larger box at once, and
the pairs that this brings, so no pair is ever missed, however fast things move.
"""

from pliant._kernels.contact.sorting import admit_latecomers
from pliant._kernels.contact.tree import box_of, find_leaves, lane_box, overlaps, whole_box, widen
from pliant._kernels.lang import append, inline, kernel, lowest_bit, overflowed, resize, stage, vec
from pliant._kernels.layout.meeting import OWNS_A, OWNS_B, Collider, Dot
from pliant._kernels.layout.rows import NONE, WIDTH, Vec
from pliant._kernels.layout.state import State
from pliant._kernels.maths import lower, norm, upper

PADDING = 0.3
"""Round a point's expected path, as a share of its radius and of its path's length."""
HAIR = 1e-8
"""The least thickness of an edge, as a share of its length."""


@inline
def _cover(s: State, p: int, point: Vec, path: Vec) -> None:
    box, pad = s.boxes[p], PADDING * (s.radius[p] + norm(path)) if s.dots[p].moves else 0.0
    box.low = lower(box.low, lower(point, point + path) - vec(pad, pad))
    box.high = upper(box.high, upper(point, point + path) + vec(pad, pad))


@stage("neighbours")
def foresee(s: State) -> None:
    dt = s.settings.dt
    for p in range(len(s.x) - 1):
        m = s.motion[p]
        s.boxes[p].low = s.boxes[p].high = s.x[p]
        _cover(s, p, s.x[p], m.velocity * dt + m.acceleration * (0.5 * dt * dt * (s.w[p] > 0.0)))
        s.dots[p].roaming = norm(upper(s.boxes[p].high - s.x[p], s.x[p] - s.boxes[p].low))


@inline
def layers_meet(first: Dot, second: Dot) -> bool:
    return first.layer & second.mask != 0 and second.layer & first.mask != 0


@kernel
def is_exempt(s: State, dot: Dot, other: Dot) -> bool:
    i = dot.exemption
    while i != NONE:
        body, loose = s.exemptions[i].body, s.exemptions[i].loose
        if (body != NONE and body == other.body) or (
            loose != NONE and s.dots[loose].thing == other.thing
        ):
            break
        i = s.next_exemption[i]
    return i != NONE or (dot.inside != NONE and dot.inside == other.shell)


@kernel
def are_tangled(s: State, first: int, second: int) -> bool:
    for k in range(len(s.tangles)):
        tangle = s.tangles[k]
        if tangle.first == min(first, second) and tangle.second == max(first, second):
            return True
    return False


@kernel
def _excused(s: State, p: int, a: int, b: int) -> bool:
    """The rare reasons why a point and an edge pass through each other."""
    point, start, end = s.dots[p], s.dots[a], s.dots[b]
    for obstacle in (point.obstacle, start.obstacle):
        if obstacle != NONE and s.obstacles[obstacle].sensor:
            return True
    if is_exempt(s, point, start) or is_exempt(s, start, point) or is_exempt(s, end, point):
        return True
    shells = point.shell != NONE and start.shell != NONE
    return shells and s.shells[point.shell].tangled and are_tangled(s, point.shell, start.shell)


@inline
def _add_pair(s: State, p: int, collider: Collider) -> None:
    a, b = collider.a, collider.b
    point, start = s.dots[p], s.dots[a]
    edge_radius = min(s.radius[a], s.radius[b])
    radius = s.radius[p] + edge_radius
    if point.obstacle == NONE and start.obstacle == NONE:
        if (p == a) | (p == b) | (s.radius[p] == 0.0) | (edge_radius == 0.0):
            return
    elif point.obstacle != NONE and start.obstacle != NONE:
        return
    elif a != b:
        radius = max(radius, HAIR * norm(s.x[b] - s.x[a]))
    if s.any_excuse and _excused(s, p, a, b):
        return
    found = s.candidates[append(s.candidates)]
    found.p, found.a, found.b, found.owns, found.radius = p, a, b, collider.owns, radius


@kernel
def _pair_up(s: State, first: Collider, second: Collider) -> None:
    """Each owned point against the other collider. A disc's one test serves both ways."""
    one, other = s.dots[first.a], s.dots[second.a]
    if (one.clique == other.clique and one.clique != NONE) or not layers_meet(one, other):
        return
    if (one.inner | other.inner) and (
        max(one.obstacle, other.obstacle) == NONE or one.suspect or other.suspect
    ):
        return
    if first.a == first.b and (second.a != second.b or first.a > second.a):
        _add_pair(s, first.a, second)
    elif second.a == second.b:
        _add_pair(s, second.a, first)
    else:
        for owner, edge in ((first, second), (second, first)):
            for p, bit in ((owner.a, OWNS_A), (owner.b, OWNS_B)):
                if owner.owns & bit:
                    _add_pair(s, p, edge)


@stage("neighbours")
def find_pairs(s: State) -> None:
    """Leaf against leaf. Two colliders that both keep still are no pair."""
    resize(s.candidates, 0)
    for k in range((len(s.colliders) + WIDTH - 1) // WIDTH):
        leaf = s.branches[k]
        if leaf.movers == 0:
            continue
        low, high = whole_box(leaf)
        find_leaves(s, low, high, leaf.clique)
        for f in range(len(s.found)):
            number = s.found[f]
            other = s.branches[number]
            if number < k and other.movers != 0:
                continue
            for lane in range(WIDTH):
                low, high = lane_box(leaf, lane)
                hits = overlaps(other, low, high) & (-2 << lane if number == k else -1)
                hits &= -1 if leaf.movers >> lane & 1 else other.movers
                while hits != 0:
                    second = s.colliders[s.order[number * WIDTH + lowest_bit(hits)]]
                    _pair_up(s, s.colliders[s.order[k * WIDTH + lane]], second)
                    hits &= hits - 1


@kernel
def _extend_pairs(s: State, collider: Collider) -> None:
    """Add the pairs that a collider's new box has and its old one had not."""
    old_low, old_high = lane_box(s.branches[collider.slot // WIDTH], collider.slot % WIDTH)
    low, high = box_of(s, collider)
    widen(s, collider.slot, low, high)
    find_leaves(s, low, high, s.dots[collider.a].clique)
    for f in range(len(s.found)):
        leaf = s.branches[s.found[f]]
        hits = overlaps(leaf, low, high) & ~overlaps(leaf, old_low, old_high)
        while hits != 0:
            _pair_up(s, collider, s.colliders[s.order[s.found[f] * WIDTH + lowest_bit(hits)]])
            hits &= hits - 1


@stage("neighbours")
def catch_strays(s: State, final: bool) -> None:
    """Give each point that has left its box a larger one, with room to go on as it is going.

    Under load, a soft outline bulges in every substep until its contacts push it back, so it is
    judged only at its `final` place.
    """
    strays = False
    for p in range(len(s.x) - 1):
        x, box = s.x[p], s.boxes[p]
        s.strayed[p] = (
            (x.x < box.low.x) | (x.y < box.low.y) | (x.x > box.high.x) | (x.y > box.high.y)
        )
        if s.strayed[p] and not final and p < len(s.particles):
            s.strayed[p] = s.dots[p].shell == NONE or s.rigid_of[p] != NONE
        if s.strayed[p] and s.dots[p].owned:
            strays = True
            to_come = min((1.0 - s.progress) * s.settings.substeps, 4.0)
            _cover(s, p, x, (x - s.motion[p].start) * to_come)
    if strays and not overflowed(s.candidates):
        resize(s.candidates, 0)
        for k in range(len(s.colliders)):
            if s.strayed[s.colliders[k].a] | s.strayed[s.colliders[k].b]:
                _extend_pairs(s, s.colliders[k])
        admit_latecomers(s)
