"""Splits the edges that a knife crosses, so that it runs along edges, and parts those.

The knife is straight where the body lies now, and so may be bent where it is at rest.
"""

from pliant._compiler.lang import append, inline, kernel, resize
from pliant._kernels.cutting.half_edges import after, corners, is_boundary, split, tail
from pliant._kernels.maths import clamp, norm
from pliant._layout.cutting import Cutting, Vertex
from pliant._layout.rows import NONE

SNAP = 0.02
"""A vertex this near the knife counts as lying on it."""
REACH = 0.22
"""An end of the knife this near the boundary moves to it, leaving no thin hinge or tiny slit."""


@inline
def _is_on_line(v: Vertex) -> bool:
    return abs(v.height) <= SNAP


@inline
def _split_crossed(c: Cutting, length: float) -> None:
    e = 0
    while e < len(c.edges):
        p, q, r = corners(c, e)
        if min(p.height, q.height) < -SNAP and max(p.height, q.height) > SNAP:
            low, high = min(p.along, min(q.along, r.along)), max(p.along, max(q.along, r.along))
            if low < length + REACH and high > -REACH:
                count = len(c.vertices)
                split(c, e, clamp(p.height / (p.height - q.height), 1e-3, 1.0 - 1e-3))
                if len(c.vertices) > count:
                    c.vertices[count].height = 0.0
        e += 1


@kernel
def _nearest_boundary(c: Cutting, along: float) -> float:
    """The nearest place at which the knife's line meets the boundary."""
    nearest = 1e300
    for e in range(len(c.edges)):
        v = tail(c, e)
        if is_boundary(c, e) and _is_on_line(v) and abs(v.along - along) < abs(nearest - along):
            nearest = v.along
    return nearest


@kernel
def _place_tip(c: Cutting, along: float) -> float:
    """Puts a vertex where the knife ends, and returns how far along its line that is."""
    boundary = _nearest_boundary(c, along)
    if abs(boundary - along) < REACH:
        return boundary
    for e in range(len(c.edges)):
        p, q = tail(c, e), tail(c, after(e))
        if _is_on_line(p) and _is_on_line(q) and p.along + SNAP < along < q.along - SNAP:
            split(c, e, clamp((along - p.along) / (q.along - p.along), 1e-3, 1.0 - 1e-3))
    return along


@kernel
def _is_above(c: Cutting, e: int) -> bool:
    p, q, r = corners(c, e)
    return p.height + q.height + r.height > 0.0


@kernel
def sever(c: Cutting) -> None:
    """Lists the parted edges in `seam`. A knife that does not reach the boundary parts none."""
    length = norm(c.end - c.start) / c.spacing
    resize(c.seam, 0)
    _split_crossed(c, length)
    if abs(_nearest_boundary(c, length / 2) - length / 2) > length / 2 + SNAP:
        return
    low, high = _place_tip(c, 0.0), _place_tip(c, length)
    for e in range(len(c.edges)):
        p, q, twin = tail(c, e), tail(c, after(e)), c.edges[e].twin
        covered = _is_on_line(p) and _is_on_line(q) and low < (p.along + q.along) / 2 < high
        if covered and twin != NONE and _is_above(c, e) != _is_above(c, twin):
            c.edges[e].twin = c.edges[twin].twin = NONE
            c.seam[append(c.seam)] = e
            c.seam[append(c.seam)] = twin
