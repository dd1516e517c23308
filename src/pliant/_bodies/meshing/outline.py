"""Chooses the points along a mesh's boundary. Lengths are in units of the spacing."""

from collections.abc import Sequence

import numpy as np

from pliant._base.check import Floats
from pliant._base.geometry import (
    along_segments,
    cross,
    norm,
    perp,
    rolled,
    signed_area,
    spread,
    turns,
)
from pliant._base.libraries import shapely

FEW = 16
"""A ring of no more points than this is meant as it is typed, however short its edges."""
TIE_BREAK = 1e-4
"""Tips a tie one way, so that rounding does not decide it differently at each scale."""


def edge_lengths(ring: Floats) -> Floats:
    return norm(rolled(ring, -1) - ring)


def ring_turns(ring: Floats) -> Floats:
    return turns(rolled(ring, 1), ring, rolled(ring, -1))


def is_sound(rings: Sequence[Floats]) -> bool:
    """Whether the rings make a polygon, with none touching itself or another."""
    if min(map(len, rings)) < 3:
        return False
    polygon = shapely.Polygon(rings[0], rings[1:])
    return bool(polygon.is_valid and polygon.boundary.is_simple)


def without_straights(ring: Floats, rounding: float) -> Floats:
    """The ring less the points that lie along a straight edge."""
    before, after = rolled(ring, 1), rolled(ring, -1)
    bent = along_segments(ring, before, after)[1] > rounding
    # A very finely drawn curve is straight at each point, but not as a whole.
    bent |= abs(ring_turns(ring)) > 1e-4
    kept: Floats = ring[bent]
    lost = abs(signed_area(kept) - signed_area(ring)) if len(kept) > 2 else np.inf
    return kept if lost <= rounding * edge_lengths(ring).sum() else ring


def subdivide(ring: Floats) -> Floats:
    """The same ring, with each long edge split evenly."""
    counts = np.maximum(np.round(edge_lengths(ring) + 0.1 + TIE_BREAK), 1).astype(np.intp)
    edge, place = spread(counts)
    along = (rolled(ring, -1) - ring) / counts[:, None]
    return ring[edge] + along[edge] * place[:, None]


def resample(rings: list[Floats]) -> list[Floats]:
    """The polygon with its closely spaced points thinned out, as far as its shape allows."""
    welded = [_weld(ring) for ring in rings]
    if is_sound(welded):
        rings = welded
    if all(map(_is_plain, rings)):
        return rings
    given = shapely.Polygon(rings[0], rings[1:])
    for attempt in range(12):
        fineness = 0.7**attempt
        thinned = [ring if _is_plain(ring) else _thin(ring, fineness) for ring in rings]
        if is_sound(thinned):
            made = shapely.Polygon(thinned[0], thinned[1:])
            strayed = made.symmetric_difference(given).area
            if abs(made.area / given.area - 1) < 0.005 and strayed < 0.08 * given.area:
                return thinned
    return rings


def _weld(ring: Floats) -> Floats:
    """Makes one point of two that all but coincide, placed so as to keep the area."""
    lengths = edge_lengths(ring)
    beside = np.minimum(rolled(lengths, 1), rolled(lengths, -1))
    for index in np.flatnonzero((lengths < 0.03) & (lengths < beside / 4))[::-1]:
        before, one, other, after = ring.take(range(index - 1, index + 3), axis=0, mode="wrap")
        middle, across = (one + other) / 2, after - before
        lost = signed_area(np.array([before, one, other, after, middle]))
        # The end of a thin limb or gap is a feature: one point would have to go far to replace it.
        if abs(lost) < lengths[index] * norm(across):
            ring = ring.copy()
            ring[(index + 1) % len(ring)] = middle - perp(across) * 2 * lost / norm(across) ** 2
            ring = np.delete(ring, index, axis=0)
    return ring


def _is_plain(ring: Floats) -> bool:
    return len(ring) <= FEW or bool(edge_lengths(ring).min() > 0.5)


class ArcLengthRing:
    """A ring, addressed by the distance along it."""

    def __init__(self, ring: Floats) -> None:
        self.ring = ring
        self.edges = edge_lengths(ring)
        self.length = float(self.edges.sum())
        marks = np.cumsum(self.edges) - self.edges
        # Two laps, so that a stretch may run past the first point.
        self.marks = np.r_[marks, marks + self.length, 2 * self.length]
        self.points = np.concatenate([ring, ring, ring[:1]])

    def at(self, marks: Floats) -> Floats:
        marks = marks % self.length
        return np.column_stack([np.interp(marks, self.marks, axis) for axis in self.points.T])


