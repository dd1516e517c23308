"""Where line segments cross, come near or wind round. `a` and `b` are their starts and ends."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from pliant._base.check import Floats, Ints
from pliant._base.geometry import along_segments, cross, dot, spread, successors

_AXES = np.array([(1, 0), (0, 1), (np.cos(1), np.sin(1))])
"""To sweep along. Segments that lie in line across one axis would all be paired on it."""
_FEW_PAIRS = 32
"""For each segment. With no more than these, a better axis is not worth looking for."""
_AT_ONCE = 200_000
"""Pairs, to keep the memory small."""


def nearby_pairs(a: Floats, b: Floats, reach: float = 0) -> Iterator[tuple[Ints, Ints]]:
    """The pairs whose boxes come within `reach`, a batch at a time, by sweep and prune."""
    sweeps = []
    for axis in _AXES:
        ends = dot(a - a[0], axis), dot(b - a[0], axis)
        order = np.argsort(low := np.minimum(*ends), kind="stable")
        passed = low[order].searchsorted(np.maximum(*ends)[order] + reach, "right")
        counts = np.maximum(passed - np.arange(1, len(a) + 1), 0)
        sweeps.append((counts.cumsum(dtype=np.int64), counts, order))
        if sweeps[-1][0][-1] <= _FEW_PAIRS * len(a):
            break
    totals, counts, order = min(sweeps, key=lambda sweep: sweep[0][-1])
    lows, highs = np.minimum(a, b)[order].T.copy(), np.maximum(a, b)[order].T.copy() + reach
    first = 0
    while first < len(a):
        end = int(totals.searchsorted(totals[first] + _AT_ONCE, "right"))
        one, later = spread(counts[first:end])
        one, other = first + one, first + one + later + 1
        for low, high in zip(lows[::-1], highs[::-1], strict=True):
            meet = (low[one] <= high[other]) & (low[other] <= high[one])
            one, other = one[meet], other[meet]
        yield order[one], order[other]
        first = end


def is_astride(a: Floats, b: Floats, p: Floats, q: Floats) -> NDArray[np.bool_]:
    """Whether p and q lie on opposite sides of the line through a and b, with neither on it."""
    return np.sign(cross(b - a, p - a)) * np.sign(cross(b - a, q - a)) < 0


def share_at_crossing(a: Floats, b: Floats, p: Floats, q: Floats) -> Floats:
    """How far along ab it meets the line through p and q, which it must be astride."""
    before = cross(q - p, a - p)
    return before / (before - cross(q - p, b - p))


def crossing_sides(points: Floats, after: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The pairs of sides that cross. A side runs from each point to the one `after` it."""
    for one, other in nearby_pairs(points, points[after]):
        yield _those_that_cross(points, after, one, other)


def _those_that_cross(points: Floats, after: Ints, one: Ints, other: Ints) -> tuple[Ints, Ints]:
    apart = (after[one] != other) & (after[other] != one)
    one, other = one[apart], other[apart]
    if not len(one):
        return one, other
    a, b, p, q = points[one], points[after[one]], points[other], points[after[other]]
    crossed = is_astride(a, b, p, q) & is_astride(p, q, a, b)
    return one[crossed], other[crossed]


def first_touch(rings: Sequence[Floats], near: float = 0) -> Floats | None:
    """A place where rings cross, or where a corner is `near` a side that is not its own."""
    points = np.concatenate(rings)
    after = successors(np.arange(len(rings)).repeat([len(ring) for ring in rings]))
    ends = points[after]
    for pair in nearby_pairs(points, ends, near):
        for one, other in zip(*_those_that_cross(points, after, *pair), strict=True):
            a, b, p, q = points[one], ends[one], points[other], ends[other]
            return a + (b - a) * share_at_crossing(a, b, p, q)  # type: ignore[no-any-return]
        corner, side = np.concatenate(pair), np.concatenate(pair[::-1])
        gaps = along_segments(points[corner], points[side], ends[side])[1]
        if len(touching := corner[(gaps <= near) & (after[side] != corner)]):
            return points[touching[0]]  # type: ignore[no-any-return]
    return None


def come_within(reach: float, a: Floats, b: Floats, p: Floats, q: Floats) -> bool:
    """Whether any segment ab comes that near any segment pq."""
    starts, ends = np.concatenate([a, p]), np.concatenate([b, q])
    for one, other in nearby_pairs(starts, ends, reach):
        between = (one < len(a)) != (other < len(a))
        these, those = ((starts[k[between]], ends[k[between]]) for k in (one, other))
        if (is_astride(*these, *those) & is_astride(*those, *these)).any():
            return True
        for tips, segments in ((these, those), (those, these)):
            if (along_segments(np.array(tips), *segments)[1] <= reach).any():
                return True
    return False


def winding_numbers(points: Floats, a: Floats, b: Floats) -> Ints:
    """Of the edges ab about each point. An edge is tried only with the points level with it."""
    order = np.argsort(points[:, 1])
    x, y = points[order].T.copy()
    firsts, ends = np.searchsorted(y, np.sort([a[:, 1], b[:, 1]], axis=0))
    turns = np.zeros(len(points), np.intp)
    for edge in np.flatnonzero(firsts < ends).tolist():
        level, (run, rise) = slice(firsts[edge], ends[edge]), b[edge] - a[edge]
        side = run * (y[level] - a[edge, 1]) - rise * (x[level] - a[edge, 0])
        turns[level] += side > 0 if rise > 0 else -1 * (side < 0)
    return turns[np.argsort(order)]
