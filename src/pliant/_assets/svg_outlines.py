"""The exact outlines of a drawing's paths and basic shapes, in pixels at 96 to the inch.

These know nothing of clips, markers, text and much else, so each is only used if the drawing's
picture agrees with it. Scenes of format 1 hold meshes of them, so they must not change.
"""

import io
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, reduce
from math import ceil, sqrt
from typing import TYPE_CHECKING, Any, TypeAlias
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from pliant._assets.crossings import segments_of
from pliant._assets.sources import cost_limit
from pliant._assets.svg import LABEL, MOST_POINTS, SERIAL, address_of, tag_of
from pliant._base.check import LARGEST, Floats
from pliant._base.colors import Color
from pliant._base.geometry import norm
from pliant._base.libraries import shapely, svgelements
from pliant._base.polygons import polygons_of
from pliant._base.segments import winding_numbers
from pliant._errors import BadValueError

if TYPE_CHECKING:
    from shapely import Polygon
    from shapely.geometry.base import BaseGeometry

Key: TypeAlias = tuple[str, ...]
"""The serial numbers of the clones that a shape is seen through, and then its own."""

TOLERANCE = 1e-3
"""How far straight pieces may stray from a curve, as a share of its size."""
MANY_FACES = 2000
"""More are joined by a quicker method. Fewer are not, as their saved meshes would change."""
BASIC_SHAPES = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon")
_WITHOUT_OUTLINES = (
    *("text", "image", "flowRoot", "foreignObject", "clipPath", "mask", "marker", "pattern"),
    *("filter", "metadata", "script", "namedview"),
)


@dataclass(frozen=True)
class Outline:
    label: str
    groups: tuple[str, ...]  # its own label and id, and those of all that it lies in
    paths: list[Floats]  # one that is closed ends on its first point
    dots: Floats  # paths of no length, which show if their ends are round
    even_odd: bool  # its fill rule
    fill: Color | None
    stroke: Color | None
    radius: float  # half the width of its stroke

    @property
    def lines(self) -> list[Floats]:
        """Its paths, each closed if it is filled."""
        return [np.vstack([p, p[:1]]) if self.fill and len(p) > 2 else p for p in self.paths]

    @property
    def bounds(self) -> Floats:
        """Its least and its greatest corner."""
        points = np.vstack([*self.paths, self.dots])
        return np.array([points.min(axis=0) - self.radius, points.max(axis=0) + self.radius])

    @cached_property
    def area(self) -> "BaseGeometry":
        """What its fill covers."""
        return _filled(self.lines if self.fill else [], self.even_odd)

    @cached_property
    def stroked(self) -> "BaseGeometry":
        return shapely.MultiLineString(self.paths).buffer(self.radius, quad_segs=6)

    @property
    def whole(self) -> "BaseGeometry":
        return self.area.union(self.stroked) if self.radius else self.area


def islands_of(outlines: "Sequence[Outline]") -> "list[Polygon]":
    """What they cover together."""
    layers = [
        shape
        for each in outlines
        for shape, color in ((each.area, each.fill), (each.stroked, each.stroke))
        if color and not shape.is_empty
    ]
    shapes = np.array(layers, object)
    # `union_all` would take a shape of many faces apart, and join those to each other first.
    many = shapely.get_num_geometries(shapes) > cost_limit(MANY_FACES)
    return polygons_of(reduce(shapely.union, shapes[many], shapely.union_all(shapes[~many])))


def read_outlines(subject: str, tree: Element) -> tuple[dict[Key, Outline], dict[str, str]]:
    """From back to front; and what is wrong with each damaged shape, by its serial number."""
    _prune(root := deepcopy(tree))
    damage: dict[str, str] = {}
    if isinstance(found := _parse(subject, root), str):
        for parent in list(root.iter()):
            parent[:] = [child for child in parent if _is_sound(subject, child, damage)]
        found = _parse(subject, root)
    return {} if isinstance(found, str) else found, damage


