"""The narrow phase: a continuous (swept) test of a point against an edge or a disc.

Both move in straight lines through the substep. The point is on the edge's line when
cross(edge(t), gap(t)) = 0, a quadratic in t. If it crossed, the normal is the edge's, on the side
that it came from; otherwise it is the direction from the closest point.
"""

from math import inf, sqrt

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.maths import TINY, closest_t, cross, dot, norm, normalize, perp
from pliant._layout.broad_phase import OWNS_A, OWNS_B
from pliant._layout.pairs import Pair
from pliant._layout.rows import Vec
from pliant._layout.state import State

SEAM = 1e-6
"""Edges reach this share past their ends, so that nothing slips between two of them."""
GRAZE = 0.8
"""A swept disc hits if it would come within this share of the distance allowed."""


@kernel
def _exact_crossing(gap0: Vec, edge0: Vec, gap: Vec, edge: Vec) -> float:
    """The point is on the edge's line at the roots of a quadratic; two hits cancel."""
    c0 = cross(edge0, gap0)
    c1 = cross(edge0, gap - gap0) + cross(edge - edge0, gap0)
    c2 = cross(edge - edge0, gap - gap0)
    discriminant = c1 * c1 - 4.0 * c2 * c0
    if discriminant < 0.0:
        return 0.0
    q = -0.5 * (c1 + (sqrt(discriminant) if c1 > 0.0 else -sqrt(discriminant)))
    came_from = 0.0
    for time in (c0 / q, q / c2):
        if 0.0 <= time <= 1.0 + SEAM:
            then = edge0 + (edge - edge0) * time
            place = dot(gap0 + (gap - gap0) * time, then) / (dot(then, then) + TINY)
            if -SEAM <= place <= 1.0 + SEAM:
                came_from += 1.0 if c1 + 2.0 * c2 * time < 0.0 else -1.0
    return came_from


@inline
def _stays_short(gap0: Vec, edge0: Vec, gap: Vec, edge: Vec) -> bool:
    """Whether the point is all the while behind the start of the edge."""
    at_ends = (dot(gap0, edge0) < -SEAM * dot(edge0, edge0)) & (
        dot(gap, edge) < -SEAM * dot(edge, edge)
    )
    return at_ends & (dot(gap0, edge) + dot(gap, edge0) < 0.0)


@inline
def crossing(gap0: Vec, edge0: Vec, gap: Vec, edge: Vec) -> float:
    """1 or -1, the side of `perp(edge)` that the point came from, if it went through; else 0.

    `gap` is the point less the edge's start; `gap0` and `edge0` are from the start of the substep.
    """
    before, after = cross(edge0, gap0), cross(edge, gap)
    between = cross(edge0, gap) + cross(edge, gap0)
    if (before * after > 0.0) & (before * between > 0.0):  # Bernstein's test: no root at all
        return 0.0
    if _stays_short(gap0, edge0, gap, edge) or _stays_short(edge0 - gap0, edge0, edge - gap, edge):
        return 0.0
    return _exact_crossing(gap0, edge0, gap, edge)


@kernel
def _first_touch(gap0: Vec, gap: Vec, reach: float) -> Vec:
    """Where a fast point first met a disc at the origin, or `gap` if it did not."""
    move = gap - gap0
    closing, speed2 = -dot(gap0, move), dot(move, move)
    reach2 = min(reach * reach, dot(gap0, gap0))
    nearest = gap0 + move * min(closing / speed2, 1.0)
    if closing <= 0.0 or dot(nearest, nearest) > GRAZE * GRAZE * reach2:
        return gap
    discriminant = closing * closing - speed2 * (dot(gap0, gap0) - reach2)
    return gap0 + move * ((closing - sqrt(max(discriminant, 0.0))) / speed2)


@inline
def thinnest_end(s: State) -> float:
    """An end too thin to show through one substep's fall would trip what slides along the edge."""
    return 5.0 * norm(s.settings.gravity) * s.h * s.h


@inline
def measure(s: State, pair: Pair, reach: float, margin: float) -> tuple[float, Vec, float]:
    """The depth, the way out, and the place on the edge. Past the margin, the depth is -inf."""
    gap, gap0 = s.x[pair.p] - s.x[pair.a], s.start[pair.p] - s.start[pair.a]
    t = 0.0
    if pair.a != pair.b:
        edge, edge0 = s.x[pair.b] - s.x[pair.a], s.start[pair.b] - s.start[pair.a]
        t = closest_t(gap, edge)
        side = crossing(gap0, edge0, gap, edge)
        if side != 0.0:
            normal = perp(normalize(edge)[0]) * side
            # If the edge has swung so far that this would push past the start, `impact_zones` acts.
            swung = dot(normal, gap0 - edge0 * t) < -reach
            return -inf if swung else reach - dot(normal, gap), normal, t
        if (t == 0.0 and not pair.owns & OWNS_A) or (t == 1.0 and not pair.owns & OWNS_B):
            return -inf, gap, t  # the collider that owns that end tests it
        gap, gap0 = gap - edge * t, gap0 - edge0 * t
    toward = gap
    fast = (t == 0.0 or t == 1.0) and 4.0 * dot(gap - gap0, gap - gap0) > reach * reach
    if fast and (pair.a == pair.b or reach > thinnest_end(s)):
        toward = _first_touch(gap0, gap, reach)
    if dot(toward, toward) > (reach + margin) * (reach + margin):
        return -inf, vec(0.0, 0.0), t
    normal = normalize(toward)[0]
    return reach - dot(normal, gap), normal, t
