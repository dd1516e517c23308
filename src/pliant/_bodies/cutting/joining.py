"""Joins two rings by a neck. Their rows are a position, then any values to be carried along."""

import numpy as np
from numpy.typing import NDArray

from pliant._base.check import Floats
from pliant._base.geometry import along_segments, cross, dot, norm, perp, rolled, signed_area, trace
from pliant._bodies.cutting.halving import resample

SAMPLES = 96
"""Round each ring, to find where the neck leaves it."""


def are_inside(points: Floats, ring: Floats) -> NDArray[np.bool_]:
    a, b, points = ring[:, :2], rolled(ring, -1)[:, :2], points[:, None, :2]
    astride = (a[:, 1] > points[..., 1]) != (b[:, 1] > points[..., 1])
    crossings = astride & ((cross(b - a, points - a) > 0) == (b[:, 1] > a[:, 1]))
    return crossings.sum(axis=1) % 2 == 1  # type: ignore[no-any-return]


def _heights(points: Floats, ring: Floats) -> Floats:
    """How far each point is outside the ring; negative if it is inside."""
    distances = along_segments(points[:, None, :2], ring[:, :2], rolled(ring, -1)[:, :2])[1]
    return np.where(are_inside(points, ring), -1, 1) * distances.min(axis=1)  # type: ignore[no-any-return]


def _outer_arc(ring: Floats, heights: Floats, level: float) -> Floats:
    """All but the run of points below the level that holds the lowest."""
    start = int(heights.argmin())
    ring, above = rolled(ring, -start), np.flatnonzero(rolled(heights, -start) > level)
    return ring[above[0] : above[-1] + 1] if len(above) > 1 else ring[:0]


class Rims:
    """Two rings, and how far each point of one is from the other."""

    def __init__(self, one: Floats, other: Floats) -> None:
        self._rings = fine = resample(one, SAMPLES), resample(other, SAMPLES)
        self._heights = (
            _heights(fine[0], min(other, fine[1], key=len)),
            _heights(fine[1], min(one, fine[0], key=len)),
        )
        self.gap = max(min(float(each.min()) for each in self._heights), 0.0)

    def outer_arcs(self, depth: float) -> list[Floats]:
        """What is left of each, if the neck takes what is within `depth` of touching.

        Nothing is left of one that lies within the other.
        """
        pairs = zip(self._rings, self._heights, strict=True)
        arcs = [_outer_arc(ring, heights, self.gap + depth) for ring, heights in pairs]
        if all(map(len, arcs)):
            return arcs
        return [max(self._rings, key=lambda ring: signed_area(ring[:, :2]))]


def ring_through(arcs: list[Floats], count: int) -> Floats:
    """About so many points. The arcs' ends are among them, so no side cuts across the neck."""
    if len(arcs) == 1:
        return resample(arcs[0], count)
    one, other = arcs
    paths = [one, np.array([one[-1], other[0]]), other, np.array([other[-1], one[0]])]
    lengths = np.array([norm(np.diff(path, axis=0)).sum() for path in paths])
    counts = np.maximum(np.round(lengths / lengths.sum() * count), [2, 1, 2, 1]).astype(int)
    return np.vstack([trace(*each)[:-1] for each in zip(paths, counts, strict=True)])


def with_area(ring: Floats, area: float) -> Floats:
    """The positions, each moved equally far along its normal. By Newton's method."""
    for _ in range(4):
        gradient = perp(rolled(ring, 1) - rolled(ring, -1)) / 2
        normals = gradient / np.maximum(norm(gradient), 1e-300)[:, None]
        ring = ring + normals * ((area - signed_area(ring)) / dot(gradient, normals).sum())
    return ring


def clear_of(ring: Floats, points: Floats, clearance: float) -> Floats:
    """The positions, with each side drawn in until the points nearest it are so far outside."""
    for _ in range(4):
        after = rolled(ring, -1)
        sides = along_segments(points[:, None], ring, after)[1].argmin(axis=1)
        depths = clearance - _heights(points, ring)
        if not (depths > 0.5 * clearance).any():
            break
        moves = np.zeros(len(ring))
        np.maximum.at(moves, sides, depths)
        inward = perp(after - ring) * (moves / np.maximum(norm(after - ring), 1e-300))[:, None]
        ring = ring + np.where((moves > rolled(moves, 1))[:, None], inward, rolled(inward, 1))
    return ring