def _is_sound(subject: str, element: Element, damage: dict[str, str]) -> bool:
    if tag_of(element) in BASIC_SHAPES:
        (alone := Element("svg")).append(element)
        if isinstance(reason := _parse(subject, alone), str):
            damage[element.attrib[SERIAL]] = reason
    return element.get(SERIAL) not in damage


def _prune(root: Element) -> None:
    for parent in list(root.iter()):
        for child in list(parent):
            tag = tag_of(child)
            is_link = tag == "use" and not (address_of(child) or "#").startswith("#")
            if tag in _WITHOUT_OUTLINES or is_link or (tag == "path" and not child.get("d")):
                parent.remove(child)
            elif tag == "symbol":  # it shows only through its clones
                parent.remove(child)
                child.tag = child.tag.replace("symbol", "g")
                ElementTree.SubElement(parent, child.tag[:-1] + "defs").append(child)


def _parse(subject: str, root: Element) -> dict[Key, Outline] | str:
    """Or else the reason that they cannot be read."""
    xml, parse = io.BytesIO(ElementTree.tostring(root)), svgelements.SVG.parse
    outlines, points = {}, 0
    try:
        for element, key, groups in _shapes(parse(xml, reify=False, on_error="raise"), (), ()):
            if outline := _convert(element, groups):
                outlines[key] = outline
                if (points := points + sum(map(len, outline.paths))) > MOST_POINTS:
                    break
    except Exception as error:  # the parser has no error of its own
        return (isinstance(error, ValueError) and str(error)) or "a path or a number is malformed"
    if points > MOST_POINTS:
        raise BadValueError(f"{subject} is too large: it has over {MOST_POINTS:,} points")
    return outlines


def _own(element: Any, *attributes: str) -> tuple[str, ...]:
    return tuple(filter(None, map(element.values.get("attributes", {}).get, attributes)))


def _shapes(
    parent: Any, key: Key, groups: tuple[str, ...]
) -> Iterator[tuple[Any, Key, tuple[str, ...]]]:
    for element in parent:
        if isinstance(element, svgelements.Shape):
            yield element, key + _own(element, SERIAL), groups + _own(element, LABEL, "id")
        elif isinstance(element, svgelements.Group | svgelements.Use):
            clone = _own(element, SERIAL) if isinstance(element, svgelements.Use) else ()
            yield from _shapes(element, key + clone, groups + _own(element, LABEL, "id"))


def _convert(element: Any, groups: tuple[str, ...]) -> Outline | None:
    values, matrix = element.values, element.transform
    fill, stroke = (_color(element, key) for key in ("fill", "stroke"))
    if values.get("visibility") in ("hidden", "collapse") or not (fill or stroke):
        return None
    # Transformed here, as points, because the parser's own arcs cannot be skewed.
    linear = np.array([[matrix.a, matrix.b], [matrix.c, matrix.d]], float)
    whole = svgelements.Path(*element.segments(transformed=False))
    with np.errstate(all="ignore"):
        parts = [_flattened(part) @ linear + (matrix.e, matrix.f) for part in whole.as_subpaths()]
    if not all((abs(each) < LARGEST).all() for each in parts):
        raise ValueError("a number in it is out of range")
    if not (paths := [each for each in parts if len(each) > 1]):
        return None
    dots = np.vstack([np.empty((0, 2)), *(each for each in parts if len(each) == 1)])
    even_odd = values.get("fill-rule") == "evenodd"
    radius = float(element.stroke_width or 0) * sqrt(abs(np.linalg.det(linear))) / 2 * bool(stroke)
    label = next(iter(_own(element, LABEL, "id")), "")
    return Outline(
        label, groups, paths, dots, even_odd, fill, stroke if radius > 0 else None, max(radius, 0)
    )


def _color(element: Any, key: str) -> Color | None:
    """A gradient or a pattern counts as grey."""
    is_painted = str(element.values.get(key, "")).lstrip().startswith("url(")
    color = svgelements.Color("grey") if is_painted else getattr(element, key)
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
