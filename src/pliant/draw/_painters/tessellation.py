"""Strokes and polygons as triangles, a whole batch at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pliant._base.check import Floats, Ints
from pliant._base.geometry import Plane
from pliant._base.libraries import shapely
from pliant.draw._painters.single_shapes import SingleShape, spread
from pliant.draw._shapes import Paint, Polygons, Strokes, Triangles

ERROR = 0.15
"""Pixels by which a round end may fall short of its circle."""
GLEAM_STEPS = 6
"""Rows of vertices across a shape that is lit."""
MITRE = 2.0


@dataclass(frozen=True)
class Patch:
    points: Plane
    colors: Floats
    corners: Ints
    owners: Ints  # the shape of each point


def tessellated(batch: Strokes | Polygons) -> Triangles:
    paint = spread(batch.paint, len(batch.ends))
    patches = _strokes(batch, paint) if isinstance(batch, Strokes) else _polygons(batch, paint)
    starts = np.cumsum([0, *(len(patch.points) for patch in patches)])
    corners = np.vstack([p.corners + start for p, start in zip(patches, starts, strict=False)])
    points, colors, owners = (
        np.concatenate([getattr(patch, field) for patch in patches])
        for field in ("points", "colors", "owners")
    )
    # Each shape must cover the ones before it, edge and all.
    return Triangles(points, colors, corners[np.argsort(owners[corners[:, 0]], kind="stable")])


def _fills(paint: Paint, points: Plane, owners: Ints) -> Floats:
    reach, fill = paint.reach[owners], paint.fill[owners]
    near = np.maximum(1 - abs(points - paint.spot[owners]) ** 2 / np.maximum(reach, 0.1) ** 2, 0)
    return fill + (paint.light[owners] - fill) * (near**2 * (reach > 0))[:, None]  # type: ignore[no-any-return]


def _ladder(rungs: Any, after: Ints, owners: Ints, paint: Paint, *, edge: bool) -> Patch:
    """Join each row of points to the row `after` it, unless that is -1."""
    count, width = rungs.shape
    joined = (after >= 0) & ((paint.edge_width[owners] > 0) if edge else True)
    index = np.arange(count * width).reshape(count, width)
    here, there = index[joined], index[after[joined]]
    a, b, c, d = here[:, :-1], here[:, 1:], there[:, :-1], there[:, 1:]
    points, owners = rungs.ravel(), np.repeat(owners, width)
    colors = paint.edge[owners] if edge else _fills(paint, points, owners)
    return Patch(points, colors, np.stack([a, b, c, b, d, c], axis=-1).reshape(-1, 3), owners)


def _unit(vectors: Any) -> Any:
    return vectors / np.maximum(abs(vectors), 1e-30)


def _mitres(behind: Plane, ahead: Plane) -> Any:
    """The way to the left of a line at a joint, lengthened so that the line keeps its width."""
    return 1j * (behind + ahead) / np.maximum(1 + (behind.conj() * ahead).real, 2 / MITRE**2)


def _strokes(batch: Strokes, paint: Paint) -> list[Patch]:
    """A stroke is a triangle strip, whose width shrinks to zero round each end."""
    points, radii = batch.points, np.broadcast_to(batch.radii, len(batch.points))
    sizes = np.diff(batch.ends, prepend=0)
    firsts, lasts = batch.ends - sizes, batch.ends - 1
    ahead = _unit(np.diff(points, append=points[-1]))
    behind = np.roll(ahead, 1)
    ahead[lasts] = behind[lasts]
    behind[firsts] = ahead[firsts]
    alone = (ahead == 0) & (behind == 0)
    alone[firsts[sizes == 1]] = True
    ahead[alone] = behind[alone] = 1
    ahead, behind = np.where(ahead == 0, behind, ahead), np.where(behind == 0, ahead, behind)

    widest = np.maximum(radii[firsts], radii[lasts]) + paint.edge_width
    caps = np.clip(np.ceil(np.pi / 2 * np.sqrt(widest / (8 * ERROR))), 2, 24).astype(np.intp)
    counts = (sizes + 2 * caps) * (sizes > 0)
    owners, ends = np.repeat(np.arange(len(sizes)), counts), np.cumsum(counts)
    along = np.arange(ends[-1]) - (ends - counts + caps)[owners]
    within = along.clip(0, sizes[owners] - 1)
    at, curl = firsts[owners] + within, np.exp(-0.5j * np.pi * (along - within) / caps[owners])
    mitres = _mitres(behind, ahead)[at]
    left, right = mitres * curl, -mitres * curl.conj()
    after = np.arange(1, ends[-1] + 1)
    after[ends - 1] = -1

    center, inner = points[at, None], radii[at, None]
    across = np.linspace(0, 1, GLEAM_STEPS + 1 if paint.reach.any() else 2)
    fill = center + inner * (left[:, None] + np.outer(right - left, across))
    rim = inner + np.outer(paint.edge_width[owners], (0, 1))
    sides = (left, right) if paint.edge_width.any() else ()
    edges = [_ladder(center + rim * way[:, None], after, owners, paint, edge=True) for way in sides]
    return [*edges, _ladder(fill, after, owners, paint, edge=False)]


def _polygons(batch: Polygons, paint: Paint) -> list[Patch]:
    """One that can all be seen from its middle is a fan. The others are triangulated."""
    points, sizes = batch.points, np.diff(batch.ring_ends, prepend=0)
    ring_counts, rings = np.diff(batch.ends, prepend=0), np.repeat(np.arange(len(sizes)), sizes)
    owners = np.repeat(np.arange(len(ring_counts)), ring_counts)[rings]
    after = np.arange(1, len(points) + 1)
    after[batch.ring_ends[sizes > 0] - 1] -= sizes[sizes > 0]
    middles = (np.bincount(rings, points.real) + 1j * np.bincount(rings, points.imag))[rings]
    middles /= sizes[rings]
    sweeps = ((points - middles).conj() * (points[after] - middles)).imag
    winding = np.sign(np.bincount(owners, sweeps))[owners]

    ahead = _unit(points[after] - points)
    behind = np.empty_like(ahead)
    behind[after] = ahead
    outward = -winding * _mitres(behind, ahead) * paint.edge_width[owners]
    rim = _ladder(np.column_stack([points, points + outward]), after, owners, paint, edge=True)

    awkward = ring_counts > 1
    awkward[owners[sweeps * winding < 0]] = True
    inward = np.linspace(0, 1, GLEAM_STEPS if paint.reach.any() else 2)
    fans = points[:, None] + np.outer(middles - points, inward)
    patches = [rim, _ladder(fans, np.where(awkward[owners], -1, after), owners, paint, edge=False)]
    outlines = np.split(points, batch.ring_ends[:-1]) if awkward.any() else []
    for shape in np.flatnonzero(awkward).tolist():
        own = outlines[batch.ends[shape] - ring_counts[shape] : batch.ends[shape]]
        patches.append(_triangulated(SingleShape(own, None, paint), shape))
    return patches


def _triangulated(single: SingleShape, shape: int) -> Patch:
    region = single.region()
    if single.paint.reach[shape] > 0 and not region.is_empty:
        # Cut into tiles, so that the light has vertices to fall on.
        left, top, right, bottom = region.bounds
        x, y = np.linspace(left, right, GLEAM_STEPS)[:, None], np.linspace(top, bottom, GLEAM_STEPS)
        tiles = shapely.box(x[:-1], y[:-1], x[1:], y[1:]).ravel()
        region = shapely.get_parts(shapely.intersection(tiles, region))
    triangles = shapely.constrained_delaunay_triangles(region)
    places = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
    points = np.ascontiguousarray(places).view(np.complex128).ravel()
    owners, corners = np.full(len(points), shape), np.arange(len(points)).reshape(-1, 3)
    return Patch(points, _fills(single.paint, points, owners), corners, owners)
