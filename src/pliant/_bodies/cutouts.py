"""Fits a jelly's mesh round a picture: one piece, with no detail that is too fine to simulate."""

from collections.abc import Callable
from dataclasses import replace
from math import sqrt
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from pliant._assets.placement import Art, Placement
from pliant._assets.sources import cost_limit
from pliant._base import check
from pliant._base.check import Floats
from pliant._base.geometry import signed_area
from pliant._base.libraries import shapely
from pliant._base.polygons import polygons_of, reverse, rings_of
from pliant._bodies.meshing import fill
from pliant._bodies.meshing.build import default_spacing
from pliant._bodies.meshing.outline import edge_lengths, is_sound
from pliant._world.objects.body import Body
from pliant._world.style import Style, parse_style
from pliant._world.world import World

if TYPE_CHECKING:
    from shapely import Polygon
    from shapely.geometry.base import BaseGeometry

B = TypeVar("B", bound=Body)

# Lengths here are in units of the spacing.
OVERHANG = 0.05
"""How far the picture may stick out of the mesh. A jelly's skin, which is drawn, is wider."""
NARROWEST_GAP = 0.22
THINNEST = 0.3
SMALLEST_HOLE = 0.5
LONGEST_TIP = 2.5
"""Round a thin part. A shorter one is only the point of a corner, and stays sharp."""
SHORTEST_SIDE = 0.2
FINEST = 0.15
MOST_BRIDGES = 60
MANY_RINGS = 1000


def cut_out(
    kind: Callable[..., B],
    world: World,
    art: Art,
    placement: Placement,
    holes: bool,
    options: dict[str, Any],
) -> B:
    spacing = options.pop("spacing", None)
    style = parse_style(options.pop("style", None)) or Style()
    islands = art.islands
    if not check.flag("holes", holes):
        islands = polygons_of(shapely.union_all([shapely.Polygon(i.exterior) for i in islands]))
    natural = _natural_spacing(islands, art.grain)
    if spacing is None:
        spacing = natural * placement.scale
    spacing = check.number("spacing", spacing, positive=True)
    unit = min(spacing / placement.scale, 1.5 * natural)
    shape: BaseGeometry = shapely.MultiPolygon(islands)
    shape = shapely.transform(shape, lambda points: points / unit)
    if not art.grain:  # tracing has already limited a picture's detail
        shape = _without_pinholes(shape)
    rings = [placement(ring * unit) for ring in _enclosing(_thickened(shape))]
    rings = [reverse(ring) for ring in rings] if placement.flipped else rings
    grid = fill(rings, spacing, resample=False, finest=FINEST * unit * placement.scale / spacing)
    style = replace(style, image=style.image or art.image, sampling=style.sampling or art.sampling)
    body = kind(world, grid, style=style, **options)
    whole = islands[0].area > 0.9999 * shapely.box(*art.box).area
    body._notes.update(frame=placement(art.corners).tolist(), cutout=not whole)
    return body


def _natural_spacing(islands: "list[Polygon]", grain: float) -> float:
    main, size = islands[0], sqrt(islands[0].area)
    holes = _holes_over(main, 0.003 * main.area)
    rough = shapely.Polygon(main.exterior, holes).simplify(min(grain, size / 30))
    spacing = default_spacing(rings_of(rough)) * sqrt(sum(each.area for each in islands)) / size
    # A hair, or dust spread far and wide, should not make thousands of points.
    return max(spacing, float(shapely.MultiPolygon(islands).convex_hull.length) / 150)


def _without_pinholes(shape: "BaseGeometry") -> "BaseGeometry":
    """Holes too small to be meshed go at once if they are many, since each slows every offset."""
    parts = shapely.get_parts(shape)
    if len(shapely.get_rings(parts)) <= cost_limit(MANY_RINGS):
        return shape
    if not shape.boundary.is_simple:  # between parts that touch at corners lie holes too
        parts = shapely.get_parts(shape.buffer(1e-3, join_style="bevel"))
    filled = [shapely.Polygon(part.exterior, _holes_over(part, SMALLEST_HOLE**2)) for part in parts]
    return shapely.union_all(filled)


