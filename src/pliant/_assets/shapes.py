"""The shapes of a drawing, in the form that obstacles and bodies are made from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from pliant._assets.drawings import DrawingElement, drawing_elements
from pliant._assets.placement import Placement
from pliant._base import check
from pliant._base.check import Floats, Point
from pliant._base.colors import Color
from pliant._base.geometry import norm
from pliant._base.libraries import shapely
from pliant._base.polygons import obstacle_shape, polygons_of

if TYPE_CHECKING:
    from shapely import Polygon
    from shapely.geometry.base import BaseGeometry

OVERLAP = 0.004
"""Of the pieces of a shape that is split at its holes, as a share of its width."""


@dataclass(frozen=True, eq=False)
class SvgShape:
    """A disc of one point, a line with a `radius`, or a `closed` polygon.

    `name` is its Inkscape label or its id, if it has either. `points` is `(k, 2)`.
    """

    name: str | None
    points: Floats
    radius: float
    closed: bool
    color: Color | None

    @property
    def center(self) -> Floats:
        """Its centroid."""
        return check.frozen(obstacle_shape(self.points, self.closed)[1])


def read_svg(
    path: Any,
    *,
    group: str | None = None,
    position: Point = (0, 0),
    scale: float = 1,
    y_up: bool = False,
) -> list[SvgShape]:
    """The shapes of a drawing, from back to front, to make ropes, bodies or starting points of.

    `group` chooses a layer, a group or a shape, by its label or id. They are the shapes that
    `World.add_level` would make solid, and are placed as those are.
    """
    return placed_shapes(path, group, Placement.of(position, scale, y_up))


def placed_shapes(path: Any, group: str | None, placement: Placement) -> list[SvgShape]:
    return [
        replace(
            one, points=check.frozen(placement(one.points)), radius=one.radius * placement.scale
        )
        for drawn in drawing_elements(path, group)
        for one in _of_element(drawn)
    ]


def _of_element(drawn: DrawingElement) -> Iterator[SvgShape]:
    """A circle is a true disc, and a stroke with no fill is a line with a radius."""
    name = drawn.label or None
    if drawn.area.is_empty:
        for path in drawn.paths:
            yield SvgShape(name, path, drawn.radius, False, drawn.stroke)
        return
    first, center = drawn.paths[0], np.array(drawn.area.centroid.coords)
    reach = norm(first - center)
    even = len(drawn.paths) == 1 and np.ptp(reach) < 2e-3 * reach.max()
    if even and drawn.area.area > 3.125 * reach.max() ** 2:
        yield SvgShape(name, center, float(reach.mean() + drawn.radius), False, drawn.fill)
        return
    shape = drawn.area.union(drawn.stroked) if drawn.radius else drawn.area
    for ring in solid_rings(shape):
        yield SvgShape(name, ring, 0.0, True, drawn.fill)


def solid_rings(shape: "BaseGeometry") -> Iterator[Floats]:
    """An obstacle has no holes, so a shape is split through each of them."""
    pending: list[Polygon] = polygons_of(shape)
    least = 1e-10 * shape.area
    while pending:
        part = pending.pop(0)
        if part.area < least:
            continue
        holes = [shapely.Polygon(ring) for ring in part.interiors]
        if not (holes := [hole for hole in holes if hole.area > 1e3 * least]):
            tidy = shapely.Polygon(part.exterior).simplify(1e-6 * sqrt(part.area))
            yield shapely.get_coordinates(tidy)[:-1]
            continue
        holes.sort(key=lambda hole: hole.bounds[0])
        (left, top, right, bottom), hole = part.bounds, holes[len(holes) // 2].bounds
        middle = (hole[0] + hole[2]) / 2
        lap = min(OVERLAP * (right - left), (hole[2] - hole[0]) / 4)
        for start, end in ((left, middle + lap), (middle - lap, right)):
            pending += polygons_of(part.intersection(shapely.box(start, top, end, bottom)))
