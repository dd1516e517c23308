"""Finds the pieces of a severed mesh, gives each side its own vertices, and opens the gap."""

from pliant._compiler.lang import append, inline, kernel, resize
from pliant._compiler.lang.tables import reserve
from pliant._kernels.cutting.half_edges import (
    after,
    copy_vertex,
    corners,
    fan_next,
    fan_quality,
    fan_start,
    is_boundary,
    join,
    move,
    neighbours,
    relabel_fan,
    tail,
)
from pliant._kernels.maths import cross, dot, norm, normalize, perp
from pliant._layout.cutting import Cutting
from pliant._layout.rows import NONE

KERF = 0.03
"""The width of the gap, without which the sides of a slit would lie on each other."""
CRUMB = 3**0.5 / 4 / 5
"""A fifth of a triangle."""


@inline
def _flood(c: Cutting, seed: int, piece: int) -> tuple[float, float]:
    """Labels the triangles that hold to one. Returns their area and perimeter."""
    area = perimeter = 0.0
    c.listed[0], count = seed, 1
    while count > 0:
        count -= 1
        first = c.listed[count] // 3 * 3
        if c.edges[first].piece == NONE:
            for e in range(first, first + 3):
                p, q, r = corners(c, e)
                c.edges[e].piece = piece
                area += cross(q.rest - p.rest, r.rest - p.rest) / 6
                if c.edges[e].twin == NONE:
                    perimeter += norm(q.rest - p.rest)
                else:
                    c.listed[count] = c.edges[e].twin
                    count += 1
    return area, perimeter


@kernel
def find_pieces(c: Cutting) -> int:
    """Ranks them, drops crumbs and shavings, and returns how many are left."""
    whole, kept = 0.0, 0
    resize(c.pieces, 0)
    for e in range(0, len(c.edges), 3):
        p, q, r = corners(c, e)
        whole += cross(q.rest - p.rest, r.rest - p.rest) / 2
    for e in range(0, len(c.edges), 3):
        if c.edges[e].piece == NONE:
            k = append(c.pieces)
            area, perimeter = _flood(c, e, k)
            left = area - perimeter * KERF / 4
            is_kept = area > CRUMB and left > min(KERF * perimeter, 0.01 * whole)
            c.pieces[k].area, c.pieces[k].rank = area, 0 if is_kept else NONE
    for k in range(len(c.pieces)):
        piece = c.pieces[k]
        if piece.rank != NONE:
            kept += 1
            for j in range(k):
                if c.pieces[j].rank != NONE:
                    lesser = c.pieces[j] if c.pieces[j].area < piece.area else piece
                    lesser.rank += 1
    for e in range(len(c.edges)):
        if c.pieces[c.edges[e].piece].rank == NONE:
            c.edges[e].vertex = NONE
    return kept


@inline
def _are_twins(c: Cutting, e: int, f: int) -> bool:
    same_start = c.edges[e].vertex == c.edges[after(f)].vertex
    return same_start and c.edges[f].vertex == c.edges[after(e)].vertex


@kernel
def double_vertices(c: Cutting) -> bool:
    """Each fan of triangles gets its own vertex. False if only crumbs were cut off."""
    for i in range(len(c.vertices)):
        c.vertices[i].mark = NONE
    for e in range(len(c.edges)):
        c.listed[e] = 0
    for e in range(len(c.edges)):
        if c.edges[e].vertex != NONE and c.listed[e] == 0:
            first, v = fan_start(c, e), tail(c, e)
            if v.mark != NONE and reserve(c.vertices, len(c.vertices) + 1):
                v.fresh = True
                relabel_fan(c, first, copy_vertex(c, c.edges[e].vertex))
            v.mark, spoke = e, first
            while spoke != NONE:
                c.listed[spoke] = 1
                spoke = fan_next(c, spoke, first)
    parted = False
    for k in range(0, len(c.seam), 2):
        e, twin = c.seam[k], c.seam[k + 1]
        if c.edges[e].vertex != NONE and c.edges[twin].vertex != NONE:
            if _are_twins(c, e, twin):  # a slit of one edge, between two tips, cannot open
                join(c, e, twin)
            else:
                parted = True
    return parted


@kernel
def open_kerf(c: Cutting) -> None:
    """Mitres each fresh vertex of the boundary inward, as far as its triangles allow."""
    for e in range(len(c.edges)):
        if is_boundary(c, e) and tail(c, e).fresh:
            here = tail(c, e).rest
            behind, ahead = neighbours(c, e)
            u, w = normalize(here - behind)[0], normalize(ahead - here)[0]
            inward = perp(u + w) * (KERF / 2 / max(1.0 + dot(u, w), 0.5))
            least = fan_quality(c, e, here, NONE) / 4
            for _ in range(20):
                if fan_quality(c, e, here + inward, NONE) > least:
                    move(c, e, here + inward)
                    break
                inward *= 0.5
