"""The shapes of an SVG drawing, in pixels at 96 to the inch, and a picture of them."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from math import ceil, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from pliant._assets.crossings import check_crossings, segments_of
from pliant._assets.images import image_of
from pliant._assets.painting import painted
from pliant._assets.placement import Art
from pliant._assets.sources import cost_limit, describe, digest_of
from pliant._assets.svg import MOST_POINTS, safe_xml
from pliant._base import check
from pliant._base.check import LARGEST, Floats
from pliant._base.colors import Color
from pliant._base.geometry import norm
from pliant._base.libraries import shapely, svgelements
from pliant._base.polygons import polygons_of
from pliant._base.segments import winding_numbers
from pliant._errors import BadValueError, PliantError

if TYPE_CHECKING:
    from shapely import Polygon
    from shapely.geometry.base import BaseGeometry

TOLERANCE = 1e-3
"""How far straight pieces may stray from a curve, as a share of its size."""
MANY_FACES = 2000
"""More are joined by a quicker method. Fewer are not, as their saved meshes would change."""
_LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"


@dataclass(frozen=True)
class DrawingElement:
    label: str
    groups: tuple[str, ...]  # its own label and id, and those of all that it lies in
    paths: list[Floats]  # one that is closed ends on its first point
    even_odd: bool  # its fill rule
    fill: Color | None
    stroke: Color | None
    radius: float  # half the width of its stroke

    @property
    def lines(self) -> list[Floats]:
        """Its paths, each closed if it is filled."""
        return [np.vstack([p, p[:1]]) if self.fill and len(p) > 2 else p for p in self.paths]

    @cached_property
    def area(self) -> "BaseGeometry":
        """What its fill covers."""
        return _filled(self.lines if self.fill else [], self.even_odd)

    @property
    def stroked(self) -> "BaseGeometry":
        return shapely.MultiLineString(self.paths).buffer(self.radius, quad_segs=6)


def drawing_elements(
    path: Any, group: str | None = None, name: str = "path"
) -> list[DrawingElement]:
    """From back to front: all of them, or those of the layer, group or shape with a label or id."""
    found = _all_elements(path, name, digest_of(name, path))
    return list(found) if group is None else _in_group(describe(name, path), found, group)


@lru_cache(4)
def _all_elements(path: Any, name: str, digest: bytes) -> list[DrawingElement]:
    """Cached, since a level reads its drawing once for each group."""
    subject = describe(name, path)
    xml, gradients = safe_xml(name, path)
    outlines = list[DrawingElement]()
    try:
        points = 0
        root = svgelements.SVG.parse(io.BytesIO(xml), reify=False, on_error="raise")
        for element, groups in _shapes(root, ()):
            if drawn := _convert(element, groups, gradients):
                outlines.append(drawn)
                if (points := points + sum(map(len, drawn.paths))) > MOST_POINTS:
                    raise BadValueError(
                        f"{subject} is too large: it has over {MOST_POINTS:,} points"
                    )
        check_crossings(subject, [each.lines for each in outlines])
        found = [drawn for drawn in outlines if drawn.radius > 0 or not drawn.area.is_empty]
    except PliantError:
        raise
    except Exception as error:  # the parser has no error of its own
        reason = (isinstance(error, ValueError) and str(error)) or "a path or a number is malformed"
        raise BadValueError(f"{subject} is damaged: {reason}") from None
    if not found:
        raise BadValueError(f"{subject} is blank: it has no shape with a fill or a stroke")
    return found


def _in_group(subject: str, found: list[DrawingElement], group: str) -> list[DrawingElement]:
    check.instance("group", group, str)
    if chosen := [drawn for drawn in found if group in drawn.groups]:
        return chosen
    hint = check.suggestion(group, {name for drawn in found for name in drawn.groups})
    raise BadValueError(f"group {group!r} is hidden, is empty or is not in {subject}{hint}")


def _names(element: Any) -> tuple[str, ...]:
    own = element.values.get("attributes", {})
    return tuple(filter(None, (own.get(_LABEL), own.get("id"))))


def _shapes(parent: Any, groups: tuple[str, ...]) -> Iterator[tuple[Any, tuple[str, ...]]]:
    for element in parent:
        if isinstance(element, svgelements.Shape):
            yield element, groups + _names(element)
        elif isinstance(element, svgelements.Group | svgelements.Use):
            yield from _shapes(element, groups + _names(element))


def _convert(
    element: Any, groups: tuple[str, ...], gradients: dict[str, str]
) -> DrawingElement | None:
    values, matrix = element.values, element.transform
    fill, stroke = (_color(element, key, gradients) for key in ("fill", "stroke"))
    if values.get("visibility") in ("hidden", "collapse") or not (fill or stroke):
        return None
    # Transformed here, as points, because the parser's own arcs cannot be skewed.
    linear = np.array([[matrix.a, matrix.b], [matrix.c, matrix.d]], float)
    whole = svgelements.Path(*element.segments(transformed=False))
    with np.errstate(all="ignore"):
        paths = [_flattened(part) @ linear + (matrix.e, matrix.f) for part in whole.as_subpaths()]
    if not all((abs(each) < LARGEST).all() for each in paths):
        raise ValueError("a number in it is out of range")
    paths = [each for each in paths if len(each) > 1]
    even_odd = values.get("fill-rule") == "evenodd"
    radius = float(element.stroke_width or 0) * sqrt(abs(np.linalg.det(linear))) / 2 * bool(stroke)
    if not paths:
        return None
    label = next(iter(_names(element)), "")
    return DrawingElement(
        label, groups, paths, even_odd, fill, stroke if radius > 0 else None, max(radius, 0)
    )


def _color(element: Any, key: str, gradients: dict[str, str]) -> Color | None:
    color = getattr(element, key)
    if found := re.match(r"""\s*url\(["']?#?([^)"']*)""", str(element.values.get(key, ""))):
        color = svgelements.Color(gradients.get(found[1], "grey"))
    if color is None or color.value is None:
        return None
    opacity = str(element.values.get("opacity", 1)).strip()
    alpha = color.alpha * (float(opacity[:-1]) / 100 if "%" in opacity else float(opacity))
    return (color.red, color.green, color.blue, min(round(alpha), 255)) if alpha >= 1 else None


def _flattened(subpath: Any) -> Floats:
    pieces = []
    for segment in subpath:
        if isinstance(segment, svgelements.Move):
            continue
        if isinstance(segment, svgelements.Linear):
            pieces.append(np.array([tuple(segment.start), tuple(segment.end)], float))
        else:
            rough = np.array(segment.npoint(np.linspace(0, 1, 9)), float)
            bend, size = norm(np.diff(rough, 2, axis=0)).max(), np.ptp(rough, axis=0).max() or 1
            count = ceil(8 * sqrt(bend / (8 * TOLERANCE * size))) or 1
            pieces.append(np.array(segment.npoint(np.linspace(0, 1, count + 1)), float))
            pieces[-1][[0, -1]] = tuple(segment.start), tuple(segment.end)
    if not pieces:
        return np.empty((0, 2))
    points = np.vstack([pieces[0][:1], *(piece[1:] for piece in pieces)])
    if not (abs(points) < LARGEST).all():
        raise ValueError("a number in it is out of range")
    near = 1e-7 * np.ptp(points, axis=0).max()
    points = points[np.append(True, norm(np.diff(points, axis=0)) > near)]
    if len(points) > 2 and norm(points[-1] - points[0]) <= near:
        points[-1] = points[0]
    return np.array(points, float)


def _filled(paths: list[Floats], even_odd: bool) -> "BaseGeometry":
    """The faces into which closed paths cut the plane, as the fill rule chooses among them."""
    rings = [path for path in paths if len(path) > 3]
    if not rings:
        return shapely.Polygon()
    lines = shapely.union_all([shapely.LineString(ring) for ring in rings])
    faces = polygons_of(shapely.polygonize([lines]))
    inner = shapely.get_coordinates(shapely.point_on_surface(np.array(faces, object)))
    turns = winding_numbers(inner, *segments_of(rings))
    chosen = np.array(faces, object)[(turns % 2 if even_odd else turns) != 0]
    if len(chosen) <= cost_limit(MANY_FACES):
        return shapely.union_all(chosen)
    return shapely.coverage_union_all(chosen)


def drawing_shapes(path: Any, name: str = "path") -> "tuple[list[Any], list[Polygon]]":
    """Each shape with its colour, in the order of painting, and the islands that they make."""
    elements = drawing_elements(path, name=name)
    check_crossings(describe(name, path), [[line for each in elements for line in each.lines]])
    layers = [
        (shape, color)
        for drawn in elements
        for shape, color in ((drawn.area, drawn.fill), (drawn.stroked, drawn.stroke))
        if color and not shape.is_empty
    ]
    shapes = np.array([shape for shape, _ in layers], object)
    # `union_all` would take a shape of many faces apart, and join those to each other first.
    many = shapely.get_num_geometries(shapes) > cost_limit(MANY_FACES)
    return layers, polygons_of(
        reduce(shapely.union, shapes[many], shapely.union_all(shapes[~many]))
    )


def drawing_art(path: Any, name: str = "path") -> Art:
    """Cached: painting takes many frames' time, and a game reloads a level on each retry."""
    return _drawing_art(path, name, digest_of(name, path))


@lru_cache(8)
def _drawing_art(path: Any, name: str, digest: bytes) -> Art:
    layers, islands = drawing_shapes(path, name)
    box = shapely.MultiPolygon(islands).bounds
    return Art(
        image_of(painted(describe(name, path), layers, box)), box, islands, sampling="smooth"
    )
