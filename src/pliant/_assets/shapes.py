"""The shapes of a drawing, in the form that obstacles and bodies are made from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from pliant._assets.drawings import warn_of
from pliant._assets.level_shapes import LevelShape, level_shapes
from pliant._assets.placement import Art, Placement
from pliant._assets.svg_document import open_drawing
from pliant._base import check
from pliant._base.check import Floats, Point
from pliant._base.colors import Color
from pliant._base.geometry import norm
from pliant._base.libraries import shapely
from pliant._base.polygons import clean_ring, obstacle_shape, polygons_of
from pliant._errors import BadValueError

if TYPE_CHECKING:
    from shapely import Polygon
    from shapely.geometry.base import BaseGeometry

OVERLAP = 0.004
"""Of the pieces of a shape that is split at its holes, as a share of its width."""
UNEVENNESS, TRACED_UNEVENNESS = 2e-3, 6e-3
"""By how much of itself the radius of a circle may vary."""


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
    return [shape for shape, _ in placed_shapes(path, group, Placement.of(position, scale, y_up))]


def placed_shapes(
    path: Any, group: str | None, placement: Placement
) -> list[tuple[SvgShape, Art | None]]:
    """Each with the picture that it wears, if it is not of one colour."""
    drawing, placed, faults = open_drawing(path), [], []
    for shape in level_shapes(drawing, group):
        try:
            placed += [
                (_placed(piece, points, placement), shape.art)
                for piece in _pieces(shape)
                for points in (_simple(piece.points) if piece.closed else [piece.points])
            ]
        except BadValueError as error:
            faults.append(f"{shape.description} is left out: {error}")
        faults += shape.faults
    if not placed:
        raise BadValueError(f"{drawing.subject} has no shape to use: {faults[0]}")
    warn_of(drawing, faults)
    return placed


def _placed(piece: SvgShape, points: Floats, placement: Placement) -> SvgShape:
    points = check.frozen(placement(points))
    if piece.closed:
        clean_ring("its outline", points)
    return replace(piece, points=points, radius=piece.radius * placement.scale)


def _simple(ring: Floats) -> list[Floats]:
    """A ring that touches itself is grown a little, so that it overlaps and has a hole instead."""
    try:
        clean_ring("its outline", ring)
    except BadValueError:
        whole = shapely.make_valid(shapely.Polygon(ring))
        return list(solid_rings(whole.buffer(1e-5 * whole.length, join_style="bevel")))
    return [ring]


def _pieces(shape: LevelShape) -> Iterator[SvgShape]:
    """A circle is a true disc, and a stroke with no fill is a line with a radius."""
    outline, name, color = shape.outline, shape.name, shape.color
    if outline and outline.area.is_empty:
        yield from (SvgShape(name, path, outline.radius, False, color) for path in outline.paths)
    elif outline and len(outline.paths) == 1 and (disc := _disc(outline.paths[0], outline.area)):
        yield SvgShape(name, disc[0], disc[1] + outline.radius, False, color)
    else:
        for part in [outline.whole] if outline else shape.traced:
            ring = shapely.get_coordinates(part)
            if not outline and (disc := _disc(ring, part, TRACED_UNEVENNESS)):
                yield SvgShape(name, *disc, False, color)
            else:
                yield from (SvgShape(name, ring, 0.0, True, color) for ring in solid_rings(part))


def _disc(
    ring: Floats, area: "BaseGeometry", unevenness: float = UNEVENNESS
) -> tuple[Floats, float] | None:
    """Its centre and radius, if it is one."""
    center = np.array(area.centroid.coords)
    reach = norm(ring - center)
    is_even = np.ptp(reach) < unevenness * reach.max()
    is_full = area.area > (3.125 - 8 * (unevenness - UNEVENNESS)) * reach.max() ** 2
    return (center, float(reach.mean())) if is_even and is_full else None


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
