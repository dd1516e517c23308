"""Meshes a polygon: points along its boundary, a hexagonal lattice within, and then refinement."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np

from pliant._base import check
from pliant._base.check import Floats, Ints
from pliant._base.geometry import cross, norm, perp, rolled, signed_area, spread
from pliant._base.libraries import shapely
from pliant._base.polygons import resolution
from pliant._bodies.meshing import outline
from pliant._bodies.meshing.boundary import Boundary
from pliant._bodies.meshing.delaunay import Triangulation
from pliant._bodies.meshing.refine import Refiner
from pliant._compiler.loader import collector_paused
from pliant._errors import BadValueError

MOST_POINTS = 200_000
ROW = sqrt(3) / 2
"""The distance between rows of the lattice, and so the area for each point, at a spacing of 1."""


@dataclass(frozen=True, eq=False)
class TriangleMesh:
    points: Floats
    triangles: Ints
    """Rows of three indices, all of positive winding."""
    rings: list[Ints]
    """Indices along the outer boundary and then along each hole, wound as they were given."""
    spacing: float


def mesh(rings: Sequence[Floats], spacing: float | None = None) -> TriangleMesh:
    """Triangles with sides of about `spacing` over rings such as `clean_polygon` returns."""
    if spacing is None:
        spacing = default_spacing(rings)
    return fill(rings, check.number("spacing", spacing, positive=True), resample=True, finest=0.01)


@collector_paused()
def fill(rings: Sequence[Floats], spacing: float, *, resample: bool, finest: float) -> TriangleMesh:
    """`finest` is the share of the spacing below which no edge is split for a better angle."""
    area, perimeter = measure(rings)
    _check_count(expected_points(area, perimeter, spacing), spacing)
    origin, unit = rings[0][0], min(spacing, perimeter / 4)
    rounding = resolution(rings[0])
    given = [outline.without_straights(ring, rounding) for ring in rings]
    local = [(ring - origin) / unit for ring in given]
    # Scaling there and back rounds, and corners are to stay exactly where they were.
    exact = dict(
        zip(map(tuple, np.concatenate(local).tolist()), np.concatenate(given), strict=True)
    )
    if resample:
        local = outline.resample(local)
    boundary, inner = Boundary([outline.subdivide(ring) for ring in local]), _lattice(local)
    _check_count(len(boundary.points) + len(inner), spacing)
    if len(inner) + perimeter / unit / finest > MOST_POINTS:  # as a sliver might come to
        _check_count(boundary.least_points(finest) + len(inner), spacing)

    first = Triangulation.within(np.vstack([boundary.points, inner]), list(boundary.next.items()))
    refiner = Refiner(boundary, first, finest)
    refiner.smooth(2)
    for _ in range(2):
        refined = refiner.refine(MOST_POINTS)
        _check_count(len(refiner.mesh.points), spacing)
        if not refined:
            break
        refiner.smooth(3)

    places, triangles = refiner.mesh.arrays()
    points = origin + places * unit
    for index, place in enumerate(boundary.points.tolist()):
        points[index] = exact.get(tuple(place), points[index])
    return TriangleMesh(points, triangles, boundary.rings(), spacing)


def measure(rings: Sequence[Floats]) -> tuple[float, float]:
    """The area and the perimeter."""
    perimeter = sum(float(outline.edge_lengths(ring).sum()) for ring in rings)
    return sum(map(signed_area, rings)), perimeter


def expected_points(area: float, perimeter: float, spacing: float) -> float:
    return area / spacing / spacing / ROW + perimeter / spacing / 2


def _check_count(count: float, spacing: float) -> None:
    if count > MOST_POINTS:
        raise BadValueError(
            f"spacing {spacing:g} would give this outline {count:,.7g} points or more, and the "
            f"limit is {MOST_POINTS:,}; use a larger spacing or a simpler outline"
        )


def default_spacing(rings: Sequence[Floats]) -> float:
    """About 90 points for a compact shape; finer, to put two rows of triangles across limbs."""
    compact = sqrt(sum(map(signed_area, rings)) / ROW / 68)
    starts = np.concatenate(rings) - rings[0][0]
    edges = np.concatenate([rolled(ring, -1) - ring for ring in rings])
    lengths = norm(edges)
    marks, probes = (np.arange(48) + 0.382) / 48 * lengths.sum(), []
    for loop in (outline.ArcLengthRing(ring - rings[0][0]) for ring in rings):
        own, reach = marks[(marks >= 0) & (marks < loop.length)], min(compact, loop.length) / 3
        # The direction of a chord, since the steps of a staircase of pixels hide its slope.
        probes.append([loop.at(own), loop.at(own + reach) - loop.at(own - reach)])
        marks = marks - loop.length
    eyes, along = np.concatenate(probes, axis=1)
    along /= norm(along)[:, None]
    offset, widths = starts - eyes[:, None], np.zeros(len(eyes))
    # Looks across the material from the boundary. Aslant too: a stubby tooth is not a limb.
    for slant in (-1.1, 0, 1.1):
        ray = (perp(along) + slant * along)[:, None]
        facing = cross(ray, edges)
        facing[facing <= 1e-9 * lengths] = np.nan
        distance, share = cross(offset, edges) / facing, cross(offset, ray) / facing
        hit = (distance > 1e-4 * compact) & (abs(share - 0.5) <= 0.5 + 1e-6)
        widths = np.maximum(widths, np.where(hit, distance, np.inf).min(axis=1))
    thin = float(np.sort(widths)[len(widths) // 4])
    return min(compact, max(thin / (2 * ROW), compact / 2.5))


def _lattice(rings: list[Floats]) -> Floats:
    """Points clear of the boundary, in rows that are parallel to its longest edge."""
    lengths = outline.edge_lengths(rings[0])
    longest = np.argmax(lengths > lengths.max() * (1 - outline.TIE_BREAK))
    along = (rolled(rings[0], -1) - rings[0])[longest] / lengths[longest]
    axes = np.stack([along, perp(along)])
    turned = [ring @ axes.T for ring in rings]
    low, size = turned[0].min(axis=0), np.ptp(turned[0], axis=0)
    # Stretched a little to fit, so that a rectangle is regular right up to its edges.
    cell = size / np.maximum(np.round(size / (1, ROW) + 0.1 + outline.TIE_BREAK), 1)
    core = shapely.Polygon(turned[0], turned[1:]).buffer(-0.55, quad_segs=3)
    loops = [
        (shapely.get_coordinates(loop) - low) / cell
        for loop in shapely.get_rings(shapely.get_parts(core))
    ]
    if not loops:
        return np.empty((0, 2))

    # Scanned by rows, since the box around a thin shape may hold far more points than the shape.
    a = np.concatenate([loop[:-1] for loop in loops])
    b = np.concatenate([loop[1:] for loop in loops])
    first, last = np.ceil(np.sort([a[:, 1], b[:, 1]], axis=0)).astype(np.intp)
    edge, place = spread(last - first)
    a, b, rows = a[edge], b[edge], first[edge] + place
    crossings = a[:, 0] + (rows - a[:, 1]) / (b - a)[:, 1] * (b - a)[:, 0] - rows % 2 / 2
    order = np.lexsort((crossings, rows))
    enter, leave = np.ceil(crossings[order]).astype(np.intp).reshape(-1, 2).T
    span, place = spread(leave - enter)
    rows = rows[order][::2][span]
    points: Floats = (
        np.column_stack([enter[span] + place + rows % 2 / 2, rows]) * cell + low
    ) @ axes
    return points
