"""Walks and edits a mesh of half-edges."""

from pliant._compiler.lang import append, inline, kernel, resize
from pliant._compiler.lang.tables import reserve
from pliant._kernels.maths import TINY, cross, dot
from pliant._layout.cutting import Cutting, Vertex
from pliant._layout.rows import NONE, Vec


@inline
def after(e: int) -> int:
    return e - 2 if e % 3 == 2 else e + 1


@inline
def before(e: int) -> int:
    return e + 2 if e % 3 == 0 else e - 1


@inline
def tail(c: Cutting, e: int) -> Vertex:
    return c.vertices[c.edges[e].vertex]


@inline
def corners(c: Cutting, e: int) -> tuple[Vertex, Vertex, Vertex]:
    """Of a half-edge's triangle: its tail, its head, and the one that faces it."""
    return tail(c, e), tail(c, after(e)), tail(c, before(e))


@inline
def is_boundary(c: Cutting, e: int) -> bool:
    return c.edges[e].vertex != NONE and c.edges[e].twin == NONE


@kernel
def fan_start(c: Cutting, e: int) -> int:
    """Of the half-edges that leave the same vertex, the one on the boundary, or else any."""
    first = e
    while c.edges[first].twin != NONE:
        first = after(c.edges[first].twin)
        if first == e:
            break
    return first


@inline
def fan_next(c: Cutting, e: int, first: int) -> int:
    """The next half-edge that leaves the same vertex, or `NONE` after the last."""
    twin = c.edges[before(e)].twin
    return NONE if twin == first else twin


@kernel
def neighbours(c: Cutting, first: int) -> tuple[Vec, Vec]:
    """The rest places behind and ahead of the tail of a half-edge on the boundary."""
    last = first
    while c.edges[before(last)].twin != NONE:
        last = c.edges[before(last)].twin
    return tail(c, before(last)).rest, tail(c, after(first)).rest


@kernel
def quality(p: Vec, q: Vec, r: Vec) -> float:
    """The squared sine of a triangle's least angle; negative if it is inverted."""
    pq, qr, rp = dot(q - p, q - p), dot(r - q, r - q), dot(p - r, p - r)
    area = cross(q - p, r - p)
    return area * abs(area) * min(pq, min(qr, rp)) / (pq * qr * rp + TINY)


@kernel
def fan_quality(c: Cutting, first: int, place: Vec, but: int) -> float:
    """The worst in a fan if its vertex were at `place`, less triangles with the vertex `but`."""
    worst, e = 1.0, first
    while e != NONE:
        q, r = c.edges[after(e)].vertex, c.edges[before(e)].vertex
        if q != but and r != but:
            worst = min(worst, quality(place, c.vertices[q].rest, c.vertices[r].rest))
        e = fan_next(c, e, first)
    return worst


@kernel
def relabel_fan(c: Cutting, first: int, vertex: int) -> None:
    e = first
    while e != NONE:
        c.edges[e].vertex = vertex
        e = fan_next(c, e, first)


@kernel
def join(c: Cutting, e: int, twin: int) -> None:
    """Either may be `NONE`."""
    if e != NONE:
        c.edges[e].twin = twin
    if twin != NONE:
        c.edges[twin].twin = e


@kernel
def copy_vertex(c: Cutting, vertex: int) -> int:
    """Adds a fresh vertex in the same place. There must be room."""
    new = append(c.vertices)
    v, old = c.vertices[new], c.vertices[vertex]
    v.rest, v.position, v.velocity = old.rest, old.position, old.velocity
    v.height, v.along, v.mark = old.height, old.along, old.mark
    v.fresh = v.near = True
    return new


@kernel
def _shift(v: Vertex, q: Vertex, r: Vertex, to_q: float, to_r: float) -> None:
    """Moves a vertex through the material, by these shares of the ways to two others."""
    v.rest += (q.rest - v.rest) * to_q + (r.rest - v.rest) * to_r
    v.position += (q.position - v.position) * to_q + (r.position - v.position) * to_r
    v.velocity += (q.velocity - v.velocity) * to_q + (r.velocity - v.velocity) * to_r


@kernel
def move(c: Cutting, first: int, place: Vec) -> None:
    """The vertex of a fan takes the position and the velocity that the material has at `place`."""
    best, best_q, best_r, least, e = first, 0.0, 0.0, -1e300, first
    while e != NONE:
        v, q, r = corners(c, e)
        way, area = place - v.rest, cross(q.rest - v.rest, r.rest - v.rest)
        to_q, to_r = cross(way, r.rest - v.rest) / area, cross(q.rest - v.rest, way) / area
        if min(to_q, to_r) > least:
            best, best_q, best_r, least = e, to_q, to_r, min(to_q, to_r)
        e = fan_next(c, e, first)
    _shift(tail(c, best), tail(c, after(best)), tail(c, before(best)), best_q, best_r)


@kernel
def _split_triangle(c: Cutting, e: int, middle: int) -> int:
    """The half-edge now ends at `middle`. Returns the one that goes on, in a new triangle."""
    new, far = len(c.edges), after(e)
    resize(c.edges, new + 3)
    for k in range(new, new + 3):
        c.edges[k].twin, c.edges[k].piece = NONE, c.edges[e].piece
    c.edges[new + 1].vertex, c.edges[new + 2].vertex = (
        c.edges[far].vertex,
        c.edges[before(e)].vertex,
    )
    c.edges[new].vertex = c.edges[far].vertex = middle
    join(c, new + 1, c.edges[far].twin)
    join(c, new + 2, far)
    return new


@kernel
def split(c: Cutting, e: int, share: float) -> None:
    """Adds a fresh vertex so far along an edge. With no room, it asks for some and does nothing."""
    if reserve(c.edges, len(c.edges) + 6) and reserve(c.vertices, len(c.vertices) + 1):
        middle, twin = copy_vertex(c, c.edges[e].vertex), c.edges[e].twin
        v, head = c.vertices[middle], tail(c, after(e))
        _shift(v, head, head, share, 0.0)
        v.height += (head.height - v.height) * share
        v.along += (head.along - v.along) * share
        onward = _split_triangle(c, e, middle)
        if twin != NONE:
            join(c, e, _split_triangle(c, twin, middle))
            join(c, twin, onward)


@kernel
def flip(c: Cutting, e: int) -> None:
    """Swaps an inner edge for the other diagonal of its two triangles."""
    twin = c.edges[e].twin
    c.edges[e].vertex = c.edges[before(twin)].vertex
    c.edges[twin].vertex = c.edges[before(e)].vertex
    join(c, e, c.edges[before(twin)].twin)
    join(c, twin, c.edges[before(e)].twin)
    join(c, before(e), before(twin))


@kernel
def close_triangle(c: Cutting, e: int) -> None:
    """Removes the triangle of an edge that has shrunk to a point."""
    join(c, c.edges[after(e)].twin, c.edges[before(e)].twin)
    c.edges[e].vertex = c.edges[after(e)].vertex = c.edges[before(e)].vertex = NONE
