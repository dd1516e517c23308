"""Mends the triangles along a cut, by isotropic remeshing (Botsch and Kobbelt).

Each round collapses short edges or splits long ones, flips edges, and smooths. No step inverts a
triangle or lets the boundary cross itself, and none reaches far from a fresh vertex.
"""

from math import radians, sin

from pliant._compiler.lang import append, inline, kernel, resize, vec
from pliant._kernels.cutting.half_edges import (
    after,
    before,
    close_triangle,
    corners,
    fan_next,
    fan_quality,
    fan_start,
    flip,
    is_boundary,
    move,
    neighbours,
    quality,
    relabel_fan,
    split,
    tail,
)
from pliant._kernels.cutting.pieces import CRUMB
from pliant._kernels.maths import cross, dot, norm
from pliant._layout.cutting import Cutting
from pliant._layout.rows import NONE, Vec

SHORTEST, LONGEST = 0.6, 1.6
CROWDED = 0.35
"""An edge that is shorter is worth the loss of a corner."""
FINEST = 0.12
"""A cut may leave a wedge or a strip of any thinness, which is not worth many tiny triangles."""
SLIGHT, CORNER = 0.01, 0.1
"""The areas by which the boundary may change at a vertex: freely, and to be rid of a sliver."""
SLIVER, POOR, GOOD = (sin(radians(angle)) ** 2 for angle in (8, 26, 40))
COLLAPSING_ROUNDS, SPLITTING_ROUNDS = 5, 4


@inline
def _survey(c: Cutting) -> None:
    """Marks the neighbours of fresh vertices, and lists the vertices of the boundary."""
    resize(c.listed, 0)
    for e in range(len(c.edges)):
        if c.edges[e].vertex != NONE:
            p, q, r = corners(c, e)
            p.near |= p.fresh | q.fresh | r.fresh
            p.mark = NONE
            if c.edges[e].twin == NONE:
                c.listed[append(c.listed)] = c.edges[e].vertex


@kernel
def _can_straighten(c: Cutting, first: int, allowance: float) -> bool:
    """Whether the boundary may pass by the vertex of a fan, straight between its neighbours."""
    here = tail(c, first).rest
    behind, ahead = neighbours(c, first)
    lost = cross(here - behind, ahead - here) / 2
    if abs(lost) > min(allowance, 0.02 * c.pieces[c.edges[first].piece].area):
        return False
    if lost > -1e-9:
        return True
    if dot(here - behind, ahead - here) < 0.0:  # the tip of a slit
        return False
    # The piece grows by this triangle, which must be empty, and not the whole of a hole.
    margin = 0.005 * norm(ahead - behind)
    for k in range(len(c.listed)):
        p = c.vertices[c.listed[k]].rest
        is_near = dot(p - behind, p - ahead) < 0.0 and cross(ahead - behind, p - behind) > -margin
        if is_near and max(cross(here - behind, p - behind), cross(ahead - here, p - here)) < 0.0:
            return False
    beyond = tail(c, after(fan_start(c, after(first)))).rest
    return norm(beyond - behind) > 0.0


@kernel
def _try_collapse(c: Cutting, e: int, gone: int, kept: int, allowance: float) -> bool:
    """Merges the tail of `gone` into that of `kept`, which are the ends of the half-edge `e`."""
    first, twin, vertex = fan_start(c, gone), c.edges[e].twin, c.edges[kept].vertex
    if c.edges[first].twin == NONE:
        is_last = c.edges[after(e)].twin == NONE and c.edges[before(e)].twin == NONE
        if twin != NONE or is_last or not _can_straighten(c, first, allowance):
            return False
    least = min(fan_quality(c, first, tail(c, gone).rest, NONE), SLIVER)
    if fan_quality(c, first, tail(c, kept).rest, vertex) < least:
        return False
    relabel_fan(c, first, vertex)
    close_triangle(c, e)
    if twin != NONE:
        close_triangle(c, twin)
    return True


@inline
def _collapse_short(c: Cutting, shortest: float, allowance: float) -> None:
    for e in range(len(c.edges)):
        if c.edges[e].vertex != NONE:
            p, q = tail(c, e), tail(c, after(e))
            length = norm(q.rest - p.rest)
            if (p.fresh or q.fresh) and length < shortest:
                loss = allowance if length < CROWDED else SLIGHT
                if not _try_collapse(c, e, e, after(e), loss) and is_boundary(c, e):
                    _try_collapse(c, e, after(e), e, loss)


