"""A constrained Delaunay triangulation that can be edited.

Shapely's will not do: it takes either loose points or a polygon's own corners, not the two
together, and it leaves triangles of no area among points in line, as those along an edge are.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Self, TypeAlias

import numpy as np

from pliant._base.check import Floats, Ints
from pliant._base.geometry import Plane, as_plane, edge_keys

Edge: TypeAlias = tuple[int, int]


def side(a: complex, b: complex, c: complex) -> float:
    """Twice the signed area of a triangle."""
    return ((b - a).conjugate() * (c - a)).imag


def in_circle(a: complex, b: complex, c: complex, point: complex) -> bool:
    """Whether a point beyond the edge ab lies within the circle through the positive triangle abc.

    It does when the two angles that face the edge add up to more than half a turn.
    """
    both = (a - c).conjugate() * (b - c) * (b - point).conjugate() * (a - point)
    return both.imag < 0 and both.imag < -1e-9 * abs(both)


class Triangulation:
    """Points are complex numbers. An edge that has no reverse is on the boundary."""

    def __init__(self, points: list[complex], triangles: Iterable[Sequence[int]]) -> None:
        self.points = points
        self.apex: dict[Edge, int] = {}
        """For each directed edge, the third corner of the positive triangle that has it."""
        self._triangles: Ints | None = None  # from `arrays`, until one changes
        for a, b, c in triangles:
            self.add(a, b, c)

    @classmethod
    def within(cls, points: Floats, boundary: list[Edge]) -> Self:
        """Of the region to the left of these edges."""
        # A frame keeps the boundary off the convex hull, where points in line would make slivers.
        reach = 2 * np.ptp(points, axis=0).max()
        frame = points.mean(axis=0) + reach * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        count = len(points)
        halves = [(count, count + 1, count + 2), (count, count + 2, count + 3)]
        mesh = cls(as_plane(np.concatenate([points, frame])).tolist(), halves)
        near = (count, count + 1)
        for index in _insertion_order(points).tolist():
            near = mesh._insert(index, *near)
        missing = [edge for edge in boundary if edge not in mesh.apex]
        flipped = mesh._recover(missing) if missing else []
        mesh._remove_outside(boundary)
        del mesh.points[-4:]
        mesh.legalize(flipped)
        return mesh

    def add(self, a: int, b: int, c: int) -> None:
        self.apex[a, b], self.apex[b, c], self.apex[c, a] = c, a, b
        self._triangles = None

    def remove(self, a: int, b: int, c: int) -> None:
        del self.apex[a, b], self.apex[b, c], self.apex[c, a]
        self._triangles = None

    def arrays(self) -> tuple[Floats, Ints]:
        if self._triangles is None:
            corners = [(a, b, c) for (a, b), c in self.apex.items() if a < b and a < c]
            self._triangles = np.fromiter(chain.from_iterable(corners), np.intp).reshape(-1, 3)
        return np.array(self.points).view(np.float64).reshape(-1, 2), self._triangles

    def move(self, points: Floats) -> None:
        """Takes new places for the points, which must leave every triangle positive."""
        self.points[:] = as_plane(points).tolist()
        if suspects := _maybe_illegal(as_plane(points), self.arrays()[1]):
            self.legalize([edge for edge in self.apex if edge in suspects])

    def legalize(self, edges: Iterable[Edge]) -> list[Edge]:
        """Lawson's flips, outward from these edges. Returns an edge of each new triangle."""
        points, apex, waiting, made = self.points, self.apex, list(edges), []
        while waiting:
            a, b = waiting.pop()
            if (d := apex.get((b, a))) is None or (c := apex.get((a, b))) is None:
                continue
            if in_circle(points[a], points[b], points[c], points[d]) and self._flip(a, b):
                waiting += [(a, d), (d, b), (b, c), (c, a)]
                made += [(c, d), (d, c)]
        return made

    def _insert(self, new: int, a: int, b: int) -> Edge:
        """Walks from the edge ab to the triangle that holds a point, and splits that in three."""
        at, apex = self.points, self.apex
        point = at[new]
        if side(at[a], at[b], point) < 0:
            a, b = b, a
        while True:
            c = apex[a, b]
            to_c, from_c = at[c] - at[b], at[a] - at[c]
            left = (to_c.conjugate() * (point - at[b])).imag
            if left < 0 and left < -1e-13 * abs(to_c) ** 2:
                a = c
                continue
            left = (from_c.conjugate() * (point - at[c])).imag
            if left >= 0 or left >= -1e-13 * abs(from_c) ** 2:
                break
            b = c
        apex[a, b], apex[b, new], apex[new, a] = new, a, b
        apex[b, c], apex[c, new], apex[new, b] = new, b, c
        apex[c, a], apex[a, new], apex[new, c] = new, c, a
        self._legalize_round(new, [(a, b), (b, c), (c, a)])
        return new, a

    def _legalize_round(self, new: int, waiting: list[Edge]) -> None:
        """`legalize` for edges that face a new point. Most of meshing is spent here."""
        at, apex, point = self.points, self.apex, self.points[new]
        while waiting:
            a, b = waiting.pop()
            if (d := apex.get((b, a))) is None:
                continue
            p, q, beyond = at[a], at[b], at[d]
            both = (p - point).conjugate() * (q - point) * (q - beyond).conjugate() * (p - beyond)
            if both.imag < 0 and both.imag < -1e-9 * abs(both) and self._flip(a, b):
                waiting += (a, d), (d, b)

    def _flip(self, a: int, b: int) -> bool:
        """Swaps an edge for the other diagonal, if its two triangles make a convex shape."""
        at, apex = self.points, self.apex
        c, d = apex[a, b], apex[b, a]
        p, q, r, s = at[a], at[b], at[c], at[d]
        least = 1e-13 * abs(r - s) ** 2
        if ((s - p).conjugate() * (r - p)).imag <= least:
            return False
        if ((r - q).conjugate() * (s - q)).imag <= least:
            return False
        del apex[a, b], apex[b, a]
        self._triangles = None
        apex[a, d], apex[d, c], apex[c, a] = c, a, d
        apex[b, c], apex[c, d], apex[d, b] = d, b, c
        return True

    def _recover(self, missing: list[Edge]) -> list[Edge]:
        """Sloan's method: flips the edges that cross each missing one until none does."""
        at, apex, touched = self.points, self.apex, []
        neighbours: dict[int, set[int]] = {start: set() for start, _ in missing}
        for a, b in apex:
            if a in neighbours:
                neighbours[a].add(b)
        for start, end in missing:
            crossing = deque(self._crossing(start, end, neighbours[start]))
            refused = 0
            while crossing:
                a, b = crossing.popleft()
                c, d = apex[a, b], apex[b, a]
                if not self._flip(a, b):
                    crossing.append((a, b))
                    refused += 1
                    if refused > len(crossing):
                        raise ArithmeticError("an edge of the boundary cannot be recovered")
                    continue
                refused = 0
                touched += [(c, d), (a, d), (d, b), (b, c), (c, a)]
                for one, other in ((c, d), (d, c)):
                    neighbours.get(one, set()).add(other)
                if side(at[start], at[end], at[c]) * side(at[start], at[end], at[d]) < 0:
                    crossing.append((c, d))
        return touched

    def _crossing(self, start: int, end: int, neighbours: set[int]) -> list[Edge]:
        """The edges that lie across the way from one point to another."""
        at, apex = self.points, self.apex
        if (start, end) in apex:
            return []
        for right in sorted(neighbours):
            left = apex.get((start, right), right)
            if side(at[start], at[end], at[right]) < 0 <= side(at[start], at[end], at[left]):
                break
        edges = [(right, left)]
        while (beyond := apex[left, right]) != end:
            if side(at[start], at[end], at[beyond]) < 0:
                right = beyond
            else:
                left = beyond
            edges.append((right, left))
        return edges

    def _remove_outside(self, boundary: list[Edge]) -> None:
        walls, waiting = set(boundary), [(b, a) for a, b in boundary]
        while waiting:
            a, b = edge = waiting.pop()
            if edge in self.apex and edge not in walls:
                c = self.apex[edge]
                self.remove(a, b, c)
                waiting += [(b, a), (c, b), (a, c)]


