"""Pictures laid along lines, as ladders of triangles whose border fades over one pixel."""

from math import floor, inf

from pliant._compiler.lang import inline, kernel, resize, vec
from pliant._kernels.maths import norm, perp
from pliant._kernels.shapes.colors import RGB, WHITE, either
from pliant._kernels.shapes.curves import (
    add_spline,
    find_forwards,
    heading,
    pieces_for,
    set_point,
)
from pliant._kernels.shapes.output import add_mesh, add_mesh_point, add_quad
from pliant._kernels.shapes.view import body_of, in_pixels, look_of
from pliant._layout.drawing import BAND, Drawing
from pliant._layout.looks import Look
from pliant._layout.rows import NONE, Vec
from pliant._layout.state import State

RUNG = 4
"""Points across a ladder: a soft edge, two solid points, and a soft edge."""


@inline
def rung_offset(k: int, half: float) -> float:
    return (half if k > 1 else -half) + (0.5 if k & 1 else -0.5)


@kernel
def join_rungs(d: Drawing, first: int) -> None:
    """Those from vertex `first` on."""
    for rung in range(first, len(d.out.vertices) - RUNG, RUNG):
        for k in range(rung, rung + RUNG - 1):
            add_quad(d, k, k + 1, k + RUNG + 1, k + RUNG)


@kernel
def add_rung(d: Drawing, middle: Vec, way: Vec, radius: float, u: float, tint: int) -> None:
    for k in range(RUNG):
        aside = rung_offset(k, abs(radius + 1e-9))
        uv = vec(u, 0.5 + aside / (2.0 * (radius + 1e-9)))
        add_mesh_point(d, middle + perp(way) * aside, tint if 0 < k < RUNG - 1 else tint & RGB, uv)


@kernel
def add_strip(d: Drawing, count: int, texture: int, tint: int) -> None:
    """A picture on `path`, with its right edge at the first point. Negative radii mirror it."""
    add_strip_stretch(d, count, 0, count, texture, tint)


@kernel
def add_strip_stretch(
    d: Drawing, count: int, first: int, last: int, texture: int, tint: int
) -> None:
    """The part of it between two points. From 0, or to `count`, it has a soft end."""
    start, path = len(d.out.vertices), d.path
    find_forwards(path, count)
    path[0].u = 0.0
    for i in range(1, count):
        path[i].u = path[i - 1].u + norm(path[i].position - path[i - 1].position)
    for k in range(first - (first == 0), last + 1):
        point = path[min(max(k, 0), count - 1)]
        past = 0.5 if k == -1 or k == count - 1 else -0.5 if k == 0 or k == count else 0.0
        u = 1.0 - (point.u - past) / (path[count - 1].u + 1e-9)
        color = tint if 0 <= k < count else tint & RGB
        add_rung(d, point.position + point.way * past, point.way, point.radius, u, color)
    join_rungs(d, start)
    add_mesh(d, texture)


@kernel
def add_band(d: Drawing, look: Look, count: int, half: float) -> None:
    """One piece of a rope. Each vertex of its spline is spread out, in place, into a rung."""
    v, first, pieces = d.out.vertices, len(d.out.vertices), pieces_for(d.path, count, False)
    add_spline(d, count, False, pieces, 0.0)
    rungs, tint = len(v) - first, either(look.color, WHITE)
    if rungs == 0 or not resize(v, first + RUNG * rungs):
        return
    after = v[first + rungs - 1].position
    for i in range(rungs - 1, -1, -1):
        here, start = v[first + i].position, d.path[i // pieces].u
        way = heading(after - v[first + max(i - 1, 0)].position)
        u = start + (d.path[min(i // pieces + 1, count - 1)].u - start) * (i % pieces) / pieces
        for k in range(RUNG):
            vertex, aside = v[first + RUNG * i + k], rung_offset(k, half)
            vertex.position, vertex.uv = (
                here + perp(way) * aside,
                vec(u, 0.5 + aside / (2.0 * half)),
            )
            vertex.color = tint if 0 < k < RUNG - 1 else tint & RGB
        after = here
    join_rungs(d, first)


@kernel
def add_rope_bands(d: Drawing, s: State, b: int) -> None:
    """Its picture runs along it a whole number of times.

    Broken links count, so that a cut leaves each piece its own part of the picture.
    """
    look, i, thinnest, length = look_of(d, b), body_of(d, b).first_link, inf, 1e-100
    while i != NONE:
        if d.roles[i] == BAND:
            thinnest = min(thinnest, d.particles[s.links[i].a].radius)
        length, i = length + s.links[i].length * d.viewport.scale, d.next_links[i]
    if thinnest == inf:
        return
    half = max(in_pixels(d, look.width, 2.0 * thinnest) / 2.0, 0.5)
    repeats = max(floor(min(1e9, length / (2.0 * half) * look.aspect + 0.5)), 1)
    i, u, count, end = body_of(d, b).first_link, 0.0, 0, NONE
    while i != NONE:
        link = s.links[i]
        reached = u + link.length * d.viewport.scale / length * repeats
        if d.roles[i] == BAND:
            if count and link.a != end:
                add_band(d, look, count, half)
                count = 0
            if count == 0:
                set_point(d.path[0], d.particles[link.a].position, 0.0)
                d.path[0].u, count = u, 1
            set_point(d.path[count], d.particles[link.b].position, 0.0)
            d.path[count].u, count, end = reached, count + 1, link.b
        u, i = reached, d.next_links[i]
    add_band(d, look, count, half)
    add_mesh(d, look.repeating_texture if repeats > 1 else look.texture)


@kernel
def add_bands(d: Drawing, s: State) -> None:
    """Ropes that wear pictures."""
    for k in range(len(d.links)):
        d.roles[d.links[k].link] = d.links[k].role
    for b in range(len(s.bodies)):
        if look_of(d, b).texture != NONE:
            add_rope_bands(d, s, b)
