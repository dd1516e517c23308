"""Stretches of a smooth ribbon, which join with no seam, so that one can lie over another.

The outline is the quadratic B-spline that corner cutting tends to. Span i of it runs round corner i
of the ribbon's ring, from the middle of the side before to the middle of the side after. A
stretch has no edge across its cuts, so its edges are shapes of their own.
"""

from pliant._compiler.lang import inline, kernel
from pliant._kernels.maths import norm, perp, rotate
from pliant._kernels.shapes.colors import WHITE
from pliant._kernels.shapes.curves import add_smooth_ribbon, heading, rounds_for
from pliant._kernels.shapes.output import add_point, add_polygon, set_edge
from pliant._layout.drawing import Drawing, PathPoint
from pliant._layout.looks import CAP
from pliant._layout.rows import Rows, Vec

TUCK = 1.0
"""Pixels by which an opaque shape runs on under the next, or what is behind would show between."""


@inline
def is_opaque(color: int) -> bool:
    return color >> 48 == WHITE >> 48


@inline
def cap_corners(d: Drawing) -> int:
    return d.figures[CAP].end - d.figures[CAP].first


@kernel
def corner_of(d: Drawing, path: Rows[PathPoint], count: int, i: int) -> Vec:
    """The ring that `add_ribbon` makes, counted round and round from the nose."""
    cap = cap_corners(d)
    half = cap + count
    is_left, i = (i + 2 * half) // half & 1, (i + 2 * half) % half
    joint = max(i - cap, 0)
    point = path[count - 1 - joint if is_left else joint]
    arm = point.way * (-point.radius if is_left else point.radius)
    return point.position + (
        rotate(d.forms[d.figures[CAP].first + i], arm) if i < cap else perp(arm)
    )


@kernel
def add_spans(
    d: Drawing, path: Rows[PathPoint], count: int, first: int, last: int, step: int, out: float
) -> None:
    """Points along the spans from `first` to `last`, moved `out` of the ribbon."""
    before, here = corner_of(d, path, count, first - step), corner_of(d, path, count, first)
    for i in range(first, last + step, step):
        after = corner_of(d, path, count, i + step)
        start, way, bend = (before + here) * 0.5, here - before, before + after - here * 2.0
        pieces = 1 << rounds_for(norm(bend))
        for k in range(pieces + (i == last)):
            t = k / pieces
            normal = perp(heading(way + bend * t)) * float(-step)
            add_point(d, start + (way + bend * (0.5 * t)) * t + normal * out, 0.0)
        before, here = here, after


@kernel
def tuck_point(d: Drawing, i: int, inner: int) -> None:
    """Move the vertex at a cut on along the line from its neighbour."""
    v = d.out.vertices
    if max(i, inner) < len(v):
        v[i].position += heading(v[i].position - v[inner].position) * TUCK


@kernel
def add_side(
    d: Drawing, path: Rows[PathPoint], count: int, first: int, last: int, step: int, out: float,
    tucks_start: bool, tucks_end: bool,
) -> None:  # fmt: skip
    start = len(d.out.vertices)
    add_spans(d, path, count, first, last, step, out)
    if tucks_start:
        tuck_point(d, start, start + 1)
    if tucks_end:
        tuck_point(d, len(d.out.vertices) - 1, len(d.out.vertices) - 2)


@kernel
def add_ribbon_stretch(
    d: Drawing, path: Rows[PathPoint], count: int, first: int, end: int, fill: int, edge: int,
    edge_width: float,
) -> None:  # fmt: skip
    """Round the points from `first` to before `end`. The stretch behind must be drawn before it."""
    cap, has_nose, has_tail = cap_corners(d), first == 0, end == count
    if has_nose and has_tail:
        add_smooth_ribbon(d, path, count)
        set_edge(add_polygon(d, fill), edge, edge_width)
        return
    # Each side has half of a cap, and the left one's spans mirror the right one's.
    front = cap // 2 if has_nose else cap + first
    back, mirror = cap + end - 1 + has_tail * (cap // 2), 2 * (cap + count) + cap - 1
    inset = -0.5 * TUCK if is_opaque(fill) else 0.0
    for left in range(2 if edge_width > 0.0 else 0):
        low, high = (mirror - back, mirror - front) if left else (front, back)
        at_front, at_tail = is_opaque(edge), is_opaque(edge) and has_tail
        at_low, at_high = (at_tail, at_front) if left else (at_front, at_tail)
        add_side(d, path, count, low, high, 1, edge_width, at_low, at_high)
        add_side(d, path, count, high, low, -1, inset, at_high, at_low)
        add_polygon(d, edge)
    tucks = is_opaque(fill) and not has_nose
    add_side(d, path, count, front, back, 1, 0.0, tucks, False)
    add_side(d, path, count, mirror - back, mirror - front, 1, 0.0, False, tucks)
    add_polygon(d, fill)
