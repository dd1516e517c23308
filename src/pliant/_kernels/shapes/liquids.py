"""Liquids: a translucent fill, a bright edge where they meet the air, and spray.

Most of the fill lies behind the solids, and the rest is in front of the things, which it tints.
"""

from pliant._compiler.lang import indices, inline, kernel, resize, vec
from pliant._kernels.maths import dot, norm
from pliant._kernels.shapes.colors import either, faded, shaded
from pliant._kernels.shapes.liquid_contours import outward, trace_contours
from pliant._kernels.shapes.liquid_field import SURFACE, fullness_at, splat_liquids, to_grid
from pliant._kernels.shapes.liquid_fills import BEHIND, IN_FRONT, WHOLE, add_bend, add_fills
from pliant._kernels.shapes.liquid_solids import meet_solids
from pliant._kernels.shapes.liquid_splats import ramp
from pliant._kernels.shapes.output import add_disc, add_point, add_polygon, add_shape
from pliant._kernels.shapes.view import has_own_edge, in_pixels, project, turned
from pliant._layout.drawing import Contour, ContourPoint, Drawing
from pliant._layout.rows import Vec
from pliant._layout.shapes import STROKE
from pliant._layout.state import State

EDGE = 2.4
"""In dots: the width of the edge where it faces up."""
GLOW = 1.3
"""In cells: the depth of the lighter band under it."""
DROP = 0.36
"""In spacings: the radius of a drop of spray."""


@kernel
def trace_liquids(d: Drawing, s: State) -> bool:
    """False if some array needs more room first."""
    resize(d.contours, 0)
    resize(d.splats, 0)
    if len(s.liquid_particles) == 0:
        return True
    if not splat_liquids(d, s):
        return False
    return len(d.nodes) == 0 or (meet_solids(d, s) and trace_contours(d, s))


@inline
def _has_things(s: State) -> bool:
    return len(s.particles) + len(s.follower_parts) > 0


@inline
def _upward(d: Drawing, way: Vec) -> float:
    return ramp(-turned(d, way).y, -0.6, 0.8)


@kernel
def _stretch_from(d: Drawing, ring: Contour, i: int) -> int:
    """The points in the bare stretch that starts after this one, with both its ends; or else 0."""
    points, size, count = d.contour_points, ring.points.end - ring.points.first, 0
    if points[i].is_bare and i != ring.points.first:
        return 0
    j = points[i].after
    while points[j].is_bare and count < size:
        j, count = points[j].after, count + 1
    if points[i].is_bare:
        return size + 1 if count == size else 0
    return count + 2 if count else 0


@kernel
def _glow_depth(d: Drawing, point: ContourPoint, guide: ContourPoint) -> Vec:
    """It thins out where the liquid does, and runs along a wall that it meets."""
    way = outward(d, guide)
    room = ramp(fullness_at(d, guide.position - way * (GLOW + 0.7)), SURFACE, 0.8)
    return (point.normal * dot(way, point.normal) - way) * (GLOW * _upward(d, way) * room)


@kernel
def _add_glow(d: Drawing, i: int, count: int, color: int) -> None:
    """Along the surface, and back beneath it."""
    points = d.contour_points
    for _ in range(count):
        add_bend(d, points[i], vec(0.0, 0.0), 0.0, False)
        i = points[i].after
    for k in range(count):
        i = points[i].before
        guide = i if points[i].is_bare else points[i].after if k else points[i].before
        add_bend(d, points[i], _glow_depth(d, points[i], points[guide]), 0.0, True)
    add_polygon(d, color)


@kernel
def _add_edge(d: Drawing, i: int, count: int, color: int, radius: float, is_even: bool) -> None:
    for _ in range(count):
        point = d.contour_points[i]
        share = 1.0 if is_even else 0.4 + 0.6 * _upward(d, outward(d, point))
        add_bend(d, point, vec(0.0, 0.0), radius * share, False)
        i = point.after
    add_shape(d, STROKE, color)


@kernel
def _add_spray(d: Drawing, s: State) -> None:
    """A streak for each particle that the surface leaves out, or whose join to the next it does."""
    for i in range(len(d.splats)):
        splat = d.splats[i]
        probe = splat.position + splat.trail * (0.5 * splat.is_joined)
        if len(d.nodes) == 0 or fullness_at(d, to_grid(d, probe)) < SURFACE:
            spacing = s.liquids[splat.layer].spacing
            radius = max(DROP * spacing * d.viewport.scale, 0.5)
            radius /= 1.0 + 0.06 * norm(splat.trail) / spacing
            tail = radius if splat.is_joined else 0.3 * radius
            add_point(d, project(d, splat.position + splat.trail), tail)
            add_disc(d, project(d, splat.position), radius, shaded(splat.color, 0.3))


@kernel
def add_liquids_behind(d: Drawing, s: State) -> None:
    _add_spray(d, s)
    add_fills(d, s, BEHIND if _has_things(s) else WHOLE)
    for k in range(len(d.contours)):
        ring = d.contours[k]
        if d.looks[s.liquids[ring.layer].style].edge_width != 0.0:
            glow = faded(shaded(d.liquids[ring.layer].color, 0.6), 0.3)
            for i in indices(ring.points):
                count = _stretch_from(d, ring, i)
                if count:
                    _add_glow(d, i, count, glow)


@kernel
def add_liquids_in_front(d: Drawing, s: State) -> None:
    if _has_things(s):
        add_fills(d, s, IN_FRONT)
    for k in range(len(d.contours)):
        ring = d.contours[k]
        look, fill = d.looks[s.liquids[ring.layer].style], d.liquids[ring.layer].color
        usual = min(EDGE * d.viewport.dot, 0.4 * d.field.cell * d.viewport.scale)
        width, color = in_pixels(d, look.edge_width, usual), either(look.edge, shaded(fill, 0.72))
        for i in indices(ring.points):
            count = _stretch_from(d, ring, i)
            if count and width > 0.0:
                _add_edge(d, i, count, color, 0.5 * width, has_own_edge(look))
