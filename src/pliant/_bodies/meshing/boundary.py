"""The boundary of a mesh that is being refined, in units of the spacing."""

from itertools import product, starmap
from math import pi, radians, tan

import numpy as np

from pliant._base.check import Floats, Ints
from pliant._base.geometry import Plane, as_plane, rolled
from pliant._bodies.meshing.outline import ring_turns

LEAST_ANGLE = radians(25.5)
FLATTEST = 2 / tan(LEAST_ANGLE)
"""The most that a good triangle's base can be over its height."""
PROBES, OUTLIERS = 200, 4
"""How many widths are measured, and how many of the least are put down to chance."""
SURE_SHARE = 0.9
"""Of the points that those widths foretell, so that a mesh within the limit is not refused."""


class Boundary:
    """Its first points are those of the rings, numbered in order."""

    def __init__(self, rings: list[Floats]) -> None:
        self.points = np.concatenate(rings)
        self.next: dict[int, int] = {}
        """The point after each one."""
        self.starts: list[int] = []
        self.acute: set[int] = set()
        self.sides: dict[int, tuple[int, int]] = {}
        """The sides that reach and leave each point. A side runs from corner to corner."""
        self.spikes: set[tuple[int, int]] = set()
        """Pairs of sides that meet too sharply for any good triangle to fit."""
        for ring in rings:
            self._add_ring(ring)

    def _add_ring(self, ring: Floats) -> None:
        start, turn = len(self.next), ring_turns(ring)
        corner = abs(turn) > 0.7
        leaving = start + np.cumsum(corner) % max(corner.sum(), 1)
        sides = zip(rolled(leaving, 1).tolist(), leaving.tolist(), strict=True)
        self.starts.append(start)
        for place, (pair, angle) in enumerate(zip(sides, (pi - turn).tolist(), strict=True)):
            self.next[start + place] = start + (place + 1) % len(ring)
            self.sides[start + place] = pair
            if angle < pi / 3:
                self.acute.add(start + place)
            if angle < LEAST_ANGLE:
                self.spikes |= {pair, pair[::-1]}

    def insert(self, before: int, new: int) -> None:
        self.next[before], self.next[new] = new, self.next[before]
        self.sides[new] = (self.sides[before][1],) * 2

    def spans_a_spike(self, a: int, b: int) -> bool:
        if self.next.get(a) == b:
            return False
        pairs = ((one, other) for one in self.sides.get(a, ()) for other in self.sides.get(b, ()))
        return not self.spikes.isdisjoint(pairs)

    def rings(self) -> list[Ints]:
        rings = [[start] for start in self.starts]
        for ring in rings:
            while self.next[ring[-1]] != ring[0]:
                ring.append(self.next[ring[-1]])
        return [np.array(ring, np.intp) for ring in rings]

    def least_points(self, finest: float) -> int:
        """How few it can have once refined, judged by the material's width at some places.

        An edge is halved until a good triangle fits on it, or it is under twice `finest`.
        """
        starts = as_plane(self.points)
        ways = starts[list(self.next.values())] - starts
        marks = np.arange(1, PROBES + 1) * 0.6180339887498949 % 1 * len(starts)
        widths = np.array([self._width(mark, starts, ways) for mark in marks.tolist()])
        parts = abs(ways[marks.astype(np.intp)]) / np.maximum(FLATTEST * widths, 2 * finest)
        halvings = np.sort(np.ceil(np.log2(np.maximum(parts, 1))))[:-OUTLIERS]
        return int(SURE_SHARE * len(starts) * np.exp2(halvings).sum() / PROBES)

    def _width(self, mark: float, starts: Plane, ways: Plane) -> float:
        """Straight across from a place, counted in edges. Infinite if far, or in a spike."""
        edge = int(mark)
        eye, turn = starts[edge] + ways[edge] * (mark - edge), abs(ways[edge]) / ways[edge]
        near = (abs(starts - eye) < 2).nonzero()[0]
        start, way = (starts[near] - eye) * turn, ways[near] * turn
        facing = (start.real >= 0) & ((start + way).real < 0)
        heights = (start - way * start.real / np.where(facing, way.real, 1)).imag
        heights[~facing | (heights <= 0)] = np.inf
        across = int(near[heights.argmin()])
        ends = product((edge, self.next[edge]), (across, self.next[across]))
        return np.inf if any(starmap(self.spans_a_spike, ends)) else float(heights.min())
