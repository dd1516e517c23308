"""Obstacles from a drawing or a picture."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from pliant._world.art import svg
from pliant._world.art.drawings import Figure, figures
from pliant._world.art.placing import Art, Placing
from pliant._world.art.silhouettes import picture_art, polygons_of
from pliant._world.check import Floats
from pliant._world.geometry import norm
from pliant._world.obstacles import Obstacle
from pliant._world.scope import Scope
from pliant._world.style import Style, parse_style

if TYPE_CHECKING:
    from shapely import Polygon
    from shapely.geometry.base import BaseGeometry

OVERLAP = 0.004
"""Of the pieces of a shape that is split at its holes, as a share of its width."""


@dataclass(frozen=True)
class Piece:
    label: str
    points: Floats
    style: Style
    radius: float = 0.0
    closed: bool = True


def add_level(
    scope: Scope, path: Any, placing: Placing, background: Any, options: dict[str, Any]
) -> list[Obstacle]:
    name, style = options.pop("name", None), parse_style(options.pop("style", None))
    scope.check_name(name)
    art, made = None, list[Obstacle]()
    if isinstance(path, str | os.PathLike) and os.fsdecode(path).lower().endswith(svg.EXTENSIONS):
        pieces = [piece for figure in figures(path) for piece in _of_figure(figure)]
    else:
        pieces = list(_of_picture(art := picture_art(path, background, cells=2048, speck=0)))
    with scope.store.all_or_nothing():
        for piece in pieces:
            own, count = name and f"{name}.{piece.label or len(made)}", 1
            while own and scope.has_name(own):
                own = f"{name}.{piece.label or len(made)}.{(count := count + 1)}"
            obstacle = scope.world.add_obstacle(
                placing(piece.points),
                radius=piece.radius * placing.scale,
                closed=piece.closed,
                name=own,
                style=_merged(piece.style, style),
                **options,
            )
            made.append(obstacle)
            if art:
                frame = (placing(art.corners) - obstacle.position).tolist()
                scope.store.notes.setdefault(obstacle._id, {}).update(frame=frame, cutout=True)
    return made


def _merged(own: Style, given: Style | None) -> Style:
    changes = {key: value for key, value in vars(given or Style()).items() if value is not None}
    return replace(own, **changes)


def _of_figure(figure: Figure) -> Iterator[Piece]:
    """A circle is a true disc, and a stroke with no fill is a line with a radius."""
    style = Style(color=figure.stroke if figure.area.is_empty else figure.fill, edge_width=0)
    if figure.area.is_empty:
        for path in figure.paths:
            yield Piece(figure.label, path, style, figure.radius, closed=False)
        return
    first, center = figure.paths[0], np.array(figure.area.centroid.coords)
    reach = norm(first - center)
    even = len(figure.paths) == 1 and np.ptp(reach) < 2e-3 * reach.max()
    if even and figure.area.area > 3.125 * reach.max() ** 2:
        yield Piece(figure.label, center, style, reach.mean() + figure.radius, closed=False)
        return
    shape = figure.area.union(figure.stroked) if figure.radius else figure.area
    for ring in _solid_rings(shape):
        yield Piece(figure.label, ring, style)


def _of_picture(art: Art) -> Iterator[Piece]:
    """Staircases of pixels become slopes that just hold them, unless they are large steps."""
    import shapely

    style = Style(image=art.image)
    large = [island for island in art.islands if island.area > 9 * art.grain**2]
    for island in art.islands if max(art.image.pixels.shape) <= 64 else large or art.islands:
        smooth = island.simplify(0.99 * art.grain)
        if max(art.image.pixels.shape) > 64 and not smooth.equals(island):
            growth = shapely.distance(smooth, shapely.points(shapely.get_coordinates(island))).max()
            island = smooth.buffer(growth, join_style="mitre", mitre_limit=2)
        for ring in _solid_rings(island):
            yield Piece("", ring, style)


def _solid_rings(shape: "BaseGeometry") -> Iterator[Floats]:
    """An obstacle has no holes, so a shape is split through each of them."""
    import shapely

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
        middle, lap = (
            (hole[0] + hole[2]) / 2,
            min(OVERLAP * (right - left), (hole[2] - hole[0]) / 4),
        )
        for start, end in ((left, middle + lap), (middle - lap, right)):
            pending += polygons_of(part.intersection(shapely.box(start, top, end, bottom)))
