"""Fills a layer of liquid: as polygons if it is of one colour, and as a mesh if it is dyed."""

from pliant._compiler.lang import indices, inline, kernel, vec
from pliant._kernels.maths import clamp, dot
from pliant._kernels.shapes.colors import blend, faded, shaded
from pliant._kernels.shapes.liquid_contours import (
    SNAP,
    corner_between,
    is_fixed,
    joins_diagonally,
    nearest_on,
    within_bounds,
)
from pliant._kernels.shapes.liquid_field import from_grid, place_of_node
from pliant._kernels.shapes.output import (
    add_mesh,
    add_mesh_point,
    add_point,
    add_shape,
    add_triangle,
    end_ring,
)
from pliant._layout.drawing import ContourPoint, Drawing, DrawnLiquid
from pliant._layout.rows import NONE, Vec
from pliant._layout.shapes import COLOR_UNIT, POLYGON
from pliant._layout.state import State

WHOLE, BEHIND, IN_FRONT = range(3)
"""Coats. The last two make up the first, and what lies between them is tinted."""
TINT = 0.42
"""The share of a liquid's opacity that is in front of things."""
DEEP, SHALLOW = -0.22, 0.12
"""Shades."""
LONGEST_PIECE = 6.0
"""Pixels of a curve that are drawn straight."""
LONGEST_RUN, SAME_COLOR = 8, 4 * COLOR_UNIT
"""So many cells of a mesh are merged, if no channel changes by more than this along them."""


@inline
def _coated(color: int, coat: int) -> int:
    """Opacities compose as 1 - whole = (1 - behind) (1 - in front)."""
    behind = (1.0 - TINT) / (1.0 - TINT * (color >> 48) / (255.0 * COLOR_UNIT))
    return faded(color, 1.0 if coat == WHOLE else behind if coat == BEHIND else TINT)


@kernel
def add_bend(d: Drawing, point: ContourPoint, shift: Vec, radius: float, backward: bool) -> None:
    """The piece of the quadratic B-spline that a point controls, moved by `shift` cells."""
    pieces = int(clamp(d.field.cell * d.viewport.scale / LONGEST_PIECE + 0.5, 1.0, 8.0))
    before, after = d.contour_points[point.before], d.contour_points[point.after]
    if pieces == 1 or is_fixed(point) or not before.is_inner == point.is_inner == after.is_inner:
        add_point(d, from_grid(d, point.position + shift), radius)
        return
    behind, ahead = before.position - point.position, after.position - point.position
    for k in range(pieces):
        t = (pieces - k - 0.5 if backward else k + 0.5) / pieces
        bend = behind * (0.5 * (1.0 - t) ** 2) + ahead * (0.5 * t * t)
        add_point(d, from_grid(d, point.position + shift + bend), radius)


@kernel
def _add_polygon(d: Drawing, ring: int, layer: DrawnLiquid, coat: int) -> None:
    while ring != NONE:
        for i in indices(d.contours[ring].points):
            point = d.contour_points[i]
            add_bend(d, point, vec(0.0, 0.0), 0.0, False)
            has_corner, corner = corner_between(point, d.contour_points[point.after])
            if has_corner:
                add_point(d, from_grid(d, corner), 0.0)
        end_ring(d)
        ring = d.contours[ring].next
    shape = add_shape(d, POLYGON, _coated(shaded(layer.color, DEEP), coat))
    shape.light, shape.spot, shape.reach = (
        _coated(shaded(layer.color, SHALLOW), coat),
        layer.spot,
        layer.reach,
    )


@kernel
def _add_vertex(d: Drawing, place: Vec, n: int, coat: int) -> None:
    """In a node's colour, lit as a polygon would be."""
    node, position = d.nodes[n], from_grid(d, place)
    arm = (position - d.liquids[node.layer].spot) / d.liquids[node.layer].reach
    near = max(1.0 - dot(arm, arm), 0.0)
    color = blend(shaded(node.color, DEEP), shaded(node.color, SHALLOW), near * near)
    add_mesh_point(d, position, _coated(color, coat), vec(0.0, 0.0))


@inline
def _is_on_wall(d: Drawing, n: int) -> bool:
    return d.nodes[n].wall_gap < SNAP


@kernel
def _add_node(d: Drawing, s: State, n: int, coat: int) -> None:
    """It is moved on to a solid as the contour is, so that the mesh does not fold."""
    place = place_of_node(d, n)
    if _is_on_wall(d, n):
        normal, gap = nearest_on(d, d.nodes[n].wall, place)
        place -= normal * gap
    _add_vertex(d, within_bounds(d, s, place), n, coat)


@inline
def _add_fan(d: Drawing, first: int) -> None:
    for i in range(first + 2, len(d.out.vertices)):
        add_triangle(d, first, i - 1, i)


@kernel
def _add_cell(d: Drawing, s: State, n: int, cells: int, k: int, coat: int) -> None:
    """The part of a cell, or of a run of whole ones, that is of layer `k`."""
    corners = (n, n + cells, n + cells + d.field.width, n + d.field.width)
    first = len(d.out.vertices)
    for way in range(4):
        here = corners[way]
        if d.nodes[here].layer != k:
            continue
        before, after = d.nodes[corners[(way + 3) & 3]].layer, d.nodes[corners[(way + 1) & 3]].layer
        if before != k:
            entry = d.contour_points[d.crossings[4 * here + ((way + 1) & 3)]]
            _add_vertex(d, entry.position, here, coat)
        _add_node(d, s, here, coat)
        if after != k:
            _add_vertex(d, d.contour_points[d.crossings[4 * here + way]].position, here, coat)
        if before != k and after != k and not joins_diagonally(k, before, after):
            _add_fan(d, first)
            first = len(d.out.vertices)
    _add_fan(d, first)


@inline
def _matches(d: Drawing, n: int, start: int, k: int) -> bool:
    if d.nodes[n].layer != k or _is_on_wall(d, n):
        return False
    one, other, most = d.nodes[n].color, d.nodes[start].color, 0
    for channel in range(4):
        most = max(most, abs((one >> 16 * channel & 0xFFFF) - (other >> 16 * channel & 0xFFFF)))
    return most <= SAME_COLOR


@kernel
def _add_mesh(d: Drawing, s: State, k: int, coat: int) -> None:
    n, width = 0, d.field.width
    while n < len(d.nodes) - width - 1:
        alike = 0
        while (
            alike <= LONGEST_RUN
            and _matches(d, n + alike, n, k)
            and _matches(d, n + width + alike, n + width, k)
        ):
            alike += 1
        cells = max(alike - 1, 1)
        upper = d.nodes[n].layer == k or d.nodes[n + 1].layer == k
        if upper or d.nodes[n + width].layer == k or d.nodes[n + width + 1].layer == k:
            _add_cell(d, s, n, cells, k, coat)
        n += cells
    add_mesh(d, NONE)


@kernel
def add_fills(d: Drawing, s: State, coat: int) -> None:
    for k in range(len(d.contours)):
        layer = d.liquids[d.contours[k].layer]
        if d.contours[k].outer == k and not layer.is_dyed:
            _add_polygon(d, k, layer, coat)
    for k in range(len(d.liquids) if len(d.contours) else 0):
        if d.liquids[k].count and d.liquids[k].is_dyed:
            _add_mesh(d, s, k, coat)
