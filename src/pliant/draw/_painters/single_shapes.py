"""Batches taken apart into single shapes, for painters that draw one at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from pliant._base.check import Floats
from pliant._base.geometry import Plane
from pliant._base.libraries import shapely
from pliant.draw._shapes import Paint, Polygons, Strokes


def spread(paint: Paint, count: int) -> Paint:
    """The same paint, with a value in each field for each of `count` shapes."""

    def colors(value: Any) -> Floats:
        return np.broadcast_to(np.asarray(value, float), (count, 4))

    width, spot, reach = (
        np.broadcast_to(value, count) for value in (paint.edge_width, paint.spot, paint.reach)
    )
    return Paint(colors(paint.fill), colors(paint.edge), width, colors(paint.light), spot, reach)


@dataclass(frozen=True)
class SingleShape:
    """A stroke, which has one ring and its radii, or a polygon, which has no radii."""

    rings: list[Plane]
    radii: Floats | None
    paint: Paint

    def region(self, grow: float = 0.0) -> Any:
        """What it covers, as a Shapely geometry."""
        rings = [np.column_stack([ring.real, ring.imag]) for ring in self.rings]
        if self.radii is None:
            whole: Any = shapely.Polygon(rings[0], [ring for ring in rings[1:] if len(ring) > 2])
            if not whole.is_valid:
                whole = shapely.make_valid(whole, method="structure", keep_collapsed=False)
            return whole.buffer(grow, join_style="mitre", mitre_limit=2) if grow else whole
        if len(self.radii) > 1 and not np.ptp(self.radii):
            return shapely.LineString(rings[0]).buffer(self.radii[0] + grow, 8)
        discs = shapely.buffer(shapely.points(rings[0]), self.radii + grow, quad_segs=8)
        pairs = shapely.geometrycollections(np.column_stack([discs[:-1], discs[1:]]))
        return shapely.union_all(shapely.convex_hull(pairs)) if len(discs) > 1 else discs[0]


def single_shapes(batch: Strokes | Polygons) -> Iterator[SingleShape]:
    paint = vars(spread(batch.paint, len(batch.ends)))
    if isinstance(batch, Polygons):
        rings = np.split(batch.points, batch.ring_ends[:-1])
    else:
        radii = np.broadcast_to(batch.radii, len(batch.points))
    for k, (first, end) in enumerate(zip([0, *batch.ends], batch.ends, strict=False)):
        own = Paint(**{field: values[k] for field, values in paint.items()})
        if isinstance(batch, Strokes) and end > first:
            yield SingleShape([batch.points[first:end]], radii[first:end], own)
        elif end > first and len(rings[first]) > 2:
            yield SingleShape(rings[first:end], None, own)