def _thickened(shape: "BaseGeometry") -> "Polygon":
    """One polygon that holds it all, with thin parts thickened and narrow gaps filled."""

    def offset(what: "BaseGeometry", *distances: float) -> "BaseGeometry":
        for distance in distances:
            what = what.buffer(distance, join_style="mitre", mitre_limit=4)
        return what

    shape = shape.simplify(OVERHANG / 10)
    if not shape.boundary.is_simple:  # pixels that touch at their corners
        shape = offset(shape, 1e-3)
    shape = shape.union(_closed(shape))
    wisps = shape.difference(offset(shape, -THINNEST / 2, THINNEST / 2 + OVERHANG))
    padding = [
        wisp.buffer(THINNEST / 2 - wisp.area / wisp.length, quad_segs=2)
        for wisp in polygons_of(wisps)
        if wisp.length > LONGEST_TIP
    ]
    whole = _bridged(polygons_of(shapely.union_all([shape, *padding])))
    whole = polygons_of(whole.union(_closed(whole)))[0]
    return shapely.Polygon(whole.exterior, _holes_over(whole, SMALLEST_HOLE**2))


def _holes_over(polygon: "Polygon", area: float) -> list[Any]:
    holes = shapely.get_rings(polygon)[1:]
    return list(holes[shapely.area(shapely.polygons(holes)) > area])


def _closed(shape: "BaseGeometry") -> "BaseGeometry":
    """What narrow gaps would be filled with. Open corners are left sharp."""
    filled = shape.buffer(NARROWEST_GAP / 2, quad_segs=4).buffer(-NARROWEST_GAP / 2, quad_segs=4)
    gaps = [gap for gap in polygons_of(filled.difference(shape)) if gap.area > OVERHANG**2 * 2]
    return shapely.union_all(shapely.buffer(gaps, 1e-3, join_style="bevel") if gaps else [])


def _bridged(islands: "list[Polygon]") -> "BaseGeometry":
    """Join each island to the rest where it is nearest. The picture is clear there."""
    if len(islands) > MOST_BRIDGES:
        return shapely.MultiPolygon(islands).convex_hull
    whole: BaseGeometry = islands[0]
    left = islands[1:]
    while left:
        island = left.pop(int(shapely.distance(whole, left).argmin()))
        span = shapely.shortest_line(whole, island)
        width = float(np.clip(0.6 * sqrt(island.area), THINNEST, 2))
        bridge = span.buffer(width / 2, quad_segs=2)
        hull = shapely.convex_hull(shapely.intersection(bridge, whole.union(island)))
        whole = shapely.union_all(
            [whole, island, hull.buffer(1e-3), span.buffer(THINNEST / 2, quad_segs=2)]
        )
    return whole


def _welded(shape: "BaseGeometry") -> "BaseGeometry":
    """Without its shortest sides. Of the two ends of each, the one that keeps more area stays."""
    rings = rings_of(shape)
    for index, ring in enumerate(rings):
        while len(ring) > 3 and (lengths := edge_lengths(ring)).min() < SHORTEST_SIDE:
            ends = (lengths.argmin() + np.arange(2)) % len(ring)
            rings[index] = ring = max((np.delete(ring, end, 0) for end in ends), key=signed_area)
    return shapely.Polygon(rings[0], rings[1:]) if is_sound(rings) else shape


def _enclosing(shape: "Polygon") -> list[Floats]:
    """Rings with long sides, out of which the shape sticks by no more than `OVERHANG`."""
    probes = shapely.points(shapely.get_coordinates(shape.boundary.segmentize(0.2)))
    best, least = rings_of(shape), np.inf
    for tolerance in OVERHANG * np.array([0.9, 1.4, 2, 2.8, 4]):
        plain = _welded(shape.simplify(tolerance))
        growth = max(float(shapely.distance(plain, probes).max()) - OVERHANG, 0)
        rings = rings_of(polygons_of(plain.buffer(growth, join_style="mitre", mitre_limit=8))[0])
        lengths = np.concatenate([edge_lengths(ring) for ring in rings])
        # Short sides make slivers, and growth holds the picture off what it rests on.
        cost = np.maximum(0.4 / lengths - 1, 0).sum() / lengths.sum() + 2 * tolerance + 3 * growth
        if cost < least and is_sound(rings):
            best, least = rings, cost
    return best
