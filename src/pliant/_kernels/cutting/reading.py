"""Copies a body's particles and triangles from the tables into a mesh of half-edges."""

from pliant._compiler.lang import append, capacity, inline, kernel, resize, vec
from pliant._compiler.lang.tables import reserve
from pliant._kernels.cutting.half_edges import after, corners, join
from pliant._kernels.maths import cross, dot, normalize
from pliant._layout.cutting import Cutting
from pliant._layout.rows import NONE
from pliant._layout.state import State


@kernel
def make_room(c: Cutting, s: State) -> bool:
    """For the mesh, and for as much as a cut usually adds to it."""
    vertices = edges = 0
    for i in range(len(s.particles)):
        vertices += s.particles[i].body == c.body
    for i in range(len(s.triangles)):
        edges += 3 * (s.triangles[i].body == c.body)
    vertices, edges = vertices + vertices // 8 + 200, edges + edges // 8 + 600
    resize(c.vertices, 0)
    resize(c.edges, 0)
    fits = reserve(c.vertices, vertices) & reserve(c.edges, edges) & reserve(c.seam, vertices)
    fits &= reserve(c.particles, vertices) & reserve(c.triangles, edges // 3)
    fits &= reserve(c.rings, vertices) & reserve(c.ring_members, vertices)
    # No list is longer than the half-edges can become.
    fits &= resize(c.listed, max(2 * edges, capacity(c.edges) + 1))
    return fits & resize(c.vertex_of, len(s.particles))


@inline
def _read_vertices(c: Cutting, s: State) -> None:
    way = normalize(c.end - c.start)[0] / c.spacing
    c.mass, c.momentum = 0.0, vec(0.0, 0.0)
    for i in range(len(s.particles)):
        p, c.vertex_of[i] = s.particles[i], NONE
        if p.body == c.body:
            if len(c.vertices) == 0:
                c.origin = p.rest_position
            c.vertex_of[i] = append(c.vertices)
            v = c.vertices[c.vertex_of[i]]
            v.rest = (p.rest_position - c.origin) / c.spacing
            v.position, v.velocity = p.position, p.velocity
            v.height, v.along = cross(way, p.position - c.start), dot(way, p.position - c.start)
            v.fresh, v.near, v.mark = False, False, NONE
            c.mass += p.mass
            c.momentum += p.velocity * p.mass


@kernel
def has_inside(c: Cutting, s: State) -> bool:
    """False for a body that has lost its outer ring, and is left with those of its holes."""
    members, area, first = s.outline_members, 0.0, 0
    for i in range(len(members)):
        is_last = i + 1 == len(members) or members[i + 1].owner != members[i].owner
        if s.outlines[members[i].owner].body == c.body:
            origin = s.particles[members[first].particle].rest_position
            p, q = members[i].particle, members[first if is_last else i + 1].particle
            area += cross(
                s.particles[p].rest_position - origin, s.particles[q].rest_position - origin
            )
        first = i + 1 if is_last else first
    return area > 0.0


@kernel
def _find_edge(c: Cutting, start: int, end: int) -> int:
    """Those that leave a vertex are a linked list, from its `mark` through `listed`."""
    e = c.vertices[start].mark
    while e != NONE and c.edges[after(e)].vertex != end:
        e = c.listed[e]
    return e


@kernel
def read_mesh(c: Cutting, s: State) -> bool:
    """False unless the triangles are the body's own, are positive at rest, and meet in pairs."""
    _read_vertices(c, s)
    for i in range(len(s.triangles)):
        t = s.triangles[i]
        if t.body == c.body:
            for particle in (t.a, t.b, t.c):
                edge = c.edges[append(c.edges)]
                edge.vertex, edge.twin, edge.piece = c.vertex_of[particle], NONE, NONE
                if edge.vertex == NONE:
                    return False
    for e in range(len(c.edges)):
        p, q, r = corners(c, e)
        start, end = c.edges[e].vertex, c.edges[after(e)].vertex
        if not cross(q.rest - p.rest, r.rest - p.rest) > 0.0 or _find_edge(c, start, end) != NONE:
            return False
        join(c, e, _find_edge(c, end, start))
        c.listed[e], p.mark = p.mark, e
    return True
