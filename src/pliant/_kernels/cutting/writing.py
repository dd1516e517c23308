"""Lists the particles, triangles and rings of the pieces, one piece after another."""

from pliant._compiler.lang import append, inline, kernel, resize, vec
from pliant._kernels.cutting.half_edges import after, corners, fan_start, tail
from pliant._kernels.maths import cross
from pliant._layout.cutting import Cutting
from pliant._layout.rows import NONE


@inline
def _count_rows(c: Cutting) -> tuple[int, int]:
    """Tells each piece where its rows start. Returns the numbers of particles and triangles."""
    for k in range(len(c.pieces)):
        piece = c.pieces[k]
        piece.vertices, piece.triangles, piece.boundary, piece.flowed = 0, 0, NONE, c.plastic
    for i in range(len(c.vertices)):
        c.vertices[i].mark = NONE
    for e in range(len(c.edges)):
        if c.edges[e].vertex != NONE:
            piece = c.pieces[c.edges[e].piece]
            p, q, r = corners(c, e)
            piece.vertices += p.mark == NONE
            piece.triangles += e % 3 == 0
            piece.flowed &= cross(q.position - p.position, r.position - p.position) > 0.0
            p.mark = c.edges[e].piece
            if c.edges[e].twin == NONE:
                c.listed[e], piece.boundary = piece.boundary, e
    vertices = triangles = 0
    for rank in range(len(c.pieces)):
        for k in range(len(c.pieces)):
            piece = c.pieces[k]
            if piece.rank == rank:
                piece.vertices, vertices = vertices, vertices + piece.vertices
                piece.triangles, triangles = triangles, triangles + piece.triangles
    return vertices, triangles


@inline
def _write_particles(c: Cutting) -> None:
    """A vertex's `mark` is its piece, and becomes its row."""
    for i in range(len(c.vertices)):
        v = c.vertices[i]
        if v.mark != NONE:
            piece = c.pieces[v.mark]
            v.mark = piece.vertices
            piece.vertices += 1
            p = c.particles[v.mark]
            p.position, p.velocity, p.mass, p.piece = v.position, v.velocity, 0.0, piece.rank
            p.rest_position = c.origin + v.rest * c.spacing
            p.shape_rest = p.position if piece.flowed else p.rest_position


@inline
def _write_triangles(c: Cutting) -> None:
    """Each adds its area to the masses of its corners."""
    area = 0.0
    for e in range(0, len(c.edges), 3):
        if c.edges[e].vertex != NONE:
            piece = c.pieces[c.edges[e].piece]
            t = c.triangles[piece.triangles]
            piece.triangles += 1
            p, q, r = corners(c, e)
            t.a, t.b, t.c, t.piece = p.mark, q.mark, r.mark, piece.rank
            t.ab = c.particles[t.b].shape_rest - c.particles[t.a].shape_rest
            t.ac = c.particles[t.c].shape_rest - c.particles[t.a].shape_rest
            area += cross(t.ab, t.ac) / 2
            for row in (t.a, t.b, t.c):
                c.particles[row].mass += cross(q.rest - p.rest, r.rest - p.rest)
    c.density = c.mass / area


@inline
def _conserve(c: Cutting) -> None:
    """The pieces have the body's mass and momentum between them."""
    total, flow = 0.0, vec(0.0, 0.0)
    for i in range(len(c.particles)):
        total += c.particles[i].mass
        flow += c.particles[i].velocity * c.particles[i].mass
    for i in range(len(c.particles)):
        c.particles[i].mass *= c.mass / total
        c.particles[i].velocity += c.momentum / c.mass - flow / total


@kernel
def _write_ring(c: Cutting, e: int) -> None:
    """A half-edge that has been written loses its piece."""
    ring = append(c.rings)
    c.rings[ring] = c.pieces[c.edges[e].piece].rank
    while c.edges[e].piece != NONE:
        member = c.ring_members[append(c.ring_members)]
        member.ring, member.particle, c.edges[e].piece = ring, tail(c, e).mark, NONE
        e = fan_start(c, after(e))


@inline
def _write_rings(c: Cutting, first: int) -> None:
    """A body's outlines must lie together, the outer one first. That has its leftmost vertex."""
    leftmost = e = first
    while e != NONE:
        leftmost = e if tail(c, e).rest.x < tail(c, leftmost).rest.x else leftmost
        e = c.listed[e]
    _write_ring(c, leftmost)
    e = first
    while e != NONE:
        if c.edges[e].piece != NONE:
            _write_ring(c, e)
        e = c.listed[e]


@kernel
def write_rows(c: Cutting) -> bool:
    """False if there is no room."""
    resize(c.listed, len(c.edges))
    vertices, triangles = _count_rows(c)
    fits = resize(c.particles, vertices) & resize(c.triangles, triangles)
    if not fits & resize(c.ring_members, vertices) & resize(c.rings, vertices):
        return False
    _write_particles(c)
    _write_triangles(c)
    _conserve(c)
    resize(c.rings, 0)
    resize(c.ring_members, 0)
    for k in range(len(c.pieces)):
        if c.pieces[k].rank != NONE:
            _write_rings(c, c.pieces[k].boundary)
    return True