@inline
def _trim_wedges(c: Cutting) -> None:
    """Removes slivers that hold to their piece by only one edge, from the tip of a wedge inward."""
    for first in range(len(c.edges)):
        e = first
        while is_boundary(c, e) and is_boundary(c, before(e)):
            p, q, r = corners(c, e)
            piece, base = c.pieces[c.edges[e].piece], c.edges[after(e)].twin
            area = cross(q.rest - p.rest, r.rest - p.rest) / 2
            is_sliver = quality(p.rest, q.rest, r.rest) < SLIVER and area < CORNER / 2
            is_fresh = p.fresh or q.fresh or r.fresh
            if not (is_sliver and is_fresh and base != NONE and piece.area - area > CRUMB):
                break
            piece.area -= area
            close_triangle(c, e)
            e = after(base) if is_boundary(c, after(base)) else base


@inline
def _split_long(c: Cutting) -> bool:
    """Bisects the longest side of each large or poor triangle. False if there is none."""
    count = len(c.edges)
    for e in range(count):
        if c.edges[e].vertex != NONE:
            p, q, r = corners(c, e)
            if p.fresh or q.fresh or r.fresh:
                pq, qr, rp = norm(q.rest - p.rest), norm(r.rest - q.rest), norm(p.rest - r.rest)
                beside = after(e) if qr > rp else before(e)
                is_outlines = is_boundary(c, e) and is_boundary(c, beside)  # its least angle
                is_poor = quality(p.rest, q.rest, r.rest) < POOR and not is_outlines
                is_worth = is_poor and min(qr, rp) > FINEST and pq > 5 * FINEST
                if pq >= max(qr, rp) and (pq > LONGEST or is_worth):
                    split(c, e, 0.5)
    return len(c.edges) > count


@inline
def _flip_to_delaunay(c: Cutting) -> None:
    """Lawson's flips, each of which widens the least angle of two triangles."""
    for _ in range(10):
        flips = 0
        for e in range(len(c.edges)):
            if c.edges[e].vertex != NONE and c.edges[e].twin > e:
                p, q, r = corners(c, e)
                if p.near or q.near:
                    s = tail(c, before(c.edges[e].twin)).rest
                    now = min(quality(p.rest, q.rest, r.rest), quality(q.rest, p.rest, s))
                    if min(quality(s, q.rest, r.rest), quality(r.rest, p.rest, s)) > 1.001 * now:
                        flip(c, e)
                        flips += 1
        if flips == 0:
            break


@inline
def _middle(c: Cutting, first: int) -> Vec:
    """Of a vertex's neighbours. On the boundary, it is the place on it midway between two."""
    here = tail(c, first).rest
    if c.edges[first].twin == NONE:
        if not _can_straighten(c, first, SLIGHT):
            return here
        behind, ahead = neighbours(c, first)
        back, on = norm(behind - here), norm(ahead - here)
        farther = ahead if on > back else behind
        return here + (farther - here) * (abs(on - back) / 2 / max(on, back))
    total, count, e = vec(0.0, 0.0), 0.0, first
    while e != NONE:
        total += tail(c, after(e)).rest
        count += 1.0
        e = fan_next(c, e, first)
    return total / count


@inline
def _smooth(c: Cutting) -> None:
    """Laplacian smoothing, where it does a vertex's worst triangle no harm."""
    for e in range(len(c.edges)):
        if c.edges[e].vertex != NONE and tail(c, e).near and tail(c, e).mark == NONE:
            first, v = fan_start(c, e), tail(c, e)
            v.mark = e
            least = min(fan_quality(c, first, v.rest, NONE), GOOD)
            way = _middle(c, first) - v.rest
            for _ in range(2):
                if fan_quality(c, first, v.rest + way, NONE) > least:
                    move(c, first, v.rest + way)
                    break
                way *= 0.5


@kernel
def remesh(c: Cutting) -> None:
    """The shortest edges go first, and corners only when nothing else will do."""
    for k in range(COLLAPSING_ROUNDS + SPLITTING_ROUNDS):
        if k >= COLLAPSING_ROUNDS and not _split_long(c):
            break
        _survey(c)
        shortest = min(0.2 * (k + 1), SHORTEST) if k < COLLAPSING_ROUNDS else FINEST
        _collapse_short(c, shortest, SLIGHT if k < 3 else CORNER)
        _flip_to_delaunay(c)
        _smooth(c)
        if k >= COLLAPSING_ROUNDS - 1:
            _trim_wedges(c)
