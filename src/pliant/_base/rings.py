"""A polygon as a list of complex numbers. For a few corners, that is far quicker than NumPy."""

from cmath import phase
from collections.abc import Sequence
from itertools import starmap
from math import pi
from typing import TypeAlias

import numpy as np

from pliant._base.check import Floats

Ring: TypeAlias = list[complex]


def as_ring(points: Floats) -> Ring:
    return list(starmap(complex, points.tolist()))


def as_array(ring: Ring) -> Floats:
    """`(k, 2)`."""
    return np.array(ring, complex).view(float).reshape(-1, 2)


def sides_of(ring: Ring) -> Ring:
    """From each corner to the next."""
    return list(map(complex.__sub__, ring[1:] + ring[:1], ring))


def is_convex(ring: Ring) -> bool:
    """Whether it goes round once from +x toward +y, turning at each corner by far over rounding.

    Such a ring is simple, and none of its corners comes near another side.
    """
    if len(ring) < 3:
        return False
    sides = sides_of(ring)
    length = sum(map(abs, sides))
    least, turned, before = length * (1e-8 * length + 1e-13 * abs(ring[0])), 0.0, sides[-1]
    for side in sides:
        turn = side * before.conjugate()
        if not turn.imag > least:
            return False
        turned, before = turned + phase(turn), side
    return turned < 3 * pi


def convex_hull(points: Ring) -> Ring:
    """By Andrew's monotone chain."""
    ordered, hull = sorted(set(points), key=lambda point: (point.real, point.imag)), []
    for way in (ordered, ordered[::-1]):
        chain: Ring = []
        for point in way:
            while (
                chain[1:] and ((chain[-1] - chain[-2]).conjugate() * (point - chain[-2])).imag <= 0
            ):
                chain.pop()
            chain.append(point)
        hull += chain[:-1]
    return hull or ordered


def moments(rings: Sequence[Ring]) -> tuple[float, complex, float]:
    """The area, the centroid and the polar second moment of area about the centroid.

    Each side makes a signed triangle with the first point, so holes must wind negatively.
    """
    origin, doubled, first, second = rings[0][0], 0.0, 0j, 0.0
    for ring in rings:
        a = ring[-1] - origin
        for corner in ring:
            b = corner - origin
            weight = (a.conjugate() * b).imag
            doubled, first, a = doubled + weight, first + weight * (a + b), b
    center = first / (3 * doubled)
    for ring in rings:
        a = ring[-1] - origin - center
        for corner in ring:
            b = corner - origin - center
            both, reach = a.conjugate() * b, a + b
            second, a = second + both.imag * ((reach * reach.conjugate()).real - both.real), b
    return doubled / 2, origin + center, second / 12