def _thin(ring: Floats, fineness: float) -> Floats:
    loop = ArcLengthRing(ring)
    step = min(1, loop.length / 8) * fineness**0.5
    corners = _corners(loop, step)
    starts = corners or [0]
    points, free = [], []
    for start, end in zip(starts, [*starts[1:], starts[0] + len(ring)], strict=True):
        between = _stretch(loop, start, end, step, 0.17 * step * fineness)
        points += [ring[start : start + 1], between]
        free += [not corners] + [True] * len(between)
    return _with_area(np.concatenate(points), np.array(free, float), signed_area(ring))


def _corners(loop: ArcLengthRing, step: float) -> list[int]:
    """The points to keep. A step in a staircase of pixels is no corner when seen from afar."""
    ring, marks = loop.ring, loop.marks[: len(loop.ring)]
    turn = ring_turns(ring)
    from_afar = abs(turns(loop.at(marks - 0.7 * step), ring, loop.at(marks + 0.7 * step)))
    ahead, behind = loop.edges / step + TIE_BREAK, rolled(loop.edges, 1) / step + TIE_BREAK
    shorter, longer = np.minimum(ahead, behind), np.maximum(ahead, behind)
    sharp = abs(turn) > 0.4
    kept = (shorter > 0.5) | (sharp & (shorter > 0.3))
    # The square end of a thin limb has two corners, however close.
    limb_end = (behind > 0.5) & (rolled(ahead, -1) > 0.5) & (turn + rolled(turn, -1) > 2.5)
    limb_end &= np.minimum(turn, rolled(turn, -1)) > 1
    kept |= limb_end | rolled(limb_end, 1)
    # On a staircase the turns alternate; a lone turn on a smooth curve is a corner, even if slight.
    lone = abs(turn) > 0.15 + 4 * np.maximum(abs(rolled(turn, 1)), abs(rolled(turn, -1)))
    likely = np.flatnonzero((sharp & (from_afar > 0.7)) | (lone & (from_afar > 0.2)) | (longer > 2))
    for index in likely[np.argsort(-from_afar[likely].round(4), kind="stable")]:
        apart = abs(marks[kept] - marks[index])
        kept[index] |= (np.minimum(apart, loop.length - apart) > 0.6 * step).all()
    return np.flatnonzero(kept).tolist()


def _stretch(loop: ArcLengthRing, start: int, end: int, step: float, tolerance: float) -> Floats:
    """Evenly spaced points between two corners, and more where the ring strays from them."""
    if end == start + 1:
        return np.empty((0, 2))
    first, last = loop.marks[start], loop.marks[end]
    # Measured along chords, because a staircase is longer than the slope that it stands for.
    probes = np.linspace(first, last, int(2 * (last - first) / step) + 2)
    walked = np.r_[0, np.cumsum(norm(np.diff(loop.at(probes), axis=0)))]
    count = max(1, round(walked[-1] / step + 0.1))
    marks = np.interp(np.linspace(0, walked[-1], count + 1), walked, probes)
    skipped, places = loop.points[start + 1 : end], loop.marks[start + 1 : end]
    for _ in range(4):
        chosen = loop.at(marks)
        chord = np.clip(np.searchsorted(marks, places) - 1, 0, len(marks) - 2)
        strays = along_segments(skipped, chosen[chord], chosen[chord + 1])[1]
        loose = np.unique(chord[strays > tolerance])
        if not len(loose):
            break
        marks = np.sort(np.r_[marks, (marks[loose] + marks[loose + 1]) / 2])
    return loop.at(marks[1:-1])


def _with_area(ring: Floats, free: Floats, area: float) -> Floats:
    """Chords cut inside a curve: moves the free points along their normals to make up for it."""
    for _ in range(3):
        across = rolled(ring, -1) - rolled(ring, 1)
        outward = -perp(across) * (free / np.maximum(norm(across), 1e-12))[:, None]
        rate = cross(outward, across).sum() / 2
        if rate > 0:
            ring = ring + outward * np.clip((area - signed_area(ring)) / rate, -0.05, 0.05)
    return ring
