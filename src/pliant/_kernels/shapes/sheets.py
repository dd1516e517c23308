"""Cloth, and any other surface of faces: filled, shaded by its folds, and hemmed."""

from math import pi, sqrt

from pliant._compiler.lang import inline, kernel, vec
from pliant._kernels.growth.factors import growth_of
from pliant._kernels.maths import clamp, cross, direction, perp, vmax, vmin
from pliant._kernels.shapes.colors import ALPHA, RGB, WHITE, blend, either, shaded
from pliant._kernels.shapes.curves import heading
from pliant._kernels.shapes.output import (
    add_mesh,
    add_mesh_point,
    add_quad,
    add_segment,
    add_triangle,
    edge_of,
)
from pliant._kernels.shapes.view import body_of, look_of
from pliant._layout.drawing import Drawing, DrawnBody, Side
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

SMOOTHING = 0.7
"""Pixels: the radius of the stroke that hides the jagged border of a mesh."""
PLEATS, COLUMNS_IN_A_PLEAT = 7, 5
"""Across a sheet, if its mesh is fine enough for so many."""


@inline
def is_sheet(body: DrawnBody) -> bool:
    """A body with an outline is filled from that instead."""
    return body.first_face != NONE and body.first_outline == NONE


@kernel
def count_pleats(d: Drawing, s: State, body: DrawnBody) -> float:
    """From the number of distinct x at rest, which are gathered in `path`."""
    i, columns = body.first_particle, 0
    while i != NONE and columns < PLEATS * COLUMNS_IN_A_PLEAT:
        x, k = s.particles[i].rest_position.x, 0
        while k < columns and d.path[k].u != x:
            k += 1
        d.path[k].u, columns, i = x, max(columns, k + 1), d.particle_index[i].next
    return columns / COLUMNS_IN_A_PLEAT


@kernel
def add_corner(d: Drawing, body: DrawnBody, particle: int) -> None:
    d.particle_index[particle].faces += 1
    if d.particle_index[particle].faces == 1:
        d.sheet_points[body.sheet_points.end].particle = particle
        body.sheet_points.end += 1


@kernel
def lay_out_sheet(d: Drawing, s: State, b: int) -> None:
    """Pleats are uneven so as not to look ruled. Tearing the sheet leaves them in place."""
    body, i = body_of(d, b), body_of(d, b).first_particle
    low = high = s.particles[max(i, 0)].rest_position
    while i != NONE:
        low, high = (
            vmin(low, s.particles[i].rest_position),
            vmax(high, s.particles[i].rest_position),
        )
        i = d.particle_index[i].next
    extent, waves, frame = high - low, count_pleats(d, s, body), d.body_looks[b + 1].frame
    growth = growth_of(s, b)
    for k in range(body.sheet_points.first, body.sheet_points.end):
        point = d.sheet_points[k]
        index, rest = d.particle_index[point.particle], s.particles[point.particle].rest_position
        point.share, index.faces, point.pleat = 1.0 / index.faces, 0, 0.0
        if extent.x > 0.0 and extent.y > 0.0:
            u, v = (rest.x - low.x) / extent.x, (rest.y - low.y) / extent.y
            point.pleat = direction(
                2 * pi * waves * u + 1.1 * direction(7 * u + 2.5 * v).y + 2 * v
            ).y
        if frame != NONE:
            corner, rest = d.forms[frame], rest / growth
            right, down = d.forms[frame + 1] - corner, d.forms[frame + 2] - corner
            area = cross(right, down) + 1e-300
            point.uv = vec(cross(rest - corner, down), cross(right, rest - corner)) / area


@kernel
def index_sheets(d: Drawing, s: State) -> None:
    count = 0
    for b in range(len(s.bodies)):
        body, f = body_of(d, b), body_of(d, b).first_face
        body.sheet_points.first = body.sheet_points.end = count
        if is_sheet(body):
            growth = growth_of(s, b)
            while f != NONE:
                face, rest = s.faces[f], s.particles[s.faces[f].a].rest_position
                sides = s.particles[face.b].rest_position, s.particles[face.c].rest_position
                d.faces[f].rest_area = cross(sides[0] - rest, sides[1] - rest) / growth**2
                add_corner(d, body, face.a)
                add_corner(d, body, face.b)
                add_corner(d, body, face.c)
                f = d.faces[f].next
            lay_out_sheet(d, s, b)
            count = body.sheet_points.end


