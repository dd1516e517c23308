"""Cuts a ring in two. Its rows are a position, then any values to be carried along."""

import numpy as np

from pliant._world.check import Floats
from pliant._world.geometry import cross, norm, perp, segments_cross, trace


def halve_ring(ring: Floats, start: Floats, end: Floats, gap: float) -> list[Floats] | None:
    """The two sides, each drawn back by `gap` from the knife; None unless it crosses just twice."""
    following = np.roll(ring, -1, axis=0)
    edges = np.flatnonzero(segments_cross(start, end, ring[:, :2], following[:, :2]))
    if len(edges) != 2:
        return None
    way = (end - start) / norm(end - start)
    heights = cross(way, ring[:, :2] - start)
    shares = heights[edges] / (heights[edges] - np.roll(heights, -1)[edges])
    cuts = ring[edges] + (following[edges] - ring[edges]) * shares[:, None]
    halves = []
    for k, (first, last) in enumerate((edges, edges[::-1])):
        between = (first + 1 + np.arange((last - first) % len(ring))) % len(ring)
        half = np.vstack([cuts[k], ring[between], cuts[1 - k]])
        side = 1.0 if heights[between[0]] > 0 else -1.0
        clearance = side * cross(way, half[:, :2] - start)
        half[:, :2] += (
            perp(way) * side * (gap * (1 - clearance / max(clearance.max(), gap)))[:, None]
        )
        halves.append(half)
    return halves


def resample(ring: Floats, count: int) -> Floats:
    """So many points, evenly spaced round the ring."""
    return trace(np.vstack([ring, ring[:1]]), count)[:-1]
