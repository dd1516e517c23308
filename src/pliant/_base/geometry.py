"""Plane geometry on arrays of points."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pliant._base.check import A, Floats, Ints
from pliant._base.libraries import shapely

Plane: TypeAlias = NDArray[np.complex128]
"""Points as complex numbers, which NumPy indexes faster than pairs, and turns by a product."""

_QUARTER_TURN = np.array([-1.0, 1.0])


def as_plane(points: Any) -> Plane:
    """A view where one will do. Not by a matrix product, for which BLAS would wake its threads."""
    return np.ascontiguousarray(points, float).view(complex)[..., 0]


def as_points(plane: Any) -> Floats:
    return np.stack([np.real(plane), np.imag(plane)], axis=-1)


def doubled_areas(points: Plane, triangles: Ints) -> Floats:
    """Signed, like `signed_area`."""
    a, b, c = (points[corner] for corner in triangles.T)
    return ((b - a).conj() * (c - a)).imag  # type: ignore[no-any-return]


def cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def dot(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


def norm(a: Floats) -> Floats:
    return np.sqrt(dot(a, a))


def perp(a: Floats) -> Floats:
    """A quarter turn, from +x toward +y."""
    return a[..., ::-1] * _QUARTER_TURN  # type: ignore[no-any-return]


def rolled(ring: A, shift: int) -> A:
    """As `np.roll` along the first axis, in an eighth of its time. -1 gives each item's next."""
    return np.concatenate((ring[-shift:], ring[:-shift]))  # type: ignore[return-value]


def blended(before: Floats, now: Floats, share: float) -> Floats:
    """Exactly `now` at a share of 1."""
    return now + (before - now) * (1 - share)


def signed_area(ring: Floats) -> float:
    """Positive when the ring runs from +x toward +y."""
    arms = ring - ring[:1]
    return float(cross(arms, rolled(arms, -1)).sum() / 2)


def turns(a: Floats, b: Floats, c: Floats) -> Floats:
    """The signed turn from ab to bc."""
    return np.arctan2(cross(b - a, c - b), dot(b - a, c - b))


def along_segments(point: Floats, a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The share of the way along each segment that is nearest the point, and the distance to it."""
    edge = b - a
    share = np.clip(dot(point - a, edge) / np.maximum(dot(edge, edge), 1e-300), 0, 1)
    return share, norm(a + edge * share[..., None] - point)


def trace(path: Floats, segments: int) -> Floats:
    """`segments + 1` points evenly spaced along a path. Further columns are carried along."""
    along = np.append(0, np.cumsum(norm(np.diff(path, axis=0))))
    places = np.linspace(0, along[-1], segments + 1)
    return np.column_stack([np.interp(places, along, column) for column in path.T])


def windings(point: Floats, a: Floats, b: Floats) -> Floats:
    """Each directed edge's share of the winding number about a point: 1, -1 or 0."""
    side = cross(b - a, point - a)
    below, ends_below = a[..., 1] <= point[..., 1], b[..., 1] <= point[..., 1]
    rising, falling = below & ~ends_below & (side > 0), ~below & ends_below & (side < 0)
    return np.where(rising, 1.0, np.where(falling, -1.0, 0.0))


def rotated(points: Floats, angle: Floats | float) -> Floats:
    return points * np.cos(angle)[..., None] + perp(points) * np.sin(angle)[..., None]


def best_turn(before: Floats, after: Floats, weights: Floats) -> float:
    """The angle that best takes some points to others, each about their own centre."""
    a, b = (points - weights @ points / weights.sum() for points in (before, after))
    return float(np.arctan2(weights @ cross(a, b), weights @ dot(a, b)))


def nearest_rows(points: Floats, among: Floats) -> Ints:
    """For each point, the row of the nearest."""
    if len(points) * len(among) > 1_000_000:
        tree = shapely.STRtree(np.asarray(shapely.points(among)))
        return np.asarray(tree.nearest(shapely.points(points)))
    gaps = points[:, None] - among
    return dot(gaps, gaps).argmin(axis=1)  # type: ignore[no-any-return]


def segments_cross(start: Floats, end: Floats, a: Floats, b: Floats) -> NDArray[np.bool_]:
    """Which segments ab one segment crosses. A point on its line counts as being to one side."""
    astride = (cross(end - start, a - start) > 0) != (cross(end - start, b - start) > 0)
    return astride & (cross(b - a, start - a) * cross(b - a, end - a) <= 0)  # type: ignore[no-any-return]


def successors(owners: Ints) -> Ints:
    """For members listed owner by owner, the next one round each owner's ring."""
    following = np.arange(1, len(owners) + 1)
    is_bound = np.ones(len(owners) + 1, bool)
    is_bound[1:-1] = owners[1:] != owners[:-1]
    bounds = is_bound.nonzero()[0]
    following[bounds[1:] - 1] = bounds[:-1]
    return following


def spread(counts: Ints) -> tuple[Ints, Ints]:
    """For groups of these sizes, each member's group and its place in it."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


def edge_keys(a: Ints, b: Ints, count: int) -> NDArray[np.int64]:
    """One number for each edge among `count` points, the same whichever way the edge runs."""
    return np.minimum(a, b).astype(np.int64) * count + np.maximum(a, b)


def spread_of(points: Floats) -> float:
    """The root mean square distance from their middle, or 1 if they all coincide."""
    return float(np.sqrt(np.var(points, axis=0).sum())) or 1.0