@kernel
def shade_sheet(d: Drawing, s: State, body: DrawnBody, color: int, growth: float) -> None:
    """A face that looks smaller than it is must be tilted."""
    for k in range(body.sheet_points.first, body.sheet_points.end):
        d.particles[d.sheet_points[k].particle].facing = 0.0
    f, magnification = body.first_face, (d.viewport.scale * growth) ** 2
    while f != NONE:
        a, b, c = d.particles[s.faces[f].a], d.particles[s.faces[f].b], d.particles[s.faces[f].c]
        area, face = cross(b.position - a.position, c.position - a.position), d.faces[f]
        facing = min(abs(area) / (abs(face.rest_area) * magnification + 1e-300), 1.0)
        a.facing, b.facing, c.facing = a.facing + facing, b.facing + facing, c.facing + facing
        face.upright, f = area * face.rest_area > 0.0, face.next
    for k in range(body.sheet_points.first, body.sheet_points.end):
        point = d.sheet_points[k]
        facing = d.particles[point.particle].facing * point.share
        tilt = sqrt(max(1.0 - facing * facing, 0.0) + 0.01) - 0.04
        shade = clamp(0.7 * tilt * point.pleat - 0.75 * (1.0 - facing), -1.0, 1.0)
        d.particles[point.particle].color = shaded(color, shade * (0.4 if shade > 0.0 else 0.62))


@inline
def is_silhouette(d: Drawing, side: Side) -> bool:
    """Any border or fold may be. What is drawn under the mesh shows only where it is."""
    return side.one == side.other or d.faces[side.one].upright != d.faces[side.other].upright


@kernel
def add_hem(d: Drawing, body: DrawnBody, radius: float, color: int) -> None:
    """With no colour, it has the sheet's own."""
    for k in range(body.sides.first, body.sides.end):
        if is_silhouette(d, d.sides[k]):
            a, b = d.particles[d.sides[k].a], d.particles[d.sides[k].b]
            add_segment(
                d, a.position, b.position, radius, either(color, blend(a.color, b.color, 0.5))
            )


@kernel
def add_ridge(d: Drawing, a: int, b: int, aside: Vec) -> None:
    """A strip of a mesh's picture that fades to one hand of the side between two vertices."""
    first, v = len(d.out.vertices), d.out.vertices
    add_mesh_point(d, v[a].position + aside, v[a].color & RGB, v[a].uv)
    add_mesh_point(d, v[b].position + aside, v[b].color & RGB, v[b].uv)
    add_quad(d, a, b, first + 1, first)


@kernel
def add_sheet(d: Drawing, s: State, b: int) -> None:
    body, look = body_of(d, b), look_of(d, b)
    color = body.color if look.texture == NONE else either(look.color, WHITE)
    shade_sheet(d, s, body, color, growth_of(s, b))
    if look.texture == NONE:
        hem, width = edge_of(
            d, look, color, 1.2 * d.viewport.dot * (color & ALPHA == WHITE & ALPHA)
        )
        if width > 0.0:
            add_hem(d, body, SMOOTHING + width, hem)
        add_hem(d, body, SMOOTHING, NONE)
    for k in range(body.sheet_points.first, body.sheet_points.end):
        point = d.particles[d.sheet_points[k].particle]
        add_mesh_point(d, point.position, point.color, d.sheet_points[k].uv)
        point.vertex = len(d.out.vertices) - 1
    if look.texture != NONE:
        for k in range(body.sides.first, body.sides.end):
            if is_silhouette(d, d.sides[k]):
                one, other = d.particles[d.sides[k].a], d.particles[d.sides[k].b]
                aside = perp(heading(other.position - one.position))
                add_ridge(d, one.vertex, other.vertex, aside)
                add_ridge(d, one.vertex, other.vertex, -aside)
    f, p = body.first_face, d.particles
    while f != NONE:
        add_triangle(d, p[s.faces[f].a].vertex, p[s.faces[f].b].vertex, p[s.faces[f].c].vertex)
        f = d.faces[f].next
    add_mesh(d, look.texture)


@kernel
def add_sheets(d: Drawing, s: State) -> None:
    for b in range(len(s.bodies)):
        if is_sheet(body_of(d, b)) and look_of(d, b).visible:
            add_sheet(d, s, b)
