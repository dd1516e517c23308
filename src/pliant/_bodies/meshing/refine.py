"""Improves a triangulation by smoothing and by Ruppert's refinement, in units of the spacing."""

from cmath import phase
from collections import deque
from math import log2, pi, radians, sin

import numpy as np

from pliant._base.check import Floats, Ints
from pliant._base.geometry import cross, norm, rolled
from pliant._bodies.meshing.boundary import LEAST_ANGLE, Boundary
from pliant._bodies.meshing.delaunay import Edge, Triangulation, in_circle, side

LARGEST_RADIUS = 0.85
"""Of the circle through a triangle's corners. An equilateral triangle's is 0.58."""
SPIKE_WIDTH = 0.25
"""Where a spike is narrower than this, thin triangles do less harm than tiny ones would."""


def _shapes(points: Floats, triangles: Ints) -> tuple[Floats, Floats]:
    """The sine of each triangle's least angle, negative if it is inverted, and its circumradius."""
    corners = points.take(triangles.T, axis=0)
    sides = rolled(corners, -1) - corners
    ab, bc, ca = norm(sides)
    curvature = 2 * cross(sides[2], sides[0]) / np.maximum(ab * bc * ca, 1e-300)
    return np.minimum(np.minimum(ab, bc), ca) * curvature / 2, 1 / np.maximum(curvature, 1e-300)


class Refiner:
    """Works on a triangulation whose first points are the boundary's.

    It adds no edge much shorter than `finest`.
    """

    def __init__(self, boundary: Boundary, mesh: Triangulation, finest: float) -> None:
        self.boundary, self.mesh, self.finest = boundary, mesh, finest
        self.next = boundary.next

    def smooth(self, rounds: int) -> None:
        """Moves inner points toward the middle of their neighbours, unless a triangle suffers."""
        points, triangles = self.mesh.arrays()
        own, other = triangles.ravel(), triangles[:, [2, 0, 1]].ravel()
        counts = np.maximum(np.bincount(own, minlength=len(points)), 1)[:, None]
        fixed = np.array(list(self.next))
        for _ in range(rounds):
            least = np.minimum(_shapes(points, triangles)[0], sin(radians(32)))
            sums = [np.bincount(own, axis[other], len(points)) for axis in points.T]
            moved = np.column_stack(sums) / counts
            moved[fixed] = points[fixed]
            while len(worse := triangles[_shapes(moved, triangles)[0] < least]):
                moved[worse] = points[worse]
            points = moved
        self.mesh.move(points)

    def refine(self, most_points: int) -> bool:
        """Splits thin and large triangles. Returns whether there were any."""
        points, triangles = self.mesh.arrays()
        sines, radii = _shapes(points, triangles)
        poor = triangles[(sines < sin(LEAST_ANGLE)) | (radii > LARGEST_RADIUS)]
        waiting: deque[Edge] = deque((a, b) for a, b, _ in poor.tolist())
        while waiting and len(self.mesh.points) <= most_points:
            edge = waiting.popleft()
            if edge in self.mesh.apex and (made := self._improve(*edge, self.mesh.apex[edge])):
                waiting += [*made, edge]
        return len(self.mesh.points) > len(points)

    def _improve(self, a: int, b: int, c: int) -> list[Edge]:
        at = self.mesh.points
        shortest, a, b, c = min(
            (abs(at[p] - at[q]), p, q, r) for p, q, r in ((a, b, c), (b, c, a), (c, a, b))
        )
        u, v = at[b] - at[a], at[c] - at[a]
        offset = 1j * (u * abs(v) ** 2 - v * abs(u) ** 2) / (2 * side(0, u, v))
        radius = abs(offset)
        if radius < self.finest:
            return []
        if shortest > 2 * radius * sin(LEAST_ANGLE):
            return self._insert(at[a] + offset, a, b) if radius > LARGEST_RADIUS else []
        if self.next.get(b) == c and self.next.get(c) == a:
            return []  # the thin angle is the outline's own
        if shortest < SPIKE_WIDTH and self.boundary.spans_a_spike(a, b):
            return []
        # Üngör's off-centre: no farther from the short edge than makes a good triangle on it.
        middle = (at[a] + at[b]) / 2
        rise = at[a] + offset - middle
        return self._insert(
            middle + rise * min(1, max(1.8 * shortest, self.finest) / abs(rise)), a, b
        )

    def _insert(self, point: complex, a: int, b: int) -> list[Edge]:
        """Bowyer and Watson's insertion, of a point within the circle of the triangle on ab.

        If the point is beyond the boundary or crowds it, the boundary is split instead.
        """
        at, apex = self.mesh.points, self.mesh.apex
        c = apex[a, b]
        cavity, rim, waiting = [(a, b, c)], [], [(a, b), (b, c), (c, a)]
        corners = {a, b, c}
        while waiting:
            a, b = waiting.pop()
            d = apex.get((b, a))
            if d is not None and d not in corners and _in_reach(at[b], at[a], at[d], point):
                cavity.append((b, a, d))
                corners.add(d)
                waiting += [(a, d), (d, b)]
            else:
                rim.append((a, b))
        # An edge seen from behind fills more than half a turn of the view.
        views = {
            (a, b): phase((at[b] - point) * (at[a] - point).conjugate()) % (2 * pi) for a, b in rim
        }
        crowded = [(a, b) for a, b in rim if self.next.get(a) == b and views[a, b] > radians(115)]
        if crowded:
            return self._split(*max(crowded, key=lambda edge: abs(at[edge[0]] - at[edge[1]])))
        if not all(1e-9 < view < pi - 1e-9 for view in views.values()):
            return []
        for triangle in cavity:
            self.mesh.remove(*triangle)
        for a, b in rim:
            self.mesh.add(a, b, len(at))
        at.append(point)
        return rim

    def _split(self, a: int, b: int) -> list[Edge]:
        at, c, new = self.mesh.points, self.mesh.apex[a, b], len(self.mesh.points)
        length, share = abs(at[b] - at[a]), 0.5
        if length < 2 * self.finest:
            return []
        if (a in self.boundary.acute) != (b in self.boundary.acute):
            # Both sides of a sharp corner split at the same distances, or they would take turns.
            share = 2 ** round(log2(length / 2)) / length
            share = share if a in self.boundary.acute else 1 - share
        at.append(at[a] + (at[b] - at[a]) * share)
        self.boundary.insert(a, new)
        self.mesh.remove(a, b, c)
        self.mesh.add(a, new, c)
        self.mesh.add(new, b, c)
        return [(a, new), (new, b), *self.mesh.legalize([(c, a), (b, c)])]


def _in_reach(a: complex, b: complex, c: complex, point: complex) -> bool:
    """Whether a point on either side of ab is within the circle through a positive triangle."""
    return side(a, b, point) >= 0 or in_circle(a, b, c, point)
