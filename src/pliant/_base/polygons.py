"""Outlines as users give them, made into valid polygons; and a polygon's area and moments."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pliant._base import check
from pliant._base.check import Floats
from pliant._base.geometry import cross, norm, rolled, signed_area
from pliant._base.libraries import shapely
from pliant._base.rings import as_ring, is_convex, moments
from pliant._base.segments import first_touch
from pliant._errors import BadTypeError, BadValueError

if TYPE_CHECKING:
    from shapely import Polygon
    from shapely.geometry.base import BaseGeometry


def resolution(points: Floats) -> float:
    """The distance below which two of these points differ only by rounding."""
    return float(max(1e-9 * np.ptp(points, axis=0).max(), 4 * np.spacing(abs(points).max())))


def _place(point: Iterable[float]) -> str:
    return "({:.10g}, {:.10g})".format(*(value + 0.0 for value in point))  # never "-0"


def _without_repeats(ring: Floats) -> Floats:
    # Not an exact test: a circle drawn from 0 to 2π ends a rounding away from its start.
    near = resolution(ring)
    ring = ring[np.r_[True, norm(np.diff(ring, axis=0)) > near]]
    return ring[:-1] if len(ring) > 1 and norm(ring[-1] - ring[0]) <= near else ring


def clean_ring(name: str, points: Any) -> Floats:
    """A simple ring of positive winding, from the same first point and with none repeated."""
    ring = check.points(name, points)
    corners = as_ring(ring)
    if is_convex(corners):
        return ring.copy()
    return reverse(ring) if is_convex(corners[::-1]) else _clean_any_ring(name, ring)


def _clean_any_ring(name: str, ring: Floats) -> Floats:
    if not len(ring):
        raise BadValueError(f"{name} is empty; it needs at least three points")
    ring = _without_repeats(ring)
    distinct = len(set(map(tuple, ring.tolist())))
    if distinct < 3:
        raise BadValueError(f"{name} needs at least three distinct points; it has {distinct}")
    arms = ring - ring[0]
    longest = arms[norm(arms).argmax()]
    if abs(cross(arms, longest / norm(longest))).max() <= resolution(ring):
        raise BadValueError(f"{name} has no area: its points all lie on one line")
    if (place := first_touch([ring], resolution(ring) / 100)) is not None:
        raise BadValueError(f"{name} crosses or touches itself at {_place(place)}")
    return ring if signed_area(ring) > 0 else reverse(ring)


def reverse(ring: Floats) -> Floats:
    """The ring in the other winding, from the same first point."""
    return rolled(ring[::-1], 1)


def clean_polygon(outline: Any, holes: Any = ()) -> list[Floats]:
    """The outer ring, of positive winding, and then the holes, of negative."""
    rings = [clean_ring("outline", outline)]
    if isinstance(holes, str) or not np.iterable(holes):
        raise BadTypeError(f"holes must be a list of outlines, not {check.show(holes)}")
    names = ["the outline"]
    for index, hole in enumerate(holes):
        names.append(f"holes[{index}]")
        if np.iterable(hole) and len(hole := list(hole)) == 2 and np.isscalar(hole[0]):
            raise BadValueError("holes must be a list of outlines; put a single hole in a list")
        rings.append(reverse(clean_ring(names[-1], hole)))
    if len(rings) == 1:
        return rings

    areas = [shapely.Polygon(ring) for ring in rings]
    edges, near = shapely.boundary(areas), resolution(rings[0])
    for one, other in shapely.STRtree(edges).query(edges, "dwithin", near).T:
        if one > other:
            where = _place(shapely.shortest_line(edges[one], edges[other]).coords[0])
            raise BadValueError(f"{names[one]} crosses or touches {names[other]} at {where}")
    for name, area in zip(names[1:], areas[1:], strict=True):
        if not areas[0].contains(area):
            raise BadValueError(f"{name} lies outside the outline")
    for one, other in shapely.STRtree(areas[1:]).query(areas[1:], "within").T + 1:
        if one != other:
            raise BadValueError(f"{names[one]} lies inside {names[other]}")
    return rings


def area_moments(rings: Sequence[Floats]) -> tuple[float, Floats, float]:
    """The area, the centroid and the polar moment about that. Holes must wind negatively."""
    area, centroid, moment = moments([as_ring(ring) for ring in rings])
    return area, np.array([centroid.real, centroid.imag]), moment


def obstacle_shape(points: Any, closed: bool | None) -> tuple[Floats, Floats, bool]:
    """Its points, its centroid, and whether it is a solid polygon."""
    single = hasattr(points, "__len__") and len(points) == 2 and np.isscalar(points[0])
    places = check.point("points", points)[None] if single else check.points("points", points)
    if not len(places):
        raise BadValueError("points must have at least one point")
    if len(places) > 2 if closed is None else check.flag("closed", closed):
        ring = clean_ring("points", places)
        return ring, area_moments([ring])[1], True
    places = places[np.append(True, np.diff(places, axis=0).any(axis=1))]
    if len(places) == 1:
        return places, places[0], False
    lengths = norm(np.diff(places, axis=0))
    return places, lengths @ (places[1:] + places[:-1]) / (2 * lengths.sum()), False


def rings_of(polygon: "BaseGeometry") -> list[Floats]:
    """Shapely's polygon in the form that `clean_polygon` gives."""
    loops = shapely.get_rings(shapely.orient_polygons(polygon))
    return [shapely.get_coordinates(loop)[:-1] for loop in loops]


def polygons_of(shape: "BaseGeometry") -> "list[Polygon]":
    """The largest first."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    areas = shapely.area(parts)
    return list(parts[np.argsort(-areas, kind="stable")[: np.count_nonzero(areas > 0)]])