def _maybe_illegal(points: Plane, triangles: Ints) -> set[Edge]:
    """`in_circle` for every inner edge at once, erring toward yes. Each has its lower end first."""
    a, b, c = (triangles[:, turn].ravel() for turn in ([0, 1, 2], [1, 2, 0], [2, 0, 1]))
    angles = (points[a] - points[c]).conj() * (points[b] - points[c])
    order = np.argsort(keys := edge_keys(a, b, len(points)))
    paired = (np.diff(keys[order]) == 0).nonzero()[0]
    both = angles[order[paired]] * angles[order[paired + 1]]
    low, high = np.divmod(keys[order[paired[both.imag < -1e-10 * abs(both)]]], len(points))
    return set(zip(low.tolist(), high.tolist(), strict=True))


def _insertion_order(points: Floats) -> Ints:
    """Sparse rounds before dense ones, for few flips; each to and fro in bands, for short walks."""
    count = len(points)
    scattered = (np.arange(1, count + 1) * 0.6180339887498949) % 1
    rounds = np.floor(np.log2(scattered) / 2)
    size = np.ptp(points, axis=0)
    along, across = points.T[np.argsort(-size)]
    bands = np.floor(across / np.sqrt(4 * size.prod() / (count * 4**rounds)))
    return np.lexsort((np.where(bands % 2, along, -along), bands, rounds))
